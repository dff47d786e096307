//! What buffers and images share. Host and device use the same bytes.

use std::ffi::c_void;
use std::sync::Mutex;

use heddle_runtime::{Memory, Work, lock};
use opencl_sys::*;

use crate::boundary::{Answer, Destructors, HandleType, Notify, Properties, Ref, UserData};
use crate::context::Context;
use crate::image::view::View;
use crate::{Result, require};

pub const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const ORIGIN: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Objects up to this size start as zeros. GPUs often give those, so programs come to count on it.
const ZEROED_BYTES: usize = 4096;

pub struct MemObject {
    pub context: Ref<Context>,
    pub size: usize,
    pub flags: cl_mem_flags,
    /// Only an image has one.
    pub view: Option<View>,
    /// The address that each map returned, and the work that unmaps it.
    pub maps: Mutex<Vec<(usize, Work)>>,
    storage: Storage,
    properties: Properties<u64>,
    destructors: Destructors,
}

enum Storage {
    Whole(Memory),
    Part { parent: Ref<MemObject>, offset: usize },
}

impl HandleType for MemObject {
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;

    fn destroy(&mut self, handle: *mut c_void) {
        self.destructors.run(handle);
    }
}

impl MemObject {
    /// An object over new bytes or the host's, as the flags say. Copying is left to the caller.
    ///
    /// # Safety
    /// With `CL_MEM_USE_HOST_PTR`, `host` must point to `size` bytes that outlive the object.
    pub unsafe fn new(
        context: Ref<Context>,
        flags: cl_mem_flags,
        size: usize,
        host: *mut c_void,
    ) -> Result<MemObject> {
        let memory = if flags & CL_MEM_USE_HOST_PTR != 0 {
            // SAFETY: the caller promises that the bytes outlive the object, which commands keep.
            unsafe { Memory::borrowed(host.cast(), size) }
        } else if size <= ZEROED_BYTES {
            Memory::new(size).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?
        } else {
            Memory::with_any_contents(size).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE)?
        };
        let flags = if flags == 0 { CL_MEM_READ_WRITE } else { flags };
        Ok(MemObject::over(Storage::Whole(memory), context, flags, size))
    }

    /// An object over a range of its parent. `flags` are those of [`MemObject::flags_of_part`].
    pub fn part(
        parent: Ref<MemObject>,
        flags: cl_mem_flags,
        offset: usize,
        size: usize,
    ) -> Result<MemObject> {
        parent.range(offset, size)?;
        let context = parent.context.clone();
        Ok(MemObject::over(Storage::Part { parent, offset }, context, flags, size))
    }

    fn over(storage: Storage, context: Ref<Context>, flags: cl_mem_flags, size: usize) -> Self {
        let (view, maps, properties, destructors) = Default::default();
        MemObject { context, size, flags, view, maps, storage, properties, destructors }
    }

    pub fn finish(self, properties: Properties<u64>, view: Option<View>) -> Ref<MemObject> {
        Ref::new(MemObject { properties, view, ..self })
    }

    /// A part may narrow its parent's access, and otherwise inherits it.
    pub fn flags_of_part(&self, mut flags: cl_mem_flags) -> Result<cl_mem_flags> {
        require(flags & ORIGIN == 0, CL_INVALID_VALUE)?;
        for set in [KERNEL_ACCESS, HOST_ACCESS, ORIGIN] {
            let (own, inherited) = (flags & set, self.flags & set);
            let narrows =
                matches!(inherited, 0 | CL_MEM_READ_WRITE) || own == CL_MEM_HOST_NO_ACCESS;
            require(own == 0 || own == inherited || narrows, CL_INVALID_VALUE)?;
            flags |= if own == 0 { inherited } else { 0 };
        }
        Ok(flags)
    }

    pub fn parent(&self) -> Option<&Ref<MemObject>> {
        match &self.storage {
            Storage::Whole(_) => None,
            Storage::Part { parent, .. } => Some(parent),
        }
    }

    pub fn start(&self) -> *mut u8 {
        match &self.storage {
            Storage::Whole(memory) => memory.as_ptr(),
            Storage::Part { parent, offset } => parent.start().wrapping_add(*offset),
        }
    }

    /// The address of a range that lies within the object.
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

impl Ref<MemObject> {
    /// The object that owns its bytes.
    pub fn whole(&self) -> &Ref<MemObject> {
        self.parent().map_or(self, Ref::whole)
    }
}

/// Refuses unknown flags, and flags that exclude each other.
pub fn check_flags(flags: cl_mem_flags) -> Result {
    let exclusive = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    ];
    require(flags & !(KERNEL_ACCESS | HOST_ACCESS | ORIGIN) == 0, CL_INVALID_VALUE)?;
    require(exclusive.iter().all(|set| (flags & set).count_ones() <= 1), CL_INVALID_VALUE)
}

/// Refuses a host pointer that the flags have no use for, and the lack of one that they need.
pub fn check_host_pointer(flags: cl_mem_flags, host: *mut c_void) -> Result {
    let needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
    require(needs_host != host.is_null(), CL_INVALID_HOST_PTR)
}

pub fn info(object: Ref<MemObject>, query: cl_mem_info, answer: Answer) -> Result {
    let offset = match object.storage {
        Storage::Whole(_) => 0,
        Storage::Part { offset, .. } => offset,
    };
    let host = if object.flags & CL_MEM_USE_HOST_PTR != 0 { object.start().addr() } else { 0 };
    let layout = object.view.as_ref().map(|view| view.layout);
    match query {
        CL_MEM_TYPE => answer.uint(layout.map_or(CL_MEM_OBJECT_BUFFER, |it| it.shape.code())),
        CL_MEM_FLAGS => answer.ulong(object.flags),
        CL_MEM_SIZE => answer.size(layout.map_or(object.size, |it| it.bytes())),
        CL_MEM_HOST_PTR => answer.size(host),
        CL_MEM_MAP_COUNT => answer.uint(lock(&object.maps).len() as cl_uint),
        CL_MEM_REFERENCE_COUNT => answer.uint(object.reference_count()),
        CL_MEM_CONTEXT => answer.object(&object.context),
        CL_MEM_ASSOCIATED_MEMOBJECT => answer.optional(object.parent()),
        CL_MEM_OFFSET => answer.size(offset),
        CL_MEM_USES_SVM_POINTER => answer.flag(lock(&object.context.shared).find(host).is_some()),
        CL_MEM_PROPERTIES => answer.list(&object.properties.0),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn on_destroy(object: Ref<MemObject>, callback: Notify, data: UserData) -> Result {
    object.destructors.add(callback, data)
}
