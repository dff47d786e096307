//! The images of a case: how a comment describes one, and what it holds.

use std::fmt::{self, Debug};
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use heddle_ir::image::{Descriptor, Edge, Encoding, Filter, Format, Kind, Order, Sampler};

use crate::buffer::Buffer;

/// Written as `Rgba Unorm8 150 3 1 600 1800 Linear Clamp Wrap Border`: the format, the size, the
/// pitches and the sampler. Any of `normalized`, `coloured` and `large` may follow.
#[derive(Clone, Copy, Debug)]
pub struct CaseImage {
    pub kind: Kind,
    pub size: [u32; 3],
    pub pitches: [u64; 2],
}

fn named<T: Copy + Debug>(all: &[T], word: &str) -> Result<T> {
    let found = all.iter().copied().find(|it| format!("{it:?}") == word);
    found.with_context(|| format!("`{word}` is none of {all:?}"))
}

impl FromStr for CaseImage {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<CaseImage> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let Some((&[order, encoding, w, h, d, row, slice, filter, x, y, z], marks)) =
            words.split_first_chunk()
        else {
            bail!("an image needs a format, three sizes, two pitches, a filter and three edges");
        };
        let format = Format {
            order: named(&Order::ALL, order)?,
            encoding: named(&Encoding::ALL, encoding)?,
        };
        ensure!(format.exists(), "there is no format `{order} {encoding}`");
        let sampler = Sampler {
            normalized: marks.contains(&"normalized"),
            filter: named(&Filter::ALL, filter)?,
            edges: [named(&Edge::ALL, x)?, named(&Edge::ALL, y)?, named(&Edge::ALL, z)?],
            coloured_border: marks.contains(&"coloured"),
        };
        let size = [w.parse()?, h.parse()?, d.parse()?];
        let is_wide = size[0] > 1 && !marks.contains(&"narrow");
        Ok(CaseImage {
            kind: Kind { format, sampler, is_small: !marks.contains(&"large"), is_wide },
            size,
            pitches: [row.parse()?, slice.parse()?],
        })
    }
}

impl fmt::Display for CaseImage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let CaseImage { kind, size: [w, h, d], pitches: [row, slice] } = self;
        let Format { order, encoding } = kind.format;
        let Sampler { normalized, filter, edges: [x, y, z], coloured_border } = kind.sampler;
        write!(f, "{order:?} {encoding:?} {w} {h} {d} {row} {slice} {filter:?} {x:?} {y:?} {z:?}")?;
        let lacks = [(!kind.is_small, " large"), (!kind.is_wide, " narrow")];
        [(normalized, " normalized"), (coloured_border, " coloured")]
            .into_iter()
            .chain(lacks)
            .try_for_each(|(holds, mark)| f.write_str(if holds { mark } else { "" }))
    }
}

impl CaseImage {
    /// The bytes from the first texel to the end of the last.
    fn span(&self) -> usize {
        let [width, height, depth] = self.size.map(u64::from);
        let row = width * u64::from(self.kind.format.bytes());
        (row + (height - 1) * self.pitches[0] + (depth - 1) * self.pitches[1]) as usize
    }

    /// Noise, also between the rows. Most floats are moderate, so that each counts in a blend.
    fn texels(&self, rng: &mut fastrand::Rng) -> Buffer {
        let mut buffer = Buffer::new(self.span(), 1);
        rng.fill(buffer.bytes());
        let float_bytes = match self.kind.format.encoding {
            Encoding::Half => 2,
            Encoding::Float => 4,
            _ => return buffer,
        };
        for float in buffer.bytes().chunks_exact_mut(float_bytes) {
            match rng.u32(..64) {
                0 => float.fill(0),
                1 | 2 => {}
                _ => float[float_bytes - 1] = float[float_bytes - 1] & 0x81 | 0x40,
            }
        }
        buffer
    }
}

/// The memory of a case's images. Their descriptors follow each other, as a mipmap's do.
pub struct Images {
    descriptors: Vec<Descriptor>,
    texels: Vec<Buffer>,
}

impl Images {
    pub fn new(images: &[CaseImage]) -> Images {
        let mut rng = fastrand::Rng::with_seed(0);
        let texels: Vec<Buffer> = images.iter().map(|image| image.texels(&mut rng)).collect();
        let describe = |(&CaseImage { kind, size, pitches }, texels): (&CaseImage, &Buffer)| {
            let plain = Descriptor::new(kind.format, kind.sampler, texels.address(), size, pitches);
            let border = [(); 4].map(|()| (rng.f32() * 4.0 - 2.0).to_bits());
            Descriptor { kind: kind.code(), border, ..plain }
        };
        Images { descriptors: images.iter().zip(&texels).map(describe).collect(), texels }
    }

    pub fn handles(&self) -> impl Iterator<Item = u64> {
        self.descriptors.iter().map(|descriptor| std::ptr::from_ref(descriptor) as u64)
    }

    pub fn kind_of(&self, handle: u64) -> Option<u32> {
        Some(self.descriptors[self.handles().position(|known| known == handle)?].kind)
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        let Range { start, end } = self.descriptors.as_ptr_range();
        self.texels.iter().map(Buffer::range).chain(std::iter::once(start as u64..end as u64))
    }

    pub fn padding_is_intact(&mut self) -> bool {
        self.texels.iter_mut().all(Buffer::padding_is_intact)
    }

    /// Every byte of every image, as a word of its own.
    pub fn contents(&mut self) -> impl Iterator<Item = i32> {
        self.texels.iter_mut().flat_map(|buffer| buffer.bytes().iter().map(|&byte| byte.into()))
    }
}
