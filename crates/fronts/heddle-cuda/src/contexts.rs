//! The contexts that a program creates beside the primary one, and what each owns.
//!
//! All are views of the one `Context`: they share its memory, its default stream and its health.
//! A view only decides what ends when it is destroyed.

use std::collections::BTreeMap;

use heddle_cuda_core::{Address, ArrayId, ContextId, Error, EventId, MipmapId, Result, StreamId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owned {
    Memory(Address),
    Array(ArrayId),
    Mipmap(MipmapId),
    Stream(StreamId),
    Event(EventId),
}

#[derive(Default)]
pub struct Contexts {
    /// The flags of each.
    created: BTreeMap<ContextId, u32>,
    /// What is not listed belongs to the primary context.
    owners: BTreeMap<Owned, ContextId>,
    /// How often the driver API holds the primary context.
    pub retains: usize,
}

impl Contexts {
    pub fn create(&mut self, flags: u32) -> ContextId {
        let id = ContextId::fresh();
        self.created.insert(id, flags);
        id
    }

    /// Gives what the context owned.
    pub fn destroy(&mut self, id: ContextId) -> Result<Vec<Owned>> {
        self.created.remove(&id).ok_or(Error::DEVICE_UNINITIALIZED)?;
        Ok(self.owners.extract_if(.., |_, owner| *owner == id).map(|owned| owned.0).collect())
    }

    pub fn any_is_created(&self) -> bool {
        !self.created.is_empty()
    }

    pub fn exists(&self, id: ContextId) -> bool {
        id == ContextId::PRIMARY || self.created.contains_key(&id)
    }

    /// Nothing for the primary context, whose flags are the device's.
    pub fn flags(&mut self, id: ContextId) -> Option<&mut u32> {
        self.created.get_mut(&id)
    }

    pub fn set_owner(&mut self, resource: Owned, owner: ContextId) {
        if self.created.contains_key(&owner) {
            self.owners.insert(resource, owner);
        } else {
            self.owners.remove(&resource);
        }
    }

    pub fn take_owner(&mut self, resource: Owned) -> Option<ContextId> {
        self.owners.remove(&resource)
    }

    pub fn owner(&self, resource: Owned) -> ContextId {
        self.owners.get(&resource).copied().unwrap_or(ContextId::PRIMARY)
    }
}
