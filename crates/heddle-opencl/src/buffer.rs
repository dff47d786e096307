//! Buffers and sub-buffers. Host and device share their bytes, so nothing is ever mirrored.

use std::ffi::c_void;
use std::sync::Mutex;

use heddle_runtime::{Memory, lock};
use opencl_sys::*;

use crate::boundary::{Answer, Destructors, Kind, Properties, Ref, UserData};
use crate::context::Context;
use crate::device::{BASE_ALIGN, max_allocation};
use crate::dispatch::Notify;
use crate::{Result, require};

pub const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const ORIGIN: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub struct Buffer {
    pub context: Ref<Context>,
    pub size: usize,
    /// The address that each map returned, until it is unmapped.
    pub maps: Mutex<Vec<usize>>,
    flags: cl_mem_flags,
    storage: Storage,
    properties: Properties<u64>,
    destructors: Destructors,
}

enum Storage {
    Whole(Memory),
    Part { parent: Ref<Buffer>, offset: usize },
}

impl Kind for Buffer {
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;

    fn destroy(&mut self, handle: *mut c_void) {
        self.destructors.run(handle);
    }
}

impl Buffer {
    pub fn start(&self) -> *mut u8 {
        match &self.storage {
            Storage::Whole(memory) => memory.as_ptr(),
            Storage::Part { parent, offset } => parent.start().wrapping_add(*offset),
        }
    }

    /// The address of a range that lies within the buffer.
    pub fn range(&self, offset: usize, size: usize) -> Result<*mut u8> {
        require(offset.checked_add(size).is_some_and(|end| end <= self.size), CL_INVALID_VALUE)?;
        Ok(self.start().wrapping_add(offset))
    }

    pub fn check_host_may_read(&self) -> Result {
        let forbidding = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
        require(self.flags & forbidding == 0, CL_INVALID_OPERATION)
    }

    pub fn check_host_may_write(&self) -> Result {
        let forbidding = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
        require(self.flags & forbidding == 0, CL_INVALID_OPERATION)
    }
}

impl Ref<Buffer> {
    /// The parent of a sub-buffer, or else the buffer itself.
    pub fn whole(&self) -> &Ref<Buffer> {
        match &self.storage {
            Storage::Whole(_) => self,
            Storage::Part { parent, .. } => parent,
        }
    }
}

/// Refuses unknown flags, and flags that exclude each other.
fn check_flags(flags: cl_mem_flags) -> Result {
    let exclusive = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    ];
    require(flags & !(KERNEL_ACCESS | HOST_ACCESS | ORIGIN) == 0, CL_INVALID_VALUE)?;
    require(exclusive.iter().all(|set| (flags & set).count_ones() <= 1), CL_INVALID_VALUE)
}

/// # Safety
/// As for [`create_with_properties`].
pub unsafe fn create(
    context: Ref<Context>,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<Ref<Buffer>> {
    // SAFETY: the caller makes the same promise.
    unsafe { create_with_properties(context, Properties::default(), flags, size, host) }
}

/// # Safety
/// `host` must be null or point to `size` bytes, which with `CL_MEM_USE_HOST_PTR` outlive the buffer.
pub unsafe fn create_with_properties(
    context: Ref<Context>,
    properties: Properties<u64>,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<Ref<Buffer>> {
    require(properties.pairs() == Some(&[]), CL_INVALID_PROPERTY)?;
    check_flags(flags)?;
    require((1..=max_allocation()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    let needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
    require(needs_host != host.is_null(), CL_INVALID_HOST_PTR)?;

    let memory = if flags & CL_MEM_USE_HOST_PTR != 0 {
        let shared_end = lock(&context.shared).find(host.addr()).map(|(at, size, _)| at + size);
        require(shared_end.is_none_or(|end| size <= end - host.addr()), CL_INVALID_BUFFER_SIZE)?;
        // SAFETY: the caller promises that the bytes outlive the buffer, which commands keep alive.
        unsafe { Memory::borrowed(host.cast(), size) }
    } else {
        Memory::with_any_contents(size).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?
    };
    if flags & CL_MEM_COPY_HOST_PTR != 0 {
        // SAFETY: both have `size` bytes.
        unsafe { memory.as_ptr().copy_from_nonoverlapping(host.cast(), size) };
    }
    let flags = if flags == 0 { CL_MEM_READ_WRITE } else { flags };
    let (storage, (maps, destructors)) = (Storage::Whole(memory), Default::default());
    Ok(Ref::new(Buffer { context, size, maps, flags, storage, properties, destructors }))
}

/// # Safety
/// `region` must be null or point to what `kind` names.
pub unsafe fn create_part(
    parent: Ref<Buffer>,
    mut flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: *const c_void,
) -> Result<Ref<Buffer>> {
    require(matches!(parent.storage, Storage::Whole(_)), CL_INVALID_MEM_OBJECT)?;
    check_flags(flags)?;
    require(flags & ORIGIN == 0, CL_INVALID_VALUE)?;
    // A part may narrow its parent's access, and otherwise inherits it.
    for set in [KERNEL_ACCESS, HOST_ACCESS, ORIGIN] {
        let (own, inherited) = (flags & set, parent.flags & set);
        let narrows = matches!(inherited, 0 | CL_MEM_READ_WRITE) || own == CL_MEM_HOST_NO_ACCESS;
        require(own == 0 || own == inherited || narrows, CL_INVALID_VALUE)?;
        flags |= if own == 0 { inherited } else { 0 };
    }

    require(kind == CL_BUFFER_CREATE_TYPE_REGION && !region.is_null(), CL_INVALID_VALUE)?;
    // SAFETY: the caller promises a region.
    let cl_buffer_region { origin, size } = unsafe { region.cast::<cl_buffer_region>().read() };
    parent.range(origin, size)?;
    require(size > 0, CL_INVALID_BUFFER_SIZE)?;
    require(origin.is_multiple_of(BASE_ALIGN), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;

    let (context, storage) = (parent.context.clone(), Storage::Part { parent, offset: origin });
    let (maps, properties, destructors) = Default::default();
    Ok(Ref::new(Buffer { context, size, maps, flags, storage, properties, destructors }))
}

pub fn info(buffer: Ref<Buffer>, query: cl_mem_info, answer: Answer) -> Result {
    let (parent, offset) = match &buffer.storage {
        Storage::Whole(_) => (None, 0),
        Storage::Part { parent, offset } => (Some(parent), *offset),
    };
    let host = if buffer.flags & CL_MEM_USE_HOST_PTR != 0 { buffer.start().addr() } else { 0 };
    match query {
        CL_MEM_TYPE => answer.uint(CL_MEM_OBJECT_BUFFER),
        CL_MEM_FLAGS => answer.ulong(buffer.flags),
        CL_MEM_SIZE => answer.size(buffer.size),
        CL_MEM_HOST_PTR => answer.size(host),
        CL_MEM_MAP_COUNT => answer.uint(lock(&buffer.maps).len() as cl_uint),
        CL_MEM_REFERENCE_COUNT => answer.uint(buffer.reference_count()),
        CL_MEM_CONTEXT => answer.object(&buffer.context),
        CL_MEM_ASSOCIATED_MEMOBJECT => answer.optional(parent),
        CL_MEM_OFFSET => answer.size(offset),
        CL_MEM_USES_SVM_POINTER => answer.flag(lock(&buffer.context.shared).find(host).is_some()),
        CL_MEM_PROPERTIES => answer.list(&buffer.properties.0),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn on_destroy(buffer: Ref<Buffer>, callback: Notify, data: UserData) -> Result {
    buffer.destructors.add(callback, data)
}

/// A device without images lists no formats.
///
/// # Safety
/// `count` must be null or valid.
pub unsafe fn image_formats(
    _: Ref<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    capacity: cl_uint,
    formats: *mut cl_image_format,
    count: *mut cl_uint,
) -> Result {
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    let is_image = (CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE1D_BUFFER).contains(&kind);
    require(is_image && (capacity > 0 || formats.is_null()), CL_INVALID_VALUE)?;
    if !count.is_null() {
        // SAFETY: the caller promises that it is valid.
        unsafe { count.write(0) };
    }
    Ok(())
}
