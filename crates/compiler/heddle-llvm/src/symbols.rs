//! Finds the functions that compiled code may call, each in its own library, so that nothing
//! depends on what the host program has loaded or defines.

use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use crate::raw::c_string;

/// A handle from `dlopen` that is never closed, or zero.
struct Library(usize);

static SLEEF: LazyLock<Library> = LazyLock::new(|| {
    let own = crate::bundled("libheddle_sleef.so");
    let own = own.and_then(|path| CString::new(path.as_os_str().as_bytes()).ok());
    Library::open(own.as_deref().unwrap_or(c"libsleef.so.3"))
});

/// What LLVM calls where the CPU lacks an instruction. libm brings libc's `memcpy` along.
static HELPERS: LazyLock<[Library; 2]> =
    LazyLock::new(|| [c"libm.so.6", c"libgcc_s.so.1"].map(Library::open));

// An older system's libgcc lacks these, so Rust's own serve. Only their addresses are taken.
unsafe extern "C" {
    fn __extendhfsf2();
    fn __truncsfhf2();
    fn __truncdfhf2();
}

impl Library {
    fn open(name: &CStr) -> Library {
        // SAFETY: these system libraries have no initializers with preconditions.
        Library(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) } as usize)
    }

    fn find(&self, name: &str) -> Option<*const c_void> {
        let handle = (self.0 != 0).then_some(self.0 as *mut c_void)?;
        // SAFETY: the handle is open, and the name ends in a NUL.
        let found = unsafe { libc::dlsym(handle, c_string(name).as_ptr()) };
        (!found.is_null()).then_some(found.cast_const())
    }
}

pub fn sleef_has(name: &str) -> bool {
    let _busy = crate::fork::postpone();
    SLEEF.find(name).is_some()
}

pub fn find(name: &str) -> Option<*const c_void> {
    match name {
        "__extendhfsf2" => Some(__extendhfsf2 as *const c_void),
        "__truncsfhf2" => Some(__truncsfhf2 as *const c_void),
        "__truncdfhf2" => Some(__truncdfhf2 as *const c_void),
        _ if name.starts_with("Sleef_") => SLEEF.find(name),
        _ => HELPERS.iter().find_map(|library| library.find(name)),
    }
}
