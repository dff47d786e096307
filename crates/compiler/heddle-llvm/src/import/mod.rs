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
mod program;
mod signature;
mod spaces;
mod variables;
mod vectors;

use heddle_ir::{self as ir, FuncId};
use rustc_hash::FxHashMap;

use crate::{Error, Module};
use program::ModuleImport;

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
