//! Makes a function of each region: a copy of all that its cut reaches without crossing another.
//!
//! A region ends by naming the region that comes next, so no shape of control flow is a special
//! case. It has one exit for each such region. Its parameters are the values that are live at its
//! cut, except for the cheap ones, which it recomputes.

mod live;

use heddle_ir::graph::{Graph, reach};
use heddle_ir::{
    Block, Builder, Function, Location, Op, SecondaryMap, Terminator, Type, Value, Var,
};
use rustc_hash::FxHashMap;

use self::live::{Estimates, Live};
use super::place_cuts::Cuts;
use super::tidy;
use crate::analysis::{Scope, defining_blocks};
use crate::edit::{self, Copier};

pub struct Regions {
    /// The function that was cut.
    pub source: Function,
    /// The first is the function's entry, and has its parameters.
    pub all: Vec<Region>,
    /// As in `Cuts`.
    pub are_aligned: bool,
}

impl Regions {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.all.iter().map(|region| &region.function)
    }
}

pub struct Region {
    /// Normalized.
    pub function: Function,
    /// The blocks of the source that it holds, its start first.
    pub blocks: Graph,
    /// What each parameter stands for.
    pub live: Vec<LiveValue>,
}

#[derive(Clone, Copy)]
pub struct LiveValue {
    /// The value in the source.
    pub original: Value,
    /// Whether each work-item computes it only once, before any cut.
    pub is_fixed: bool,
    pub location: Option<Location>,
}

/// Takes a normalized function. The instructions that cause the cuts are left out.
pub fn form_regions(mut function: Function, cuts: &Cuts, scope: Scope) -> Regions {
    let estimates = (!cuts.at.is_empty()).then(|| Estimates::new(&function, cuts, scope));
    edit::remove_trivial_params(&mut function, |_| true);
    let graph = function.graph();
    let defined_in = defining_blocks(&function, &graph);
    let live = estimates.map(|it| Live::new(&function, &graph, &defined_in, cuts, &it));

    let mut insides = FxHashMap::default();
    let used = reach([Function::ENTRY], |start| {
        let inside = blocks_of_region(&function, cuts, start);
        let targets = inside.order().iter().flat_map(|&block| function.successors(block));
        let next: Vec<Block> = targets.filter(|&target| stops_at(cuts, start, target)).collect();
        insides.insert(start, inside);
        next
    });
    let starts = || graph.order().iter().copied().filter(|&block| used.contains(block));
    let former = Former {
        function: &function,
        graph: &graph,
        cuts,
        defined_in,
        numbers: starts().zip(0..).collect(),
        live: live.unwrap_or_default(),
    };
    let all = starts().filter_map(|start| insides.remove(&start)).map(|it| former.region(it));
    Regions { all: all.collect(), are_aligned: cuts.are_aligned, source: function }
}

/// Each block that leaves a region, with the region that it names, or zero for the end.
pub fn exits(region: &Function) -> Vec<(Block, u32)> {
    let exit = |&block: &Block| match region[block].terminator {
        Terminator::Resume(next, _) => Some((block, next)),
        Terminator::Return(_) | Terminator::Stop => Some((block, 0)),
        _ => None,
    };
    region.graph().order().iter().filter_map(exit).collect()
}

/// Whether the region that begins at `start` ends on reaching `block`.
fn stops_at(cuts: &Cuts, start: Block, block: Block) -> bool {
    cuts.at.contains(block) && !(cuts.optional.contains(block) && cuts.direct.contains(start))
}

fn blocks_of_region(function: &Function, cuts: &Cuts, start: Block) -> Graph {
    Graph::new(function.blocks.len(), start, |block| {
        function.successors(block).filter(move |&target| !stops_at(cuts, start, target))
    })
}

struct Former<'a> {
    function: &'a Function,
    graph: &'a Graph,
    cuts: &'a Cuts,
    defined_in: SecondaryMap<Value, Option<Block>>,
    /// The number of the region that begins at each cut.
    numbers: FxHashMap<Block, u32>,
    live: Live,
}

/// A region under construction.
struct Draft<'a> {
    start: Block,
    copier: Copier<'a>,
    /// In a loop, a value may both come in and be computed anew. A variable joins the two. These
    /// are in ascending order.
    joined: Vec<(Value, Var)>,
    /// The exit for each region that comes next.
    exits: FxHashMap<u32, Block>,
}

impl Former<'_> {
    fn region(&self, inside: Graph) -> Region {
        let (source, start) = (self.function, inside.order()[0]);
        let (passed, recomputed) = (&self.live.passed[start], &self.live.recomputed[start]);
        let inputs: Vec<Value> = source[start].params.iter().chain(passed).copied().collect();
        let types: Vec<Type> = inputs.iter().map(|&value| source[value].ty).collect();
        let mut function = Function::new(self.name(start), &types, Type::VOID);
        function.location = self.first_location(start);
        function.vars = source.vars.clone();

        let mut copier = Copier::new(source);
        copier.values.extend(inputs.iter().copied().zip(function.params().iter().copied()));
        let mut b = Builder::new(&mut function, Function::ENTRY);
        let mut joined = Vec::new();
        for &value in passed.iter().chain(recomputed) {
            let copy = copier.recompute(&mut b, value);
            if self.defined_in[value].is_some_and(|home| inside.contains(home)) {
                let var = b.function.vars.push(source[value].ty);
                b.set(var, copy);
                joined.push((value, var));
            }
        }
        joined.sort();

        copier.blocks.insert(start, Function::ENTRY);
        for &block in &inside.order()[1..] {
            copier.declare(b.function, block);
        }
        let mut draft = Draft { start, copier, joined, exits: FxHashMap::default() };
        for &block in inside.order() {
            b.block = draft.copier.blocks[&block];
            self.copy_instructions(&mut b, &mut draft, block);
            self.copy_terminator(&mut b, &mut draft, block);
        }
        edit::promote(&mut function, source.vars.next_key());
        tidy(&mut function);

        let describe = |&original: &Value| LiveValue {
            original,
            is_fixed: self.defined_in[original] == Some(Function::ENTRY),
            location: self.location_of(original),
        };
        Region { function, blocks: inside, live: inputs.iter().map(describe).collect() }
    }

    fn copy_instructions(&self, b: &mut Builder, draft: &mut Draft, block: Block) {
        let source = self.function;
        for &(value, var) in &draft.joined {
            if let Some(index) = source[block].params.iter().position(|&param| param == value) {
                b.set(var, b.function[b.block].params[index]);
            }
            draft.copier.values.insert(value, b.get(var));
        }
        for &inst in &source[block].insts {
            if self.cuts.causes.contains(inst) {
                continue;
            }
            let copy = draft.copier.inst(b, inst);
            if let Ok(index) = draft.joined.binary_search_by_key(&inst, |&(value, _)| value) {
                b.set(draft.joined[index].1, copy);
            }
        }
    }

    fn copy_terminator(&self, b: &mut Builder, draft: &mut Draft, block: Block) {
        let mut terminator = draft.copier.terminator(b.function, block);
        for (edge, target) in terminator.edges_mut().iter_mut().zip(self.function.successors(block))
        {
            if !stops_at(self.cuts, draft.start, target) {
                continue;
            }
            let passed = self.live.passed[target].iter();
            edge.args.extend(passed.map(|&value| draft.copier.value(b.function, value)));
            let number = self.numbers[&target];
            edge.target = *draft.exits.entry(number).or_insert_with(|| {
                let exit = b.function.add_block();
                let args =
                    edge.args.iter().map(|&arg| b.function.add_param(exit, b.function[arg].ty));
                b.function[exit].terminator = Terminator::Resume(number, args.collect());
                exit
            });
        }
        b.terminate(terminator);
    }

    fn name(&self, start: Block) -> String {
        format!("{}.region{}", self.function.name, self.numbers[&start])
    }

    /// Where the first work after a cut stands in the source.
    fn first_location(&self, start: Block) -> Option<Location> {
        let function = self.function;
        let blocks =
            std::iter::successors(Some(start), |&block| function.successors(block).next()).take(8);
        let first = blocks
            .flat_map(|block| &function[block].insts)
            .find_map(|&inst| function[inst].location);
        first.filter(|_| start != Function::ENTRY).or(function.location)
    }

    /// A parameter has no place in the source, so it borrows that of a value passed to it.
    fn location_of(&self, value: Value) -> Option<Location> {
        let function = self.function;
        if function[value].op != Op::Param {
            return function[value].location;
        }
        let home = self.defined_in[value]?;
        let index = function[home].params.iter().position(|&param| param == value)?;
        let edges = self
            .graph
            .predecessors(home)
            .iter()
            .flat_map(|&from| function[from].terminator.edges());
        edges
            .filter(|edge| edge.target == home)
            .find_map(|edge| function[edge.args[index]].location)
    }
}
