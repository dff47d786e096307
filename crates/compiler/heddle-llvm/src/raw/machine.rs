//! LLVM's code generator, and what LLVM knows of the host.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::Once;

use llvm_sys::core::{LLVMGetVersion, LLVMSetTarget};
use llvm_sys::target::*;
use llvm_sys::target_machine::*;

use super::{Buffer, FileType, ModuleRef, c_string, take_message};

/// LLVM's back ends that Heddle uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    AArch64,
}

impl Architecture {
    pub const HOST: Architecture =
        if cfg!(target_arch = "aarch64") { Architecture::AArch64 } else { Architecture::X86_64 };

    fn triple(self) -> &'static CStr {
        match self {
            Architecture::X86_64 => c"x86_64-unknown-linux-gnu",
            Architecture::AArch64 => c"aarch64-unknown-linux-gnu",
        }
    }
}

/// Such as `22.1.8`.
pub fn llvm_version() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: LLVM writes one number through each pointer.
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}

/// Lies within the code of LLVM's library.
pub fn address_in_llvm() -> usize {
    LLVMGetVersion as *const () as usize
}

/// Such as `znver4`.
pub fn host_name() -> String {
    // SAFETY: LLVM allocates the string for the caller.
    unsafe { take_message(LLVMGetHostCPUName()) }
}

/// Each with a sign that says whether the host has it, between commas.
pub fn host_features() -> String {
    // SAFETY: LLVM allocates the string for the caller.
    unsafe { take_message(LLVMGetHostCPUFeatures()) }
}

/// The code generator for one CPU.
pub struct Machine(pub(super) LLVMTargetMachineRef);

impl Machine {
    /// It may use the instructions of `model`, with `features` added or taken away.
    pub fn new(
        architecture: Architecture,
        model: &str,
        features: &str,
        optimize: bool,
    ) -> Result<Machine, String> {
        static REGISTER: Once = Once::new();
        let registering = crate::fork::postpone();
        // SAFETY: the registry has no lock, but `Once` lets no thread read it while this writes.
        REGISTER.call_once(|| unsafe {
            LLVMInitializeX86TargetInfo();
            LLVMInitializeX86Target();
            LLVMInitializeX86TargetMC();
            LLVMInitializeX86AsmPrinter();
            LLVMInitializeAArch64TargetInfo();
            LLVMInitializeAArch64Target();
            LLVMInitializeAArch64TargetMC();
            LLVMInitializeAArch64AsmPrinter();
        });
        drop(registering);
        let (triple, mut target, mut why) = (architecture.triple(), null_mut(), null_mut());
        // SAFETY: the triple ends in a NUL, and a failure leaves a message that is ours.
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut why) != 0 {
                return Err(take_message(why));
            }
        }
        let (model, features) = (c_string(model), c_string(features));
        let effort = match optimize {
            true => LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault,
            false => LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
        };
        // SAFETY: LLVM copies the three strings, and the new machine is ours.
        let machine = unsafe {
            LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                model.as_ptr(),
                features.as_ptr(),
                effort,
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelSmall,
            )
        };
        // AArch64 would choose it for unoptimized code, and it does not finish on some vectors.
        llvm!(LLVMSetTargetMachineGlobalISel(machine, 0));
        Ok(Machine(machine))
    }

    /// For the calls that take the machine over.
    pub(super) fn release(self) -> LLVMTargetMachineRef {
        std::mem::ManuallyDrop::new(self).0
    }

    /// Gives the module this machine's triple and layout.
    pub fn adopt(&self, module: ModuleRef) {
        // SAFETY: the module copies the triple and the layout, which are made here and ours to free.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.0);
            let triple = take_message(LLVMGetTargetMachineTriple(self.0));
            LLVMSetTarget(module.0, c_string(&triple).as_ptr());
            LLVMSetModuleDataLayout(module.0, layout);
            LLVMDisposeTargetData(layout);
        }
    }

    /// LLVM aborts on a module that is not valid, and reports some errors only to its context.
    pub fn generate(&self, module: ModuleRef, kind: FileType) -> Result<Vec<u8>, String> {
        let (mut why, mut output) = (null_mut(), null_mut());
        // SAFETY: the call always leaves a buffer, and after a failure a message. Both are ours.
        let (failed, output, why) = unsafe {
            let failed =
                LLVMTargetMachineEmitToMemoryBuffer(self.0, module.0, kind, &mut why, &mut output);
            (failed != 0, Buffer(output), take_message(why))
        };
        if failed { Err(why) } else { Ok(output.to_vec()) }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this owns the machine, since `release` does not drop.
        unsafe { LLVMDisposeTargetMachine(self.0) };
    }
}
