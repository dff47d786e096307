//! Adds the barrier that programs most often leave out: the one between reading a reduction's
//! result from local memory and using that memory again.
//!
//! That is a race, but on a GPU all warps leave a barrier at once, and have read long before any
//! writes. Here the first gang would write before the second had read. A barrier that all
//! work-items reach together changes no legal kernel's result, so a wrong guess only costs time.

use heddle_ir::{Block, EntitySet, Function, Inst, Meeting, Op, Type, Value, WarpOp};

use crate::analysis::{Analyzed, Footprint, Lanes, Scope, uncertain_meetings};

/// A place in a block: before the instruction with this index, or at the end.
type Point = (Block, usize);

/// Takes and leaves a normalized function, whose waits have their yields.
pub fn finish_reads(function: &mut Function, scope: Scope) {
    let insts = function.insts();
    let has = |test: fn(&Op) -> bool| insts.iter().any(|&inst| test(&function[inst].op));
    // A barrier could hold up a work-item that another waits for.
    let waits = has(|op| matches!(op, Op::Yield | Op::NumberedBarrier(_)));
    if waits || !has(|op| *op == Op::Barrier) {
        return;
    }
    let footprints = |test: fn(&Op) -> bool| {
        let accesses = insts.iter().copied().filter(|&inst| test(&function[inst].op));
        Vec::from_iter(accesses.filter_map(|it| Some((it, Footprint::of(function, it, scope)?))))
    };
    let mut reads = footprints(|op| matches!(op, Op::Load(_)));
    reads.retain(|(_, footprint)| footprint.is_shared(scope));
    let mut writes = footprints(|op| matches!(op, Op::Store(_)));
    writes.retain(|(_, write)| reads.iter().any(|(_, read)| read.overlaps(write)));
    if writes.is_empty() {
        return;
    }

    // Lanes that meet from two different warp operations must not be parted by a barrier.
    let apart = uncertain_meetings(function, scope.extent[0]);
    if apart.iter().any(|inst| matches!(function[inst].op, Op::Warp(_, Meeting::Named))) {
        return;
    }

    let code = Analyzed::new(function, scope);
    let mut places: Vec<Point> = Vec::new();
    for block in code.blocks() {
        for (index, inst) in function[block].insts.iter().enumerate() {
            let Some((_, write)) = writes.iter().find(|(store, _)| store == inst) else { continue };
            let place = last_place_together(&code, (block, index));
            let earlier = unordered_before(&code, place, &places);
            if reads.iter().any(|(load, read)| earlier.contains(*load) && read.overlaps(write)) {
                places.push(place);
            }
        }
    }
    places.sort();
    for (block, index) in places.into_iter().rev() {
        let barrier = function.values.push(Inst::new(Op::Barrier, Type::VOID, &[]));
        function[block].insts.insert(index, barrier);
    }
}

/// The latest place on every way to this one that all work-items reach together.
fn last_place_together(code: &Analyzed, mut place: Point) -> Point {
    while code.uniformity.lanes(place.0) != Lanes::ALL
        && let Some(above) = code.structure.dominators.parent(place.0)
    {
        place = (above, code.function[above].insts.len());
    }
    place
}

/// The instructions from which a place is reached without any barrier, old or `added`. A warp's
/// barrier counts too, since a program that uses one shares the memory only within that warp.
fn unordered_before(code: &Analyzed, place: Point, added: &[Point]) -> EntitySet<Value> {
    let function = code.function;
    let (mut found, mut entered, mut pending) = (EntitySet::new(), EntitySet::new(), vec![place]);
    'paths: while let Some((block, end)) = pending.pop() {
        for index in (0..=end).rev() {
            if added.contains(&(block, index)) {
                continue 'paths;
            }
            let Some(&inst) = function[block].insts[..index].last() else { break };
            if matches!(function[inst].op, Op::Barrier | Op::Warp(WarpOp::Sync, _)) {
                continue 'paths;
            }
            found.insert(inst);
        }
        let sources = code.structure.graph.predecessors(block).iter().copied();
        let fresh = sources.filter(|&source| entered.insert(source));
        pending.extend(fresh.map(|source| (source, function[source].insts.len())));
    }
    found
}
