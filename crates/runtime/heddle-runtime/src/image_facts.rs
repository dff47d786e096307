//! What a launch can tell of its images before it runs.

use heddle_compiler::{ImageFacts, ImageSource, Origin};
use heddle_ir::EntityRef;

use crate::{Kernel, image};

impl Kernel {
    /// What holds now of the images that a launch with these arguments would use.
    pub(crate) fn image_facts(&self, arguments: &[u8]) -> ImageFacts {
        let (info, mut facts) = (self.info(), ImageFacts::default());
        // The checker may swap an image for one of no kind, which only the host can sample.
        if self.program.0.sites.is_some() {
            return facts;
        }
        for (number, &source) in info.image_sources.iter().enumerate() {
            let fact = match source {
                ImageSource::Image(origin) => (self.bytes_at(origin, arguments))
                    .and_then(|handle| image::hold().kind_of(handle)),
                ImageSource::Sampler(origin) => {
                    self.bytes_at(origin, arguments).map(|operand| operand as u32)
                }
                ImageSource::Untraced if info.traits.may_reach_late_objects => None,
                ImageSource::Untraced => {
                    facts.learn_untraced(image::hold().kinds());
                    None
                }
            };
            if let Some(fact) = fact {
                facts.learn(number, fact);
            }
        }
        facts
    }

    fn bytes_at(&self, origin: Origin, arguments: &[u8]) -> Option<u64> {
        match origin {
            Origin::Argument(offset) => {
                Some(u64::from_ne_bytes(*arguments[offset as usize..].first_chunk()?))
            }
            Origin::Variable(global, offset) => {
                let size = self.program.compiled().variables()[global.index()].size;
                let start = self.program.0.addresses[global.index()];
                // SAFETY: the bytes lie within the variable. An earlier command may be writing
                // them, in which case the launch looks again when it begins.
                let read =
                    || unsafe { start.add(offset as usize).cast::<[u8; 8]>().read_volatile() };
                (u64::from(offset) + 8 <= size && !start.is_null())
                    .then(read)
                    .map(u64::from_ne_bytes)
            }
        }
    }
}
