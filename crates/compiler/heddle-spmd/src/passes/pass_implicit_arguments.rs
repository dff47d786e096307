//! Turns the queries of called functions into parameters, so that only the kernel asks.
//!
//! A function receives just the queries that it or its callees make.

use std::collections::BTreeSet;

use heddle_ir::{FuncId, Function, Module, Op, Query, SecondaryMap, Value};

use super::extract_kernel::callees;
use crate::edit;

pub fn pass_implicit_arguments(module: &mut Module, kernel: FuncId) {
    if module.functions.len() == 1 {
        return;
    }
    let needs = needed_queries(module);
    for (id, function) in module.functions.iter_mut() {
        let received = needs[id].iter().filter(|_| id != kernel);
        let params: Vec<(Query, Value)> = received
            .map(|&query| (query, function.add_param(Function::ENTRY, query.ty())))
            .collect();
        let param_for = |query: Query| params.iter().find(|p| p.0 == query).map(|p| p.1);
        edit::rewrite(function, |builder, value| match builder.function[value].op {
            Op::Query(query) => param_for(query),
            Op::Call(callee) => {
                for &query in &needs[callee] {
                    let answer = param_for(query).unwrap_or_else(|| builder.query(query));
                    builder.function[value].args.push(answer);
                }
                None
            }
            _ => None,
        });
    }
}

/// Spreads each function's queries to its callers until nothing changes, which covers recursion.
fn needed_queries(module: &Module) -> SecondaryMap<FuncId, BTreeSet<Query>> {
    let mut needs = SecondaryMap::<FuncId, BTreeSet<Query>>::new();
    let mut callers = SecondaryMap::<FuncId, Vec<FuncId>>::new();
    let mut pending = Vec::new();
    for (id, function) in module.functions.iter() {
        callees(function).for_each(|callee| callers[callee].push(id));
        for inst in function.insts() {
            if let Op::Query(query) = function[inst].op {
                pending.push((id, query));
            }
        }
    }
    while let Some((id, query)) = pending.pop() {
        if needs[id].insert(query) {
            pending.extend(callers[id].iter().map(|&caller| (caller, query)));
        }
    }
    needs
}
