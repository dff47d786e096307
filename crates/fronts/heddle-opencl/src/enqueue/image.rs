//! Reads, writes, copies and fills of a region of an image.

use std::ffi::c_void;

use heddle_runtime::{Pitched, Work};
use opencl_sys::*;

use super::rect::overlap;
use super::{Events, transfer};
use crate::boundary::Ref;
use crate::buffer::Buffer;
use crate::image::Image;
use crate::image::layout::ImageShape;
use crate::queue::Queue;
use crate::{Result, require};

type Triple = [usize; 3];

/// A region within an image that the queue may use.
pub(super) fn locate(
    queue: &Queue,
    image: &Image,
    origin: Triple,
    region: Triple,
) -> Result<Pitched> {
    queue.context.check_same(&image.context)?;
    let stored = &image.view().stored;
    Ok(stored.at(image.start().wrapping_add(stored.locate(origin, region)?)))
}

/// Where the host keeps the texels of a region that has been located.
fn in_host(
    image: &Image,
    region: Triple,
    pitches: [usize; 2],
    host: *const c_void,
) -> Result<Pitched> {
    let layout = image.view().layout.of_region(region, pitches).ok_or(CL_INVALID_VALUE)?;
    require(!host.is_null() && (pitches[1] == 0 || layout.shape.has_slices()), CL_INVALID_VALUE)?;
    Ok(layout.at(host.cast_mut().cast()))
}

/// Where a buffer keeps the texels of a region that has been located.
fn in_buffer(
    queue: &Queue,
    image: &Image,
    region: Triple,
    buffer: &Buffer,
    offset: usize,
) -> Result<Pitched> {
    let layout = image.view().layout.of_region(region, [0, 0]).ok_or(CL_INVALID_VALUE)?;
    let is_its_own = layout.shape == ImageShape::Buffer && image.parent() == Some(buffer);
    require(!is_its_own, CL_INVALID_MEM_OBJECT)?;
    Ok(layout.at(transfer::locate(queue, buffer, offset, layout.bytes())?))
}

/// # Safety
/// Both boxes must hold the region until the work has ended.
pub(super) unsafe fn copying(image: &Image, to: Pitched, from: Pitched, region: Triple) -> Work {
    // SAFETY: the extent covers the same bytes as the region.
    unsafe { Work::copy_box(to, from, image.view().layout.extent(region, &[to, from])) }
}

/// # Safety
/// `host` must be null or have room for the region until the command ends.
#[expect(clippy::too_many_arguments, reason = "the parameters are the specification's")]
pub unsafe fn read(
    queue: Ref<Queue>,
    image: Image,
    blocking: bool,
    origin: Triple,
    region: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
    events: Events,
) -> Result {
    let from = locate(&queue, &image, origin, region)?;
    let to = in_host(&image, region, [row_pitch, slice_pitch], host)?;
    let command = events.command(&queue, CL_COMMAND_READ_IMAGE)?;
    image.check_host_may_read()?;
    // SAFETY: the work keeps the image, and the caller vouches for the host's box.
    let work = unsafe { copying(&image, to, from, region) };
    command.submit_and_wait_if(blocking, work.keeping(image))
}

/// # Safety
/// `host` must be null or hold the region until the command ends.
#[expect(clippy::too_many_arguments, reason = "the parameters are the specification's")]
pub unsafe fn write(
    queue: Ref<Queue>,
    image: Image,
    blocking: bool,
    origin: Triple,
    region: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host: *const c_void,
    events: Events,
) -> Result {
    let to = locate(&queue, &image, origin, region)?;
    let from = in_host(&image, region, [row_pitch, slice_pitch], host)?;
    let command = events.command(&queue, CL_COMMAND_WRITE_IMAGE)?;
    image.check_host_may_write()?;
    // SAFETY: the work keeps the image, and the caller vouches for the host's box.
    let work = unsafe { copying(&image, to, from, region) };
    command.submit_and_wait_if(blocking, work.keeping(image))
}

pub fn copy(
    queue: Ref<Queue>,
    source: Image,
    target: Image,
    source_origin: Triple,
    target_origin: Triple,
    region: Triple,
    events: Events,
) -> Result {
    require(source.view().format == target.view().format, CL_IMAGE_FORMAT_MISMATCH)?;
    let from = locate(&queue, &source, source_origin, region)?;
    let to = locate(&queue, &target, target_origin, region)?;
    let command = events.command(&queue, CL_COMMAND_COPY_IMAGE)?;
    let extent = source.view().layout.extent(region, &[to, from]);
    require(source.whole() != target.whole() || !overlap(from, to, extent), CL_MEM_COPY_OVERLAP)?;
    // SAFETY: both boxes lie in images that the work keeps.
    command.submit(unsafe { Work::copy_box(to, from, extent) }.keeping((source, target)))
}

pub fn copy_to_buffer(
    queue: Ref<Queue>,
    image: Image,
    buffer: Buffer,
    origin: Triple,
    region: Triple,
    offset: usize,
    events: Events,
) -> Result {
    let from = locate(&queue, &image, origin, region)?;
    let to = in_buffer(&queue, &image, region, &buffer, offset)?;
    let command = events.command(&queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER)?;
    // SAFETY: both boxes lie in objects that the work keeps.
    command.submit(unsafe { copying(&image, to, from, region) }.keeping((image, buffer)))
}

pub fn copy_from_buffer(
    queue: Ref<Queue>,
    buffer: Buffer,
    image: Image,
    offset: usize,
    origin: Triple,
    region: Triple,
    events: Events,
) -> Result {
    let to = locate(&queue, &image, origin, region)?;
    let from = in_buffer(&queue, &image, region, &buffer, offset)?;
    let command = events.command(&queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE)?;
    // SAFETY: both boxes lie in objects that the work keeps.
    command.submit(unsafe { copying(&image, to, from, region) }.keeping((image, buffer)))
}

/// # Safety
/// `colour` must be null or point to four channels, or to one for a depth image.
pub unsafe fn fill(
    queue: Ref<Queue>,
    image: Image,
    colour: *const c_void,
    origin: Triple,
    region: Triple,
    events: Events,
) -> Result {
    let to = locate(&queue, &image, origin, region)?;
    require(!colour.is_null(), CL_INVALID_VALUE)?;
    let command = events.command(&queue, CL_COMMAND_FILL_IMAGE)?;
    let format = image.view().format;
    // SAFETY: the caller promises these channels.
    let channels = unsafe {
        if format.is_depth() {
            [colour.cast::<u32>().read_unaligned(); 4]
        } else {
            colour.cast::<[u32; 4]>().read_unaligned()
        }
    };
    let texel = heddle_image::encode(format.stored, channels).to_le_bytes();
    let extent = image.view().layout.extent(region, &[to]);
    // SAFETY: the box lies in an image that the work keeps.
    let work = unsafe { Work::fill_box(to, &texel[..format.bytes()], extent) };
    command.submit(work.keeping(image))
}
