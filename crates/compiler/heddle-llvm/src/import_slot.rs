//! Redirects LLVM's calls of another library's function, through their *slot*: an entry of its GOT.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ops::Range;
use std::slice;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{Elf64_Phdr, Elf64_Sym, dl_phdr_info};

// Tags in ELF's dynamic section.
const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_JMPREL: usize = 23;

/// An `Elf64_Rela`.
#[repr(C)]
struct Relocation {
    offset: usize,
    /// The symbol's index is in the upper half.
    info: usize,
    addend: isize,
}

pub struct Redirection(OnceLock<Redirected>);

struct Redirected {
    slot: ImportSlot,
    original: usize,
    ours: usize,
}

impl Redirection {
    pub const fn new() -> Redirection {
        Redirection(OnceLock::new())
    }

    /// Says whether it worked, as it does not in a sandbox that keeps the slot read-only.
    ///
    /// # Safety
    /// `ours` must be able to stand in for `function`, until `end` is called.
    pub unsafe fn begin(&self, function: &CStr, ours: usize) -> bool {
        let Some(slot) = ImportSlot::find(crate::raw::address_in_llvm(), function) else {
            return false;
        };
        // Calling through a slot that is not bound yet would bind it, and so undo all this.
        let original = match slot.own_code.contains(&slot.get()) {
            // SAFETY: the name ends in a NUL.
            true => (unsafe { libc::dlsym(libc::RTLD_DEFAULT, function.as_ptr()) }) as usize,
            false => slot.get(),
        };
        if original == 0 {
            return false;
        }
        let Redirected { slot, .. } = self.0.get_or_init(|| Redirected { slot, original, ours });
        // SAFETY: the caller vouches for it.
        unsafe { slot.set(ours) };
        slot.get() == ours
    }

    /// The function that LLVM meant to call, or zero before `begin`.
    pub fn original(&self) -> usize {
        self.0.get().map_or(0, |redirected| redirected.original)
    }

    pub fn end(&self) {
        // Another of Heddle's libraries may have taken the slot over since.
        if let Some(Redirected { slot, original, ours }) = self.0.get()
            && slot.get() == *ours
        {
            // SAFETY: it is the function that LLVM means to call.
            unsafe { slot.set(*original) };
        }
    }
}

struct ImportSlot {
    word: &'static AtomicUsize,
    /// The library's code, into which the slot points until the loader has bound it.
    own_code: Range<usize>,
    /// Its page, if the loader has made that read-only.
    protected: Option<Range<usize>>,
}

struct Search<'a> {
    address: usize,
    function: &'a CStr,
    found: Option<ImportSlot>,
}

impl ImportSlot {
    /// The slot for `function` in the library that holds `address`, which this one must depend on.
    fn find(address: usize, function: &CStr) -> Option<ImportSlot> {
        let mut search = Search { address, function, found: None };
        // SAFETY: `visit` takes a `Search`.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
        search.found
    }

    fn get(&self) -> usize {
        self.word.load(Relaxed)
    }

    /// Does nothing where a sandbox keeps the slot read-only.
    ///
    /// # Safety
    /// `function` must be able to stand in for the one that the library means to call.
    unsafe fn set(&self, function: usize) {
        let protect = |access| {
            self.protected.as_ref().is_none_or(|page| {
                // SAFETY: the page holds only data, and stays readable.
                unsafe { libc::mprotect(page.start as *mut c_void, page.len(), access) == 0 }
            })
        };
        if protect(libc::PROT_READ | libc::PROT_WRITE) {
            self.word.store(function, Relaxed);
            protect(libc::PROT_READ);
        }
    }
}

unsafe extern "C" fn visit(library: *mut dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
    // SAFETY: the loader describes a library, and `find` passes its search.
    let (base, headers, search) = unsafe {
        let dl_phdr_info { dlpi_addr, dlpi_phdr, dlpi_phnum, .. } = *library;
        let headers = slice::from_raw_parts(dlpi_phdr, dlpi_phnum.into());
        (dlpi_addr as usize, headers, &mut *search.cast::<Search>())
    };
    let segments = |kind| {
        let range = |header: &Elf64_Phdr| {
            let start = base + header.p_vaddr as usize;
            start..start + header.p_memsz as usize
        };
        headers.iter().filter(move |header| header.p_type == kind).map(range)
    };
    let Some(own_code) = segments(libc::PT_LOAD).find(|it| it.contains(&search.address)) else {
        return 0;
    };
    search.found = segments(libc::PT_DYNAMIC).next().and_then(|dynamic| {
        // SAFETY: that is the dynamic section of a loaded library.
        let address = unsafe { slot_address(base, dynamic, search.function)? };
        // SAFETY: `sysconf` has no preconditions.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let page_of = |address: usize| address - address % page_size;
        // The loader leaves a last, partial page writable.
        let is_protected = segments(libc::PT_GNU_RELRO)
            .any(|segment| (page_of(segment.start)..page_of(segment.end)).contains(&address));
        Some(ImportSlot {
            // SAFETY: it is an aligned word of a library that outlasts this one.
            word: unsafe { AtomicUsize::from_ptr(address as *mut usize) },
            own_code,
            protected: is_protected.then(|| page_of(address)..page_of(address) + page_size),
        })
    });
    1
}

/// # Safety
/// `dynamic` must be the dynamic section of the library that is loaded at `base`.
unsafe fn slot_address(base: usize, dynamic: Range<usize>, function: &CStr) -> Option<usize> {
    type Entry = [usize; 2];
    // SAFETY: the section consists of tags, each with its value.
    let entries = unsafe {
        slice::from_raw_parts(dynamic.start as *const Entry, dynamic.len() / size_of::<Entry>())
    };
    let value = |tag| entries.iter().find(|entry| entry[0] == tag).map(|entry| entry[1]);
    // Some loaders have added the base already.
    let table =
        |tag| value(tag).map(|address| if address < base { base + address } else { address });
    let (names, symbols) =
        (table(DT_STRTAB)? as *const c_char, table(DT_SYMTAB)? as *const Elf64_Sym);
    let count = value(DT_PLTRELSZ)? / size_of::<Relocation>();
    // SAFETY: the loader has followed the same tables.
    unsafe {
        let relocations = slice::from_raw_parts(table(DT_JMPREL)? as *const Relocation, count);
        let name_of =
            |info: usize| CStr::from_ptr(names.add((*symbols.add(info >> 32)).st_name as usize));
        let found = relocations.iter().find(|relocation| name_of(relocation.info) == function)?;
        Some(base + found.offset)
    }
}
