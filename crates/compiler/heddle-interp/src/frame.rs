//! The state of one call: its values, its slots and how far it has come.

use std::ops::Range;

use heddle_ir::graph::{Dominators, Graph, Loop, Loops};
use heddle_ir::{Block, Edge, EntitySet, Function, Op, PrimaryMap, SecondaryMap, Slot, Value, Var};
use smallvec::SmallVec;

use crate::Bits;
use crate::arithmetic::wrap;
use crate::object::Object;

/// The lanes of one value, or of several in a row.
pub type LaneBits = SmallVec<[Bits; 16]>;

/// What all calls of a function share.
pub struct Prepared<'a> {
    pub function: &'a Function,
    graph: Graph,
    loops: Loops,
    /// Where the lanes of each value lie among the registers.
    places: SecondaryMap<Value, Range<usize>>,
    constants: Vec<Value>,
    register_count: usize,
    /// The values that are an operand of something.
    pub used: EntitySet<Value>,
}

impl<'a> Prepared<'a> {
    pub fn new(function: &'a Function) -> Prepared<'a> {
        let graph = function.graph();
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let is_constant = |&value: &Value| function[value].op.is_constant();
        let mut used = EntitySet::new();
        for block in graph.order().iter().map(|&block| &function[block]) {
            used.extend(block.insts.iter().flat_map(|&inst| &function[inst].args).copied());
            used.extend(block.terminator.operands());
        }
        let constants = function.values.keys().filter(is_constant);
        let constants: Vec<Value> = constants.filter(|&value| used.contains(value)).collect();
        let blocks = graph.order().iter().map(|&block| &function[block]);
        let defined = blocks.flat_map(|block| block.params.iter().chain(&block.insts));
        let mut places = SecondaryMap::new();
        let mut register_count = 0;
        for &value in constants.iter().chain(defined) {
            let start = register_count;
            register_count += function[value].ty.lanes as usize;
            places[value] = start..register_count;
        }
        Prepared { function, graph, loops, places, constants, register_count, used }
    }
}

pub struct Frame<'a> {
    pub code: &'a Prepared<'a>,
    registers: Vec<Bits>,
    pub slots: PrimaryMap<Slot, Object>,
    pub vars: SecondaryMap<Var, LaneBits>,
    pub block: Block,
    /// The index of the next instruction in the block.
    pub next: usize,
    /// The loops around the block, outermost first, and how often each has been repeated.
    trips: Vec<(Loop, u64)>,
    /// Whether this call, or one around it, has the flag `ISOLATED`.
    pub is_isolated: bool,
}

impl<'a> Frame<'a> {
    pub fn new(code: &'a Prepared<'a>, arguments: &[Bits], junk: Bits) -> Frame<'a> {
        let function = code.function;
        let slots =
            function.slots.values().map(|slot| Object::new(slot.size, slot.align, junk as u8));
        let mut frame = Frame {
            code,
            registers: vec![0; code.register_count],
            slots: slots.collect(),
            vars: SecondaryMap::new(),
            block: Function::ENTRY,
            next: 0,
            trips: Vec::new(),
            is_isolated: false,
        };
        for &value in &code.constants {
            let lanes = frame.lanes_mut(value);
            match &function[value].op {
                Op::Const(bits) => lanes.fill((*bits).into()),
                Op::ConstLanes(bits) => {
                    lanes.iter_mut().zip(bits.iter()).for_each(|(lane, &bits)| *lane = bits.into())
                }
                _ => lanes.fill(wrap(function[value].ty, junk)),
            }
        }
        for (var, &ty) in &function.vars {
            frame.vars[var] = LaneBits::from_elem(wrap(ty, junk), ty.lanes as usize);
        }
        frame.assign(function.params(), arguments);
        frame
    }

    pub fn lanes(&self, value: Value) -> &[Bits] {
        &self.registers[self.code.places[value].clone()]
    }

    pub fn lanes_mut(&mut self, value: Value) -> &mut [Bits] {
        &mut self.registers[self.code.places[value].clone()]
    }

    /// One lane of a vector. A scalar stands for every lane.
    pub fn lane(&self, value: Value, lane: usize) -> Bits {
        match self.lanes(value) {
            [scalar] => *scalar,
            lanes => lanes[lane],
        }
    }

    pub fn gather(&self, values: &[Value]) -> LaneBits {
        let mut all = LaneBits::new();
        values.iter().for_each(|&value| all.extend_from_slice(self.lanes(value)));
        all
    }

    fn assign(&mut self, values: &[Value], mut lanes: &[Bits]) {
        for &value in values {
            let target = self.lanes_mut(value);
            let (own, rest) = lanes.split_at(target.len());
            target.copy_from_slice(own);
            lanes = rest;
        }
    }

    /// The instruction that comes next, unless the terminator does.
    pub fn pending(&self) -> Option<Value> {
        self.code.function[self.block].insts.get(self.next).copied()
    }

    /// Moves along an edge, and tells whether it led back.
    pub fn follow(&mut self, edge: &Edge) -> bool {
        let Prepared { function, graph, loops, .. } = self.code;
        let arguments = self.gather(&edge.args);
        self.assign(&function[edge.target].params, &arguments);

        while self.trips.last().is_some_and(|&(around, _)| !loops.contains(around, edge.target)) {
            self.trips.pop();
        }
        match (loops.headed_by(edge.target), self.trips.last_mut()) {
            (Some(headed), Some((around, trips))) if headed == *around => *trips += 1,
            (Some(headed), _) => self.trips.push((headed, 0)),
            (None, _) => {}
        }
        let leads_back = graph.rank(edge.target) <= graph.rank(self.block);
        (self.block, self.next) = (edge.target, 0);
        leads_back
    }

    /// Orders the lanes of a warp by how far they have come: by trip within a loop, and by
    /// place within a trip.
    pub fn progress(&self) -> impl Iterator<Item = u64> {
        let rank = |block| u64::from(self.code.graph.rank(block));
        let of_loop =
            move |&(around, trips): &(Loop, u64)| [rank(self.code.loops.all[around].header), trips];
        self.trips.iter().flat_map(of_loop).chain([rank(self.block), self.next as u64])
    }
}
