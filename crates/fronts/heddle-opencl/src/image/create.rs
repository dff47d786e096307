//! Makes images: over new memory, the host's, a buffer or another image.

use std::ffi::c_void;

use heddle_runtime::{Queue, QueueOptions, Work};
use opencl_sys::*;

use super::format::ImageFormat;
use super::layout::{ImageShape, Layout};
use super::view::View;
use crate::boundary::{Param, Properties, Ref};
use crate::context::Context;
use crate::device::max_allocation;
use crate::mem_object::{MemObject, check_flags, check_host_pointer};
use crate::{Result, require};

/// # Safety
/// `format` and `description` must be null or valid. `host` must be null or point to the texels
/// that they describe, which with `CL_MEM_USE_HOST_PTR` outlive the image.
pub unsafe fn with_properties(
    context: Ref<Context>,
    properties: Properties<u64>,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
) -> Result<Ref<MemObject>> {
    require(properties.pairs() == Some(&[]), CL_INVALID_PROPERTY)?;
    // Meant for the query of formats, but programs pass the same flags here.
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    // SAFETY: the caller promises both.
    let (name, description) = unsafe { (format.as_ref(), description.as_ref()) };
    let name = name.ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let is_plain = |given: &&cl_image_desc| given.num_mip_levels == 0 && given.num_samples == 0;
    let description = description.filter(is_plain).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let shape = ImageShape::from_code(description.image_type).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let format = ImageFormat::new(name.image_channel_order, name.image_channel_data_type, shape)?;
    // SAFETY: a valid description holds a handle or null.
    let parent = unsafe { Option::<Ref<MemObject>>::from_c(description.buffer) }
        .map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
    let flags = parent.as_ref().map_or(Ok(flags), |parent| parent.flags_of_part(flags))?;
    check_host_pointer(if parent.is_some() { 0 } else { flags }, host)?;
    let layout = lay_out(shape, format, description, parent.as_deref(), !host.is_null())?;

    let (object, stored) = if let Some(parent) = parent {
        require(parent.context == context, CL_INVALID_IMAGE_DESCRIPTOR)?;
        let stored = layout_in(&parent, format, layout)?;
        let part = MemObject::part(parent, flags, 0, stored.bytes());
        (part.map_err(|_| CL_INVALID_IMAGE_SIZE)?, stored)
    } else {
        require(shape != ImageShape::Buffer, CL_INVALID_IMAGE_DESCRIPTOR)?;
        // These two flags ask for maps that copy nothing.
        let is_for_maps = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) != 0;
        let stored = if is_for_maps { layout } else { layout.for_kernels() };
        let least_bytes = layout.bytes().min(stored.bytes());
        require(least_bytes <= max_allocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        // SAFETY: the caller promises the texels.
        (unsafe { MemObject::new(context, flags, stored.bytes(), host) }?, stored)
    };
    if flags & CL_MEM_COPY_HOST_PTR != 0 && !host.is_null() {
        let (to, from) = (stored.at(object.start()), layout.at(host.cast()));
        // SAFETY: both boxes hold the image, and the copy ends before this call does.
        let work = unsafe { Work::copy_box(to, from, layout.extent(layout.region(), &[to, from])) };
        let copied = Queue::new(QueueOptions::default()).submit(work, &[]).wait();
        copied.map_err(|_| CL_OUT_OF_RESOURCES)?;
    }
    let view = View::new(format, layout, stored, object.start());
    Ok(object.finish(properties, Some(view)))
}

fn lay_out(
    shape: ImageShape,
    format: ImageFormat,
    description: &cl_image_desc,
    parent: Option<&MemObject>,
    has_host_pointer: bool,
) -> Result<Layout> {
    let size = shape.size_in(description)?;
    let &cl_image_desc { image_row_pitch: row_pitch, image_slice_pitch, .. } = description;
    let slice_pitch = if shape.has_slices() { image_slice_pitch } else { 0 };
    let pitches = match parent.map(|parent| &parent.view) {
        Some(Some(view)) if row_pitch == 0 => [view.layout.row_pitch, 0],
        Some(None) if shape == ImageShape::Buffer => [0, 0],
        _ => [row_pitch, slice_pitch],
    };
    require(
        pitches == [0, 0] || has_host_pointer || parent.is_some(),
        CL_INVALID_IMAGE_DESCRIPTOR,
    )?;
    let divides = |layout: &Layout| {
        layout.row_pitch.is_multiple_of(format.bytes())
            && layout.slice_pitch.is_multiple_of(layout.row_pitch)
    };
    Layout::new(shape, format.bytes(), size, pitches)
        .filter(divides)
        .ok_or(CL_INVALID_IMAGE_DESCRIPTOR)
}

/// How an image of this format and layout lies in its parent, if it may be made from it.
fn layout_in(parent: &MemObject, format: ImageFormat, layout: Layout) -> Result<Layout> {
    let Some(view) = &parent.view else {
        require(
            matches!(layout.shape, ImageShape::Buffer | ImageShape::Plane),
            CL_INVALID_IMAGE_DESCRIPTOR,
        )?;
        return Ok(layout);
    };
    require(format.may_view(view.format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    require(
        layout.shape == ImageShape::Plane && layout == view.layout,
        CL_INVALID_IMAGE_DESCRIPTOR,
    )?;
    Ok(view.stored)
}

/// # Safety
/// As for [`with_properties`].
pub unsafe fn plain(
    context: Ref<Context>,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
) -> Result<Ref<MemObject>> {
    // SAFETY: the caller makes the same promise.
    unsafe { with_properties(context, Properties::default(), flags, format, description, host) }
}

/// # Safety
/// As for [`with_properties`].
pub unsafe fn flat(
    context: Ref<Context>,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: *mut c_void,
) -> Result<Ref<MemObject>> {
    let description = describe(ImageShape::Plane, [width, height, 1], [row_pitch, 0]);
    // SAFETY: the caller makes the same promise.
    unsafe { plain(context, flags, format, &description, host) }.map_err(without_description)
}

/// # Safety
/// As for [`with_properties`].
#[expect(clippy::too_many_arguments, reason = "the parameters are the specification's")]
pub unsafe fn volume(
    context: Ref<Context>,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
) -> Result<Ref<MemObject>> {
    require(depth > 1, CL_INVALID_IMAGE_SIZE)?;
    let description =
        describe(ImageShape::Volume, [width, height, depth], [row_pitch, slice_pitch]);
    // SAFETY: the caller makes the same promise.
    unsafe { plain(context, flags, format, &description, host) }.map_err(without_description)
}

fn describe(shape: ImageShape, size: [usize; 3], pitches: [usize; 2]) -> cl_image_desc {
    cl_image_desc {
        image_type: shape.code(),
        image_width: size[0],
        image_height: size[1],
        image_depth: size[2],
        image_array_size: 0,
        image_row_pitch: pitches[0],
        image_slice_pitch: pitches[1],
        num_mip_levels: 0,
        num_samples: 0,
        buffer: std::ptr::null_mut(),
    }
}

/// The calls of OpenCL 1.0 report a bad pitch as a bad size.
fn without_description(error: cl_int) -> cl_int {
    if error == CL_INVALID_IMAGE_DESCRIPTOR { CL_INVALID_IMAGE_SIZE } else { error }
}
