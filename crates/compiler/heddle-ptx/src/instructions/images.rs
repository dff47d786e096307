//! What the instructions on textures and surfaces share: the handle and the coordinates.

use heddle_ir::Primitive;
use heddle_ir::image::{Field, ImageOp};

use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::*;
use crate::syntax::{Instruction, Operand, Type};

#[derive(Clone, Copy)]
pub struct Geometry {
    axes: usize,
    is_layered: bool,
    pub is_cube: bool,
}

impl Geometry {
    pub fn take(i: &mut Instruction) -> Result<Geometry> {
        let name = i.take_one(&[Line, Plane, Volume, Cube, Lines, Planes, Cubes])?;
        let axes = match name {
            Line | Lines => 1,
            Plane | Planes => 2,
            _ => 3,
        };
        let is_layered = matches!(name, Lines | Planes | Cubes);
        Ok(Geometry { axes, is_layered, is_cube: matches!(name, Cube | Cubes) })
    }

    /// The image, the layer and the coordinates that an operand in brackets names.
    pub fn read(
        self,
        e: &mut Emitter,
        i: &Instruction,
        operand: &Operand,
        unit: Type,
    ) -> Result<(Value, Value, Vec<Value>)> {
        let Operand::Texel(name, all) = operand else { return Err(i.misfit()) };
        let (layer, rest) = match all.split_first() {
            Some((layer, rest)) if self.is_layered => (e.read(layer, Type::U32)?, rest),
            _ => (Value::word(0), &all[..]),
        };
        Ok((
            handle(e, i, name)?,
            layer,
            self.read_vector(e, i, &Operand::Vector(rest.into()), unit)?,
        ))
    }

    /// One element for each axis. Any further ones only fill the vector up.
    pub fn read_vector(
        self,
        e: &mut Emitter,
        i: &Instruction,
        vector: &Operand,
        unit: Type,
    ) -> Result<Vec<Value>> {
        let all =
            if let Operand::Vector(all) = vector { all } else { std::slice::from_ref(vector) };
        e.read_all(all.get(..self.axes).ok_or_else(|| i.misfit())?, unit)
    }
}

/// A handle is the address of a descriptor.
pub fn handle(e: &mut Emitter, i: &Instruction, name: &str) -> Result<Value> {
    let handle = e.read_name(name)?;
    let is_address = e.object(name).is_some_and(|object| !object.is_reference);
    if handle.ty.bits == 64 && !is_address {
        Ok(e.reinterpret(&handle, Type::POINTER))
    } else {
        Err(i.misfit())
    }
}

pub fn field(e: &mut Emitter, image: &Value, field: Field) -> Value {
    e.ask(Primitive::Image(ImageOp::Field(field)), &[image])
}
