//! Tells calls apart by what they call.

use heddle_ir::Note;

use crate::raw::Value;

/// Whether the instruction calls an intrinsic of this family.
pub fn calls(instruction: Value, family: &str) -> bool {
    instruction.called_function().is_some_and(|callee| callee.name().starts_with(family))
}

pub fn is_note(value: Value) -> bool {
    value.called_function().is_some_and(|callee| Note::named(&callee.name()).is_some())
}
