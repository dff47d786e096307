//! Finds the space that a pointer points into, by tracing it to where it comes from.
//!
//! In CUDA nearly every pointer is generic, and so are those that OpenCL 2.0 passes to functions.

use heddle_ir::{Language, Space};
use rustc_hash::FxHashSet;

use super::body::FunctionImport;
use super::variables;
use crate::raw::{AttributeSite, Opcode, Value};

impl FunctionImport<'_> {
    pub fn space(&mut self, pointer: Value) -> Space {
        use Opcode::*;
        let mut found = None;
        let (mut pending, mut seen) = (vec![pointer], FxHashSet::default());
        while let Some(next) = pending.pop().filter(|_| found != Some(Space::Generic)) {
            if next.is_undefined() || next.is_zero() || !seen.insert(next) {
                continue;
            }
            let declared = self.declared_space(next);
            let known = self.spaces.get(&next).copied();
            let space = match (known, next.opcode()) {
                (Some(space), _) => space,
                // A private pointer may be a constant in disguise; see `read_originals`.
                _ if !matches!(declared, Space::Generic | Space::Private) => declared,
                (_, Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMFreeze)) => {
                    pending.push(next.operand(0));
                    continue;
                }
                _ if crate::callees::is_note(next) => {
                    pending.push(next.operand(0));
                    continue;
                }
                (_, Some(LLVMSelect | LLVMPHI)) => {
                    pending.extend(next.operands().filter(|operand| operand.ty().is_pointer()));
                    continue;
                }
                _ => self.origin_space(next).unwrap_or(declared),
            };
            found =
                Some(if found.is_none_or(|other| other == space) { space } else { Space::Generic });
        }
        let space = found.unwrap_or(Space::Generic);
        if space == Space::Generic {
            self.spaces.insert(pointer, space);
        } else {
            self.spaces.extend(seen.into_iter().map(|traced| (traced, space)));
        }
        space
    }

    fn declared_space(&self, pointer: Value) -> Space {
        match (pointer.ty().address_space(), self.program.language) {
            (1, _) => Space::Global,
            (2, _) => Space::Constant,
            (3, _) => Space::Local,
            (0, Language::OpenCl) | (5, Language::Cuda) => Space::Private,
            _ => Space::Generic,
        }
    }

    fn origin_space(&self, origin: Value) -> Option<Space> {
        if origin.is(Opcode::LLVMAlloca) {
            return Some(Space::Private);
        }
        if origin.is_variable() {
            let is_constant =
                self.program.language == Language::Cuda && origin.ty().address_space() == 4;
            return Some(if is_constant { Space::Constant } else { variables::space(origin) });
        }
        // The host can only pass pointers to global memory, be it directly or within a struct.
        match origin.is(Opcode::LLVMLoad) {
            true => self.is_by_value(origin.operand(0).base())?.then_some(Space::Global),
            false => Some(if self.is_by_value(origin)? { Space::Constant } else { Space::Global }),
        }
    }

    /// Gives an answer only for a parameter of a kernel.
    fn is_by_value(&self, pointer: Value) -> Option<bool> {
        let params = self.source.is_kernel().then(|| self.source.params())?;
        let index = params.iter().position(|&param| param == pointer)?;
        Some(self.source.has_attribute(AttributeSite::param(index), "byval"))
    }
}
