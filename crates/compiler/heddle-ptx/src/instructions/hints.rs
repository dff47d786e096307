//! Advice for a GPU's caches and profilers, which is checked and needs no code.

use super::address::Space;
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{self, *};
use crate::syntax::Opcode;
use crate::syntax::{Instruction, Type};

const L1_PRIORITIES: &[Modifier] = &[L1Normal, L1Unchanged, L1First, L1Last, L1NoAllocate];
const L2_PRIORITIES: &[Modifier] = &[L2Last, L2Normal, L2First, L2Unchanged];

/// Takes the hints that an access may have, and removes a cache policy from its operands.
pub fn take_hints(e: &mut Emitter, i: &mut Instruction) -> Result {
    for choices in [L1_PRIORITIES, L2_PRIORITIES, &[Fetch64, Fetch128, Fetch256]] {
        i.take_any(choices);
    }
    if i.take(CacheHint) {
        let policy = i.operands.pop().ok_or_else(|| i.misfit())?;
        e.read(&policy, Type::U64)?;
    }
    Ok(())
}

/// `prefetch`, `prefetchu`, `applypriority`, and `discard`, after which any contents are right.
pub fn advise(e: &mut Emitter, i: &mut Instruction) -> Result {
    let space = Space::take(i);
    i.take_one(&[L1, L2, L2Last, L2Normal])?;
    let has_size = matches!(i.opcode, Opcode::Applypriority | Opcode::Discard);
    let (address, _) = i.split(has_size.into())?;
    space.address(e, i, &address).map(drop)
}

/// A policy is opaque, and nothing reads it.
pub fn create_policy(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ty = i.take_type(|ty| ty == Type::U64)?;
    let (d, _) = match i.take_one(&[Range, Fractional, Cvt])? {
        Cvt => i.take_one(&[L2]).and_then(|_| i.split(1))?,
        kind => {
            i.take(Global);
            i.take_one(L2_PRIORITIES)?;
            i.take_any(&[L2First, L2Unchanged]);
            i.split(if kind == Range { 3 } else { usize::from(i.operands.len() > 1) })?
        }
    };
    e.write(&d, &Value::constant(ty, 0))
}

/// `pmevent` counts for a profiler, and none is attached.
pub fn count_event(i: &mut Instruction) -> Result {
    i.take(Mask);
    i.operands::<1>().map(drop)
}
