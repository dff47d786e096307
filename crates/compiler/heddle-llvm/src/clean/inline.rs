//! Chooses the calls to inline.
//!
//! A call that stays runs one lane at a time, so all are inlined but those that are recursive,
//! those marked `noinline` and those that would make a huge function larger still. What the SPMD
//! passes must see in the kernel itself is inlined regardless.

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::weight;
use super::registers::is_register;
use super::tame::forget_restrict;
use crate::Error;
use crate::primitive::Known;
use crate::raw::{FUNCTION, ModuleRef, Opcode, Value};

/// The weight up to which a function takes in callees that have other callers.
const BUDGET: u64 = 40_000;
/// A body this light is no larger than the code that calls it lane by lane.
const LIGHT: u64 = 100;
/// Past this weight a build would take minutes and gigabytes.
const LIMIT: u64 = 4_000_000;
/// The most bytes of private objects that a call keeps on the worker's stack.
const LARGE_FRAME: u64 = 16 << 10;
/// LLVM may inline from the bottom up, copying the end of a chain of calls once for each link.
/// So chains are first inlined in stretches of this many calls, and then the stretches are joined.
const STRETCH: u32 = 32;
/// Marks the calls between stretches.
const LATER: &str = "inlinehint";
const LOCAL_SPACE: u32 = 3;

/// A function together with all that is inlined into it.
#[derive(Clone, Copy, Default)]
struct Summary {
    weight: u64,
    /// The longest chain of calls that is inlined into it.
    height: u32,
    /// A barrier or warp operation that it reaches.
    meeting: Option<Value>,
    /// Whether it may see what another work-item writes while it runs.
    synchronizes: bool,
    belongs_in_kernel: bool,
    recursive: bool,
}

/// Inlines the chosen calls, and drops the functions that are then unused.
pub fn inline_calls(module: ModuleRef) -> Result<(), Error> {
    let inline_marked =
        || module.run_passes(None, "always-inline,globaldce", None).map_err(Error::Internal);
    choose(module)?;
    inline_marked()?;
    let calls = module.definitions().flat_map(Value::calls);
    let later: Vec<Value> = calls.filter(|call| call.has_attribute(FUNCTION, LATER)).collect();
    for call in &later {
        call.add_attribute(FUNCTION, "alwaysinline");
    }
    if later.is_empty() { Ok(()) } else { inline_marked() }
}

fn choose(module: ModuleRef) -> Result<(), Error> {
    let mut summaries = FxHashMap::<Value, Summary>::default();
    for cycle in bottom_up(module) {
        let recursive = cycle.len() > 1 || callees(cycle[0]).contains(&cycle[0]);
        let synchronizes = |function: &Value| inspect(module, *function).synchronizes;
        let cycle_synchronizes = recursive && cycle.iter().any(synchronizes);
        for &function in &cycle {
            let mut summary = Summary { recursive, ..inspect(module, function) };
            summary.synchronizes |= cycle_synchronizes;
            take_in_callees(function, &mut summary, &summaries);
            check(function, &summary)?;
            if summary.synchronizes || !function.is_kernel() {
                forget_restrict(function);
            }
            summaries.insert(function, summary);
        }
    }
    // The choice is on the calls now.
    for function in module.definitions() {
        function.remove_attribute(FUNCTION, "alwaysinline");
        function.remove_attribute(FUNCTION, "noinline");
    }
    Ok(())
}

fn check(function: Value, summary: &Summary) -> Result<(), Error> {
    if let Some(meeting) = summary.meeting.filter(|_| summary.recursive) {
        let message = format!(
            "a barrier or warp operation is reached through the recursive function '{}'",
            function.source_name()
        );
        return Err(Error::at(meeting.position().or(function.position()), message));
    }
    if summary.weight > LIMIT {
        let name = function.source_name();
        let message = format!("'{name}' has more than {LIMIT} operations once calls are inlined");
        return Err(Error::at(function.position(), message));
    }
    Ok(())
}

/// Summarizes the function's own instructions.
fn inspect(module: ModuleRef, function: Value) -> Summary {
    use Opcode::*;
    let (mut summary, mut frame) = (Summary::default(), 0);
    let is_local = |operand: Value| {
        let base = operand.base();
        base.is_variable() && base.ty().address_space() == LOCAL_SPACE || is_register(base)
    };
    for instruction in function.instructions() {
        summary.weight += weight(instruction);
        summary.belongs_in_kernel |=
            instruction.operands().filter(|o| o.is_constant()).any(is_local);
        match instruction.opcode() {
            Some(LLVMAlloca) => frame += module.layout().size(instruction.allocated_type()),
            Some(LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence) => summary.synchronizes = true,
            Some(LLVMLoad | LLVMStore) => {
                summary.synchronizes |= instruction.is_volatile()
                    || instruction.ordering() != LLVMAtomicOrderingNotAtomic;
            }
            _ => match instruction.called_function().and_then(Known::of) {
                Some(primitive) if primitive.meets() => summary.meeting = Some(instruction),
                Some(Known::Fence(_)) => summary.synchronizes = true,
                // An image's kind is only known where it can be traced to an argument.
                Some(Known::Stop | Known::Image(_)) => summary.belongs_in_kernel = true,
                _ => {}
            },
        }
    }
    summary.synchronizes |= summary.meeting.is_some();
    // Only what lies in the group's memory can be told to be private.
    let frame_limit = if module.function(&heddle_ir::Primitive::IsPrivate.symbol()).is_some() {
        0
    } else {
        LARGE_FRAME
    };
    // Any caller may put an atomic access in a loop that polls.
    summary.belongs_in_kernel |= summary.synchronizes || frame > frame_limit;
    summary
}

fn take_in_callees(function: Value, summary: &mut Summary, known: &FxHashMap<Value, Summary>) {
    let mut optional = Vec::new();
    for call in function.instructions() {
        let Some(callee) = call.called_function() else { continue };
        let Some(inner) = known.get(&callee) else { continue };
        summary.synchronizes |= inner.synchronizes;
        if inner.meeting.is_some() {
            // The library has no lines, so the user's call is the better place to point at.
            summary.meeting = inner.meeting.filter(|at| at.position().is_some()).or(Some(call));
        }
        if inner.recursive {
            continue;
        }
        // clang puts the body of an OpenCL kernel in a function of its own.
        let is_body = callee.name().strip_prefix("__clang_ocl_kern_imp_") == Some(&function.name());
        if inner.belongs_in_kernel || callee.is_kernel() || is_body {
            summary.belongs_in_kernel |= inner.belongs_in_kernel;
            inline(call, summary, inner);
        } else if !callee.has_attribute(FUNCTION, "noinline") {
            optional.push((call, inner, callee.users().nth(1).is_none()));
        }
    }
    optional.sort_by_key(|(_, inner, _)| inner.weight);
    for (call, inner, is_only_call) in optional {
        if is_only_call || inner.weight <= LIGHT || summary.weight + inner.weight <= BUDGET {
            inline(call, summary, inner);
        }
    }
}

fn inline(call: Value, outer: &mut Summary, inner: &Summary) {
    call.remove_attribute(FUNCTION, "noinline");
    let ends_stretch = (inner.height + 1).is_multiple_of(STRETCH);
    call.add_attribute(FUNCTION, if ends_stretch { LATER } else { "alwaysinline" });
    outer.weight += inner.weight;
    outer.height = outer.height.max(inner.height + 1);
}

fn callees(function: Value) -> Vec<Value> {
    let called = function.instructions().filter_map(Value::called_function);
    called.filter(|callee| !callee.is_declaration()).collect()
}

/// The strongly connected components of the call graph, callees first, by Kosaraju's method.
fn bottom_up(module: ModuleRef) -> Vec<Vec<Value>> {
    let callers = |function: Value| -> Vec<Value> {
        function.calls().into_iter().map(|call| call.block().function()).collect()
    };
    let mut seen = FxHashSet::default();
    let finished: Vec<Value> =
        module.definitions().flat_map(|start| postorder(start, callers, &mut seen)).collect();
    seen.clear();
    let components = finished.into_iter().rev().map(|start| postorder(start, callees, &mut seen));
    components.filter(|component| !component.is_empty()).collect()
}

fn postorder(
    start: Value,
    next: impl Fn(Value) -> Vec<Value>,
    seen: &mut FxHashSet<Value>,
) -> Vec<Value> {
    let mut order = Vec::new();
    let mut stack = Vec::from_iter(seen.insert(start).then(|| (start, next(start))));
    while let Some((function, pending)) = stack.last_mut() {
        match pending.pop() {
            Some(found) if seen.insert(found) => stack.push((found, next(found))),
            Some(_) => {}
            None => {
                order.push(*function);
                stack.pop();
            }
        }
    }
    order
}
