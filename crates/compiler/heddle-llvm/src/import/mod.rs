//! Translates a cleaned-up module into Heddle's IR.
//!
//! Short vectors and aggregates fall apart into scalars, called their *parts*. An integer of an
//! odd width lives in the next wider type, with its unused bits clear.

mod arithmetic;
mod barriers;
mod body;
mod calls;
mod control;
mod floats;
mod intrinsics;
mod memory;
mod parts;
mod product;
mod signature;
mod spaces;
mod variables;
mod vectors;

use heddle_ir::{self as ir, FuncId, Global, Location, SourceFile};
use rustc_hash::FxHashMap;

use crate::raw::{DataLayout, Metadata, Value};
use crate::{Error, Module};

/// Why something cannot be imported. The caller knows where it stands.
type Refusal = String;

/// What the translations of all functions share.
struct ModuleImport {
    module: ir::Module,
    layout: DataLayout,
    language: ir::Language,
    functions: FxHashMap<Value, FuncId>,
    globals: FxHashMap<Value, Global>,
    files: FxHashMap<Option<Metadata>, SourceFile>,
    /// Where barriers count votes, once one does.
    tallies: Option<Global>,
}

impl Module<'_> {
    /// Needs `clean_up` first. Functions, kernels and variables keep their order.
    pub fn import(&self) -> Result<ir::Module, Error> {
        let mut program = ModuleImport {
            module: ir::Module::default(),
            layout: self.raw.layout(),
            language: self.language(),
            functions: self.raw.definitions().zip((0..).map(FuncId::from_u32)).collect(),
            globals: FxHashMap::default(),
            files: FxHashMap::default(),
            tallies: None,
        };
        variables::import(&mut program, self.raw)?;
        for function in self.raw.definitions() {
            let imported = body::import(&mut program, function)?;
            program.module.functions.push(imported);
        }
        Ok(program.module)
    }
}

impl ModuleImport {
    fn file(&mut self, path: String) -> SourceFile {
        let known = self.module.files.iter().find(|(_, known)| **known == path);
        known.map(|(file, _)| file).unwrap_or_else(|| self.module.files.push(path))
    }

    /// Where an instruction stands.
    fn location(&mut self, instruction: Value) -> Option<Location> {
        let (line, column) = Some(instruction.line_and_column()).filter(|(line, _)| *line != 0)?;
        let file = match self.files.get(&instruction.file_key()) {
            Some(&file) => file,
            None => self.file(instruction.absolute_position()?.file),
        };
        self.files.insert(instruction.file_key(), file);
        Some(Location { file, line, column })
    }
}
