//! Unrolls loops in which each work-item walks along a row of its own.
//!
//! In `for (k = 0; k < n; k++) sum += a[id * n + k]` every trip is a gather. Eight trips together
//! load a block of eight neighbours for each lane, which is several times cheaper. The unrolled
//! copy runs first, and the original finishes the last few trips.

use heddle_ir::graph::LoopData;
use heddle_ir::{BinaryOp, Block, Builder, Edge, Function, IntCmp, Op, Terminator, Type, Value};
use rustc_hash::FxHashMap;

use super::{normalize, simplify};
use crate::analysis::{
    Analyzed, Inequality, Pattern, Scope, clusters, is_expression_of, stride_of,
};
use crate::edit::{self, Copier};

const TRIPS: i64 = 8;
const MOST_INSTRUCTIONS: usize = 48;

/// A loop of straight code that counts up by one while `test` holds.
struct Walk<'a> {
    data: &'a LoopData,
    test: Inequality,
}

/// Takes and leaves a normalized function, whose rows have `width` lanes.
pub fn unroll_row_walks(function: &mut Function, scope: Scope, width: u32) {
    let source = function.clone();
    let code = Analyzed::new(&source, scope);
    let walks = code.structure.loops.all.values().filter_map(|data| counted(&code, data));
    let walks: Vec<Walk> = walks.filter(|walk| gathers_neighbours(&code, walk, width)).collect();
    if !walks.is_empty() {
        walks.iter().for_each(|walk| unroll(function, &code, walk));
        simplify(function);
        normalize(function);
    }
}

/// The edge that a block of the loop takes to stay in it.
fn onward<'f>(function: &'f Function, data: &LoopData, block: Block) -> &'f Edge {
    let edges = function[block].terminator.edges();
    &edges[usize::from(!data.blocks.contains(&edges[0].target))]
}

fn counted<'a>(code: &Analyzed, data: &'a LoopData) -> Option<Walk<'a>> {
    let function = code.function;
    let Terminator::Branch(condition, edges) = &function[data.header].terminator else {
        return None;
    };
    let test = Inequality::of(function, *condition, data.blocks.contains(&edges[0].target))?;
    let index = function[data.header].params.iter().position(|&param| param == test.low)?;
    let step = &function[onward(function, data, data.latches[0]).args[index]];

    let insts: Vec<Value> =
        data.blocks.iter().flat_map(|&block| function[block].insts.iter().copied()).collect();
    let entering = code
        .structure
        .graph
        .predecessors(data.header)
        .iter()
        .filter(|from| !data.blocks.contains(from));
    let starts = entering
        .flat_map(|&from| function[from].terminator.edges())
        .filter(|edge| edge.target == data.header);
    // Rows whose ends are loaded, as in a sparse matrix, are rarely long for all lanes at once.
    let is_regular = |value: Value| {
        let is_given = |v: Value| {
            code.shape(v).is_uniform()
                && !insts.contains(&v)
                && !function[data.header].params.contains(&v)
        };
        is_expression_of(function, value, &is_given)
    };
    let has_regular_ends =
        is_regular(test.high) && starts.map(|edge| edge.args[index]).all(is_regular);
    let is_straight =
        data.blocks[1..].iter().all(|&block| function[block].terminator.edges().len() == 1)
            && edges.iter().any(|edge| !data.blocks.contains(&edge.target));
    let counts = step.op == Op::Binary(BinaryOp::Add)
        && step.args[0] == test.low
        && function.bits_of(step.args[1]) == Some(1);
    let only_reads = insts.iter().all(|&inst| !function[inst].op.has_effect());
    let is_fit =
        is_straight && counts && only_reads && has_regular_ends && insts.len() <= MOST_INSTRUCTIONS;
    is_fit.then_some(Walk { data, test })
}

/// Whether some gather moves on by at most its own elements on each trip.
fn gathers_neighbours(code: &Analyzed, walk: &Walk, width: u32) -> bool {
    let function = code.function;
    let mut per_trip = FxHashMap::default();
    for &block in &walk.data.blocks {
        per_trip.extend(
            function[block]
                .params
                .iter()
                .map(|&param| (param, (param == walk.test.low).then_some(1))),
        );
        for &inst in &function[block].insts {
            let stride = stride_of(function, &function[inst], |arg| {
                per_trip.get(&arg).copied().unwrap_or(Some(0))
            });
            per_trip.insert(inst, stride);
        }
    }
    walk.data.blocks.iter().flat_map(|&block| clusters(code, block, width)).any(|cluster| {
        cluster.pattern == Pattern::Scattered
            && per_trip.get(&cluster.root) == Some(&Some(cluster.element_bytes))
    })
}

fn unroll(function: &mut Function, code: &Analyzed, Walk { data, test }: &Walk) {
    let source = code.function;
    let mut copier = Copier::within(source);
    let header = copier.declare(function, data.header);
    edit::enter_instead(function, &code.structure.graph, data, header);

    let mut b = Builder::new(function, header);
    for &inst in &source[data.header].insts {
        copier.inst(&mut b, inst);
    }
    let (counter, limit) =
        (copier.value(b.function, test.low), copier.value(b.function, test.high));
    let starts = b.compare(if test.signed { IntCmp::SLt } else { IntCmp::ULt }, counter, limit);
    let left = b.binary(BinaryOp::Sub, limit, counter);
    let lasts = b.compare_imm(IntCmp::UGe, left, TRIPS - i64::from(!test.strict));
    let both = b.binary(BinaryOp::And, starts, lasts);
    let (runs, body) = (b.push(Op::Surely, Type::I1, &[both]), b.function.add_block());
    let hand_over = Edge::new(data.header, &b.function[header].params);
    b.terminate(Terminator::Branch(runs, [Edge::new(body, &[]), hand_over]));

    b.block = body;
    for &block in (0..TRIPS).flat_map(|_| &data.blocks) {
        for &inst in &source[block].insts {
            copier.inst(&mut b, inst);
        }
        let edge = onward(source, data, block);
        let args: Vec<Value> = edge.args.iter().map(|&arg| copier.value(b.function, arg)).collect();
        copier.values.extend(source[edge.target].params.iter().copied().zip(args));
    }
    let next: Vec<Value> =
        source[data.header].params.iter().map(|param| copier.values[param]).collect();
    b.jump(header, &next);
}
