//! Binding texture and surface references, as before CUDA 12.

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::{Resource, Role, Texels};
use heddle_cuda_core::{Address, ArrayId, Error, MipmapId, Result, image_limits, require};
use heddle_runtime::lock;

use super::status::finish;
use crate::boundary::{Out, entry_points, given};
use crate::process::{PROCESS, context};
use crate::references::Reference;

fn with_reference(
    role: Role,
    shadow: Address,
    act: impl FnOnce(&mut Reference) -> Result,
) -> Result {
    context()?;
    let unknown = match role {
        Role::Texture => Error::INVALID_TEXTURE,
        Role::Surface => Error::INVALID_SURFACE,
    };
    let mut registry = lock(&PROCESS.registry);
    act(registry.reference(shadow).filter(|found| found.role == role).ok_or(unknown)?)
}

/// A texture can start anywhere here, so the offset is zero. As on a GPU, memory that is not
/// aligned is refused unless the caller asks for the offset.
fn bind_memory(offset: Out<usize>, shadow: Address, resource: Resource) -> Result {
    let context = context()?;
    require(offset.put(0).is_ok() || resource.is_aligned(&context.allocations))?;
    with_reference(Role::Texture, shadow, |reference| reference.bind(context.texels(resource)?))
}

/// Without channels, the array's own are taken.
fn bind_array(role: Role, shadow: Address, to: Resource, channels: Option<&Channels>) -> Result {
    let texels = channels.copied().into_iter().try_fold(context()?.texels(to)?, Texels::read_as)?;
    with_reference(role, shadow, |reference| reference.bind(texels))
}

entry_points!(
    fn cudaBindTexture(
        offset: Out<usize>,
        shadow: Address,
        start: Address,
        channels: Option<&Channels>,
        bytes: usize,
    ) -> Result {
        const ALL: usize = u32::MAX as usize;
        let channels = *given(channels)?;
        let most = image_limits::LINEAR[0] * channels.format()?.bytes() as usize;
        let bytes = if bytes == ALL { most } else { bytes };
        bind_memory(offset, shadow, Resource::Linear { start, channels, bytes })
    }

    fn cudaBindTexture2D(
        offset: Out<usize>,
        shadow: Address,
        start: Address,
        channels: Option<&Channels>,
        width: usize,
        height: usize,
        pitch: usize,
    ) -> Result {
        let (channels, size) = (*given(channels)?, [width, height]);
        bind_memory(offset, shadow, Resource::Pitched { start, channels, size, pitch })
    }

    fn cudaBindTextureToArray(
        shadow: Address,
        array: ArrayId,
        channels: Option<&Channels>,
    ) -> Result {
        bind_array(Role::Texture, shadow, Resource::Array(array), channels)
    }

    fn cudaBindTextureToMipmappedArray(
        shadow: Address,
        mipmap: MipmapId,
        channels: Option<&Channels>,
    ) -> Result {
        bind_array(Role::Texture, shadow, Resource::Mipmap(mipmap), channels)
    }

    fn cudaBindSurfaceToArray(
        shadow: Address,
        array: ArrayId,
        channels: Option<&Channels>,
    ) -> Result {
        bind_array(Role::Surface, shadow, Resource::Array(array), channels)
    }

    fn cudaUnbindTexture(shadow: Address) -> Result {
        with_reference(Role::Texture, shadow, |reference| {
            reference.unbind();
            Ok(())
        })
    }

    fn cudaGetTextureAlignmentOffset(offset: Out<usize>, shadow: Address) -> Result {
        with_reference(Role::Texture, shadow, |reference| {
            Error::INVALID_TEXTURE_BINDING.unless(reference.is_bound()).and_then(|()| offset.put(0))
        })
    }

    fn cudaGetTextureReference(reference: Out<Address>, symbol: Address) -> Result {
        with_reference(Role::Texture, symbol, |_| reference.put(symbol))
    }

    fn cudaGetSurfaceReference(reference: Out<Address>, symbol: Address) -> Result {
        with_reference(Role::Surface, symbol, |_| reference.put(symbol))
    }
);
