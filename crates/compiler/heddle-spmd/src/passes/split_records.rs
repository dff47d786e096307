//! Lays out a local array of records as one array for each field.
//!
//! A loop over the records can then be run in lanes, by `vectorize-trips`, with plain
//! vector accesses. It is only done where every use of the array is a plain access of one size, at
//! a constant distance from the start of some record.

use heddle_ir::{Access, Builder, FuncId, Function, Global, Module, Op, Space, Value};
use rustc_hash::FxHashMap;

use crate::edit;

/// A longer record is taken to be a row of a matrix, whose elements should stay together.
const MOST_FIELDS: i64 = 32;

/// The start of a variable, plus `constant`, plus each index times its scale.
#[derive(Clone)]
struct Address {
    variable: Global,
    start: Value,
    indices: Vec<(Value, i64)>,
    constant: i64,
}

/// What the uses of a variable have in common.
#[derive(Clone, Copy)]
struct Record {
    /// The least scale of an index.
    bytes: i64,
    field_bytes: i64,
}

pub fn split_records(module: &mut Module) {
    let addresses: Vec<(FuncId, FxHashMap<Value, Address>)> =
        module.functions.iter().map(|(id, it)| (id, local_addresses(module, it))).collect();
    // For each variable, the size and the address of each access, unless it has another use.
    let mut uses = FxHashMap::<Global, Option<Vec<(i64, &Address)>>>::default();
    for (id, addresses) in &addresses {
        for (address, bytes) in uses_of(&module.functions[*id], addresses) {
            let known = uses.entry(address.variable).or_insert(Some(Vec::new()));
            match (known.as_mut(), bytes) {
                (Some(known), Some(bytes)) => known.push((bytes, address)),
                _ => *known = None,
            }
        }
    }
    let records: FxHashMap<Global, (Record, i64)> = (uses.into_iter())
        .filter_map(|(variable, uses)| {
            // Size zero names the dynamic local memory, whose records only the launch can count.
            let size = i64::try_from(module.globals[variable].size).ok().filter(|&it| it > 0)?;
            let record = Record::of(&uses?).filter(|record| size % record.bytes == 0)?;
            Some((variable, (record, size / record.bytes)))
        })
        .collect();
    for (id, addresses) in addresses.iter().filter(|_| !records.is_empty()) {
        edit::rewrite(&mut module.functions[*id], |b, inst| {
            let access = b.function[inst].op.access()?;
            let address = addresses.get(&b.function[inst].args[0])?;
            let &(record, count) = records.get(&address.variable)?;
            b.function[inst].args[0] = record.relocate(b, address, count);
            let access = Access { align: access.align.min(record.field_bytes as u32), ..access };
            let is_store = b.function[inst].op.has_effect();
            b.function[inst].op = if is_store { Op::Store(access) } else { Op::Load(access) };
            None
        });
    }
}

fn local_addresses(module: &Module, function: &Function) -> FxHashMap<Value, Address> {
    let mut addresses = FxHashMap::<Value, Address>::default();
    for value in function.insts() {
        let moved = |scale: i64| {
            let &[from, index] = function[value].args.as_slice() else { return None };
            let mut address = addresses.get(&from)?.clone();
            match function.signed_of(index) {
                Some(by) => {
                    address.constant = address.constant.checked_add(by.checked_mul(scale)?)?
                }
                None => address.indices.push((index, scale)),
            }
            Some(address)
        };
        let address = match function[value].op {
            Op::GlobalAddr(variable) if module.globals[variable].space == Space::Local => {
                Some(Address { variable, start: value, indices: Vec::new(), constant: 0 })
            }
            Op::Offset(scale) => moved(scale),
            _ => None,
        };
        addresses.extend(address.map(|address| (value, address)));
    }
    addresses
}

/// Each use of an address but for making another, with its size if it is a plain access.
fn uses_of<'a>(
    function: &Function,
    addresses: &'a FxHashMap<Value, Address>,
) -> Vec<(&'a Address, Option<i64>)> {
    let mut found = Vec::new();
    for &block in function.graph().order() {
        let passed_on = function[block].terminator.operands();
        found.extend(passed_on.filter_map(|it| Some((addresses.get(&it)?, None))));
        for &value in function[block].insts.iter().filter(|inst| !addresses.contains_key(inst)) {
            let inst = &function[value];
            for (index, arg) in inst.args.iter().enumerate() {
                let accessed = match inst.op {
                    Op::Load(access) if access.is_plain() => Some(inst.ty),
                    Op::Store(access) if access.is_plain() && index == 0 => {
                        Some(function[inst.args[1]].ty)
                    }
                    _ => None,
                };
                found.extend(
                    addresses.get(arg).map(|it| (it, accessed.map(|ty| ty.bytes().into()))),
                );
            }
        }
    }
    found
}

impl Record {
    fn of(accesses: &[(i64, &Address)]) -> Option<Record> {
        let scales =
            || accesses.iter().flat_map(|(_, it)| it.indices.iter().map(|&(_, scale)| scale));
        let (bytes, field_bytes) = (scales().min()?, accesses.first()?.0);
        let is_field = |&(size, address): &(i64, &Address)| {
            size == field_bytes && address.constant % size == 0
        };
        let is_regular = bytes % field_bytes == 0
            && (2..=MOST_FIELDS).contains(&(bytes / field_bytes))
            && scales().all(|scale| scale % bytes == 0)
            && accesses.iter().all(is_field);
        is_regular.then_some(Record { bytes, field_bytes })
    }

    /// Where an address of an array of `count` records is now.
    fn relocate(self, b: &mut Builder, address: &Address, count: i64) -> Value {
        let indexed = address.indices.iter().fold(address.start, |pointer, &(index, scale)| {
            b.offset(pointer, index, scale / self.bytes * self.field_bytes)
        });
        let (record, field) =
            (address.constant.div_euclid(self.bytes), address.constant.rem_euclid(self.bytes));
        b.offset_imm(indexed, field * count + record * self.field_bytes)
    }
}
