//! Bytes that LLVM allocated, and the symbols of an object file in them.

use std::ffi::CStr;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::object::*;
use llvm_sys::prelude::LLVMMemoryBufferRef;

use super::{bytes, take_message};

pub struct Buffer(pub(super) LLVMMemoryBufferRef);

pub struct Symbol {
    pub name: String,
    /// Whether it lies in no section.
    pub is_undefined: bool,
    /// From the start of its section.
    pub offset: u64,
    pub size: u64,
}

impl Buffer {
    pub fn copy_of(bytes: &[u8]) -> Buffer {
        let (start, name) = (bytes.as_ptr().cast(), c"input".as_ptr());
        // SAFETY: LLVM copies the slice and the name, and the new buffer is ours.
        Buffer(unsafe { LLVMCreateMemoryBufferWithMemoryRangeCopy(start, bytes.len(), name) })
    }

    /// For the calls that take the buffer over.
    pub(super) fn release(self) -> LLVMMemoryBufferRef {
        std::mem::ManuallyDrop::new(self).0
    }

    pub fn to_vec(&self) -> Vec<u8> {
        // SAFETY: the start and the size are those of one buffer.
        unsafe {
            bytes(|length| {
                *length = LLVMGetBufferSize(self.0);
                LLVMGetBufferStart(self.0)
            })
        }
    }

    /// # Safety
    /// The buffer must hold an intact ELF object, since LLVM aborts on a broken table of symbols.
    pub unsafe fn symbols(&self) -> Result<Vec<Symbol>, String> {
        let mut why = null_mut();
        // SAFETY: an object file needs no context, and borrows the buffer until it is freed below.
        let binary = unsafe { LLVMCreateBinary(self.0, null_mut(), &mut why) };
        if binary.is_null() {
            // SAFETY: a failure leaves a message that is ours.
            return Err(unsafe { take_message(why) });
        }
        // An iterator over nothing is null.
        let symbol = llvm!(LLVMObjectFileCopySymbolIterator(binary));
        let section = llvm!(LLVMObjectFileCopySectionIterator(binary));
        let mut all = Vec::new();
        while !symbol.is_null() && llvm!(LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol)) == 0 {
            llvm!(LLVMMoveToContainingSection(section, symbol));
            // SAFETY: ELF ends each name with a NUL.
            let name = unsafe { CStr::from_ptr(LLVMGetSymbolName(symbol)) };
            all.push(Symbol {
                name: name.to_string_lossy().into_owned(),
                is_undefined: llvm!(LLVMObjectFileIsSectionIteratorAtEnd(binary, section)) != 0,
                offset: llvm!(LLVMGetSymbolAddress(symbol)),
                size: llvm!(LLVMGetSymbolSize(symbol)),
            });
            llvm!(LLVMMoveToNextSymbol(symbol));
        }
        // SAFETY: all three were made above and are not used again. Freeing null does nothing.
        unsafe {
            LLVMDisposeSectionIterator(section);
            LLVMDisposeSymbolIterator(symbol);
            LLVMDisposeBinary(binary);
        }
        Ok(all)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: this owns the buffer, since `release` does not drop.
        unsafe { LLVMDisposeMemoryBuffer(self.0) };
    }
}
