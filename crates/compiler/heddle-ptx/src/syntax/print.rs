//! The tree as text, for the tests of the passes.

use std::fmt::{self, Display};

use super::tree::{Action, Function, Module};
use super::types::{Kind, Type};
use super::variable::{Datum, Storage, Variable};

fn list<T: Display>(items: &[T]) -> String {
    Vec::from_iter(items.iter().map(T::to_string)).join(", ")
}

/// Spells every type but floats and predicates as plain bits.
fn spelling(ty: Type) -> String {
    match ty.kind {
        _ if ty == Type::PRED => "pred".into(),
        Kind::Float => format!("f{}", ty.bits),
        _ => format!("b{}", ty.bits),
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.variables.iter().try_for_each(|variable| writeln!(f, "{variable};"))?;
        self.functions.iter().try_for_each(|function| write!(f, "{function}"))
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let storage = Storage::SPELLINGS.iter().find(|(_, storage)| *storage == self.storage);
        let storage = storage.map_or(".lasting", |(spelling, _)| spelling);
        let vector = if self.length > 1 { format!(" .v{}", self.length) } else { String::new() };
        write!(f, "{storage}{vector} .{} {}", spelling(self.ty), self.name)?;
        self.count.iter().try_for_each(|count| write!(f, "<{count}>"))?;
        self.elements.iter().try_for_each(|elements| write!(f, "[{elements}]"))?;
        self.contents.iter().try_for_each(|(at, datum)| match datum {
            Datum::Bytes(bytes) => write!(f, " {at}: {bytes:?}"),
            Datum::Address(name, bytes) => write!(f, " {at}: {name}{bytes:+}"),
        })
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (results, params) = (list(&self.signature.results), list(&self.signature.params));
        match self.is_kernel {
            true => write!(f, ".entry {}({params})", self.name)?,
            false => write!(f, ".func ({results}) {}({params})", self.name)?,
        }
        let Some(body) = &self.body else { return writeln!(f, ";") };
        writeln!(f, " {{")?;
        body.iter().try_for_each(|statement| writeln!(f, "{}", statement.action))?;
        writeln!(f, "}}")
    }
}

impl Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Open => write!(f, "{{"),
            Action::Close => write!(f, "}}"),
            Action::Declare(variable) => write!(f, "{variable};"),
            Action::Label(name) => write!(f, "{name}:"),
            Action::Targets(name, targets) => write!(f, "{name}: .targets {};", list(targets)),
            Action::Prototype(name, signature) => {
                let (results, params) = (list(&signature.results), list(&signature.params));
                write!(f, "{name}: .callprototype ({results}) _ ({params});")
            }
            Action::Locate(at) => write!(f, ".loc {} {} {}", at.file, at.line, at.column),
            Action::Execute(guard, i) => {
                guard.iter().try_for_each(|guard| write!(f, "@{guard} "))?;
                match i.types[..] {
                    // A pass may have changed the type that the name ends in.
                    [ty] if ty.kind == Kind::Float => {
                        let stem = i.name.rsplit_once('.').map_or("", |(stem, _)| stem);
                        write!(f, "{stem}.{}", spelling(ty))?
                    }
                    _ => f.write_str(&i.name)?,
                }
                write!(f, " {};", list(&i.operands))
            }
        }
    }
}
