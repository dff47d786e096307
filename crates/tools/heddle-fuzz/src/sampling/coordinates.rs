//! The shapes of coordinates.

use heddle_ir::BinaryOp::*;
use heddle_ir::{CastOp, Op, TernaryOp, Type, UnaryOp, Value};

use super::draft::Draft;

const EXTREME_INTEGERS: [i32; 8] =
    [i32::MIN, i32::MIN + 5, i32::MAX, i32::MAX - 20, 1 << 24, 1 << 30, -(1 << 28), 1 << 16];

pub const EXTREME_FLOATS: [f32; 16] = [
    f32::NAN,
    -f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    -1e30,
    2_147_483_648.0,
    -2_147_483_648.0,
    4_294_967_296.0,
    16_777_210.0,
    8_388_600.0,
    -0.0,
    -1e-9,
    1e-42,
    0.999_999_94,
    1.0,
];

/// One axis of a read.
#[derive(Clone, Copy)]
pub struct Axis {
    pub image: usize,
    pub number: usize,
    /// The id that runs along it, and another.
    pub id: Value,
    pub across: Value,
    /// A small distance, if the read is one of several taps.
    pub tap: Option<Value>,
    /// Whether to keep to simple coordinates: the id, or the id plus a constant.
    pub is_plain: bool,
}

impl Draft<'_> {
    /// Never far from the image.
    fn near(&mut self, axis: Axis) -> Value {
        let size = self.images[axis.image].size[axis.number];
        match if axis.is_plain { self.rng.u32(..2) } else { self.rng.u32(..11) } {
            0 => axis.id,
            1 | 2 => {
                let distance = self.one_of(&[-17, -2, -1, -1, 1, 1, 3, 16]);
                let distance = self.int(distance);
                self.small(Add, axis.id, distance)
            }
            3 => {
                let factor = self.one_of(&[2, 2, 3, 4, -1]);
                let factor = self.int(factor);
                self.small(Mul, axis.id, factor)
            }
            4 => {
                let (op, operand) = self.one_of(&[(AShr, 1), (SDiv, 2), (UDiv, 3), (Xor, 1)]);
                self.b.binary_imm(op, axis.id, operand)
            }
            5 => {
                let size = self.size(axis.image, axis.number);
                let last = self.b.binary_imm(Sub, size, 1);
                self.small(Sub, last, axis.id)
            }
            6 => {
                let noise = self.data(Type::I32);
                let within = self.b.binary_imm(URem, noise, i64::from(size) + 4);
                self.b.binary_imm(Sub, within, 2)
            }
            7 => {
                let index = self.rng.i32(-1..=size.cast_signed());
                self.int(index)
            }
            8 => {
                let op = self.one_of(&[Add, Sub]);
                self.small(op, axis.id, axis.across)
            }
            9 => {
                let size = self.size(axis.image, axis.number);
                let (before, last) =
                    (self.b.binary_imm(Sub, axis.id, 1), self.b.binary_imm(Sub, size, 1));
                let natural = self.b.binary_imm(SMax, before, 0);
                self.b.binary(SMin, natural, last)
            }
            _ => {
                let (shifted, size) =
                    (self.b.binary_imm(Add, axis.id, 5), self.size(axis.image, axis.number));
                self.b.binary(SRem, shifted, size)
            }
        }
    }

    fn tapped(&mut self, axis: Axis) -> Value {
        let near = self.near(axis);
        axis.tap.map_or(near, |tap| self.small(Add, near, tap))
    }

    pub fn integer_coordinate(&mut self, axis: Axis) -> Value {
        let usual = self.tapped(axis);
        self.at_times_extreme(usual)
    }

    /// The sum may wrap. Different values stay different.
    pub fn at_times_far(&mut self, usual: Value) -> Value {
        if !self.one_in(20) {
            return usual;
        }
        let extreme = self.one_of(&EXTREME_INTEGERS);
        let extreme = self.int(extreme);
        self.b.binary(Add, usual, extreme)
    }

    fn at_times_extreme(&mut self, usual: Value) -> Value {
        let extreme = self.one_of(&EXTREME_INTEGERS);
        match self.rng.u32(..30) {
            0 => self.b.binary_imm(Mul, usual, extreme.into()),
            1 | 2 => {
                let (condition, extreme) = (self.condition(), self.int(extreme));
                self.b.select(condition, extreme, usual)
            }
            _ => self.at_times_far(usual),
        }
    }

    fn converted(&mut self, integer: Value) -> Value {
        let cast = if self.one_in(8) { CastOp::UnsignedToFloat } else { CastOp::SignedToFloat };
        self.b.cast(cast, integer, Type::F32)
    }

    fn with(&mut self, op: heddle_ir::BinaryOp, value: Value, choices: &[f32]) -> Value {
        let operand = self.one_of(choices);
        let operand = self.float(operand);
        self.b.binary(op, value, operand)
    }

    fn in_texels(&mut self, axis: Axis) -> Value {
        const SHIFTS: [f32; 9] = [0.5, 0.5, 0.5, -0.5, 1.0, -1.5, 0.25, 0.499_999_97, 0.999_999_9];
        const SCALES: [f32; 9] = [0.5, 0.25, 2.0, 1.0, 1.5, 0.37, 0.999, 3.1, -1.0];
        let is_converted_apart = axis.tap.is_some() && self.rng.bool();
        let integer = if is_converted_apart { self.near(axis) } else { self.tapped(axis) };
        let integer = self.at_times_far(integer);
        let whole = self.converted(integer);
        let place = match if axis.is_plain { self.rng.u32(..3) } else { self.rng.u32(..10) } {
            0 => whole,
            1 | 2 => self.with(FAdd, whole, &SHIFTS),
            3 => self.with(FMul, whole, &SCALES),
            4 | 5 => {
                let centre = self.with(FAdd, whole, &[0.5]);
                self.with(FMul, centre, &SCALES)
            }
            6 => {
                // The product is exact, so it may be fused or not.
                let scale = self.one_of(&[0.5, 1.0, 2.0]);
                let operands = [whole, self.float(scale), self.float(0.25)];
                self.b.push(Op::Ternary(TernaryOp::MulAdd), Type::F32, &operands)
            }
            7 => {
                let angle = self.one_of(&[0.02f32, 0.5, -1.0, 1.570_796_4, 3.0]);
                let across = self.converted(axis.across);
                let (along, sine) =
                    (self.with(FMul, whole, &[angle.cos()]), self.float(angle.sin()));
                let turned =
                    self.b.push(Op::Ternary(TernaryOp::Fma), Type::F32, &[across, sine, along]);
                self.with(FAdd, turned, &[0.5, 3.7, 20.0])
            }
            8 => {
                let noise = self.data(Type::F32);
                let flow = self.with(FMul, noise, &[0.004, 0.1]);
                self.b.binary(FAdd, whole, flow)
            }
            _ => {
                let scaled = self.with(FDiv, whole, &SCALES);
                self.b.unary(UnaryOp::Floor, scaled)
            }
        };
        let Some(tap) = axis.tap.filter(|_| is_converted_apart) else { return place };
        let tap = self.b.cast(CastOp::SignedToFloat, tap, Type::F32);
        self.b.binary(FAdd, place, tap)
    }

    pub fn float_coordinate(&mut self, axis: Axis, normalized: bool) -> Value {
        let mut place = self.in_texels(axis);
        if normalized {
            let size = self.images[axis.image].size[axis.number];
            place = if self.rng.bool() {
                self.with(FMul, place, &[1.0 / size as f32])
            } else {
                let size = self.size(axis.image, axis.number);
                let size = self.converted(size);
                self.b.binary(FDiv, place, size)
            };
            if self.one_in(3) {
                place = self.with(FAdd, place, &[-2.0, -1.0, -0.3, 0.6, 1.0, 7.0]);
            }
        }
        match self.rng.u32(..30) {
            0 => self.with(FAdd, place, &EXTREME_FLOATS),
            1 => self.with(FMul, place, &EXTREME_FLOATS),
            2..=4 => {
                let extreme = self.one_of(&EXTREME_FLOATS);
                let (condition, extreme) = (self.condition(), self.float(extreme));
                self.b.select(condition, extreme, place)
            }
            _ => place,
        }
    }
}
