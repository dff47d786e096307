//! Maps and migrations. Host and device share memory, so these usually move no data. The exception
//! is an image that is stored with padding: many programs assume tight rows, so its map is a copy.

use std::ffi::c_void;
use std::sync::Arc;

use heddle_runtime::{Memory, Pitched, Work, lock};
use opencl_sys::*;

use super::image::copying;
use super::transfer::locate;
use super::{Command, Events};
use crate::boundary::{Handles, Ref};
use crate::buffer::Buffer;
use crate::image::Image;
use crate::mem_object::MemObject;
use crate::queue::Queue;
use crate::{Result, require};

/// What the host gets from a map, and the work that begins and ends it.
struct Mapping {
    start: *mut u8,
    on_map: Work,
    on_unmap: Work,
}

impl Mapping {
    fn in_place(start: *mut u8) -> Mapping {
        Mapping { start, on_map: Work::none(), on_unmap: Work::none() }
    }

    /// The caller must keep the image alive until both `on_map` and `on_unmap` have run.
    fn by_copy(image: &Image, texels: Pitched, region: [usize; 3], flags: u64) -> Result<Mapping> {
        let whole = &image.view().layout;
        let layout = whole.of_region(region, [whole.row_pitch, whole.stated_slice_pitch()]);
        let layout = layout.ok_or(CL_MAP_FAILURE)?;
        let memory = Arc::new(Memory::with_any_contents(layout.bytes()).ok_or(CL_MAP_FAILURE)?);
        let copy = layout.at(memory.as_ptr());
        let copy_if = |is_needed: bool, to, from| {
            // SAFETY: both boxes hold the region, and the work keeps what they lie in.
            let work = is_needed.then(|| unsafe { copying(image, to, from, region) });
            work.unwrap_or_else(Work::none).keeping(memory.clone())
        };
        Ok(Mapping {
            start: copy.start,
            on_map: copy_if(flags != CL_MAP_WRITE_INVALIDATE_REGION, copy, texels),
            on_unmap: copy_if(flags != CL_MAP_READ, texels, copy),
        })
    }
}

pub(super) fn check_map_flags(flags: cl_map_flags) -> Result {
    let is_plain = flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0;
    require(is_plain || flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE)
}

pub(super) fn check_migration_flags(flags: cl_mem_migration_flags) -> Result {
    let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    require(flags & !known == 0, CL_INVALID_VALUE)
}

pub fn buffer(
    queue: Ref<Queue>,
    buffer: Buffer,
    blocking: bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    events: Events,
) -> Result<*mut c_void> {
    let start = locate(&queue, &buffer, offset, size)?;
    require(size > 0, CL_INVALID_VALUE)?;
    check_map_flags(flags)?;
    let command = events.command(&queue, CL_COMMAND_MAP_BUFFER)?;
    map(command, &buffer, blocking, flags, Mapping::in_place(start))
}

#[expect(clippy::too_many_arguments, reason = "the parameters are the specification's")]
pub fn image(
    queue: Ref<Queue>,
    image: Image,
    blocking: bool,
    flags: cl_map_flags,
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch: Option<&mut usize>,
    slice_pitch: Option<&mut usize>,
    events: Events,
) -> Result<*mut c_void> {
    let texels = super::image::locate(&queue, &image, origin, region)?;
    let layout = &image.view().layout;
    let row_pitch = row_pitch.ok_or(CL_INVALID_VALUE)?;
    require(slice_pitch.is_some() || !layout.shape.has_slices(), CL_INVALID_VALUE)?;
    check_map_flags(flags)?;
    let command = events.command(&queue, CL_COMMAND_MAP_IMAGE)?;
    let mapping = if *layout == image.view().stored {
        Mapping::in_place(texels.start)
    } else {
        Mapping::by_copy(&image, texels, region, flags)?
    };
    let start = map(command, &image, blocking, flags, mapping)?;
    *row_pitch = layout.row_pitch;
    if let Some(slice_pitch) = slice_pitch {
        *slice_pitch = layout.stated_slice_pitch();
    }
    Ok(start)
}

fn map(
    command: Command,
    object: &Ref<MemObject>,
    blocking: bool,
    flags: cl_map_flags,
    Mapping { start, on_map, on_unmap }: Mapping,
) -> Result<*mut c_void> {
    if flags & CL_MAP_READ != 0 {
        object.check_host_may_read()?;
    }
    if flags & !CL_MAP_READ != 0 {
        object.check_host_may_write()?;
    }
    command.submit_and_wait_if(blocking, on_map.keeping(object.clone()))?;
    lock(&object.maps).push((start.addr(), on_unmap));
    Ok(start.cast())
}

pub fn unmap(
    queue: Ref<Queue>,
    object: Ref<MemObject>,
    start: *mut c_void,
    events: Events,
) -> Result {
    queue.context.check_same(&object.context)?;
    let command = events.command(&queue, CL_COMMAND_UNMAP_MEM_OBJECT)?;
    let mut maps = lock(&object.maps);
    let index = maps.iter().rposition(|map| map.0 == start.addr()).ok_or(CL_INVALID_VALUE)?;
    let (_, on_unmap) = maps.swap_remove(index);
    drop(maps);
    command.submit(on_unmap.keeping(object))
}

pub fn migrate(queue: Ref<Queue>, objects: Handles, flags: u64, events: Events) -> Result {
    let objects = objects.some::<MemObject>()?;
    objects.iter().try_for_each(|object| queue.context.check_same(&object.context))?;
    check_migration_flags(flags)?;
    events.command(&queue, CL_COMMAND_MIGRATE_MEM_OBJECTS)?.submit(Work::none())
}
