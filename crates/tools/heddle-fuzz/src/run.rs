//! Runs a case's kernel, as work-items or as a group function.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use heddle_interp::Interpreter;
use heddle_ir::abi::{Launch, MEMORY_ALIGN, MEMORY_MARGIN};
use heddle_ir::{EntityRef, Kernel, Module, ParamKind, Space};
use heddle_llvm::{Cpu, EmitOptions, LoadedCode};
use heddle_spmd::{GroupProgram, ImageFacts, ImageSource, Origin, PassObserver};

use crate::buffer::Buffer;
use crate::image::Images;
use crate::isolate::watch;
use crate::{Case, Engine, Knowledge, Setup, host};

/// The blocks that a work-item may enter before it is taken to loop for ever.
const MAX_STEPS: u64 = 200_000;
/// The same for one call of a group function.
pub(crate) const MAX_GROUP_STEPS: u64 = 4_000_000;

/// A kernel and its launch. Every way to run it gives the final `out`, and then the images.
pub struct Trial<'a> {
    case: &'a Case,
    module: &'a Module,
    kernel: &'a Kernel,
    pub(crate) max_group_steps: u64,
}

pub fn compare(actual: &[i32], expected: &[i32]) -> Result<()> {
    let mut wrong = (0..expected.len()).filter(|&index| actual[index] != expected[index]);
    let Some(index) = wrong.next() else { return Ok(()) };
    let (got, want, more) = (actual[index], expected[index], wrong.count());
    bail!("wrong result: out[{index}] is {got}, expected {want}; {more} more differ")
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, module: &'a Module) -> Result<Trial<'a>> {
        heddle_ir::verify(module).context("bad work-item IR")?;
        Trial::of_kernel(case, module, "k")
    }

    /// For a module that has been verified.
    pub(crate) fn of_kernel(case: &'a Case, module: &'a Module, name: &str) -> Result<Trial<'a>> {
        let kernel = module.kernel(name).with_context(|| format!("there is no kernel `{name}`"))?;
        let given = kernel.params.iter().filter(|param| param.kind != ParamKind::Local).count();
        let wanted = 2 + case.images.len() + case.arguments.len();
        ensure!(given == wanted, "`arguments:` does not fit `{name}`");
        Ok(Trial { case, module, kernel, max_group_steps: MAX_GROUP_STEPS })
    }

    /// Runs the work-item function, in an interpreter that `adjust` may make stricter.
    pub fn interpret(&self, adjust: impl FnOnce(&mut Interpreter)) -> Result<Vec<i32>> {
        let mut memory = LaunchMemory::new(self);
        let mut interpreter = Interpreter::new(self.module);
        (interpreter.accessible, interpreter.max_steps) = (Some(memory.ranges()), MAX_STEPS);
        // `run` also runs one group at a time.
        interpreter.resident_groups = 1;
        adjust(&mut interpreter);
        let launch = memory.launch(self.case);
        // SAFETY: the interpreter confines the kernel to `memory`.
        unsafe { interpreter.run(self.kernel, memory.arguments.bytes(), &launch) }?;
        Ok(memory.result())
    }

    /// Compiles the group function and runs it. Machine code that is wrong may crash.
    pub fn run(&self, setup: Setup, observer: Option<PassObserver>) -> Result<Vec<i32>> {
        if setup.engine != Engine::Tiers {
            return self.run_once(setup, observer);
        }
        let quick = Setup { tune: false, engine: Engine::Unoptimized, ..setup };
        let tuned = self.run_once(Setup { engine: Engine::Optimized, ..setup }, observer)?;
        let quick = self.run_once(quick, None).context("in the quick tier")?;
        compare(&quick, &tuned).context("the tiers differ")?;
        Ok(tuned)
    }

    fn run_once(&self, setup: Setup, observer: Option<PassObserver>) -> Result<Vec<i32>> {
        let traits = heddle_spmd::traits(self.module, self.kernel);
        let mut memory = LaunchMemory::new(self);
        let mut plan = setup.plan(&traits, &self.case.grid);
        if setup.knowledge == Knowledge::Exact {
            plan = plan.for_arguments(&traits, memory.arguments.bytes());
        }
        if !self.case.images.is_empty() && !self.case.hides_images {
            plan.facts.images = self.image_facts(&mut memory);
        }
        let program = heddle_spmd::compile(
            self.module,
            self.kernel,
            plan.facts,
            setup.adjusted_target(),
            observer,
        )?;
        heddle_ir::verify(&program.module).context("bad group IR")?;

        let group_bytes = program.memory_size + self.case.dynamic_local_bytes;
        let mut group_memory =
            Buffer::with_margin(group_bytes as usize, MEMORY_ALIGN, MEMORY_MARGIN);
        let launch = memory.launch(self.case);
        let [across, down, deep] = plan.calls;
        let pointers =
            [memory.arguments.address(), &raw const launch as u64, group_memory.address()];
        // The runtime keeps the groups in order only for a kernel that may wait.
        let count = across * down * deep;
        let calls = (0..count)
            .map(|call| if traits.may_wait { call } else { count - 1 - call })
            .map(|call| [pointers, [call % across, call / across % down, call / across / down]]);
        if setup.engine == Engine::Interpreted {
            let mut accessible = memory.ranges();
            let (own, margin) = (group_memory.range(), MEMORY_MARGIN as u64);
            accessible.extend([
                own.start - margin..own.end + margin,
                range_of(&launch),
                range_of(&memory.addresses[..]),
            ]);
            interpret_groups(&program, accessible, self.max_group_steps, calls)?;
        } else {
            run_machine_code(&program, setup, calls)?;
        }

        let buffers = [&mut memory.output, &mut group_memory];
        ensure!(buffers.into_iter().all(Buffer::padding_is_intact), "stray store: beside a buffer");
        ensure!(memory.images.padding_is_intact(), "stray store: beside an image");
        ensure!(memory.input.words() == self.case.input(), "stray store: into `in`");
        Ok(memory.result())
    }

    /// What the runtime would find out.
    fn image_facts(&self, memory: &mut LaunchMemory) -> ImageFacts {
        let (arguments, mut facts) = (memory.arguments.bytes(), ImageFacts::default());
        let bytes_at = |origin| match origin {
            Origin::Argument(offset) => {
                arguments[offset as usize..].first_chunk().copied().map(u64::from_le_bytes)
            }
            Origin::Variable(..) => None,
        };
        let sources = heddle_spmd::image_sources(self.module, self.kernel);
        for (number, source) in sources.into_iter().enumerate() {
            let fact = match source {
                ImageSource::Image(origin) => {
                    bytes_at(origin).and_then(|handle| memory.images.kind_of(handle))
                }
                ImageSource::Sampler(origin) => bytes_at(origin).map(|operand| operand as u32),
                ImageSource::Untraced => {
                    let codes = self.case.images.iter().map(|image| image.kind.code());
                    facts.learn_untraced(BTreeSet::from_iter(codes).into_iter());
                    None
                }
            };
            fact.inspect(|&fact| facts.learn(number, fact));
        }
        facts
    }
}

/// The pointers and the group id that a group function gets.
type Call = [[u64; 3]; 2];

fn interpret_groups(
    program: &GroupProgram,
    accessible: Vec<Range<u64>>,
    max_steps: u64,
    calls: impl Iterator<Item = Call>,
) -> Result<()> {
    let mut interpreter = Interpreter::new(&program.module);
    (interpreter.accessible, interpreter.max_steps) = (Some(accessible), max_steps);
    for call in calls {
        // SAFETY: the interpreter confines the function to the buffers.
        match unsafe { interpreter.call(program.entry, call.as_flattened()) } {
            Err(heddle_interp::Error::TooManySteps) => {
                bail!("hang: the group function did not end")
            }
            other => other.context("bad group function")?,
        }
    }
    Ok(())
}

fn run_machine_code(
    program: &GroupProgram,
    setup: Setup,
    calls: impl Iterator<Item = Call>,
) -> Result<()> {
    let options =
        EmitOptions { optimize: setup.engine == Engine::Optimized, ..EmitOptions::default() };
    if setup.on_host && !options.optimize {
        // It cannot run here, but it is cheap to see that LLVM can make it.
        heddle_llvm::emit(program, &Cpu::of_target(setup.adjusted_target()), options)
            .context("not emitted")?;
    }
    let object = heddle_llvm::emit(program, &setup.cpu()?, options).context("not emitted")?;
    let name = &program.module.functions[program.entry].name;
    // SAFETY: the object was just made, for a CPU whose instructions the host has.
    let code = unsafe { LoadedCode::load(&object, name, &host::find) }?;
    watch(|| {
        for [[arguments, launch, memory], [x, y, z]] in calls {
            // SAFETY: the pointers are as `GroupFn` asks. That the code keeps to them is what is tested.
            unsafe { code.entry()(arguments as _, launch as _, memory as _, x, y, z) };
        }
    });
    ensure!(!host::take_stack_overflow(), "stack overflow: in machine code");
    Ok(())
}

fn range_of<T: ?Sized>(value: &T) -> Range<u64> {
    let start = std::ptr::from_ref(value).cast::<u8>() as u64;
    start..start + size_of_val(value) as u64
}

/// All that a launch reaches.
struct LaunchMemory {
    input: Buffer,
    output: Buffer,
    images: Images,
    arguments: Buffer,
    globals: Vec<Buffer>,
    addresses: Vec<*mut u8>,
}

impl LaunchMemory {
    fn new(Trial { case, module, kernel, .. }: &Trial) -> LaunchMemory {
        let (input, output) =
            (Buffer::of_words(&case.input()), Buffer::of_words(&case.initial_output()));
        let size = kernel.params.iter().map(|param| param.offset + param.size).max();
        let mut arguments = Buffer::new(size.unwrap_or(0) as usize, MEMORY_ALIGN);
        let numbers = case.arguments.iter().map(|&number| number as u64);
        let images = Images::new(&case.images);
        let pointers = [input.address(), output.address()].into_iter().chain(images.handles());
        let mut given = Vec::from_iter(pointers).into_iter().chain(numbers);
        for param in &kernel.params {
            let value = if param.kind == ParamKind::Local { 0 } else { given.next().unwrap_or(0) };
            let size = param.size as usize;
            arguments.bytes()[param.offset as usize..][..size]
                .copy_from_slice(&value.to_le_bytes()[..size]);
        }

        let allocate = |global: &heddle_ir::GlobalData| {
            let (size, align) = (global.size as usize, global.align as usize);
            (global.space != Space::Local).then(|| Buffer::new(size, align))
        };
        let mut globals: Vec<Option<Buffer>> = module.globals.values().map(allocate).collect();
        let address = |buffer: &Option<Buffer>| buffer.as_ref().map_or(0, Buffer::address) as _;
        let addresses: Vec<*mut u8> = globals.iter().map(address).collect();
        for (global, buffer) in module.globals.values().zip(&mut globals) {
            let Some(buffer) = buffer else { continue };
            let bytes = buffer.bytes();
            bytes.fill(0);
            bytes[..global.bytes.len()].copy_from_slice(&global.bytes);
            for pointer in &global.relocations {
                let target = addresses[pointer.target.index()] as i64 + pointer.addend;
                bytes[pointer.offset as usize..][..8].copy_from_slice(&target.to_le_bytes());
            }
        }
        let globals = globals.into_iter().flatten().collect();
        LaunchMemory { input, output, images, arguments, globals, addresses }
    }

    fn result(&mut self) -> Vec<i32> {
        self.output.words().into_iter().chain(self.images.contents()).collect()
    }

    fn ranges(&self) -> Vec<Range<u64>> {
        [&self.input, &self.output, &self.arguments]
            .into_iter()
            .chain(&self.globals)
            .map(Buffer::range)
            .chain(self.images.ranges())
            .collect()
    }

    fn launch(&self, case: &Case) -> Launch {
        Launch {
            grid: case.grid,
            group_count: case.grid.group_count(),
            dynamic_local_size: case.dynamic_local_bytes,
            next_group_distance: 1,
            globals: self.addresses.as_ptr(),
            host_context: std::ptr::null_mut(),
        }
    }
}
