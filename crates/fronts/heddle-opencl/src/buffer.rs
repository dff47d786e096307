//! Buffers and sub-buffers.

use std::ffi::c_void;
use std::ops::Deref;

use opencl_sys::*;

use crate::boundary::{Param, Properties, Ref};
use crate::context::Context;
use crate::device::{BASE_ALIGN, max_allocation};
use crate::mem_object::{MemObject, check_flags, check_host_pointer};
use crate::{Result, require};

/// A memory object that is not an image.
#[derive(PartialEq)]
pub struct Buffer(Ref<MemObject>);

impl Buffer {
    pub fn new(object: Ref<MemObject>) -> Result<Buffer> {
        require(object.view.is_none(), CL_INVALID_MEM_OBJECT)?;
        Ok(Buffer(object))
    }
}

impl Param for Buffer {
    type Raw = cl_mem;

    unsafe fn from_c(raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller promises a handle.
        Buffer::new(unsafe { Ref::from_handle(raw) }?)
    }
}

impl Deref for Buffer {
    type Target = Ref<MemObject>;

    fn deref(&self) -> &Ref<MemObject> {
        &self.0
    }
}

/// # Safety
/// As for [`create_with_properties`].
pub unsafe fn create(
    context: Ref<Context>,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<Ref<MemObject>> {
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
) -> Result<Ref<MemObject>> {
    require(properties.pairs() == Some(&[]), CL_INVALID_PROPERTY)?;
    check_flags(flags)?;
    require((1..=max_allocation()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    check_host_pointer(flags, host)?;
    if flags & CL_MEM_USE_HOST_PTR != 0 {
        require(!context.overruns_shared(host.addr(), size), CL_INVALID_BUFFER_SIZE)?;
    }
    // SAFETY: the caller promises the bytes.
    let buffer = unsafe { MemObject::new(context, flags, size, host) }?;
    if flags & CL_MEM_COPY_HOST_PTR != 0 {
        // SAFETY: both have `size` bytes.
        unsafe { buffer.start().copy_from_nonoverlapping(host.cast(), size) };
    }
    Ok(buffer.finish(properties, None))
}

/// # Safety
/// `region` must be null or point to what `kind` names.
pub unsafe fn create_part(
    Buffer(parent): Buffer,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: *const c_void,
) -> Result<Ref<MemObject>> {
    require(parent.parent().is_none(), CL_INVALID_MEM_OBJECT)?;
    check_flags(flags)?;
    let flags = parent.flags_of_part(flags)?;
    require(kind == CL_BUFFER_CREATE_TYPE_REGION && !region.is_null(), CL_INVALID_VALUE)?;
    // SAFETY: the caller promises a region.
    let cl_buffer_region { origin, size } = unsafe { region.cast::<cl_buffer_region>().read() };
    let part = MemObject::part(parent, flags, origin, size)?;
    require(size > 0, CL_INVALID_BUFFER_SIZE)?;
    require(origin.is_multiple_of(BASE_ALIGN), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    Ok(Ref::new(part))
}
