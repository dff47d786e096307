//! The owners of contexts and modules, and the calls that make or consume a module.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ops::Deref;
use std::ptr::null_mut;
use std::rc::Rc;

use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::core::*;
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::{LLVMDiagnosticInfoRef, LLVMModuleRef};

use super::{Buffer, ContextRef, ModuleRef, c_string, take_message};

pub struct OwnedContext {
    handle: ContextRef,
    /// Without a handler to collect errors, LLVM prints them and exits. LLVM holds a pointer to
    /// these, which moving a `Box` would invalidate.
    errors: Rc<RefCell<Vec<String>>>,
}

extern "C" fn collect_error(diagnostic: LLVMDiagnosticInfoRef, errors: *mut c_void) {
    if llvm!(LLVMGetDiagInfoSeverity(diagnostic)) == LLVMDiagnosticSeverity::LLVMDSError {
        // SAFETY: these are the errors of the context that reports, which outlive its LLVM half.
        let errors = unsafe { &*errors.cast::<RefCell<Vec<String>>>() };
        // SAFETY: LLVM allocates the description for the caller.
        errors.borrow_mut().push(unsafe { take_message(LLVMGetDiagInfoDescription(diagnostic)) });
    }
}

impl OwnedContext {
    pub fn new() -> OwnedContext {
        let context =
            OwnedContext { handle: ContextRef(llvm!(LLVMContextCreate())), errors: Rc::default() };
        let errors = Rc::as_ptr(&context.errors).cast_mut().cast();
        // SAFETY: the pointer is what the handler expects, and stays valid until after `drop`.
        unsafe { LLVMContextSetDiagnosticHandler(context.handle.0, Some(collect_error), errors) };
        context
    }

    /// The errors reported since the last call.
    pub fn take_errors(&self) -> String {
        self.errors.take().join("\n")
    }

    pub fn empty_module(&self, name: &str) -> OwnedModule<'_> {
        // SAFETY: the name ends in a NUL and is copied, and the new module is ours.
        self.own(unsafe {
            LLVMModuleCreateWithNameInContext(c_string(name).as_ptr(), self.handle.0)
        })
    }

    fn own(&self, module: LLVMModuleRef) -> OwnedModule<'_> {
        OwnedModule { handle: ModuleRef(module), context: self }
    }

    pub fn parse_bitcode(&self, bitcode: &[u8]) -> Result<OwnedModule<'_>, String> {
        let (buffer, mut module) = (Buffer::copy_of(bitcode), null_mut());
        // SAFETY: this reader only borrows the buffer, and reads all of it before it returns.
        match unsafe { LLVMParseBitcodeInContext2(self.handle.0, buffer.0, &mut module) } {
            0 => Ok(self.own(module)),
            _ => Err(self.take_errors()),
        }
    }

    pub fn parse_text(&self, text: &str) -> Result<OwnedModule<'_>, String> {
        let buffer = Buffer::copy_of(text.as_bytes());
        let (mut module, mut why) = (null_mut(), null_mut());
        // SAFETY: this reader only borrows the buffer, and a failure leaves a message that is ours.
        unsafe {
            match LLVMParseIRInContext2(self.handle.0, buffer.0, &mut module, &mut why) {
                0 => Ok(self.own(module)),
                _ => Err(take_message(why)),
            }
        }
    }
}

impl Deref for OwnedContext {
    type Target = ContextRef;

    fn deref(&self) -> &ContextRef {
        &self.handle
    }
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        // SAFETY: this owns the context, and its modules borrow it, so that they are gone.
        unsafe { LLVMContextDispose(self.handle.0) };
    }
}

pub struct OwnedModule<'c> {
    handle: ModuleRef,
    context: &'c OwnedContext,
}

impl<'c> OwnedModule<'c> {
    pub fn handle(&self) -> ModuleRef {
        self.handle
    }

    /// # Panics
    /// If the two belong to different contexts.
    pub fn link(&mut self, other: OwnedModule<'c>) -> Result<(), String> {
        assert!(std::ptr::eq(self.context, other.context), "linked modules must share a context");
        let other = std::mem::ManuallyDrop::new(other);
        // SAFETY: the two share a context, and the call destroys the other even if it fails.
        match unsafe { LLVMLinkModules2(self.handle.0, other.handle.0) } {
            0 => Ok(()),
            _ => Err(self.context.take_errors()),
        }
    }
}

impl Drop for OwnedModule<'_> {
    fn drop(&mut self) {
        // SAFETY: this owns the module, and its context is still there.
        unsafe { LLVMDisposeModule(self.handle.0) };
    }
}
