//! Gives a value in the form that its user needs: as scalars, as vectors or as addresses.

use heddle_ir::{Args, BinaryOp, CastOp, Op, Type, Value};

use super::Vectorizer;
use super::gang::Segment;
use super::held::Held;
use crate::analysis::Shape;

impl Vectorizer<'_, '_> {
    fn held(&mut self, value: Value) -> Held {
        let inst = &self.code.function[value];
        if inst.op.is_constant() {
            return Held::uniform(self.b.function.intern(inst.op.clone(), inst.ty));
        }
        self.held[value].clone().expect("a value is emitted before its uses")
    }

    pub(super) fn define_affine(&mut self, value: Value, first: Value) {
        self.held[value] = Some(Held::in_shape(self.code.shape(value), [first][..].into()));
    }

    /// Defines a value that was computed for each part. In a gang of one, that is uniform.
    pub(super) fn define_parts(&mut self, value: Value, parts: Args) {
        self.held[value] = Some(Held::in_shape(self.code.shape(value), parts));
    }

    /// The types of the registers that hold a value of this shape.
    pub(super) fn register_types(&self, ty: Type, shape: Shape) -> Vec<Type> {
        match (shape.x(), shape.y()) {
            (None, _) => vec![ty.with_lanes(self.gang.width()); self.gang.parts()],
            (Some(_), None) => vec![ty; self.gang.rows() as usize],
            (Some(_), Some(_)) => vec![ty],
        }
    }

    /// The registers that hold a value in a shape that is at least as general as its own.
    pub(super) fn registers(&mut self, value: Value, shape: Shape) -> Args {
        match (shape.x(), shape.y()) {
            (None, _) => self.parts(value),
            (Some(_), None) => (0..self.gang.rows()).map(|row| self.row(value, row)).collect(),
            (Some(_), Some(_)) => [self.row(value, 0)][..].into(),
        }
    }

    /// An integer or a pointer moved by a constant.
    pub(super) fn moved(&mut self, scalar: Value, by: i64) -> Value {
        match self.b.ty(scalar) {
            _ if by == 0 => scalar,
            Type::PTR => self.b.offset_imm(scalar, by),
            _ => self.b.binary_imm(BinaryOp::Add, scalar, by),
        }
    }

    /// An affine value in the first lane of a row.
    pub(super) fn row(&mut self, value: Value, row: u32) -> Value {
        self.first_lane(value, Segment { x: 0, row })
    }

    /// A value in the first lane of a segment.
    pub(super) fn first_lane(&mut self, value: Value, segment: Segment) -> Value {
        match self.held(value) {
            Held::Rows { firsts, x, y } => {
                let first = firsts[if y.is_some() { 0 } else { segment.row as usize }];
                let down = y.unwrap_or(0).wrapping_mul(segment.row.into());
                self.moved(first, down.wrapping_add(x.wrapping_mul(segment.x.into())))
            }
            Held::Parts(parts) => {
                let (part, lane) = self.gang.locate(segment);
                self.slice(parts[part], lane, 1)
            }
        }
    }

    pub(super) fn parts(&mut self, value: Value) -> Args {
        (0..self.gang.parts()).map(|part| self.part(value, part)).collect()
    }

    /// A value as a vector.
    pub(super) fn part(&mut self, value: Value, part: usize) -> Value {
        let gang = self.gang;
        let (x, y) = match self.held(value) {
            Held::Parts(parts) => return parts[part],
            Held::Rows { x, y, .. } => (x, y),
        };
        if gang.width() == 1 {
            return self.first_lane(value, gang.first_segment(part));
        }
        // All parts start from the same broadcast, and differ by a constant vector.
        let start = gang.first_segment(part);
        let firsts = match y {
            Some(_) => {
                let first = self.row(value, 0);
                self.splat(first, gang.width())
            }
            None => {
                let rows: Args = gang.segments(part).map(|s| self.row(value, s.row)).collect();
                let rows: Args = rows.iter().map(|&row| self.splat(row, gang.row_width)).collect();
                self.concatenate(&rows)
            }
        };
        let step = |lane: u32| {
            let (across, down) =
                (start.x + lane % gang.row_width, start.row + lane / gang.row_width);
            x.wrapping_mul(across.into()).wrapping_add(y.unwrap_or(0).wrapping_mul(down.into()))
        };
        if (0..gang.width()).all(|lane| step(lane) == 0) {
            return firsts;
        }
        let ty = self.b.ty(firsts);
        if ty.element() == Type::PTR {
            let steps = self.lane_constants(Type::I64.with_lanes(ty.lanes), step);
            self.b.offset(firsts, steps, 1)
        } else {
            let steps = self.lane_constants(ty, step);
            self.b.binary(BinaryOp::Add, firsts, steps)
        }
    }

    /// The scalar that all lanes of a part share, if they do.
    pub(super) fn shared_by_part(&mut self, value: Value, part: usize) -> Option<Value> {
        let shape = self.code.shape(value);
        let same = shape.x() == Some(0) && (shape.y() == Some(0) || self.gang.part_rows == 1);
        (same || self.gang.width() == 1)
            .then(|| self.first_lane(value, self.gang.first_segment(part)))
    }

    /// The addresses of a part, as one scalar base and narrow indices wherever possible, since
    /// that is what a gather instruction takes.
    pub(super) fn addresses(&mut self, pointer: Value, bytes: i64, part: usize) -> Value {
        let function = self.code.function;
        let mut steps = Vec::new();
        let mut root = pointer;
        let base = loop {
            if let Some(base) = self.shared_by_part(root, part) {
                break base;
            }
            let Op::Offset(scale) = function[root].op else {
                let addresses = self.part(pointer, part);
                return self.b.offset_imm(addresses, bytes);
            };
            steps.push((function[root].args[1], scale));
            root = function[root].args[0];
        };
        let mut base = self.b.offset_imm(base, bytes);
        let mut varying = Vec::new();
        for (index, scale) in steps {
            match self.shared_by_part(index, part) {
                Some(index) => base = self.b.offset(base, index, scale),
                None => varying.push((index, scale)),
            }
        }
        varying.into_iter().fold(base, |base, (index, scale)| {
            let index = match function[index].op {
                Op::Cast(CastOp::SExt) => {
                    let narrow = self.part(function[index].args[0], part);
                    self.b.cast(CastOp::SExt, narrow, Type::I64)
                }
                _ => self.part(index, part),
            };
            self.b.offset(base, index, scale)
        })
    }
}
