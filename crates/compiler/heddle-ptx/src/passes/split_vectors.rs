//! Makes a register of each component of a vector register: `v` becomes `{v.x, v.y}`.

use rustc_hash::FxHashMap;

use crate::syntax::{Action, COMPONENTS, Function, Operand, Signature, Statement, Variable};

/// The components' other names.
const COLOURS: [&str; 4] = ["r", "g", "b", "a"];

pub fn split_vectors(function: &mut Function) {
    let vectors = function.variables().filter(|variable| is_vector(variable));
    let lengths: FxHashMap<_, _> = vectors.map(|it| (it.name.clone(), it.length)).collect();
    split_signature(&mut function.signature);
    let Some(body) = function.body.as_mut().filter(|_| !lengths.is_empty()) else { return };
    for mut statement in std::mem::take(body) {
        match &mut statement.action {
            Action::Declare(variable) => {
                body.extend(components(variable).into_iter().map(Statement::declaring));
                continue;
            }
            Action::Prototype(_, signature) => split_signature(signature),
            Action::Execute(_, instruction) => {
                instruction.operands.iter_mut().for_each(|it| split_operand(it, &lengths))
            }
            _ => {}
        }
        body.push(statement);
    }
}

fn is_vector(variable: &Variable) -> bool {
    variable.storage.is_register() && variable.length > 1
}

fn names(vector: &str, length: u32) -> impl Iterator<Item = String> {
    COMPONENTS[..length as usize].iter().map(move |component| format!("{vector}.{component}"))
}

fn components(variable: &Variable) -> Vec<Variable> {
    if !is_vector(variable) {
        return vec![variable.clone()];
    }
    let component = |name| Variable { name, length: 1, ..variable.clone() };
    names(&variable.name, variable.length).map(component).collect()
}

fn split_signature(Signature { results, params }: &mut Signature) {
    for all in [results, params] {
        *all = all.iter().flat_map(components).collect();
    }
}

fn split_operand(operand: &mut Operand, lengths: &FxHashMap<String, u32>) {
    operand.each_name(&mut |name| {
        if let Some((vector, colour)) = name.split_once('.')
            && let Some(index) = COLOURS.iter().position(|known| *known == colour)
        {
            *name = format!("{vector}.{}", COMPONENTS[index]);
        }
    });
    let parts = |operand: &Operand| {
        let Operand::Name(name) = operand else { return None };
        Some(Vec::from_iter(names(name, *lengths.get(name)?).map(Operand::Name)))
    };
    if let Operand::List(all) | Operand::Texel(_, all) = operand {
        *all = all.iter().flat_map(|one| parts(one).unwrap_or_else(|| vec![one.clone()])).collect();
    } else if let Some(parts) = parts(operand) {
        *operand = Operand::Vector(parts);
    }
}
