//! The languages, and each rule in which they differ after the front end.

use serde::{Deserialize, Serialize};

/// Program binaries hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    OpenCl = 0,
    Cuda = 1,
}

impl Language {
    /// The language that clang compiles for this target.
    pub fn of_triple(triple: &str) -> Language {
        if triple.starts_with("nvptx") { Language::Cuda } else { Language::OpenCl }
    }

    /// The size of a warp, unless the kernel asks for another.
    pub const fn usual_warp_size(self) -> u32 {
        match self {
            Language::OpenCl => 16,
            Language::Cuda => 32,
        }
    }

    /// Whether a warp's lanes take volatile accesses in step, as older CUDA code expects.
    pub fn volatile_is_in_step(self) -> bool {
        self == Language::Cuda
    }

    /// Whether the active lanes are all that take a path, and not only those that are there at once.
    pub fn lanes_reconverge(self) -> bool {
        self == Language::OpenCl
    }

    /// Whether volatile accesses are free of races, as relaxed atomics are.
    pub fn volatile_is_atomic(self) -> bool {
        self == Language::Cuda
    }

    /// Whether all groups of a launch have one size, and its global ids start at zero.
    pub fn has_regular_grids(self) -> bool {
        self == Language::Cuda
    }

    /// Whether a work-item may return while others go on to a barrier or a warp operation.
    pub fn allows_early_return(self) -> bool {
        self == Language::Cuda
    }

    /// Whether the host can find the program's variables by name.
    pub fn host_names_variables(self) -> bool {
        self == Language::Cuda
    }
}
