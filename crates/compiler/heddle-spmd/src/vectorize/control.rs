//! Emits control flow: uniform branches stay branches, divergent ones run under masks.
//!
//! This follows the walk that `Uniformity` describes, scope for scope. Whatever passes a label or
//! a loop's header goes through variables, which are promoted once the group function is whole.

use heddle_ir::{Args, BinaryOp, Block, Edge, Function, Op, Space, Terminator, Value, Var};

use super::Vectorizer;
use super::held::Held;
use super::mask::Mask;
use super::vectorizer::Label;
use crate::analysis::{Lanes, conjuncts};

/// Code with more work than this is jumped over when no lane runs it.
const WORTH_SKIPPING: u64 = 12;

/// The lanes for which code is being emitted.
#[derive(Clone)]
struct Running {
    mask: Mask,
    lanes: Lanes,
    /// Where to go once these lanes have returned or are parked.
    next: Block,
}

impl Vectorizer<'_, '_> {
    pub(super) fn region(&mut self) {
        let next = self.b.function.add_block();
        let running = Running { mask: self.full_mask(), lanes: Lanes::ALL, next };
        self.block(Function::ENTRY, running);
        self.b.block = next;
    }

    /// Emits a block and all that it dominates. Its parameters are already defined.
    fn block(&mut self, block: Block, mut running: Running) {
        let structure = &self.code.structure;
        let is_header = structure.loops.headed_by(block).is_some();
        let work = self.weights.dominated(block) / self.weights.frequency(block);
        if is_header || work > WORTH_SKIPPING || self.may_stray(block) {
            // If a block with a call is marked as rare, LLVM saves registers only on the way into
            // it.
            let function = self.code.function;
            let is_call =
                |&inst: &Value| matches!(function[inst].op, Op::Math(_) | Op::CallHost(_));
            self.skip_if_empty(&mut running, function[block].insts.iter().any(is_call));
        }
        if is_header {
            self.scoped(structure.after(block), running, &|this, running| {
                this.repeat(block, running)
            });
        } else {
            self.body(block, running);
        }
    }

    /// Whether a block accesses global memory behind what looks like a test of bounds. Lanes that
    /// are off then point past a buffer, and a masked access to a page that is not there takes
    /// hundreds of cycles.
    fn may_stray(&self, block: Block) -> bool {
        let code = self.code;
        let is_global = |&inst: &Value| {
            let access = code.function[inst].op.access();
            access.is_some_and(|access| matches!(access.space, Space::Global | Space::Generic))
        };
        let is_bounded = |gate: Block| {
            code.divergent_condition(gate).is_some_and(|condition| {
                let holds = code.structure.graph.successors(gate)[0] == block;
                let tests = conjuncts(code.function, condition, holds);
                tests
                    .into_iter()
                    .any(|test| !code.shape(test.0).is_uniform() && code.is_test_on_ids(test))
            })
        };
        code.function[block].insts.iter().any(is_global)
            && code.structure.dominators.parent(block).is_some_and(is_bounded)
    }

    fn skip_if_empty(&mut self, running: &mut Running, likely: bool) {
        if !std::mem::replace(&mut running.mask.nonempty, true) {
            let any = self.any_of(&running.mask.parts);
            let (none, onward) = (self.b.not(any), self.b.function.add_block());
            if likely {
                self.mark_likely(none);
            }
            self.b.branch(none, running.next, onward);
            self.b.block = onward;
        }
    }

    fn repeat(&mut self, header: Block, mut running: Running) {
        let label = self.open(header, self.code.uniformity.thins(header));
        let params = &self.code.function[header].params;
        self.jump(&label, header, params, &running.mask);
        self.enter(&label, header, &mut running);
        running.mask.nonempty = true;
        running.lanes = self.code.uniformity.lanes(header);
        self.body(header, running);
    }

    fn body(&mut self, block: Block, running: Running) {
        self.instructions(block, &running.mask);
        let labels = self.code.structure.follow(block);
        self.scoped(labels, running, &|this, running| this.terminator(block, running));
    }

    fn scoped(
        &mut self,
        labels: &[Block],
        mut running: Running,
        inner: &dyn Fn(&mut Self, Running),
    ) {
        let Some((&target, rest)) = labels.split_last() else { return inner(self, running) };
        let arriving = self.code.uniformity.arriving(target);
        let label = self.open(target, arriving != running.lanes);
        let mut next = running.next;
        if self.code.uniformity.gathers(target) {
            next = label.block;
            self.clear(&label);
        }
        self.scoped(rest, Running { next, ..running.clone() }, inner);
        self.enter(&label, target, &mut running);
        self.block(target, Running { lanes: arriving, ..running });
    }

    fn open(&mut self, target: Block, has_own_mask: bool) -> Label {
        let function = self.code.function;
        let mask_types = vec![self.mask_type(); self.gang.parts()];
        let params = function[target].params.iter();
        let types: Vec<_> =
            params.map(|&p| self.register_types(function[p].ty, self.code.shape(p))).collect();
        let mut vars =
            |types: Vec<_>| types.into_iter().map(|ty| self.b.function.vars.push(ty)).collect();
        let label = Label {
            mask: has_own_mask.then(|| vars(mask_types)),
            params: types.into_iter().map(vars).collect(),
            block: self.b.function.add_block(),
        };
        self.labels.insert(target, label.clone());
        label
    }

    /// Makes a gathering label hold no lanes.
    fn clear(&mut self, label: &Label) {
        let off = self.b.int(self.mask_type(), 0);
        label.mask.iter().flatten().for_each(|&var| self.b.set(var, off));
        for &var in label.params.iter().flatten() {
            let nothing = self.b.function.undef(self.b.function.vars[var]);
            self.b.set(var, nothing);
        }
    }

    /// Goes on at a label, with what its edges left there.
    fn enter(&mut self, label: &Label, target: Block, running: &mut Running) {
        self.b.block = label.block;
        if let Some(vars) = &label.mask {
            running.mask = Mask { parts: self.read(vars), nonempty: false };
        }
        for (&param, vars) in self.code.function[target].params.iter().zip(&label.params) {
            self.held[param] = Some(Held::in_shape(self.code.shape(param), self.read(vars)));
        }
    }

    fn read(&mut self, vars: &[Var]) -> Args {
        vars.iter().map(|&var| self.b.get(var)).collect()
    }

    fn terminator(&mut self, block: Block, running: Running) {
        match &self.code.function[block].terminator {
            Terminator::Return(_) | Terminator::Stop => self.b.jump(running.next, &[]),
            Terminator::Resume(..) => {
                self.b.jump(self.surroundings.declined.expect("only a fast copy declines"), &[]);
            }
            Terminator::Jump(edge) => self.edge(block, edge, running, None),
            Terminator::Branch(condition, edges) if self.code.shape(*condition).is_uniform() => {
                let sides = [(); 2].map(|()| self.b.function.add_block());
                let condition = self.row(*condition, 0);
                self.b.branch(condition, sides[0], sides[1]);
                for (side, edge) in sides.into_iter().zip(edges) {
                    self.b.block = side;
                    self.edge(block, edge, running.clone(), None);
                }
            }
            Terminator::Branch(condition, edges) => {
                let order = self.code.structure.edge_order(block);
                let between = self.b.function.add_block();
                let lanes = self.code.uniformity.lanes_on_edges(block);
                for (index, next) in order.into_iter().zip([between, running.next]) {
                    let mask = self.restrict(&running.mask, *condition, index == 0);
                    let side = Running { mask, lanes: lanes[index], next };
                    self.edge(block, &edges[index], side, Some(&running.mask));
                    self.b.block = between;
                }
            }
        }
    }

    /// `before` holds the lanes at the branch, if they divide there.
    fn edge(&mut self, source: Block, edge: &Edge, mut running: Running, before: Option<&Mask>) {
        let (target, structure) = (edge.target, &self.code.structure);
        if structure.is_back_edge(source, target) {
            self.skip_if_empty(&mut running, false);
        } else if !structure.is_label(target) {
            for (&param, &arg) in self.code.function[target].params.iter().zip(&edge.args) {
                let shape = self.code.shape(param);
                self.held[param] = Some(Held::in_shape(shape, self.registers(arg, shape)));
            }
            return self.block(target, running);
        } else if self.code.uniformity.gathers(target) {
            // If this is the only way there, lanes that stay now will overwrite their values
            // when they leave, so the mask of those that leave need not be computed for it.
            let only_edge = structure.graph.predecessors(target).len() == 1;
            self.park(edge, &running.mask, before.filter(|_| only_edge).unwrap_or(&running.mask));
            return self.b.jump(running.next, &[]);
        }
        self.jump(&self.labels[&target].clone(), target, &edge.args, &running.mask);
    }

    fn jump(&mut self, label: &Label, target: Block, args: &[Value], mask: &Mask) {
        for (&var, &part) in label.mask.iter().flatten().zip(&mask.parts) {
            self.b.set(var, part);
        }
        let params = &self.code.function[target].params;
        for ((&param, &arg), vars) in params.iter().zip(args).zip(&label.params) {
            for (&var, register) in vars.iter().zip(self.registers(arg, self.code.shape(param))) {
                self.b.set(var, register);
            }
        }
        self.b.jump(label.block, &[]);
    }

    /// Leaves lanes at a gathering label, and the edge's values in the lanes of `written`.
    fn park(&mut self, edge: &Edge, mask: &Mask, written: &Mask) {
        let label = self.labels[&edge.target].clone();
        for (&var, &arriving) in label.mask.iter().flatten().zip(&mask.parts) {
            let waiting = self.b.get(var);
            let all = self.b.binary(BinaryOp::Or, waiting, arriving);
            self.b.set(var, all);
        }
        for (&arg, vars) in edge.args.iter().zip(&label.params) {
            if self.code.function[arg].op == Op::Undef {
                continue;
            }
            for (part, &var) in vars.iter().enumerate() {
                let (new, old) = (self.part(arg, part), self.b.get(var));
                let blended = self.b.select(written.parts[part], new, old);
                self.b.set(var, blended);
            }
        }
    }
}
