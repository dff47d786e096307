//! Reads a launch the way `heddle_ir::abi` lays it out.

use std::collections::BTreeMap;
use std::mem::offset_of;

use heddle_ir::abi::Launch;
use heddle_ir::{
    Access, BinaryOp, Builder, Flags, Function, Op, ParamKind, Query, Space, Type, Value,
};

use super::Setting;
use crate::passes::{FieldParam, program_variable};
use crate::{Origin, edit};

const ARGUMENTS: usize = 0;
const LAUNCH: usize = 1;
const MEMORY: usize = 2;
const GROUP_IDS: usize = 3;

/// An empty function with the signature `abi::GroupFn`.
pub fn new_group_function(kernel: &Function) -> Function {
    let params = [Type::PTR, Type::PTR, Type::PTR, Type::I64, Type::I64, Type::I64];
    let mut group = Function::new(kernel.name.clone(), &params, Type::VOID);
    group.location = kernel.location;
    for index in [ARGUMENTS, LAUNCH, MEMORY] {
        let param = group.params()[index];
        group[param].flags = Flags::NO_ALIAS;
    }
    group
}

/// The value of each of the kernel's parameters, which have these types.
pub fn read_arguments(b: &mut Builder, setting: Setting, types: &[Type]) -> Vec<Value> {
    let (own, added) = types.split_at(setting.kernel.params.len());
    let arguments = setting.kernel.params.iter().zip(own).map(|(param, &ty)| {
        let address = b.offset_imm(b.function.params()[ARGUMENTS], param.offset.into());
        let access = Access::plain(Space::Constant, 1);
        match param.kind {
            ParamKind::Scalar => edit::load_value(b, ty, address, access),
            ParamKind::Bytes => address,
            ParamKind::Local => {
                let (start, offset) =
                    (b.query(Query::DynamicLocalMemory), b.load(Type::I64, address, access));
                b.offset(start, offset, 1)
            }
        }
    });
    let mut arguments: Vec<Value> = arguments.collect();
    arguments
        .extend(setting.fields.iter().zip(added).map(|(&field, &ty)| read_field(b, field, ty)));
    arguments
}

fn read_field(b: &mut Builder, field: FieldParam, ty: Type) -> Value {
    let (start, offset) = match field.image {
        Origin::Argument(offset) => (b.function.params()[ARGUMENTS], offset),
        Origin::Variable(global, offset) => (program_variable(b, global), offset),
    };
    let (handle, fixed) = (b.offset_imm(start, offset.into()), Access::plain(Space::Constant, 1));
    let descriptor = b.load(Type::PTR, handle, fixed);
    let place = b.offset_imm(descriptor, field.offset as i64);
    b.load(ty, place, fixed)
}

/// Answers the queries that are left, all uniform, once at the function's entry.
pub fn answer_queries(group: &mut Function, memory_size: u64) {
    let insts = group.insts();
    edit::split_after(group, Function::ENTRY, 0);
    let mut b = Builder::folding(group, Function::ENTRY);
    let mut answers = BTreeMap::new();
    for inst in insts {
        if let Op::Query(query) = b.function[inst].op {
            answers.entry(query).or_insert_with(|| answer(&mut b, query, memory_size));
        }
    }
    edit::rewrite(group, |b, value| match b.function[value].op {
        Op::Query(query) => answers.get(&query).copied(),
        _ => None,
    });
}

fn answer(b: &mut Builder, query: Query, memory_size: u64) -> Value {
    let (offset, dimension) = match query {
        Query::Launch => return b.function.params()[LAUNCH],
        Query::GroupMemory => return b.function.params()[MEMORY],
        Query::DynamicLocalMemory => {
            return b.offset_imm(b.function.params()[MEMORY], memory_size as i64);
        }
        Query::GroupId(d) => return b.function.params()[GROUP_IDS + usize::from(d)],
        Query::LocalSize(d) => {
            let [group, enqueued, global] =
                [Query::GroupId(d), Query::EnqueuedLocalSize(d), Query::GlobalSize(d)]
                    .map(|query| answer(b, query, memory_size));
            let start = b.binary(BinaryOp::Mul, group, enqueued);
            let left = b.binary(BinaryOp::Sub, global, start);
            return b.binary(BinaryOp::UMin, enqueued, left);
        }
        Query::EnqueuedLocalSize(d) => (offset_of!(Launch, grid.local_size), d),
        Query::GlobalSize(d) => (offset_of!(Launch, grid.global_size), d),
        Query::GlobalOffset(d) => (offset_of!(Launch, grid.global_offset), d),
        Query::GroupCount(d) => (offset_of!(Launch, group_count), d),
        Query::Dimensions => (offset_of!(Launch, grid.dimensions), 0),
        Query::DynamicLocalSize => (offset_of!(Launch, dynamic_local_size), 0),
        Query::NextGroupDistance => (offset_of!(Launch, next_group_distance), 0),
        Query::HostContext => (offset_of!(Launch, host_context), 0),
        _ => unreachable!("{query:?} differs between work-items, and was answered earlier"),
    };
    let field = b.offset_imm(b.function.params()[LAUNCH], offset as i64 + 8 * i64::from(dimension));
    b.load(query.ty(), field, Access::plain(Space::Constant, 8))
}
