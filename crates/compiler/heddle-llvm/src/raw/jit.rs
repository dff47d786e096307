//! ORC, which links an object into the process.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use llvm_sys::error::{LLVMConsumeError, LLVMErrorRef};
use llvm_sys::execution_engine::LLVMCreateGDBRegistrationListener;
use llvm_sys::orc2::ee::*;
use llvm_sys::orc2::lljit::*;
use llvm_sys::orc2::*;

use super::{Buffer, Machine, c_string, take_error};
use crate::fork;

/// Holds one object, since ORC's C API cannot remove a library from a JIT. Dropping frees the code.
pub struct Jit(LLVMOrcLLJITRef);

// SAFETY: a JIT belongs to no thread.
unsafe impl Send for Jit {}
// SAFETY: no method takes a shared reference.
unsafe impl Sync for Jit {}

/// RuntimeDyld, unlike JITLink, tells gdb when code is freed. Reserving all sections at once
/// keeps them within reach of 32-bit offsets.
extern "C" fn linking_layer(
    _: *mut c_void,
    session: LLVMOrcExecutionSessionRef,
    _triple: *const c_char,
) -> LLVMOrcObjectLayerRef {
    // SAFETY: ORC passes its session and takes over the layer. The listener is a static of LLVM's.
    unsafe {
        let layer =
            LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc(session, 1);
        let debugger = LLVMCreateGDBRegistrationListener();
        LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer, debugger);
        layer
    }
}

/// ORC would print what the failed look-up reports anyway.
extern "C" fn ignore_error(_: *mut c_void, error: LLVMErrorRef) {
    // SAFETY: ORC hands the error over to its reporter.
    unsafe { LLVMConsumeError(error) };
}

impl Jit {
    pub fn new(machine: Machine) -> Result<Jit, String> {
        let mut jit = null_mut();
        // SAFETY: each step takes over what the one before made, even if it fails, and neither
        // callback reads its null context.
        unsafe {
            let machine = LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine.release());
            let builder = LLVMOrcCreateLLJITBuilder();
            LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, machine);
            LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, linking_layer, null_mut());
            take_error(LLVMOrcCreateLLJIT(&mut jit, builder))?;
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(session, ignore_error, null_mut());
        }
        Ok(Jit(jit))
    }

    /// Gives the object an address for each of these names.
    pub fn define(&mut self, imports: &[(&str, *const c_void)]) -> Result<(), String> {
        if imports.is_empty() {
            return Ok(());
        }
        let exported = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
        let pair = |&(name, address): &(&str, *const c_void)| LLVMOrcCSymbolMapPair {
            // SAFETY: the name ends in a NUL, and is copied.
            Name: unsafe { LLVMOrcLLJITMangleAndIntern(self.0, c_string(name).as_ptr()) },
            Sym: LLVMJITEvaluatedSymbol {
                Address: address as u64,
                Flags: LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 },
            },
        };
        let mut pairs: Vec<_> = imports.iter().map(pair).collect();
        // SAFETY: the unit copies the array and takes over the names. The library takes over the
        // unit if it accepts it, and otherwise the unit is still ours to free.
        unsafe {
            let unit = LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len());
            take_error(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(self.0), unit))
                .inspect_err(|_| LLVMOrcDisposeMaterializationUnit(unit))
        }
    }

    /// Gives the address of `entry`.
    ///
    /// # Safety
    /// The object must be intact, since its relocations say where to write.
    pub unsafe fn link(&mut self, object: Buffer, entry: &str) -> Result<u64, String> {
        let (library, mut address) = (llvm!(LLVMOrcLLJITGetMainJITDylib(self.0)), 0);
        // SAFETY: the JIT takes over the object even if it fails, and the name ends in a NUL.
        unsafe {
            take_error(LLVMOrcLLJITAddObjectFile(self.0, library, object.release()))?;
            take_error(LLVMOrcLLJITLookup(self.0, &mut address, c_string(entry).as_ptr()))?;
        }
        Ok(address)
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        let _busy = fork::postpone();
        // SAFETY: this owns the JIT.
        let _ = unsafe { take_error(LLVMOrcDisposeLLJIT(self.0)) };
    }
}
