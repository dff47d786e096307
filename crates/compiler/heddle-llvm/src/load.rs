//! Loads an object into the process with ORC.

use std::ffi::c_void;
use std::io::Write;

use heddle_ir::abi::GroupFn;

use crate::emit::entry_symbol;
use crate::module::MODULE_NAME;
use crate::raw::{Buffer, Jit, Symbol};
use crate::{Error, fork, symbols, target};

/// A group function in memory, which is freed on drop. gdb knows it by name.
pub struct LoadedCode {
    entry: GroupFn,
    _jit: Jit,
}

impl LoadedCode {
    /// `host` gives the address of each function that `Op::CallHost` names.
    ///
    /// # Safety
    /// `object` must be, intact, what `emit` made of the kernel for a CPU that this one covers.
    pub unsafe fn load(
        object: &[u8],
        kernel: &str,
        host: &dyn Fn(&str) -> Option<*const c_void>,
    ) -> Result<LoadedCode, Error> {
        let _busy = fork::postpone();
        let (buffer, entry) = (Buffer::copy_of(object), entry_symbol(kernel));
        // SAFETY: by the caller's promise the object is intact.
        let mut listed = unsafe { buffer.symbols() }.map_err(Error::Load)?;
        // The loader makes the table of addresses, and the file's own name has no section.
        listed.retain(|symbol| !["_GLOBAL_OFFSET_TABLE_", MODULE_NAME].contains(&&*symbol.name));
        let mut imports = Vec::new();
        for Symbol { name, .. } in listed.iter().filter(|symbol| symbol.is_undefined) {
            let address = host(name).or_else(|| symbols::find(name));
            imports.push((
                &**name,
                address.ok_or_else(|| Error::Load(format!("'{name}' is undefined")))?,
            ));
        }

        let mut jit = Jit::new(target::baseline_machine()?).map_err(Error::Load)?;
        // SAFETY: by the caller's promise the object is intact.
        let address = jit.define(&imports).and_then(|()| unsafe { jit.link(buffer, &entry) });
        let address = address.map_err(Error::Load)?;
        if std::env::var_os("HEDDLE_PERF_MAP").is_some_and(|set| !set.is_empty() && set != "0") {
            // A profile without names is no reason to fail a launch.
            let _ = write_perf_map(&listed, &entry, address);
        }
        // SAFETY: by the caller's promise this is the address of a group function.
        let entry = unsafe { std::mem::transmute::<usize, GroupFn>(address as usize) };
        Ok(LoadedCode { entry, _jit: jit })
    }

    /// Valid while `self` lives.
    pub fn entry(&self) -> GroupFn {
        self.entry
    }
}

/// Names the functions in the file where `perf` looks. They all lie in one section.
fn write_perf_map(listed: &[Symbol], entry: &str, entry_address: u64) -> std::io::Result<()> {
    let entry_offset = listed.iter().find(|found| found.name == entry).map_or(0, |it| it.offset);
    let line = |Symbol { name, offset, size, .. }: &Symbol| {
        format!("{:x} {size:x} {name}\n", entry_address - entry_offset + offset)
    };
    let is_function = |found: &&Symbol| found.size > 0 && !found.name.starts_with(".L");
    let lines: String = listed.iter().filter(is_function).map(line).collect();
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let mut options = std::fs::File::options();
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW);
    options.create(true).append(true).open(path)?.write_all(lines.as_bytes())
}
