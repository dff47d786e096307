//! The state of the import that belongs to the whole module.

use heddle_ir::{self as ir, FuncId, Global, Location, SourceFile};
use rustc_hash::FxHashMap;

use crate::raw::{DataLayout, Metadata, Value};

/// Why something cannot be imported. The caller knows where it stands.
pub type Reason = String;

/// What the translations of all functions share.
pub struct ModuleImport {
    pub module: ir::Module,
    pub layout: DataLayout,
    pub language: ir::Language,
    pub functions: FxHashMap<Value, FuncId>,
    pub globals: FxHashMap<Value, Global>,
    pub files: FxHashMap<Option<Metadata>, SourceFile>,
    /// Where barriers count votes, once one does.
    pub tallies: Option<Global>,
}

impl ModuleImport {
    pub fn file(&mut self, path: String) -> SourceFile {
        let known = self.module.files.iter().find(|(_, known)| **known == path);
        known.map(|(file, _)| file).unwrap_or_else(|| self.module.files.push(path))
    }

    /// Where an instruction stands.
    pub fn location(&mut self, instruction: Value) -> Option<Location> {
        let (line, column) = Some(instruction.line_and_column()).filter(|(line, _)| *line != 0)?;
        let file = match self.files.get(&instruction.file_key()) {
            Some(&file) => file,
            None => self.file(instruction.absolute_position()?.file),
        };
        self.files.insert(instruction.file_key(), file);
        Some(Location { file, line, column })
    }
}
