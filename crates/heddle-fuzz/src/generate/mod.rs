//! Makes random kernels that are meant to be legal and to have one right result.
//!
//! Every value and every branch has a `Level`, which says how widely work-items agree on it, and
//! work-items wait for each other only where they agree on the path. Every array has a rule that
//! keeps accesses apart. The interpreter has the last word, and refuses the few that go wrong.

mod atomics;
mod control;
mod grid;
mod indices;
mod memory;
mod sharing;
mod sums;
mod values;
mod warps;

use clap::ValueEnum;
use fastrand::Rng;
use heddle_ir::abi::Grid;
use heddle_ir::{BinaryOp, EntityRef, FuncId, Op, Space, Type};

use self::memory::{Array, Rule};
use crate::program::{Dialect, Expr, Object, Program, Routine, Stmt, Variable};

/// What a kernel may contain. Each kernel has a random part of the features that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    /// Ranges of two and three dimensions.
    Dimensions,
    /// Group sizes that are no power of two.
    OddGroups,
    /// A smaller last group.
    PartialGroups,
    GlobalOffsets,
    /// Local ids, group ids and their sizes.
    GroupQueries,
    /// Ids that wrap around in 8, 16 or 32 bits.
    Wrapping,
    /// Integers of 8, 16 and 64 bits.
    Widths,
    Floats,
    Branches,
    Loops,
    /// Jumps out of loops and branches.
    Exits,
    /// Jumps into loops.
    Irreducible,
    EarlyReturns,
    Calls,
    /// Records, and outputs in another order than the work-items.
    Strides,
    PrivateArrays,
    Barriers,
    Atomics,
    /// Locks.
    Polling,
    /// Operations of a whole warp.
    Warps,
    /// Operations of the lanes that a mask names.
    NamedLanes,
    /// Operations of the lanes that take one branch.
    ActiveLanes,
}

/// The widest set of work-items that surely agree on a value or a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Group,
    Warp,
    Item,
}

/// A variable that is in scope.
#[derive(Clone, Copy)]
struct Known {
    variable: Variable,
    level: Level,
    /// A limit on the magnitude of an index. Variables without one may be assigned at will.
    bound: Option<i64>,
}

const IN: Variable = Variable { id: 0, ty: Type::PTR, is_private: false };
const OUT: Variable = Variable { id: 1, ty: Type::PTR, is_private: false };

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    dialect: Dialect,
    grid: Grid,
    warp_size: u32,
    lockstep: bool,
    objects: Vec<Object>,
    routines: Vec<Routine>,
    output_bytes: u64,
    next_id: u32,

    kernel_params: Vec<Variable>,
    scope: Vec<Known>,
    arrays: Vec<Array>,
    /// The shared array whose owners are writing it.
    open_array: Option<usize>,
    control: Level,
    /// The labels that may be jumped to, each with how widely the jump must be agreed on.
    exits: Vec<(u32, Level)>,
    loop_depth: u32,
    statements_left: u32,
    in_kernel: bool,
}

pub fn generate(seed: u64, dialect: Dialect, allowed: &[Feature]) -> Program {
    let mut rng = Rng::with_seed(seed);
    let features = choose_features(&mut rng, dialect, allowed);
    let warp_size = match dialect {
        Dialect::Ir => 8 << rng.u32(0..3),
        Dialect::Opencl => 16,
        Dialect::Cuda => 32,
    };
    let grid = grid::choose(&mut rng, &features);
    // A kernel that follows CUDA never has a smaller last group.
    let divides = (0..3).all(|d| grid.global_size[d].is_multiple_of(grid.local_size[d]));
    let mut generator = Generator {
        grid,
        lockstep: dialect != Dialect::Opencl && warp_size == 32 && divides,
        rng,
        features,
        dialect,
        warp_size,
        objects: Vec::new(),
        routines: Vec::new(),
        output_bytes: 0,
        next_id: 2,
        kernel_params: vec![IN, OUT],
        scope: Vec::new(),
        arrays: Vec::new(),
        open_array: None,
        control: Level::Group,
        exits: Vec::new(),
        loop_depth: 0,
        statements_left: 0,
        in_kernel: false,
    };
    let arguments = generator.arguments();
    for _ in 0..generator.rng.u32(1..4) {
        generator.add_output();
    }
    if generator.has(Feature::Calls) {
        (0..generator.rng.u32(1..3)).for_each(|_| generator.helper());
    }
    generator.kernel();
    let Generator { grid, lockstep, objects, routines, output_bytes, mut rng, .. } = generator;
    let (output_words, no_alias) = (output_bytes as usize / 4, rng.bool());
    Program {
        dialect,
        grid,
        arguments,
        output_words,
        warp_size,
        lockstep,
        no_alias,
        objects,
        routines,
    }
}

fn choose_features(rng: &mut Rng, dialect: Dialect, allowed: &[Feature]) -> Vec<Feature> {
    use Feature::*;
    let chance = |feature| match feature {
        Branches | Loops | GroupQueries => 75,
        Polling | ActiveLanes | NamedLanes | Calls => 12,
        Warps | Irreducible | GlobalOffsets | PartialGroups | Atomics | Floats => 25,
        _ => 45,
    };
    let mut features = allowed.to_vec();
    features.retain(|&feature| rng.u32(0..100) < chance(feature));
    let mut without = |unwanted: &[Feature]| features.retain(|feature| !unwanted.contains(feature));
    match dialect {
        Dialect::Ir => {}
        Dialect::Opencl => without(&[NamedLanes]),
        Dialect::Cuda => without(&[PartialGroups, GlobalOffsets, ActiveLanes]),
    }
    if features.contains(&ActiveLanes) {
        // After these, nothing says which lanes run together.
        features.retain(|feature| ![Polling, NamedLanes, Irreducible].contains(feature));
    }
    features
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(0..chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A variable that nothing else will use.
    fn temporary(&mut self, ty: Type) -> Variable {
        Variable { id: self.fresh_id(), ty, is_private: false }
    }

    fn declare(&mut self, ty: Type, level: Level, bound: Option<i64>) -> Variable {
        let variable = self.temporary(ty);
        self.scope.push(Known { variable, level, bound });
        variable
    }

    fn pick_known(&mut self, suits: impl Fn(&Known) -> bool) -> Option<Known> {
        let suitable: Vec<Known> = self.scope.iter().copied().filter(suits).collect();
        self.rng.choice(suitable)
    }

    /// A small count, a bound near the range's width, and one within a group's.
    fn arguments(&mut self) -> Vec<i32> {
        let bounds = [5, self.grid.global_size[0] + 2, self.grid.local_size[0] + 1];
        let values = bounds.map(|bound| {
            let variable = self.declare(Type::I32, Level::Group, Some(bound as i64));
            self.kernel_params.push(variable);
            self.rng.u64(..=bound).max(self.rng.u64(..=bound)) as i32
        });
        values.into()
    }

    fn kernel(&mut self) {
        self.in_kernel = true;
        self.statements_left = self.pick(&[3, 5, 8, 12, 20]);
        let mut body = self.shared_arrays();
        self.add_counters(&mut body);
        body.extend(self.routine_body());
        body.push(self.store_summary());
        self.routines.push(Routine { params: self.kernel_params.clone(), body, result: None });
    }

    /// A function that takes the kernel's parameters, a number and four private words.
    fn helper(&mut self) {
        let outer = (self.scope.len(), self.arrays.len());
        let number = self.declare(Type::I32, Level::Item, None);
        let words = Variable { is_private: true, ..self.temporary(Type::PTR) };
        self.arrays.push(Array {
            base: words.into(),
            ty: Type::I32,
            length: 4,
            rule: Rule::Private,
        });
        self.statements_left = self.rng.u32(1..6);
        let mut body = self.routine_body();
        body.push(Stmt::Assign(number, self.summary()));
        let params = [&self.kernel_params[..], &[number, words]].concat();
        self.routines.push(Routine { params, body, result: Some(number) });
        self.scope.truncate(outer.0);
        self.arrays.truncate(outer.1);
    }

    fn routine_body(&mut self) -> Vec<Stmt> {
        let mut body = Vec::new();
        if !self.routines.is_empty() {
            self.add_private_array(Type::I32, 4, &mut body);
        }
        while self.has(Feature::PrivateArrays) && self.arrays.len() < 8 && !self.one_in(3) {
            let (ty, length) = (self.value_type(), self.pick(&[1, 2, 3, 4, 8, 13]));
            self.add_private_array(ty, length, &mut body);
        }
        for index in 0..self.rng.u32(2..5) {
            let (ty, level) = match index {
                0 => (Type::I32, Level::Item),
                _ => (self.value_type(), self.any_level()),
            };
            let value = self.value(ty, level, 1);
            body.push(Stmt::Assign(self.declare(ty, level, None), value));
        }
        while self.statements_left > 0 {
            self.statement(&mut body);
        }
        body
    }

    fn any_level(&mut self) -> Level {
        match self.rng.u32(0..5) {
            0 | 1 => Level::Group,
            2 if self.uses_warps() => Level::Warp,
            _ => Level::Item,
        }
    }

    /// A number that depends on every variable that may be assigned.
    fn summary(&mut self) -> Expr {
        let assignable = self.scope.iter().filter(|known| known.bound.is_none());
        let words = assignable.map(|known| values::digest(known.variable.into()));
        let mix = |all: Expr, word| all.binary_imm(BinaryOp::Mul, 31).binary(BinaryOp::Add, word);
        words.reduce(mix).unwrap_or(Expr::int(Type::I32, 1))
    }

    /// Folds a value into some variable that may differ between work-items.
    fn absorb(&mut self, value: Expr) -> Stmt {
        let suits = |known: &Known| {
            known.bound.is_none() && known.level == Level::Item && known.variable.ty == Type::I32
        };
        let variable = self.pick_known(suits).expect("every routine declares one").variable;
        let scaled = Expr::from(variable).binary_imm(BinaryOp::Mul, 5);
        Stmt::Assign(variable, scaled.binary(BinaryOp::Add, values::digest(value)))
    }

    /// Runs an operation that has an effect, and absorbs its result.
    fn absorb_effect(&mut self, effect: Expr) -> Vec<Stmt> {
        let result = self.temporary(effect.ty());
        vec![Stmt::Assign(result, effect), self.absorb(result.into())]
    }

    fn call(&mut self) -> Option<Vec<Stmt>> {
        let callee = self.rng.choice(0..self.routines.len())?;
        let words = self.arrays.iter().find(|array| {
            array.base.space() == Space::Private && array.ty == Type::I32 && array.length >= 4
        });
        let (words, level) = (words?.base.clone(), self.any_level());
        let mut operands: Vec<Expr> =
            self.kernel_params.iter().map(|&param| param.into()).collect();
        operands.extend([self.value(Type::I32, level, 1), words]);
        let call =
            Expr::Apply(Op::Call(FuncId::new(callee)), Type::I32, Default::default(), operands);
        Some(self.absorb_effect(call))
    }
}
