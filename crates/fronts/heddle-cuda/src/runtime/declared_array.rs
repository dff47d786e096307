//! Heddle's own calls, by which an allocator or a client tells the bounds of its arrays.

use std::collections::BTreeMap;
use std::sync::Mutex;

use heddle_cuda_core::Address;
use heddle_runtime::{DeclaredArray, lock};

use super::status::finish;
use crate::boundary::{entry_points, given};

/// By start and size. One array may be declared several times.
static DECLARED: Mutex<BTreeMap<(Address, usize), Vec<DeclaredArray>>> =
    Mutex::new(BTreeMap::new());

entry_points!(
    fn heddleDeclareArray(start: Address, size: usize) -> Result {
        let array = DeclaredArray::new(start..given(start.checked_add(size))?);
        lock(&DECLARED).entry((start, size)).or_default().push(array);
        Ok(())
    }

    fn heddleForgetArray(start: Address, size: usize) -> Result {
        let mut declared = lock(&DECLARED);
        let arrays = given(declared.get_mut(&(start, size)))?;
        arrays.pop();
        if arrays.is_empty() {
            declared.remove(&(start, size));
        }
        Ok(())
    }
);
