//! Guesses which arguments are strides, such as `incx` in `x[id * incx]` or `n` in `x[id / n]`.
//!
//! It only chooses the arguments for which a launch may get a version of its own.

use heddle_ir::{BinaryOp, EntitySet, Function, Kernel, Op, Query, SecondaryMap, Value};

use super::argument_field;
use crate::Strides;

/// How many instructions may lie between an argument and the factor that is made of it.
const DEPTH: u32 = 4;

/// The integer arguments that multiply or divide an id on its way to an address. It takes the
/// kernel's own function, before `specialize` has replaced the ids.
pub fn strides(function: &Function, kernel: &Kernel) -> Strides {
    let mut operands = SecondaryMap::<Value, Vec<Value>>::new();
    let mut users = SecondaryMap::<Value, Vec<Value>>::new();
    let mut link = |operand: Value, user: Value| {
        operands[user].push(operand);
        users[operand].push(user);
    };
    let (mut ids, mut addresses, mut products) = (Vec::new(), Vec::new(), Vec::new());
    for &block in function.graph().order() {
        for &value in &function[block].insts {
            let inst = &function[value];
            match inst.op {
                Op::Query(Query::GlobalId(0) | Query::LocalId(0) | Query::LocalLinearId) => {
                    ids.push(value);
                }
                Op::Binary(op) if op == BinaryOp::Mul || op.is_division() => products.push(value),
                _ if inst.op.access().is_some() => addresses.push(inst.args[0]),
                _ => {}
            }
            inst.args.iter().filter(|_| inst.op.is_pure()).for_each(|&arg| link(arg, value));
        }
        for edge in function[block].terminator.edges() {
            let pairs = edge.args.iter().zip(&function[edge.target].params);
            pairs.for_each(|(&arg, &param)| link(arg, param));
        }
    }

    let (from_ids, in_addresses) = (reached(ids, &users), reached(addresses, &operands));
    let factors = (products.into_iter().filter(|&product| in_addresses.contains(product)))
        .flat_map(|product| [[0, 1], [1, 0]].map(|pair| pair.map(|at| function[product].args[at])))
        .filter(|&[id, _]| from_ids.contains(id))
        .filter_map(|[_, factor]| (!from_ids.contains(factor)).then_some((factor, DEPTH)));
    let (mut strides, mut pending) = (Strides::default(), Vec::from_iter(factors.rev()));
    while let Some((value, depth)) = pending.pop() {
        let inst = &function[value];
        match argument_field(function, kernel, value) {
            Some(field) if inst.ty.is_int() => strides.add(field),
            None if inst.op.is_pure() && depth > 0 => {
                pending.extend(inst.args.iter().map(|&operand| (operand, depth - 1)));
            }
            _ => {}
        }
    }
    strides
}

fn reached(mut pending: Vec<Value>, next: &SecondaryMap<Value, Vec<Value>>) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(&next[value]);
        }
    }
    found
}
