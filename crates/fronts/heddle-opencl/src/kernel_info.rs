//! What a kernel says of itself.

use std::ffi::c_void;

use heddle_ir::abi::MAX_GROUP_SIZE;
use heddle_runtime::lock;
use opencl_sys::*;

use crate::boundary::{Answer, Ref};
use crate::device::{Device, GROUP_SIZE_MULTIPLE};
use crate::kernel::Kernel;
use crate::parameter::Parameter;
use crate::{Result, require};

pub fn info(kernel: Ref<Kernel>, query: cl_kernel_info, answer: Answer) -> Result {
    match query {
        CL_KERNEL_FUNCTION_NAME => answer.text(&kernel.info().name),
        CL_KERNEL_NUM_ARGS => answer.uint(kernel.info().params.len() as cl_uint),
        CL_KERNEL_REFERENCE_COUNT => answer.uint(kernel.reference_count()),
        CL_KERNEL_CONTEXT => answer.object(&kernel.program.context),
        CL_KERNEL_PROGRAM => answer.object(&kernel.program),
        CL_KERNEL_ATTRIBUTES => answer.text(attributes(&kernel)),
        _ => Err(CL_INVALID_VALUE),
    }
}

fn attributes(kernel: &Kernel) -> String {
    let declared = &kernel.info().metadata;
    let triple = |[x, y, z]: [u64; 3]| format!("{x},{y},{z}");
    let all = [
        ("vec_type_hint", declared.vector_hint.clone()),
        ("work_group_size_hint", declared.size_hint.map(triple)),
        ("reqd_work_group_size", declared.required_size.map(triple)),
        ("intel_reqd_sub_group_size", declared.required_warp_size.map(|size| size.to_string())),
    ];
    let present = all.into_iter().filter_map(|(name, value)| Some(format!("{name}({})", value?)));
    present.collect::<Vec<_>>().join(" ")
}

pub fn argument(kernel: Ref<Kernel>, index: cl_uint, query: u32, answer: Answer) -> Result {
    let declared = kernel.info().metadata.args.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?;
    require(kernel.settings().argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
    let qualifier = |word| match word {
        "const" => CL_KERNEL_ARG_TYPE_CONST,
        "restrict" => CL_KERNEL_ARG_TYPE_RESTRICT,
        "volatile" => CL_KERNEL_ARG_TYPE_VOLATILE,
        _ => CL_KERNEL_ARG_TYPE_NONE,
    };
    match query {
        CL_KERNEL_ARG_NAME => answer.text(&declared.name),
        CL_KERNEL_ARG_TYPE_NAME => answer.text(&declared.type_name),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => answer.uint(match kernel.parameter(index)? {
            Parameter::Image(image) => image.access,
            _ => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => answer.uint(match kernel.parameter(index)? {
            Parameter::Global | Parameter::Image(_) => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            Parameter::Constant => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            Parameter::Local => CL_KERNEL_ARG_ADDRESS_LOCAL,
            Parameter::Value | Parameter::Sampler => CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        CL_KERNEL_ARG_TYPE_QUALIFIER => {
            answer.ulong(declared.qualifiers.split(' ').map(qualifier).sum::<u32>().into())
        }
        _ => Err(CL_INVALID_VALUE),
    }
}

/// The device may be left out where the program has only one.
fn check_device(kernel: &Kernel, device: Option<Ref<Device>>) -> Result {
    let devices = &kernel.program.devices;
    require(
        device.map_or(devices.len() == 1, |device| devices.contains(&device)),
        CL_INVALID_DEVICE,
    )
}

/// The most work-items that a group of this kernel can have.
fn largest_group(kernel: &Kernel) -> u64 {
    let required = kernel.info().metadata.required_size;
    required.map_or(MAX_GROUP_SIZE, |size| saturating_product(&size).min(MAX_GROUP_SIZE))
}

fn saturating_product(sizes: &[u64]) -> u64 {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

pub fn group(
    kernel: Ref<Kernel>,
    device: Option<Ref<Device>>,
    query: u32,
    answer: Answer,
) -> Result {
    check_device(&kernel, device)?;
    let info = kernel.info();
    match query {
        CL_KERNEL_WORK_GROUP_SIZE => answer.size(largest_group(&kernel) as usize),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
            answer.list(&info.metadata.required_size.unwrap_or_default().map(|size| size as usize))
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => answer.size(GROUP_SIZE_MULTIPLE),
        CL_KERNEL_LOCAL_MEM_SIZE => {
            let of_arguments = lock(&kernel.arguments).values.local_size();
            answer.ulong(info.traits.local_bytes.saturating_add(of_arguments))
        }
        CL_KERNEL_PRIVATE_MEM_SIZE => answer.ulong(info.traits.private_bytes),
        CL_KERNEL_SPILL_MEM_SIZE_INTEL => answer.ulong(0),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// # Safety
/// `input` must be null or point to `input_size` bytes.
pub unsafe fn sub_group(
    kernel: Ref<Kernel>,
    device: Option<Ref<Device>>,
    query: cl_kernel_sub_group_info,
    input_size: usize,
    input: *const c_void,
    answer: Answer,
) -> Result {
    check_device(&kernel, device)?;
    let (declared, warp_size) = (&kernel.info().metadata, u64::from(kernel.info().warp_size));
    let sizes = || {
        require(!input.is_null() && matches!(input_size, 8 | 16 | 24), CL_INVALID_VALUE)?;
        // SAFETY: the caller promises this many bytes.
        Ok::<_, cl_int>(unsafe { std::slice::from_raw_parts(input.cast::<u64>(), input_size / 8) })
    };
    let number = match query {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => sizes().map(|_| warp_size)?,
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => saturating_product(sizes()?).div_ceil(warp_size),
        CL_KERNEL_MAX_NUM_SUB_GROUPS => largest_group(&kernel).div_ceil(warp_size),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => 0,
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => declared.required_warp_size.unwrap_or(0).into(),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            let &[count] = sizes()? else { return Err(CL_INVALID_VALUE) };
            let dimensions = answer.capacity().map_or(3, |bytes| (bytes / 8).clamp(1, 3));
            let size = declared.required_size.unwrap_or([count.saturating_mul(warp_size), 1, 1]);
            let items = saturating_product(&size[..dimensions]);
            let fits = (1..=MAX_GROUP_SIZE).contains(&items) && items.div_ceil(warp_size) == count;
            return answer.list(&if fits { size } else { [0; 3] }[..dimensions]);
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.size(number as usize)
}
