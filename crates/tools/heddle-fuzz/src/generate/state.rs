//! What the generator knows of the kernel so far. The other files add its ways to make code.

use std::ops::Range;

use fastrand::Rng;
use heddle_ir::abi::Grid;
use heddle_ir::{AtomicOp, Language, Space, Type};

use super::Feature;
use crate::Dialect;
use crate::tree::{Expr, Object, Routine, Stmt, Variable};

#[derive(Clone)]
pub struct Array {
    pub base: Expr,
    pub ty: Type,
    pub length: i64,
    pub rule: Rule,
}

/// What keeps the accesses to an array from racing.
#[derive(Clone, PartialEq)]
pub enum Rule {
    ReadOnly,
    Private,
    /// Each work-item keeps to its own cells.
    Owned(Cells),
    /// Owners write while it is open, between two barriers. At other times all may read.
    Shared(Cells),
    /// Like `Shared`, with one cell for each lane, among the lanes of a warp.
    WarpShared,
    /// Only this operation touches it, and the order does not matter.
    Counters(AtomicOp),
}

/// The cells of one work-item: `count` of them, from `first`, `step` apart.
#[derive(Clone, PartialEq)]
pub struct Cells {
    pub first: Expr,
    pub count: i64,
    pub step: i64,
}

/// The widest set of work-items that surely agree on a value or a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Group,
    Warp,
    Item,
}

/// A variable that is in scope.
#[derive(Clone, Copy)]
pub struct Known {
    pub variable: Variable,
    pub level: Agreement,
    /// A limit on the magnitude of an index. Variables without one may be assigned at will.
    pub bound: Option<i64>,
}

pub const IN: Variable = Variable { id: 0, ty: Type::PTR, space: Space::Global };
pub const OUT: Variable = Variable { id: 1, ty: Type::PTR, space: Space::Global };

pub struct Generator {
    pub rng: Rng,
    pub features: Vec<Feature>,
    pub dialect: Dialect,
    pub grid: Grid,
    pub warp_size: u32,
    pub language: Language,
    pub objects: Vec<Object>,
    pub routines: Vec<Routine>,
    /// The routines that any code may call.
    pub helpers: Vec<usize>,
    pub output_bytes: u64,
    pub zeroed: Vec<Range<usize>>,
    /// Where the dynamic local memory starts, if the kernel may have some.
    pub dynamic_local: Option<Expr>,
    pub dynamic_local_bytes: u64,
    /// What the kernel does first, before a barrier.
    pub prologue: Vec<Stmt>,
    pub next_id: u32,
    pub next_barrier: i64,

    pub kernel_params: Vec<Variable>,
    pub scope: Vec<Known>,
    pub arrays: Vec<Array>,
    /// The shared array whose owners are writing it.
    pub open_array: Option<usize>,
    pub control: Agreement,
    /// The labels that may be jumped to, each with how widely the jump must be agreed on.
    pub exits: Vec<(u32, Agreement)>,
    /// How finely the returns so far may have divided the group.
    pub departures: Option<Agreement>,
    /// Whether a wait within a loop relies on nobody returning on an earlier trip.
    pub loop_needs_all: bool,
    /// Whether others wait for those who run this code.
    pub is_sealed: bool,
    pub block_depth: u32,
    pub loop_depth: u32,
    pub statements_left: u32,
    /// How many more statements may be of a costly feature.
    pub costly_left: u32,
    pub in_kernel: bool,
}

impl Generator {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn is_like_cuda(&self) -> bool {
        self.language == Language::Cuda
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(0..chances) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn fresh_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A variable that nothing else will use.
    pub fn temporary(&mut self, ty: Type) -> Variable {
        Variable { id: self.fresh_id(), ty, space: Space::Global }
    }

    pub fn declare(&mut self, ty: Type, level: Agreement, bound: Option<i64>) -> Variable {
        let variable = self.temporary(ty);
        self.scope.push(Known { variable, level, bound });
        variable
    }

    pub fn pick_known(&mut self, suits: impl Fn(&Known) -> bool) -> Option<Known> {
        let suitable: Vec<Known> = self.scope.iter().copied().filter(suits).collect();
        self.rng.choice(suitable)
    }
}
