//! Runs the groups of a launch.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use corosensei::stack::Stack;
use heddle_compiler::{ImageSource, Tier, log};
use heddle_ir::abi::{self, Grid, MEMORY_ALIGN, MEMORY_MARGIN};

use crate::crash::{self, Recovery};
use crate::float_mode::in_kernel_mode;
use crate::host::LaunchState;
use crate::kernel::ArgumentBytes;
use crate::parallel::Parallel;
use crate::version::KernelVersion;
use crate::workspace::Workspace;
use crate::{
    Crash, Fault, HostContext, Kernel, instruction_fetch, now_ns, threads, tuner, while_compiling,
};

/// A kernel with loops may take far longer than it did last time. Its groups are therefore never
/// thought so brief that one thread would take them all, or most of them in one chunk.
const LEAST_ESTIMATE_WITH_LOOPS_NS: u64 = 30_000;

/// A launch, each step of which is one call of the group function.
pub(crate) struct Groups {
    pub kernel: Kernel,
    pub version: Arc<KernelVersion>,
    /// The version's tier, and its need for memory, when the launch began.
    pub first_tier: Tier,
    pub memory_size: u64,
    pub grid: Grid,
    pub calls: [u64; 3],
    pub arguments: ArgumentBytes,
    pub dynamic_local_size: u64,
    pub flush_denormals: bool,
    pub shared: LaunchState,
    pub watch: Option<Arc<heddle_check::Watch>>,
}

impl Groups {
    fn items(&self) -> f32 {
        self.grid.global_size.iter().product::<u64>() as f32
    }

    fn log(&self, spent: Duration) {
        let [global, local] = [self.grid.global_size, self.grid.local_size].map(|size| {
            let used = size.iter().take(self.grid.dimensions as usize);
            used.map(u64::to_string).collect::<Vec<_>>().join("x")
        });
        let name = &self.kernel.info().name;
        let ending = if self.outcome().is_ok() { "" } else { " (failed)" };
        let tiers = match (self.first_tier, self.version.tier()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} then {last}"),
        };
        let line = format_args!("launch {name}, {global} in groups of {local}, {tiers}{ending}");
        log::write(line, spent);
    }

    /// When this launch will have earned tuned code, if all threads work on it from now on.
    fn tuning_due_at_ns(&self) -> Option<u64> {
        let remaining_ns = self.version.earning()?.ns_until_due()?;
        Some(now_ns() + remaining_ns / self.steps().min(threads() as u64))
    }

    /// The fault that has stopped the launch, if any.
    pub fn outcome(&self) -> Result<(), Fault> {
        self.shared.fault().map_or(Ok(()), Err)
    }

    #[cold]
    fn stop_for(&self, crash: Crash) {
        // A fault is copied freely and outlives its program, so the name is never freed.
        let kernel = heddle_ir::source_name(&self.kernel.info().name).leak();
        self.shared.stop(Fault::Crashed { kernel, crash });
    }

    /// Each running group has a block, which holds a copy of the arguments and then its memory.
    pub fn block_size(&self) -> usize {
        let memory_size = self.memory_size.saturating_add(self.dynamic_local_size);
        (self.memory_offset() + MEMORY_MARGIN).saturating_add(memory_size as usize)
    }

    fn memory_offset(&self) -> usize {
        (self.arguments.len() + MEMORY_MARGIN).next_multiple_of(MEMORY_ALIGN)
    }

    /// Under `heddle check`, what follows the groups that run in this block and on this stack.
    /// Its hooks hold locks and refuse bad accesses, so such groups are not watched for crashes.
    pub fn observer(&self, block: *mut u8, stack_top: u64) -> Option<heddle_check::Observer> {
        let watch = self.watch.as_ref()?;
        Some(watch.observer(block as u64..block as u64 + self.block_size() as u64, stack_top))
    }

    /// Calls the group function for each step of each chunk that `claim` gives.
    ///
    /// # Safety
    /// The block must be the caller's alone, have `block_size` bytes and be aligned to `MEMORY_ALIGN`.
    /// The caller must be on the stack of the context's recovery.
    pub unsafe fn run_in(
        &self,
        block: *mut u8,
        context: &HostContext,
        claim: &mut dyn FnMut() -> Option<Range<u64>>,
    ) {
        // SAFETY: the caller's promise; `call_groups` holds only plain data while a group runs.
        let mut run =
            || unsafe { context.recovery.run(&mut || self.call_groups(block, context, claim)) };
        while let Err(crash) = run() {
            // The next round starts no group, and gives the thread back in the usual way.
            self.stop_for(crash);
        }
    }

    /// # Safety
    /// As for [`Groups::run_in`], and the caller must be within the context's [`Recovery::run`].
    unsafe fn call_groups(
        &self,
        block: *mut u8,
        context: &HostContext,
        claim: &mut dyn FnMut() -> Option<Range<u64>>,
    ) {
        let mut launch = abi::Launch {
            grid: self.grid,
            group_count: self.grid.group_count(),
            dynamic_local_size: self.dynamic_local_size,
            next_group_distance: 1,
            globals: self.kernel.program.0.addresses.as_ptr(),
            host_context: (&raw const *context).cast_mut().cast(),
        };
        // SAFETY: the block has room for the arguments.
        unsafe { block.copy_from_nonoverlapping(self.arguments.as_ptr(), self.arguments.len()) };
        let memory = block.wrapping_add(self.memory_offset());
        let (mut tuning_due, [width, height, _]) = (self.tuning_due_at_ns(), self.calls);
        let mut synchronized_entry = 0;
        while let Some(chunk) = claim() {
            let row = chunk.start / width;
            let (mut x, mut y, mut z) = (chunk.start % width, row % height, row / height);
            context.begin_chunk(chunk);
            while context.begin_group() {
                launch.next_group_distance = context.next_group_distance();
                if tuning_due.take_if(|&mut due| now_ns() >= due).is_some() {
                    self.kernel.tune(&self.version);
                }
                let entry = self.version.entry(self.memory_size);
                if entry as usize != synchronized_entry {
                    instruction_fetch::synchronize();
                    synchronized_entry = entry as usize;
                }
                // SAFETY: the caller vouches for the block, and the launch's maker for the kernel.
                unsafe { context.recovery.as_kernel(|| entry(block, &launch, memory, x, y, z)) };
                context.end_group();
                x += 1;
                if x == width {
                    (x, y) = (0, y + 1);
                    if y == height {
                        (y, z) = (0, z + 1);
                    }
                }
            }
        }
    }
}

impl Parallel for Groups {
    fn steps(&self) -> u64 {
        self.calls.iter().product()
    }

    fn estimate_ns(&self) -> Option<u64> {
        let traits = &self.kernel.info().traits;
        match self.version.predict_ns(self.items()) {
            Some(ns) if traits.has_loops && self.steps() > 1 => {
                Some(ns.max(LEAST_ESTIMATE_WITH_LOOPS_NS))
            }
            None if !traits.has_loops => Some((self.items() * traits.weight as f32) as u64),
            predicted => predicted,
        }
    }

    /// A large object may have been made since the launch was submitted, and left where it can be
    /// found by the commands before it. So may an image.
    fn begin(&mut self) -> Result<(), Fault> {
        let mut facts = self.version.facts;
        facts.small_objects =
            facts.small_objects && self.kernel.reaches_only_small_objects(&self.arguments);
        if !self.kernel.info().image_sources.iter().all(ImageSource::is_argument) {
            facts.images = self.kernel.images_to_know(&self.arguments, self.items());
        }
        if facts != self.version.facts {
            self.version = self.kernel.version(facts).map_err(|_| Fault::Compile)?;
        }
        // A group cannot switch midway, so one that would outlast the tuning waits for it instead.
        if let Some(earning) = self.version.earning()
            && self.version.predict_ns(self.items() / self.steps() as f32) > Some(earning.price_ns)
        {
            while_compiling(|| tuner::hurry(&self.kernel, &self.version));
        }
        (self.first_tier, self.memory_size) = (self.version.tier(), self.version.memory_size());
        Ok(())
    }

    fn run(&self, claim: &mut dyn FnMut() -> Option<Range<u64>>) -> Result<(), Fault> {
        let mut workspace =
            Workspace::take(self.block_size()).inspect_err(|&fault| self.shared.stop(fault))?;
        let (block, stack) = (workspace.memory.as_ptr(), &mut workspace.stack);
        let observer = self.observer(block, stack.base().get() as u64);
        let recovery = Recovery::new(stack);
        let context = HostContext::new(&self.shared, &recovery, None);
        let mut claim = || claim().filter(|_| self.shared.fault().is_none());
        // SAFETY: the workspace is this call's alone, and large enough.
        let run =
            || corosensei::on_stack(stack, || unsafe { self.run_in(block, &context, &mut claim) });
        in_kernel_mode(self.flush_denormals, || match observer {
            Some(mut observer) => {
                observer.during(run);
                observer.end_group();
            }
            None => crash::watching(&recovery, run),
        });
        workspace.put_back();
        self.outcome()
    }

    fn finish(&self, spent_ns: u64) {
        self.version.record(self.items(), spent_ns);
        if self.version.earning().is_some_and(|earning| earning.ns_until_due() == Some(0)) {
            self.kernel.tune(&self.version);
        }
        self.shared.flush();
        if log::is_on() {
            self.log(Duration::from_nanos(spent_ns));
        }
    }
}
