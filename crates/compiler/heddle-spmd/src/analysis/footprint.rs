//! The bytes of the group's memory that an access takes, where the positions alone decide them.

use std::ops::Range;

use heddle_ir::{BinaryOp, CastOp, Function, Op, Query, Space, Value};

use super::Scope;

/// Longer expressions are not followed.
const DEPTH: u32 = 12;

/// A guess, which takes no account of wrapping or of the work-items that skip the access.
#[derive(Clone, PartialEq)]
pub struct Footprint {
    /// Whether it lies in the dynamic part of local memory.
    is_dynamic: bool,
    offset: Linear,
    bytes: Range<i64>,
}

impl Footprint {
    /// For a plain load or store in local memory.
    pub fn of(function: &Function, access: Value, scope: Scope) -> Option<Footprint> {
        let inst = &function[access];
        inst.op.access().filter(|access| access.space == Space::Local && access.is_plain())?;
        let ty = if let Op::Store(_) = inst.op { function[inst.args[1]].ty } else { inst.ty };
        let (mut root, mut offset) = (inst.args[0], Linear::default());
        while let Op::Offset(scale) = function[root].op {
            offset = offset.plus(Linear::of(function, function[root].args[1], DEPTH)?, scale)?;
            root = function[root].args[0];
        }
        let is_dynamic = match function[root].op {
            Op::Query(Query::GroupMemory) => false,
            Op::Query(Query::DynamicLocalMemory) => true,
            _ => return None,
        };
        let mut bytes = offset.start..offset.start.checked_add(ty.bytes().into())?;
        for (stride, extent) in offset.strides.into_iter().zip(scope.extent) {
            let end = if stride < 0 { &mut bytes.start } else { &mut bytes.end };
            *end = end.checked_add(stride.checked_mul(i64::from(extent) - 1)?)?;
        }
        Some(Footprint { is_dynamic, offset, bytes })
    }

    /// Whether several rows of the box access the same address, or all work-items do.
    pub fn is_shared(&self, scope: Scope) -> bool {
        let repeats = |axis: usize| self.offset.strides[axis] == 0;
        (0..3).all(repeats) || (1..3).any(|axis| repeats(axis) && scope.extent[axis] > 1)
    }

    pub fn overlaps(&self, other: &Footprint) -> bool {
        self.is_dynamic == other.is_dynamic
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }
}

/// A constant, plus a multiple of the position along each axis.
#[derive(Clone, Copy, Default, PartialEq)]
struct Linear {
    start: i64,
    strides: [i64; 3],
}

impl Linear {
    fn of(function: &Function, value: Value, depth: u32) -> Option<Linear> {
        let (zero, inst) = (Linear::default(), &function[value]);
        if let Some(start) = function.signed_of(value) {
            return Some(Linear { start, ..zero });
        }
        let operand = |index: usize| Linear::of(function, inst.args[index], depth.checked_sub(1)?);
        match inst.op {
            Op::Query(Query::Position(axis, _)) => {
                let strides = std::array::from_fn(|along| (along == axis.into()).into());
                Some(Linear { strides, ..zero })
            }
            Op::Cast(CastOp::Trunc | CastOp::SExt | CastOp::ZExt) => operand(0),
            Op::Binary(BinaryOp::Add) => operand(0)?.plus(operand(1)?, 1),
            Op::Binary(BinaryOp::Sub) => operand(0)?.plus(operand(1)?, -1),
            Op::Binary(BinaryOp::Mul) => zero.plus(operand(0)?, function.signed_of(inst.args[1])?),
            Op::Binary(BinaryOp::LShr) => {
                let (Linear { start, strides }, by) =
                    (operand(0)?, function.bits_of(inst.args[1])?);
                let shifted = |term: i64| term >> by.min(63);
                Some(Linear { start: shifted(start), strides: strides.map(shifted) })
            }
            _ => None,
        }
    }

    fn plus(mut self, other: Linear, times: i64) -> Option<Linear> {
        self.start = self.start.checked_add(other.start.checked_mul(times)?)?;
        for (own, more) in self.strides.iter_mut().zip(other.strides) {
            *own = own.checked_add(more.checked_mul(times)?)?;
        }
        Some(self)
    }
}
