//! Arrays and mipmaps.

use heddle_cuda_core::array::{ArrayShape, Channels};
use heddle_cuda_core::{ArrayId, Error, MipmapId};

use super::memory::Extent;
use super::status::finish;
use crate::boundary::{Out, entry_points, given, plain_entry_points};
use crate::contexts::Owned;
use crate::current::{adopt, release};
use crate::process::context;

entry_points!(
    fn cudaMallocArray(
        array: Out<ArrayId>,
        channels: Option<&Channels>,
        width: usize,
        height: usize,
        flags: u32,
    ) -> Result {
        cudaMalloc3DArray(array, channels, Extent([width, height, 0]), flags)
    }

    fn cudaMalloc3DArray(
        array: Out<ArrayId>,
        channels: Option<&Channels>,
        extent: Extent,
        flags: u32,
    ) -> Result {
        let shape = ArrayShape { channels: *given(channels)?, extent: extent.0, flags };
        array.put_with(|| Ok(adopt(Owned::Array, context()?.create_array(shape)?)))
    }

    fn cudaMallocMipmappedArray(
        mipmap: Out<MipmapId>,
        channels: Option<&Channels>,
        extent: Extent,
        levels: u32,
        flags: u32,
    ) -> Result {
        let shape = ArrayShape { channels: *given(channels)?, extent: extent.0, flags };
        mipmap.put_with(|| Ok(adopt(Owned::Mipmap, context()?.create_mipmap(shape, levels)?)))
    }

    fn cudaGetMipmappedArrayLevel(array: Out<ArrayId>, mipmap: MipmapId, level: u32) -> Result {
        let levels = context()?.arrays.levels(mipmap)?;
        array.put(*levels.get(level as usize).ok_or(Error::INVALID_VALUE)?)
    }

    fn cudaFreeArray(array: ArrayId) -> Result {
        let context = context()?;
        if array == ArrayId::default() {
            return Ok(());
        }
        release(Owned::Array(array), || context.free_array(array))
    }

    fn cudaFreeMipmappedArray(mipmap: MipmapId) -> Result {
        let context = context()?;
        if mipmap == MipmapId::default() {
            return Ok(());
        }
        release(Owned::Mipmap(mipmap), || context.free_mipmap(mipmap))
    }

    fn cudaArrayGetInfo(
        channels: Out<Channels>,
        extent: Out<Extent>,
        flags: Out<u32>,
        array: ArrayId,
    ) -> Result {
        let shape = context()?.arrays.get(array)?.shape;
        channels.offer(shape.channels);
        extent.offer(Extent(shape.extent));
        flags.offer(shape.flags);
        Ok(())
    }

    fn cudaGetChannelDesc(channels: Out<Channels>, array: ArrayId) -> Result {
        channels.put(context()?.arrays.get(array)?.shape.channels)
    }
);

plain_entry_points!(
    /// For prebuilt clients. The headers have their own.
    fn cudaCreateChannelDesc(x: i32, y: i32, z: i32, w: i32, kind: u32) -> Channels {
        Channels { bits: [x, y, z, w], kind }
    }
);
