//! An `asm` statement, and the registers that such statements share.

use crate::passes::Declarations;
use crate::syntax::{Action, Storage, Variable, parse_fragment};

/// An `asm` statement as clang passes it on. Types are spelled as LLVM does.
#[derive(Clone, Copy, Debug)]
pub struct Asm<'a> {
    /// The name of the function to define.
    pub symbol: &'a str,
    /// The PTX, in which `$0` is the first operand. Outputs come before inputs.
    pub text: &'a str,
    pub constraints: &'a str,
    /// Whether it is an `asm volatile`, as is each one without outputs.
    pub is_volatile: bool,
    /// `void`, the type of the one output, or a struct of the outputs.
    pub result: &'a str,
    pub inputs: &'a [Input<'a>],
    pub lasting: &'a LastingRegisters,
}

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub ty: &'a str,
    /// Its value, sign-extended, if it is an integer constant.
    pub integer: Option<i64>,
}

impl Asm<'_> {
    pub(crate) fn clobbers_memory(&self) -> bool {
        self.constraints.split(',').any(|code| code == "~{memory}")
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &str> {
        self.result.split(['{', '}', ',', ' ']).filter(|name| !["", "void"].contains(name))
    }

    /// The value of an operand whose constraint makes it part of the text.
    fn immediate(&self, number: usize) -> Option<i64> {
        let input = self.inputs.get(number.checked_sub(self.outputs().count())?)?;
        let is_pasted = matches!(self.constraints.split(',').nth(number)?, "n" | "i");
        input.integer.filter(|_| is_pasted).map(|n| if input.ty == "i1" { n & 1 } else { n })
    }

    /// The text with its immediate operands pasted in.
    pub(crate) fn pasted_text(&self) -> String {
        let (mut pasted, mut rest) = (String::new(), self.text);
        while let Some((before, after)) = rest.split_once('$') {
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            // `$$` is a dollar sign of the source.
            let (number, after) = after.split_at(if after.starts_with('$') { 1 } else { digits });
            pasted += &match number.parse().ok().and_then(|number| self.immediate(number)) {
                Some(value) => format!("{before}{value}"),
                None => format!("{before}${number}"),
            };
            rest = after;
        }
        pasted + rest
    }
}

/// The registers that a program's statements declare outside any braces that they close. Later
/// statements may use them.
#[derive(Debug, Default)]
pub struct LastingRegisters(pub(crate) Declarations);

impl LastingRegisters {
    /// A statement's errors are left for its translation to report.
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut registers = Self::default();
        let declares = |text: &str| text.contains(".reg");
        texts
            .into_iter()
            .filter(|text| declares(text.as_ref()))
            .for_each(|text| registers.add(text.as_ref()));
        registers
    }

    fn add(&mut self, text: &str) {
        let mut scopes = vec![Vec::new()];
        for statement in parse_fragment(text).unwrap_or_default() {
            match (statement.action, scopes.len() - 1) {
                (Action::Open, _) => scopes.push(Vec::new()),
                (Action::Close, 1..) => _ = scopes.pop(),
                (Action::Declare(it), last) if it.storage.is_register() => scopes[last].push(*it),
                _ => {}
            }
        }
        for register in scopes.concat() {
            self.0.add(Variable { storage: Storage::LastingRegister, ..register });
        }
    }
}
