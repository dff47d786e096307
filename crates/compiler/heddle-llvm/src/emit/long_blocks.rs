//! Cuts very long blocks into pieces, since LLVM schedules a block in time quadratic in its length.
//!
//! A plain jump would be merged away again. An empty `asm goto` is not, and costs no instruction.

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent;

use crate::raw::{Block, Builder, ModuleRef, Opcode, Value};

/// Long enough that a cut costs the scheduler no freedom to speak of.
const PIECE: usize = 1500;
/// More accesses than a CPU has in flight.
const STRETCH: usize = 96;

pub fn split(module: ModuleRef) {
    let builder = Builder::new(module);
    for function in module.definitions() {
        for block in function.blocks() {
            part_accesses(&builder, block);
            let instructions: Vec<Value> = block.instructions().collect();
            let mut rest = &instructions[..];
            while rest.len() > 2 * PIECE {
                // Phis must stay at the start of their block, and allocas in the function's first.
                let leads =
                    |value: &Value| value.is(Opcode::LLVMPHI) || value.is(Opcode::LLVMAlloca);
                let leading = rest.iter().rposition(leads).map_or(0, |last| last + 1);
                let head;
                (head, rest) = rest.split_at(leading.max(PIECE));
                move_ahead(&builder, function, block, head);
            }
        }
    }
}

/// The scheduler's time grows faster still with the accesses that it must order. A fence for the
/// compiler alone parts them, and costs no instruction either.
fn part_accesses(builder: &Builder, block: Block) {
    let is_access = |instruction: &Value| match instruction.called_function() {
        Some(callee) => callee.name().starts_with("llvm.masked."),
        None => matches!(instruction.opcode(), Some(Opcode::LLVMLoad | Opcode::LLVMStore)),
    };
    for first in block.instructions().filter(is_access).step_by(STRETCH).skip(1) {
        builder.insert_before(first);
        builder.fence(LLVMAtomicOrderingSequentiallyConsistent, true);
    }
}

/// Moves the first instructions of `block` to a new block before it. The end stays where it is,
/// so the phis that name `block` stay right.
fn move_ahead(builder: &Builder, function: Value, block: Block, head: &[Value]) {
    let piece = function.add_block();
    piece.move_after(block);
    block.move_after(piece);
    for from in function.blocks().into_iter().filter(|&from| from != piece) {
        for (index, _) in (0..).zip(from.successors()).filter(|&(_, to)| to == block) {
            from.set_successor(index, piece);
        }
    }
    builder.append_to(piece);
    for &instruction in head {
        builder.adopt(instruction);
    }
    builder.opaque_jump(block);
}
