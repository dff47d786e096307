//! Launching.

use std::time::{Duration, Instant};

use heddle_compiler::Settings;
use heddle_ir::abi::MAX_GROUP_SIZE;
use heddle_runtime::{Launch, Memory, Queue, QueueOptions};

use crate::arg::Passed;
use crate::{Arg, Error, Parameter, ParameterKind};

/// The work-items of a launch, in one to three dimensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    global: Vec<usize>,
    local: Option<Vec<usize>>,
}

impl Range {
    /// This many work-items in each dimension. Heddle chooses the size of the groups.
    pub fn new(global: impl AsRef<[usize]>) -> Self {
        Range { global: global.as_ref().into(), local: None }
    }

    /// The same work-items in groups of this size.
    #[must_use]
    pub fn local(self, local: impl AsRef<[usize]>) -> Self {
        Range { local: Some(local.as_ref().into()), ..self }
    }
}

/// A kernel of a [`Program`](crate::Program). Many threads may launch it at once.
#[derive(Clone)]
pub struct Kernel {
    loaded: heddle_runtime::Kernel,
    parameters: Vec<Parameter>,
    settings: Settings,
}

/// An array as the kernel sees it: in place, or a copy if its type needs more alignment.
struct PassedArray<'a> {
    memory: Memory,
    copy_back: Option<&'a mut [u8]>,
}

impl Kernel {
    pub(crate) fn new(loaded: heddle_runtime::Kernel, settings: Settings) -> Self {
        let info = loaded.info();
        let pairs = info.params.iter().zip(&info.metadata.args);
        let parameters = pairs.map(|(param, metadata)| Parameter::new(param, metadata)).collect();
        Kernel { loaded, parameters, settings }
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Runs the kernel to its end, and returns the time that took. The first launch with a new
    /// size of group also compiles for it, which is not counted.
    ///
    /// # Safety
    /// The kernel runs unchecked. It must stay within its arrays, write to no [`Arg::input`], and
    /// be free of data races.
    pub unsafe fn launch<'a>(
        &self,
        range: &Range,
        args: impl IntoIterator<Item = Arg<'a>>,
    ) -> Result<Duration, Error> {
        let launch = self.describe(range).map_err(Error::Launch)?;
        let args: Vec<_> = args.into_iter().collect();
        if args.len() != self.parameters.len() {
            let (wanted, given) = (self.parameters.len(), args.len());
            return Err(Error::Argument(format!(
                "the kernel takes {wanted} arguments, not {given}"
            )));
        }

        let mut block = self.loaded.arguments();
        let mut arrays = Vec::new();
        for (index, (Arg(arg), parameter)) in args.into_iter().zip(&self.parameters).enumerate() {
            match (arg, parameter.kind) {
                (Passed::Value(bytes), ParameterKind::Value(size)) if bytes.len() == size => {
                    block.set(index, bytes);
                }
                (Passed::Local(bytes), ParameterKind::Local) => {
                    block.set_local(index, bytes as u64)
                }
                (
                    arg @ (Passed::Input(_) | Passed::Output(_)),
                    ParameterKind::Input | ParameterKind::Output,
                ) => {
                    let array = PassedArray::new(arg, parameter)?;
                    block.set(index, &(array.memory.as_ptr() as usize).to_ne_bytes());
                    arrays.push(array);
                }
                _ => return Err(mismatch(parameter)),
            }
        }

        // SAFETY: the arrays outlive the wait below, and the caller vouches for the kernel.
        let work = unsafe { self.loaded.launch(launch, &block) };
        let work = work.map_err(|error| Error::Launch(error.to_string()))?;
        let start = Instant::now();
        let ended = Queue::new(QueueOptions::default()).submit(work, &[]).wait();
        let time = start.elapsed();
        ended.map_err(|fault| Error::Launch(format!("the kernel failed: {fault}")))?;
        arrays.into_iter().for_each(PassedArray::finish);
        Ok(time)
    }

    fn describe(&self, range: &Range) -> Result<Launch, String> {
        let Range { global, local } = range;
        if !(1..=3).contains(&global.len()) {
            return Err(format!("a range has 1 to 3 dimensions, not {}", global.len()));
        }
        if local.as_ref().is_some_and(|local| local.len() != global.len()) {
            return Err("the global and the local size differ in their dimensions".into());
        }
        let pad = |size: &[usize]| std::array::from_fn(|d| size.get(d).map_or(1, |&n| n as u64));
        let global_size: [u64; 3] = pad(global);
        if volume(global_size).is_none_or(|items| items == 0) {
            return Err(format!("the global size {global:?} is empty or too large"));
        }
        let required = self.loaded.info().metadata.required_size;
        let local_size = local.as_deref().map(pad).or(required);
        let must_divide = self.settings.uniform_groups;
        if let Some(size) = local_size {
            if let Some(required) = required.filter(|&required| required != size) {
                return Err(format!("the kernel requires the local size {required:?}"));
            }
            if !volume(size).is_some_and(|items| (1..=MAX_GROUP_SIZE).contains(&items)) {
                return Err(format!("a group has 1 to {MAX_GROUP_SIZE} work-items, not {size:?}"));
            }
            if must_divide && (0..3).any(|d| !global_size[d].is_multiple_of(size[d])) {
                return Err(format!(
                    "the local size {size:?} does not divide the global size {global_size:?}; \
                     the build option -cl-std=CL3.0 allows a smaller last group"
                ));
            }
        }
        let plain = Launch::over(&global_size[..global.len()]);
        let flush_denormals = self.settings.flush_denormals;
        Ok(Launch { local_size, must_divide, flush_denormals, ..plain })
    }
}

fn volume(size: [u64; 3]) -> Option<u64> {
    size.into_iter().try_fold(1, u64::checked_mul)
}

fn mismatch(parameter: &Parameter) -> Error {
    let wanted = match parameter.kind {
        ParameterKind::Value(size) => format!("a value of {size} bytes"),
        ParameterKind::Input | ParameterKind::Output => "an array".into(),
        ParameterKind::Local => "a size of local memory".into(),
    };
    Error::Argument(format!("the parameter `{parameter}` takes {wanted}"))
}

impl<'a> PassedArray<'a> {
    fn new(arg: Passed<'a>, parameter: &Parameter) -> Result<Self, Error> {
        let (start, length, output) = match arg {
            Passed::Input(bytes) => (bytes.as_ptr().cast_mut(), bytes.len(), None),
            Passed::Output(bytes) => (bytes.as_mut_ptr(), bytes.len(), Some(bytes)),
            Passed::Value(_) | Passed::Local(_) => return Err(mismatch(parameter)),
        };
        if (start as usize).is_multiple_of(alignment(&parameter.type_name)) {
            // SAFETY: the bytes are borrowed for `'a`, which `self` does not outlive.
            let memory = unsafe { Memory::borrowed(start, length) };
            return Ok(PassedArray { memory, copy_back: None });
        }
        let memory = Memory::new(length)
            .ok_or_else(|| Error::Launch(format!("no memory for a copy of `{parameter}`")))?;
        // SAFETY: both hold `length` bytes, and the new memory overlaps nothing.
        unsafe { memory.as_ptr().copy_from_nonoverlapping(start, length) };
        Ok(PassedArray { memory, copy_back: output })
    }

    fn finish(self) {
        if let Some(bytes) = self.copy_back {
            // SAFETY: the memory is a copy of `bytes`, and the kernel has ended.
            unsafe { self.memory.as_ptr().copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        }
    }
}

/// An alignment that is enough for the type. Asking for 16 where less would do seldom costs a
/// copy, since the allocator aligns every large array so.
fn alignment(type_name: &str) -> usize {
    match type_name.trim_start_matches('u').trim_end_matches('2') {
        "char" | "short" | "int" | "long" | "half" | "float" | "double" => 16,
        "char4" | "short4" | "int4" | "half4" | "float4" => 16,
        _ => 128,
    }
}
