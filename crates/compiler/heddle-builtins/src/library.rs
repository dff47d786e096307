//! The compiled form of `library/`: one piece of LLVM IR for each symbol.

use std::collections::BTreeSet;

use crate::signature::{Signature, Type};

/// The definition or declaration of one function or variable.
pub struct Piece {
    pub symbol: &'static str,
    text: &'static str,
    /// The symbols that the text refers to, separated by spaces.
    needs: &'static str,
}

// `PIECES`, sorted by symbol, and `OVERLOADS`: indices into it, sorted by `Signature::key`.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

impl Piece {
    pub fn named(symbol: &str) -> Option<&'static Piece> {
        let index = PIECES.binary_search_by_key(&symbol, |piece| piece.symbol).ok()?;
        Some(&PIECES[index])
    }

    pub fn overload(name: &str, params: impl IntoIterator<Item = Type>) -> Option<&'static Piece> {
        let key = Signature { name, params: params.into_iter().collect() }.key();
        let index = OVERLOADS.binary_search_by_key(&key.as_str(), |(key, _)| key).ok()?;
        Some(&PIECES[OVERLOADS[index].1])
    }

    /// The result type, if this defines a function.
    pub fn result(&self) -> Option<Type> {
        Type::parse(self.text.strip_prefix("define linkonce_odr ")?.split_once(" @")?.0)
    }
}

/// A module in the making, which holds each piece once.
#[derive(Default)]
pub struct Bundle {
    pub text: String,
    included: BTreeSet<&'static str>,
    declared: BTreeSet<String>,
}

impl Bundle {
    /// Adds a piece and all that it needs.
    pub fn include(&mut self, piece: &'static Piece) {
        if self.included.insert(piece.symbol) {
            self.text += piece.text;
            piece.needs.split(' ').filter_map(Piece::named).for_each(|need| self.include(need));
        }
    }

    /// Adds a declaration that the library does not have.
    pub fn declare(&mut self, declaration: &str) {
        if self.declared.insert(declaration.into()) {
            self.text += declaration;
            self.text += "\n";
        }
    }
}
