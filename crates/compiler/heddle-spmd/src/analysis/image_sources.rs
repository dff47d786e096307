//! Traces the images and samplers of a kernel to places that a launch can read beforehand.

use heddle_ir::image::ImageOp;
use heddle_ir::{CastOp, FuncId, Function, Kernel, Module, Op, Space, Value};

use super::arguments::{argument_field, constant_offset};
use crate::{ImageSource, Origin};

pub struct Tracer<'a> {
    pub function: &'a Function,
    /// Set if the function is the kernel's own.
    pub kernel: Option<&'a Kernel>,
}

impl<'a> Tracer<'a> {
    pub fn new(function: &'a Function, is_entry: bool, kernel: &'a Kernel) -> Tracer<'a> {
        Tracer { function, kernel: is_entry.then_some(kernel) }
    }

    /// The value before the casts that keep a handle or a sampler as it is.
    pub fn uncast(&self, mut value: Value) -> Value {
        let keeps = |value: Value| match self.function[value].op {
            Op::Cast(CastOp::Bitcast | CastOp::ZExt) => true,
            Op::Cast(CastOp::Trunc) => self.function[value].ty.bits() >= 32,
            _ => false,
        };
        while keeps(value) {
            value = self.function[value].args[0];
        }
        value
    }

    /// Where the eight bytes of this very value lie.
    pub fn origin(&self, value: Value) -> Option<Origin> {
        let value = self.uncast(value);
        let inst = &self.function[value];
        if inst.ty.bits() != 64 {
            return None;
        }
        if let Op::Load(access) = inst.op
            && access.is_plain()
            && access.space == Space::Constant
            && let Some((base, offset)) = constant_offset(self.function, inst.args[0])
            && let Op::GlobalAddr(global) = self.function[base].op
        {
            return Some(Origin::Variable(global, offset));
        }
        Some(Origin::Argument(argument_field(self.function, self.kernel?, value)?.offset))
    }

    /// Where an image comes from, or the mipmap that it is a level of.
    pub fn image_origin(&self, mut image: Value) -> Option<Origin> {
        while let Op::Offset(_) = self.function[self.uncast(image)].op {
            image = self.function[self.uncast(image)].args[0];
        }
        self.origin(image)
    }

    /// What an instruction needs to know, if it is an operation on an image.
    pub fn sources(&self, inst: Value) -> impl Iterator<Item = ImageSource> {
        let inst = &self.function[inst];
        let (image, sampler) = match inst.op {
            Op::Image(ImageOp::Read { .. }) => (inst.args.first(), inst.args.get(1)),
            Op::Image(_) => (inst.args.first(), None),
            _ => (None, None),
        };
        let image = image.map(|&image| self.image_origin(image));
        let image = image.map(|origin| origin.map_or(ImageSource::Untraced, ImageSource::Image));
        let sampler = sampler.and_then(|&sampler| self.origin(sampler));
        image.into_iter().chain(sampler.map(ImageSource::Sampler))
    }
}

/// Each source once, in the order that `ImageFacts` has. `own` holds the kernel's function, which
/// is `entry`, and all that it calls.
pub fn image_sources(own: &Module, entry: FuncId, kernel: &Kernel) -> Vec<ImageSource> {
    let mut sources = Vec::new();
    for (id, function) in own.functions.iter() {
        let tracer = Tracer::new(function, id == entry, kernel);
        for source in function.insts().into_iter().flat_map(|inst| tracer.sources(inst)) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
    }
    sources
}
