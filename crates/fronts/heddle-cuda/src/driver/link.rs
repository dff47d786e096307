//! The driver's linker.

use std::ffi::c_char;

use heddle_cuda_core::{Address, LinkId, Result, require};

use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, list, path, same_as, text};
use crate::jit_options::{JitOptions, Log};
use crate::linker::{Linker, Links};
use crate::loader::read_file;

/// How many values `CUjitInputType` has.
const INPUT_TYPES: u32 = 6;

/// It keeps only the log of its options: some bindings free the lists before the link ends.
struct DriverLink {
    linker: Linker,
    error_log: Log,
    /// Each result lasts as long as the link.
    results: Vec<Vec<u8>>,
}

static LINKS: Links<DriverLink> = Links::new();

fn add(id: LinkId, input_type: u32, bytes: &[u8], name: &str) -> Result {
    LINKS.with(id, |link| {
        require(input_type < INPUT_TYPES && !bytes.is_empty())?;
        link.linker.add(bytes, name).map_err(|refusal| link.error_log.report(refusal))
    })
}

entry_points!(
    unsafe fn cuLinkCreate_v2(
        count: u32,
        keys: *const u32,
        values: *mut usize,
        id: Out<LinkId>,
    ) -> Result {
        require_current()?;
        // SAFETY: the caller gives this many, and keeps the logs until the link is destroyed.
        let error_log = unsafe { JitOptions::read(count, keys, values) }?.error_log();
        let link = DriverLink { linker: Linker::default(), error_log, results: Vec::new() };
        id.put_with(|| Ok(LINKS.add(link)))
    }

    unsafe fn cuLinkAddData_v2(
        id: LinkId,
        input_type: u32,
        data: *const u8,
        size: usize,
        name: *const c_char,
        count: u32,
        keys: *const u32,
        values: *mut usize,
    ) -> Result {
        // SAFETY: the caller gives these bytes, a C string or null, and this many options.
        unsafe {
            JitOptions::read(count, keys, values)?;
            add(id, input_type, list(data, size)?, &text(name).unwrap_or_default())
        }
    }

    unsafe fn cuLinkAddFile_v2(
        id: LinkId,
        input_type: u32,
        file: *const c_char,
        count: u32,
        keys: *const u32,
        values: *mut usize,
    ) -> Result {
        // SAFETY: the caller gives a C string, and this many options.
        let file = unsafe { JitOptions::read(count, keys, values).and(path(file)) }?;
        add(id, input_type, &read_file(file)?, &file.to_string_lossy())
    }

    fn cuLinkComplete(id: LinkId, image: Out<Address>, size: Out<usize>) -> Result {
        LINKS.with(id, |link| {
            let unit = link.linker.complete().map_err(|refusal| link.error_log.report(refusal))?;
            let bytes = link.results.push_mut(unit.to_bytes());
            size.offer(bytes.len());
            image.put(bytes.as_ptr() as Address)
        })
    }

    fn cuLinkDestroy(id: LinkId) -> Result {
        LINKS.remove(id)
    }
);

same_as! {
    cuLinkCreate =
        cuLinkCreate_v2(count: u32, keys: *const u32, values: *mut usize, id: Out<LinkId>);
    cuLinkAddData = cuLinkAddData_v2(
        id: LinkId, input_type: u32, data: *const u8, size: usize, name: *const c_char, count: u32,
        keys: *const u32, values: *mut usize);
    cuLinkAddFile = cuLinkAddFile_v2(
        id: LinkId, input_type: u32, file: *const c_char, count: u32, keys: *const u32,
        values: *mut usize);
}
