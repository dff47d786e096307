//! Makes a region of a loop's trip, in which the position says which of a gang's trips it is.

use heddle_ir::{Access, BinaryOp, Builder, CastOp, Function, Op, Query, Space, Terminator};
use heddle_ir::{Type, Value, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Accumulator, InnerLoop, Update};
use crate::edit::{self, Copier};
use crate::passes::tidy;
use crate::vectorize::neutral;

/// The room for each lane in a row of terms.
pub const TERM_BYTES: u32 = 8;

pub struct Trip {
    /// Normalized. It takes the `inputs` and then the scratch memory, in which it leaves a row for
    /// each *term*: an operand of an update, or what leaves the accumulator as it is.
    pub function: Function,
    /// The values from before the loop, and the header's parameters on the gang's first trip.
    pub inputs: Vec<Value>,
    pub steppers: Vec<Stepper>,
    pub accumulators: Vec<Accumulator>,
    pub terms: u32,
    /// The copy of each access.
    accesses: FxHashMap<Value, Value>,
}

/// A parameter of the header to which each trip applies `op` with a constant.
pub struct Stepper {
    pub param: Value,
    op: Op,
    step: i64,
}

impl Stepper {
    fn of(inner: &InnerLoop, param: Value, lanes: u32) -> Option<Stepper> {
        let next = inner.onward(inner.data.latches[0]).args[inner.index_of(param)?];
        let inst = &inner.function[next];
        let &[from, by] = inst.args.as_slice() else { return None };
        let step =
            inner.function.signed_of(by).filter(|_| from == param && inst.ty.bits() <= 64)?;
        let adds_up = match inst.op {
            Op::Binary(BinaryOp::Add) | Op::Offset(_) => true,
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => {
                (0..i64::from((inst.ty.bits() - 1) / lanes + 1)).contains(&step)
            }
            _ => false,
        };
        adds_up.then(|| Stepper { param, op: inst.op.clone(), step })
    }

    /// The value some `trips` after it was `start`.
    pub fn after(&self, b: &mut Builder, start: Value, trips: Value) -> Value {
        let ty = b.ty(start);
        let trips = b.resize(CastOp::ZExt, trips, if ty == Type::PTR { Type::I64 } else { ty });
        let distance = b.binary_imm(BinaryOp::Mul, trips, self.step);
        b.push(self.op.clone(), ty, &[start, distance])
    }
}

/// An operand of an update, with the variable that holds it until the trip ends.
struct Term {
    update: Value,
    operand: Value,
    choice: Option<(Value, bool)>,
    var: Var,
    neutral: Value,
}

impl Trip {
    /// Nothing unless the loop is scalar and counted, and passes on only steppers and accumulators.
    pub fn of(inner: &InnerLoop, lanes: u32) -> Option<Trip> {
        let source = inner.function;
        inner.counter.filter(|counter| counter.step < 1 << 16)?;
        let (mut steppers, mut accumulators) = (Vec::new(), Vec::<Accumulator>::new());
        for &param in &source[inner.data.header].params {
            match Stepper::of(inner, param, lanes) {
                Some(stepper) => steppers.push(stepper),
                None => accumulators.push(Accumulator::of(inner, param)?),
            }
        }
        let mut accumulated = FxHashSet::default();
        let are_distinct =
            accumulators.iter().flat_map(|it| &it.values).all(|&it| accumulated.insert(it));
        let operands = || {
            let ends = inner.data.blocks.iter().flat_map(|&it| source[it].terminator.operands());
            inner.insts.iter().flat_map(|&it| source[it].args.iter().copied()).chain(ends)
        };
        let is_scalar = |value: Value| {
            !source[value].ty.is_vector()
                && !matches!(
                    source[value].op,
                    Op::Splat
                        | Op::Extract
                        | Op::Shuffle(_)
                        | Op::Permute
                        | Op::Reduce(_)
                        | Op::MaskBits
                )
        };
        let has_mask = |&inst: &Value| {
            matches!(
                (&source[inst].op, source[inst].args.len()),
                (Op::Load(_), 2) | (Op::Store(_), 3)
            )
        };
        if !are_distinct
            || !operands().chain(inner.insts.iter().copied()).all(is_scalar)
            || inner.insts.iter().any(has_mask)
        {
            return None;
        }

        let mut seen = FxHashSet::default();
        let outside = operands().filter(|&it| !inner.defines(it) && !source[it].op.is_constant());
        let inputs: Vec<Value> = outside
            .chain(steppers.iter().map(|it| it.param))
            .filter(|&it| seen.insert(it))
            .collect();
        let types: Vec<Type> = inputs.iter().map(|&it| source[it].ty).chain([Type::PTR]).collect();
        let function = Function::new("trip", &types, Type::VOID);
        let mut trip = Trip {
            function,
            inputs,
            steppers,
            accumulators,
            terms: 0,
            accesses: FxHashMap::default(),
        };
        trip.copy(inner, &accumulated, lanes);
        Some(trip)
    }

    /// The address of one of the loop's accesses, unless it has been found to be of no use.
    pub fn address_of(&self, access: Value) -> Option<Value> {
        let copy = *self.accesses.get(&access)?;
        self.function.insts().contains(&copy).then(|| self.function[copy].args[0])
    }

    fn copy(&mut self, inner: &InnerLoop, accumulated: &FxHashSet<Value>, lanes: u32) {
        let (source, header) = (inner.function, inner.data.header);
        let (params, first_var) = (self.function.params().to_vec(), self.function.vars.next_key());
        let mut copier = Copier::new(source);
        copier.values.extend(self.inputs.iter().copied().zip(params.iter().copied()));
        inner.data.blocks[1..].iter().for_each(|&it| _ = copier.declare(&mut self.function, it));
        for &value in accumulated {
            copier.values.insert(value, self.function.undef(source[value].ty));
        }
        let mut b = Builder::new(&mut self.function, Function::ENTRY);
        let position = b.query(Query::Position(0, lanes as u16));
        let starts = copier.values.clone();
        for stepper in &self.steppers {
            let own = stepper.after(&mut b, starts[&stepper.param], position);
            copier.values.insert(stepper.param, own);
        }
        let updates = self.accumulators.iter().flat_map(|it| &it.updates);
        let terms: Vec<Term> =
            updates.flat_map(|update| terms_of(&mut b, source, update)).collect();

        for &block in &inner.data.blocks {
            b.block = copier.blocks.get(&block).copied().unwrap_or(Function::ENTRY);
            for &inst in &source[block].insts {
                if accumulated.contains(&inst) {
                    terms.iter().for_each(|term| term.remark(&mut b, &copier, source, inst));
                } else if let Some(wide) = extended_counter(&mut b, inner, inst, &starts, position)
                {
                    copier.values.insert(inst, wide);
                } else {
                    let copy = copier.inst(&mut b, inst);
                    if let Op::Store(access) = &mut b.function[copy].op {
                        // The vectorizer takes private memory to be the group's, and not the stack.
                        if access.space == Space::Private {
                            access.space = Space::Generic;
                        }
                    }
                    if source[inst].op.access().is_some() {
                        self.accesses.insert(inst, copy);
                    }
                }
            }
            let mut terminator = copier.terminator(b.function, block);
            if block == inner.data.latches[0] {
                for (row, term) in (0..).zip(&terms) {
                    let value = b.get(term.var);
                    let start =
                        b.offset_imm(params[params.len() - 1], (row * lanes * TERM_BYTES).into());
                    let address = b.offset(start, position, b.ty(value).bytes().into());
                    b.store(address, value, Access::plain(Space::Generic, b.ty(value).bytes()));
                }
                terminator = Terminator::Return(None);
            } else if block == header {
                let stays =
                    usize::from(source[header].terminator.edges()[0] != *inner.onward(header));
                terminator = Terminator::Jump(terminator.edges()[stays].clone());
            }
            b.terminate(terminator);
        }
        self.terms = terms.len() as u32;
        edit::promote(&mut self.function, first_var);
        tidy(&mut self.function);
    }
}

/// All of a gang's trips are made, so the counter does not wrap around among them.
fn extended_counter(
    b: &mut Builder,
    inner: &InnerLoop,
    value: Value,
    starts: &FxHashMap<Value, Value>,
    position: Value,
) -> Option<Value> {
    let (inst, counter) = (&inner.function[value], inner.counter?);
    let extension = if counter.test.signed { CastOp::SExt } else { CastOp::ZExt };
    if inst.op != Op::Cast(extension) || inst.args[0] != counter.test.low || inst.ty != Type::I64 {
        return None;
    }
    let start = b.cast(extension, starts[&counter.test.low], Type::I64);
    let distance = b.binary_imm(BinaryOp::Mul, position, counter.step);
    Some(b.binary(BinaryOp::Add, start, distance))
}

/// Starts each off as what leaves the accumulator unchanged.
fn terms_of(b: &mut Builder, source: &Function, update: &Update) -> Vec<Term> {
    let inst = &source[update.inst];
    let operands = inst.args.iter().enumerate().filter(|&(side, _)| side != update.side);
    let terms = operands.map(|(side, &operand)| {
        let bits = match inst.op {
            Op::Binary(op) => neutral(op, inst.ty),
            // The product of the two zeros is the negative one.
            _ => neutral([BinaryOp::FAdd, BinaryOp::FSub][side], inst.ty),
        };
        let (var, neutral) =
            (b.function.vars.push(inst.ty), b.function.constant(inst.ty, inst.ty.wrap(bits)));
        b.set(var, neutral);
        Term { update: update.inst, operand, choice: update.kept_if, var, neutral }
    });
    terms.collect()
}

impl Term {
    /// Takes the operand if `inst` is the update, and drops it again if a choice says so.
    fn remark(&self, b: &mut Builder, copier: &Copier, source: &Function, inst: Value) {
        if inst == self.update {
            let operand = copier.value(b.function, self.operand);
            b.set(self.var, operand);
        } else if let Some((_, holds)) = self.choice.filter(|&(choice, _)| choice == inst) {
            let (condition, operand) =
                (copier.value(b.function, source[inst].args[0]), b.get(self.var));
            let (first, second) =
                if holds { (operand, self.neutral) } else { (self.neutral, operand) };
            let chosen = b.select(condition, first, second);
            b.set(self.var, chosen);
        }
    }
}
