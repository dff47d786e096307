//! Reads constants from variables, in functions that have very many of them, or very many uses of one.
//!
//! LLVM would hoist each one out of the loop over gangs, in time quadratic in their number, only
//! to find no register for it. Its register allocator likewise takes time quadratic in the uses of
//! a value. A load that a store might change stays where it is.

use rustc_hash::FxHashMap;

use crate::callees::calls;
use crate::raw::{Builder, ModuleRef, Opcode, Value};

/// Several times what the largest hash functions have.
const MANY: usize = 1024;
/// Several times as often as an unrolled cipher masks a byte.
const OFTEN: usize = 2048;

pub fn keep_in_place(module: ModuleRef) {
    let b = Builder::new(module);
    for function in module.definitions() {
        let uses: Vec<Use> = function.instructions().flat_map(uses_of_constants).collect();
        let mut counts = FxHashMap::<Value, usize>::default();
        uses.iter().for_each(|found| *counts.entry(found.constant).or_default() += 1);
        let mut variables = FxHashMap::default();
        for Use { instruction, index, constant } in uses {
            if counts.len() < MANY && counts[&constant] < OFTEN {
                continue;
            }
            let variable =
                *variables.entry(constant).or_insert_with(|| module.add_variable(constant));
            b.insert_before(instruction);
            let (loaded, ty) = (b.load(constant.ty(), variable), instruction.operand(index).ty());
            let operand = if ty.is_vector() { b.splat(loaded, ty.lanes()) } else { loaded };
            instruction.set_operand(index, operand);
        }
    }
}

/// An operand that has this scalar in every lane.
struct Use {
    instruction: Value,
    index: u32,
    constant: Value,
}

/// Leaves out shifts, divisions and scalar integers, whose instructions hold the constant.
fn uses_of_constants(instruction: Value) -> impl Iterator<Item = Use> {
    use Opcode::*;
    let is_wide = || instruction.ty().is_vector() && instruction.ty().scalar().int_bits() > 1;
    let operands = match instruction.opcode() {
        Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFCmp) => 2,
        Some(LLVMAdd | LLVMSub | LLVMMul | LLVMAnd | LLVMOr | LLVMXor) if is_wide() => 2,
        _ if calls(instruction, "llvm.fm") => instruction.args().len() as u32,
        _ => 0,
    };
    (0..operands).filter_map(move |index| {
        Some(Use { instruction, index, constant: instruction.operand(index).as_splat()? })
    })
}
