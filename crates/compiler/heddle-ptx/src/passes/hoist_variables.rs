//! Moves the variables that outlive a call out of their functions: `tile` in `f` becomes `f.tile`.
//! A mangled name stays as it is, since it has its function in it, and messages can read it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Action, Linkage, Module, Statement};

/// Needs `resolve_names` first.
pub fn hoist_variables(module: &mut Module) {
    let mut taken = FxHashSet::from_iter(module.variables.iter().map(|it| it.name.clone()));
    let is_mangled = |name: &str| name.starts_with("_ZZ") && !name.contains('#');
    for function in &mut module.functions {
        let is_static = |statement: &mut Statement| matches!(&statement.action, Action::Declare(variable) if variable.storage.is_static());
        let (first, mut renamed) = (module.variables.len(), FxHashMap::default());
        for statement in function.body.iter_mut().flat_map(|body| body.extract_if(.., is_static)) {
            let Action::Declare(mut variable) = statement.action else { continue };
            let name = match variable.linkage {
                Linkage::Extern => variable.name.split('#').next().unwrap_or_default().into(),
                _ if is_mangled(&variable.name) && taken.insert(variable.name.clone()) => {
                    variable.name.clone()
                }
                _ => format!("{}.{}", function.name, variable.name),
            };
            renamed.insert(std::mem::replace(&mut variable.name, name.clone()), name);
            module.variables.push(*variable);
        }
        if renamed.is_empty() {
            continue;
        }
        let mut rename = |name: &mut String| {
            if let Some(new) = renamed.get(name) {
                name.clone_from(new);
            }
        };
        module.variables[first..].iter_mut().flat_map(|it| it.names_mut()).for_each(&mut rename);
        let operands = function.instructions_mut().flat_map(|it| &mut it.operands);
        operands.for_each(|operand| operand.each_name(&mut rename));
    }
}
