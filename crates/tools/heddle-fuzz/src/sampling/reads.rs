//! Reads: single ones, rows and squares of taps, and those that only some work-items make.

use heddle_ir::BinaryOp::*;
use heddle_ir::image::{Descriptor, Encoding, Field, ImageOp, Lookup, Sampler};
use heddle_ir::{CastOp, IntCmp, Op, Type, Value};

use super::choices;
use super::coordinates::Axis;
use super::draft::{Channels, Draft, SOURCES};

/// What the taps of one filter share.
#[derive(Clone)]
struct Source {
    image: usize,
    handle: Value,
    sampler: Value,
    normalized: bool,
    axes: u8,
    lookup: Lookup,
    is_transposed: bool,
    is_plain: bool,
    /// The channels that are read. The others are left zero.
    channels: Vec<u8>,
}

impl Draft<'_> {
    /// The image itself, a level of it, or a choice of two, which cannot be traced.
    fn some_handle(&mut self, image: usize) -> Value {
        let handle = self.handle(image);
        match self.rng.u32(..10) {
            0 => {
                let (condition, other) = (self.condition(), self.handle(2 - image / 2 * 2));
                self.b.select(condition, handle, other)
            }
            1 if image == 0 => {
                let condition = self.condition();
                let level = self.b.cast(CastOp::ZExt, condition, Type::I64);
                self.b.offset(handle, level, size_of::<Descriptor>() as i64)
            }
            _ => handle,
        }
    }

    fn source(&mut self) -> Source {
        let (image, operand) = (self.rng.usize(..SOURCES), choices::sampler_operand(self.rng));
        let sampler = match self.rng.u32(..24) {
            0 => self.argument(operand.cast_signed(), Type::I32),
            1..6 => {
                let wide = self.argument(operand.cast_signed(), Type::I64);
                self.b.cast(CastOp::Trunc, wide, Type::I32)
            }
            _ => self.constant(operand.cast_signed()),
        };
        let axes = if self.one_in(4) { self.rng.u8(1..=3) } else { self.grid.dimensions as u8 };
        let lookup = match self.rng.u32(..8) {
            0 if axes == 2 => Lookup::Corner(self.rng.u8(..4)),
            0..5 => Lookup::Float,
            _ => Lookup::Integer,
        };
        Source {
            image,
            handle: self.some_handle(image),
            sampler,
            normalized: Sampler::named(operand, self.images[image].kind.sampler).normalized,
            axes,
            lookup,
            is_transposed: self.one_in(8),
            is_plain: self.rng.bool(),
            channels: self.one_of(&[&[0, 1, 2, 3][..], &[0, 1, 2, 3], &[0], &[3, 1]]).to_vec(),
        }
    }

    /// The operands of a read, with these distances along the first two axes.
    fn operands(&mut self, source: &Source, taps: [Option<Value>; 2]) -> Vec<Value> {
        let [x, y, z] = self.ids;
        let ids = if source.is_transposed { [y, x, z] } else { [x, y, z] };
        let axis = |number: usize| Axis {
            image: source.image,
            number,
            id: ids[number],
            across: ids[usize::from(number == 0)],
            tap: taps.get(number).copied().flatten(),
            is_plain: source.is_plain,
        };
        let layer =
            if self.one_in(3) { self.integer_coordinate(axis(2)) } else { self.constant(0) };
        let mut operands = vec![source.handle, source.sampler, layer];
        operands.extend((0..source.axes.into()).map(|number| match source.lookup {
            Lookup::Integer => self.integer_coordinate(axis(number)),
            _ => self.float_coordinate(axis(number), source.normalized),
        }));
        operands
    }

    fn tap(&mut self, source: &Source, taps: [Option<Value>; 2]) -> Channels {
        let (operands, mut channels) = (self.operands(source, taps), [self.constant(0); 4]);
        for &channel in &source.channels {
            let op = ImageOp::Read { axes: source.axes, lookup: source.lookup, channel };
            channels[usize::from(channel)] = self.b.push(Op::Image(op), Type::I32, &operands);
        }
        let may_be =
            |image: usize| source.handle != self.handle(source.image) || image == source.image;
        if (0..SOURCES).any(|image| may_be(image) && self.holds_floats(image)) {
            return channels.map(|channel| self.with_one_nan(channel));
        }
        channels
    }

    pub fn holds_floats(&self, image: usize) -> bool {
        matches!(self.images[image].kind.format.encoding, Encoding::Half | Encoding::Float)
    }

    /// Turns every NaN into the same one, since which NaN an operation gives is not specified.
    pub fn with_one_nan(&mut self, bits: Value) -> Value {
        let magnitude = self.b.binary_imm(And, bits, i32::MAX.into());
        let is_nan = self.b.compare_imm(IntCmp::UGt, magnitude, 0x7f80_0000);
        let nan = self.constant(0x7fc0_0000);
        self.b.select(is_nan, nan, bits)
    }

    /// Any bit of any tap shows in the result.
    fn add_tap(&mut self, source: &Source, taps: [Option<Value>; 2], sums: Channels) -> Channels {
        let channels = self.tap(source, taps);
        std::array::from_fn(|channel| {
            let scaled = self.b.binary_imm(Mul, sums[channel], 31);
            self.b.binary(Add, scaled, channels[channel])
        })
    }

    /// The first and the last tap. Work-items may differ in how many they take.
    fn reach(&mut self) -> [Value; 2] {
        let (first, last) = self.one_of(&[(-1, 1), (-2, 2), (0, 1), (-3, 0)]);
        if self.one_in(5) {
            return [self.int(first), self.b.binary_imm(And, self.ids[0], 1)];
        }
        [self.int(first), self.int(last)]
    }

    /// What some reads of one image give.
    pub fn filter(&mut self) -> Channels {
        let (source, zeros) = (&self.source(), [self.constant(0); 4]);
        if self.one_in(6) {
            let field = self.one_of(&Field::ALL[1..]);
            let value = self.field(source.handle, field);
            let cast = if field.ty() == Type::I64 { CastOp::Trunc } else { CastOp::Bitcast };
            let word =
                if field.ty() == Type::I32 { value } else { self.b.cast(cast, value, Type::I32) };
            self.keep(word);
        }
        match self.rng.u32(..8) {
            0 => (-1..=1).fold(zeros, |sums, distance| {
                let taps = [distance, -distance].map(|distance| Some(self.constant(distance)));
                self.add_tap(source, taps, sums)
            }),
            1 => {
                let (reach, axis) = (self.reach(), self.rng.usize(..2));
                self.repeat(reach, zeros, |this, tap, sums| {
                    this.add_tap(source, [0, 1].map(|it| (it == axis).then_some(tap)), sums)
                })
            }
            2 => {
                let (rows, columns) = ([self.int(-1), self.int(0)], self.reach());
                self.repeat(rows, zeros, |this, row, sums| {
                    this.repeat(columns, sums, |this, column, sums| {
                        this.add_tap(source, [Some(column), Some(row)], sums)
                    })
                })
            }
            3 => {
                let condition = self.condition();
                self.under(condition, zeros, |this| this.tap(source, [None; 2]))
            }
            _ => self.tap(source, [None; 2]),
        }
    }
}
