//! Addresses without memory, and memory that can be mapped at several of them.

#![expect(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr::null_mut;

use libc::{
    MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_NONE,
};

use crate::address::Address;
use crate::error::{Error, Result, require};

const UNBACKED: c_int = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

/// A range of addresses from `mmap`. Any access faults until [`Pages::protect`] allows it.
pub(crate) struct Pages(Range<Address>);

fn refusal() -> Error {
    Error::MEMORY_ALLOCATION.because(std::io::Error::last_os_error())
}

impl Pages {
    /// They start at `wanted` if that is free.
    pub fn reserve(size: usize, align: usize, wanted: Address) -> Result<Pages> {
        let exact = Pages::new(wanted as *mut c_void, size, UNBACKED)?;
        if exact.0.start.is_multiple_of(align) {
            return Ok(exact);
        }
        drop(exact);
        let padded = size.checked_add(align).ok_or(Error::MEMORY_ALLOCATION)?;
        let mut pages = Pages::new(null_mut(), padded, UNBACKED)?;
        let start = pages.0.start.next_multiple_of(align);
        drop([Pages(pages.0.start..start), Pages(start + size..pages.0.end)]);
        pages.0 = start..start + size;
        Ok(pages)
    }

    /// Zeroed memory, for [`Pages::show`].
    pub fn shared(size: usize) -> Result<Pages> {
        Pages::new(null_mut(), size, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE)
    }

    fn new(hint: *mut c_void, size: usize, flags: c_int) -> Result<Pages> {
        // SAFETY: without `MAP_FIXED`, no other mapping changes.
        let start = unsafe { libc::mmap(hint, size, PROT_NONE, flags, -1, 0) };
        if start == MAP_FAILED {
            return Err(refusal());
        }
        Ok(Pages(start as Address..start as Address + size))
    }

    pub fn range(&self) -> Range<Address> {
        self.0.clone()
    }

    /// Makes a part of these a second address of shared pages, from `offset` on.
    pub fn show(&self, part: &Range<Address>, shared: &Pages, offset: usize) -> Result {
        require(offset.saturating_add(part.len()) <= shared.0.len())?;
        let (from, to) = ((shared.0.start + offset) as *mut c_void, self.own(part)?);
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        // SAFETY: only pages of this range change. An old size of zero leaves the source in place.
        let shown = unsafe { libc::mremap(from, 0, part.len(), flags, to) };
        if shown == MAP_FAILED { Err(refusal()) } else { Ok(()) }
    }

    pub fn protect(&self, part: &Range<Address>, protection: c_int) -> Result {
        // SAFETY: only pages of this range change.
        let status = unsafe { libc::mprotect(self.own(part)?, part.len(), protection) };
        if status != 0 { Err(refusal()) } else { Ok(()) }
    }

    /// Undoes [`Pages::show`].
    pub fn hide(&self, part: &Range<Address>) -> Result {
        let (start, flags) = (self.own(part)?, UNBACKED | MAP_FIXED);
        // SAFETY: only pages of this range change.
        let hidden = unsafe { libc::mmap(start, part.len(), PROT_NONE, flags, -1, 0) };
        if hidden == MAP_FAILED { Err(refusal()) } else { Ok(()) }
    }

    fn own(&self, part: &Range<Address>) -> Result<*mut c_void> {
        require(self.0.start <= part.start && part.end <= self.0.end)?;
        Ok(part.start as *mut c_void)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the pages are this value's own. An empty range is refused, and changes nothing.
        unsafe { libc::munmap(self.0.start as *mut c_void, self.0.len()) };
    }
}
