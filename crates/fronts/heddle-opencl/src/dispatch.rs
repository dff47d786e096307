//! Every entry point, and the three symbols by which the loader finds them.

use std::ffi::{CStr, c_char, c_void};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::boundary::{
    Absent, Answer, Handles, List, Listing, Notify, Param, Properties, Ref, UserData, created,
    guarded, release, retain, set_table, shim, status,
};
use crate::buffer::{self, Buffer};
use crate::context::{self, Context};
use crate::device::{self, Device};
use crate::enqueue::{self, Events, launch, map, order, transfer};
use crate::event::{self, Event};
use crate::image::{self, Image};
use crate::kernel::{self, Kernel};
use crate::mem_object::{self, MemObject};
use crate::platform::{self, Platform};
use crate::program::{self, ProgramObject};
use crate::queue::{self, Queue};
use crate::sampler::{self, Sampler};
use crate::{Result, build, device_info, kernel_info, svm};

type Text<'a> = Option<&'a CStr>;
type Triple = [usize; 3];

macro_rules! table {
    (
        $($style:ident $name:ident = $($function:ident)::+ ($($types:tt)*);)*
        $(@absent $error:ident: $($absent:ident),*;)*
    ) => {
        cl_icd_dispatch {
            $($name: shim!($style $($function)::+, $($types)*),)*
            $($($absent: Absent::<$error>::ENTRY,)*)*
            // SAFETY: what remains is for other systems, and null is a valid entry.
            ..unsafe { std::mem::zeroed() }
        }
    };
}

pub static DISPATCH: cl_icd_dispatch = table! {
    status clGetPlatformIDs = platform::list(Listing);
    status clGetPlatformInfo = platform::info(Option<Ref<Platform>>, u32, Answer);
    status clUnloadCompiler = platform::unload_any_compiler();
    status clUnloadPlatformCompiler = platform::unload_compiler(Ref<Platform>);
    pointer clGetExtensionFunctionAddress = extension(Text);
    pointer clGetExtensionFunctionAddressForPlatform = platform_extension(Ref<Platform>, Text);

    status clGetDeviceIDs = device::list(Option<Ref<Platform>>, u64, Listing);
    status clGetDeviceInfo = device_info::info(Ref<Device>, u32, Answer);
    status clCreateSubDevices = device::partition(Ref<Device>, *const isize, Listing);
    status clRetainDevice = device::retain(Ref<Device>);
    status clReleaseDevice = device::release(Ref<Device>);
    status clGetHostTimer = device::host_timer(Ref<Device>, &mut u64);
    status clGetDeviceAndHostTimer = device::both_timers(Ref<Device>, &mut u64, &mut u64);

    created clCreateContext =
        context::create(Properties<isize>, Handles, context::Report, UserData);
    created clCreateContextFromType =
        context::create_from_type(Properties<isize>, u64, context::Report, UserData);
    status clRetainContext = retain(Ref<Context>);
    status clReleaseContext = release(Ref<Context>);
    status clGetContextInfo = context::info(Ref<Context>, u32, Answer);
    status clSetContextDestructorCallback = context::on_destroy(Ref<Context>, Notify, UserData);

    created clCreateCommandQueue = queue::create(Ref<Context>, Ref<Device>, u64);
    created clCreateCommandQueueWithProperties =
        queue::create_with_properties(Ref<Context>, Ref<Device>, Properties<u64>);
    status clRetainCommandQueue = retain(Ref<Queue>);
    status clReleaseCommandQueue = release(Ref<Queue>);
    status clGetCommandQueueInfo = queue::info(Ref<Queue>, u32, Answer);
    status clSetCommandQueueProperty = queue::set_property(Ref<Queue>, u64, bool, *mut u64);
    status clFlush = queue::flush(Ref<Queue>);
    status clFinish = queue::finish(Ref<Queue>);

    created clCreateUserEvent = event::create_user(Ref<Context>);
    status clSetUserEventStatus = event::set_status(Ref<Event>, i32);
    status clRetainEvent = retain(Ref<Event>);
    status clReleaseEvent = release(Ref<Event>);
    status clWaitForEvents = event::wait(Handles);
    status clGetEventInfo = event::info(Ref<Event>, u32, Answer);
    status clGetEventProfilingInfo = event::profiling_info(Ref<Event>, u32, Answer);
    status clSetEventCallback = event::on_status(Ref<Event>, i32, event::Callback, UserData);

    created clCreateBuffer = buffer::create(Ref<Context>, u64, usize, *mut c_void);
    created clCreateBufferWithProperties =
        buffer::create_with_properties(Ref<Context>, Properties<u64>, u64, usize, *mut c_void);
    created clCreateSubBuffer = buffer::create_part(Buffer, u64, u32, *const c_void);
    status clRetainMemObject = retain(Ref<MemObject>);
    status clReleaseMemObject = release(Ref<MemObject>);
    status clGetMemObjectInfo = mem_object::info(Ref<MemObject>, u32, Answer);
    status clSetMemObjectDestructorCallback =
        mem_object::on_destroy(Ref<MemObject>, Notify, UserData);

    created clCreateImage = image::create::plain(
        Ref<Context>, u64, *const cl_image_format, *const cl_image_desc, *mut c_void);
    created clCreateImageWithProperties = image::create::with_properties(Ref<Context>,
        Properties<u64>, u64, *const cl_image_format, *const cl_image_desc, *mut c_void);
    created clCreateImage2D = image::create::flat(
        Ref<Context>, u64, *const cl_image_format, usize, usize, usize, *mut c_void);
    created clCreateImage3D = image::create::volume(
        Ref<Context>, u64, *const cl_image_format, usize, usize, usize, usize, usize, *mut c_void);
    status clGetImageInfo = image::info(Image, u32, Answer);
    status clGetSupportedImageFormats =
        image::formats(Ref<Context>, u64, u32, u32, *mut cl_image_format, *mut u32);

    created clCreateSampler = sampler::create(Ref<Context>, bool, u32, u32);
    created clCreateSamplerWithProperties =
        sampler::create_with_properties(Ref<Context>, Properties<u64>);
    status clRetainSampler = retain(Ref<Sampler>);
    status clReleaseSampler = release(Ref<Sampler>);
    status clGetSamplerInfo = sampler::info(Ref<Sampler>, u32, Answer);

    pointer clSVMAlloc = svm::allocate(Ref<Context>, u64, usize, u32);
    void clSVMFree = svm::free(Ref<Context>, *mut c_void);

    created clCreateProgramWithSource =
        program::from_source(Ref<Context>, List<*const c_char>, *const usize);
    created clCreateProgramWithBinary =
        program::from_binary(Ref<Context>, Handles, *const usize, *mut *const u8, *mut i32);
    created clCreateProgramWithBuiltInKernels = program::from_built_ins(Ref<Context>, Handles, Text);
    status clRetainProgram = retain(Ref<ProgramObject>);
    status clReleaseProgram = release(Ref<ProgramObject>);
    status clGetProgramInfo = program::info(Ref<ProgramObject>, u32, Answer);
    status clGetProgramBuildInfo = program::build_info(Ref<ProgramObject>, Ref<Device>, u32, Answer);
    status clBuildProgram = build::build(Ref<ProgramObject>, Handles, Text, Notify, UserData);
    status clCompileProgram =
        build::compile(Ref<ProgramObject>, Handles, Text, Handles, *mut *const c_char, Notify, UserData);
    created clLinkProgram = build::link(Ref<Context>, Handles, Text, Handles, Notify, UserData);

    created clCreateKernel = kernel::create(Ref<ProgramObject>, Text);
    status clCreateKernelsInProgram = kernel::create_all(Ref<ProgramObject>, Listing);
    created clCloneKernel = kernel::clone(Ref<Kernel>);
    status clRetainKernel = retain(Ref<Kernel>);
    status clReleaseKernel = release(Ref<Kernel>);
    status clSetKernelArg = kernel::set_argument(Ref<Kernel>, u32, usize, *const c_void);
    status clSetKernelArgSVMPointer = kernel::set_pointer(Ref<Kernel>, u32, *const c_void);
    status clSetKernelExecInfo = kernel::set_exec_info(Ref<Kernel>, u32, usize, *const c_void);
    status clGetKernelInfo = kernel_info::info(Ref<Kernel>, u32, Answer);
    status clGetKernelArgInfo = kernel_info::argument(Ref<Kernel>, u32, u32, Answer);
    status clGetKernelWorkGroupInfo =
        kernel_info::group(Ref<Kernel>, Option<Ref<Device>>, u32, Answer);
    status clGetKernelSubGroupInfo =
        kernel_info::sub_group(Ref<Kernel>, Option<Ref<Device>>, u32, usize, *const c_void, Answer);
    status clGetKernelSubGroupInfoKHR =
        kernel_info::sub_group(Ref<Kernel>, Option<Ref<Device>>, u32, usize, *const c_void, Answer);

    status clEnqueueNDRangeKernel = launch::range(
        Ref<Queue>, Ref<Kernel>, u32, *const usize, *const usize, *const usize, Events);
    status clEnqueueTask = launch::task(Ref<Queue>, Ref<Kernel>, Events);
    status clEnqueueNativeKernel = launch::native(
        Ref<Queue>, launch::Native, *mut c_void, usize, Handles, *mut *const c_void, Events);

    status clEnqueueReadBuffer =
        transfer::read(Ref<Queue>, Buffer, bool, usize, usize, *mut c_void, Events);
    status clEnqueueWriteBuffer =
        transfer::write(Ref<Queue>, Buffer, bool, usize, usize, *const c_void, Events);
    status clEnqueueCopyBuffer =
        transfer::copy(Ref<Queue>, Buffer, Buffer, usize, usize, usize, Events);
    status clEnqueueFillBuffer =
        transfer::fill(Ref<Queue>, Buffer, Bytes, usize, usize, Events);
    status clEnqueueReadBufferRect = enqueue::rect::read(Ref<Queue>, Buffer, bool,
        Triple, Triple, Triple, usize, usize, usize, usize, *mut c_void, Events);
    status clEnqueueWriteBufferRect = enqueue::rect::write(Ref<Queue>, Buffer, bool,
        Triple, Triple, Triple, usize, usize, usize, usize, *const c_void, Events);
    status clEnqueueCopyBufferRect = enqueue::rect::copy(Ref<Queue>, Buffer, Buffer,
        Triple, Triple, Triple, usize, usize, usize, usize, Events);
    created clEnqueueMapBuffer = map::buffer(Ref<Queue>, Buffer, bool, u64, usize, usize, Events);
    status clEnqueueUnmapMemObject = map::unmap(Ref<Queue>, Ref<MemObject>, *mut c_void, Events);
    status clEnqueueMigrateMemObjects = map::migrate(Ref<Queue>, Handles, u64, Events);

    status clEnqueueReadImage = enqueue::image::read(
        Ref<Queue>, Image, bool, Triple, Triple, usize, usize, *mut c_void, Events);
    status clEnqueueWriteImage = enqueue::image::write(
        Ref<Queue>, Image, bool, Triple, Triple, usize, usize, *const c_void, Events);
    status clEnqueueCopyImage =
        enqueue::image::copy(Ref<Queue>, Image, Image, Triple, Triple, Triple, Events);
    status clEnqueueFillImage =
        enqueue::image::fill(Ref<Queue>, Image, *const c_void, Triple, Triple, Events);
    status clEnqueueCopyImageToBuffer =
        enqueue::image::copy_to_buffer(Ref<Queue>, Image, Buffer, Triple, Triple, usize, Events);
    status clEnqueueCopyBufferToImage =
        enqueue::image::copy_from_buffer(Ref<Queue>, Buffer, Image, usize, Triple, Triple, Events);
    created clEnqueueMapImage = map::image(Ref<Queue>, Image, bool, u64,
        Triple, Triple, Option<&mut usize>, Option<&mut usize>, Events);

    status clEnqueueSVMFree =
        enqueue::svm::free(Ref<Queue>, List<*mut c_void>, enqueue::svm::Free, UserData, Events);
    status clEnqueueSVMMemcpy =
        enqueue::svm::copy(Ref<Queue>, bool, *mut c_void, *const c_void, usize, Events);
    status clEnqueueSVMMemFill = enqueue::svm::fill(Ref<Queue>, *mut c_void, Bytes, usize, Events);
    status clEnqueueSVMMap = enqueue::svm::map(Ref<Queue>, bool, u64, *mut c_void, usize, Events);
    status clEnqueueSVMUnmap = enqueue::svm::unmap(Ref<Queue>, *mut c_void, Events);
    status clEnqueueSVMMigrateMem =
        enqueue::svm::migrate(Ref<Queue>, List<*const c_void>, *const usize, u64, Events);

    status clEnqueueMarkerWithWaitList = order::marker(Ref<Queue>, Events);
    status clEnqueueBarrierWithWaitList = order::barrier(Ref<Queue>, Events);
    status clEnqueueMarker = order::plain_marker(Ref<Queue>, *mut cl_event);
    status clEnqueueBarrier = order::plain_barrier(Ref<Queue>);
    status clEnqueueWaitForEvents = order::wait_for(Ref<Queue>, Handles);

    // Pipes, SPIR-V, queues on the device, and sharing with graphics APIs.
    @absent CL_INVALID_OPERATION:
        clCreatePipe, clCreateProgramWithIL, clSetProgramSpecializationConstant,
        clSetProgramReleaseCallback, clSetDefaultDeviceCommandQueue,
        clCreateSubDevicesEXT, clRetainDeviceEXT, clReleaseDeviceEXT, clGetGLContextInfoKHR,
        clCreateFromEGLImageKHR, clCreateEventFromEGLSyncKHR,
        clEnqueueAcquireEGLObjectsKHR, clEnqueueReleaseEGLObjectsKHR;
    @absent CL_INVALID_MEM_OBJECT: clGetPipeInfo;
    @absent CL_INVALID_GL_OBJECT: clGetGLObjectInfo, clGetGLTextureInfo;
    @absent CL_INVALID_CONTEXT:
        clCreateFromGLBuffer, clCreateFromGLRenderbuffer, clCreateEventFromGLsyncKHR,
        clCreateFromGLTexture, clCreateFromGLTexture2D, clCreateFromGLTexture3D,
        clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects;
};

fn extension(name: Text) -> Result<*mut c_void> {
    let address = match name.map(CStr::to_bytes) {
        Some(b"clIcdGetPlatformIDsKHR") => DISPATCH.clGetPlatformIDs.map(|f| f as *mut c_void),
        Some(b"clGetKernelSubGroupInfoKHR") => {
            DISPATCH.clGetKernelSubGroupInfoKHR.map(|f| f as *mut c_void)
        }
        Some(b"clCreateCommandQueueWithPropertiesKHR") => {
            DISPATCH.clCreateCommandQueueWithProperties.map(|f| f as *mut c_void)
        }
        _ => None,
    };
    address.ok_or(CL_INVALID_VALUE)
}

fn platform_extension(_: Ref<Platform>, name: Text) -> Result<*mut c_void> {
    extension(name)
}

/// Defines the exported symbols, through which every client first enters the driver.
///
/// The table must not point to these: the loader exports the same names, and would get the calls.
macro_rules! export {
    ($($symbol:ident = $entry:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol($($name: $type),*) -> $result {
            set_table(&DISPATCH);
            let entry = DISPATCH.$entry.expect("the table has this entry");
            // SAFETY: the entry has the same contract.
            unsafe { entry($($name),*) }
        }
    )*};
}

export! {
    clIcdGetPlatformIDsKHR =
        clGetPlatformIDs(room: cl_uint, platforms: *mut cl_platform_id, count: *mut cl_uint) -> cl_int;
    clGetExtensionFunctionAddress =
        clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void;
    clGetPlatformInfo = clGetPlatformInfo(
        platform: cl_platform_id, query: cl_uint, room: usize, value: *mut c_void, size: *mut usize
    ) -> cl_int;
}
