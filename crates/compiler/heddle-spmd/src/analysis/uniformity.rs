//! Finds the shape of every value, and which work-items reach each block together.
//!
//! The analysis walks a normalized function just as vector code will run it. At a *divergent*
//! branch the lanes of the first edge run while the others wait. They cannot jump out of that
//! scope, so they are *parked* at their label instead. A label where lanes are parked *gathers*
//! them: lanes arrive there by different edges or on different trips of a loop, so its parameters
//! are varying. At any other label all lanes arrive at once, and shapes survive.
//!
//! A plain load from one address gives one value, since a store between two work-items' loads
//! would be a race. That fails after an observation, as under a lock, unless the loads are made at
//! the same moment.

use heddle_ir::{Block, Edge, EntitySet, Function, Op, SecondaryMap, Space, Terminator, Value};

use super::{Scope, Shape, Structure, following, orderings};

/// Names a set of active lanes: blocks with equal names run for the same work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lanes(u32);

impl Lanes {
    /// Those that entered the function.
    pub const ALL: Lanes = Lanes(0);
    /// Those of a block that the analysis did not see.
    const UNKNOWN: Lanes = Lanes(u32::MAX);
}

pub struct Uniformity<'f> {
    function: &'f Function,
    scope: Scope,
    /// Absent for constants, and for values that the analysis did not see.
    shapes: SecondaryMap<Value, Option<Shape>>,
    /// The instruction or branch condition at which a value stopped being affine.
    causes: SecondaryMap<Value, Option<Value>>,
    gathering: EntitySet<Block>,
    thinning: EntitySet<Block>,
    arriving: SecondaryMap<Block, Lanes>,
    lanes: SecondaryMap<Block, Lanes>,
    lanes_on_edges: SecondaryMap<Block, [Lanes; 2]>,
}

impl<'f> Uniformity<'f> {
    /// The function's parameters are uniform unless listed in `varying`.
    pub(super) fn new(
        function: &'f Function,
        structure: &Structure,
        scope: Scope,
        varying: impl IntoIterator<Item = Value>,
    ) -> Uniformity<'f> {
        let mut found = Uniformity {
            function,
            scope,
            shapes: SecondaryMap::new(),
            causes: SecondaryMap::new(),
            gathering: EntitySet::new(),
            thinning: EntitySet::new(),
            arriving: SecondaryMap::with_default(Lanes::UNKNOWN),
            lanes: SecondaryMap::with_default(Lanes::UNKNOWN),
            lanes_on_edges: SecondaryMap::with_default([Lanes::UNKNOWN; 2]),
        };
        function.params().iter().for_each(|&param| found.shapes[param] = Some(Shape::UNIFORM));
        varying.into_iter().for_each(|param| found.shapes[param] = Some(scope.varying()));
        let after_observations = match scope.is_simultaneous {
            true => EntitySet::new(),
            false => following(function, &structure.graph, &orderings(function, &structure.graph)),
        };
        let mut walk = Walk {
            after_observations,
            undefined: EntitySet::new(),
            function,
            structure,
            scope,
            found,
            depths: SecondaryMap::new(),
            arrivals: SecondaryMap::new(),
            blames: SecondaryMap::new(),
            names: 0,
            changed: true,
        };
        while std::mem::take(&mut walk.changed) {
            walk.names = 0;
            walk.arrivals.clear();
            walk.block(Function::ENTRY, Cursor { depth: 0, parked: None, lanes: Lanes::ALL });
        }
        walk.found
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.shapes[value].unwrap_or_else(|| match self.function.values.get(value) {
            Some(inst) if inst.op.is_constant() => Shape::UNIFORM,
            _ => self.scope.varying(),
        })
    }

    pub fn cause(&self, value: Value) -> Option<Value> {
        self.causes[value]
    }

    pub fn gathers(&self, label: Block) -> bool {
        self.gathering.contains(label)
    }

    /// Whether lanes leave the loop of this header on different trips.
    pub fn thins(&self, header: Block) -> bool {
        self.thinning.contains(header)
    }

    /// The lanes that reach a block; for a loop's header, those that start the loop.
    pub fn arriving(&self, block: Block) -> Lanes {
        self.arriving[block]
    }

    /// The lanes that run a block.
    pub fn lanes(&self, block: Block) -> Lanes {
        self.lanes[block]
    }

    /// The lanes on each edge of a divergent branch.
    pub fn lanes_on_edges(&self, block: Block) -> [Lanes; 2] {
        self.lanes_on_edges[block]
    }

    /// The condition of the block's branch, if lanes may take it differently.
    pub fn divergent_condition(&self, block: Block) -> Option<Value> {
        match self.function[block].terminator {
            Terminator::Branch(condition, _) if !self.shape(condition).is_uniform() => {
                Some(condition)
            }
            _ => None,
        }
    }
}

/// Where the walk stands.
#[derive(Clone, Copy)]
struct Cursor {
    /// How many scopes are open.
    depth: u32,
    /// The innermost scope that lanes cannot jump out of, and the branch condition to blame.
    parked: Option<(u32, Option<Value>)>,
    lanes: Lanes,
}

/// How some code is left.
#[derive(Clone, Copy)]
struct Exits {
    /// The depth of the outermost scope that any lane leaves; the function itself is zero.
    outermost: u32,
    /// The depth of the outermost label at which lanes are parked.
    outermost_parked: u32,
}

impl Exits {
    const NONE: Exits = Exits { outermost: u32::MAX, outermost_parked: u32::MAX };

    fn and(self, other: Exits) -> Exits {
        Exits {
            outermost: self.outermost.min(other.outermost),
            outermost_parked: self.outermost_parked.min(other.outermost_parked),
        }
    }
}

struct Walk<'a, 'f> {
    function: &'f Function,
    structure: &'a Structure<'a>,
    scope: Scope,
    found: Uniformity<'f>,
    /// The instructions before which other work-items may have changed memory.
    after_observations: EntitySet<Value>,
    /// The parameters that have only been passed undefined values so far.
    undefined: EntitySet<Value>,
    depths: SecondaryMap<Block, u32>,
    /// The lanes that jump to each label, while all jumps agree.
    arrivals: SecondaryMap<Block, Option<Option<Lanes>>>,
    /// The first branch condition that parked lanes at each label.
    blames: SecondaryMap<Block, Option<Value>>,
    names: u32,
    changed: bool,
}

impl Walk<'_, '_> {
    fn fresh_lanes(&mut self) -> Lanes {
        self.names += 1;
        Lanes(self.names)
    }

    fn lower(&mut self, value: Value, shape: Shape, cause: Option<Value>) -> bool {
        let old = self.found.shapes[value];
        let was_undefined = self.undefined.remove(value);
        let new = old.filter(|_| !was_undefined).map_or(shape, |old| old.join(shape));
        self.found.shapes[value] = Some(new);
        if !new.is_affine() && self.found.causes[value].is_none() {
            self.found.causes[value] = cause;
        }
        old != Some(new)
    }

    fn block(&mut self, block: Block, cursor: Cursor) -> Exits {
        self.found.arriving[block] = cursor.lanes;
        if self.structure.loops.headed_by(block).is_none() {
            return self.body(block, cursor);
        }
        self.scoped(self.structure.after(block), cursor, &|walk, mut cursor| {
            if walk.found.thins(block) {
                cursor.lanes = walk.fresh_lanes();
            }
            let exits = walk.body(block, cursor);
            if exits.outermost_parked <= cursor.depth {
                walk.changed |= walk.found.thinning.insert(block);
            }
            exits
        })
    }

    fn body(&mut self, block: Block, cursor: Cursor) -> Exits {
        self.found.lanes[block] = cursor.lanes;
        for &param in &self.function[block].params {
            if self.found.shapes[param].is_none() {
                self.found.shapes[param] = Some(Shape::UNIFORM);
                self.undefined.insert(param);
            }
        }
        for &value in &self.function[block].insts {
            let inst = &self.function[value];
            let reads_changing_memory = self.after_observations.contains(value)
                && matches!(inst.op, Op::Load(access) if access.space != Space::Constant);
            let shape = match reads_changing_memory {
                true => self.scope.varying(),
                false => Shape::of(self.function, inst, self.scope, |arg| self.found.shape(arg)),
            };
            let inherited = inst.args.iter().find_map(|&arg| self.found.causes[arg]);
            self.lower(value, shape, inherited.or(Some(value)));
        }
        self.scoped(self.structure.follow(block), cursor, &|walk, cursor| {
            walk.terminator(block, cursor)
        })
    }

    /// Walks `inner` within the scopes of `labels`, and each label after its scope.
    fn scoped(
        &mut self,
        labels: &[Block],
        cursor: Cursor,
        inner: &dyn Fn(&mut Self, Cursor) -> Exits,
    ) -> Exits {
        let Some((&label, rest)) = labels.split_last() else { return inner(self, cursor) };
        let depth = cursor.depth + 1;
        self.depths[label] = depth;
        let parked = if self.found.gathers(label) {
            Some((depth, self.blames[label]))
        } else {
            cursor.parked
        };
        let exits = self.scoped(rest, Cursor { depth, parked, ..cursor }, inner);

        let lanes = match self.arrivals[label].flatten() {
            _ if exits.outermost >= depth => cursor.lanes,
            Some(lanes) if !self.found.gathers(label) => lanes,
            _ => self.fresh_lanes(),
        };
        exits.and(self.block(label, Cursor { lanes, ..cursor }))
    }

    fn terminator(&mut self, block: Block, cursor: Cursor) -> Exits {
        let edges = self.function[block].terminator.edges();
        if edges.is_empty() {
            return Exits { outermost: 0, ..Exits::NONE };
        }
        let Some(condition) = self.found.divergent_condition(block) else {
            return edges
                .iter()
                .fold(Exits::NONE, |all, edge| all.and(self.edge(block, edge, cursor)));
        };
        let [first, last] = self.structure.edge_order(block);
        let parked = Some((cursor.depth, Some(condition)));
        let lanes = [self.fresh_lanes(), self.fresh_lanes()];
        self.found.lanes_on_edges[block] = lanes;
        let exits =
            self.edge(block, &edges[first], Cursor { parked, lanes: lanes[first], ..cursor });
        exits.and(self.edge(block, &edges[last], Cursor { lanes: lanes[last], ..cursor }))
    }

    fn edge(&mut self, source: Block, edge: &Edge, cursor: Cursor) -> Exits {
        let target = edge.target;
        let params = &self.function[target].params;
        let is_back_edge = self.structure.is_back_edge(source, target);
        let to_label = !is_back_edge && self.structure.is_label(target);
        let depth = self.depths[target];
        if let Some((_, blame)) = cursor.parked.filter(|&(parked, _)| to_label && depth <= parked) {
            self.changed |= self.found.gathering.insert(target);
            self.blames[target] = self.blames[target].or(blame);
            for &param in params {
                self.changed |= self.lower(param, self.scope.varying(), blame);
            }
            return Exits { outermost: depth, outermost_parked: depth };
        }

        for (&param, &arg) in params.iter().zip(&edge.args) {
            if self.function[arg].op != Op::Undef {
                self.changed |= self.lower(param, self.found.shape(arg), self.found.causes[arg]);
            }
        }
        if is_back_edge {
            Exits::NONE
        } else if to_label {
            let agreed = self.arrivals[target].unwrap_or(Some(cursor.lanes));
            self.arrivals[target] = Some(agreed.filter(|&lanes| lanes == cursor.lanes));
            Exits { outermost: depth, ..Exits::NONE }
        } else {
            self.block(target, cursor)
        }
    }
}
