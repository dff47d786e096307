//! Makes each loop that may wait for another thread yield now and then.
//!
//! Most such loops never wait: they retry a compare-and-exchange, or probe a table. So a loop gets
//! a *budget* of trips, and only yields when that is spent. The budget is a guess at what the loop
//! is for. Any budget gives the right result.

use heddle_ir::abi::HOST_YIELD;
use heddle_ir::graph::Loop;
use heddle_ir::{
    AtomicOp, BinaryOp, Block, Builder, EntitySet, Flags, Function, IntCmp, Location, Op, Query,
    SecondaryMap, Type, Value,
};

use super::tidy;
use crate::analysis::{
    Structure, defining_blocks, is_clock, is_expression_of, observations, waiting_loops, weight_of,
};
use crate::edit;

/// The trips between two yields, which makes the cost of one small.
const USUAL_TRIPS: i64 = 32;
/// The trips before the first yield of a loop that seems to be at work. All lanes of a gang may
/// have to take turns at one compare-and-exchange, in a race with other cores.
const WORKING_TRIPS: i64 = 1024;
/// The trips before the first yield of a loop that fills memory. What it polls is most likely a
/// request to stop.
const FILLING_TRIPS: i64 = 16_384;
/// A loop that polls and stores nothing yields on every trip if it does no more work than this. So
/// does one that reads the clock, as a library's wait does to back off or to give up.
const SPINNING_WEIGHT: u64 = 48;

#[derive(Clone, Copy)]
enum Budget {
    /// It yields on every trip.
    None,
    /// It yields after this many trips, and then after every `USUAL_TRIPS`.
    Trips(i64),
    /// A barrier on each trip lets the rest of the group run, so it only yields to other groups.
    BetweenGroups,
}

struct Wait {
    header: Block,
    latch: Block,
    location: Option<Location>,
    budget: Budget,
}

/// Takes and leaves a normalized function.
pub fn budget_waits(function: &mut Function) {
    let waits = waits(function);
    for wait in &waits {
        add_yield(function, wait);
    }
    if !waits.is_empty() {
        tidy(function);
    }
}

fn waits(function: &Function) -> Vec<Wait> {
    let structure = Structure::new(function);
    let budgeter = Budgeter {
        function,
        observations: observations(function, &structure.graph),
        defined_in: defining_blocks(function, &structure.graph),
        structure: &structure,
    };
    waiting_loops(function, &structure).into_iter().filter_map(|this| budgeter.wait(this)).collect()
}

struct Budgeter<'a> {
    function: &'a Function,
    structure: &'a Structure<'a>,
    observations: EntitySet<Value>,
    defined_in: SecondaryMap<Value, Option<Block>>,
}

impl Budgeter<'_> {
    /// Nothing if the loop yields on every trip already.
    fn wait(&self, this: Loop) -> Option<Wait> {
        let (function, data) = (self.function, &self.structure.loops.all[this]);
        let on_every_trip = |is_wanted: fn(&Op) -> bool| {
            self.structure.on_every_trip(this, function).any(|inst| is_wanted(&function[inst].op))
        };
        if on_every_trip(|op| *op == Op::Yield) {
            return None;
        }
        let insts: Vec<Value> =
            data.blocks.iter().flat_map(|&b| &function[b].insts).copied().collect();
        let observations = || insts.iter().copied().filter(|&i| self.observations.contains(i));
        let polls = observations().any(|inst| self.polls(inst, this, &insts));
        let weight: u64 = insts.iter().map(|&inst| weight_of(&function[inst].op)).sum();
        let stores = || insts.iter().filter(|&&inst| matches!(function[inst].op, Op::Store(_)));
        let fills = stores().any(|&store| !self.is_invariant(function[store].args[0], this));
        let only_polls = polls && stores().next().is_none();
        let reads_clock = insts.iter().any(|&inst| is_clock(&function[inst].op));
        let budget = if on_every_trip(Op::is_barrier) {
            Budget::BetweenGroups
        } else if self.structure.has_inner_loop(this) {
            Budget::Trips(USUAL_TRIPS)
        } else if only_polls && (weight <= SPINNING_WEIGHT || reads_clock) {
            Budget::None
        } else if fills {
            Budget::Trips(FILLING_TRIPS)
        } else if polls {
            Budget::Trips(USUAL_TRIPS)
        } else {
            Budget::Trips(WORKING_TRIPS)
        };
        let location = observations().find_map(|inst| function[inst].location);
        Some(Wait { header: data.header, latch: data.latches[0], location, budget })
    }

    /// Whether an observation asks the same question on each trip of a loop with these instructions.
    fn polls(&self, observation: Value, this: Loop, insts: &[Value]) -> bool {
        let function = self.function;
        let inst = &function[observation];
        let is_stored_to = || {
            let stores = insts.iter().filter(|&&other| matches!(function[other].op, Op::Store(_)));
            stores.map(|&store| function[store].args[0]).any(|address| address == inst.args[0])
        };
        let only_asks = match inst.op {
            Op::Load(_) => !is_stored_to(),
            Op::Atomic(AtomicOp::Apply(BinaryOp::Add | BinaryOp::Sub), _) => {
                function.bits_of(inst.args[1]) == Some(0)
            }
            Op::Fence(_) | Op::Yield => false,
            ref op if is_clock(op) => false,
            _ => true,
        };
        only_asks && inst.args.iter().all(|&arg| self.is_invariant(arg, this))
    }

    fn is_invariant(&self, value: Value, this: Loop) -> bool {
        is_expression_of(self.function, value, &|value| {
            self.defined_in[value].is_none_or(|home| !self.structure.loops.contains(this, home))
        })
    }
}

fn add_yield(function: &mut Function, wait: &Wait) {
    let graph = function.graph();
    let mut b = Builder::new(function, wait.latch);
    b.location = wait.location;
    let first_trips = match wait.budget {
        Budget::None => {
            b.push(Op::Yield, Type::VOID, &[]);
            return;
        }
        Budget::Trips(trips) => trips,
        Budget::BetweenGroups => USUAL_TRIPS,
    };
    let left = b.function.add_param(wait.header, Type::I32);
    let [first_trips, usual_trips] = [first_trips, USUAL_TRIPS].map(|n| b.int(Type::I32, n));
    for (source, index) in edit::incoming(b.function, &graph, wait.header) {
        b.function[source].terminator.edges_mut()[index].args.push(first_trips);
    }

    let mut args = b.function[wait.latch].terminator.edges()[0].args.clone();
    let mut repeat_with = |b: &mut Builder, trips: Value| {
        *args.last_mut().expect("the budget was just added") = trips;
        b.jump(wait.header, &args);
    };
    let (left, zero) = (b.binary_imm(BinaryOp::Sub, left, 1), b.int(Type::I32, 0));
    let goes_on = b.push_with(Op::IntCmp(IntCmp::Ne), Type::I1, &[left, zero], Flags::LIKELY);
    let spent = b.function.add_block();
    b.continue_if(goes_on, spent);
    repeat_with(&mut b, left);
    b.block = spent;
    if let Budget::BetweenGroups = wait.budget {
        let context = b.query(Query::HostContext);
        b.push_with(Op::CallHost(HOST_YIELD.into()), Type::VOID, &[context], Flags::ISOLATED);
    } else {
        b.push(Op::Yield, Type::VOID, &[]);
    }
    repeat_with(&mut b, usual_trips);
}
