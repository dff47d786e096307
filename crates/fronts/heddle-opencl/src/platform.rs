//! The one platform.

use std::sync::LazyLock;

use heddle_compiler::features;
use opencl_sys::*;

use crate::Result;
use crate::boundary::{Answer, HandleType, Listing, Ref};

pub const NAME: &str = "Heddle";
pub const PROFILE: &str = "FULL_PROFILE";
pub const VERSION: &str = concat!("OpenCL 3.0 Heddle ", env!("CARGO_PKG_VERSION"));
pub const NUMERIC_VERSION: cl_version = make_version(3, 0, 0);
/// The extensions that do not change the language.
const API_EXTENSIONS: &[&str] =
    &["cl_khr_icd", "cl_khr_create_command_queue", "cl_khr_image2d_from_buffer"];

pub static PLATFORM: LazyLock<Ref<Platform>> = LazyLock::new(|| Ref::new(Platform));

pub struct Platform;

impl HandleType for Platform {
    const INVALID: cl_int = CL_INVALID_PLATFORM;
}

fn extensions() -> impl Iterator<Item = &'static str> {
    API_EXTENSIONS.iter().chain(features::EXTENSIONS).copied()
}

/// The platform and its device have the same extensions.
pub fn extension_names(answer: Answer) -> Result {
    answer.text(extensions().collect::<Vec<_>>().join(" "))
}

pub fn extension_versions(answer: Answer) -> Result {
    answer.versioned(extensions().map(|name| (name, [1, 0, 0])))
}

pub fn list(listing: Listing) -> Result {
    listing.check()?;
    listing.give(std::iter::once(PLATFORM.handle()))
}

pub fn info(_: Option<Ref<Platform>>, query: cl_platform_info, answer: Answer) -> Result {
    match query {
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => answer.text(NAME),
        CL_PLATFORM_PROFILE => answer.text(PROFILE),
        CL_PLATFORM_VERSION => answer.text(VERSION),
        CL_PLATFORM_NUMERIC_VERSION => answer.uint(NUMERIC_VERSION),
        CL_PLATFORM_EXTENSIONS => extension_names(answer),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => extension_versions(answer),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => answer.ulong(1),
        CL_PLATFORM_ICD_SUFFIX_KHR => answer.text("HEDDLE"),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// Only a hint, which the specification lets a driver pass over.
pub fn unload_compiler(_: Ref<Platform>) -> Result {
    Ok(())
}

pub fn unload_any_compiler() -> Result {
    unload_compiler(PLATFORM.clone())
}
