//! What the code for one access is made from: a descriptor's fields, and float arithmetic.

use std::mem::offset_of;

use heddle_ir::image::{Descriptor, Field, Kind};
use heddle_ir::{Access, BinaryOp, Builder, CastOp, FloatCmp, Op, Space, Type, Value};
use rustc_hash::FxHashMap;

/// Red, green, blue and alpha, each as an `i32`.
pub type Channels = [Value; 4];

/// All of a descriptor. What goes unused is removed later.
#[derive(Clone)]
pub struct Fields {
    named: [Value; Field::ALL.len()],
    pub kind: Value,
    pub border: [Value; 4],
}

pub fn load_field(b: &mut Builder, image: Value, offset: usize, ty: Type) -> Value {
    let place = b.offset_imm(image, offset as i64);
    b.load(ty, place, Access::plain(Space::Constant, ty.bytes()))
}

impl Fields {
    /// `field` gives what lies at an offset.
    pub fn new(mut field: impl FnMut(usize, Type) -> Value) -> Fields {
        let border = [0, 4, 8, 12].map(|offset| offset_of!(Descriptor, border) + offset);
        Fields {
            named: Field::ALL.map(|named| field(named.offset(), named.ty())),
            kind: field(offset_of!(Descriptor, kind), Type::I32),
            border: border.map(|offset| field(offset, Type::I32)),
        }
    }

    pub fn get(&self, field: Field) -> Value {
        self.named[field as usize]
    }

    pub fn size(&self, axis: usize) -> Value {
        self.get([Field::Width, Field::Height, Field::Depth][axis])
    }
}

pub struct Emitter<'a, 'f> {
    pub b: &'a mut Builder<'f>,
    pub fields: &'a Fields,
    pub kind: Kind,
    /// The word at each address that this access has read.
    pub loaded: FxHashMap<Value, Value>,
}

impl Emitter<'_, '_> {
    pub fn float(&mut self, value: f32) -> Value {
        self.b.function.constant(Type::F32, value.to_bits().into())
    }

    pub fn with_float(&mut self, op: BinaryOp, a: Value, b: f32) -> Value {
        let b = self.float(b);
        self.b.binary(op, a, b)
    }

    pub fn test(&mut self, test: FloatCmp, a: Value, b: Value) -> Value {
        self.b.push(Op::FloatCmp(test), Type::I1, &[a, b])
    }

    /// A NaN gives `least`. Written as choices, each bound is one instruction.
    pub fn between(&mut self, value: Value, least: f32, greatest: Value) -> Value {
        let least = self.float(least);
        let is_above = self.test(FloatCmp::OGt, value, least);
        let value = self.b.select(is_above, value, least);
        let is_below = self.test(FloatCmp::OLt, value, greatest);
        self.b.select(is_below, value, greatest)
    }

    pub fn as_float(&mut self, integer: Value) -> Value {
        self.b.cast(CastOp::SignedToFloat, integer, Type::F32)
    }

    pub fn truncated(&mut self, float: Value) -> Value {
        self.b.cast(CastOp::FloatToSigned, float, Type::I32)
    }

    pub fn bits_as(&mut self, value: Value, ty: Type) -> Value {
        self.b.cast(CastOp::Bitcast, value, ty)
    }
}
