//! User objects: resources of the program's that graphs keep alive.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use heddle_runtime::{Queue, QueueOptions};

use crate::command::{HostCall, callback};
use crate::error::{Error, Result, require};
use crate::handle::ObjectId;

pub(crate) struct UserObject {
    destructor: HostCall,
}

impl Drop for UserObject {
    fn drop(&mut self) {
        let HostCall { function, data } = self.destructor;
        Queue::new(QueueOptions::default()).submit(callback(move || function(data)), &[]);
    }
}

/// The references of one holder: a graph, or the program itself.
#[derive(Clone, Default)]
pub(crate) struct References(BTreeMap<ObjectId, (Arc<UserObject>, u64)>);

impl References {
    pub fn add(&mut self, id: ObjectId, object: Arc<UserObject>, count: u32) -> Result {
        require((1..=i32::MAX as u32).contains(&count))?;
        self.0.entry(id).or_insert((object, 0)).1 += u64::from(count);
        Ok(())
    }

    pub fn release(&mut self, id: ObjectId, count: u32) -> Result {
        let (_, held) = self.0.get_mut(&id).ok_or(Error::INVALID_VALUE)?;
        require((1..=*held).contains(&count.into()))?;
        *held -= u64::from(count);
        if *held == 0 {
            self.0.remove(&id);
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct UserObjects {
    all: BTreeMap<ObjectId, Weak<UserObject>>,
    of_program: References,
}

impl UserObjects {
    pub fn create(&mut self, destructor: HostCall, count: u32) -> Result<ObjectId> {
        // Checked first, since dropping the object would run its destructor.
        require((1..=i32::MAX as u32).contains(&count))?;
        let (id, object) = (ObjectId::fresh(), Arc::new(UserObject { destructor }));
        self.all.retain(|_, object| object.strong_count() > 0);
        self.all.insert(id, Arc::downgrade(&object));
        self.of_program.add(id, object, count).map(|()| id)
    }

    pub fn retain(&mut self, id: ObjectId, count: u32) -> Result {
        self.of_program.add(id, self.find(id)?, count)
    }

    pub fn release(&mut self, id: ObjectId, count: u32) -> Result {
        self.of_program.release(id, count)
    }

    pub(crate) fn find(&self, id: ObjectId) -> Result<Arc<UserObject>> {
        self.all.get(&id).and_then(Weak::upgrade).ok_or(Error::INVALID_VALUE)
    }
}
