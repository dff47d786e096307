//! The memory that a texture reads.

use std::sync::Arc;

use heddle_ir::image::Format;

use crate::address::Address;
use crate::allocation::{Allocation, Allocations, MemoryKind};
use crate::array::{Array, ArrayShape, Arrays, Channels};
use crate::error::{Error, Result, require};
use crate::handle::{ArrayId, MipmapId};
use crate::image_limits::{
    LINEAR, MAX_TEXTURE_PITCH, PITCHED, TEXTURE_ALIGN, TEXTURE_PITCH_ALIGN, fits,
};

/// What a `cudaResourceDesc` says.
#[derive(Clone, Copy, Debug)]
pub enum Resource {
    Array(ArrayId),
    Mipmap(MipmapId),
    Linear { start: Address, channels: Channels, bytes: usize },
    Pitched { start: Address, channels: Channels, size: [usize; 2], pitch: usize },
}

/// A `cudaResourceViewDesc`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct View {
    format: u32,
    extent: [usize; 3],
    /// The first and the last of each.
    levels: [u32; 2],
    layers: [u32; 2],
}

#[derive(Clone)]
pub(super) struct Level {
    pub start: Address,
    /// Only linear memory may be empty.
    pub size: [usize; 3],
    /// Of a row, and of a slice.
    pub pitches: [usize; 2],
}

/// Like a pointer, this does not keep its memory: programs often free that and forget the texture.
#[derive(Clone)]
pub struct Texels {
    pub(super) resource: Resource,
    pub(super) format: Format,
    pub(super) levels: Vec<Level>,
    /// Of the first level, if that is an array.
    pub(super) shape: Option<ArrayShape>,
}

impl Resource {
    /// Whether it is aligned for a texture. The start of a variable counts, as a GPU aligns those.
    pub fn is_aligned(&self, table: &Allocations) -> bool {
        let (Resource::Linear { start, .. } | Resource::Pitched { start, .. }) = *self else {
            return true;
        };
        let starts_variable = |found: Arc<Allocation>| {
            matches!(found.kind, MemoryKind::Variable { .. }) && found.start() == start
        };
        start.is_multiple_of(TEXTURE_ALIGN) || table.find(start).is_some_and(starts_variable)
    }
}

impl Level {
    fn of(array: &Array) -> Level {
        let [pitch, height, _] = array.extent_in_bytes();
        Level { start: array.start, size: array.shape.size(), pitches: [pitch, pitch * height] }
    }
}

impl Texels {
    pub fn find(resource: Resource, arrays: &Arrays, table: &Allocations) -> Result<Texels> {
        let of_arrays = |ids: &[ArrayId]| {
            let all = ids.iter().map(|&id| arrays.get(id)).collect::<Result<Vec<_>>>()?;
            let levels = all.iter().map(Level::of).collect();
            Ok(Texels { resource, format: all[0].format, levels, shape: Some(all[0].shape) })
        };
        let room_at = |start| Ok(table.find(start).ok_or(Error::INVALID_VALUE)?.end() - start);
        let (format, level) = match resource {
            Resource::Array(id) => return of_arrays(&[id]),
            Resource::Mipmap(id) => return of_arrays(&arrays.levels(id)?),
            Resource::Linear { start, channels, bytes } => {
                let (format, room) = (channels.format()?, room_at(start)?);
                require(bytes / format.bytes() as usize <= LINEAR[0])?;
                // A GPU lets a texture run past its memory. That part reads as zeros here.
                let width = bytes.min(room) / format.bytes() as usize;
                (format, Level { start, size: [width, 1, 1], pitches: [0; 2] })
            }
            Resource::Pitched { start, channels, size: [width, height], pitch } => {
                let (format, room) = (channels.format()?, room_at(start)?);
                require(fits([width, height, 1], PITCHED))?;
                let row = width * format.bytes() as usize;
                require((row..=MAX_TEXTURE_PITCH).contains(&pitch))?;
                require(pitch.is_multiple_of(TEXTURE_PITCH_ALIGN))?;
                require((height - 1) * pitch + row <= room)?;
                (format, Level { start, size: [width, height, 1], pitches: [pitch, 0] })
            }
        };
        Ok(Texels { resource, format, levels: vec![level], shape: None })
    }

    /// The same bits in another format, whose elements must be as large.
    pub fn read_as(self, channels: Channels) -> Result<Texels> {
        let format = channels.format()?;
        Error::INVALID_CHANNEL_DESCRIPTOR.unless(format.bytes() == self.format.bytes())?;
        Ok(Texels { format, ..self })
    }

    /// Some of an array's levels and layers, perhaps in another format.
    pub(crate) fn through(mut self, view: View) -> Result<Texels> {
        let shape = self.shape.ok_or(Error::INVALID_VALUE)?;
        require(view.extent == shape.extent)?;
        let [first, last] = view.levels.map(|level| level as usize);
        require(first <= last && last < self.levels.len())?;
        self.levels = self.levels[first..=last].to_vec();

        let [first, last] = view.layers.map(|layer| layer as usize);
        if !shape.has_layers() || shape.is_cubemap() && shape.extent[2] == 6 {
            require(view.layers == [0; 2])?;
        } else if shape.is_cubemap() {
            return Err(Error::unsupported("views of layered cubemaps"));
        } else {
            require(first <= last && last < shape.extent[2])?;
            for level in &mut self.levels {
                level.start += first * level.pitches[1];
                level.size[2] = last - first + 1;
            }
        }
        match view.format {
            0 => Ok(self),
            code => self.read_as(Channels::of_view(code)?).or(Err(Error::INVALID_VALUE)),
        }
    }
}
