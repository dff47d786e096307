//! The wheel's own LLVM, beside which lie its clang and its SLEEF.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const LIBRARY: &str = "libheddle_llvm.so";

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    // SAFETY: zeros are a valid `Dl_info`, and the loader's name for a library lasts while it does.
    let library = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(crate::raw::address_in_llvm() as *const _, &mut found) == 0 {
            return None;
        }
        Path::new(OsStr::from_bytes(CStr::from_ptr(found.dli_fname).to_bytes()))
    };
    library.parent().filter(|_| library.ends_with(LIBRARY))?.canonicalize().ok()
});

/// The file at this path from that library, if Heddle was installed from a wheel that has it.
pub fn bundled(path: &str) -> Option<PathBuf> {
    let _busy = crate::fork::postpone();
    Some(FOLDER.as_ref()?.join(path)).filter(|file| file.exists())
}
