//! Unrolls loops fully or not at all.
//!
//! LLVM has no cost model for these targets, so each loop is given its orders. One is unrolled if
//! that gets a private array into registers, if the source asks for it, or if it is tiny.

use heddle_ir::SecondaryMap;
use heddle_ir::graph::Loop;
use rustc_hash::FxHashSet;

use super::flow::{Flow, weight};
use super::notes;
use super::pipelines::SIMPLIFY;
use super::trips::trip_count;
use crate::Error;
use crate::callees::{calls, is_note};
use crate::primitive::Known;
use crate::raw::{ModuleRef, Opcode, Value};

/// The most weight that a loop may have once unrolled, for each of the three reasons.
const FOR_REGISTERS: u64 = 24_000;
const ON_REQUEST: u64 = 4_000;
const TINY: u64 = 128;
/// The most weight that unrolling may add to one function.
const BUDGET: u64 = 60_000;
const MAX_TRIPS: u64 = 256;
/// The bytes in the largest array that is worth keeping in registers.
const SMALL_ARRAY: u64 = 1024;
/// A bound may depend on an outer counter, so each round can make more counts constant.
const ROUNDS: usize = 4;

const UNROLL: &str = "loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound>";

/// What the source says of a loop. It is kept under names that mean nothing to LLVM.
#[derive(Clone, Copy, PartialEq)]
enum Request {
    None,
    Unroll,
    Keep,
}

pub fn unroll(module: ModuleRef) -> Result<(), Error> {
    let pipeline = format!("{UNROLL},instsimplify,{SIMPLIFY}");
    for function in module.definitions() {
        let mut budget = BUDGET;
        for _ in 0..ROUNDS {
            if !give_orders(module, function, &mut budget) {
                break;
            }
            module.run_passes(Some(function), &pipeline, None).map_err(Error::Internal)?;
            notes::drop_needless(module, SIMPLIFY)?;
        }
    }
    Ok(())
}

/// Tells whether any loop is to be unrolled.
fn give_orders(module: ModuleRef, function: Value, budget: &mut u64) -> bool {
    let flow = Flow::new(function);
    if flow.loops.all.is_empty() {
        return false;
    }
    let indexing = loops_that_index(module, function, &flow);
    let mut growth = SecondaryMap::<Loop, u64>::new();
    let mut any = false;
    for (this, data) in flow.loops.all.iter() {
        let body = || flow.blocks(this).flat_map(|block| block.instructions());
        let weight = body().map(weight).sum::<u64>() + growth[this];
        let trips = trip_count(module.layout(), &flow, this, MAX_TRIPS);
        let request = request(&flow, this, trips);
        let is_barrier = |instruction: Value| {
            instruction.called_function().and_then(Known::of).is_some_and(Known::is_barrier)
        };
        let limit = match request {
            Request::Keep => 0,
            _ if indexing.contains(&this) => FOR_REGISTERS,
            Request::Unroll => ON_REQUEST,
            Request::None if weight > TINY || body().any(is_barrier) => 0,
            Request::None => TINY,
        };
        let fits = |&trips: &u64| trips <= 1 || trips * weight <= limit.min(*budget);
        let added = trips.filter(fits).map(|trips| trips.saturating_sub(1) * weight);
        let hints: &[&str] = match (added, request) {
            (Some(_), _) => &["llvm.loop.unroll.full"],
            (None, Request::None) => &["llvm.loop.disable_nonforced"],
            (None, Request::Unroll) => &["llvm.loop.disable_nonforced", "heddle.unroll"],
            (None, Request::Keep) => &["llvm.loop.unroll.disable"],
        };
        let node = module.context().loop_hints(hints);
        flow.latches(this).for_each(|latch| latch.terminator().set_metadata("llvm.loop", node));
        any |= added.is_some();
        *budget -= added.unwrap_or(0);
        if let Some(parent) = data.parent {
            growth[parent] += growth[this] + added.unwrap_or(0);
        }
    }
    any
}

fn request(flow: &Flow, of: Loop, trips: Option<u64>) -> Request {
    let node = flow.latches(of).find_map(|latch| latch.terminator().metadata("llvm.loop"));
    for hint in node.map(Value::metadata_operands).unwrap_or_default().into_iter().skip(1) {
        let words = hint.metadata_operands();
        match words.first().map(|name| name.metadata_text()).as_deref() {
            Some("llvm.loop.unroll.enable" | "llvm.loop.unroll.full" | "heddle.unroll") => {
                return Request::Unroll;
            }
            Some("llvm.loop.unroll.count") if words.get(1).and_then(|n| n.as_int()) >= trips => {
                return Request::Unroll;
            }
            Some("llvm.loop.unroll.disable") => return Request::Keep,
            _ => {}
        }
    }
    Request::None
}

/// The loops whose unrolling leaves a small array or a vector with constant indices only.
fn loops_that_index(module: ModuleRef, function: Value, flow: &Flow) -> FxHashSet<Loop> {
    let mut found = FxHashSet::default();
    for instruction in function.instructions() {
        let indices = match instruction.opcode() {
            Some(Opcode::LLVMExtractElement) => Some(vec![instruction.operand(1)]),
            Some(Opcode::LLVMInsertElement) => Some(vec![instruction.operand(2)]),
            Some(Opcode::LLVMAlloca)
                if module.layout().size(instruction.allocated_type()) <= SMALL_ARRAY =>
            {
                addresses(instruction)
            }
            _ => None,
        };
        found.extend(indices.and_then(|indices| counted_by(flow, indices)).unwrap_or_default());
    }
    found
}

/// All that decides where an object is accessed, unless its address escapes.
fn addresses(object: Value) -> Option<Vec<Value>> {
    use Opcode::*;
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![object], FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        found.push(pointer);
        for user in pointer.users() {
            match user.opcode()? {
                LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPHI => {
                    if seen.insert(user) {
                        pending.push(user);
                    }
                }
                LLVMLoad | LLVMICmp => {}
                LLVMStore if user.operand(0) != pointer => {}
                LLVMCall if calls(user, "llvm.lifetime") || is_note(user) => {}
                LLVMCall if calls(user, "llvm.mem") => found.push(user.operand(2)),
                _ => return None,
            }
        }
    }
    Some(found)
}

/// The loops on whose counters the values depend, if they depend on nothing else.
fn counted_by(flow: &Flow, mut pending: Vec<Value>) -> Option<Vec<Loop>> {
    use Opcode::*;
    let (mut loops, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value.is_constant() || !seen.insert(value) {
            continue;
        }
        match value.opcode()? {
            LLVMAlloca => {}
            LLVMLoad => {
                let table = value.operand(0).base();
                (table.is_variable() && table.is_read_only()).then_some(())?;
            }
            LLVMCall => value.called_function().filter(|callee| callee.is_intrinsic()).map(drop)?,
            LLVMAtomicRMW | LLVMAtomicCmpXchg => return None,
            LLVMPHI => {
                if let Some(counted) = flow.headed_by(value.block()) {
                    loops.push(counted);
                    pending.push(flow.exit_tests(counted).next()?.0);
                }
            }
            _ => {}
        }
        if value.called_function().and_then(Known::of).is_some() {
            return None;
        }
        pending.extend(value.operands());
    }
    Some(loops)
}
