//! Finds the values that are live at each cut, and chooses those to recompute.
//!
//! Any pure value may be recomputed and any value passed on, so the choice only costs time.

use heddle_ir::graph::Graph;
use heddle_ir::{Block, CastOp, EntitySet, Function, Op, SecondaryMap, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analyzed, Scope, is_expression_of, weight_of};
use crate::passes::place_cuts::Cuts;

/// Recomputing may cost this much, where a scalar operation costs one and a vector operation four.
const CHEAP: u64 = 28;

/// What each value is expected to cost at a cut. It may be outdated, as nothing relies on it.
#[derive(Default)]
pub struct Estimates {
    /// The values that will probably be kept once for the group.
    kept_once: EntitySet<Value>,
    affine: EntitySet<Value>,
}

impl Estimates {
    /// For a normalized function.
    pub fn new(function: &Function, cuts: &Cuts, scope: Scope) -> Estimates {
        let (code, mut estimates) = (Analyzed::new(function, scope), Estimates::default());
        for block in code.blocks() {
            for &value in function[block].params.iter().chain(&function[block].insts) {
                if code.shape(value).is_affine() {
                    estimates.affine.insert(value);
                }
                if code.shape(value).is_uniform() && (cuts.are_aligned || block == Function::ENTRY)
                {
                    estimates.kept_once.insert(value);
                }
            }
        }
        estimates
    }
}

/// For each cut, the values that are live there, in ascending order.
#[derive(Default)]
pub struct Live {
    pub passed: SecondaryMap<Block, Vec<Value>>,
    pub recomputed: SecondaryMap<Block, Vec<Value>>,
}

impl Live {
    /// Follows each use back to its definition, noting the cuts on the way.
    pub fn new(
        function: &Function,
        graph: &Graph,
        defined_in: &SecondaryMap<Value, Option<Block>>,
        cuts: &Cuts,
        estimates: &Estimates,
    ) -> Live {
        let mut pending = Vec::new();
        for &block in graph.order() {
            let operands =
                function[block].insts.iter().flat_map(|&inst| function[inst].args.iter().copied());
            pending.extend(
                operands.chain(function[block].terminator.operands()).map(|value| (value, block)),
            );
        }
        let mut chooser = Chooser { function, estimates, costs: FxHashMap::default() };
        let (mut live, mut seen) = (Live::default(), FxHashSet::default());
        while let Some((value, block)) = pending.pop() {
            if defined_in[value].is_none_or(|home| home == block) || !seen.insert((value, block)) {
                continue;
            }
            if cuts.at.contains(block) {
                if chooser.is_recomputed(value) {
                    live.recomputed[block].push(value);
                    pending.extend(function[value].args.iter().map(|&arg| (arg, block)));
                    // A region that runs through an optional cut recomputes nothing there.
                    if !cuts.optional.contains(block) {
                        continue;
                    }
                } else {
                    live.passed[block].push(value);
                }
            }
            pending.extend(graph.predecessors(block).iter().map(|&source| (value, source)));
        }
        for values in live.passed.values_mut().chain(live.recomputed.values_mut()) {
            values.sort();
        }
        live
    }
}

struct Chooser<'a> {
    function: &'a Function,
    estimates: &'a Estimates,
    costs: FxHashMap<Value, u64>,
}

impl Chooser<'_> {
    fn is_recomputed(&mut self, value: Value) -> bool {
        if self.estimates.kept_once.contains(value) {
            // A value made of queries alone keeps its known range this way.
            return is_expression_of(self.function, value, &|_| false);
        }
        // Passing on the operand of an extension takes less room, and keeps an index narrow.
        let is_extension = matches!(self.function[value].op, Op::Cast(CastOp::SExt | CastOp::ZExt));
        is_extension || self.cost(value) <= CHEAP
    }

    /// The cost of computing a value from those that are kept once.
    fn cost(&mut self, value: Value) -> u64 {
        let inst = &self.function[value];
        if inst.op.is_constant() || self.estimates.kept_once.contains(value) {
            return 0;
        }
        if let Some(&cost) = self.costs.get(&value) {
            return cost;
        }
        let mut cost = if !inst.op.is_pure() {
            CHEAP + 1
        } else if self.estimates.affine.contains(value) {
            // It is worth more than its cost suggests, since storing it loses its stride.
            0
        } else {
            4 * weight_of(&inst.op)
        };
        for &arg in &inst.args {
            if cost <= CHEAP {
                cost += self.cost(arg);
            }
        }
        self.costs.insert(value, cost);
        cost
    }
}
