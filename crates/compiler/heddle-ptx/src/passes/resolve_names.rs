//! Removes the braces from a body, by giving what they confine a name of its own.
//!
//! `t` in the third pair of braces becomes `t#3`. Only variables that are used stay declared, so
//! `%r<1000>` costs nothing. A name that no scope of the function has is left as it is.
//!
//! In an `asm` statement, a scope that the text does not close *lasts*: its registers keep their
//! names, and later statements may use them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::{Action, Function, Statement, Storage, Variable};
use crate::{Error, ModuleError, Result};

/// The variables of one scope.
#[derive(Debug, Default)]
pub struct Declarations {
    single: FxHashMap<String, Variable>,
    /// Those of the form `name<count>`.
    numbered: FxHashMap<String, Variable>,
}

impl Declarations {
    /// Gives whether the name is new.
    pub fn add(&mut self, variable: Variable) -> bool {
        let all = if variable.count.is_some() { &mut self.numbered } else { &mut self.single };
        all.insert(variable.name.clone(), variable).is_none()
    }

    fn find(&self, name: &str) -> Option<&Variable> {
        // A count has at most eight digits, and the stem may end in some too.
        let digits = name.bytes().rev().take(8).take_while(u8::is_ascii_digit).count();
        let numbered = |digits: usize| {
            let (stem, number) = name.split_at(name.len() - digits);
            let is_plain = number == "0" || !number.starts_with('0');
            self.numbered.get(stem).filter(|it| is_plain && number.parse().ok() < it.count)
        };
        self.single.get(name).or_else(|| (1..=digits).rev().find_map(numbered))
    }
}

#[derive(Default)]
struct Scope {
    /// Empty if its names stay as they are.
    suffix: String,
    lasts: bool,
    labels: FxHashSet<String>,
    variables: Declarations,
}

struct Resolver<'a> {
    /// In the order in which they open.
    scopes: Vec<Scope>,
    /// Indices of those, from the outside in.
    open: Vec<usize>,
    lasting: Option<&'a Declarations>,
    used_names: FxHashSet<String>,
    used: Vec<Variable>,
}

/// `lasting` is given for an `asm` statement, and holds the registers that others leave.
pub fn resolve_names(
    function: &mut Function,
    lasting: Option<&Declarations>,
) -> Result<(), ModuleError> {
    let Some(body) = function.body.take() else { return Ok(()) };
    let (scopes, owners) = find_scopes(&body, lasting.is_some())?;
    let (used_names, used) = Default::default();
    let mut resolver = Resolver { scopes, open: vec![0], lasting, used_names, used };
    for param in function.signature.variables() {
        resolver.used_names.insert(param.name.clone());
        resolver.declare(0, param.clone()).map_err(|cause| cause.at(param.line))?;
    }
    let mut flat = Vec::with_capacity(body.len());
    for (Statement { line, mut action }, owner) in body.into_iter().zip(owners) {
        // A scope that an earlier statement opened shows up when this one closes it.
        if resolver.open.last() != Some(&owner) {
            resolver.open.push(owner);
        }
        match action {
            Action::Open => {}
            Action::Close => _ = resolver.open.pop(),
            Action::Declare(variable) => {
                resolver.declare(owner, *variable).map_err(|cause| cause.at(line))?
            }
            _ => {
                each_name(&mut action, &mut |name| resolver.resolve(name));
                flat.push(Statement { line, action });
            }
        }
    }
    function.body = Some(resolver.used.into_iter().map(Statement::declaring).chain(flat).collect());
    Ok(())
}

/// The scopes with their labels, which may be used before they are placed, and the scope of each
/// statement. A brace belongs to the scope that it opens or closes.
fn find_scopes(
    body: &[Statement],
    is_fragment: bool,
) -> Result<(Vec<Scope>, Vec<usize>), ModuleError> {
    let (mut scopes, mut open, mut owners) = (vec![Scope::default()], vec![0], Vec::new());
    for Statement { line, action } in body {
        if matches!(action, Action::Open) || open.is_empty() {
            open.push(scopes.len());
            scopes.push(Scope { suffix: format!("#{}", scopes.len()), ..Scope::default() });
        }
        let owner = open[open.len() - 1];
        owners.push(owner);
        if let Action::Label(name) | Action::Targets(name, _) | Action::Prototype(name, _) = action
            && !scopes[owner].labels.insert(name.clone())
        {
            return Err(Error::Duplicate(name.clone()).at(*line));
        }
        if matches!(action, Action::Close) {
            open.pop();
        }
    }
    if is_fragment {
        scopes[0].suffix = "#0".into();
        open.into_iter().for_each(|index| scopes[index].lasts = true);
    }
    Ok((scopes, owners))
}

fn each_name(action: &mut Action, visit: &mut impl FnMut(&mut String)) {
    match action {
        Action::Label(name) | Action::Prototype(name, _) => visit(name),
        Action::Targets(name, targets) => targets.iter_mut().chain([name]).for_each(visit),
        Action::Execute(guard, instruction) => {
            let operands = guard.iter_mut().chain(&mut instruction.operands);
            operands.for_each(|operand| operand.each_name(visit));
        }
        _ => {}
    }
}

impl Resolver<'_> {
    fn declare(&mut self, scope: usize, mut variable: Variable) -> Result {
        variable.names_mut().for_each(|name| self.resolve(name));
        let (scope, name) = (&mut self.scopes[scope], variable.name.clone());
        if scope.lasts && variable.storage == Storage::Register {
            variable.storage = Storage::LastingRegister;
        }
        if scope.variables.add(variable) { Ok(()) } else { Err(Error::Duplicate(name)) }
    }

    /// A component or a selector, as in `v.x`, stays at the end.
    fn resolve(&mut self, whole: &mut String) {
        let length = whole.find('.').unwrap_or(whole.len());
        let name = &whole[..length];
        let mut found = None;
        for scope in self.open.iter().rev().map(|&index| &self.scopes[index]) {
            if scope.labels.contains(whole) {
                return whole.push_str(&scope.suffix);
            }
            if let Some(variable) = scope.variables.find(name) {
                found = Some((variable, &*scope.suffix));
                break;
            }
        }
        let found = found.or_else(|| Some((self.lasting?.find(name)?, "")));
        let Some((variable, suffix)) = found else { return };
        let suffix = if variable.storage == Storage::LastingRegister { "" } else { suffix };
        whole.insert_str(length, suffix);
        let unique = &whole[..length + suffix.len()];
        if !self.used_names.contains(unique) {
            self.used_names.insert(unique.into());
            self.used.push(Variable { name: unique.into(), count: None, ..variable.clone() });
        }
    }
}
