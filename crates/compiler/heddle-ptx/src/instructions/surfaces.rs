//! `suld.b` and `sust.b`. They count x in bytes, and convert nothing.

use heddle_ir::image::Field;

use super::address::moved;
use super::control::trap;
use super::images::{Geometry, field};
use crate::Result;
use crate::emit::{Emitter, Value, elements, take_length};
use crate::syntax::Modifier::{self, *};
use crate::syntax::{Instruction, Opcode, Operand, Type};

pub fn access(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (stores, [first, second]) = (i.opcode == Opcode::Sust, i.operands()?);
    let (address, data) = if stores { (first, second) } else { (second, first) };
    i.take_one(&[Blue])?;
    i.take_any(if stores { &[Wb, Cg, Cs, Wt] } else { &[Ca, Cg, Cs, Cv] });
    let (length, ty) = (take_length(i), i.take_type(|ty| ty.is_integer() && ty.bits >= 8)?);
    let (mode, data) =
        (i.take_any(&[Trap, Clamp, Zero]).unwrap_or(Trap), elements(i, data, length)?);
    let (start, is_inside) = locate(e, i, &address, ty.bytes() * length as u32, mode)?;
    for register in data.iter().filter(|_| !stores) {
        e.write(register, &Value::constant(ty, 0))?;
    }
    e.only_if(&is_inside, |e| {
        for (operand, index) in data.iter().zip(0..) {
            let place = moved(e, &start, (index * ty.bytes()).into());
            if stores {
                let value = e.read(operand, ty)?;
                e.line(format_args!("store {value}, {place}"));
            } else {
                let value = e.value(ty, format_args!("load {ty}, {place}"));
                e.write(operand, &value)?;
            }
        }
        Ok(())
    })
}

/// Where an access goes once its boundary mode has been applied, and whether it is to be made.
fn locate(
    e: &mut Emitter,
    i: &mut Instruction,
    address: &Operand,
    bytes: u32,
    mode: Modifier,
) -> Result<(Value, Value)> {
    let geometry =
        Geometry::take(i).ok().filter(|it| !it.is_cube).ok_or_else(|| i.unsupported())?;
    let (image, layer, given) = geometry.read(e, i, address, Type::S32)?;
    let mut place = [Value::word(0), Value::word(0), layer];
    place.iter_mut().zip(given).for_each(|(axis, value)| *axis = value);

    let [width, texel, height, depth] =
        [Field::Width, Field::TexelBytes, Field::Height, Field::Depth]
            .map(|wanted| field(e, &image, wanted));
    let row = e.binary("mul", &width, &texel);
    let last = [(row, bytes), (height, 1), (depth, 1)].map(|(all, own)| e.with("sub", &all, own));
    let mut is_inside = e.compare_with("sge", &last[0], 0);
    for (axis, last) in place.iter_mut().zip(&last) {
        if mode == Clamp {
            let lowered = e.intrinsic("smin", &[axis, last]);
            *axis = e.intrinsic("smax", &[&lowered, &Value::word(0)]);
        } else {
            let fits = e.compare("ule", axis, last);
            is_inside = e.binary("and", &is_inside, &fits);
        }
    }
    if mode == Trap {
        let is_outside = e.with("xor", &is_inside, 1);
        e.only_if(&is_outside, trap);
    }
    let [x, y, z] = place.map(|axis| e.cast("sext", &axis, Type::U64));
    let [above, before] = [(y, Field::RowPitch), (z, Field::SlicePitch)].map(|(count, pitch)| {
        let pitch = field(e, &image, pitch);
        e.binary("mul", &count, &pitch)
    });
    let (texels, row) = (field(e, &image, Field::Texels), e.binary("add", &before, &above));
    let start = [row, x].iter().fold(texels, |pointer, bytes| {
        e.value(Type::POINTER, format_args!("getelementptr i8, {pointer}, {bytes}"))
    });
    Ok((start, is_inside))
}
