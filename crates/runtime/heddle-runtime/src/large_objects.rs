//! The objects that are too large for a kernel to count on its 32-bit indices not wrapping.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use heddle_ir::abi::SMALL_OBJECT_BYTES;

use crate::lock;

/// Programs bias pointers, as for arrays that do not count from zero. One that is this close to an
/// object may belong to it.
const NEAR_BYTES: usize = 1 << 40;

/// For each large object, the pointers that may belong to it.
pub(crate) type Places = Vec<RangeInclusive<usize>>;

static PLACES: Mutex<Places> = Mutex::new(Vec::new());
/// Spares most launches the lock.
static EXIST: AtomicBool = AtomicBool::new(false);

pub(crate) fn exist() -> bool {
    EXIST.load(Relaxed)
}

/// Whether any of these pointers may belong to a large object.
pub(crate) fn are_near(mut pointers: impl Iterator<Item = usize>) -> bool {
    let places = hold();
    // A kernel without pointers can still get one from the device's heap.
    places.contains(&ANYWHERE)
        || pointers.any(|pointer| places.iter().any(|place| place.contains(&pointer)))
}

pub(crate) fn hold() -> MutexGuard<'static, Places> {
    lock(&PLACES)
}

const ANYWHERE: RangeInclusive<usize> = 0..=usize::MAX;

/// While this lives, launches that may reach the object do not assume that all objects are small.
/// A large [`crate::Memory`] holds one already, so this is for objects of other kinds.
#[derive(Debug)]
pub struct LargeObject(RangeInclusive<usize>);

impl LargeObject {
    /// One that any launch may reach. `None` if an object of this size is small.
    pub fn of_size(size: usize) -> Option<LargeObject> {
        LargeObject::new(size, ANYWHERE)
    }

    pub(crate) fn at(start: usize, size: usize) -> Option<LargeObject> {
        let last = start.saturating_add(size).saturating_add(NEAR_BYTES);
        LargeObject::new(size, start.saturating_sub(NEAR_BYTES)..=last)
    }

    fn new(size: usize, place: RangeInclusive<usize>) -> Option<LargeObject> {
        if (size as u64) < SMALL_OBJECT_BYTES {
            return None;
        }
        let mut places = hold();
        places.push(place.clone());
        EXIST.store(true, Relaxed);
        Some(LargeObject(place))
    }
}

impl Drop for LargeObject {
    fn drop(&mut self) {
        let mut places = hold();
        if let Some(index) = places.iter().position(|place| *place == self.0) {
            places.swap_remove(index);
        }
        EXIST.store(!places.is_empty(), Relaxed);
    }
}

/// Held by each test that makes a large object.
#[cfg(test)]
pub(crate) static ONE_TEST: Mutex<()> = Mutex::new(());

#[test]
fn a_large_object_is_known_while_it_lives() {
    let _alone = lock(&ONE_TEST);
    let (start, size) = (1 << 46, SMALL_OBJECT_BYTES as usize);
    let is_near = |pointer: usize| are_near([pointer].into_iter());
    assert!(LargeObject::at(start, size - 1).is_none());
    let placed = LargeObject::at(start, size);
    assert!(exist());
    assert_eq!([0, start - 8, start + size, start * 2].map(is_near), [false, true, true, false]);
    let unplaced = LargeObject::of_size(size);
    drop(placed);
    assert!(exist() && are_near(std::iter::empty()));
    drop(unplaced);
    assert!(!exist() && !is_near(start));
}
