//! Tracks which parameter each access comes through, to check `NO_ALIAS`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{Bits, Error};

/// Who has reached each byte, for a function whose `NO_ALIAS` parameters may break their promise.
///
/// A pointer carries the number of the parameter that it came from, its *origin*, above its 64
/// bits. It loses that in memory or as an integer, and is then not judged.
#[derive(Default)]
pub struct Aliases(RefCell<FxHashMap<u64, Reached>>);

struct Reached {
    /// The first origin, and whether there has been another.
    origin: Bits,
    is_shared: bool,
    is_written: bool,
}

/// The origin of variables, and of parameters that promise nothing.
pub const UNRESTRICTED: Bits = 1 << 64;

pub fn origin(pointer: Bits) -> Bits {
    pointer >> 64 << 64
}

impl Aliases {
    pub fn record(&self, pointer: Bits, size: u64, writes: bool) -> Result<(), Error> {
        let (origin, mut bytes) = (origin(pointer), self.0.borrow_mut());
        if origin == 0 {
            return Ok(());
        }
        for address in pointer as u64..pointer as u64 + size {
            let first = Reached { origin, is_shared: false, is_written: false };
            let reached = bytes.entry(address).or_insert(first);
            reached.is_shared |= reached.origin != origin;
            reached.is_written |= writes;
            if reached.is_shared && reached.is_written {
                return Err(Error::Aliased(address));
            }
        }
        Ok(())
    }
}
