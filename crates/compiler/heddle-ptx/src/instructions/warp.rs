//! Warp instructions and barriers.

use heddle_ir::{self as ir, BinaryOp, Primitive, WarpOp};

use crate::Result;
use crate::emit::{Emitter, Value, lane};
use crate::syntax::Modifier::*;
use crate::syntax::Opcode;
use crate::syntax::{Instruction, Operand, Type};

/// The lanes that an instruction meets, its destination, and its `count` other sources.
struct WarpOperands {
    kind: ir::Meeting,
    members: Value,
    destination: Operand,
    sources: Vec<Operand>,
}

impl WarpOperands {
    fn take(e: &mut Emitter, i: &mut Instruction, count: usize) -> Result<WarpOperands> {
        let is_named = i.take(Sync);
        let (destination, mut sources) = i.split(count + usize::from(is_named))?;
        let members =
            e.read(&sources.pop_if(|_| is_named).unwrap_or(Operand::Integer(-1)), Type::U32)?;
        Ok(WarpOperands {
            kind: if is_named { ir::Meeting::Named } else { ir::Meeting::Active },
            members,
            destination,
            sources,
        })
    }

    fn ballot(&self, e: &mut Emitter, vote: &Value) -> Value {
        e.ask(Primitive::Warp(WarpOp::Ballot, self.kind, ir::Type::I1), &[&self.members, vote])
    }
}

pub fn shuffle(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_type(|ty| ty == Type::U32)?;
    let (mode, meeting) = (i.take_one(&[Up, Down, Bfly, Idx])?, WarpOperands::take(e, i, 3)?);
    let sources = e.read_all(&meeting.sources, Type::U32)?;
    let (lane, step) = (lane(e), e.with("and", &sources[1], 31));
    // The last source holds the lane to stop at, and above it the bits that choose a segment.
    let segment_bits = e.with("lshr", &sources[2], 8);
    let first = e.binary("and", &lane, &segment_bits);
    let free_bits = e.with("xor", &segment_bits, 31);
    let free_bits = e.with("and", &free_bits, 31);
    let [limit, indexed] = [&sources[2], &step].map(|place| {
        let within = e.binary("and", place, &free_bits);
        e.binary("or", &first, &within)
    });
    let wanted = match mode {
        Up => e.binary("sub", &lane, &step),
        Down => e.binary("add", &lane, &step),
        Bfly => e.binary("xor", &lane, &step),
        _ => indexed,
    };
    let valid = e.compare(if mode == Up { "sge" } else { "sle" }, &wanted, &limit);
    let source = e.select(&valid, &wanted, &lane);
    let shuffle = Primitive::Warp(WarpOp::Shuffle, meeting.kind, ir::Type::I32);
    let result = e.ask(shuffle, &[&meeting.members, &sources[0], &source]);
    e.write_pair(&meeting.destination, &result, &valid)
}

pub fn vote(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_type(|ty| ty == Type::U32 || ty == Type::PRED)?;
    if i.opcode == Opcode::Activemask {
        let meeting = WarpOperands::take(e, i, 0)?;
        let lanes = meeting.ballot(e, &Value::constant(Type::PRED, 1));
        return e.write(&meeting.destination, &lanes);
    }
    let (mode, meeting) = (i.take_one(&[Ballot, Any, All, Uni])?, WarpOperands::take(e, i, 1)?);
    let yes = e.read(&meeting.sources[0], Type::PRED)?;
    let no = e.with("xor", &yes, 1);
    let mut count = |test, vote| {
        let lanes = meeting.ballot(e, vote);
        e.compare_with(test, &lanes, 0)
    };
    let result = match mode {
        Any => count("ne", &yes),
        All => count("eq", &no),
        Uni => {
            let (none, all) = (count("eq", &yes), count("eq", &no));
            e.binary("or", &none, &all)
        }
        _ => meeting.ballot(e, &yes),
    };
    e.write(&meeting.destination, &result)
}

/// `match` and `redux`.
pub fn combine(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, meeting) =
        (i.take_type(|ty| ty.is_integer() && ty.bits >= 32)?, WarpOperands::take(e, i, 1)?);
    let value = e.read(&meeting.sources[0], ty)?;
    let width = if ty.bits == 32 { ir::Type::I32 } else { ir::Type::I64 };
    let mut meet =
        |op| e.ask(Primitive::Warp(op, meeting.kind, width), &[&meeting.members, &value]);
    if i.opcode == Opcode::Redux {
        let result = meet(WarpOp::Reduce(take_reduction(i, ty)?));
        return e.write(&meeting.destination, &Value { ty, ..result });
    }
    let alike = meet(WarpOp::Match);
    if i.take_one(&[Any, All])? == Any {
        return e.write(&meeting.destination, &alike);
    }
    let present = meeting.ballot(e, &Value::constant(Type::PRED, 1));
    let all = e.compare("eq", &alike, &present);
    let result = e.select(&all, &present, &Value::word(0));
    e.write_pair(&meeting.destination, &result, &all)
}

fn take_reduction(i: &mut Instruction, ty: Type) -> Result<BinaryOp> {
    Ok(match (i.take_one(&[Add, And, Or, Xor, Min, Max])?, ty.is_signed()) {
        (Add, _) => BinaryOp::Add,
        (And, _) => BinaryOp::And,
        (Or, _) => BinaryOp::Or,
        (Xor, _) => BinaryOp::Xor,
        (Min, true) => BinaryOp::SMin,
        (Min, false) => BinaryOp::UMin,
        (_, true) => BinaryOp::SMax,
        (_, false) => BinaryOp::UMax,
    })
}

/// `bar` and `barrier`, as LLVM's intrinsics for them.
pub fn barrier(e: &mut Emitter, i: &mut Instruction) -> Result {
    if i.opcode == Opcode::Bar && i.take(Warp) {
        i.take_one(&[Sync])?;
        let [members] = i.operands()?;
        let members = e.read(&members, Type::U32)?;
        let sync = Primitive::Warp(WarpOp::Sync, ir::Meeting::Named, ir::Type::VOID);
        e.perform(&sync.symbol(), &[&members]);
        return Ok(());
    }
    i.take(Cta);
    let aligned = if i.take(Aligned) || i.opcode == Opcode::Bar { ".aligned" } else { "" };
    let action = i.take_one(&[Sync, Arrive, Red])?;
    let (votes, number_and_count) = match (action, &i.operands[..]) {
        (Red, [result, between @ .., vote]) => (Some([result, vote].map(Clone::clone)), between),
        (Red, _) => return Err(i.misfit()),
        (_, all) => (None, all),
    };
    let threads = match number_and_count.len() {
        1 if action != Arrive => "all",
        2 => "count",
        _ => return Err(i.misfit()),
    };
    let mut args = e.read_all(number_and_count, Type::U32)?;
    let Some([result, vote]) = votes else {
        let name = format!("llvm.nvvm.barrier.cta.{}{aligned}.{threads}", action.spelling());
        e.perform(&name, &Vec::from_iter(&args));
        return Ok(());
    };
    let tally = i.take_one(&[Popc, And, Or])?;
    let ty = i.take_type(|ty| ty == if tally == Popc { Type::U32 } else { Type::PRED })?;
    args.push(e.read(&vote, Type::PRED)?);
    let name = format!("llvm.nvvm.barrier.cta.red.{}{aligned}.{threads}", tally.spelling());
    let answer = e.call(ty, &name, &Vec::from_iter(&args));
    e.write(&result, &answer)
}
