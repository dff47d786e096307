//! The kernel and its helper functions: their parameters, their variables and their results.

use fastrand::Rng;
use heddle_ir::{BinaryOp, EntityRef, FuncId, Language, Op, Space, Type};

use super::state::{Array, Rule};
use super::{
    Agreement, Feature, Generator, IN, Known, OUT, features, grid, indices, numbered, values,
};
use crate::tree::{Expr, KernelTree, Routine, Stmt, Variable};
use crate::{Case, Dialect};

pub fn generate(seed: u64, dialect: Dialect, allowed: &[Feature]) -> KernelTree {
    let mut rng = Rng::with_seed(seed);
    let features = features::choose(&mut rng, dialect, allowed);
    let wants_cuda =
        [Feature::NumberedBarriers, Feature::EarlyMasks].iter().any(|it| features.contains(it));
    let warp_size = match dialect {
        Dialect::Ir if !wants_cuda => 8 << rng.u32(0..3),
        Dialect::Opencl => 16,
        _ => 32,
    };
    let grid = grid::choose(&mut rng, &features, warp_size);
    let divides = (0..3).all(|d| grid.global_size[d].is_multiple_of(grid.local_size[d]));
    let is_like_cuda = warp_size == 32 && divides && grid.global_offset == [0; 3];
    let mut generator = Generator {
        grid,
        language: if is_like_cuda { Language::Cuda } else { Language::OpenCl },
        rng,
        features,
        dialect,
        warp_size,
        objects: Vec::new(),
        routines: Vec::new(),
        helpers: Vec::new(),
        output_bytes: 0,
        zeroed: Vec::new(),
        dynamic_local: None,
        dynamic_local_bytes: 0,
        prologue: Vec::new(),
        next_id: 2,
        next_barrier: numbered::FIRST_RESERVED_NUMBER,
        kernel_params: vec![IN, OUT],
        scope: Vec::new(),
        arrays: Vec::new(),
        open_array: None,
        control: Agreement::Group,
        exits: Vec::new(),
        departures: None,
        loop_needs_all: false,
        is_sealed: false,
        block_depth: 0,
        loop_depth: 0,
        statements_left: 0,
        costly_left: 1,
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
    KernelTree {
        dialect,
        case: Case {
            images: Vec::new(),
            hides_images: false,
            grid,
            arguments,
            dynamic_local_bytes: generator.dynamic_local_bytes,
            output_words: generator.output_bytes as usize / 4,
            is_scrambled: true,
            zeroed: std::mem::take(&mut generator.zeroed),
            expected: None,
        },
        warp_size,
        language: generator.language,
        no_alias: generator.rng.bool(),
        merges_joins: generator.has(Feature::MergedJoins),
        features: generator.features,
        objects: generator.objects,
        routines: generator.routines,
    }
}

impl Generator {
    /// A small count, a bound near the range's width, one within a group's, and a stride.
    fn arguments(&mut self) -> Vec<i32> {
        let bounds =
            [5, self.grid.global_size[0] + 2, self.grid.local_size[0] + 1, indices::LARGEST_STRIDE];
        let values = bounds.map(|bound| {
            let variable = self.declare(Type::I32, Agreement::Group, Some(bound as i64));
            self.kernel_params.push(variable);
            self.rng.u64(..=bound).max(self.rng.u64(..=bound)) as i32
        });
        values.into()
    }

    fn kernel(&mut self) {
        self.in_kernel = true;
        self.statements_left = self.pick(&[2, 3, 3, 4, 5, 6, 8, 14]);
        self.costly_left = self.pick(&[1, 1, 1, 2, 2, 3]);
        let mut params = self.kernel_params.clone();
        if self.has(Feature::DynamicLocalMemory) && self.is_like_cuda() {
            self.dynamic_local = Some(self.new_object(Space::Local, Type::I64, 0));
        } else if self.has(Feature::DynamicLocalMemory) {
            let param = Variable { space: Space::Local, ..self.temporary(Type::PTR) };
            params.push(param);
            self.dynamic_local = Some(param.into());
        }

        let mut body = self.shared_arrays();
        self.add_counters(&mut body);
        body.extend(self.routine_body());
        body.push(self.store_summary());
        if self.has(Feature::TryLocks) && self.one_in(2) {
            body.extend(self.last_try_lock());
        }
        if !self.prologue.is_empty() {
            body = [std::mem::take(&mut self.prologue), vec![Stmt::barrier()], body].concat();
        }
        self.routines.push(Routine { params, body, result: None });
    }

    /// A function that takes the kernel's parameters, a number and four private words.
    fn helper(&mut self) {
        let outer = (self.scope.len(), self.arrays.len());
        let number = self.declare(Type::I32, Agreement::Item, None);
        let words = Variable { space: Space::Private, ..self.temporary(Type::PTR) };
        self.arrays.push(Array {
            base: words.into(),
            ty: Type::I32,
            length: 4,
            rule: Rule::Private,
        });
        self.statements_left = self.rng.u32(1..4);
        let mut body = self.routine_body();
        body.push(Stmt::Assign(number, self.summary()));
        let params = [&self.kernel_params[..], &[number, words]].concat();
        self.helpers.push(self.routines.len());
        self.routines.push(Routine { params, body, result: Some(number) });
        self.scope.truncate(outer.0);
        self.arrays.truncate(outer.1);
    }

    pub(super) fn routine_body(&mut self) -> Vec<Stmt> {
        let mut body = Vec::new();
        if !self.helpers.is_empty() {
            self.add_private_array(Type::I32, 4, &mut body);
        }
        while self.has(Feature::PrivateArrays) && self.arrays.len() < 8 && !self.one_in(3) {
            let (ty, length) = (self.value_type(), self.pick(&[1, 2, 3, 4, 8, 13]));
            self.add_private_array(ty, length, &mut body);
        }
        for index in 0..self.rng.u32(2..5) {
            let (ty, level) = match index {
                0 => (Type::I32, Agreement::Item),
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

    pub(super) fn any_level(&mut self) -> Agreement {
        match self.rng.u32(0..5) {
            0 | 1 => Agreement::Group,
            2 if self.uses_warps() => Agreement::Warp,
            _ => Agreement::Item,
        }
    }

    /// A number that depends on every variable that may be assigned.
    pub(super) fn summary(&mut self) -> Expr {
        let assignable = self.scope.iter().filter(|known| known.bound.is_none());
        let words = assignable.map(|known| values::digest(known.variable.into()));
        let mix = |all: Expr, word| all.binary_imm(BinaryOp::Mul, 31).binary(BinaryOp::Add, word);
        words.reduce(mix).unwrap_or(Expr::int(Type::I32, 1))
    }

    /// Folds a value into some variable that may differ between work-items.
    pub(super) fn absorb(&mut self, value: Expr) -> Stmt {
        let suits = |known: &Known| {
            known.bound.is_none()
                && known.level == Agreement::Item
                && known.variable.ty == Type::I32
        };
        let variable = self.pick_known(suits).expect("every routine declares one").variable;
        let scaled = Expr::from(variable).binary_imm(BinaryOp::Mul, 5);
        Stmt::Assign(variable, scaled.binary(BinaryOp::Add, values::digest(value)))
    }

    /// Runs an operation that has an effect, and absorbs its result.
    pub(super) fn absorb_effect(&mut self, effect: Expr) -> Vec<Stmt> {
        let result = self.temporary(effect.ty());
        vec![Stmt::Assign(result, effect), self.absorb(result.into())]
    }

    pub(super) fn call(&mut self) -> Option<Vec<Stmt>> {
        let callee = *self.rng.choice(&self.helpers)?;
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
