//! Modules, functions and statements.

use std::collections::BTreeMap;

use super::instruction::{Instruction, Operand};
use super::variable::{Linkage, Variable};

#[derive(Default)]
pub struct Module {
    /// The number in `.target sm_80`.
    pub architecture: u32,
    /// The paths that `.loc` names by number.
    pub files: BTreeMap<u32, String>,
    pub variables: Vec<Variable>,
    /// A function may be here several times, at most once with a body.
    pub functions: Vec<Function>,
    pub aliases: Vec<Alias>,
}

pub struct Alias {
    pub line: u32,
    pub name: String,
    pub target: String,
}

#[derive(Default)]
pub struct Function {
    pub line: u32,
    pub name: String,
    pub linkage: Linkage,
    pub is_kernel: bool,
    pub signature: Signature,
    /// `.maxntid`
    pub largest_block: Option<[u32; 3]>,
    /// `.reqntid`
    pub required_block: Option<[u32; 3]>,
    pub body: Option<Vec<Statement>>,
}

#[derive(Clone, Default)]
pub struct Signature {
    pub results: Vec<Variable>,
    pub params: Vec<Variable>,
}

pub struct Statement {
    pub line: u32,
    pub action: Action,
}

pub enum Action {
    Open,
    Close,
    Declare(Box<Variable>),
    Label(String),
    /// `name: .branchtargets ...` or `name: .calltargets ...`
    Targets(String, Vec<String>),
    /// `name: .callprototype ...`
    Prototype(String, Signature),
    Locate(Location),
    /// With the predicate that guards it.
    Execute(Option<Operand>, Instruction),
}

/// A place in the source that the PTX was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Signature {
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.results.iter().chain(&self.params)
    }
}

impl Function {
    pub fn statements(&self) -> &[Statement] {
        self.body.as_deref().unwrap_or_default()
    }

    /// Its results, its parameters, and what its body declares.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        let own = self.statements().iter().filter_map(|statement| match &statement.action {
            Action::Declare(variable) => Some(&**variable),
            _ => None,
        });
        self.signature.variables().chain(own)
    }

    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.body.iter_mut().flatten().filter_map(|statement| match &mut statement.action {
            Action::Execute(_, instruction) => Some(instruction),
            _ => None,
        })
    }
}

impl Statement {
    pub fn declaring(variable: Variable) -> Statement {
        Statement { line: variable.line, action: Action::Declare(Box::new(variable)) }
    }
}
