//! Finds the clamps and tests that only matter to work-items near the edge of an array.

use heddle_ir::{BinaryOp, Flags, Function, Op, Space, Value};

use super::{Analyzed, Inequality, Step, clusters};

/// Constants up to this size are looked through, to find the limits that others imply.
const NEAR: i64 = 1 << 12;

/// A limit on `rest + distance`, for each distance in a range.
#[derive(Clone, Copy, PartialEq)]
pub struct Limit {
    pub rest: Value,
    pub distances: [i64; 2],
    /// The same for all work-items.
    pub bound: Value,
    pub is_upper: bool,
    pub signed: bool,
    pub strict: bool,
}

/// What holds away from the edges.
#[derive(Default)]
pub struct Interior {
    pub limits: Vec<Limit>,
    /// Clamps, each with the affine value that it leaves as it is within the limits.
    pub unclamped: Vec<(Value, Value)>,
    /// Conditions that hold within the limits.
    pub holding: Vec<Value>,
}

impl Interior {
    /// For rows of `width` lanes. `is_early` tells what can be computed before all else.
    pub fn of(code: &Analyzed, width: u32, is_early: &dyn Fn(Value) -> bool) -> Interior {
        let (function, mut interior) = (code.function, Interior::default());
        for cluster in code.blocks().flat_map(|block| clusters(code, block, width)) {
            // Nearly every gang is at an edge of a tile in the group's own memory.
            let space = function[cluster.anchor()].op.access().map(|access| access.space);
            let guess =
                cluster.guess.filter(|_| !matches!(space, Some(Space::Local | Space::Private)));
            for guessed in guess.iter().flat_map(|guess| &guess.0) {
                if let Step::Clamp { signed, is_minimum } = guessed.step
                    && is_early(guessed.value)
                {
                    interior.add_clamp(code, guessed.value, guessed.moving.0, signed, is_minimum);
                }
            }
        }
        for condition in code.insts().filter(|&inst| function[inst].flags.contains(Flags::LIKELY)) {
            if let Some(Inequality { low, high, signed, strict }) =
                Inequality::of(function, condition, true)
                && is_early(condition)
                && let Some(limit) = limit(code, low, high)
            {
                interior.add_limit(Limit { signed, strict, ..limit });
                interior.holding.push(condition);
            }
        }
        interior
    }

    fn add_clamp(
        &mut self,
        code: &Analyzed,
        clamp: Value,
        moving: Value,
        signed: bool,
        is_upper: bool,
    ) {
        let find = |value: Value| self.unclamped.iter().find(|it| it.0 == value).map(|it| it.1);
        let operands = &code.function[clamp].args;
        let (bound, moving) =
            (operands[usize::from(operands[0] == moving)], find(moving).unwrap_or(moving));
        if let Some(limit) = limit(code, moving, bound).filter(|_| find(clamp).is_none()) {
            self.add_limit(Limit { is_upper, signed, ..limit });
            self.unclamped.push((clamp, moving));
        }
    }

    fn add_limit(&mut self, new: Limit) {
        let is_alike = |known: &&mut Limit| **known == Limit { distances: known.distances, ..new };
        match self.limits.iter_mut().find(is_alike) {
            Some(Limit { distances: [least, greatest], .. }) => {
                (*least, *greatest) =
                    (new.distances[0].min(*least), new.distances[1].max(*greatest));
            }
            None => self.limits.push(new),
        }
    }
}

/// An upper limit, unless most gangs would straddle it or scalars cannot test it.
fn limit(code: &Analyzed, moving: Value, bound: Value) -> Option<Limit> {
    let (shape, (rest, distance)) = (code.shape(moving), without_constant(code.function, moving));
    let suits = shape.is_affine()
        && !shape.is_uniform()
        && code.shape(bound).is_uniform()
        && code.function[moving].ty.bits() >= 32
        && !(code.is_few_positions(rest) && code.is_few_positions(bound));
    let distances = [distance; 2];
    suits.then_some(Limit { rest, distances, bound, is_upper: true, signed: false, strict: false })
}

fn without_constant(function: &Function, sum: Value) -> (Value, i64) {
    let inst = &function[sum];
    match inst.op {
        Op::Binary(BinaryOp::Add)
            if let Some(constant) = function.signed_of(inst.args[1])
                && (-NEAR..NEAR).contains(&constant) =>
        {
            (inst.args[0], constant)
        }
        _ => (sum, 0),
    }
}
