//! Texture and surface objects.

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::{Description, Handle, Role, Sampling, Texture, View};
use heddle_cuda_core::{Result, image_limits};

use super::status::finish;
use crate::boundary::{Out, entry_points, given};
use crate::process::{check_device, context};
use crate::resource::{ResourceDesc, Spelling};

/// # Safety
/// As for [`ResourceDesc::read`].
pub unsafe fn create_surface(
    object: Out<Handle>,
    resource: &ResourceDesc<impl Spelling>,
) -> Result {
    // SAFETY: the caller's promise.
    let (resource, sampling) = (unsafe { resource.read() }?, Sampling::default());
    let description = Description { role: Role::Surface, resource, sampling, view: None };
    object.put_with(|| context()?.create_object(description, Ok))
}

pub fn resource_of<F: Spelling>(role: Role, object: Handle) -> Result<ResourceDesc<F>> {
    ResourceDesc::of(context()?.describe_object(role, object)?.resource)
}

pub fn view_of(object: Handle) -> Result<View> {
    given(context()?.describe_object(Role::Texture, object)?.view)
}

entry_points!(
    unsafe fn cudaCreateTextureObject(
        object: Out<Handle>,
        resource: Option<&ResourceDesc<Channels>>,
        sampling: Option<&Sampling>,
        view: Option<&View>,
    ) -> Result {
        // SAFETY: the caller fills the member that it names.
        let (resource, sampling) = (unsafe { given(resource)?.read() }?, *given(sampling)?);
        let made = Description { role: Role::Texture, resource, sampling, view: view.copied() };
        object.put_with(|| context()?.create_object(made, Texture::checking_read_mode))
    }

    fn cudaDestroyTextureObject(object: Handle) -> Result {
        context()?.destroy_object(Role::Texture, object)
    }

    fn cudaGetTextureObjectResourceDesc(
        resource: Out<ResourceDesc<Channels>>,
        object: Handle,
    ) -> Result {
        resource.put(resource_of(Role::Texture, object)?)
    }

    fn cudaGetTextureObjectTextureDesc(sampling: Out<Sampling>, object: Handle) -> Result {
        sampling.put(context()?.describe_object(Role::Texture, object)?.sampling)
    }

    fn cudaGetTextureObjectResourceViewDesc(view: Out<View>, object: Handle) -> Result {
        view.put(view_of(object)?)
    }

    unsafe fn cudaCreateSurfaceObject(
        object: Out<Handle>,
        resource: Option<&ResourceDesc<Channels>>,
    ) -> Result {
        // SAFETY: the caller fills the member that it names.
        unsafe { create_surface(object, given(resource)?) }
    }

    fn cudaDestroySurfaceObject(object: Handle) -> Result {
        context()?.destroy_object(Role::Surface, object)
    }

    fn cudaGetSurfaceObjectResourceDesc(
        resource: Out<ResourceDesc<Channels>>,
        object: Handle,
    ) -> Result {
        resource.put(resource_of(Role::Surface, object)?)
    }

    fn cudaDeviceGetTexture1DLinearMaxWidth(
        width: Out<usize>,
        channels: Option<&Channels>,
        device: i32,
    ) -> Result {
        check_device(device)?;
        given(channels)?.format()?;
        width.put(image_limits::LINEAR[0])
    }
);
