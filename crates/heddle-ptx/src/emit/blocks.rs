//! Blocks and branches.

use std::fmt::{Display, Write};

use super::state::Emitter;
use super::value::Value;
use crate::{Error, Result};

impl Emitter {
    /// Ends the present block with `terminator`, and goes on in `next`.
    fn end_block(&mut self, terminator: impl Display, next: u32) {
        self.line(terminator);
        _ = writeln!(self.frame.body, "b{next}:");
    }

    /// What follows is reached only through a label.
    pub fn terminate(&mut self, terminator: impl Display) {
        let unreached = self.fresh();
        self.end_block(terminator, unreached);
    }

    /// Adds code that runs only if `condition` holds.
    pub fn only_if<T>(&mut self, condition: &Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let (then, after) = (self.fresh(), self.fresh());
        self.end_block(format_args!("br {condition}, label %b{then}, label %b{after}"), then);
        self.frame.stretches.push(then);
        let outcome = body(self);
        self.frame.stretches.pop();
        self.end_block(format_args!("br label %b{after}"), after);
        outcome
    }

    pub fn label(&self, name: &str) -> Result<u32> {
        self.frame.labels.get(name).copied().ok_or_else(|| Error::Name(name.into()))
    }

    /// Starts a block that may be reached from anywhere.
    pub fn place(&mut self, block: u32) {
        self.end_block(format_args!("br label %b{block}"), block);
        self.frame.stretches = vec![block];
    }

    pub fn jump(&mut self, block: u32) {
        let Some(guard) = self.frame.guard.clone() else {
            return self.terminate(format_args!("br label %b{block}"));
        };
        let after = self.fresh();
        self.end_block(format_args!("br {guard}, label %b{block}, label %b{after}"), after);
    }
}
