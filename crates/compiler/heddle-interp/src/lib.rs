//! Runs Heddle's IR directly, to say what a kernel means.
//!
//! It shares nothing with the passes. A kernel runs one work-item at a time, each until it has to
//! wait. Group functions run too, which tells a fault of the passes from one of the emitter.
//!
//! It is strict on purpose. Whatever the IR leaves unspecified (fresh memory, lanes that are off,
//! an overflow that a flag ruled out) is junk, and any other broken promise is an error.

mod arithmetic;
mod barrier;
mod execute;
mod float;
mod frame;
mod group;
mod image;
mod launch;
mod memory;
mod order;
mod promises;
mod races;
mod sleef;
mod warp;

use std::ops::Range;

use heddle_ir::abi::Launch;
use heddle_ir::{FuncId, Kernel, Module, PrimaryMap};

use crate::execute::{Pause, Thread};
use crate::frame::Prepared;
use crate::launch::Shared;

/// The bits of one lane, zero-extended.
type Bits = u128;

/// Answers a host call, given its name and the bits of its operands, if it knows the name.
pub type Host<'a> = &'a dyn Fn(&str, &[u64]) -> Option<u64>;

pub struct Interpreter<'a> {
    module: &'a Module,
    functions: PrimaryMap<FuncId, Prepared<'a>>,
    pub host: Host<'a>,
    /// If given, an access must lie in one of these or in memory that the interpreter made.
    pub accessible: Option<Vec<Range<u64>>>,
    /// How many blocks one work-item, or one `call`, may enter.
    pub max_steps: u64,
    /// How many blocks all work-items of a launch may enter together.
    pub max_launch_steps: u64,
    /// How many groups may run at once. Those that run can wait for each other.
    pub resident_groups: usize,
    /// For how many turns of a polling loop a lane waits for the rest of its warp to catch up,
    /// where nothing obliges it to. They may be polling for it.
    pub patience: u32,
    /// Runs the work-items of a group last to first, with other junk. A kernel that has no race
    /// and relies on nothing unspecified gives the same result either way.
    pub contrary: bool,
    /// Also refuses races, and meetings of work-items that are on different trips of a loop.
    pub pedantic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("an access to {size} bytes at {address:#x} is out of bounds")]
    OutOfBounds { address: u64, size: u64 },
    #[error("the address {address:#x} is not aligned to {align}")]
    Misaligned { address: u64, align: u32 },
    #[error("work-items of one group wait at different barriers")]
    DivergentBarrier,
    #[error("barrier {number} does not exist, or its count of {count} does not fit")]
    BadBarrier { number: u32, count: u32 },
    #[error("a work-item's calls do not fit its stack")]
    StackOverflow,
    #[error("work-items wait for each other at different operations")]
    Deadlock,
    #[error("two work-items race for the address {0:#x}")]
    Race(u64),
    #[error(
        "the address {0:#x} is written, and reached both by a `noalias` parameter and otherwise"
    )]
    Aliased(u64),
    #[error("an `isolated` call learns from other threads by `{0}`")]
    NotIsolated(String),
    /// A stray access, for which the junk that an instruction gave may be to blame.
    #[error("{error}, after `{culprit}` broke its promise")]
    AfterBrokenPromise { error: Box<Error>, culprit: String },
    #[error("the limit on steps was reached")]
    TooManySteps,
    #[error("`{0}` cannot be interpreted here")]
    Unsupported(String),
}

impl<'a> Interpreter<'a> {
    /// Prepares a module, which must verify.
    pub fn new(module: &'a Module) -> Interpreter<'a> {
        Interpreter {
            module,
            functions: module.functions.values().map(Prepared::new).collect(),
            host: &|_, _| None,
            accessible: None,
            max_steps: u64::MAX,
            max_launch_steps: u64::MAX,
            resident_groups: usize::MAX,
            patience: 1000,
            contrary: false,
            pedantic: false,
        }
    }

    /// Runs every group of a launch to its end. They start in ascending order.
    ///
    /// # Safety
    ///
    /// As for `abi::GroupFn`: the kernel touches whatever its arguments and `launch.globals`
    /// point to, unless `accessible` confines it.
    pub unsafe fn run(
        &self,
        kernel: &Kernel,
        arguments: &[u8],
        launch: &Launch,
    ) -> Result<(), Error> {
        let (history, steps) = Default::default();
        Shared { interpreter: self, kernel, arguments, launch, history, steps }.run()
    }

    /// Calls a function that has scalar parameters and is no work-item, such as a group function.
    ///
    /// # Safety
    ///
    /// The function touches whatever its arguments point to, unless `accessible` confines it.
    pub unsafe fn call(&self, function: FuncId, arguments: &[u64]) -> Result<(), Error> {
        let arguments: Vec<Bits> = arguments.iter().map(|&bits| bits.into()).collect();
        let mut thread = Thread::new(self, None, function, &arguments);
        loop {
            match thread.run()? {
                Pause::Done => return Ok(()),
                Pause::Polling => {}
                _ => return Err(Error::Unsupported(thread.current().op.to_string())),
            }
        }
    }

    /// A stand-in for an unspecified value.
    fn junk(&self) -> Bits {
        let byte = if self.contrary { 0x5c } else { 0xa7 };
        Bits::from_ne_bytes([byte; 16])
    }
}
