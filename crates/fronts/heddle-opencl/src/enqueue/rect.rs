//! Reads, writes and copies of a box within a buffer.

#![expect(clippy::too_many_arguments, reason = "the parameters are the specification's")]

use std::ffi::c_void;

use heddle_runtime::{Pitched, Work};
use opencl_sys::*;

use super::Events;
use super::transfer::locate;
use crate::boundary::Ref;
use crate::buffer::Buffer;
use crate::image::layout::pitch_or_least;
use crate::queue::Queue;
use crate::{Result, require};

/// A box, in bytes from the start of whatever holds it.
#[derive(Clone, Copy)]
struct Rect {
    offset: usize,
    /// From its first byte to just past its last.
    span: usize,
    row_pitch: usize,
    slice_pitch: usize,
}

impl Rect {
    /// A pitch of zero asks for the tightest.
    fn new(origin: [usize; 3], region: [usize; 3], pitches: [usize; 2]) -> Result<Rect> {
        let check = || {
            let row_pitch =
                pitch_or_least(pitches[0], region[0]).filter(|_| !region.contains(&0))?;
            let slice_pitch = pitch_or_least(pitches[1], region[1].checked_mul(row_pitch)?)?;
            let distance = |[x, y, z]: [usize; 3]| {
                x.checked_add(y.checked_mul(row_pitch)?)?.checked_add(z.checked_mul(slice_pitch)?)
            };
            let span = distance([region[0], region[1] - 1, region[2] - 1])?;
            let rect = Rect { offset: distance(origin)?, span, row_pitch, slice_pitch };
            slice_pitch.is_multiple_of(row_pitch).then_some(rect)
        };
        check().ok_or(CL_INVALID_VALUE)
    }

    fn at(self, start: *mut u8) -> Pitched {
        Pitched { start, row_pitch: self.row_pitch, slice_pitch: self.slice_pitch }
    }

    fn in_buffer(self, queue: &Queue, buffer: &Buffer) -> Result<Pitched> {
        Ok(self.at(locate(queue, buffer, self.offset, self.span)?))
    }

    fn in_host(self, host: *const c_void) -> Result<Pitched> {
        require(!host.is_null(), CL_INVALID_VALUE)?;
        Ok(self.at(host.cast::<u8>().cast_mut().wrapping_add(self.offset)))
    }
}

/// Whether two boxes of one extent share a byte. The rows of each lie at ascending addresses, so
/// one walk through both lists of rows is enough.
pub(super) fn overlap(first: Pitched, second: Pitched, [width, rows, slices]: [usize; 3]) -> bool {
    let starts = |of: Pitched| {
        let start =
            move |row| of.start.addr() + row % rows * of.row_pitch + row / rows * of.slice_pitch;
        (0..rows * slices).map(start).peekable()
    };
    let (mut first, mut second) = (starts(first), starts(second));
    while let (Some(&a), Some(&b)) = (first.peek(), second.peek()) {
        if a.abs_diff(b) < width {
            return true;
        }
        if a < b {
            first.next()
        } else {
            second.next()
        };
    }
    false
}

/// # Safety
/// `host` must be null or have room for its box until the command ends.
pub unsafe fn read(
    queue: Ref<Queue>,
    buffer: Buffer,
    blocking: bool,
    origin: [usize; 3],
    host_origin: [usize; 3],
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: *mut c_void,
    events: Events,
) -> Result {
    let from = Rect::new(origin, region, [row_pitch, slice_pitch])?.in_buffer(&queue, &buffer)?;
    let to = Rect::new(host_origin, region, [host_row_pitch, host_slice_pitch])?.in_host(host)?;
    let command = events.command(&queue, CL_COMMAND_READ_BUFFER_RECT)?;
    buffer.check_host_may_read()?;
    // SAFETY: the work keeps the buffer, and the caller vouches for the host's box.
    let work = unsafe { Work::copy_box(to, from, region) };
    command.submit_and_wait_if(blocking, work.keeping(buffer))
}

/// # Safety
/// `host` must be null or hold its box until the command ends.
pub unsafe fn write(
    queue: Ref<Queue>,
    buffer: Buffer,
    blocking: bool,
    origin: [usize; 3],
    host_origin: [usize; 3],
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: *const c_void,
    events: Events,
) -> Result {
    let from = Rect::new(host_origin, region, [host_row_pitch, host_slice_pitch])?.in_host(host)?;
    let to = Rect::new(origin, region, [row_pitch, slice_pitch])?.in_buffer(&queue, &buffer)?;
    let command = events.command(&queue, CL_COMMAND_WRITE_BUFFER_RECT)?;
    buffer.check_host_may_write()?;
    // SAFETY: the work keeps the buffer, and the caller vouches for the host's box.
    let work = unsafe { Work::copy_box(to, from, region) };
    command.submit_and_wait_if(blocking, work.keeping(buffer))
}

pub fn copy(
    queue: Ref<Queue>,
    source: Buffer,
    target: Buffer,
    source_origin: [usize; 3],
    target_origin: [usize; 3],
    region: [usize; 3],
    source_row_pitch: usize,
    source_slice_pitch: usize,
    target_row_pitch: usize,
    target_slice_pitch: usize,
    events: Events,
) -> Result {
    let from = Rect::new(source_origin, region, [source_row_pitch, source_slice_pitch])?;
    let to = Rect::new(target_origin, region, [target_row_pitch, target_slice_pitch])?;
    let (from, to) = (from.in_buffer(&queue, &source)?, to.in_buffer(&queue, &target)?);
    let command = events.command(&queue, CL_COMMAND_COPY_BUFFER_RECT)?;
    let pitches_agree = from.row_pitch == to.row_pitch || from.slice_pitch == to.slice_pitch;
    require(source != target || pitches_agree, CL_INVALID_VALUE)?;
    require(source.whole() != target.whole() || !overlap(from, to, region), CL_MEM_COPY_OVERLAP)?;
    // SAFETY: both boxes lie in buffers that the work keeps.
    command.submit(unsafe { Work::copy_box(to, from, region) }.keeping((source, target)))
}
