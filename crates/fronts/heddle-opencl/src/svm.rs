//! Shared virtual memory. Coarse and fine grain are the same here: plain memory.

use std::ffi::c_void;

use heddle_runtime::{Memory, lock};
use opencl_sys::*;

use crate::boundary::Ref;
use crate::context::Context;
use crate::device::max_allocation;
use crate::mem_object::KERNEL_ACCESS;
use crate::{Result, require};

pub fn allocate(
    context: Ref<Context>,
    flags: cl_svm_mem_flags,
    size: usize,
    align: cl_uint,
) -> Result<*mut c_void> {
    let known = KERNEL_ACCESS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    let grain_suits = flags & CL_MEM_SVM_ATOMICS == 0 || flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0;
    let flags_agree = grain_suits && (flags & KERNEL_ACCESS).count_ones() <= 1;
    require(flags & !known == 0 && flags_agree && align.count_ones() <= 1, CL_INVALID_VALUE)?;
    require((1..=max_allocation()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    let memory = Memory::aligned(size, align.max(1) as usize).ok_or(CL_OUT_OF_HOST_MEMORY)?;
    let start = memory.as_ptr();
    lock(&context.shared).insert(start.addr(), size, memory);
    Ok(start.cast())
}

pub fn free(context: Ref<Context>, start: *mut c_void) -> Result {
    let memory = lock(&context.shared).remove(start.addr());
    memory.map(drop).ok_or(CL_INVALID_VALUE)
}
