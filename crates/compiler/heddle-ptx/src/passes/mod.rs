//! The passes in their order. After them a function's body is its declarations, and then a flat
//! list of statements in which every name is unique and every register is a scalar.

mod hoist_variables;
mod resolve_names;
mod split_vectors;
#[cfg(test)]
mod tests;
mod type_registers;

use crate::syntax::{Function, Module, Statement};
use crate::{ModuleError, Result};
use hoist_variables::hoist_variables;
pub use resolve_names::Declarations;
use resolve_names::resolve_names;
use split_vectors::split_vectors;
use type_registers::type_registers;

pub fn lower_module(module: &mut Module) -> Result<(), ModuleError> {
    for function in &mut module.functions {
        resolve_names(function, None)?;
        split_vectors(function);
        type_registers(function);
    }
    hoist_variables(module);
    Ok(())
}

/// Makes a module whose one function is an `asm` statement, which may use the `lasting` registers.
pub fn lower_fragment(name: &str, body: Vec<Statement>, lasting: &Declarations) -> Result<Module> {
    let mut function = Function { name: name.into(), body: Some(body), ..Function::default() };
    resolve_names(&mut function, Some(lasting)).map_err(|error| error.cause)?;
    split_vectors(&mut function);
    let mut module = Module { functions: vec![function], ..Module::default() };
    hoist_variables(&mut module);
    Ok(module)
}
