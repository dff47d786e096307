//! Finds the texels that one coordinate names.

use heddle_ir::BinaryOp::*;
use heddle_ir::image::{Edge, FLOAT_REACH, Filter, Kind, Sampler};
use heddle_ir::{Flags, IntCmp, Op, Type, UnaryOp, Value};

use super::emitter::Emitter;
use super::whole::{Whole, whole_coordinate};

/// Two neighbouring texels of up to this many bytes are read with one load for each lane.
const WIDEST_PAIRED: u32 = 8;

/// A texel along one axis.
#[derive(Clone, Copy)]
pub struct Tap {
    /// Always within the image.
    pub index: Value,
    /// If this holds, the texel is the one after `index`, which is within the image too.
    pub takes_next: Option<Value>,
    /// False if the border takes its place.
    pub is_inside: Value,
    /// Its share of the result, if it is blended.
    pub weight: Option<Value>,
}

impl Emitter<'_, '_> {
    /// For an index that is known to be within the image.
    pub fn sure_tap(&mut self, index: Value) -> Tap {
        Tap { index, takes_next: None, is_inside: self.b.bool(true), weight: None }
    }

    /// On an axis of `size` texels.
    pub fn integer_tap(&mut self, size: Value, edge: Edge, index: Value) -> Tap {
        let (natural, last) = (self.b.binary_imm(SMax, index, 0), self.b.binary_imm(Sub, size, 1));
        let clamped = self.b.binary(SMin, natural, last);
        match edge {
            _ if self.b.function.bits_of(index) == Some(0) => self.sure_tap(index),
            Edge::Border => Tap { is_inside: self.is_below(index, size), ..self.sure_tap(clamped) },
            _ => self.sure_tap(clamped),
        }
    }

    pub fn is_below(&mut self, index: Value, size: Value) -> Value {
        self.b.push_with(Op::IntCmp(IntCmp::ULt), Type::I1, &[index, size], Flags::LIKELY)
    }

    pub fn nearest_tap(&mut self, axis: usize, sampler: Sampler, coordinate: Value) -> Tap {
        let (edge, reach) = (sampler.edges[axis], self.reach(axis));
        if !sampler.normalized
            && let Some(whole) = whole_coordinate(self.b, coordinate)
        {
            return self.integer_tap(reach, edge, whole.floor);
        }
        let place = self.in_texels(axis, sampler, coordinate);
        let (end, last) = (self.as_float(reach), self.b.binary_imm(Sub, reach, 1));
        let index = match edge {
            Edge::Border => {
                let place = self.between(place, -1.0, end);
                let floor = self.b.unary(UnaryOp::Floor, place);
                let index = self.truncated(floor);
                return self.integer_tap(reach, edge, index);
            }
            Edge::Wrap => {
                let place = self.between(place, 0.0, end);
                let index = self.truncated(place);
                self.wrapped(index, reach)
            }
            _ => {
                let last = self.as_float(last);
                let place = self.between(place, 0.0, last);
                self.truncated(place)
            }
        };
        self.sure_tap(index)
    }

    pub fn linear_taps(&mut self, axis: usize, sampler: Sampler, coordinate: Value) -> [Tap; 2] {
        let (edge, reach) = (sampler.edges[axis], self.reach(axis));
        if !sampler.normalized
            && let Some(Whole { floor, fraction: 0.5 }) = whole_coordinate(self.b, coordinate)
        {
            return self.taps_at_centre(reach, edge, floor);
        }
        let (centre, end) = (self.in_texels(axis, sampler, coordinate), self.as_float(reach));
        let place = self.with_float(FSub, centre, 0.5);
        let mut place = self.between(place, -1.0, end);
        if sampler.filter == Filter::Coarse {
            let steps = self.with_float(FMul, place, 256.0);
            let steps = self.with_float(FAdd, steps, 0.5);
            let steps = self.b.unary(UnaryOp::Floor, steps);
            place = self.with_float(FMul, steps, 1.0 / 256.0);
        }
        let (floor, one) = (self.b.unary(UnaryOp::Floor, place), self.float(1.0));
        let (first, fraction) = (self.truncated(floor), self.b.binary(FSub, place, floor));
        let (second, rest) = (self.b.binary_imm(Add, first, 1), self.b.binary(FSub, one, fraction));
        let taps = [(first, rest), (second, fraction)].map(|(index, weight)| {
            let tap = if edge == Edge::Wrap {
                let index = self.wrapped(index, reach);
                self.sure_tap(index)
            } else {
                self.integer_tap(reach, edge, index)
            };
            Tap { weight: Some(weight), ..tap }
        });
        let Kind { format, is_wide, .. } = self.kind;
        if axis == 0 && edge != Edge::Wrap && is_wide && format.bytes() <= WIDEST_PAIRED {
            return self.paired(taps, reach);
        }
        taps
    }

    /// For a coordinate at a texel's centre. The second texel has weight zero but is still read,
    /// since an infinity there makes the result a NaN in `heddle-image` too.
    fn taps_at_centre(&mut self, reach: Value, edge: Edge, index: Value) -> [Tap; 2] {
        let near = self.b.binary_imm(SMax, index, -1);
        let first = self.b.binary(SMin, near, reach);
        let second = self.b.binary_imm(Add, first, 1);
        [(first, 1.0), (second, 0.0)].map(|(index, weight)| Tap {
            weight: Some(self.float(weight)),
            ..self.integer_tap(reach, edge, index)
        })
    }

    /// The same texels, read as two that are neighbours even at the ends of a row.
    fn paired(&mut self, taps: [Tap; 2], reach: Value) -> [Tap; 2] {
        let last_pair = self.b.binary_imm(Sub, reach, 2);
        let index = self.b.binary(SMin, taps[0].index, last_pair);
        taps.map(|tap| Tap {
            index,
            takes_next: Some(self.b.compare(IntCmp::SGt, tap.index, index)),
            ..tap
        })
    }

    fn reach(&mut self, axis: usize) -> Value {
        self.b.binary_imm(UMin, self.fields.size(axis), FLOAT_REACH.into())
    }

    /// For an index from -1 to `reach + 1`.
    fn wrapped(&mut self, index: Value, reach: Value) -> Value {
        let (last, zero) = (self.b.binary_imm(Sub, reach, 1), self.b.int(Type::I32, 0));
        let is_past = self.b.compare(IntCmp::SGe, index, reach);
        let index = self.b.select(is_past, zero, index);
        self.b.binary(UMin, index, last)
    }

    fn in_texels(&mut self, axis: usize, sampler: Sampler, coordinate: Value) -> Value {
        let fraction = match sampler.edges[axis] {
            _ if !sampler.normalized => return coordinate,
            Edge::Wrap => {
                let whole = self.b.unary(UnaryOp::Floor, coordinate);
                self.b.binary(FSub, coordinate, whole)
            }
            Edge::Mirror => {
                let half = self.with_float(FMul, coordinate, 0.5);
                let periods = self.b.unary(UnaryOp::RoundEven, half);
                let start = self.with_float(FMul, periods, 2.0);
                let signed = self.b.binary(FSub, coordinate, start);
                self.b.unary(UnaryOp::FAbs, signed)
            }
            _ => coordinate,
        };
        let reach = self.reach(axis);
        let reach = self.as_float(reach);
        self.b.binary(FMul, fraction, reach)
    }
}
