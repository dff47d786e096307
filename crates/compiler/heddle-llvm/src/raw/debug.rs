//! Makes the metadata of line tables.

use std::ptr::{null, null_mut};

use llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning;
use llvm_sys::core::LLVMAddModuleFlag;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::LLVMDIBuilderRef;

use super::{Metadata, ModuleRef, Value};

/// The module's tables are complete once this is dropped.
pub struct DebugBuilder {
    raw: LLVMDIBuilderRef,
    module: ModuleRef,
}

impl DebugBuilder {
    pub fn new(module: ModuleRef) -> DebugBuilder {
        let key = "Debug Info Version";
        let version = module.context().int(32).int(llvm!(LLVMDebugMetadataVersion()).into());
        let (behavior, version) = (LLVMModuleFlagBehaviorWarning, version.as_metadata());
        // SAFETY: the key comes with its length, and is copied.
        unsafe { LLVMAddModuleFlag(module.0, behavior, key.as_ptr().cast(), key.len(), version) };
        DebugBuilder { raw: llvm!(LLVMCreateDIBuilder(module.0)), module }
    }

    pub fn file(&self, path: &str) -> Metadata {
        let (start, length) = (path.as_ptr().cast(), path.len());
        // SAFETY: the path comes with its length and is copied; the null folder has none.
        Metadata(unsafe { LLVMDIBuilderCreateFile(self.raw, start, length, null(), 0) })
    }

    /// To be called once, before `function`.
    pub fn compile_unit(&self, file: Metadata) {
        let (producer, language) = ("Heddle", LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC99);
        let (start, length) = (producer.as_ptr().cast(), producer.len());
        let kind = LLVMDWARFEmissionKind::LLVMDWARFEmissionKindFull;
        // SAFETY: the producer comes with its length and is copied; the null strings have none.
        #[rustfmt::skip]
        unsafe {
            LLVMDIBuilderCreateCompileUnit(
                self.raw, language, file.0, start, length, 0, null(), 0, 0, null(), 0, kind,
                0, 0, 0, null(), 0, null(), 0,
            )
        };
    }

    /// Describes a definition, and gives its scope.
    pub fn function(&self, function: Value, name: &str, file: Metadata, line: u32) -> Metadata {
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: the name comes with its length and is copied; the null array and string have none.
        #[rustfmt::skip]
        let scope = unsafe {
            let ty = LLVMDIBuilderCreateSubroutineType(self.raw, file.0, null_mut(), 0, 0);
            LLVMDIBuilderCreateFunction(
                self.raw, file.0, start, length, null(), 0, file.0, line, ty, 0, 1, line, 0, 0,
            )
        };
        llvm!(LLVMSetSubprogram(function.0, scope));
        Metadata(scope)
    }

    /// A scope within `scope` whose lines are those of another file.
    pub fn scope_in_file(&self, scope: Metadata, file: Metadata) -> Metadata {
        Metadata(llvm!(LLVMDIBuilderCreateLexicalBlockFile(self.raw, scope.0, file.0, 0)))
    }

    pub fn location(&self, scope: Metadata, line: u32, column: u32) -> Metadata {
        let context = self.module.context().0;
        // SAFETY: null says that the code was not inlined.
        Metadata(unsafe {
            LLVMDIBuilderCreateDebugLocation(context, line, column, scope.0, null_mut())
        })
    }
}

impl Drop for DebugBuilder {
    fn drop(&mut self) {
        llvm!(LLVMDIBuilderFinalize(self.raw));
        // SAFETY: this owns the builder. What it made belongs to the context.
        unsafe { LLVMDisposeDIBuilder(self.raw) };
    }
}
