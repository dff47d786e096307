//! Operations on images, whose texels are accessed like any other memory.

use heddle_image::{Channels, Texels, perform};
use heddle_ir::Type;
use heddle_ir::image::{Descriptor, ImageOp, MOST_OPERANDS};

use crate::thread::Thread;
use crate::{Bits, Error};

/// Keeps the first access that failed.
struct CheckedTexels<'t, 'a> {
    thread: &'t Thread<'a>,
    outcome: Result<(), Error>,
}

fn type_of(bytes: u32) -> Type {
    Type::int(8 * bytes).expect("a texel's size is a power of two")
}

impl CheckedTexels<'_, '_> {
    fn keep<T: Default>(&mut self, outcome: Result<T, Error>) -> T {
        outcome.unwrap_or_else(|error| {
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(Err(error));
            T::default()
        })
    }
}

impl Texels for CheckedTexels<'_, '_> {
    fn load(&mut self, address: u64, bytes: u32) -> u128 {
        self.keep(self.thread.load(type_of(bytes), address.into(), 1))
    }

    fn store(&mut self, address: u64, bytes: u32, texel: u128) {
        self.keep(self.thread.store(type_of(bytes), address.into(), 1, texel));
    }
}

impl Thread<'_> {
    pub fn image(&self, op: ImageOp, args: &[Bits]) -> Result<Bits, Error> {
        Ok(match op {
            ImageOp::Field(field) => self.load(field.ty(), args[0] + field.offset() as Bits, 4)?,
            ImageOp::Read { channel, .. } => {
                self.access_image(op, args[0], &args[1..])?[usize::from(channel)].into()
            }
            ImageOp::Write { .. } => self.access_image(op, args[0], &args[1..]).map(|_| 0)?,
        })
    }

    /// Stands in for `HOST_IMAGE`.
    pub fn image_on_host(&self, args: &[Bits]) -> Result<(), Error> {
        let (op, results) = (ImageOp::all()[args[1] as usize], args[2 + MOST_OPERANDS]);
        let channels = self.access_image(op, args[0], &args[2..][..MOST_OPERANDS])?;
        if let ImageOp::Read { .. } = op {
            for (index, channel) in (0..).zip(channels) {
                self.store(Type::I32, results + 4 * index, 4, channel.into())?;
            }
        }
        Ok(())
    }

    fn access_image(&self, op: ImageOp, image: Bits, operands: &[Bits]) -> Result<Channels, Error> {
        let (size, align) = (size_of::<Descriptor>() as u64, align_of::<Descriptor>() as u32);
        // SAFETY: as in `load`, and any bits make a descriptor.
        let image = unsafe { self.reach(image, size, align, false)?.cast::<Descriptor>().read() };
        let operands: Vec<u32> = operands.iter().map(|&bits| bits as u32).collect();
        let mut memory = CheckedTexels { thread: self, outcome: Ok(()) };
        let channels = perform(op, &image, &operands, &mut memory);
        memory.outcome.map(|()| channels)
    }
}
