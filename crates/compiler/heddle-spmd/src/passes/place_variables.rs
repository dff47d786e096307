//! Gives variables their addresses: local ones in the group's memory, the others from the launch.

use std::mem::offset_of;

use heddle_ir::abi::Launch;
use heddle_ir::{
    Access, BinaryOp, Builder, CastOp, EntityRef, Function, Global, GlobalData, IntCmp, Module, Op,
    PrimaryMap, Query, SecondaryMap, Space, Type, Value,
};

use crate::edit;
use crate::memory::{GroupMemory, address_at};

type Globals = PrimaryMap<Global, GlobalData>;

/// Leaves the module without globals.
pub fn place_variables(module: &mut Module, memory: &mut GroupMemory) {
    let globals = &std::mem::take(&mut module.globals);
    let mut offsets = SecondaryMap::<Global, Option<u64>>::new();
    for function in module.functions.values_mut() {
        infer_local_accesses(function, globals);
        for global in used_globals(function) {
            let GlobalData { space, size, align, .. } = globals[global];
            if space == Space::Local && size > 0 {
                offsets[global].get_or_insert_with(|| memory.allocate(size, align));
            }
        }
    }
    let local_end = memory.size();
    for function in module.functions.values_mut() {
        let used = used_globals(function);
        edit::split_after(function, Function::ENTRY, 0);
        let mut b = Builder::folding(function, Function::ENTRY);
        let mut addresses = SecondaryMap::<Global, Option<Value>>::new();
        for global in used {
            addresses[global].get_or_insert_with(|| {
                match (globals[global].space, offsets[global]) {
                    (_, Some(offset)) => address_at(&mut b, offset),
                    (Space::Local, None) => b.query(Query::DynamicLocalMemory),
                    _ => program_variable(&mut b, global),
                }
            });
        }
        edit::rewrite(function, |b, value| match b.function[value].op {
            Op::GlobalAddr(global) => addresses[global],
            Op::IsIn(space) => Some(is_in(b, space, b.function[value].args[0], local_end)),
            _ => None,
        });
    }
}

fn used_globals(function: &Function) -> Vec<Global> {
    let global = |inst: Value| {
        if let Op::GlobalAddr(global) = function[inst].op { Some(global) } else { None }
    };
    function.insts().into_iter().filter_map(global).collect()
}

/// CUDA reaches shared memory through generic pointers, which would make its atomics costly.
fn infer_local_accesses(function: &mut Function, globals: &Globals) {
    for value in function.insts() {
        if function[value].op.access().is_none() {
            continue;
        }
        let mut root = function[value].args[0];
        while let Op::Offset(_) = function[root].op {
            root = function[root].args[0];
        }
        let space = match function[root].op {
            Op::GlobalAddr(global) if globals[global].space == Space::Local => Space::Local,
            Op::SlotAddr(_) => Space::Private,
            _ => continue,
        };
        function[value].op.access_mut().into_iter().for_each(|access| access.space = space);
    }
}

/// The address of a variable that is not in local memory.
pub fn program_variable(b: &mut Builder, global: Global) -> Value {
    let fixed = Access::plain(Space::Constant, 8);
    let launch = b.query(Query::Launch);
    let field = b.offset_imm(launch, offset_of!(Launch, globals) as i64);
    let table = b.load(Type::PTR, field, fixed);
    let entry = b.offset_imm(table, 8 * global.index() as i64);
    b.load(Type::PTR, entry, fixed)
}

fn is_in(b: &mut Builder, space: Space, pointer: Value, local_end: u64) -> Value {
    let (start, private, dynamic) =
        (address_at(b, 0), address_at(b, local_end), b.query(Query::DynamicLocalMemory));
    let dynamic_size = b.query(Query::DynamicLocalSize);
    let end = b.offset(dynamic, dynamic_size, 1);
    let mut within = |from: Value, to: Value| {
        let [pointer, from, to] =
            [pointer, from, to].map(|p| b.cast(CastOp::Bitcast, p, Type::I64));
        let (offset, size) =
            (b.binary(BinaryOp::Sub, pointer, from), b.binary(BinaryOp::Sub, to, from));
        b.compare(IntCmp::ULt, offset, size)
    };
    if space == Space::Private {
        return within(private, dynamic);
    }
    let (fixed, dynamic) = (within(start, private), within(dynamic, end));
    b.binary(BinaryOp::Or, fixed, dynamic)
}
