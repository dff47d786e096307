//! A module that is ready to run, and the choices of how to run it.

use std::ops::Range;

use heddle_ir::{FuncId, Module, PrimaryMap};

use crate::Bits;
use crate::frame::Prepared;

/// Answers a host call, given its name and the bits of its operands, if it knows the name.
pub type Host<'a> = &'a dyn Fn(&str, &[u64]) -> Option<u64>;

pub struct Interpreter<'a> {
    pub(crate) module: &'a Module,
    pub(crate) functions: PrimaryMap<FuncId, Prepared<'a>>,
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

    /// A stand-in for an unspecified value.
    pub(crate) fn junk(&self) -> Bits {
        let byte = if self.contrary { 0x5c } else { 0xa7 };
        Bits::from_ne_bytes([byte; 16])
    }
}
