//! Replaces the operations on images by plain loads, stores and arithmetic, which then vectorize
//! like the rest of the kernel.
//!
//! The code is made for the kind and the sampler that the launch's facts give. An image that was
//! not traced gets a copy for each kind that it may have. Without facts, the host is called.

mod access;
mod axis;
mod emitter;
mod texel;
mod unknown;
mod whole;

use heddle_ir::image::{Field, ImageOp, Kind, Sampler};
use heddle_ir::{Args, Block, Builder, FuncId, Function, Kernel, Module, Op, Value};
use rustc_hash::FxHashMap;

use crate::analysis::{Tracer, image_sources};
use crate::{ImageFacts, ImageSource, Origin, edit};
use emitter::{Channels, Emitter, Fields, load_field};

/// What each read gave, by its operation for the first channel and its operands.
type Reads = FxHashMap<(ImageOp, Args), Channels>;

/// A parameter that is added to the kernel: what lies at an offset in the descriptor of an image.
#[derive(Clone, Copy)]
pub struct FieldParam {
    pub image: Origin,
    pub offset: usize,
}

/// Gives the parameters that it adds.
pub fn expand_images(
    module: &mut Module,
    entry: FuncId,
    kernel: &Kernel,
    facts: &ImageFacts,
) -> Vec<FieldParam> {
    let (sources, mut added) = (image_sources(module, entry, kernel), Vec::new());
    for (id, function) in module.functions.iter_mut().filter(|_| !sources.is_empty()) {
        let original = function.clone();
        let tracer = Tracer::new(&original, id == entry, kernel);
        let mut expansion =
            Expansion { tracer, sources: &sources, facts, fields: Default::default(), reads: None };
        if id == entry {
            added = expansion.receive_fields(function);
        }
        edit::rewrite(function, |b, value| expansion.replace(b, value));
    }
    added
}

struct Expansion<'a> {
    /// Reads the function as it was.
    tracer: Tracer<'a>,
    sources: &'a [ImageSource],
    facts: &'a ImageFacts,
    fields: FxHashMap<Origin, Fields>,
    /// The reads since the last effect in the current block, which serve all four channels.
    reads: Option<(Block, Reads)>,
}

impl Expansion<'_> {
    fn fact(&self, source: ImageSource) -> Option<u32> {
        self.facts.of(self.sources.iter().position(|&known| known == source)?)
    }

    fn kind(&self, origin: Origin) -> Option<Kind> {
        Kind::from_code(self.fact(ImageSource::Image(origin))?)
    }

    /// An image whose kind is known exists, so a group can read its descriptor once, before all else.
    fn receive_fields(&mut self, function: &mut Function) -> Vec<FieldParam> {
        let mut added = Vec::new();
        for &source in self.sources {
            if let ImageSource::Image(image) = source
                && self.kind(image).is_some()
            {
                let fields = Fields::new(|offset, ty| {
                    added.push(FieldParam { image, offset });
                    function.add_param(Function::ENTRY, ty)
                });
                self.fields.insert(image, fields);
            }
        }
        added
    }

    fn replace(&mut self, b: &mut Builder, value: Value) -> Option<Value> {
        let inst = b.function[value].clone();
        let mut reads = match self.reads.take() {
            Some((block, reads)) if block == b.block && !inst.op.has_effect() => reads,
            _ => FxHashMap::default(),
        };
        let result = match inst.op {
            Op::Image(ImageOp::Field(field)) => Some(self.field(b, value, field)),
            Op::Image(ImageOp::Read { axes, lookup, channel }) => {
                let op = ImageOp::Read { axes, lookup, channel: 0 };
                let read = reads.entry((op, inst.args));
                Some(read.or_insert_with(|| self.access(b, value, op))[usize::from(channel)])
            }
            Op::Image(op) => Some(self.access(b, value, op)[0]),
            _ => None,
        };
        self.reads = Some((b.block, reads));
        result
    }

    fn received(&self, inst: Value) -> Option<&Fields> {
        self.fields.get(&self.tracer.origin(self.tracer.function[inst].args[0])?)
    }

    fn field(&self, b: &mut Builder, inst: Value, field: Field) -> Value {
        match self.received(inst) {
            Some(fields) => fields.get(field),
            None => load_field(b, b.function[inst].args[0], field.offset(), field.ty()),
        }
    }

    /// The operand that names a read's sampler, if it is known. A write has none.
    fn sampler(&self, inst: Value) -> Option<u32> {
        let inst = &self.tracer.function[inst];
        let Op::Image(ImageOp::Read { .. }) = inst.op else { return Some(0) };
        match self.tracer.function.bits_of(self.tracer.uncast(inst.args[1])) {
            Some(bits) => Some(bits as u32),
            None => self.fact(ImageSource::Sampler(self.tracer.origin(inst.args[1])?)),
        }
    }

    fn access(&self, b: &mut Builder, inst: Value, op: ImageOp) -> Channels {
        let args = b.function[inst].args.clone();
        let origin = self.tracer.image_origin(self.tracer.function[inst].args[0]);
        let kinds: Vec<Kind> = match origin {
            Some(origin) => self.kind(origin).into_iter().collect(),
            None => self.facts.untraced().collect(),
        };
        let Some(sampler) = self.sampler(inst).filter(|_| !kinds.is_empty()) else {
            return unknown::call_host(b, op, &args);
        };
        let fields = self
            .received(inst)
            .cloned()
            .unwrap_or_else(|| Fields::new(|offset, ty| load_field(b, args[0], offset, ty)));
        unknown::for_each_kind(b, &fields, &kinds, |b, kind| {
            let mut emitter = Emitter { b, fields: &fields, kind, loaded: FxHashMap::default() };
            match op {
                ImageOp::Read { lookup, .. } => {
                    let sampler = Sampler::named(sampler, kind.sampler);
                    emitter.read(
                        sampler.in_effect(kind.format, lookup),
                        lookup,
                        args[2],
                        &args[3..],
                    )
                }
                _ => emitter.write(&args[1..]),
            }
        })
    }
}
