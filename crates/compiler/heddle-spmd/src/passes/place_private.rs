//! Moves the kernel's private objects into the group's memory, off the thread's stack.
//!
//! An object whose accesses are all visible and of one size is stored *lane by lane*: equal
//! indices of neighbouring work-items are neighbours, so an access with a uniform index is one
//! vector. Any other object is stored whole, once for each work-item.

use heddle_ir::{
    Access, BinaryOp, Builder, CastOp, Function, Op, Query, SecondaryMap, Slot, Space, Type, Value,
};

use super::tidy;
use crate::edit;
use crate::layout::Layout;
use crate::memory::{GroupMemory, address_at};

/// Without cuts, objects only live while their gang runs, and gangs of up to this many work-items
/// take turns in one arena.
pub const SHARED_ARENA_LANES: u32 = 32;

#[derive(Clone, Copy, Default, PartialEq)]
enum Elements {
    #[default]
    Unseen,
    OfBytes(u32),
    Mixed,
}

/// Takes and leaves a normalized function, whose yields are in place.
pub fn place_private(function: &mut Function, layout: &Layout, memory: &mut GroupMemory) {
    if function.slots.is_empty() {
        return;
    }
    let is_cut = |op: &Op| op.is_barrier() || *op == Op::Yield;
    let has_cuts = function.insts().into_iter().any(|inst| is_cut(&function[inst].op));
    let roots = roots(function);
    let elements = element_sizes(function, &roots);
    let lanes =
        u64::from(if has_cuts { layout.volume() } else { layout.volume().min(SHARED_ARENA_LANES) });
    // A pitch that is a large power of two would put all elements into the same cache sets.
    let spread =
        |pitch: u64, by: u64| if pitch.is_multiple_of(8 * by) { pitch + by } else { pitch };
    let pitch = spread(lanes, 16);

    let mut offsets = SecondaryMap::<Slot, Option<u64>>::new();
    let mut spread_out = SecondaryMap::<Value, Option<u32>>::new();
    edit::rewrite(function, |b, value| {
        let inst = b.function[value].clone();
        let element = |index: usize| spread_out[inst.args[index]];
        let (address, bytes) = match inst.op {
            Op::SlotAddr(slot) => {
                let data = b.function.slots[slot];
                let align = u64::from(data.align);
                let (step, size, bytes) = match elements[slot] {
                    Elements::OfBytes(bytes) => {
                        (bytes.into(), data.size.saturating_mul(pitch), Some(bytes))
                    }
                    _ => {
                        let step = spread(data.size.next_multiple_of(align), align.max(64));
                        (step, step.saturating_mul(lanes), None)
                    }
                };
                let offset =
                    *offsets[slot].get_or_insert_with(|| memory.allocate(size, data.align));
                let lane = if has_cuts { layout.item_index(b) } else { b.query(Query::GangLane) };
                let start = address_at(b, offset);
                (b.offset(start, lane, step as i64), bytes)
            }
            Op::Offset(scale) => {
                let bytes = element(0)?;
                (
                    b.offset(inst.args[0], inst.args[1], scale.wrapping_mul(pitch as i64)),
                    Some(bytes),
                )
            }
            Op::MemFill | Op::MemCopy => {
                let source = element(1).filter(|_| inst.op == Op::MemCopy);
                let pitches = [element(0), source].map(|spread| spread.map_or(1, |_| pitch));
                copy_by_elements(b, &inst.op, &inst.args, element(0).or(source)?, pitches);
                return Some(b.function.undef(Type::VOID));
            }
            Op::Load(_) | Op::Store(_) => {
                let bytes = element(0)?;
                b.function[value].op.access_mut()?.align = bytes;
                return None;
            }
            _ => return None,
        };
        spread_out[address] = bytes;
        Some(address)
    });
    function.slots.clear();
    tidy(function);
}

/// The object into which each address points, where that is plain to see.
fn roots(function: &Function) -> SecondaryMap<Value, Option<Slot>> {
    let mut roots = SecondaryMap::new();
    for value in function.insts() {
        match function[value].op {
            Op::SlotAddr(slot) => roots[value] = Some(slot),
            Op::Offset(_) => roots[value] = roots[function[value].args[0]],
            _ => {}
        }
    }
    roots
}

fn element_sizes(
    function: &Function,
    roots: &SecondaryMap<Value, Option<Slot>>,
) -> SecondaryMap<Slot, Elements> {
    let mut elements = SecondaryMap::<Slot, Elements>::new();
    // For each object, the trailing zeros that all its offsets and lengths have.
    let mut zeros = SecondaryMap::<Slot, u32>::with_default(u32::MAX);
    for &block in function.graph().order() {
        for &value in &function[block].insts {
            let inst = &function[value];
            for (index, slot) in
                inst.args.iter().enumerate().filter_map(|(i, &arg)| Some((i, roots[arg]?)))
            {
                let accessed = match (&inst.op, index) {
                    (Op::Load(_), 0) => Elements::OfBytes(inst.ty.bytes()),
                    (Op::Store(_), 0) => Elements::OfBytes(function[inst.args[1]].ty.bytes()),
                    (Op::Offset(scale), 0) => {
                        zeros[slot] = zeros[slot]
                            .min(scale.trailing_zeros() + function.trailing_zeros(inst.args[1]));
                        continue;
                    }
                    // A copy between two objects would tie their element sizes together.
                    (Op::MemFill | Op::MemCopy, _) if roots[inst.args[1 - index]].is_none() => {
                        zeros[slot] = zeros[slot].min(function.trailing_zeros(inst.args[2]));
                        continue;
                    }
                    _ => Elements::Mixed,
                };
                let agrees = [Elements::Unseen, accessed].contains(&elements[slot]);
                elements[slot] = if agrees { accessed } else { Elements::Mixed };
            }
        }
        for slot in function[block].terminator.operands().filter_map(|value| roots[value]) {
            elements[slot] = Elements::Mixed;
        }
    }
    for slot in function.slots.keys() {
        if matches!(elements[slot], Elements::OfBytes(bytes) if bytes.ilog2() > zeros[slot].min(3))
        {
            elements[slot] = Elements::Mixed;
        }
    }
    elements
}

/// Replaces a fill or a copy by a loop, where the pitches give each side's step in elements.
fn copy_by_elements(b: &mut Builder, op: &Op, args: &[Value], bytes: u32, pitches: [u64; 2]) {
    let ty = Type::int(8 * bytes).expect("elements have the size of an integer");
    let access = Access::plain(Space::Generic, 1);
    let (zero, count) = (b.int(Type::I64, 0), b.binary_imm(BinaryOp::UDiv, args[2], bytes.into()));
    edit::for_each(b, (zero, count), 1, |b, index| {
        let element = |b: &mut Builder, side: usize| {
            b.offset(args[side], index, (pitches[side] * u64::from(bytes)) as i64)
        };
        let value = if *op == Op::MemFill {
            let byte = b.resize(CastOp::ZExt, args[1], ty);
            b.binary_imm(BinaryOp::Mul, byte, 0x0101_0101_0101_0101)
        } else {
            let source = element(b, 1);
            b.load(ty, source, access)
        };
        let destination = element(b, 0);
        b.store(destination, value, access);
    });
}
