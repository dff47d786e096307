//! Texture and surface objects.

use heddle_cuda_core::texture::{Description, Handle, Role, Sampling, View};
use heddle_cuda_core::{Result, require};

use super::array::Element;
use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, given};
use crate::process::context;
use crate::resource::{ResourceDesc, Spelling};
use crate::runtime::texture::{self, resource_of, view_of};

// The `CU_TRSF_` flags.
const READS_INTEGERS: u32 = 0x01;
const NORMALIZED_COORDINATES: u32 = 0x02;
const SRGB: u32 = 0x10;
const EXACT_TRILINEAR: u32 = 0x20;
const SEAMLESS: u32 = 0x40;

/// A struct of the runtime API's kind, with words after it that the driver API keeps for later.
#[repr(C)]
pub struct Padded<T, const WORDS: usize>(T, [u32; WORDS]);

impl<T, const WORDS: usize> Padded<T, WORDS> {
    fn new(start: T) -> Self {
        Padded(start, [0; WORDS])
    }
}

/// A `CUDA_RESOURCE_DESC`.
type DriverResource = Padded<ResourceDesc<Element>, 24>;
/// A `CUDA_RESOURCE_VIEW_DESC`.
type DriverView = Padded<View, 16>;

/// A `CUDA_TEXTURE_DESC`.
#[repr(C)]
pub struct DriverSampling {
    address_modes: [u32; 3],
    filters_linearly: u32,
    flags: u32,
    anisotropy: u32,
    blends_levels: u32,
    levels: [u32; 3],
    border: [u32; 4],
    reserved: [u32; 12],
}

pub fn with_flags(sampling: Sampling, flags: u32) -> Result<Sampling> {
    let all = READS_INTEGERS | NORMALIZED_COORDINATES | SRGB | EXACT_TRILINEAR | SEAMLESS;
    require(flags & !all == 0)?;
    let has = |flag: u32| u32::from(flags & flag != 0);
    Ok(Sampling {
        reads_normalized: 1 - has(READS_INTEGERS),
        is_srgb: has(SRGB),
        has_normalized_coordinates: has(NORMALIZED_COORDINATES),
        keeps_trilinear_exact: has(EXACT_TRILINEAR),
        is_seamless: has(SEAMLESS),
        ..sampling
    })
}

pub fn flags_of(sampling: &Sampling) -> u32 {
    let switches = [
        (1 - sampling.reads_normalized, READS_INTEGERS),
        (sampling.has_normalized_coordinates, NORMALIZED_COORDINATES),
        (sampling.is_srgb, SRGB),
        (sampling.keeps_trilinear_exact, EXACT_TRILINEAR),
        (sampling.is_seamless, SEAMLESS),
    ];
    switches.iter().filter(|(switch, _)| *switch != 0).map(|(_, flag)| flag).sum()
}

impl DriverSampling {
    fn read(&self) -> Result<Sampling> {
        let sampling = Sampling {
            address_modes: self.address_modes,
            filters_linearly: self.filters_linearly,
            border: self.border,
            anisotropy: self.anisotropy,
            blends_levels: self.blends_levels,
            levels: self.levels,
            ..Sampling::default()
        };
        with_flags(sampling, self.flags)
    }

    fn of(sampling: Sampling) -> DriverSampling {
        DriverSampling {
            address_modes: sampling.address_modes,
            filters_linearly: sampling.filters_linearly,
            flags: flags_of(&sampling),
            anisotropy: sampling.anisotropy,
            blends_levels: sampling.blends_levels,
            levels: sampling.levels,
            border: sampling.border,
            reserved: [0; _],
        }
    }
}

entry_points!(
    unsafe fn cuTexObjectCreate(
        object: Out<Handle>,
        resource: Option<&DriverResource>,
        sampling: Option<&DriverSampling>,
        view: Option<&DriverView>,
    ) -> Result {
        require_current()?;
        // SAFETY: the caller fills the member that it names.
        let resource = unsafe { given(resource)?.0.read() }?;
        let (sampling, view) = (given(sampling)?.read()?, view.map(|padded| padded.0));
        let description = Description { role: Role::Texture, resource, sampling, view };
        object.put_with(|| context()?.create_object(description, Ok))
    }

    fn cuTexObjectDestroy(object: Handle) -> Result {
        texture::cudaDestroyTextureObject(object)
    }

    fn cuTexObjectGetResourceDesc(resource: Out<DriverResource>, object: Handle) -> Result {
        resource.put(Padded::new(resource_of(Role::Texture, object)?))
    }

    fn cuTexObjectGetTextureDesc(sampling: Out<DriverSampling>, object: Handle) -> Result {
        let description = context()?.describe_object(Role::Texture, object)?;
        sampling.put(DriverSampling::of(description.sampling))
    }

    fn cuTexObjectGetResourceViewDesc(view: Out<DriverView>, object: Handle) -> Result {
        view.put(Padded::new(view_of(object)?))
    }

    unsafe fn cuSurfObjectCreate(object: Out<Handle>, resource: Option<&DriverResource>) -> Result {
        require_current()?;
        // SAFETY: the caller fills the member that it names.
        unsafe { texture::create_surface(object, &given(resource)?.0) }
    }

    fn cuSurfObjectDestroy(object: Handle) -> Result {
        texture::cudaDestroySurfaceObject(object)
    }

    fn cuSurfObjectGetResourceDesc(resource: Out<DriverResource>, object: Handle) -> Result {
        resource.put(Padded::new(resource_of(Role::Surface, object)?))
    }

    fn cuDeviceGetTexture1DLinearMaxWidth(
        width: Out<usize>,
        format: u32,
        count: u32,
        device: i32,
    ) -> Result {
        let channels = Element(format, count).read()?;
        texture::cudaDeviceGetTexture1DLinearMaxWidth(width, Some(&channels), device)
    }
);

const _: () = assert!(size_of::<DriverResource>() == 144 && size_of::<DriverView>() == 112);
