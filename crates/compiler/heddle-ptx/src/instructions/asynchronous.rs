//! Asynchronous copies, which are done at once, and barriers in shared memory.
//!
//! An `mbarrier` is one word, laid out as libcu++ lays out its own barriers:
//!
//! | Bits | Field |
//! |---|---|
//! | 0 to 31 | 2^31 less the arrivals that each phase expects |
//! | 32 to 62 | 2^31 less the arrivals that are pending |
//! | 63 | the parity of the phase, which the last arrival flips by its carry |
//!
//! A wait is a loop around an atomic load, so it yields like any other.

use super::address::{Space, moved};
use super::hints::take_hints;
use super::memory::take_order;
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::*;
use crate::syntax::{Instruction, Operand, Type};

const FULL: u32 = 1 << 31;

pub fn copy(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_one(&[Async])?;
    match i.take_one(&[CommitGroup, WaitAll, WaitGroup, Mbarrier, Ca, Cg])? {
        CommitGroup | WaitAll => i.operands::<0>().map(drop),
        WaitGroup if matches!(i.operands[..], [Operand::Integer(0..)]) => Ok(()),
        WaitGroup => Err(i.misfit()),
        Mbarrier => {
            i.take_one(&[Arrive])?;
            i.take_type(|ty| ty == Type::U64)?;
            let [address] = i.operands()?;
            // Unless told otherwise, the copies add a pending arrival before they make it.
            let (barrier, count) = (take_barrier(e, i, &address)?, Value::word(i.take(Noinc)));
            arrive(e, &barrier, [Value::word(0), count], "release");
            Ok(())
        }
        level => copy_bytes(e, i, if level == Ca { &[4, 8, 16] } else { &[16] }),
    }
}

/// A fourth operand may say how many bytes to read, or that none are; the others become zero.
fn copy_bytes(e: &mut Emitter, i: &mut Instruction, sizes: &[i64]) -> Result {
    take_hints(e, i)?;
    i.take_one(&[Shared, SharedCta])?;
    i.take_one(&[Global])?;
    let [to, from, Operand::Integer(size), limit @ ..] = &i.operands[..] else {
        return Err(i.misfit());
    };
    let (to, from) = (Space::Shared.address(e, i, to)?, Space::Global.address(e, i, from)?);
    let read = match limit {
        _ if !sizes.contains(size) => return Err(i.misfit()),
        [] => Value::word(*size),
        [ignores] if is_predicate(e, ignores) => {
            let ignores = e.read(ignores, Type::PRED)?;
            e.select(&ignores, &Value::word(0), &Value::word(*size))
        }
        [count] => e.read(count, Type::U32)?,
        _ => return Err(i.misfit()),
    };
    let offsets = || (0..*size).step_by(4);
    let [is_whole, is_short] = ["uge", "ult"].map(|test| e.compare_with(test, &read, *size));
    // No byte is read unless the instruction says so, since the source may end before.
    let mut fill = |condition: &Value, source: Option<&Value>| {
        e.only_if(condition, |e| {
            let load = |offset| {
                let Some(source) = source else { return Value::word(0) };
                let source = moved(e, source, offset);
                e.value(Type::U32, format_args!("load i32, {source}, align 4"))
            };
            for (offset, word) in offsets().zip(offsets().map(load).collect::<Vec<_>>()) {
                let target = moved(e, &to, offset);
                e.line(format_args!("store {word}, {target}, align 4"));
            }
        })
    };
    fill(&is_whole, Some(&from));
    fill(&is_short, None);
    let last = e.with("sub", &read, 1);
    let is_partial = e.compare_with("ult", &last, size - 1);
    e.only_if(&is_partial, |e| {
        let is_volatile = Value::constant(Type::PRED, 0);
        e.perform("llvm.memcpy.p0.p0.i32", &[&to, &from, &read, &is_volatile]);
    });
    Ok(())
}

fn is_predicate(e: &Emitter, operand: &Operand) -> bool {
    match operand {
        Operand::Name(name) => e.register_type(name) == Some(Type::PRED),
        other => matches!(other, Operand::Not(_)),
    }
}

/// A barrier lies in shared memory, also if its address is generic.
fn take_barrier(e: &mut Emitter, i: &mut Instruction, address: &Operand) -> Result<Value> {
    i.take_any(&[Shared, SharedCta]);
    Space::Shared.address(e, i, address)
}

/// Adds to both halves of a barrier, and starts the next phase if that ends one. Gives the state
/// from before.
fn arrive(e: &mut Emitter, barrier: &Value, dropped_and_arrived: [Value; 2], order: &str) -> Value {
    let change = e.pack(&dropped_and_arrived);
    let old = e.value(Type::U64, format_args!("atomicrmw add {barrier}, {change} {order}"));
    let new = e.binary("add", &old, &change);
    let ends_phase = differ_in_phase(e, &old, &new);
    e.only_if(&ends_phase, |e| {
        let pending = e.with("shl", &new, 32);
        e.value(Type::U64, format_args!("atomicrmw add {barrier}, {pending} monotonic"));
    });
    old
}

fn differ_in_phase(e: &mut Emitter, a: &Value, b: &Value) -> Value {
    let different = e.binary("xor", a, b);
    e.compare_with("slt", &different, 0)
}

pub fn barrier(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_type(|ty| ty == Type::U64)?;
    match i.take_one(&[Init, Inval, Arrive, ArriveDrop, TestWait, TryWait, PendingCount])? {
        Init => {
            let [address, count] = i.operands()?;
            let (barrier, count) = (take_barrier(e, i, &address)?, e.read(&count, Type::U32)?);
            let half = e.binary("sub", &Value::word(FULL), &count);
            let state = e.pack(&[half.clone(), half]);
            e.line(format_args!("store atomic {state}, {barrier} monotonic, align 8"));
            Ok(())
        }
        Inval => {
            let [address] = i.operands()?;
            take_barrier(e, i, &address).map(drop)
        }
        action @ (Arrive | ArriveDrop) => {
            i.take(NoComplete);
            let order = take_order(i, &[Release]).unwrap_or("release");
            if i.operands.len() == 2 {
                i.operands.push(Operand::Integer(1));
            }
            let [d, address, count] = i.operands()?;
            let (barrier, count) = (take_barrier(e, i, &address)?, e.read(&count, Type::U32)?);
            let dropped = if action == ArriveDrop { count.clone() } else { Value::word(0) };
            let state = arrive(e, &barrier, [dropped, count], order);
            e.write(&d, &state)
        }
        PendingCount => {
            let [d, state] = i.operands()?;
            let state = e.read(&state, Type::U64)?;
            let upper = e.unpack(&state, Type::U32, 1);
            let field = e.with("and", &upper, FULL - 1);
            let pending = e.binary("sub", &Value::word(FULL), &field);
            e.write(&d, &pending)
        }
        action => {
            // `try_wait` may give up before its time is over.
            let has_time_limit = action == TryWait && i.operands.len() == 4;
            let (d, sources) = i.split(2 + usize::from(has_time_limit))?;
            let order = take_order(i, &[Acquire]).unwrap_or("acquire");
            let barrier = take_barrier(e, i, &sources[0])?;
            let awaited = e.read(&sources[1], Type::U64)?;
            let awaited = e.with("shl", &awaited, if i.take(Parity) { 63 } else { 0 });
            let now =
                e.value(Type::U64, format_args!("load atomic i64, {barrier} {order}, align 8"));
            let is_over = differ_in_phase(e, &awaited, &now);
            e.write(&d, &is_over)
        }
    }
}
