//! Marks the calls that make no observation, so that a loop around one is not taken for a wait.

use heddle_ir::{EntitySet, Flags, FuncId, Module, Op};

use super::extract_kernel::with_callers;
use crate::analysis::observations;

pub fn mark_isolated_calls(module: &mut Module) {
    if module.functions.len() == 1 {
        return;
    }
    let observes_itself = |&id: &FuncId| {
        let function = &module.functions[id];
        let found = observations(function, &function.graph());
        found.iter().any(|inst| !matches!(function[inst].op, Op::Call(_)))
    };
    let observing: EntitySet<FuncId> =
        with_callers(module, module.functions.keys().filter(observes_itself));
    for inst in module.functions.values_mut().flat_map(|f| f.values.values_mut()) {
        if let Op::Call(callee) = inst.op {
            inst.flags.set(Flags::ISOLATED, !observing.contains(callee));
        }
    }
}
