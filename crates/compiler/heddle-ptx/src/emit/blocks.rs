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
        self.frame.block = next;
    }

    /// What follows is reached only through a label.
    pub fn terminate(&mut self, terminator: impl Display) {
        let unreached = self.fresh();
        self.end_block(terminator, unreached);
    }

    /// Adds code that runs only if `condition` holds.
    pub fn only_if<T>(&mut self, condition: &Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let (before, then, after) = (self.frame.block, self.fresh(), self.fresh());
        self.end_block(format_args!("br {condition}, label %b{then}, label %b{after}"), then);
        let outer = std::mem::take(&mut self.frame.overwritten);
        self.frame.stretches.push(then);
        let outcome = body(self);
        let (changed, last) =
            (std::mem::replace(&mut self.frame.overwritten, outer), self.frame.block);
        let changed =
            changed.into_iter().filter_map(|(it, old)| Some((it, old, self.frame.known(it)?)));
        let changed = Vec::from_iter(changed);
        self.frame.stretches.pop();
        self.end_block(format_args!("br label %b{after}"), after);
        // A module may have tens of thousands of these, which LLVM is slow to find in stack slots.
        for (register, old, new) in changed {
            let choices = format!("[ {}, %b{before} ], [ {}, %b{last} ]", old.name, new.name);
            let merged = self.value(new.ty, format_args!("phi {} {choices}", new.ty));
            self.remember(register, &merged);
        }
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
