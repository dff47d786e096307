//! The images that exist.

use std::collections::BTreeMap;
use std::sync::Mutex;

use heddle_ir::image::Descriptor;

use crate::lock;

/// A copy of each descriptor by its address, so that a kernel's handle is never followed.
static REGISTRY: Mutex<BTreeMap<u64, Descriptor>> = Mutex::new(BTreeMap::new());

fn handle(level: &Descriptor) -> u64 {
    std::ptr::from_ref(level).addr() as u64
}

/// `levels` must lie where kernels find them.
pub fn add(levels: &[Descriptor]) {
    lock(&REGISTRY).extend(levels.iter().map(|level| (handle(level), *level)));
}

pub fn remove(levels: &[Descriptor]) {
    let mut registry = lock(&REGISTRY);
    levels.iter().for_each(|level| _ = registry.remove(&handle(level)));
}

pub(crate) fn find(handle: u64) -> Option<Descriptor> {
    lock(&REGISTRY).get(&handle).copied()
}
