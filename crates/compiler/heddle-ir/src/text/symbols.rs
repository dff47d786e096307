//! Resolves the names of functions and globals.

use rustc_hash::FxHashMap;

use super::lexer::{Line, Parsed, lines};
use super::mnemonic::parse_handle;
use crate::{EntityRef, FuncId, Global};

/// The names of all functions and globals, which may be used before they are declared.
#[derive(Default)]
pub struct Symbols {
    functions: FxHashMap<String, FuncId>,
    globals: FxHashMap<String, Global>,
}

impl Symbols {
    pub fn collect(text: &str) -> Parsed<Symbols> {
        let mut symbols = Symbols::default();
        let declared = |keyword| {
            let after_keyword = move |mut line: Line| line.eat(keyword).then(|| line.symbol());
            lines(text).filter_map(after_keyword).enumerate()
        };
        for (index, name) in declared("function") {
            symbols.functions.insert(name?, FuncId::new(index));
        }
        for (index, name) in declared("global") {
            symbols.globals.insert(name?, Global::new(index));
        }
        Ok(symbols)
    }

    pub fn function(&self, line: &mut Line) -> Parsed<FuncId> {
        resolve(&self.functions, "fn", line)
    }

    pub fn global(&self, line: &mut Line) -> Parsed<Global> {
        resolve(&self.globals, "global", line)
    }
}

fn resolve<H: EntityRef>(names: &FxHashMap<String, H>, prefix: &str, line: &mut Line) -> Parsed<H> {
    if !line.peek().is_empty() {
        return line.read("a symbol", |word| parse_handle(word, prefix));
    }
    let name = line.symbol()?;
    names.get(&name).copied().ok_or_else(|| line.error(format!("`@{name}` is not declared")))
}
