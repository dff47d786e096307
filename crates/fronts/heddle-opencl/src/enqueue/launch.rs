//! Launches of kernels, and of the host's own functions.

use std::ffi::c_void;

use heddle_ir::abi::MAX_GROUP_SIZE;
use heddle_runtime::{Error, Launch, Memory, Work, lock};
use opencl_sys::*;

use super::{Command, Events};
use crate::boundary::{Handles, List, Ref};
use crate::buffer::Buffer;
use crate::device::LOCAL_MEMORY;
use crate::kernel::Kernel;
use crate::queue::Queue;
use crate::{Result, require};

pub type Native = Option<unsafe extern "C" fn(*mut c_void)>;

/// # Safety
/// Each pointer must be null or have a number for each dimension.
pub unsafe fn range(
    queue: Ref<Queue>,
    kernel: Ref<Kernel>,
    dimensions: cl_uint,
    offset: *const usize,
    global_size: *const usize,
    local_size: *const usize,
    events: Events,
) -> Result {
    require((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    let read = |numbers: *const usize, unused: u64| {
        // SAFETY: the caller promises this number.
        let number = |d| unsafe { numbers.add(d).read() } as u64;
        let all =
            || std::array::from_fn(|d| if d < dimensions as usize { number(d) } else { unused });
        (!numbers.is_null()).then(all)
    };
    let launch = Launch {
        dimensions: dimensions.into(),
        global_offset: read(offset, 0).unwrap_or_default(),
        global_size: read(global_size, 1).unwrap_or_default(),
        local_size: read(local_size, 1),
        ..Launch::over(&[])
    };
    submit(events.command(&queue, CL_COMMAND_NDRANGE_KERNEL)?, &kernel, launch)
}

pub fn task(queue: Ref<Queue>, kernel: Ref<Kernel>, events: Events) -> Result {
    let launch = Launch { local_size: Some([1; 3]), ..Launch::over(&[1]) };
    submit(events.command(&queue, CL_COMMAND_TASK)?, &kernel, launch)
}

fn submit(command: Command, kernel: &Kernel, mut launch: Launch) -> Result {
    let context = &command.queue.context;
    context.check_same(&kernel.program.context)?;
    check_sizes(kernel, &mut launch)?;
    launch.flush_denormals = kernel.settings().flush_denormals;

    // The host's callback may ask about the kernel, so it runs after the arguments are unlocked.
    let work = work_for(kernel, launch).map_err(|(code, reason)| {
        context.fail(code, format_args!("kernel '{}': {reason}", kernel.info().name))
    })?;
    command.submit(work)
}

/// The launch with the kernel's present arguments, or an error with its reason.
fn work_for(kernel: &Kernel, launch: Launch) -> std::result::Result<Work, (cl_int, String)> {
    let arguments = lock(&kernel.arguments);
    let objects = arguments.objects().map_err(|index| {
        let reason = format!("argument {index} is not set, or its memory object has been released");
        (CL_INVALID_KERNEL_ARGS, reason)
    })?;
    let local = kernel.info().traits.local_bytes.saturating_add(arguments.values.local_size());
    if local > LOCAL_MEMORY {
        let reason = format!("it needs {local} bytes of local memory; the limit is {LOCAL_MEMORY}");
        return Err((CL_OUT_OF_RESOURCES, reason));
    }
    // SAFETY: the work keeps the objects, and the host program answers for what its kernel does.
    let work = unsafe { kernel.code.launch(launch, &arguments.values) };
    drop(arguments);
    let work = work.map_err(|error| {
        let code = match error {
            Error::GroupSize => CL_INVALID_WORK_GROUP_SIZE,
            Error::TooManyItems => CL_INVALID_GLOBAL_WORK_SIZE,
            _ => CL_OUT_OF_RESOURCES,
        };
        (code, error.to_string())
    })?;
    Ok(work.keeping(objects))
}

/// Checks the launch against the device's limits and the kernel's attributes.
fn check_sizes(kernel: &Kernel, launch: &mut Launch) -> Result {
    let Launch { global_size, global_offset, .. } = *launch;
    let ends_fit = (0..3).all(|d| global_size[d].checked_add(global_offset[d]).is_some());
    require(ends_fit, CL_INVALID_GLOBAL_OFFSET)?;

    let required = kernel.info().metadata.required_size;
    launch.must_divide = kernel.settings().uniform_groups;
    launch.local_size = launch.local_size.or(required);
    let Some(local_size) = launch.local_size else { return Ok(()) };
    require(required.is_none_or(|size| size == local_size), CL_INVALID_WORK_GROUP_SIZE)?;
    require(local_size.iter().all(|&size| size <= MAX_GROUP_SIZE), CL_INVALID_WORK_ITEM_SIZE)?;
    let divides = || (0..3).all(|d| global_size[d].is_multiple_of(local_size[d]));
    require(!launch.must_divide || divides(), CL_INVALID_WORK_GROUP_SIZE)
}

/// # Safety
/// `arguments` must be null or point to `size` bytes, and `places` null or to a place for each buffer.
pub unsafe fn native(
    queue: Ref<Queue>,
    function: Native,
    arguments: *mut c_void,
    size: usize,
    buffers: Handles,
    places: *mut *const c_void,
    events: Events,
) -> Result {
    let function = function.ok_or(CL_INVALID_VALUE)?;
    let buffers = buffers.get()?.into_iter().map(Buffer::new).collect::<Result<Vec<_>>>()?;
    // SAFETY: the caller promises both lists.
    let (bytes, places) =
        unsafe { (List::new(size, arguments.cast::<u8>()), List::new(buffers.len(), places)) };
    let mut bytes = bytes.get(CL_INVALID_VALUE)?.to_vec();
    for (buffer, place) in buffers.iter().zip(places.get(CL_INVALID_VALUE)?) {
        let rest = bytes.get_mut(place.addr().wrapping_sub(arguments.addr())..);
        let pointer = rest.and_then(|rest| rest.first_chunk_mut()).ok_or(CL_INVALID_VALUE)?;
        *pointer = buffer.start().expose_provenance().to_ne_bytes();
    }
    let command = events.command(&queue, CL_COMMAND_NATIVE_KERNEL)?;
    let aligned = Memory::new(size).ok_or(CL_OUT_OF_HOST_MEMORY)?;
    // SAFETY: the memory has room for the bytes, and the host program asked for this call.
    let work = Work::callback(move || unsafe {
        aligned.as_ptr().copy_from(bytes.as_ptr(), size);
        function(if size == 0 { std::ptr::null_mut() } else { aligned.as_ptr().cast() });
    });
    command.submit(work.keeping(buffers))
}
