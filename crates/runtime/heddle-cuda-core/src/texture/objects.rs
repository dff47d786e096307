//! The texture and surface objects that exist.

use std::collections::BTreeMap;

use heddle_runtime::{Event, Status};

use super::image::Texture;
use super::sampling::Sampling;
use super::texels::{Resource, View};
use crate::error::{Error, Result};

/// A `cudaTextureObject_t` or a `cudaSurfaceObject_t`.
pub type Handle = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Texture,
    Surface,
}

/// What an object was made from.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub role: Role,
    pub resource: Resource,
    pub sampling: Sampling,
    pub view: Option<View>,
}

#[derive(Default)]
pub(crate) struct Objects {
    live: BTreeMap<(Role, Handle), (Description, Texture)>,
    /// Those that have been destroyed, each with the work that may still use it.
    retired: Vec<(Vec<Event>, Texture)>,
}

impl Objects {
    pub fn add(&mut self, description: Description, texture: Texture) -> Handle {
        self.drop_unused();
        let handle = texture.handle();
        self.live.insert((description.role, handle), (description, texture));
        handle
    }

    pub fn describe(&self, role: Role, handle: Handle) -> Result<Description> {
        self.live.get(&(role, handle)).map(|found| found.0).ok_or(Error::INVALID_VALUE)
    }

    pub fn retire(&mut self, role: Role, handle: Handle, pending: Vec<Event>) -> Result {
        let (_, texture) = self.live.remove(&(role, handle)).ok_or(Error::INVALID_VALUE)?;
        self.retired.push((pending, texture));
        self.drop_unused();
        Ok(())
    }

    fn drop_unused(&mut self) {
        self.retired.retain(|(users, _)| users.iter().any(|it| it.status() < Status::Complete));
    }
}
