//! Emits line tables, so that a debugger stops at the source's lines.

use heddle_ir::{self as ir, Location, PrimaryMap, SourceFile};

use crate::raw::{DebugBuilder, Metadata, ModuleRef, Value};

/// The tables are complete once this is dropped.
pub struct Lines {
    builder: DebugBuilder,
    files: PrimaryMap<SourceFile, Metadata>,
    main_file: Metadata,
}

impl Lines {
    pub fn new(module: ModuleRef, source: &ir::Module) -> Lines {
        let builder = DebugBuilder::new(module);
        let files: PrimaryMap<_, _> =
            source.files.values().map(|path| builder.file(path)).collect();
        let main_file = files.values().next().copied().unwrap_or_else(|| builder.file("kernel"));
        builder.compile_unit(main_file);
        Lines { builder, files, main_file }
    }

    fn file(&self, location: Option<Location>) -> Metadata {
        location.and_then(|at| self.files.get(at.file)).copied().unwrap_or(self.main_file)
    }

    /// Gives the function's scope.
    pub fn describe(&self, function: Value, source: &ir::Function) -> Metadata {
        let (file, line) = (self.file(source.location), source.location.map_or(0, |at| at.line));
        function.set("frame-pointer", "all");
        self.builder.function(function, &source.name, file, line)
    }

    /// Line zero stands for code that no line asked for.
    pub fn location(
        &self,
        mut scope: Metadata,
        source: &ir::Function,
        location: Option<Location>,
    ) -> Metadata {
        let file = self.file(location);
        if location.is_some() && file != self.file(source.location) {
            scope = self.builder.scope_in_file(scope, file);
        }
        let (line, column) = location.map_or((0, 0), |at| (at.line, at.column));
        self.builder.location(scope, line, column)
    }
}
