//! `tex`, `tld4`, `txq` and `suq`. They choose faces and levels as CUDA's headers do.

use heddle_ir::Primitive;
use heddle_ir::image::{Field, ImageOp, Lookup};

use super::images::{Geometry, field, handle};
use super::rounding::{Rounding, narrow};
use crate::Result;
use crate::emit::{Emitter, Value, elements, take_length};
use crate::syntax::Modifier::*;
use crate::syntax::{Instruction, Operand, Type};

/// Two levels are blended with weights that have so many bits.
const WEIGHT_BITS: u32 = 8;

/// Where a texture is read.
struct Place {
    layer: Value,
    coordinates: Vec<Value>,
}

/// One of a cube's faces, which are +x, -x, +y, -y, +z and -z.
struct Face {
    is_x: Value,
    is_z: Value,
    is_negative: Value,
}

/// `tex`, whose last operands are a level or two gradients.
pub fn fetch(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (geometry, mode) = (Geometry::take(i)?, i.take_any(&[Base, Level, Grad]));
    let (length, ty) = (take_length(i), i.take_type(|ty| ty.bits >= 16)?);
    let unit = i.take_type(|ty| ty == Type::F32 || ty == Type::S32 && !geometry.is_cube)?;
    let (d, sources) = i.split(match mode {
        Some(Grad) => 3,
        Some(Level) => 2,
        _ => 1,
    })?;
    let (image, layer, coordinates) = geometry.read(e, i, &sources[0], unit)?;
    let mut steps = Vec::new();
    for gradient in sources[1..].iter().filter(|_| mode == Some(Grad)) {
        steps.push(geometry.read_vector(e, i, gradient, Type::F32)?);
    }
    let place = match geometry.is_cube {
        true => on_cube(e, &image, &layer, &coordinates, &mut steps),
        false => Place { layer, coordinates },
    };
    let channels = match mode {
        Some(Level) => {
            let level = e.read(&sources[1], unit)?;
            let level = if unit == Type::S32 { e.cast("sitofp", &level, Type::F32) } else { level };
            read_level(e, &image, &place, &level)
        }
        Some(Grad) => {
            let level = level_of_steps(e, &image, &steps);
            read_level(e, &image, &place, &level)
        }
        _ => read_channels(e, &image, &place),
    };
    write_channels(e, i, (d, length, ty), channels)
}

/// `tld4`. The texels go round from the first column of the second row.
pub fn gather(e: &mut Emitter, i: &mut Instruction) -> Result {
    let channel = i.take_from(&[(Right, 0), (Green, 1), (Blue, 2), (Alpha, 3)]);
    let (geometry, length, ty) = (Geometry::take(i)?, take_length(i), i.take_type(|_| true)?);
    let (unit, [d, address]) = (i.take_type(|ty| ty == Type::F32)?, i.operands()?);
    let (image, layer, coordinates) = geometry.read(e, i, &address, unit)?;
    let place = match geometry.is_cube {
        true => on_cube(e, &image, &layer, &coordinates, &mut []),
        false => Place { layer, coordinates },
    };
    let channel =
        channel.filter(|_| place.coordinates.len() == 2).ok_or_else(|| i.unsupported())?;
    let texels = [2, 3, 1, 0].map(|at| read(e, &image, &place, Lookup::Corner(at), channel));
    write_channels(e, i, (d, length, ty), texels)
}

/// `txq` and `suq`.
pub fn query(e: &mut Emitter, i: &mut Instruction) -> Result {
    let sizes = [(Width, Field::Width), (Height, Field::Height), (Depth, Field::Depth)];
    let wanted = i.take_from(&sizes).or_else(|| i.take_from(&[(Levels, Field::Levels)]));
    let (wanted, _) = (wanted.ok_or_else(|| i.unsupported())?, i.take_word_type()?);
    let [d, Operand::Address(name, 0)] = i.operands()? else { return Err(i.misfit()) };
    let image = handle(e, i, &name)?;
    let answer = field(e, &image, wanted);
    e.write(&d, &answer)
}

fn write_channels(
    e: &mut Emitter,
    i: &Instruction,
    (d, length, ty): (Operand, usize, Type),
    mut channels: [Value; 4],
) -> Result {
    let is_channel = ty.lane() == Type::F16 || ty == Type::F32 || ty.is_integer() && ty.bits == 32;
    if !is_channel || length as u32 * ty.lanes() != 4 {
        return Err(i.unsupported());
    }
    for channel in channels.iter_mut().filter(|_| ty.is_narrow_float()) {
        let float = e.reinterpret(channel, Type::F32);
        *channel = narrow(e, &float, Type::F16, Rounding::Nearest);
    }
    for (d, lanes) in elements(i, d, length)?.iter().zip(channels.chunks(ty.lanes() as usize)) {
        let value = e.pack(lanes);
        e.write(d, &value)?;
    }
    Ok(())
}

/// A sampler of zero is the image's own.
fn read(e: &mut Emitter, image: &Value, place: &Place, lookup: Lookup, channel: u8) -> Value {
    let (axes, sampler) = (place.coordinates.len() as u8, Value::word(0));
    let args = [image, &sampler, &place.layer].into_iter().chain(&place.coordinates);
    e.ask(Primitive::Image(ImageOp::Read { axes, lookup, channel }), &Vec::from_iter(args))
}

fn read_channels(e: &mut Emitter, image: &Value, place: &Place) -> [Value; 4] {
    let lookup = if place.coordinates[0].ty == Type::F32 { Lookup::Float } else { Lookup::Integer };
    [0, 1, 2, 3].map(|channel| read(e, image, place, lookup, channel))
}

/// A NaN gives `least`.
fn between(e: &mut Emitter, value: &Value, least: &Value, greatest: &Value) -> Value {
    let raised = e.intrinsic("maxnum", &[value, least]);
    e.intrinsic("minnum", &[&raised, greatest])
}

fn read_level(e: &mut Emitter, image: &Value, place: &Place, level: &Value) -> [Value; 4] {
    use Field::*;
    let [bias, least, greatest, count, blends] =
        [LevelBias, LeastLevel, GreatestLevel, Levels, BlendsLevels].map(|it| field(e, image, it));
    let (level, last) = (e.binary("fadd", level, &bias), e.with("sub", &count, 1));
    let (level, top) = (between(e, &level, &least, &greatest), e.cast("sitofp", &last, Type::F32));
    let level = between(e, &level, &Value::constant(Type::F32, 0), &top);
    let [fine, whole] = [WEIGHT_BITS, 0].map(|bits| {
        let scaled = e.with("fmul", &level, 1 << bits);
        let raised = e.value(Type::F32, format_args!("fadd {scaled}, 0.5"));
        let rounded = e.cast("fptosi", &raised, Type::U32);
        e.with("shl", &rounded, WEIGHT_BITS - bits)
    });
    let blends = e.compare_with("ne", &blends, 0);
    let steps = e.select(&blends, &fine, &whole);
    let (lower, weight) = (e.with("lshr", &steps, WEIGHT_BITS), e.with("and", &steps, 255));
    let is_between = e.compare_with("ne", &weight, 0);
    let further = e.reinterpret(&is_between, Type::U32);
    let [near, far] = [lower.clone(), e.binary("add", &lower, &further)].map(|number| {
        let level = e.ask(Primitive::ImageLevel, &[image, &number]);
        read_channels(e, &level, place)
    });
    let weight = e.cast("sitofp", &weight, Type::F32);
    let share = e.with("fdiv", &weight, 1 << WEIGHT_BITS);
    let rest = e.binary("fsub", &Value::constant(Type::F32, 1), &share);
    std::array::from_fn(|channel| {
        let [a, b] = [&near, &far].map(|all| e.reinterpret(&all[channel], Type::F32));
        let first = e.binary("fmul", &rest, &a);
        let blend = e.intrinsic("fma", &[&share, &b, &first]);
        let blend = e.reinterpret(&blend, Type::U32);
        e.select(&is_between, &blend, &near[channel])
    })
}

/// The level in which the longer of the steps covers one texel.
fn level_of_steps(e: &mut Emitter, image: &Value, steps: &[Vec<Value>]) -> Value {
    let zero = Value::constant(Type::F32, 0);
    let longest = steps.iter().fold(zero.clone(), |longest, step| {
        let axes = step.iter().zip([Field::Width, Field::Height, Field::Depth]);
        let square = axes.fold(zero.clone(), |sum, (part, extent)| {
            let extent = field(e, image, extent);
            let extent = e.cast("sitofp", &extent, Type::F32);
            let texels = e.binary("fmul", part, &extent);
            e.intrinsic("fma", &[&texels, &texels, &sum])
        });
        e.intrinsic("maxnum", &[&longest, &square])
    });
    let doubled = e.pure(Type::F32, "__nv_log2f", &[&longest]);
    e.with("fdiv", &doubled, 2)
}

/// Also turns each change of direction into how far the place on the face moves.
fn on_cube(
    e: &mut Emitter,
    image: &Value,
    layer: &Value,
    direction: &[Value],
    steps: &mut [Vec<Value>],
) -> Place {
    let face = Face::toward(e, direction);
    let [across, down, towards] = face.view(e, direction);
    let square = e.binary("fmul", &towards, &towards);
    for step in steps {
        let [along, below, nearer] = face.view(e, step);
        let moved = [(along, &across), (below, &down)].map(|(change, seen)| {
            let (a, b) = (e.binary("fmul", &change, &towards), e.binary("fmul", seen, &nearer));
            let difference = e.binary("fsub", &a, &b);
            let ratio = e.binary("fdiv", &difference, &square);
            e.with("fdiv", &ratio, 2)
        });
        *step = moved.into();
    }
    let coordinates = [across, down].map(|seen| {
        let ratio = e.binary("fdiv", &seen, &towards);
        let raised = e.with("fadd", &ratio, 1);
        e.with("fdiv", &raised, 2)
    });
    let faces = field(e, image, Field::Depth);
    let cubes = e.with("udiv", &faces, 6);
    let last = e.with("sub", &cubes, 1);
    let (cube, number) = (e.min(layer, &last), face.number(e));
    let first = e.with("mul", &cube, 6);
    Place { layer: e.binary("add", &first, &number), coordinates: coordinates.into() }
}

impl Face {
    fn toward(e: &mut Emitter, direction: &[Value]) -> Face {
        let [x, y, z] = [0, 1, 2].map(|axis| e.intrinsic("fabs", &[&direction[axis]]));
        let (over_x, over_y) = (e.compare("oge", &z, &x), e.compare("oge", &z, &y));
        let (is_z, x_over_y) = (e.binary("and", &over_x, &over_y), e.compare("ult", &y, &x));
        let is_x = e.select(&is_z, &Value::constant(Type::PRED, 0), &x_over_y);
        let mut face = Face { is_negative: is_x.clone(), is_x, is_z };
        let major = face.choose(e, [&direction[0], &direction[1], &direction[2]]);
        face.is_negative = e.compare_with("olt", &major, 0);
        face
    }

    /// The value for its axis.
    fn choose(&self, e: &mut Emitter, [x, y, z]: [&Value; 3]) -> Value {
        let other = e.select(&self.is_x, x, y);
        e.select(&self.is_z, z, &other)
    }

    fn number(&self, e: &mut Emitter) -> Value {
        let positive = self.choose(e, [0, 2, 4].map(Value::word).each_ref());
        let side = e.reinterpret(&self.is_negative, Type::U32);
        e.binary("add", &positive, &side)
    }

    /// A vector's parts along the face's rows, along its columns, and towards it.
    fn view(&self, e: &mut Emitter, vector: &[Value]) -> [Value; 3] {
        let negate = |e: &mut Emitter, it: &Value| e.value(Type::F32, format_args!("fneg {it}"));
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let opposite = negate(e, &vector[axis]);
            e.select(&self.is_negative, &opposite, &vector[axis])
        });
        let (back, down) = (negate(e, &z), negate(e, &vector[1]));
        [[&back, &vector[0], &x], [&down, &z, &down], [&x, &y, &z]].map(|it| self.choose(e, it))
    }
}
