//! A whole module.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{function, variables};
use crate::emit::{Emitter, Lines, symbol};
use crate::passes::lower_module;
use crate::syntax::{Alias, Function, Module, parse_module};
use crate::{Error, ModuleError, Result};

/// What clang states for CUDA.
const TARGET: &str = "\
    target datalayout = \"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n\
    target triple = \"nvptx64-nvidia-cuda\"\n";

/// Instructions become calls of functions whose names start so.
const RESERVED: [&str; 2] = ["__nv_", "__heddle_"];

/// Line tables call the text itself `name`, where no `.loc` leads to a source.
pub fn translate_module(text: &str, name: &str) -> Result<String, ModuleError> {
    let mut module = parse_module(text)?;
    lower_module(&mut module)?;

    let (mut e, mut lines) = (Emitter::default(), Lines::new(name, &module.files));
    let mut output = TARGET.to_string() + &introduce_functions(&mut e, &module)?;
    output += &variables::define(&mut e, &module.variables)?;
    for function in module.functions.into_iter().filter(|function| function.body.is_some()) {
        output += &function::definition(&mut e, function, module.architecture, &mut lines)?;
    }
    Ok(output + &e.declarations() + &lines.into_text())
}

/// Makes every function known to the code, and gives the text of the aliases.
fn introduce_functions(e: &mut Emitter, module: &Module) -> Result<String, ModuleError> {
    let (defined, declared): (Vec<&Function>, Vec<&Function>) =
        module.functions.iter().partition(|function| function.body.is_some());
    for Function { name, signature, line, .. } in defined {
        // A module's own function of such a name must not be taken for Heddle's.
        let is_reserved = RESERVED.iter().any(|start| name.starts_with(start));
        let symbol = symbol(&if is_reserved { format!("{name}.own") } else { name.clone() });
        if e.functions.insert(name.clone(), (symbol, Rc::new(signature.clone()))).is_some() {
            return Err(Error::Duplicate(name.clone()).at(*line));
        }
    }
    let (definitions, mut aliases) =
        (FxHashSet::from_iter(e.functions.keys().cloned()), String::new());
    for Alias { line, name, target } in &module.aliases {
        let function = e.functions.get(target).filter(|_| definitions.contains(target)).cloned();
        let function = function.ok_or_else(|| Error::Name(target.clone()).at(*line))?;
        aliases += &format!("{} = weak_odr alias void (), ptr {}\n", symbol(name), function.0);
        if e.functions.insert(name.clone(), function).is_some() {
            return Err(Error::Duplicate(name.clone()).at(*line));
        }
    }
    for declared in declared {
        let Function { name, signature, .. } = declared;
        if !e.functions.contains_key(name) {
            e.functions.insert(name.clone(), (symbol(name), Rc::new(signature.clone())));
            e.declare(name, || function::declaration(declared));
        }
    }
    Ok(aliases)
}
