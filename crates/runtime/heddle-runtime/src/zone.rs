//! Where device memory lies: terabytes away from the host's, with gaps between its blocks.
//!
//! Nothing is reserved. Linux puts mappings here only when asked to, so the gaps count against no
//! limit on the address space or on the number of mappings.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heddle_ir::abi::SMALL_OBJECT_BYTES;

const ZONE_BYTES: usize = 8 << 40;
/// How often an address that is taken is passed over.
const ATTEMPTS: u32 = 16;
const FIRST_SKIP: usize = 256 << 20;

/// Addresses are handed out in a circle, so a freed one stays unmapped for long.
pub(crate) struct Zone {
    start: usize,
    handed_out: AtomicUsize,
}

static SMALL_OBJECTS: Zone = Zone { start: 48 << 40, handed_out: AtomicUsize::new(0) };
/// Far from the others, so that a pointer tells which kind it belongs to.
static LARGE_OBJECTS: Zone = Zone { start: 64 << 40, handed_out: AtomicUsize::new(0) };

/// How a mapping is placed after the one before it.
#[derive(Clone, Copy)]
pub(crate) struct Spacing {
    pub gap: usize,
    /// The address `lead` bytes into the mapping should be a multiple of `boundary`.
    pub lead: usize,
    pub boundary: usize,
}

impl Zone {
    pub fn for_size(size: usize) -> &'static Zone {
        if (size as u64) < SMALL_OBJECT_BYTES { &SMALL_OBJECTS } else { &LARGE_OBJECTS }
    }

    /// Maps zeroed pages. They lie wherever the system likes if it grants no address in the zone.
    pub fn map(&self, size: usize, spacing: Spacing) -> Option<*mut c_void> {
        if size > ZONE_BYTES {
            return map_at(0, size);
        }
        for attempt in 0..ATTEMPTS {
            let wanted = self.next_address(size, spacing);
            let base = map_at(wanted, size)?;
            if base.addr() == wanted {
                return Some(base);
            }
            // SAFETY: it has just been mapped.
            unsafe { libc::munmap(base, size) };
            self.handed_out.fetch_add(FIRST_SKIP << attempt.min(12), Relaxed);
        }
        map_at(0, size)
    }

    fn next_address(&self, size: usize, Spacing { gap, lead, boundary }: Spacing) -> usize {
        let place =
            |used: usize| (used % ZONE_BYTES + gap + lead).next_multiple_of(boundary) - lead;
        self.start + place(self.handed_out.update(Relaxed, Relaxed, |used| place(used) + size))
    }
}

/// The address is a wish.
fn map_at(address: usize, size: usize) -> Option<*mut c_void> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: an anonymous mapping that is not fixed disturbs nothing.
    let base =
        unsafe { libc::mmap(ptr::without_provenance_mut(address), size, access, kind, -1, 0) };
    (base != libc::MAP_FAILED).then_some(base)
}

#[test]
fn a_block_that_outlives_a_circle_is_passed_over() {
    let zone = Zone { start: 40 << 40, handed_out: AtomicUsize::new(0) };
    let spacing = Spacing { gap: 1 << 20, lead: 0, boundary: 1 << 20 };
    let first = zone.map(1, spacing).unwrap().addr();
    zone.handed_out.store(ZONE_BYTES, Relaxed);
    let second = zone.map(1, spacing).unwrap().addr();
    assert!(zone.start < first && first < second && second < zone.start + ZONE_BYTES);
}
