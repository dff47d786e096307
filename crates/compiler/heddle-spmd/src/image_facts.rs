//! What a launch can tell of a kernel's images, and what a version knows of them.

use heddle_ir::Global;
use heddle_ir::image::Kind;
use serde::{Deserialize, Serialize};

/// The sources after this many are never known.
const MOST_SOURCES: usize = 32;
/// An access to an image that was not traced has a copy for each kind, up to this many.
const MOST_UNTRACED_KINDS: usize = 4;
/// Tells a sampler's operand, which may be zero, from the lack of a fact.
const KNOWN: u32 = 1 << 31;

/// Eight bytes that do not change while a launch runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// At this offset among the argument bytes.
    Argument(u32),
    /// At this offset from a variable in constant memory. It may lie past the variable's end.
    Variable(Global, u32),
}

/// Where a kernel gets an image or a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageSource {
    Image(Origin),
    Sampler(Origin),
    /// Stands for all images that it gets in another way.
    Untraced,
}

impl ImageSource {
    /// Whether it is settled as soon as a launch is submitted.
    pub fn is_argument(&self) -> bool {
        use {ImageSource::*, Origin::Argument};
        matches!(self, Image(Argument(_)) | Sampler(Argument(_)))
    }
}

/// The default knows nothing, and so suits any launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageFacts {
    /// For each of the kernel's sources: the code of an image's kind, or a sampler's operand.
    sources: [u32; MOST_SOURCES],
    /// The codes of the kinds that an untraced image may have, and then zeros.
    untraced: [u32; MOST_UNTRACED_KINDS],
}

impl ImageFacts {
    /// Records the `Kind::code` of the source with this number, or its operand if it is a sampler.
    pub fn learn(&mut self, source: usize, fact: u32) {
        if let Some(place) = self.sources.get_mut(source) {
            *place = fact | KNOWN;
        }
    }

    /// Records the codes of all kinds that an untraced image may have, unless they are too many.
    pub fn learn_untraced(&mut self, codes: impl ExactSizeIterator<Item = u32>) {
        if codes.len() <= MOST_UNTRACED_KINDS {
            self.untraced.iter_mut().zip(codes).for_each(|(place, code)| *place = code);
        }
    }

    pub(crate) fn of(&self, source: usize) -> Option<u32> {
        self.sources.get(source).filter(|&&fact| fact != 0).map(|fact| fact & !KNOWN)
    }

    pub(crate) fn untraced(&self) -> impl Iterator<Item = Kind> {
        self.untraced.into_iter().filter_map(Kind::from_code)
    }
}
