//! What goes into the pipeline and what comes out.

use std::fmt;

use heddle_ir::{FuncId, Location, Module};

use crate::{ImageFacts, StrideFacts, Strides};

/// What a kernel does, as far as planning a launch cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Traits {
    /// Whether it can tell how its work-items are divided into groups.
    pub sees_groups: bool,
    /// Whether it may wait for another thread, as any kernel may that is not proved not to.
    pub may_wait: bool,
    /// Whether the work-items of a group never deal with each other, whatever ids they ask for.
    pub is_independent: bool,
    /// Whether it mostly walks memory along the second dimension, so that rows should run that way.
    pub is_transposed: bool,
    /// Whether it walks memory from row to row where neighbours in a row are far apart.
    pub walks_columns: bool,
    /// Whether it may be handed an object, of any size, that is made while it runs.
    pub may_reach_late_objects: bool,
    /// Whether it may load a pointer from memory, or make one from a number.
    pub finds_pointers: bool,
    pub strides: Strides,
    pub has_loops: bool,
    pub has_images: bool,
    /// A rough count of the instructions that a work-item runs, taking each loop once.
    pub weight: u32,
    /// The bytes of its variables in local memory.
    pub local_bytes: u64,
    /// The bytes of one work-item's private objects.
    pub private_bytes: u64,
}

/// What a version of a kernel knows of the size of its groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupSize {
    /// Every group has this size.
    Exact([u32; 3]),
    /// Every group has `size` work-items in a row, and one call runs `count` such groups.
    Merged { size: u32, count: u32 },
    /// No group is larger in any dimension.
    AtMost([u32; 3]),
    /// The kernel cannot see its groups, so one call runs a tile of this size instead.
    Tile([u32; 3]),
}

/// The facts of a launch that a version of a kernel relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    pub group_size: GroupSize,
    /// Every global size and offset is below 2^29.
    pub small_ids: bool,
    /// The launch has no global offset.
    pub no_offset: bool,
    /// Every object that the kernel can reach is smaller than `abi::SMALL_OBJECT_BYTES`.
    pub small_objects: bool,
    pub strides: StrideFacts,
    pub images: ImageFacts,
}

/// How to run a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub facts: Facts,
    /// The group function is called once for each index in this box.
    pub calls: [u64; 3],
}

/// A kernel as a group function, with the functions that it calls.
#[derive(Clone, Debug)]
pub struct GroupProgram {
    /// Holds no kernels and no globals, and no operation of a work-item function.
    pub module: Module,
    /// Has the signature `abi::GroupFn` and the kernel's name.
    pub entry: FuncId,
    /// The bytes of group memory that come before the dynamic local memory.
    pub memory_size: u64,
    pub regions: Vec<RegionReport>,
}

/// What was decided for one region, for people to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RegionReport {
    /// Where its first instruction comes from.
    pub location: Option<Location>,
    /// The lanes in a vector.
    pub width: u32,
    /// The vectors that run side by side.
    pub interleave: u32,
    /// Set if the width is 1.
    pub why_scalar: Option<String>,
    pub remarks: Vec<Remark>,
}

/// Something that costs time: a value stored across a barrier, a gather, a scalar fall-back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub location: Option<Location>,
    pub text: String,
    pub reason: Option<String>,
    /// Where the value that made it necessary began to differ between work-items.
    pub cause: Option<Location>,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

/// Is shown the name of each pass and the functions as that pass left them.
pub type PassObserver<'a> = &'a mut dyn FnMut(&str, &Module);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a group needs {needed} bytes of private and local memory; the limit is {limit}")]
    TooMuchMemory { needed: u64, limit: u64 },
    /// Only builds with debug assertions look for these.
    #[error("the pass `{pass}` left invalid code: {fault}")]
    Invalid { pass: &'static str, fault: String },
}
