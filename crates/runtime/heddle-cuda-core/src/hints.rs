//! What tunes a stream or a launch on a GPU. Here it is checked and kept, and has no effect.

use crate::device::MAX_ACCESS_POLICY_WINDOW;
use crate::error::{Result, require};

/// A `cudaAccessPolicyWindow`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AccessPolicy {
    start: usize,
    size: usize,
    hit_ratio: f32,
    on_hit: u32,
    on_miss: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub access_policy: AccessPolicy,
    /// A `cudaSynchronizationPolicy`, if one was set.
    pub waiting_policy: Option<u32>,
}

impl AccessPolicy {
    pub fn checked(self) -> Result<AccessPolicy> {
        const PERSISTING: u32 = 2;
        require(self.size <= MAX_ACCESS_POLICY_WINDOW && (0.0..=1.0).contains(&self.hit_ratio))?;
        require(self.on_hit <= PERSISTING && self.on_miss < PERSISTING).map(|()| self)
    }
}
