//! Loads, stores, atomics and fences.

use super::address::{Space, moved};
use super::hints::take_hints;
use crate::Result;
use crate::emit::{Emitter, elements, take_length};
use crate::syntax::Modifier::{self, *};
use crate::syntax::Opcode;
use crate::syntax::{Instruction, Kind, Operand, Type};

/// The most that a GPU loads or stores at once.
const WIDEST_BITS: u32 = 128;

/// Takes the scope and the memory order, and gives LLVM's name for that.
pub fn take_order(i: &mut Instruction, allowed: &[Modifier]) -> Option<&'static str> {
    i.take_any(&[Cta, Cluster, Gpu, Sys]);
    if i.take(Relaxed) { Some("monotonic") } else { i.take_any(allowed).map(Modifier::spelling) }
}

/// `ld`, `ldu` and `st`. A vector that another block may be writing or reading moves as one
/// integer, since a GPU does not tear it.
pub fn access(e: &mut Emitter, i: &mut Instruction) -> Result {
    take_hints(e, i)?;
    let (ty, [first, second]) = (i.take_moved_type(|ty| ty != Type::PRED)?, i.operands()?);
    let (stores, space, length) = (i.opcode == Opcode::St, Space::take(i), take_length(i));
    let (address, data) = if stores { (first, second) } else { (second, first) };
    let elements = elements(i, data, length)?;

    let cache = i.take_any(if stores { &[Wb, Cg, Cs, Wt] } else { &[Ca, Cg, Cs, Lu, Cv] });
    let is_marked = matches!(i.take_any(&[Weak, Volatile, Mmio]), Some(Volatile | Mmio));
    // Programs poll with the operators that go past a GPU's private cache.
    let is_polled = matches!(cache, Some(Cg | Cv));
    let is_volatile = is_marked || is_polled || e.frame.pins_accesses && space != Space::Param;
    let order = take_order(i, if stores { &[Release] } else { &[Acquire] });
    let is_read_only = !stores && i.take(Nc) || i.opcode == Opcode::Ldu;
    let is_for_one_block = matches!(space, Space::Shared | Space::Local | Space::Constant);
    let may_tear = is_read_only || is_for_one_block || !is_volatile && order.is_none();

    let all_bits = (ty.bits * length as u32).min(WIDEST_BITS);
    let word = if may_tear || all_bits == ty.bits { ty } else { Type::unsigned(all_bits) };
    let volatile = if is_volatile { "volatile" } else { "" };
    let (atomic, order) = (order.map_or("", |_| "atomic"), order.unwrap_or(""));
    let start = space.address(e, i, &address)?;
    for (elements, index) in elements.chunks((word.bits / ty.bits) as usize).zip(0..) {
        let offset = index * word.bits / 8;
        let align = 1 << (offset | (all_bits / 8)).trailing_zeros();
        let place = format!("{} {order}, align {align}", moved(e, &start, offset.into()));
        if stores {
            let parts = e.read_all(elements, ty)?;
            let value = e.pack(&parts);
            e.line(format_args!("store {atomic} {volatile} {value}, {place}"));
        } else {
            let value = e.value(word, format_args!("load {atomic} {volatile} {word}, {place}"));
            e.write_parts(elements, &value, ty)?;
        }
    }
    Ok(())
}

/// `atom` and `red`. The halves of a pair are updated one by one, as PTX allows.
pub fn atomic(e: &mut Emitter, i: &mut Instruction) -> Result {
    take_hints(e, i)?;
    let operation = i.take_one(&[Add, And, Or, Xor, Min, Max, Inc, Dec, Exch, Cas])?;
    let keeps_denormals = i.take(Noftz);
    let ty = i.take_moved_type(|ty| match (operation, ty.bits) {
        _ if keeps_denormals => operation == Add && ty.lane() == Type::F16,
        (Add, 32 | 64) if ty.kind == Kind::Float => true,
        (Cas, 16 | 128) | (Exch, 128) | (_, 32 | 64) => ty.is_integer(),
        _ => false,
    })?;
    let order = take_order(i, &[Acquire, Release, AcqRel]).unwrap_or("monotonic");
    if i.opcode == Opcode::Red {
        i.operands.insert(0, Operand::Name("_".into()));
    }
    let (d, sources) = i.split(if operation == Cas { 3 } else { 2 })?;
    let pointer = Space::take(i).address(e, i, &sources[0])?;
    let values = e.read_all(&sources[1..], ty)?;

    if let [expected, new] = &values[..] {
        let failed = if order.starts_with("acq") { "acquire" } else { "monotonic" };
        let pair =
            e.value(ty, format_args!("cmpxchg {pointer}, {expected}, {new} {order} {failed}"));
        let old = e.value(ty, format_args!("extractvalue {{ {ty}, i1 }} {}, 0", pair.name));
        return e.write(&d, &old);
    }
    let operation = match (operation, ty.lane().kind) {
        (Add, Kind::Float) => "fadd",
        (Min, Kind::Unsigned) => "umin",
        (Max, Kind::Unsigned) => "umax",
        (Inc, _) => "uinc_wrap",
        (Dec, _) => "udec_wrap",
        (Exch, _) => "xchg",
        _ => operation.spelling(),
    };
    let update = |index: u32| {
        let value = e.unpack(&values[0], ty.lane(), index);
        let pointer = moved(e, &pointer, (index * value.ty.bits / 8).into());
        e.value(value.ty, format_args!("atomicrmw {operation} {pointer}, {value} {order}"))
    };
    let lanes: Vec<_> = (0..ty.lanes()).map(update).collect();
    let old = e.pack(&lanes);
    e.write(&d, &old)
}

/// `membar` and `fence`.
pub fn fence(e: &mut Emitter, i: &mut Instruction) -> Result {
    let reach = if i.take(Proxy) {
        i.take_one(&[Alias])?
    } else {
        i.take_any(&[Sc, AcqRel, Acquire, Release]);
        i.take_one(&[Cta, Cluster, Gl, Gpu, Sys])?
    };
    let scope = if matches!(reach, Cta | Cluster) { "cta" } else { "sys" };
    i.operands::<0>().map(|_| e.perform(&format!("llvm.nvvm.membar.{scope}"), &[]))
}

/// `nanosleep` may last no time at all, but memory must be read again after it.
pub fn sleep(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [time]) = (i.take_type(|ty| ty == Type::U32)?, i.operands()?);
    e.read(&time, ty).map(|_| e.compiler_fence())
}
