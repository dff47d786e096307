//! A loaded program: its variables, and the versions of its kernels that launches have needed.

use std::ffi::c_void;
use std::sync::Arc;

use heddle_compiler::{Code, LoadedCode};
use heddle_ir::{EntityRef, GlobalData, Space};

use crate::version::{KernelVersions, Loaded};
use crate::{Error, Memory, host};

/// What the API layer supplies to a program, by name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bindings<'a> {
    /// C functions that kernels call as `__heddle_host_*`. `printf` is always there.
    pub functions: &'a [(&'a str, *const c_void)],
    /// Storage for variables that would otherwise get their own.
    pub variables: &'a [(&'a str, *mut u8)],
}

#[derive(Clone)]
pub struct LoadedProgram(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    pub compiled: heddle_compiler::Program,
    /// The address of each variable; null for those in local memory.
    pub addresses: Vec<*mut u8>,
    /// One for each kernel.
    pub versions: Vec<KernelVersions>,
    /// Set if the program is instrumented for `heddle check`.
    pub sites: Option<Arc<heddle_check::Sites>>,
    functions: Vec<(String, *const c_void)>,
    _storage: Vec<Memory>,
}

// SAFETY: the pointers never change, and are only handed to kernels.
unsafe impl Send for Contents {}
// SAFETY: as for `Send`.
unsafe impl Sync for Contents {}

impl Contents {
    /// Takes code that the compiler made for this program.
    pub fn load(&self, code: &Code) -> Result<Loaded, Error> {
        let resolve = |name: &str| self.host_function(name);
        // SAFETY: the compiler made the object, and whoever bound the functions vouched for them.
        let loaded = unsafe { LoadedCode::load(&code.object, &code.symbol, &resolve) };
        let loaded = loaded.map_err(|error| Error::Load(error.to_string()))?;
        Ok(Loaded { code: loaded, memory_size: code.memory_size })
    }

    fn host_function(&self, name: &str) -> Option<*const c_void> {
        let bound = self.functions.iter().find(|(known, _)| known == name);
        bound
            .map(|&(_, address)| address)
            .or_else(|| host::function(name))
            .or_else(|| heddle_check::host_function(name))
    }
}

impl LoadedProgram {
    /// Gives the program's variables their storage and initial values.
    pub fn new(compiled: heddle_compiler::Program) -> Result<LoadedProgram, Error> {
        // SAFETY: nothing is bound.
        unsafe { LoadedProgram::load(compiled, Bindings::default()) }
    }

    /// Like [`LoadedProgram::new`], with some functions and storage supplied.
    ///
    /// # Safety
    /// Each function must have the signature that kernels call it with. Each variable's storage
    /// must have its size and alignment, and last as long as the program.
    pub unsafe fn load(
        compiled: heddle_compiler::Program,
        bindings: Bindings,
    ) -> Result<LoadedProgram, Error> {
        let (compiled, sites) = if heddle_check::session::is_active() {
            let (instrumented, sites) = compiled.instrumented(heddle_check::instrument)?;
            (instrumented, Some(Arc::new(sites)))
        } else {
            (compiled, None)
        };
        let (mut addresses, mut storage) = (Vec::new(), Vec::new());
        for variable in compiled.variables() {
            let size = variable.size as usize;
            addresses.push(
                match bindings.variables.iter().find(|(name, _)| *name == variable.name) {
                    _ if variable.space == Space::Local => std::ptr::null_mut(),
                    Some(&(_, address)) => {
                        // SAFETY: the caller promises this much storage.
                        unsafe { address.write_bytes(0, size) };
                        address
                    }
                    None => {
                        let memory = Memory::aligned(size, variable.align as usize);
                        storage.push_mut(memory.ok_or(Error::OutOfMemory)?).as_ptr()
                    }
                },
            );
        }
        for (variable, &address) in compiled.variables().iter().zip(&addresses) {
            if !address.is_null() {
                // SAFETY: the address is that of zeroed storage of the variable's size.
                unsafe { initialize(variable, address, &addresses) };
            }
        }
        let versions = compiled.kernels().iter().map(|_| KernelVersions::default()).collect();
        let functions = bindings.functions.iter().map(|&(name, at)| (name.into(), at)).collect();
        Ok(LoadedProgram(Arc::new(Contents {
            compiled,
            addresses,
            versions,
            sites,
            functions,
            _storage: storage,
        })))
    }

    pub fn compiled(&self) -> &heddle_compiler::Program {
        &self.0.compiled
    }

    /// The address and size of a variable that is not in local memory.
    pub fn variable(&self, name: &str) -> Option<(*mut u8, u64)> {
        let mut all = self.compiled().variables().iter().zip(&self.0.addresses);
        let (variable, &address) = all.find(|(found, at)| found.name == name && !at.is_null())?;
        Some((address, variable.size))
    }
}

/// # Safety
/// `address` must point to as many writable bytes as the variable has.
unsafe fn initialize(variable: &GlobalData, address: *mut u8, addresses: &[*mut u8]) {
    // SAFETY: the caller promises these bytes.
    let bytes = unsafe { std::slice::from_raw_parts_mut(address, variable.size as usize) };
    bytes[..variable.bytes.len()].copy_from_slice(&variable.bytes);
    for relocation in &variable.relocations {
        let target =
            addresses[relocation.target.index()].wrapping_offset(relocation.addend as isize);
        let pointer = target.expose_provenance().to_ne_bytes();
        bytes[relocation.offset as usize..][..pointer.len()].copy_from_slice(&pointer);
    }
}
