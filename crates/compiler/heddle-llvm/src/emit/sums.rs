//! Takes constants off the critical path of long chains of sums, as in hash functions.
//!
//! LLVM adds a constant last, which makes each round of MD5 five steps long instead of four. Here
//! it is added to the term that is ready first, and comes from memory so that it stays there.

use rustc_hash::FxHashMap;

use crate::raw::{Builder, ModuleRef, Opcode, Value};

/// A CPU overlaps shorter chains with their neighbours.
const LONG_CHAIN: u32 = 16;

pub fn shorten(module: ModuleRef) {
    let builder = Builder::new(module);
    for block in module.definitions().flat_map(Value::blocks) {
        let mut depths = FxHashMap::<Value, u32>::default();
        for instruction in block.instructions() {
            let depth = |value: Value| depths.get(&value).copied().unwrap_or(0);
            let mut own = 1 + instruction.operands().map(depth).max().unwrap_or(0);
            if let Some((mut terms, constant)) = terms_and_constant(instruction) {
                terms.sort_by_key(|&term| depth(term));
                let [early, late] = terms;
                if depth(late) >= LONG_CHAIN && depth(early) < depth(late) {
                    own = 1 + depth(late);
                    regroup(&builder, instruction, early, constant, late);
                }
            }
            depths.insert(instruction, own);
        }
    }
}

/// Matches `(a + b) + constant` on vectors, with the same constant in every lane.
fn terms_and_constant(sum: Value) -> Option<([Value; 2], Value)> {
    (sum.is(Opcode::LLVMAdd) && sum.ty().is_vector()).then_some(())?;
    let (inner, constant) = (sum.operand(0), sum.operand(1).as_splat()?);
    let is_match =
        inner.is_instruction() && inner.is(Opcode::LLVMAdd) && inner.users().nth(1).is_none();
    is_match.then(|| ([inner.operand(0), inner.operand(1)], constant))
}

fn regroup(b: &Builder, sum: Value, early: Value, constant: Value, late: Value) {
    let (inner, ty) = (sum.operand(0), sum.ty());
    b.insert_before(sum);
    let loaded = b.load(constant.ty(), b.module.add_constant(constant));
    loaded.set_metadata("invariant.load", b.context.node(&[]));
    sum.set_operand(0, b.binary(Opcode::LLVMAdd, early, b.splat(loaded, ty.lanes())));
    sum.set_operand(1, late);
    sum.allow_wrapping();
    inner.erase();
}
