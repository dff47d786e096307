//! What a device says of itself.

use heddle_compiler::features;
use heddle_ir::abi::MAX_GROUP_SIZE;
use heddle_runtime::memory_size;
use opencl_sys::*;

use crate::Result;
use crate::boundary::{Answer, Ref};
use crate::device::{self, BASE_ALIGN, Device, GROUP_SIZE_MULTIPLE, LOCAL_MEMORY};
use crate::image::layout::{MAX_BUFFER_TEXELS, MAX_SIDE, MAX_SLICES};
use crate::platform::{self, PLATFORM};
use crate::processor;
use crate::queue::QUEUE_PROPERTIES;

const SUB_GROUP_SIZES: [usize; 3] = [8, 16, 32];
/// For sizes that only memory limits, but that a device must put a figure on.
const AMPLE_BYTES: usize = 64 << 20;

const IEEE_ARITHMETIC: cl_device_fp_config =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
const ATOMICS: cl_device_atomic_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED
    | CL_DEVICE_ATOMIC_ORDER_ACQ_REL
    | CL_DEVICE_ATOMIC_ORDER_SEQ_CST
    | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
    | CL_DEVICE_ATOMIC_SCOPE_DEVICE
    | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

pub fn info(device: Ref<Device>, query: cl_device_info, answer: Answer) -> Result {
    let divisible = device.units > 1;
    match query {
        // Identity.
        CL_DEVICE_TYPE => answer.ulong(CL_DEVICE_TYPE_CPU),
        CL_DEVICE_NAME => answer.text(processor::name()),
        CL_DEVICE_VENDOR => answer.text(platform::NAME),
        CL_DEVICE_VENDOR_ID => answer.uint(0),
        CL_DEVICE_PLATFORM => answer.object(&PLATFORM),
        CL_DEVICE_PROFILE => answer.text(platform::PROFILE),
        CL_DEVICE_VERSION => answer.text(platform::VERSION),
        CL_DEVICE_NUMERIC_VERSION => answer.uint(platform::NUMERIC_VERSION),
        CL_DRIVER_VERSION => answer.text(env!("CARGO_PKG_VERSION")),
        // The form that the specification gives for "none".
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => answer.text("v0000-01-01-00"),
        CL_DEVICE_EXTENSIONS => platform::extension_names(answer),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => platform::extension_versions(answer),
        CL_DEVICE_MAX_CLOCK_FREQUENCY => answer.uint(processor::megahertz()),
        CL_DEVICE_ADDRESS_BITS => answer.uint(usize::BITS),
        CL_DEVICE_ENDIAN_LITTLE => answer.flag(cfg!(target_endian = "little")),
        CL_DEVICE_AVAILABLE | CL_DEVICE_COMPILER_AVAILABLE | CL_DEVICE_LINKER_AVAILABLE => {
            answer.flag(true)
        }

        // Sub-devices.
        CL_DEVICE_MAX_COMPUTE_UNITS => answer.uint(device.units as cl_uint),
        CL_DEVICE_PARENT_DEVICE => answer.optional(device.parent.as_ref()),
        CL_DEVICE_REFERENCE_COUNT => answer.uint(device.reference_count().max(1)),
        CL_DEVICE_PARTITION_TYPE => answer.list(&device.partition),
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => answer.ulong(0),
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES => {
            answer.uint(if divisible { device.units as cl_uint } else { 0 })
        }
        CL_DEVICE_PARTITION_PROPERTIES if divisible => {
            answer.list(&[CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS])
        }
        CL_DEVICE_PARTITION_PROPERTIES => answer.null(),

        // Launches.
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => answer.uint(3),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => answer.size(MAX_GROUP_SIZE as usize),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => answer.list(&[MAX_GROUP_SIZE as usize; 3]),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => answer.size(GROUP_SIZE_MULTIPLE),
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT => answer.flag(true),
        CL_DEVICE_SUB_GROUP_SIZES_INTEL => answer.list(&SUB_GROUP_SIZES),
        CL_DEVICE_MAX_NUM_SUB_GROUPS => {
            answer.uint(MAX_GROUP_SIZE as u32 / SUB_GROUP_SIZES[0] as u32)
        }
        CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => answer.flag(true),
        CL_DEVICE_MAX_PARAMETER_SIZE => answer.size(4096),
        CL_DEVICE_MAX_CONSTANT_ARGS => answer.uint(64),
        CL_DEVICE_PRINTF_BUFFER_SIZE => answer.size(AMPLE_BYTES),
        CL_DEVICE_EXECUTION_CAPABILITIES => answer.ulong(CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => answer.ulong(QUEUE_PROPERTIES),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => answer.size(1),

        // Memory.
        CL_DEVICE_GLOBAL_MEM_SIZE => answer.ulong(memory_size()),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE => answer.ulong(device::max_allocation() as u64),
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => answer.ulong(AMPLE_BYTES as u64),
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => {
            answer.size(AMPLE_BYTES)
        }
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => answer.uint(CL_READ_WRITE_CACHE),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => answer.uint(64),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => answer.ulong(processor::cache_bytes()),
        CL_DEVICE_LOCAL_MEM_TYPE => answer.uint(CL_GLOBAL),
        CL_DEVICE_LOCAL_MEM_SIZE => answer.ulong(LOCAL_MEMORY),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => answer.uint(8 * BASE_ALIGN as cl_uint),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => answer.uint(BASE_ALIGN as cl_uint),
        CL_DEVICE_HOST_UNIFIED_MEMORY | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => answer.flag(true),
        CL_DEVICE_ERROR_CORRECTION_SUPPORT => answer.flag(false),
        CL_DEVICE_SVM_CAPABILITIES => answer.ulong(
            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
                | CL_DEVICE_SVM_FINE_GRAIN_BUFFER
                | CL_DEVICE_SVM_ATOMICS,
        ),
        // Zero stands for the type's own alignment.
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => answer.uint(0),

        _ => image_info(query, answer),
    }
}

fn image_info(query: cl_device_info, answer: Answer) -> Result {
    match query {
        CL_DEVICE_IMAGE_SUPPORT => answer.flag(true),
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => answer.size(MAX_SIDE),
        CL_DEVICE_IMAGE3D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH
        | CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => answer.size(MAX_SLICES),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => answer.size(MAX_BUFFER_TEXELS),
        CL_DEVICE_MAX_READ_IMAGE_ARGS
        | CL_DEVICE_MAX_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_SAMPLERS => answer.uint(128),
        // In texels.
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => answer.uint(1),
        _ => language_info(query, answer),
    }
}

fn language_info(query: cl_device_info, answer: Answer) -> Result {
    match query {
        // The newest version whose every feature is there; 3.0 makes features optional.
        CL_DEVICE_OPENCL_C_VERSION => answer.text("OpenCL C 1.2 Heddle"),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => {
            answer.versioned(features::LANGUAGE_VERSIONS.iter().map(|&number| ("OpenCL C", number)))
        }
        CL_DEVICE_OPENCL_C_FEATURES => {
            answer.versioned(features::FEATURES.iter().map(|&name| (name, [3, 0, 0])))
        }
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => answer.flag(true),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => answer.ulong(ATOMICS),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => {
            answer.ulong(ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM)
        }
        CL_DEVICE_HALF_FP_CONFIG => answer.ulong(IEEE_ARITHMETIC),
        // Programs for OpenCL 1.x expect these two, which OpenCL C offers in its conversions.
        CL_DEVICE_DOUBLE_FP_CONFIG => {
            answer.ulong(IEEE_ARITHMETIC | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF)
        }
        CL_DEVICE_SINGLE_FP_CONFIG => {
            answer.ulong(IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        }
        // Vector lanes hold work-items, so scalar code is as fast as any.
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => answer.uint(1),
        _ => absent_feature_info(query, answer),
    }
}

/// Pipes, SPIR-V, built-in kernels and queues on the device.
fn absent_feature_info(query: cl_device_info, answer: Answer) -> Result {
    match query {
        CL_DEVICE_PIPE_SUPPORT => answer.flag(false),
        CL_DEVICE_MAX_PIPE_ARGS
        | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
        | CL_DEVICE_PIPE_MAX_PACKET_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        | CL_DEVICE_MAX_ON_DEVICE_QUEUES
        | CL_DEVICE_MAX_ON_DEVICE_EVENTS => answer.uint(0),
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES | CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES => {
            answer.ulong(0)
        }
        CL_DEVICE_IL_VERSION | CL_DEVICE_BUILT_IN_KERNELS => answer.text(""),
        CL_DEVICE_ILS_WITH_VERSION | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => answer.nothing(),
        _ => Err(CL_INVALID_VALUE),
    }
}
