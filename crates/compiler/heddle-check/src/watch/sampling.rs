//! Knows which reads and writes of an image have no defined result.

use heddle_ir::image::{Descriptor, Edge, Filter, Format, ImageOp, Lookup, Number, Sampler};

use crate::FindingKind;
use crate::sites::{ImageSite, Values};

/// A read or a write, with its operands taken apart.
pub struct ImageAccess<'a> {
    image: &'a Descriptor,
    format: Format,
    values: Option<Values>,
    lookup: Lookup,
    /// That of a read, unless it is the image's own, which was checked when the image was made.
    named: Option<Sampler>,
    sampler: Sampler,
    /// That of a write. A read's is clamped.
    layer: Option<u32>,
    coordinates: &'a [u32],
}

impl<'a> ImageAccess<'a> {
    /// `operands` are the bits of those after the image.
    pub fn new(site: ImageSite, image: &'a Descriptor, operands: &'a [u32]) -> Option<Self> {
        let kind = heddle_ir::image::Kind::from_code(image.kind)?;
        let (lookup, named, sampler, layer, coordinates) = match site.op {
            ImageOp::Read { axes, lookup, .. } => {
                let sampler = Sampler::named(operands[0], kind.sampler);
                let named = (operands[0] != 0).then_some(sampler);
                (lookup, named, sampler, None, &operands[2..][..axes.into()])
            }
            ImageOp::Write { axes } => {
                let (layer, coordinates) = (operands[0], &operands[1..][..axes.into()]);
                (
                    Lookup::Integer,
                    None,
                    Sampler::default(),
                    (axes < 3).then_some(layer),
                    coordinates,
                )
            }
            ImageOp::Field(_) => return None,
        };
        let (format, values) = (kind.format, site.values);
        Some(ImageAccess { image, format, values, lookup, named, sampler, layer, coordinates })
    }

    /// What is wrong with it, and in which words.
    pub fn faults(&self) -> impl Iterator<Item = (FindingKind, String)> {
        let misuse = self.wrong_values().or_else(|| self.wrong_sampler().map(str::to_owned));
        let misuse =
            misuse.map(|why| (FindingKind::ImageMisuse, format!("{why}, at {}", self.place())));
        misuse.into_iter().chain(self.is_outside().then(|| (FindingKind::OutOfRange, self.place())))
    }

    fn wrong_values(&self) -> Option<String> {
        let stored = match self.format.channels().into_iter().flatten().next()?.number {
            Number::Sint => Values::Signed,
            Number::Uint => Values::Unsigned,
            _ => Values::Floats,
        };
        let asked = self.values.filter(|&asked| asked != stored)?;
        Some(format!("a function for {} on a format of {}", asked.name(), stored.name()))
    }

    fn wrong_sampler(&self) -> Option<&'static str> {
        let Sampler { normalized, filter, edges, .. } = self.named?;
        let (repeats, blends) =
            (matches!(edges[0], Edge::Wrap | Edge::Mirror), filter != Filter::Nearest);
        Some(match self.lookup {
            _ if repeats && !normalized => "a sampler that repeats but is not normalized",
            Lookup::Integer if normalized => "integer coordinates with a normalized sampler",
            Lookup::Integer if blends => "integer coordinates with a linear filter",
            _ if blends && self.format.encoding.is_integer() => "a linear filter on integers",
            _ => return None,
        })
    }

    /// Whether it leaves the image along an axis for which the sampler makes no provision.
    fn is_outside(&self) -> bool {
        let leaves = |(axis, &bits): (usize, &u32)| {
            self.sampler.edges[axis] == Edge::Undefined && !self.is_within(axis, bits)
        };
        self.coordinates.iter().enumerate().any(leaves)
            || self.layer.is_some_and(|layer| layer >= self.image.size[2])
    }

    fn is_within(&self, axis: usize, bits: u32) -> bool {
        if self.lookup == Lookup::Integer {
            return bits < self.image.size[axis];
        }
        let end = if self.sampler.normalized { 1.0 } else { self.image.size[axis] as f32 };
        let place = f32::from_bits(bits);
        // To a linear filter, both edges are alike.
        (0.0..end).contains(&place) || place == end && self.sampler.filter != Filter::Nearest
    }

    /// Such as "(16, -1) in layer 2 of an image of 16 x 8 texels and 3 layers".
    fn place(&self) -> String {
        let spell = |&bits: &u32| match self.lookup {
            Lookup::Integer => bits.cast_signed().to_string(),
            _ => format!("{:?}", f32::from_bits(bits)),
        };
        self.describe(self.coordinates.iter().map(spell), self.layer)
    }

    /// The same for a texel that it touches.
    pub fn texel(&self, place: [u32; 3]) -> String {
        let axes = self.coordinates.len();
        let indices = place[..axes].iter().map(u32::to_string);
        format!("texel {}", self.describe(indices, (axes < 3).then_some(place[2])))
    }

    fn describe(&self, coordinates: impl Iterator<Item = String>, layer: Option<u32>) -> String {
        let (axes, depth) = (self.coordinates.len(), self.image.size[2]);
        let place = Vec::from_iter(coordinates).join(", ");
        let size = Vec::from_iter(self.image.size[..axes].iter().map(u32::to_string)).join(" x ");
        let layer = match layer {
            Some(layer) if layer != 0 || depth > 1 => format!(" in layer {}", layer.cast_signed()),
            _ => String::new(),
        };
        let layers =
            if axes < 3 && depth > 1 { format!(" and {depth} layers") } else { String::new() };
        format!("({place}){layer} of an image of {size} texels{layers}")
    }
}
