//! Prefetches the memory that hardware cannot see coming.
//!
//! That is the next trips of a grid-stride loop, which jump by the whole range, and the next
//! group's tile of a two-dimensional array, which is one short piece of each of many rows. It is
//! also the next group's piece of a stream that barriers break into bursts: memory would stand idle
//! between them.

use heddle_ir::graph::LoopData;
use heddle_ir::{
    BinaryOp, Block, Builder, Flags, Function, Op, Query, Space, Terminator, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::analysis::{Analyzed, Scope, defining_blocks};
use crate::edit::Copier;

const TRIPS_AHEAD: i64 = 2;
const GROUPS_AHEAD: i64 = 2;
/// Hardware follows rows that are longer than this.
const SHORT_ROW_BYTES: i64 = 256;
const FEW_ROWS: u64 = 32;
const CACHE_LINE: i64 = 64;

/// Takes and leaves a normalized function.
pub fn prefetch_ahead(function: &mut Function, scope: Scope) {
    let source = function.clone();
    let code = Analyzed::new(&source, scope);
    let defined_in = defining_blocks(&source, &code.structure.graph);
    let has_bursts = code.insts().any(|inst| source[inst].op == Op::Barrier);
    let mut covered = FxHashSet::default();
    for block in code.blocks() {
        let is_at_hand = |value: Value| {
            defined_in[value].is_none_or(|home| {
                home != block && code.structure.dominators.dominates(home, block)
            })
        };
        for &inst in &source[block].insts {
            let is_global = |space: Space| matches!(space, Space::Global | Space::Generic);
            if !source[inst]
                .op
                .access()
                .is_some_and(|access| access.is_plain() && is_global(access.space))
            {
                continue;
            }
            let address = source[inst].args[0];
            let (root, offset) = source.split_offset(address);
            let Some(stride @ 1..=CACHE_LINE) = code.shape(root).x() else { continue };
            let is_short = stride * i64::from(scope.extent[0]) <= SHORT_ROW_BYTES;
            let is_tile = is_short && code.shape(root).y().is_none();
            let moving = match code.structure.loops.innermost(block) {
                Some(inner) => {
                    grid_stride_counter(&code, block, address, &is_at_hand).or_else(|| {
                        let is_tile =
                            is_short && walks_few_rows(&code, &code.structure.loops.all[inner]);
                        group_id(&source, address, Distance::SomeGroups).filter(|_| is_tile)
                    })
                }
                None if !is_unconditional(&code, block) => None,
                None if is_tile => group_id(&source, address, Distance::SomeGroups),
                None if has_bursts => group_id(&source, address, Distance::NextGroup),
                None => None,
            };
            if let Some(moving) =
                moving.filter(|_| covered.insert((root, (offset + CACHE_LINE / 2) / CACHE_LINE)))
            {
                let rest = std::mem::take(&mut function[block].insts);
                prefetch(&mut Builder::new(function, block), &source, address, moving);
                let added = std::mem::replace(&mut function[block].insts, rest);
                let at = function[block].insts.iter().position(|&other| other == inst).unwrap_or(0);
                function[block].insts.splice(at..at, added);
            }
        }
    }
}

/// The value that an address moves with, and how far to look ahead.
#[derive(Clone, Copy)]
struct Moving {
    value: Value,
    distance: Distance,
}

#[derive(Clone, Copy)]
enum Distance {
    /// Some trips of a loop with this step.
    SomeTrips(Value),
    SomeGroups,
    /// To the group that this thread runs next.
    NextGroup,
}

/// Whether a block runs for more than a few work-items on the rim of a tile.
fn is_unconditional(code: &Analyzed, block: Block) -> bool {
    let above =
        std::iter::successors(Some(block), |&below| code.structure.dominators.parent(below));
    let mut gates = above
        .filter(|&gate| !code.structure.is_label(gate))
        .filter_map(|gate| code.divergent_condition(code.structure.dominators.parent(gate)?));
    gates.all(|condition| !matches!(code.function[condition].op, Op::IntCmp(heddle_ir::IntCmp::Eq)))
}

/// Whether a loop that runs once for each group seems to make few trips, as one over a tile's rows.
fn walks_few_rows(code: &Analyzed, data: &LoopData) -> bool {
    let function = code.function;
    let is_few =
        |&limit: &Value| function.bits_of(limit).is_some_and(|it| (2..=FEW_ROWS).contains(&it));
    data.parent.is_none()
        && matches!(function[data.header].terminator, Terminator::Branch(test, _)
            if code.shape(test).is_uniform() && function[test].args.iter().any(is_few))
}

/// The pure expression under a value, down to its leaves, unless it is very long.
fn operations(function: &Function, value: Value) -> Option<Vec<Value>> {
    const MOST_OPERATIONS: usize = 64;
    let mut found = vec![value];
    for index in 0..MOST_OPERATIONS {
        let Some(&next) = found.get(index) else { return Some(found) };
        for &operand in function[next].args.iter().filter(|_| function[next].op.is_pure()) {
            if !found.contains(&operand) {
                found.push(operand);
            }
        }
    }
    None
}

fn group_id(function: &Function, address: Value, distance: Distance) -> Option<Moving> {
    let is_id = |&value: &Value| function[value].op == Op::Query(Query::GroupId(0));
    operations(function, address)?.into_iter().find(is_id).map(|value| Moving { value, distance })
}

fn grid_stride_counter(
    code: &Analyzed,
    block: Block,
    address: Value,
    is_at_hand: &dyn Fn(Value) -> bool,
) -> Option<Moving> {
    let (function, loops) = (code.function, &code.structure.loops);
    let data = &loops.all[loops.innermost(block)?];
    let next_values = &function[data.latches[0]].terminator.edges()[0].args;
    let is_range = |value: Value| {
        matches!(function[value].op, Op::Query(Query::GlobalSize(_) | Query::GroupCount(_)))
    };
    let used = operations(function, address)?;
    function[data.header].params.iter().zip(next_values).find_map(|(&value, &next)| {
        let (Op::Binary(BinaryOp::Add), &[a, b]) =
            (&function[next].op, function[next].args.as_slice())
        else {
            return None;
        };
        let step = if a == value { b } else { (b == value).then_some(a)? };
        let parts = operations(function, step)?;
        (parts.iter().all(|&part| function[part].op.is_pure() || is_at_hand(part))
            && used.contains(&value)
            && parts.into_iter().any(is_range))
        .then_some(Moving { value, distance: Distance::SomeTrips(step) })
    })
}

/// Computes the address again for a later value of what moves.
fn prefetch(b: &mut Builder, source: &Function, address: Value, moving: Moving) {
    let distance = match moving.distance {
        Distance::SomeTrips(step) => {
            // The step is usually computed further down the loop.
            let mut copier = Copier::new(source);
            keep(&mut copier, source, step, &|value| !source[value].op.is_pure());
            let step = copier.speculate(b, step);
            b.binary_imm(BinaryOp::Mul, step, TRIPS_AHEAD)
        }
        Distance::SomeGroups => b.int(Type::I64, GROUPS_AHEAD),
        Distance::NextGroup => b.query(Query::NextGroupDistance),
    };
    let stands_still =
        |value: Value| operations(source, value).is_some_and(|all| !all.contains(&moving.value));
    let mut copier = Copier::new(source);
    copier.values.insert(moving.value, b.binary(BinaryOp::Add, moving.value, distance));
    keep(&mut copier, source, address, &stands_still);
    let ahead = copier.expression(b, address, Flags::all() - Flags::FAR_FROM_WRAP);
    b.push(Op::Prefetch, Type::VOID, &[ahead]);
}

/// Makes the values under `root` that `is_kept` accepts stand for themselves in the copy.
fn keep(copier: &mut Copier, source: &Function, root: Value, is_kept: &dyn Fn(Value) -> bool) {
    let under = operations(source, root).expect("only short expressions are found to move");
    copier.values.extend(under.into_iter().filter(|&value| is_kept(value)).map(|v| (v, v)));
}
