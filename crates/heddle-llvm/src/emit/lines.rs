//! Emits line tables, so that a debugger stops at the source's lines.

use std::ptr::{null, null_mut};

use heddle_ir::{self as ir, Location, PrimaryMap, SourceFile};
use llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning;
use llvm_sys::core::LLVMAddModuleFlag;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::{LLVMDIBuilderRef, LLVMMetadataRef};

use crate::raw::{ContextRef, ModuleRef, Value, llvm};

/// The tables are complete once this is dropped.
pub struct Lines {
    builder: LLVMDIBuilderRef,
    context: ContextRef,
    files: PrimaryMap<SourceFile, LLVMMetadataRef>,
    main_file: LLVMMetadataRef,
}

impl Lines {
    pub fn new(module: ModuleRef, source: &ir::Module) -> Lines {
        let (builder, context) = (llvm!(LLVMCreateDIBuilder(module.0)), module.context());
        let file = |path: &str| {
            llvm!(LLVMDIBuilderCreateFile(builder, path.as_ptr().cast(), path.len(), null(), 0))
        };
        let files: PrimaryMap<_, _> = source.files.values().map(|path| file(path)).collect();
        let main_file = files.values().next().copied().unwrap_or_else(|| file("kernel"));
        let (language, kind) = (
            LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC99,
            LLVMDWARFEmissionKind::LLVMDWARFEmissionKindFull,
        );
        #[rustfmt::skip]
        llvm!(LLVMDIBuilderCreateCompileUnit(
            builder, language, main_file, c"Heddle".as_ptr(), 6, 0, null(), 0, 0, null(), 0, kind,
            0, 0, 0, null(), 0, null(), 0,
        ));
        let key = "Debug Info Version";
        let version = context.int(32).int(llvm!(LLVMDebugMetadataVersion()).into()).as_metadata();
        let behavior = LLVMModuleFlagBehaviorWarning;
        llvm!(LLVMAddModuleFlag(module.0, behavior, key.as_ptr().cast(), key.len(), version));
        Lines { builder, context, files, main_file }
    }

    fn file(&self, location: Option<Location>) -> LLVMMetadataRef {
        location.and_then(|at| self.files.get(at.file)).copied().unwrap_or(self.main_file)
    }

    /// Gives the function's scope.
    pub fn describe(&self, function: Value, source: &ir::Function) -> LLVMMetadataRef {
        let (file, line) = (self.file(source.location), source.location.map_or(0, |at| at.line));
        let ty = llvm!(LLVMDIBuilderCreateSubroutineType(self.builder, file, null_mut(), 0, 0));
        let (name, length) = (source.name.as_ptr().cast(), source.name.len());
        #[rustfmt::skip]
        let scope = llvm!(LLVMDIBuilderCreateFunction(
            self.builder, file, name, length, null(), 0, file, line, ty, 0, 1, line, 0, 0,
        ));
        llvm!(LLVMSetSubprogram(function.0, scope));
        function.set("frame-pointer", "all");
        scope
    }

    /// Line zero stands for code that no line asked for.
    pub fn location(
        &self,
        mut scope: LLVMMetadataRef,
        source: &ir::Function,
        location: Option<Location>,
    ) -> LLVMMetadataRef {
        let file = self.file(location);
        if location.is_some() && file != self.file(source.location) {
            scope = llvm!(LLVMDIBuilderCreateLexicalBlockFile(self.builder, scope, file, 0));
        }
        let (line, column) = location.map_or((0, 0), |at| (at.line, at.column));
        llvm!(LLVMDIBuilderCreateDebugLocation(self.context.0, line, column, scope, null_mut()))
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        llvm!(LLVMDIBuilderFinalize(self.builder));
        llvm!(LLVMDisposeDIBuilder(self.builder));
    }
}
