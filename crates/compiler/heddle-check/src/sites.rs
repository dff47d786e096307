//! What the instrumented code's numbers stand for.

use heddle_ir::image::ImageOp;
use heddle_ir::{Arrival, Block, EntitySet, FuncId, Location, Meeting, Space, WarpOp};

/// The bit in the origin of unset bits which says that they were computed with, not just moved.
pub(crate) const COMPUTED: u32 = 1;

/// No memory has addresses from here on. They stand for the arguments and results of calls.
pub(crate) const PASSING_PLACES: u64 = 1 << 63;

/// Describes one instrumented module.
#[derive(Default)]
pub struct Sites {
    pub(crate) all: Vec<Site>,
    pub(crate) local_objects: Vec<LocalObject>,
    pub(crate) files: Vec<String>,
    /// One for each kernel of the module.
    pub(crate) kernels: Vec<KernelFacts>,
}

pub(crate) struct KernelFacts {
    pub name: String,
    pub warp_size: u32,
    pub language: heddle_ir::Language,
    pub was_launched: std::sync::Once,
}

/// An instrumented instruction.
pub(crate) struct Site {
    pub location: Option<Location>,
    pub position: (FuncId, Block),
    pub role: Role,
}

pub(crate) enum Role {
    Access(AccessSite),
    Barrier,
    NumberedBarrier(Arrival),
    Warp {
        op: WarpOp,
        meeting: Meeting,
        /// The blocks that come after it and do not lead back to it.
        beyond: EntitySet<Block>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct AccessSite {
    pub writes: bool,
    pub manner: Manner,
    pub space: Space,
    pub base: Base,
    /// Whether it reads a vector, a struct or a bit-field's neighbours, of which parts may be unset.
    pub may_be_unset: bool,
    /// Whether it is an atomic read whose result is tested; see `watch::sightings`.
    pub is_tested: bool,
    pub image: Option<ImageSite>,
}

#[derive(Clone, Copy)]
pub(crate) struct ImageSite {
    pub op: ImageOp,
    /// What the function that the source calls takes the channels for, if that matters.
    pub values: Option<Values>,
    /// Whether it reads a texture or a read-only image, which need not show the launch's writes.
    pub is_read_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Values {
    Floats,
    Signed,
    Unsigned,
}

impl Values {
    pub fn name(self) -> &'static str {
        match self {
            Values::Floats => "floats",
            Values::Signed => "signed integers",
            Values::Unsigned => "unsigned integers",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    Plain,
    Volatile,
    /// An atomic load or store, or a first guess for a compare-and-exchange.
    Atomic,
    /// An atomic that reads and writes.
    Update,
}

/// What is known of the pointer from which an address was computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    /// It is the start of a private object of this size.
    Private(u64),
    /// It is a variable's address or a kernel's argument, so it lies within the object meant.
    Inside,
    Unknown,
}

pub(crate) struct LocalObject {
    /// How a message calls it.
    pub description: String,
    pub size: LocalSize,
}

#[derive(Clone, Copy)]
pub(crate) enum LocalSize {
    Fixed(u64),
    /// An index into the sizes that the launch gives: first that of the dynamic local memory,
    /// then that of each argument in local memory.
    Given(usize),
}

impl AccessSite {
    pub fn plain(writes: bool) -> AccessSite {
        AccessSite {
            writes,
            manner: Manner::Plain,
            space: Space::Generic,
            base: Base::Unknown,
            may_be_unset: false,
            is_tested: false,
            image: None,
        }
    }

    pub fn is_read_only(self) -> bool {
        self.image.is_some_and(|image| image.is_read_only)
    }

    pub fn action(self) -> &'static str {
        match (self.manner, self.writes) {
            _ if matches!(self.image, Some(ImageSite { op: ImageOp::Field(_), .. })) => "use",
            _ if self.is_read_only() => "read of a read-only image",
            (Manner::Update, _) => "atomic update",
            (Manner::Atomic, true) => "atomic write",
            (Manner::Atomic, false) => "atomic read",
            (_, true) => "write",
            (_, false) => "read",
        }
    }
}

impl Site {
    /// Whether the whole group must wait at this very instruction, if it names no count.
    pub fn is_group_barrier(&self) -> bool {
        matches!(
            self.role,
            Role::Barrier | Role::NumberedBarrier(Arrival { waits: true, aligned: true })
        )
    }

    pub fn action(&self) -> &'static str {
        match self.role {
            Role::Access(access) => access.action(),
            Role::Barrier | Role::NumberedBarrier(_) => "barrier",
            Role::Warp { op: WarpOp::Sync, .. } => "warp barrier",
            Role::Warp { .. } => "warp operation",
        }
    }
}
