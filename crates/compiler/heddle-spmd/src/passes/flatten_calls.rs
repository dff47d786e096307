//! Makes the functions that may wait for another thread part of the kernel.
//!
//! A call runs to its end, so nothing in it can yield. Most functions have been inlined by now, but
//! a recursive one cannot be. Here each is copied into the kernel, a call becomes a jump, and a
//! return goes back to the site that its *frame* names. Frames lie on a stack in private memory, and
//! also hold the function's objects and, during a call, its live values. Recursion has then become
//! a loop like any other. The same serves functions whose objects `Op::IsIn` must recognize.
//!
//! Each call that the kernel itself makes has its own copies. A shared one would seem to return from
//! a later call to an earlier one, and so put the barriers between them into a loop whose trips
//! work-items do not make together.

use heddle_ir::abi::{CALL_STACK_BYTES, HOST_STACK_OVERFLOW};
use heddle_ir::{
    Access, Block, Builder, EntitySet, FuncId, Function, IntCmp, Module, Op, Query, SecondaryMap,
    Slot, SlotData, Space, Terminator, Type, Value, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::extract_kernel::{callees, reachable_functions, with_callers};
use super::normalize;
use crate::analysis::{Structure, observations, waiting_loops};
use crate::edit::{self, Copier};

/// A frame starts with the number of the call site. Each saved value has a cell of this size too.
const CELL_BYTES: u64 = 16;
const CELL: Access = Access::plain(Space::Private, CELL_BYTES as u32);

/// The functions that may wait, by a loop or by recursion, in themselves or in what they call.
pub fn waiting_functions(module: &Module) -> EntitySet<FuncId> {
    let waits_itself = |&id: &FuncId| {
        let function = &module.functions[id];
        !observations(function, &function.graph()).is_empty()
            && (is_recursive(module, id) || {
                let mut function = function.clone();
                normalize(&mut function);
                !waiting_loops(&function, &Structure::new(&function)).is_empty()
            })
    };
    with_callers(module, module.functions.keys().filter(waits_itself))
}

/// The functions that have private objects, and their callers, if the program asks whether some
/// pointer is private. That is judged by the address, so no object may stay on the thread's stack.
fn functions_with_tested_objects(module: &Module) -> EntitySet<FuncId> {
    let asks = |function: &Function| {
        function.insts().into_iter().any(|inst| function[inst].op == Op::IsIn(Space::Private))
    };
    if !module.functions.values().any(asks) {
        return EntitySet::new();
    }
    let has_objects = |&id: &FuncId| !module.functions[id].slots.is_empty();
    with_callers(module, module.functions.keys().filter(has_objects))
}

fn is_recursive(module: &Module, id: FuncId) -> bool {
    reachable_functions(module, id)[1..].contains(&id)
}

pub fn flatten_calls(module: &mut Module, kernel: FuncId) {
    if module.functions.len() == 1 {
        return;
    }
    let mut flattened = waiting_functions(module);
    flattened.extend(functions_with_tested_objects(module).iter());
    flattened.remove(kernel);
    if flattened.is_empty() {
        return;
    }
    let slots = flattened.iter().flat_map(|id| module.functions[id].slots.values());
    let align = slots.map(|slot| slot.align).fold(CELL.align, u32::max);
    let prepare = |id: FuncId| (id, Source::new(module, id, &flattened, align));
    let sources: Vec<(FuncId, Source)> = flattened.iter().map(prepare).collect();

    let mut function = module.functions[kernel].clone();
    let kernel_calls = expose_calls(&mut function, &flattened);
    let frames: u64 = sources.iter().map(|(_, source)| source.frame_bytes).sum();
    let recurses = sources.iter().any(|(id, it)| !it.calls.is_empty() && is_recursive(module, *id));
    let stack_bytes = frames + if recurses { CALL_STACK_BYTES } else { 0 };
    let mut flattener = Flattener {
        stack: function.slots.push(SlotData { size: stack_bytes, align }),
        top: function.vars.push(Type::I64),
        bodies: FxHashMap::default(),
        b: Builder::new(&mut function, Function::ENTRY),
    };
    for block in kernel_calls {
        let (_, callee) = last_call(flattener.b.function, block);
        let reached: FxHashSet<FuncId> = reachable_functions(module, callee).into_iter().collect();
        let needed = || sources.iter().filter(|(id, _)| reached.contains(id));
        flattener.bodies = needed()
            .map(|(id, source)| (*id, Body::declare(flattener.b.function, source)))
            .collect();
        flattener.call(block, None, &[]);
        needed().for_each(|(id, source)| flattener.copy(*id, source));
        flattener.dispatch_returns();
    }

    edit::promote(&mut function, Var::from_u32(0));
    module.functions[kernel] = function;
    for id in flattened.iter() {
        module.functions[id] = Function::new(&module.functions[id].name, &[], Type::VOID);
    }
    debug_assert!(module.functions.values().flat_map(callees).all(|id| !flattened.contains(id)));
}

/// Ends a block at each call to be flattened, and gives those blocks. Values then pass between
/// blocks in variables, which leaves the flow of control free to change.
fn expose_calls(function: &mut Function, flattened: &EntitySet<FuncId>) -> Vec<Block> {
    let mut calls = Vec::new();
    for mut block in function.graph().order().iter().copied() {
        let is_flattened = |op: &Op| matches!(*op, Op::Call(id) if flattened.contains(id));
        while let Some(at) =
            function[block].insts.iter().position(|&i| is_flattened(&function[i].op))
        {
            calls.push(block);
            block = edit::split_after(function, block, at + 1);
        }
    }
    edit::demote_all(function);
    calls
}

/// The place and the callee of the call that `expose_calls` ended a block at.
fn last_call(function: &Function, block: Block) -> (usize, FuncId) {
    let mut insts = function[block].insts.iter().enumerate().rev();
    let call = insts.find_map(|(at, &inst)| match function[inst].op {
        Op::Call(callee) => Some((at, callee)),
        _ => None,
    });
    call.expect("the block ends in a call")
}

/// Turns the calls of a function to itself whose result it only returns into jumps to its start.
/// A wait that is written so then needs no stack, however long it lasts.
fn remove_tail_recursion(function: &mut Function, id: FuncId) {
    if !function.slots.is_empty() {
        return;
    }
    let start = edit::rebind_params(function);
    for block in function.graph().order().iter().copied() {
        let Some(&call) = function[block].insts.last() else { continue };
        if function[call].op == Op::Call(id) && only_returns(function, block, call) {
            let args = function[call].args.clone();
            function[block].insts.pop();
            Builder::new(function, block).jump(start, &args);
        }
    }
}

/// Whether the end of a block leads straight to a return of this value, or of nothing.
fn only_returns(function: &Function, mut block: Block, mut value: Value) -> bool {
    for _ in function.blocks.keys() {
        match &function[block].terminator {
            Terminator::Return(result) => return result.is_none_or(|result| result == value),
            Terminator::Jump(edge) if function[edge.target].insts.is_empty() => {
                block = edge.target;
                let passed = edge.args.iter().position(|&arg| arg == value);
                value = passed.map_or(value, |index| function[block].params[index]);
            }
            _ => break,
        }
    }
    false
}

/// A function that is ready to be copied, and the layout of its frame.
struct Source {
    function: Function,
    /// Each block that ends in a call to be flattened, with the variables to save meanwhile.
    calls: Vec<(Block, Vec<Var>)>,
    slot_offsets: SecondaryMap<Slot, u64>,
    frame_bytes: u64,
}

impl Source {
    fn new(module: &Module, id: FuncId, flattened: &EntitySet<FuncId>, align: u32) -> Source {
        let mut function = module.functions[id].clone();
        remove_tail_recursion(&mut function, id);
        let blocks = expose_calls(&mut function, flattened);
        let live = edit::live_variables(&function, &function.graph());
        let with_live = |block: Block| {
            (block, function.successors(block).flat_map(|next| live[next].clone()).collect())
        };
        let calls: Vec<(Block, Vec<Var>)> = blocks.into_iter().map(with_live).collect();

        let most_saved = calls.iter().map(|(_, saved)| saved.len()).max().unwrap_or(0);
        let mut end = (1 + most_saved as u64) * CELL_BYTES;
        let mut slot_offsets = SecondaryMap::new();
        for (slot, data) in function.slots.iter() {
            slot_offsets[slot] = end.next_multiple_of(data.align.into());
            end = slot_offsets[slot] + data.size;
        }
        Source { function, calls, slot_offsets, frame_bytes: end.next_multiple_of(align.into()) }
    }
}

/// A function's copy in the kernel.
struct Body {
    start: Block,
    frame_bytes: u64,
    /// Takes the result, if there is one, and finds the way back.
    exit: Block,
    /// Where each call site goes on. These take the result too.
    returns: Vec<Block>,
}

impl Body {
    fn declare(kernel: &mut Function, Source { function, frame_bytes, .. }: &Source) -> Body {
        let [start, exit] = [(); 2].map(|()| kernel.add_block());
        for &param in function.params() {
            kernel.add_param(start, function[param].ty);
        }
        if function.result != Type::VOID {
            kernel.add_param(exit, function.result);
        }
        Body { start, frame_bytes: *frame_bytes, exit, returns: Vec::new() }
    }
}

struct Flattener<'f> {
    b: Builder<'f>,
    stack: Slot,
    /// The offset of the running function's frame.
    top: Var,
    bodies: FxHashMap<FuncId, Body>,
}

impl Flattener<'_> {
    fn in_frame(&mut self, offset: u64) -> Value {
        let (stack, top) =
            (self.b.push(Op::SlotAddr(self.stack), Type::PTR, &[]), self.b.get(self.top));
        let frame = self.b.offset(stack, top, 1);
        self.b.offset_imm(frame, offset as i64)
    }

    fn copy(&mut self, id: FuncId, source: &Source) {
        let function = &source.function;
        let vars: Vec<Var> =
            function.vars.values().map(|&ty| self.b.function.vars.push(ty)).collect();
        let own = |var: Var| vars[var.as_u32() as usize];
        let (graph, mut copier) = (function.graph(), Copier::new(function));
        let Body { start, exit, .. } = self.bodies[&id];
        copier.blocks.insert(Function::ENTRY, start);
        copier
            .values
            .extend(function.params().iter().copied().zip(self.b.function[start].params.clone()));
        for &block in &graph.order()[1..] {
            copier.declare(self.b.function, block);
        }

        for &block in graph.order() {
            self.b.block = copier.blocks[&block];
            for &inst in &function[block].insts {
                if let Op::SlotAddr(slot) = function[inst].op {
                    copier.values.insert(inst, self.in_frame(source.slot_offsets[slot]));
                    continue;
                }
                let copy = copier.inst(&mut self.b, inst);
                if let Op::Get(var) | Op::Set(var) = &mut self.b.function[copy].op {
                    *var = own(*var);
                }
            }
            let unspecified =
                (function.result != Type::VOID).then(|| self.b.function.undef(function.result));
            match copier.terminator(self.b.function, block) {
                Terminator::Return(result) => self.b.jump(exit, result.as_slice()),
                Terminator::Stop => self.b.jump(exit, unspecified.as_slice()),
                other => self.b.terminate(other),
            }
        }
        for (block, saved) in &source.calls {
            let saved: Vec<Var> = saved.iter().copied().map(own).collect();
            self.call(copier.blocks[block], Some(source.frame_bytes), &saved);
        }
    }

    /// Replaces the call that a block ends in. The caller has a frame unless it is the kernel.
    fn call(&mut self, block: Block, caller_bytes: Option<u64>, saved: &[Var]) {
        let function = &mut *self.b.function;
        let (at, callee) = last_call(function, block);
        let after = edit::split_after(function, block, at + 1);
        let value = function[block].insts.remove(at);
        let call = function[value].clone();
        let cells = || (1..).map(|cell| cell * CELL_BYTES).zip(saved);
        (self.b.block, self.b.location) = (block, call.location);
        for (offset, &var) in cells() {
            let (address, value) = (self.in_frame(offset), self.b.get(var));
            edit::store_value(&mut self.b, address, value, CELL);
        }
        match caller_bytes {
            Some(bytes) => {
                let top = self.move_top(bytes as i64);
                self.require_room(top, self.bodies[&callee].frame_bytes);
            }
            None => {
                let bottom = self.b.int(Type::I64, 0);
                self.b.set(self.top, bottom);
            }
        }
        let site = self.b.int(Type::I32, self.bodies[&callee].returns.len() as i64);
        let address = self.in_frame(0);
        self.b.store(address, site, CELL);
        self.b.jump(self.bodies[&callee].start, &call.args);

        let back = self.b.function.add_block();
        self.bodies.get_mut(&callee).expect("the callee is flattened").returns.push(back);
        self.b.block = back;
        if call.ty != Type::VOID {
            self.b.function[value] = heddle_ir::Inst::new(Op::Param, call.ty, &[]);
            self.b.function[back].params.push(value);
        }
        if let Some(bytes) = caller_bytes {
            self.move_top(-(bytes as i64));
        }
        for (offset, &var) in cells() {
            let (address, ty) = (self.in_frame(offset), self.b.function.vars[var]);
            let value = edit::load_value(&mut self.b, ty, address, CELL);
            self.b.set(var, value);
        }
        self.b.jump(after, &[]);
    }

    fn move_top(&mut self, bytes: i64) -> Value {
        let top = self.b.get(self.top);
        let moved = self.b.binary_imm(heddle_ir::BinaryOp::Add, top, bytes);
        self.b.set(self.top, moved);
        moved
    }

    /// Ends the work-item, and fails the launch, unless a frame of this size fits at `top`.
    fn require_room(&mut self, top: Value, frame_bytes: u64) {
        let last_start = self.b.function.slots[self.stack].size - frame_bytes;
        let (fits, full) =
            (self.b.compare_imm(IntCmp::ULe, top, last_start as i64), self.b.function.add_block());
        self.b.continue_if(fits, full);
        let mut b = Builder::new(self.b.function, full);
        let context = b.query(Query::HostContext);
        b.push(Op::CallHost(HOST_STACK_OVERFLOW.into()), Type::VOID, &[context]);
        b.terminate(Terminator::Stop);
    }

    fn dispatch_returns(&mut self) {
        let mut bodies: Vec<Body> = std::mem::take(&mut self.bodies).into_values().collect();
        bodies.sort_by_key(|body| body.exit);
        for Body { exit, returns, .. } in bodies {
            // A function may only have been called from code that nothing reaches.
            let Some((&last, others)) = returns.split_last() else { continue };
            (self.b.block, self.b.location) = (exit, None);
            let result = self.b.function[exit].params.clone();
            let address = self.in_frame(0);
            let site = self.b.load(Type::I32, address, CELL);
            for (number, &back) in (0..).zip(others) {
                let (is_meant, next) =
                    (self.b.compare_imm(IntCmp::Eq, site, number), self.b.function.add_block());
                self.b.continue_if(is_meant, next);
                self.b.jump(back, &result);
                self.b.block = next;
            }
            self.b.jump(last, &result);
        }
    }
}
