//! The struct that names a texture's memory. The two APIs differ only in how it gives a format.

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::Resource;
use heddle_cuda_core::{Address, ArrayId, Error, MipmapId, Result};

// The values of `cudaResourceType`.
const ARRAY: u32 = 0;
const MIPMAP: u32 = 1;
const LINEAR: u32 = 2;
const PITCHED: u32 = 3;

/// How an API writes the format of an element.
pub trait Spelling: Copy {
    fn read(self) -> Result<Channels>;

    fn write(channels: Channels) -> Result<Self>;
}

impl Spelling for Channels {
    fn read(self) -> Result<Channels> {
        Ok(self)
    }

    fn write(channels: Channels) -> Result<Channels> {
        Ok(channels)
    }
}

/// A `cudaResourceDesc`, or the start of a `CUDA_RESOURCE_DESC`.
#[repr(C)]
pub struct ResourceDesc<F: Spelling> {
    kind: u32,
    of_kind: OfKind<F>,
}

#[repr(C)]
union OfKind<F: Spelling> {
    array: ArrayId,
    mipmap: MipmapId,
    linear: InMemory<F, usize>,
    /// With the width, the height and the pitch.
    pitched: InMemory<F, [usize; 3]>,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct InMemory<F, Size> {
    start: Address,
    format: F,
    size: Size,
}

impl<F: Spelling> ResourceDesc<F> {
    /// # Safety
    /// It must hold the member that its type names.
    pub unsafe fn read(&self) -> Result<Resource> {
        // SAFETY: the caller's promise.
        Ok(unsafe {
            match self.kind {
                ARRAY => Resource::Array(self.of_kind.array),
                MIPMAP => Resource::Mipmap(self.of_kind.mipmap),
                LINEAR => {
                    let InMemory { start, format, size: bytes } = self.of_kind.linear;
                    Resource::Linear { start, channels: format.read()?, bytes }
                }
                PITCHED => {
                    let InMemory { start, format, size: [width, height, pitch] } =
                        self.of_kind.pitched;
                    Resource::Pitched {
                        start,
                        channels: format.read()?,
                        size: [width, height],
                        pitch,
                    }
                }
                _ => return Err(Error::INVALID_VALUE),
            }
        })
    }

    pub fn of(resource: Resource) -> Result<Self> {
        let (kind, of_kind) = match resource {
            Resource::Array(array) => (ARRAY, OfKind { array }),
            Resource::Mipmap(mipmap) => (MIPMAP, OfKind { mipmap }),
            Resource::Linear { start, channels, bytes } => {
                let format = F::write(channels)?;
                (LINEAR, OfKind { linear: InMemory { start, format, size: bytes } })
            }
            Resource::Pitched { start, channels, size: [width, height], pitch } => {
                let (format, size) = (F::write(channels)?, [width, height, pitch]);
                (PITCHED, OfKind { pitched: InMemory { start, format, size } })
            }
        };
        Ok(ResourceDesc { kind, of_kind })
    }
}
