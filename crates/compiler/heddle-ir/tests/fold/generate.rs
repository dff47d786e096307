//! Makes seeded expressions, leaning toward the shapes that folds look for.

use heddle_ir::BinaryOp::{self, *};
use heddle_ir::{
    Builder, CastOp, Flags, Function, IntCmp, Op, Query, Terminator, Type, UnaryOp, Value,
};

pub const TESTS: [IntCmp; 10] = {
    use IntCmp::*;
    [Eq, Ne, ULt, ULe, UGt, UGe, SLt, SLe, SGt, SGe]
};

const OPERATIONS: [BinaryOp; 22] = [
    Add, Add, Add, Add, Sub, Mul, Mul, UDiv, SDiv, URem, SRem, And, And, Or, Xor, Shl, LShr, AShr,
    UMin, UMax, SMin, SMax,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Mostly `i8`, all of it from one input.
    Byte,
    /// Every integer type, and addresses.
    Wide,
}

impl Profile {
    pub fn most_rows(self) -> usize {
        if self == Profile::Byte { 256 } else { 64 }
    }

    /// Each as often as it should be chosen.
    fn types(self) -> &'static [Type] {
        use Type as T;
        match self {
            Profile::Byte => &[T::I1, T::I8, T::I8, T::I8, T::I8, T::I16],
            Profile::Wide => {
                &[T::I1, T::I8, T::I16, T::I32, T::I32, T::I32, T::I64, T::I64, T::I128]
            }
        }
    }
}

pub fn expression(profile: Profile, seed: u64) -> Function {
    let mut rng = fastrand::Rng::with_seed(seed);
    let lanes = if rng.u32(..8) == 0 { 4 } else { 1 };
    let params: &[Type] = match profile {
        Profile::Byte => &[Type::I8],
        Profile::Wide => &[Type::I32, Type::I32, Type::I64, Type::I128, Type::PTR],
    };
    let mut function = Function::new("generated", params, Type::VOID);
    let b = Builder::new(&mut function, Function::ENTRY);
    let mut generator = Generator { b, rng, profile, lanes, made: Vec::new() };
    let (ty, depth) = (generator.any_type(), generator.rng.u32(2..5));
    let root = match generator.rng.u32(..12) {
        0 | 1 if profile == Profile::Wide && lanes == 1 => generator.address(depth),
        2 => {
            let op = generator.pick(&[CastOp::SignedToFloat, CastOp::UnsignedToFloat]);
            let number = generator.value(ty, depth);
            generator.b.cast(op, number, Type::F32)
        }
        3 | 4 => generator.comparison(depth),
        _ => generator.operation(ty, depth),
    };
    function.result = function[root].ty;
    function[Function::ENTRY].terminator = Terminator::Return(Some(root));
    function
}

struct Generator<'f> {
    b: Builder<'f>,
    rng: fastrand::Rng,
    profile: Profile,
    lanes: u32,
    /// Values to use again, since many folds need an operand twice.
    made: Vec<Value>,
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn any_type(&mut self) -> Type {
        self.pick(self.profile.types()).with_lanes(self.lanes)
    }

    fn constant(&mut self, ty: Type) -> Value {
        let power = 1i64 << self.rng.u32(..ty.bits().min(64));
        let number = match self.rng.u32(..10) {
            0..3 => self.rng.i64(-2..9),
            3 | 4 => self.pick(&[3, 4, 7, 8, 15, 16, 24, 31, 32, 63, 64]),
            5 => power,
            6 => power.wrapping_sub(1),
            7 => power.wrapping_neg(),
            8 => self.rng.i64(-128..128),
            _ => self.pick(&[i64::MIN, i64::MAX, i32::MIN.into(), i32::MAX.into(), 16383, -16384]),
        };
        self.b.int(ty, number)
    }

    fn value(&mut self, ty: Type, depth: u32) -> Value {
        let earlier: Vec<_> = self.made.iter().copied().filter(|&v| self.b.ty(v) == ty).collect();
        let value = match self.rng.u32(..20) {
            0..3 if !earlier.is_empty() => return self.pick(&earlier),
            3 => return self.constant(ty),
            4 if self.rng.u32(..4) == 0 => return self.b.function.undef(ty),
            5..8 if ty.bits() > 1 => self.digits(ty),
            _ if depth == 0 => self.input(ty),
            _ => self.operation(ty, depth),
        };
        self.made.push(value);
        value
    }

    fn input(&mut self, ty: Type) -> Value {
        let position = Query::Position(0, self.pick(&[5, 8, 32]));
        let scalar = match (self.profile, self.rng.usize(..6)) {
            (Profile::Byte, _) => self.b.function.params()[0],
            (Profile::Wide, index @ 0..4) => self.b.function.params()[index],
            (Profile::Wide, 4) => self.b.query(position),
            (Profile::Wide, _) => self.b.query(Query::GangLane),
        };
        let value = match self.lanes {
            1 => scalar,
            lanes => self.b.push(Op::Splat, self.b.ty(scalar).with_lanes(lanes), &[scalar]),
        };
        self.resize(value, ty)
    }

    /// Like an id, `row * 2^k + column`, though the column does not always fit.
    fn digits(&mut self, ty: Type) -> Value {
        let bit = self.rng.u32(1..6);
        let mask = (1 << (bit + self.pick(&[0, 0, 0, 1]))) - 1;
        let [row, column] = [(); 2].map(|()| self.input(ty));
        let [factor, mask] = [1 << bit, mask].map(|number| self.b.int(ty, number));
        let (high, low) = (self.binary(Mul, row, factor), self.binary(And, column, mask));
        let op = self.pick(&[Add, Add, Or]);
        self.binary(op, high, low)
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Value {
        match self.rng.u32(..20) {
            0..12 if ty.bits() == 1 => self.comparison(depth),
            0..13 => {
                let (op, a) = (self.pick(&OPERATIONS), self.value(ty, depth - 1));
                let b = match self.rng.u32(..3) {
                    0 => self.value(ty, depth - 1),
                    _ if matches!(op, Shl | LShr | AShr) => self.b.int(ty, self.rng.i64(0..9)),
                    _ => self.constant(ty),
                };
                self.binary(op, a, b)
            }
            13..17 => {
                let from = self.any_type();
                let operand = self.value(from, depth - 1);
                self.resize(operand, ty)
            }
            17 if ty.bits() > 1 => {
                let op =
                    self.pick(&[UnaryOp::PopCount, UnaryOp::LeadingZeros, UnaryOp::TrailingZeros]);
                let operand = self.value(ty, depth - 1);
                self.b.unary(op, operand)
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.operand(ty, depth - 1));
                let test = self.pick(&TESTS);
                let condition = match self.rng.u32(..4) {
                    0 => self.b.compare(test, a, b),
                    1 => self.b.compare(test, b, a),
                    _ => self.value(Type::I1.with_lanes(self.lanes), depth - 1),
                };
                self.b.select(condition, a, b)
            }
        }
    }

    fn operand(&mut self, ty: Type, depth: u32) -> Value {
        if self.rng.u32(..3) == 0 { self.constant(ty) } else { self.value(ty, depth) }
    }

    fn comparison(&mut self, depth: u32) -> Value {
        let (test, ty) = (self.pick(&TESTS), self.any_type());
        let (a, b) = (self.value(ty, depth - 1), self.operand(ty, depth - 1));
        self.b.compare(test, a, b)
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let flags = if matches!(op, Add | Sub | Mul | Shl) { self.flags() } else { Flags::empty() };
        self.b.push_with(Op::Binary(op), self.b.ty(a), &[a, b], flags)
    }

    fn flags(&mut self) -> Flags {
        let (none, nsw, nuw) = (Flags::empty(), Flags::NO_SIGNED_WRAP, Flags::NO_UNSIGNED_WRAP);
        self.pick(&[none, none, none, none, nsw, nsw, nuw, nsw | nuw])
    }

    fn resize(&mut self, value: Value, to: Type) -> Value {
        let (op, flags) = match self.b.ty(value).bits() {
            bits if bits == to.bits() => return value,
            bits if bits > to.bits() && self.rng.u32(..4) == 0 => (CastOp::Trunc, self.flags()),
            bits if bits > to.bits() => (CastOp::Trunc, Flags::empty()),
            _ if self.rng.u32(..8) == 0 => (CastOp::SExt, Flags::FAR_FROM_WRAP),
            _ => (self.pick(&[CastOp::SExt, CastOp::ZExt]), Flags::empty()),
        };
        self.b.push_with(Op::Cast(op), to, &[value], flags)
    }

    fn address(&mut self, depth: u32) -> Value {
        if depth == 0 {
            return self.b.function.params()[4];
        }
        let index = match self.rng.u32(..3) {
            0 => self.operand(Type::I64, 1),
            1 => self.constant(Type::I64),
            _ => {
                let sum = self.sum(depth);
                self.b.push_with(Op::Cast(CastOp::SExt), Type::I64, &[sum], Flags::FAR_FROM_WRAP)
            }
        };
        let (base, scale) = (self.address(depth / 2), self.pick(&[0, 1, 1, 4, -12]));
        self.b.offset(base, index, scale)
    }

    /// An index with constants among its terms.
    fn sum(&mut self, depth: u32) -> Value {
        if depth == 0 {
            return self.input(Type::I32);
        }
        let (op, a) = (self.pick(&[Add, Add, Add, Sub, Mul]), self.sum(depth - 1));
        let is_constant = op == Mul || self.rng.bool();
        let b = if is_constant { self.constant(Type::I32) } else { self.sum(depth - 1) };
        self.binary(op, a, b)
    }
}
