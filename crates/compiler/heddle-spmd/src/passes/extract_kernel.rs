//! Takes one kernel out of a module.

use heddle_ir::{EntitySet, FuncId, Function, Kernel, Module, Op, SecondaryMap, Space};

use super::simplify::remove_unused;

pub fn callees(function: &Function) -> impl Iterator<Item = FuncId> {
    function.insts().into_iter().filter_map(|inst| match function[inst].op {
        Op::Call(callee) => Some(callee),
        _ => None,
    })
}

/// `root`, then all functions that it may call.
pub fn reachable_functions(module: &Module, root: FuncId) -> Vec<FuncId> {
    let mut found = vec![root];
    let mut seen = EntitySet::new();
    let mut visited = 0;
    while let Some(&caller) = found.get(visited) {
        found.extend(callees(&module.functions[caller]).filter(|&callee| seen.insert(callee)));
        visited += 1;
    }
    found
}

/// The numbers of the variables in local memory that a kernel may use, in ascending order.
pub fn local_variables(module: &Module, kernel: &Kernel) -> Vec<usize> {
    let mut used = EntitySet::new();
    for id in reachable_functions(module, kernel.function) {
        let function = &module.functions[id];
        for inst in function.insts() {
            if let Op::GlobalAddr(global) = function[inst].op {
                used.insert(global);
            }
        }
    }
    let variables = module.globals.iter().enumerate();
    let locals =
        variables.filter(|(_, (id, data))| data.space == Space::Local && used.contains(*id));
    locals.map(|(number, _)| number).collect()
}

/// These functions, and all that may call one of them.
pub fn with_callers(module: &Module, functions: impl Iterator<Item = FuncId>) -> EntitySet<FuncId> {
    let mut callers = SecondaryMap::<FuncId, Vec<FuncId>>::new();
    for (id, function) in module.functions.iter() {
        callees(function).for_each(|callee| callers[callee].push(id));
    }
    let (mut found, mut pending) = (EntitySet::new(), Vec::from_iter(functions));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(&callers[id]);
        }
    }
    found
}

/// A module of a kernel's function and what it calls. Nothing unused is left in them, so that a
/// launch's plan and its code are decided from the same operations.
pub fn extract_kernel(module: &Module, kernel: &Kernel) -> (Module, FuncId) {
    let mut extracted = Module {
        files: module.files.clone(),
        globals: module.globals.clone(),
        ..Module::default()
    };
    let entry = extracted.functions.next_key();
    let mut renamed = SecondaryMap::with_default(entry);
    for id in reachable_functions(module, kernel.function) {
        renamed[id] = extracted.functions.push(module.functions[id].clone());
    }
    for inst in extracted.functions.values_mut().flat_map(|f| f.values.values_mut()) {
        if let Op::Call(callee) = &mut inst.op {
            *callee = renamed[*callee];
        }
    }
    extracted.functions.values_mut().for_each(remove_unused);
    (extracted, entry)
}
