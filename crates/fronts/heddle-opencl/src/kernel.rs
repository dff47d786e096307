//! Kernel objects and their arguments.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use heddle_compiler::KernelInfo;
use heddle_runtime::lock;
use opencl_sys::*;
use smallvec::SmallVec;

use crate::boundary::{HandleType, List, Listing, Param, Ref, WeakRef};
use crate::buffer::Buffer;
use crate::image::Image;
use crate::mem_object::MemObject;
use crate::parameter::Parameter;
use crate::program::ProgramObject;
use crate::sampler::Sampler;
use crate::{Result, require};

pub struct Kernel {
    pub program: Ref<ProgramObject>,
    pub code: heddle_runtime::Kernel,
    pub arguments: Mutex<Arguments>,
    parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Arguments {
    pub values: heddle_runtime::Arguments,
    slots: Vec<Slot>,
}

#[derive(Clone)]
enum Slot {
    Unset,
    Value,
    /// Weak, because the specification forbids an argument to keep its object alive.
    Object(WeakRef<MemObject>),
}

impl HandleType for Kernel {
    const INVALID: cl_int = CL_INVALID_KERNEL;

    fn destroy(&mut self, _: *mut c_void) {
        self.program.kernels.fetch_sub(1, Relaxed);
    }
}

impl Arguments {
    /// The buffers and images that a launch must keep alive. The error is the index of an
    /// argument that is not set, or whose object is gone.
    pub fn objects(&self) -> std::result::Result<SmallVec<[Ref<MemObject>; 6]>, usize> {
        let objects = self.slots.iter().enumerate().filter_map(|(index, slot)| match slot {
            Slot::Unset => Some(Err(index)),
            Slot::Value => None,
            Slot::Object(object) => Some(object.upgrade().ok_or(index)),
        });
        objects.collect()
    }
}

impl Kernel {
    pub fn info(&self) -> &KernelInfo {
        self.code.info()
    }

    pub fn settings(&self) -> heddle_compiler::Settings {
        self.code.program().compiled().unit().settings
    }

    pub fn parameter(&self, index: cl_uint) -> Result<Parameter> {
        self.parameters.get(index as usize).copied().ok_or(CL_INVALID_ARG_INDEX)
    }

    fn set(&self, index: cl_uint, bytes: &[u8], slot: Slot) -> Result {
        let mut arguments = lock(&self.arguments);
        arguments.values.set(index as usize, bytes);
        arguments.slots[index as usize] = slot;
        Ok(())
    }
}

fn new(
    program: &Ref<ProgramObject>,
    code: heddle_runtime::Kernel,
    arguments: Option<Arguments>,
) -> Ref<Kernel> {
    let unset = || Arguments {
        values: code.arguments(),
        slots: vec![Slot::Unset; code.info().params.len()],
    };
    let arguments = Mutex::new(arguments.unwrap_or_else(unset));
    let parameters = code.info().metadata.args.iter().map(Parameter::new).collect();
    program.kernels.fetch_add(1, Relaxed);
    Ref::new(Kernel { program: program.clone(), code, arguments, parameters })
}

pub fn create(program: Ref<ProgramObject>, name: Option<&CStr>) -> Result<Ref<Kernel>> {
    let build = lock(&program.build);
    let loaded = build.executable()?;
    let name = name.ok_or(CL_INVALID_VALUE)?.to_string_lossy();
    Ok(new(&program, loaded.kernel_named(&name).ok_or(CL_INVALID_KERNEL_NAME)?, None))
}

pub fn create_all(program: Ref<ProgramObject>, listing: Listing) -> Result {
    let build = lock(&program.build);
    let loaded = build.executable()?;
    let indices = 0..loaded.compiled().kernels().len();
    listing.give(indices.map(|index| new(&program, loaded.kernel(index), None).hand_over()))
}

pub fn clone(kernel: Ref<Kernel>) -> Result<Ref<Kernel>> {
    let arguments = lock(&kernel.arguments).clone();
    Ok(new(&kernel.program, kernel.code.clone(), Some(arguments)))
}

/// # Safety
/// `value` must be null or point to `size` bytes, which are a handle if the parameter takes one.
pub unsafe fn set_argument(
    kernel: Ref<Kernel>,
    index: u32,
    size: usize,
    value: *const c_void,
) -> Result {
    let handle = || {
        require(size == size_of::<cl_mem>(), CL_INVALID_ARG_SIZE)?;
        // SAFETY: the caller promises these bytes.
        let read = || unsafe { value.cast::<cl_mem>().read_unaligned() };
        Ok::<_, cl_int>(if value.is_null() { std::ptr::null_mut() } else { read() })
    };
    match kernel.parameter(index)? {
        Parameter::Local => {
            require(value.is_null(), CL_INVALID_ARG_VALUE)?;
            require(size > 0, CL_INVALID_ARG_SIZE)?;
            let mut arguments = lock(&kernel.arguments);
            arguments.values.set_local(index as usize, size as u64);
            arguments.slots[index as usize] = Slot::Value;
            Ok(())
        }
        Parameter::Global | Parameter::Constant if handle()?.is_null() => {
            kernel.set(index, &0usize.to_ne_bytes(), Slot::Value)
        }
        Parameter::Global | Parameter::Constant => {
            // SAFETY: the caller promises a handle.
            let buffer = unsafe { Buffer::from_c(handle()?) }?;
            let address = buffer.start().expose_provenance();
            kernel.set(index, &address.to_ne_bytes(), Slot::Object(buffer.downgrade()))
        }
        Parameter::Image(parameter) => {
            // SAFETY: the caller promises a handle.
            let image = unsafe { Image::from_c(handle()?) }?;
            kernel.program.context.check_same(&image.context)?;
            parameter.check(&image)?;
            kernel.set(index, &image.view().handle().to_ne_bytes(), Slot::Object(image.downgrade()))
        }
        Parameter::Sampler => {
            // SAFETY: the caller promises a handle.
            let sampler = unsafe { Ref::<Sampler>::from_handle(handle()?) }?;
            kernel.program.context.check_same(&sampler.context)?;
            kernel.set(index, &sampler.bits.to_ne_bytes(), Slot::Value)
        }
        Parameter::Value => {
            require(!value.is_null(), CL_INVALID_ARG_VALUE)?;
            require(
                size == kernel.info().params[index as usize].size as usize,
                CL_INVALID_ARG_SIZE,
            )?;
            // SAFETY: the caller promises these bytes.
            kernel.set(
                index,
                unsafe { std::slice::from_raw_parts(value.cast(), size) },
                Slot::Value,
            )
        }
    }
}

pub fn set_pointer(kernel: Ref<Kernel>, index: cl_uint, pointer: *const c_void) -> Result {
    require(
        matches!(kernel.parameter(index)?, Parameter::Global | Parameter::Constant),
        CL_INVALID_ARG_VALUE,
    )?;
    kernel.set(index, &pointer.expose_provenance().to_ne_bytes(), Slot::Value)
}

/// A kernel can reach all shared memory without being told of it, so this only checks.
///
/// # Safety
/// `value` must be null or point to `size` bytes.
pub unsafe fn set_exec_info(
    _: Ref<Kernel>,
    name: u32,
    size: usize,
    value: *const c_void,
) -> Result {
    // SAFETY: the caller promises these bytes.
    let bytes = unsafe { List::<u8>::new(size, value.cast()) };
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => {
            let whole = size.is_multiple_of(size_of::<*const c_void>());
            require(whole && (size == 0 || !value.is_null()), CL_INVALID_VALUE)
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => {
            let flag = bytes.get(CL_INVALID_VALUE)?.try_into().map_err(|_| CL_INVALID_VALUE)?;
            require(cl_bool::from_ne_bytes(flag) == CL_FALSE, CL_INVALID_OPERATION)
        }
        _ => Err(CL_INVALID_VALUE),
    }
}
