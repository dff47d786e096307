//! The texture and surface references of modules.

use std::ffi::c_char;

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::{Resource, Role};
use heddle_cuda_core::{Address, ArrayId, Error, MipmapId, ModuleId, ReferenceId, Result, require};
use heddle_runtime::lock;

use super::array::{Element, FlatShape};
use super::status::finish;
use super::texture::{flags_of, with_flags};
use crate::boundary::{Out, entry_points, given, text};
use crate::module_reference::ReferenceSettings;
use crate::process::{PROCESS, context};

fn change(id: ReferenceId, act: impl FnOnce(&mut ReferenceSettings)) -> Result {
    lock(&PROCESS.modules).reference(id).map(|reference| act(reference.change()))
}

fn read<T>(id: ReferenceId, get: impl FnOnce(&ReferenceSettings) -> Option<T>) -> Result<T> {
    given(get(&lock(&PROCESS.modules).reference(id)?.settings))
}

fn bind(id: ReferenceId, resource: Resource) -> Result {
    context()?.texels(resource)?;
    change(id, |settings| settings.resource = Some(resource))
}

/// # Safety
/// Unless it is null, `name` must be a C string.
unsafe fn find(module: ModuleId, role: Role, name: *const c_char) -> Result<ReferenceId> {
    // SAFETY: the caller's promise.
    lock(&PROCESS.modules).reference_named(module, role, &unsafe { text(name) }?)
}

/// The two functions of a setting that is one number of at most `$most`.
macro_rules! numbers {
    ($($set:ident, $get:ident: $field:ident <= $most:expr;)*) => {$(
        entry_points!(
            fn $set(id: ReferenceId, value: u32) -> Result {
                require(value <= $most)?;
                change(id, |settings| settings.sampling.$field = value)
            }

            fn $get(value: Out<u32>, id: ReferenceId) -> Result {
                value.put(read(id, |settings| Some(settings.sampling.$field))?)
            }
        );
    )*};
}

numbers! {
    cuTexRefSetFilterMode, cuTexRefGetFilterMode: filters_linearly <= 1;
    cuTexRefSetMipmapFilterMode, cuTexRefGetMipmapFilterMode: blends_levels <= 1;
    cuTexRefSetMaxAnisotropy, cuTexRefGetMaxAnisotropy: anisotropy <= 16;
}

entry_points!(
    unsafe fn cuModuleGetTexRef(id: Out<ReferenceId>, of: ModuleId, name: *const c_char) -> Result {
        // SAFETY: the caller gives a C string.
        id.put(unsafe { find(of, Role::Texture, name) }?)
    }

    unsafe fn cuModuleGetSurfRef(
        id: Out<ReferenceId>,
        of: ModuleId,
        name: *const c_char,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        id.put(unsafe { find(of, Role::Surface, name) }?)
    }

    fn cuTexRefSetArray(id: ReferenceId, array: ArrayId, _flags: u32) -> Result {
        let element = context()?.arrays.get(array)?.shape.channels.code()?;
        bind(id, Resource::Array(array)).and_then(|()| change(id, |it| it.element = element))
    }

    fn cuSurfRefSetArray(id: ReferenceId, array: ArrayId, flags: u32) -> Result {
        require(flags == 0 && read(id, |settings| Some(settings.role))? == Role::Surface)?;
        bind(id, Resource::Array(array))
    }

    fn cuTexRefSetMipmappedArray(id: ReferenceId, mipmap: MipmapId, _flags: u32) -> Result {
        bind(id, Resource::Mipmap(mipmap))
    }

    /// A texture can start anywhere here, so the offset is zero.
    fn cuTexRefSetAddress_v2(
        offset: Out<usize>,
        id: ReferenceId,
        start: Address,
        bytes: usize,
    ) -> Result {
        let (format, count) = read(id, |settings| Some(settings.element))?;
        offset.offer(0);
        if start == 0 {
            return change(id, |settings| settings.resource = None);
        }
        bind(id, Resource::Linear { start, channels: Channels::from_code(format, count)?, bytes })
    }

    fn cuTexRefSetAddress2D_v3(
        id: ReferenceId,
        shape: Option<&FlatShape>,
        start: Address,
        pitch: usize,
    ) -> Result {
        let &FlatShape { size, element: Element(format, count) } = given(shape)?;
        let channels = Channels::from_code(format, count)?;
        bind(id, Resource::Pitched { start, channels, size, pitch })?;
        cuTexRefSetFormat(id, format, count)
    }

    fn cuTexRefSetFormat(id: ReferenceId, format: u32, count: u32) -> Result {
        Channels::from_code(format, count)?;
        change(id, |settings| settings.element = (format, count))
    }

    fn cuTexRefSetAddressMode(id: ReferenceId, axis: u32, mode: u32) -> Result {
        require(axis < 3 && mode < 4)?;
        change(id, |settings| settings.sampling.address_modes[axis as usize] = mode)
    }

    fn cuTexRefSetFlags(id: ReferenceId, flags: u32) -> Result {
        let sampling = with_flags(read(id, |settings| Some(settings.sampling))?, flags)?;
        change(id, |settings| settings.sampling = sampling)
    }

    fn cuTexRefSetMipmapLevelBias(id: ReferenceId, bias: f32) -> Result {
        change(id, |settings| settings.sampling.levels[0] = bias.to_bits())
    }

    fn cuTexRefSetMipmapLevelClamp(id: ReferenceId, least: f32, most: f32) -> Result {
        change(id, |it| it.sampling.levels[1..].copy_from_slice(&[least, most].map(f32::to_bits)))
    }

    fn cuTexRefSetBorderColor(id: ReferenceId, colour: Option<&[u32; 4]>) -> Result {
        let colour = *given(colour)?;
        change(id, |settings| settings.sampling.border = colour)
    }

    fn cuTexRefGetAddress_v2(address: Out<Address>, id: ReferenceId) -> Result {
        address.put(read(id, |settings| match settings.resource? {
            Resource::Linear { start, .. } | Resource::Pitched { start, .. } => Some(start),
            _ => None,
        })?)
    }

    fn cuTexRefGetArray(array: Out<ArrayId>, id: ReferenceId) -> Result {
        match read(id, |settings| settings.resource)? {
            Resource::Array(found) => array.put(found),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    fn cuSurfRefGetArray(array: Out<ArrayId>, id: ReferenceId) -> Result {
        cuTexRefGetArray(array, id)
    }

    fn cuTexRefGetMipmappedArray(mipmap: Out<MipmapId>, id: ReferenceId) -> Result {
        match read(id, |settings| settings.resource)? {
            Resource::Mipmap(found) => mipmap.put(found),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    fn cuTexRefGetFormat(format: Out<u32>, count: Out<u32>, id: ReferenceId) -> Result {
        let element = read(id, |settings| Some(settings.element))?;
        format.offer(element.0);
        count.offer(element.1);
        Ok(())
    }

    fn cuTexRefGetAddressMode(mode: Out<u32>, id: ReferenceId, axis: u32) -> Result {
        mode.put(read(id, |settings| settings.sampling.address_modes.get(axis as usize).copied())?)
    }

    /// A kernel has all the references of its module anyway.
    fn cuParamSetTexRef(handle: Address, _unit: i32, id: ReferenceId) -> Result {
        crate::loader::function(handle).and_then(|_| read(id, |_| Some(())))
    }

    fn cuTexRefGetFlags(flags: Out<u32>, id: ReferenceId) -> Result {
        flags.put(read(id, |settings| Some(flags_of(&settings.sampling)))?)
    }

    fn cuTexRefGetMipmapLevelBias(bias: Out<u32>, id: ReferenceId) -> Result {
        bias.put(read(id, |settings| Some(settings.sampling.levels[0]))?)
    }

    fn cuTexRefGetMipmapLevelClamp(least: Out<u32>, most: Out<u32>, id: ReferenceId) -> Result {
        let levels = read(id, |settings| Some(settings.sampling.levels))?;
        least.put(levels[1]).and(most.put(levels[2]))
    }

    fn cuTexRefGetBorderColor(colour: Out<[u32; 4]>, id: ReferenceId) -> Result {
        colour.put(read(id, |settings| Some(settings.sampling.border))?)
    }
);
