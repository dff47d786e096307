//! Turns a generated kernel into IR, with no help from clang or LLVM.

use std::collections::BTreeSet;

use heddle_ir::{
    Block, Builder, Edge, EntityRef, Flags, FuncId, Function, GlobalData, IntCmp, Kernel,
    KernelParam, Module, Op, ParamKind, SlotData, Space, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::tree::{Expr, KernelTree, Object, Stmt, Variable};

pub fn lower(tree: &KernelTree) -> Module {
    let mut module = Module::default();
    let live = tree.live_routines();
    for &index in &live {
        let function = lower_routine(tree, index, &live, &mut module);
        module.functions.push(function);
    }

    let function = EntityRef::new(module.functions.len() - 1);
    let body = &mut module.functions[function];
    let mut params = Vec::new();
    let mut offset = 0u32;
    let variables = &tree.routines[tree.routines.len() - 1].params;
    for (value, variable) in body.params().to_vec().into_iter().zip(variables) {
        let size = body[value].ty.bytes();
        let kind =
            if variable.space == Space::Local { ParamKind::Local } else { ParamKind::Scalar };
        offset = offset.next_multiple_of(size);
        params.push(KernelParam { kind, offset, size });
        offset += size;
        if tree.no_alias && body[value].ty == Type::PTR {
            body[value].flags = Flags::NO_ALIAS;
        }
    }
    module.kernels.push(Kernel {
        function,
        params,
        warp_size: tree.warp_size,
        language: tree.language,
    });
    module
}

fn lower_routine(tree: &KernelTree, index: usize, live: &[usize], module: &mut Module) -> Function {
    let routine = &tree.routines[index];
    let name = if routine.result.is_some() { &format!("helper{index}") } else { "k" };
    let types: Vec<Type> = routine.params.iter().map(|param| param.ty).collect();
    let mut function = Function::new(name, &types, routine.result.map_or(Type::VOID, |v| v.ty));
    let mut addresses = FxHashMap::default();
    for index in routine.objects() {
        let Object { space, ty, length } = tree.objects[index];
        let (size, align) = (length * u64::from(ty.bytes()), ty.bytes());
        let address = if space == Space::Private {
            Op::SlotAddr(function.slots.push(SlotData { size, align }))
        } else {
            let (name, bytes, relocations) = (format!("array{index}"), Vec::new(), Vec::new());
            let global = GlobalData { name, space, size, align, bytes, relocations };
            Op::GlobalAddr(module.globals.push(global))
        };
        addresses.insert(index, address);
    }
    let (locals, mut values) = (routine.locals(), function.params().to_vec());
    values.extend(locals.iter().map(|local| function.constant(local.ty, 0)));
    let mut lowering = Lowering {
        builder: Builder::new(&mut function, Function::ENTRY),
        result: routine.result,
        variables: [&routine.params[..], &locals].concat(),
        values,
        addresses,
        live,
        labels: FxHashMap::default(),
    };
    lowering.body(&routine.body);
    lowering.statement(&Stmt::Return);
    if tree.merges_joins {
        merge_joins(&mut function);
    }
    while remove_needless_params(&mut function) {}
    merge_blocks(&mut function);
    function
}

/// Every block takes every variable as a parameter, at first.
struct Lowering<'f> {
    builder: Builder<'f>,
    result: Option<Variable>,
    variables: Vec<Variable>,
    /// The present value of each variable.
    values: Vec<Value>,
    addresses: FxHashMap<usize, Op>,
    /// The routine that each function comes from.
    live: &'f [usize],
    labels: FxHashMap<u32, Block>,
}

impl Lowering<'_> {
    fn new_block(&mut self) -> Block {
        let block = self.builder.function.add_block();
        for variable in &self.variables {
            self.builder.function.add_param(block, variable.ty);
        }
        block
    }

    fn label(&mut self, label: u32) -> Block {
        let block = self.labels.get(&label).copied().unwrap_or_else(|| self.new_block());
        *self.labels.entry(label).or_insert(block)
    }

    fn enter(&mut self, block: Block) {
        self.builder.block = block;
        self.values = self.builder.function[block].params.clone();
    }

    /// Ends this block with a jump to `target`, and goes on in `next`.
    fn jump(&mut self, target: Block, next: Block) {
        self.builder.jump(target, &self.values);
        self.enter(next);
    }

    fn value_of(&mut self, variable: Variable) -> &mut Value {
        let index = self.variables.iter().position(|&known| known == variable);
        &mut self.values[index.expect("`locals` lists every variable")]
    }

    fn body(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Assign(variable, expr) => *self.value_of(*variable) = self.expr(expr),
            Stmt::Do(expr) => _ = self.expr(expr),
            Stmt::If(condition, yes, no) => {
                let condition = self.expr(condition);
                let (arms, join) = ([self.new_block(), self.new_block()], self.new_block());
                let edges = arms.map(|arm| Edge::new(arm, &self.values));
                self.builder.terminate(Terminator::Branch(condition, edges));
                self.enter(arms[0]);
                self.body(yes);
                self.jump(join, arms[1]);
                self.body(no);
                self.jump(join, join);
            }
            Stmt::Loop(body) => {
                let (header, unreachable) = (self.new_block(), self.new_block());
                self.jump(header, header);
                self.body(body);
                self.jump(header, unreachable);
            }
            Stmt::Label(label) => {
                let block = self.label(*label);
                self.jump(block, block);
            }
            Stmt::Goto(label) => {
                let (target, unreachable) = (self.label(*label), self.new_block());
                self.jump(target, unreachable);
            }
            Stmt::Switch(selector, cases) => {
                let selector = self.expr(selector);
                for &(value, label) in cases {
                    let matches = self.builder.compare_imm(IntCmp::Eq, selector, value.into());
                    let (target, next) = (self.label(label), self.new_block());
                    let edges = [target, next].map(|block| Edge::new(block, &self.values));
                    self.builder.terminate(Terminator::Branch(matches, edges));
                    self.enter(next);
                }
            }
            Stmt::Return => {
                let result = self.result.map(|variable| *self.value_of(variable));
                self.builder.terminate(Terminator::Return(result));
                let unreachable = self.new_block();
                self.enter(unreachable);
            }
        }
    }

    fn expr(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Const(ty, bits) => self.builder.function.constant(*ty, *bits),
            Expr::Read(variable) => *self.value_of(*variable),
            Expr::Object(index, _) => {
                self.builder.push(self.addresses[index].clone(), Type::PTR, &[])
            }
            Expr::Apply(op, ty, flags, operands) => {
                let operands: Vec<Value> =
                    operands.iter().map(|operand| self.expr(operand)).collect();
                let op = match op {
                    Op::Call(routine) => {
                        Op::Call(FuncId::new(self.live.partition_point(|&i| i < routine.index())))
                    }
                    other => other.clone(),
                };
                self.builder.push_with(op, *ty, &operands, *flags)
            }
        }
    }
}

/// Leads edges past the blocks that only pass values on. This needs every block to take every
/// variable still, so that no other block uses the parameters of one that is skipped.
fn merge_joins(function: &mut Function) {
    let graph = function.graph();
    // Like LLVM's clean-up, this keeps loops apart.
    let heads_cycle = |block| {
        graph.predecessors(block).iter().any(|&source| graph.rank(source) >= graph.rank(block))
    };
    for &block in graph.order().iter().rev() {
        let mut terminator = function[block].terminator.clone();
        for edge in terminator.edges_mut() {
            let skipped = &function[edge.target];
            if let (Terminator::Jump(onward), []) = (&skipped.terminator, &skipped.insts[..])
                && !heads_cycle(edge.target)
            {
                let passed = |&value: &Value| {
                    let index = skipped.params.iter().position(|&param| param == value);
                    index.map_or(value, |index| edge.args[index])
                };
                *edge =
                    Edge { target: onward.target, args: onward.args.iter().map(passed).collect() };
            }
        }
        function[block].terminator = terminator;
    }
}

/// Removes parameters that only ever get one value, and tells whether there were any.
fn remove_needless_params(function: &mut Function) -> bool {
    let graph = function.graph();
    let mut replaced: FxHashMap<Value, Value> = FxHashMap::default();
    let resolve = |replaced: &FxHashMap<Value, Value>, value| {
        std::iter::successors(Some(value), |value| replaced.get(value).copied())
            .last()
            .unwrap_or(value)
    };
    for &block in &graph.order()[1..] {
        for index in (0..function[block].params.len()).rev() {
            let param = function[block].params[index];
            let edges =
                graph.predecessors(block).iter().flat_map(|&b| function[b].terminator.edges());
            let given = edges
                .filter(|edge| edge.target == block)
                .map(|edge| resolve(&replaced, edge.args[index]));
            let given: Vec<Value> = given.filter(|&value| value != param).collect();
            if given.iter().any(|&value| value != given[0]) {
                continue;
            }
            replaced.insert(param, given[0]);
            function[block].params.remove(index);
            // A block whose two edges both lead here is listed twice.
            for &source in BTreeSet::from_iter(graph.predecessors(block)) {
                let edges = function[source].terminator.edges_mut().iter_mut();
                edges
                    .filter(|edge| edge.target == block)
                    .for_each(|edge| _ = edge.args.remove(index));
            }
        }
    }
    function.map_operands(|value| resolve(&replaced, value));
    !replaced.is_empty()
}

/// Joins straight runs of blocks and skips empty ones, as LLVM's clean-up would.
fn merge_blocks(function: &mut Function) {
    let graph = function.graph();
    for &block in graph.order().iter().rev() {
        if let Terminator::Jump(edge) = &function[block].terminator
            && let (next, [_]) = (edge.target, graph.predecessors(edge.target))
        {
            let next = std::mem::take(&mut function[next]);
            function[block].insts.extend(next.insts);
            function[block].terminator = next.terminator;
        }
    }
    for &block in graph.order().iter().rev() {
        let mut terminator = function[block].terminator.clone();
        for edge in terminator.edges_mut() {
            let target = &function[edge.target];
            if let (Terminator::Jump(onward), [], []) =
                (&target.terminator, &target.params[..], &target.insts[..])
            {
                *edge = onward.clone();
            }
        }
        function[block].terminator = terminator;
    }
}
