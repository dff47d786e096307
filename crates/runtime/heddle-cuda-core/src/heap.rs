//! What device code allocates with `malloc`.

use std::collections::BTreeMap;

use heddle_runtime::{LargeObject, Memory};

use crate::address::Address;

/// The alignment of a block, by which it also counts towards the limit.
const GRAIN: usize = 16;

#[derive(Default)]
pub struct Heap {
    blocks: BTreeMap<Address, Memory>,
    bytes: usize,
    /// Whether a kernel has called `malloc`, after which the limit cannot change.
    pub was_used: bool,
    /// Held while the limit allows a large block.
    pub large_block: Option<LargeObject>,
}

impl Heap {
    pub fn allocate(&mut self, size: usize, limit: usize) -> Option<Address> {
        self.was_used = true;
        let bytes = self.bytes.checked_add(size.max(1).checked_next_multiple_of(GRAIN)?)?;
        let block = (bytes <= limit).then(|| Memory::with_any_contents(size))??;
        let address = block.as_ptr() as Address;
        self.blocks.insert(address, block);
        self.bytes = bytes;
        Some(address)
    }

    /// Says whether there was such a block.
    pub fn free(&mut self, address: Address) -> bool {
        let Some(block) = self.blocks.remove(&address) else { return false };
        self.bytes -= block.size().max(1).next_multiple_of(GRAIN);
        true
    }
}
