//! Recognizes what an inner loop accumulates, as in `if (near) sum += a * b`.

use heddle_ir::{BinaryOp, Block, Op, TernaryOp, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::InnerLoop;

/// A parameter of the header that each trip passes through some updates, and uses for nothing else.
pub struct Accumulator {
    pub param: Value,
    /// In the order in which any trip makes those that it does make.
    pub updates: Vec<Update>,
    /// All that depends on the parameter, and itself.
    pub values: FxHashSet<Value>,
}

pub struct Update {
    pub inst: Value,
    /// Which operand is the value so far.
    pub side: usize,
    /// A choice that keeps the result only if its condition has this outcome.
    pub kept_if: Option<(Value, bool)>,
}

impl Accumulator {
    pub fn of(inner: &InnerLoop, param: Value) -> Option<Accumulator> {
        let (function, header) = (inner.function, inner.data.header);
        let mut found =
            Accumulator { param, updates: Vec::new(), values: [param].into_iter().collect() };
        // The value so far, at the end of each block.
        let mut latest = FxHashMap::<Block, Value>::default();
        for &block in &inner.data.blocks {
            let mut so_far =
                if block == header { param } else { found.joined(inner, block, &latest)? };
            for &inst in &function[block].insts {
                if function[inst].args.iter().any(|arg| found.values.contains(arg)) {
                    (block != header).then_some(())?;
                    found.add(inner, block, inst, so_far)?;
                    so_far = inst;
                }
            }
            if function[block].terminator.own_operands().iter().any(|it| found.values.contains(it))
            {
                return None;
            }
            latest.insert(block, so_far);
        }
        let latch = inner.data.latches[0];
        (inner.onward(latch).args[inner.index_of(param)?] == latest[&latch]).then_some(found)
    }

    /// The value so far at the start of a block, if every way there hands over its own.
    fn joined(
        &mut self,
        inner: &InnerLoop,
        block: Block,
        latest: &FxHashMap<Block, Value>,
    ) -> Option<Value> {
        let function = inner.function;
        let mut ways = Vec::new();
        for from in inner.code.structure.graph.predecessors(block) {
            let edges = function[*from].terminator.edges().iter().filter(|it| it.target == block);
            let so_far = *latest.get(from)?;
            ways.extend(edges.map(|edge| (so_far, &edge.args)));
        }
        let is_reached =
            |&index: &usize| ways.iter().any(|(_, args)| self.values.contains(&args[index]));
        match (0..function[block].params.len()).filter(is_reached).collect::<Vec<_>>()[..] {
            [] => ways.iter().all(|way| way.0 == ways[0].0).then_some(ways[0].0),
            [index] if ways.iter().all(|(so_far, args)| args[index] == *so_far) => {
                self.values.insert(function[block].params[index]);
                Some(function[block].params[index])
            }
            _ => None,
        }
    }

    fn add(&mut self, inner: &InnerLoop, block: Block, value: Value, so_far: Value) -> Option<()> {
        use BinaryOp::*;
        let (function, inst) = (inner.function, &inner.function[value]);
        let own: Vec<usize> =
            (0..inst.args.len()).filter(|&it| self.values.contains(&inst.args[it])).collect();
        self.values.insert(value);
        if inst.op == Op::Select && own == [1, 2] {
            let last = self.updates.last_mut().filter(|it| it.inst == so_far)?;
            let before = function[so_far].args[last.side];
            let holds = inst.args[1..] == [so_far, before];
            last.kept_if = Some((value, holds));
            let is_choice = holds || inst.args[1..] == [before, so_far];
            return (is_choice && function[block].insts.contains(&so_far)).then_some(());
        }
        let &[side] = own.as_slice() else { return None };
        let is_update = match inst.op {
            Op::Binary(Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax) => true,
            Op::Binary(FAdd | FMul | FMin | FMax) => true,
            Op::Binary(Sub | FSub) => side == 0,
            Op::Ternary(TernaryOp::Fma | TernaryOp::MulAdd) => side == 2,
            _ => false,
        };
        self.updates.push(Update { inst: value, side, kept_if: None });
        (is_update && inst.args[side] == so_far && matches!(inst.ty.bits(), 32 | 64)).then_some(())
    }
}
