//! Branches, and the ways to end a function or a thread.

use heddle_ir::{HostFunction, Primitive};

use crate::emit::Emitter;
use crate::syntax::Modifier::{Idx, Uni};
use crate::syntax::{Instruction, Opcode, Operand, Type};
use crate::{Error, Result};

pub fn branch(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take(Uni);
    let [Operand::Name(label)] = i.operands()? else { return Err(i.misfit()) };
    e.label(&label).map(|block| e.jump(block))
}

/// `brx.idx`. What an index past the list does is not defined, and here it takes the last target.
pub fn branch_by_index(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_one(&[Idx])?;
    i.take(Uni);
    let [index, Operand::Name(list)] = i.operands()? else { return Err(i.misfit()) };
    let labels = e.frame.target_lists.get(&list).ok_or_else(|| Error::Name(list.clone()))?;
    let mut blocks = labels.iter().map(|label| e.label(label)).collect::<Result<Vec<_>>>()?;
    let (last, index) = (blocks.pop().ok_or_else(|| i.misfit())?, e.read(&index, Type::U32)?);
    let case = |(number, block)| format!(" i32 {number}, label %b{block}");
    let cases: String = blocks.into_iter().enumerate().map(case).collect();
    e.terminate(format_args!("switch {index}, label %b{last} [{cases} ]"));
    Ok(())
}

/// `ret`, `exit`, and `trap` and `brkpt`, which are errors without a debugger.
pub fn leave(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.operands::<0>()?;
    if i.opcode == Opcode::Ret || i.opcode == Opcode::Exit && e.frame.is_kernel {
        i.take(Uni);
        return e.frame.exit.map(|block| e.jump(block)).ok_or_else(|| i.unsupported());
    }
    if i.opcode == Opcode::Exit {
        stop(e)
    } else {
        trap(e)
    }
    Ok(())
}

pub fn trap(e: &mut Emitter) {
    let context = e.ask(Primitive::HostContext, &[]);
    e.perform(HostFunction::Trap.symbol(), &[&context]);
    stop(e);
}

fn stop(e: &mut Emitter) {
    e.perform(&Primitive::Stop.symbol(), &[]);
    e.terminate("unreachable");
}
