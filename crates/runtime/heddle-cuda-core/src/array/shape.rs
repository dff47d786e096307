//! What kinds and sizes of arrays there are.

use super::channels::Channels;
use crate::error::{Error, Result, require};
use crate::image_limits::{self, CUBES, ELONGATED, FLAT, SOLID, fits};

const LAYERED: u32 = 0x01;
const SURFACE: u32 = 0x02;
const CUBEMAP: u32 = 0x04;
const GATHER: u32 = 0x08;
const COLOUR_ATTACHMENT: u32 = 0x20;
const SPARSE_OR_DEFERRED: u32 = 0xc0;

/// An array as a program asks for it.
#[derive(Clone, Copy, Debug)]
pub struct ArrayShape {
    pub channels: Channels,
    /// In elements. A dimension that the array lacks is zero.
    pub extent: [usize; 3],
    pub flags: u32,
}

impl ArrayShape {
    /// The extent with one for each zero.
    pub(crate) fn size(&self) -> [usize; 3] {
        self.extent.map(|length| length.max(1))
    }

    pub(crate) fn is_cubemap(&self) -> bool {
        self.has(CUBEMAP)
    }

    /// Whether its depth counts layers or faces, which a mipmap does not shrink.
    pub(crate) fn has_layers(&self) -> bool {
        self.has(LAYERED | CUBEMAP)
    }

    pub(super) fn check(&self, is_mipmapped: bool) -> Result {
        if self.has(SPARSE_OR_DEFERRED) {
            return Err(Error::unsupported("sparse or deferred arrays"));
        }
        require(!self.has(!(LAYERED | SURFACE | CUBEMAP | GATHER | COLOUR_ATTACHMENT)))?;
        let [width, height, depth] = self.extent;
        require(width > 0 && (!self.has(GATHER) || height > 0 && depth == 0))?;
        let within = |limits| fits(self.size(), limits);
        require(if self.is_cubemap() {
            let has_whole_cubes = depth == 6 || self.has(LAYERED) && depth.is_multiple_of(6);
            width == height && depth > 0 && has_whole_cubes && within(CUBES)
        } else if self.has(LAYERED) {
            depth > 0 && within(image_limits::LAYERED)
        } else if depth > 0 {
            height > 0 && (within(SOLID) || !self.has(SURFACE) && within(ELONGATED))
        } else if is_mipmapped || self.has(GATHER) || self.has(SURFACE) && height == 0 {
            within(image_limits::LAYERED)
        } else {
            within(FLAT)
        })
    }

    /// The first levels of a mipmap: at least one, and at most those down to a single element.
    pub(super) fn levels(self, count: u32) -> impl Iterator<Item = ArrayShape> {
        let shrinking = if self.has_layers() { 2 } else { 3 };
        let longest = self.size().into_iter().take(shrinking).fold(1, usize::max);
        (0..count.clamp(1, longest.ilog2() + 1)).map(move |level| {
            let mut extent = self.extent;
            for length in extent.iter_mut().take(shrinking).filter(|length| **length > 0) {
                *length = (*length >> level).max(1);
            }
            ArrayShape { extent, ..self }
        })
    }

    fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}
