//! Walks the statements of a function.

use std::rc::Rc;

use crate::emit::{Emitter, Lines, Object};
use crate::instructions::execute;
use crate::syntax::{Action, Location, Statement, Storage, Variable};
use crate::{ModuleError, Result};

/// The attributes of each function that is made from PTX. The last lets the clean-up convert the
/// arguments of its calls, and of calls of it.
pub const ATTRIBUTES: &str = "convergent nounwind \"heddle-ptx\"";

/// Gives a register, a parameter or a local variable its place.
pub fn declare(e: &mut Emitter, variable: &Variable) {
    let Variable { name, storage, ty, .. } = variable;
    match *storage {
        Storage::Register => e.frame.add_register(name, *ty),
        Storage::LastingRegister => e.frame.add_lasting_register(name, *ty),
        _ => {
            let address = e.allocate(variable.bytes(), variable.align);
            e.frame.objects.insert(name.clone(), Object::of(variable, address));
        }
    }
}

/// Where a function stands: at its first `.loc`, or else at its own `line` of the PTX.
pub fn first_location(body: &[Statement], line: u32, lines: &Lines) -> Location {
    let stated = body.iter().find_map(|statement| match statement.action {
        Action::Locate(at) if at.line > 0 && lines.has_file(at.file) => Some(at),
        _ => None,
    });
    stated.unwrap_or(Location { file: Lines::OWN_FILE, line, column: 0 })
}

/// Until a `.loc` says otherwise, an instruction stands at its own line of the PTX.
pub fn walk(
    e: &mut Emitter,
    body: Vec<Statement>,
    mut lines: Option<&mut Lines>,
) -> Result<(), ModuleError> {
    body.iter().for_each(|statement| announce(e, &statement.action));
    let mut is_located = false;
    for Statement { line, action } in body {
        match (action, &mut lines) {
            (Action::Label(name), _) => e.place(e.frame.labels[&name]),
            (Action::Locate(at), Some(lines)) if lines.has_file(at.file) => {
                (e.frame.location, is_located) = (lines.locate(at), true);
            }
            (Action::Execute(guard, mut instruction), lines) => {
                if let Some(lines) = lines.as_mut().filter(|_| !is_located) {
                    let own = Location { file: Lines::OWN_FILE, line, column: 0 };
                    e.frame.location = lines.locate(own);
                }
                execute(e, guard.as_ref(), &mut instruction).map_err(|cause| cause.at(line))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Takes note of what may be named before its place.
fn announce(e: &mut Emitter, action: &Action) {
    match action {
        Action::Declare(variable) => declare(e, variable),
        Action::Label(name) => {
            let block = e.fresh();
            e.frame.labels.insert(name.clone(), block);
        }
        Action::Targets(name, all) => _ = e.frame.target_lists.insert(name.clone(), all.clone()),
        Action::Prototype(name, signature) => {
            e.frame.prototypes.insert(name.clone(), Rc::new(signature.clone()));
        }
        _ => {}
    }
}

/// Opens a function's first stretch of code.
pub fn start(e: &mut Emitter) {
    let first = e.fresh();
    e.place(first);
}

/// Ends the function with a return of values that are given with their types, and gives its blocks.
pub fn finish(e: &mut Emitter, result_type: &str, results: &[String]) -> String {
    let result = match results {
        [] => "void".into(),
        [only] => only.clone(),
        _ => results.iter().zip(0..).fold(format!("{result_type} poison"), |all, (one, index)| {
            let more = format!("%v{}", e.fresh());
            e.line(format_args!("{more} = insertvalue {all}, {one}, {index}"));
            format!("{result_type} {more}")
        }),
    };
    e.line(format_args!("ret {result}"));
    std::mem::take(&mut e.frame).into_text()
}
