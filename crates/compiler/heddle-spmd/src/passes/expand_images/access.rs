//! Reads and writes texels.

use heddle_ir::BinaryOp::*;
use heddle_ir::image::{Edge, Field, Filter, Lookup, Sampler};
use heddle_ir::{Access, CastOp, Flags, FloatCmp, Op, Space, Type, Value};

use super::axis::Tap;
use super::emitter::{Channels, Emitter};
use super::texel::TexelWords;

/// Programs do write what they read as a texture, so texels are not taken to be constant.
const TEXELS: Access = Access::plain(Space::Global, 1);

/// A texel as it was read. All bits of the border's are zero.
struct Fetched {
    words: TexelWords,
    is_inside: Value,
}

impl Emitter<'_, '_> {
    /// `sampler` is the one in effect.
    pub fn read(
        &mut self,
        sampler: Sampler,
        lookup: Lookup,
        layer: Value,
        coordinates: &[Value],
    ) -> Channels {
        let zero = self.b.int(Type::I32, 0);
        let first = self.sure_tap(zero);
        let mut taps = [
            [first; 2],
            [first; 2],
            [self.integer_tap(self.fields.size(2), Edge::Clamp, layer); 2],
        ];
        for (axis, &coordinate) in coordinates.iter().enumerate() {
            taps[axis] = match lookup {
                Lookup::Integer => {
                    [self.integer_tap(self.fields.size(axis), sampler.edges[axis], coordinate); 2]
                }
                Lookup::Float if sampler.filter == Filter::Nearest => {
                    [self.nearest_tap(axis, sampler, coordinate); 2]
                }
                _ => self.linear_taps(axis, sampler, coordinate),
            };
        }
        let corner = |number: u8| [0, 1, 2].map(|axis| taps[axis][usize::from(number >> axis & 1)]);
        match lookup {
            Lookup::Corner(number) => self.single(sampler, corner(number)),
            _ if sampler.filter == Filter::Nearest => self.single(sampler, corner(0)),
            _ => self.blend(sampler, &Vec::from_iter((0..1 << coordinates.len()).map(corner))),
        }
    }

    fn single(&mut self, sampler: Sampler, taps: [Tap; 3]) -> Channels {
        let texel = self.fetch(taps);
        let channels = self.decode(&texel.words);
        if !sampler.coloured_border {
            return channels;
        }
        self.each_channel(|this, channel, _| {
            this.b.select(texel.is_inside, channels[channel], this.fields.border[channel])
        })
    }

    fn blend(&mut self, sampler: Sampler, corners: &[[Tap; 3]]) -> Channels {
        let weighted = corners.iter().map(|&taps| {
            let weights: Vec<Value> = taps.iter().filter_map(|tap| tap.weight).collect();
            (self.fetch(taps), self.combine(FMul, &weights))
        });
        let (weighted, zero): (Vec<(Fetched, Value)>, _) = (weighted.collect(), self.float(0.0));
        let shares =
            weighted.iter().map(|(texel, weight)| self.b.select(texel.is_inside, zero, *weight));
        let shares: Vec<Value> = shares.collect();
        let in_border = self.combine(FAdd, &shares);
        self.each_channel(|this, channel, bits| {
            let terms = weighted.iter().map(|(texel, weight)| {
                let unscaled = this.unscaled(bits, &texel.words);
                this.b.binary(FMul, *weight, unscaled)
            });
            let terms: Vec<Value> = terms.collect();
            let sum = this.combine(FAdd, &terms);
            let value = this.scaled(bits, sum);
            if !sampler.coloured_border {
                return value;
            }
            let colour = this.bits_as(this.fields.border[channel], Type::F32);
            let tint = this.b.binary(FMul, in_border, colour);
            let tinted = this.b.binary(FAdd, value, tint);
            let touches_border = this.test(FloatCmp::OGt, in_border, zero);
            this.b.select(touches_border, tinted, value)
        })
    }

    fn fetch(&mut self, taps: [Tap; 3]) -> Fetched {
        let is_inside = self.combine(And, &taps.map(|tap| tap.is_inside));
        let (address, zero) = (self.address(taps.map(|tap| tap.index)), self.b.int(Type::I32, 0));
        let bytes = self.kind.format.bytes();
        let words = (0..bytes).step_by(4).map(|offset| {
            let mut word = self.word(address, offset);
            if let Some(takes_next) = taps[0].takes_next {
                let next = self.word(address, offset + bytes);
                word = self.b.select(takes_next, next, word);
            }
            self.b.select(is_inside, word, zero)
        });
        Fetched { words: words.collect(), is_inside }
    }

    fn word(&mut self, texel: Value, offset: u32) -> Value {
        let (place, ty) = (self.b.offset_imm(texel, offset.into()), self.stored_word());
        let stored = *self.loaded.entry(place).or_insert_with(|| self.b.load(ty, place, TEXELS));
        self.b.resize(CastOp::ZExt, stored, Type::I32)
    }

    /// `operands` are those after the image. A write has no result, so it gives zeros.
    pub fn write(&mut self, operands: &[Value]) -> Channels {
        let (coordinates, channels) = operands[1..].split_at(operands.len() - 5);
        let zero = self.b.int(Type::I32, 0);
        let mut place = [zero, zero, operands[0]];
        place[..coordinates.len()].copy_from_slice(coordinates);
        let tests = [0, 1, 2].map(|axis| match [place[axis], self.fields.size(axis)] {
            [index, _] if index == zero => self.b.bool(true),
            [index, size] => self.is_below(index, size),
        });
        let (is_inside, after) = (self.combine(And, &tests), self.b.function.add_block());
        let words = self.encode(channels);
        self.b.continue_if(is_inside, after);
        let address = self.address(place);
        for (index, word) in (0..).zip(words) {
            let place = self.b.offset_imm(address, 4 * index);
            let stored = self.b.resize(CastOp::ZExt, word, self.stored_word());
            self.b.store(place, stored, TEXELS);
        }
        self.b.continue_in(after);
        [zero; 4]
    }

    /// A texel of fewer than four bytes is a narrower word in memory.
    fn stored_word(&self) -> Type {
        Type::int(8 * self.kind.format.bytes().min(4)).expect("a texel's size is a power of two")
    }

    /// In a small image the distance is worked out in 32 bits, which gathers take as they are.
    fn address(&mut self, place: [Value; 3]) -> Value {
        let ty = if self.kind.is_small { Type::I32 } else { Type::I64 };
        let texel_bytes = self.b.int(Type::I64, self.kind.format.bytes().into());
        let steps =
            [texel_bytes, self.fields.get(Field::RowPitch), self.fields.get(Field::SlicePitch)];
        let terms = [2, 1, 0].map(|axis| {
            let [index, step] =
                [place[axis], steps[axis]].map(|it| self.b.resize(CastOp::SExt, it, ty));
            self.b.binary(Mul, index, step)
        });
        let mut distance = self.combine(Add, &terms);
        if self.kind.is_small {
            let extend = Op::Cast(CastOp::SExt);
            distance = self.b.push_with(extend, Type::I64, &[distance], Flags::FAR_FROM_WRAP);
        }
        self.b.offset(self.fields.get(Field::Texels), distance, 1)
    }

    /// From the first to the last.
    fn combine(&mut self, op: heddle_ir::BinaryOp, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |all, &value| self.b.binary(op, all, value))
    }
}
