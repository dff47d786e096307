//! Splits a counter that starts at an id and takes uniform steps into that start and a uniform sum.
//!
//! In a loop with cuts, the start can then be recomputed and the sum kept once, where the counter
//! would have been stored for each work-item and would have lost its stride. In any loop, an
//! index that starts as a neighbour's id clamped at an edge can then be guessed to be contiguous.

use heddle_ir::graph::LoopData;
use heddle_ir::{BinaryOp, Block, Builder, Function, Op, Type, Value};

use super::simplify::remove_unused;
use crate::analysis::{Analyzed, Guess, Scope};
use crate::edit;

/// The gang is not chosen yet. A guess that fails for so few lanes fails for more too.
const GUESSED_WIDTH: u32 = 4;

struct IdCounter {
    header: Block,
    param: Value,
    start: Value,
    /// The instructions that step it on each trip.
    steps: Vec<(Op, Value)>,
    exits: Vec<Exit>,
}

/// A parameter by which a counter leaves its loop, on the only edge to its block.
struct Exit {
    edge: (Block, usize),
    param: Value,
    /// Whether it takes the counter's next value.
    is_stepped: bool,
}

impl IdCounter {
    fn stepped(&self, b: &mut Builder, sum: Value) -> Value {
        self.steps.iter().fold(sum, |sum, (op, by)| match *op {
            Op::Offset(scale) => {
                let bytes = b.binary_imm(BinaryOp::Mul, *by, scale);
                b.binary(BinaryOp::Add, sum, bytes)
            }
            _ => b.push(op.clone(), b.ty(sum), &[sum, *by]),
        })
    }

    /// Replaces a parameter of a block by the start plus the sum.
    fn rebuild(&self, function: &mut Function, block: Block, param: Value, sum: Value) {
        let rest = std::mem::take(&mut function[block].insts);
        let mut b = Builder::new(function, block);
        let whole = match b.ty(param) {
            Type::PTR => b.offset(self.start, sum, 1),
            _ => b.binary(BinaryOp::Add, self.start, sum),
        };
        function[block].insts.extend(rest);
        function.map_operands(|value| if value == param { whole } else { value });
    }
}

/// Takes and leaves a normalized function.
pub fn split_inductions(function: &mut Function, scope: Scope) {
    for counter in counters(&Analyzed::new(function, scope)) {
        let graph = function.graph();
        let is_pointer = function[counter.param].ty == Type::PTR;
        let ty = if is_pointer { Type::I64 } else { function[counter.param].ty };
        let sum = function.add_param(counter.header, ty);
        for (source, index) in edit::incoming(function, &graph, counter.header) {
            let mut b = Builder::new(function, source);
            let is_back_edge = graph.rank(source) >= graph.rank(counter.header);
            let next = if is_back_edge { counter.stepped(&mut b, sum) } else { b.int(ty, 0) };
            function[source].terminator.edges_mut()[index].args.push(next);
        }
        for &Exit { edge: (source, index), param, is_stepped } in &counter.exits {
            let mut b = Builder::new(function, source);
            let leaving = if is_stepped { counter.stepped(&mut b, sum) } else { sum };
            let edge = &mut function[source].terminator.edges_mut()[index];
            edge.args.push(leaving);
            let target = edge.target;
            let last_sum = function.add_param(target, ty);
            counter.rebuild(function, target, param, last_sum);
        }
        counter.rebuild(function, counter.header, counter.param, sum);
    }
    remove_unused(function);
}

fn counters(code: &Analyzed) -> Vec<IdCounter> {
    let (function, graph) = (code.function, &code.structure.graph);
    let mut found = Vec::new();
    for data in code.structure.loops.all.values().rev() {
        let mut insts = data.blocks.iter().flat_map(|&block| &function[block].insts);
        let has_cuts = insts.any(|&inst| function[inst].op.is_barrier());
        let Some([entering, back]) = edit::header_edges(function, graph, data) else { continue };
        let arg = |(source, edge): (Block, usize), index: usize| {
            function[source].terminator.edges()[edge].args[index]
        };
        for (index, &param) in function[data.header].params.iter().enumerate() {
            let gains = match code.shape(param) {
                shape if shape.is_affine() => has_cuts && !shape.is_uniform(),
                _ => Guess::of(code, arg(entering, index), GUESSED_WIDTH).is_some(),
            };
            if gains && let Some(steps) = steps(code, param, arg(back, index)) {
                found.push(IdCounter {
                    header: data.header,
                    param,
                    start: arg(entering, index),
                    steps,
                    exits: exits(code, data, [param, arg(back, index)]),
                });
            }
        }
    }
    // An outer counter may start an inner one, whose uses must exist before it is replaced.
    found.reverse();
    found
}

/// Leaves out the exits that also leave an outer loop, past which the start cannot be used.
fn exits(code: &Analyzed, data: &LoopData, [now, next]: [Value; 2]) -> Vec<Exit> {
    let (function, structure) = (code.function, &code.structure);
    let mut found = Vec::new();
    for &source in &data.blocks {
        for (index, edge) in function[source].terminator.edges().iter().enumerate() {
            if structure.loops.innermost(edge.target) != data.parent
                || structure.graph.predecessors(edge.target).len() > 1
            {
                continue;
            }
            for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                if arg == now || arg == next {
                    found.push(Exit { edge: (source, index), param, is_stepped: arg != now });
                }
            }
        }
    }
    found
}

fn steps(code: &Analyzed, param: Value, mut next: Value) -> Option<Vec<(Op, Value)>> {
    let mut steps = Vec::new();
    while next != param {
        let inst = &code.function[next];
        let (from, by) = match (&inst.op, inst.args.as_slice()) {
            (Op::Binary(BinaryOp::Add), &[a, b]) if code.shape(a).is_uniform() => (b, a),
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Offset(_), &[a, b]) => (a, b),
            _ => return None,
        };
        steps.push((inst.op.clone(), code.shape(by).is_uniform().then_some(by)?));
        next = from;
    }
    Some(steps)
}
