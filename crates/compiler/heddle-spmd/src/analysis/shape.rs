//! How a value changes from one work-item to the next.

use std::fmt;

use heddle_ir::{BinaryOp, CastOp, Flags, Function, Inst, Meeting, Op, Query, Type, Value, WarpOp};

/// A sign extension that is far from wrapping stays so across a group with strides up to this.
const SMALL_STRIDE: i64 = 1 << 10;

/// The work-items that an analysis compares: a box along the three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub extent: [u32; 3],
    /// Whether they run each instruction at one moment, and so find memory in one state.
    pub is_simultaneous: bool,
}

impl Scope {
    /// Work-items that run side by side in vector lanes.
    pub fn gang(extent: [u32; 3]) -> Scope {
        Scope { extent, is_simultaneous: true }
    }

    /// Work-items that run in any order from one barrier to the next.
    pub fn group(extent: [u32; 3]) -> Scope {
        Scope { extent, is_simultaneous: false }
    }

    fn shape(self, strides: [Option<i64>; 3]) -> Shape {
        Shape(std::array::from_fn(
            |axis| if self.extent[axis] > 1 { strides[axis] } else { Some(0) },
        ))
    }

    /// The shape of a value about which nothing is known.
    pub fn varying(self) -> Shape {
        match self.shape([None; 3]) {
            Shape::UNIFORM => Shape::UNIFORM,
            Shape([_, y, z]) => Shape([None, y, z]),
        }
    }
}

/// For each axis, what a step along it adds to the value, wrapping around in the value's type;
/// `None` if that is not one constant. It holds among the work-items that use the value.
///
/// A value with a stride along x is *affine*: one scalar per row describes it. The scalars may
/// have any relation between rows, which is how `y * n + x` is affine for a run-time `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub [Option<i64>; 3]);

impl Shape {
    pub const UNIFORM: Shape = Shape([Some(0); 3]);

    pub fn x(self) -> Option<i64> {
        self.0[0]
    }

    pub fn y(self) -> Option<i64> {
        self.0[1]
    }

    pub fn is_uniform(self) -> bool {
        self == Shape::UNIFORM
    }

    pub fn is_affine(self) -> bool {
        self.x().is_some()
    }

    /// The shape of a value that is sometimes of one shape and sometimes of the other.
    pub fn join(self, other: Shape) -> Shape {
        Shape(std::array::from_fn(|axis| self.0[axis].filter(|_| self.0[axis] == other.0[axis])))
    }

    /// The shape of an instruction's result, given those of its operands. A plain load is taken to
    /// find the same contents whoever makes it.
    pub fn of(
        function: &Function,
        inst: &Inst,
        scope: Scope,
        of: impl Fn(Value) -> Shape,
    ) -> Shape {
        match inst.op {
            Op::Query(Query::Position(axis, _)) => {
                scope.shape(std::array::from_fn(|along| Some((along == axis.into()).into())))
            }
            Op::Query(Query::GangLane) => {
                scope.shape([Some(1), Some(scope.extent[0].into()), None])
            }
            Op::Surely => Shape::UNIFORM,
            // Each work-item has an object of its own, with contents of its own.
            Op::SlotAddr(_) => scope.varying(),
            Op::Load(access) if access.is_plain() => along_each_axis(function, inst, &of),
            // Which lanes happen to run together may differ from one moment to the next.
            Op::Warp(_, Meeting::Active) if !scope.is_simultaneous => scope.varying(),
            Op::Warp(op, _) => {
                // A warp is one row of the box.
                let same = |index: usize| of(inst.args[index]).x() == Some(0);
                match op {
                    WarpOp::Shuffle if same(2) => scope.shape([Some(0), None, None]),
                    WarpOp::Ballot | WarpOp::Reduce(_) if same(0) => {
                        scope.shape([Some(0), None, None])
                    }
                    _ => scope.varying(),
                }
            }
            _ if inst.op.is_pure() => along_each_axis(function, inst, &of),
            _ => scope.varying(),
        }
    }
}

fn along_each_axis(function: &Function, inst: &Inst, of: &impl Fn(Value) -> Shape) -> Shape {
    Shape(std::array::from_fn(|axis| stride_of(function, inst, |value| of(value).0[axis])))
}

/// The stride of a pure instruction or a plain load along one axis.
pub fn stride_of(
    function: &Function,
    inst: &Inst,
    of: impl Fn(Value) -> Option<i64>,
) -> Option<i64> {
    let strides: smallvec::SmallVec<[i64; 4]> =
        inst.args.iter().map(|&arg| of(arg)).collect::<Option<_>>()?;
    if strides.iter().all(|&stride| stride == 0) {
        return Some(0);
    }
    let ty = inst.ty;
    if ty.is_float() || ty == Type::I1 || ty.bits() > 64 {
        return None;
    }
    let stride = match (&inst.op, strides.as_slice()) {
        (Op::Binary(BinaryOp::Add), &[a, b]) => a.wrapping_add(b),
        (Op::Binary(BinaryOp::Sub), &[a, b]) => a.wrapping_sub(b),
        (Op::Binary(BinaryOp::Mul), &[a, 0]) => a.wrapping_mul(function.signed_of(inst.args[1])?),
        (Op::Binary(BinaryOp::Xor), &[a, 0]) if function.signed_of(inst.args[1]) == Some(-1) => {
            a.wrapping_neg()
        }
        (Op::Offset(scale), &[pointer, index]) => pointer.wrapping_add(index.wrapping_mul(*scale)),
        (Op::Select, &[0, a, b]) if a == b => a,
        (Op::Cast(CastOp::Trunc | CastOp::Bitcast), &[a]) => a,
        (_, &[a]) if is_far_from_wrap(inst, a) => a,
        (&Op::Cast(op @ (CastOp::SExt | CastOp::ZExt)), &[a]) => {
            never_wraps(function, inst.args[0], op, a).then_some(a)?
        }
        _ => return None,
    };
    Some(ty.signed(stride as u64))
}

/// Whether an extension keeps this stride by its mark, whatever the range of its operand.
pub(super) fn is_far_from_wrap(inst: &Inst, stride: i64) -> bool {
    inst.op == Op::Cast(CastOp::SExt)
        && inst.flags.contains(Flags::FAR_FROM_WRAP)
        && (-SMALL_STRIDE..=SMALL_STRIDE).contains(&stride)
}

/// Whether a narrow value has a range in which no two neighbours can differ by `stride` only
/// through wrapping around, whether they are active or not.
fn never_wraps(function: &Function, value: Value, extension: CastOp, stride: i64) -> bool {
    let range = function.range_of_any_item(value);
    let room = 1i128 << function[value].ty.bits();
    (extension == CastOp::SExt || range.is_natural())
        && range.max - range.min + i128::from(stride).abs() < room
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_uniform() {
            return f.write_str("uniform");
        }
        let [x, y, z] = self.0.map(|stride| stride.map_or("?".into(), |s| s.to_string()));
        if self.is_affine() { write!(f, "affine({x}, {y}, {z})") } else { f.write_str("varying") }
    }
}
