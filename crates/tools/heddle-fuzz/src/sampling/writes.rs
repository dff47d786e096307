//! A kernel's body: a guard, some filters, and a write to a texel that is the work-item's own.

use heddle_ir::BinaryOp::*;
use heddle_ir::image::{ImageOp, Lookup};
use heddle_ir::{CastOp, IntCmp, Op, Type, Value};

use super::coordinates::EXTREME_FLOATS;
use super::draft::{Channels, Draft, SOURCES};

const TARGET: usize = SOURCES;

pub fn body(draft: &mut Draft) {
    let zeros = [draft.constant(0); 4];
    let guarded = |draft: &mut Draft, work: &dyn Fn(&mut Draft) -> Channels| match draft.guard() {
        Some(guard) => draft.under(guard, zeros, |draft| work(draft)),
        None => work(draft),
    };
    if draft.one_in(8) {
        let channels = guarded(draft, &|draft| draft.filters());
        draft.b.push(Op::Barrier, Type::VOID, &[]);
        guarded(draft, &|draft| draft.output(channels));
    } else {
        guarded(draft, &|draft| {
            let channels = draft.filters();
            draft.output(channels)
        });
    }
}

impl Draft<'_> {
    /// Such as `x < width && y < height`.
    fn guard(&mut self) -> Option<Value> {
        let (image, test) = (self.one_of(&[0, TARGET]), self.one_of(&[IntCmp::SLt, IntCmp::ULt]));
        let guarded = if self.one_in(3) { 0 } else { self.grid.dimensions as usize };
        let tests = (0..guarded).map(|axis| {
            let size = self.size(image, axis);
            self.b.compare(test, self.ids[axis], size)
        });
        Vec::from_iter(tests).into_iter().reduce(|all, test| self.b.binary(And, all, test))
    }

    /// Runs some filters. Stores the results of all but the last, and returns those of the last.
    fn filters(&mut self) -> Channels {
        for _ in 0..self.one_of(&[0, 0, 1, 2]) {
            self.filter().into_iter().for_each(|channel| self.keep(channel));
        }
        self.filter()
    }

    fn output(&mut self, channels: Channels) -> Channels {
        let writes = !self.one_in(4);
        if !writes || self.rng.bool() {
            channels.into_iter().for_each(|channel| self.keep(channel));
        }
        if !writes {
            return channels;
        }
        let colour = if self.rng.bool() { channels } else { [(); 4].map(|()| self.noise()) };
        let colour = colour.map(|channel| self.as_stored(channel));
        match self.rng.u32(..8) {
            0 => {
                let condition = self.condition();
                self.under(condition, colour, |this| this.write(this.ids, colour))
            }
            1 => {
                let parts = [self.constant(0), self.int(1)];
                self.repeat(parts, colour, |this, part, _| {
                    let [x, y, z] = this.ids;
                    let first = this.b.binary_imm(Shl, x, 1);
                    let x = this.small(Add, first, part);
                    this.write([x, y, z], colour)
                })
            }
            _ => self.write(self.ids, colour),
        }
    }

    fn as_stored(&mut self, channel: Value) -> Value {
        if self.holds_floats(TARGET) { self.with_one_nan(channel) } else { channel }
    }

    /// A channel that is often near the ends of the target's range.
    fn noise(&mut self) -> Value {
        if self.images[TARGET].kind.format.encoding.is_integer() {
            let (noise, spare) = (self.data(Type::I32), self.one_of(&[0, 14, 22]));
            let mixed = self.b.binary_imm(Mul, noise, 0x2545_f491);
            return self.b.binary_imm(AShr, mixed, spare);
        }
        let [scale, extreme] = [&[0.01, 0.01, 1e-4, 1e-7, 500.0][..], &EXTREME_FLOATS].map(|all| {
            let value = self.one_of(all);
            self.float(value)
        });
        let noise = self.data(Type::F32);
        let mut value = self.b.binary(FMul, noise, scale);
        if self.one_in(4) {
            let condition = self.condition();
            value = self.b.select(condition, extreme, value);
        }
        self.b.cast(CastOp::Bitcast, value, Type::I32)
    }

    /// Different ids give different results.
    fn own_coordinate(&mut self, id: Value, axis: usize) -> Value {
        let usual = match self.rng.u32(..10) {
            0 => {
                let distance = self.one_of(&[-17, -1, 1, 2]);
                let distance = self.int(distance);
                self.small(Add, id, distance)
            }
            1 => {
                let size = self.size(TARGET, axis);
                let last = self.b.binary_imm(Sub, size, 1);
                self.small(Sub, last, id)
            }
            2 => {
                let op = self.one_of(&[Shl, Xor]);
                self.b.binary_imm(op, id, 1)
            }
            _ => id,
        };
        self.at_times_far(usual)
    }

    /// May read the texel before and after, but not in a layer: those are clamped, and would race.
    fn write(&mut self, [x, y, z]: [Value; 3], colour: Channels) -> Channels {
        const NEAREST_OR_BORDER: i32 = 0x14;
        let dimensions = self.grid.dimensions as u8;
        let axes = self.rng.u8((dimensions - 1).max(1)..=3);
        let ids = match axes {
            1 => [x, z, y],
            _ if self.one_in(8) => [y, x, z],
            _ => [x, y, z],
        };
        let mut place = [0, 1, 2].map(|axis| self.own_coordinate(ids[axis], axis));
        let is_layered = axes < 3 && (axes < dimensions || self.one_in(4));
        if !is_layered && axes < 3 {
            place[2] = self.constant(0);
        }
        let (handle, layer, coordinates) = (self.handle(TARGET), place[2], &place[..axes.into()]);
        let reads_back = !is_layered && self.one_in(5);
        let read = |this: &mut Self| {
            let operands =
                [&[handle, this.constant(NEAREST_OR_BORDER), layer], coordinates].concat();
            let op = Op::Image(ImageOp::Read { axes, lookup: Lookup::Integer, channel: 0 });
            this.b.push(op, Type::I32, &operands)
        };
        let before = reads_back.then(|| read(self));
        let operands = [&[handle, layer], coordinates, &colour].concat();
        self.b.push(Op::Image(ImageOp::Write { axes }), Type::VOID, &operands);
        if let Some(before) = before {
            let after = read(self);
            for channel in [before, after] {
                let channel = self.as_stored(channel);
                self.keep(channel);
            }
        }
        colour
    }
}
