//! cuFFT's statuses.

/// A `cufftResult` other than success.
#[derive(Clone, Copy)]
pub enum Failure {
    InvalidPlan = 1,
    Allocation = 2,
    InvalidType = 3,
    InvalidValue = 4,
    Internal = 5,
    Execution = 6,
    Setup = 7,
    InvalidSize = 8,
    NotSupported = 16,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn unless(self, holds: bool) -> Result {
        if holds { Ok(()) } else { Err(self) }
    }
}
