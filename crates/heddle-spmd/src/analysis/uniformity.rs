//! Finds the shape of every value, and which work-items reach each block together.
//!
//! The analysis walks a normalized function just as vector code will run it. At a *divergent*
//! branch the lanes of the first edge run while the others wait. They cannot jump out of that
//! scope, so they are *parked* at their label instead. A label where lanes are parked *gathers*
//! them: lanes arrive there by different edges or on different trips of a loop, so its parameters
//! are varying. At any other label all lanes arrive at once, and shapes survive.

use heddle_ir::{Block, Edge, EntitySet, Function, Op, SecondaryMap, Terminator, Value};

use super::{Scope, Shape, Structure};

/// Names a set of active lanes: blocks with equal names run for the same work-items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lanes(u32);

impl Lanes {
    /// Those that entered the function.
    pub const ALL: Lanes = Lanes(0);
}

pub struct Uniformity {
    /// Absent for constants, and for values that are only ever undefined.
    shapes: SecondaryMap<Value, Option<Shape>>,
    /// The instruction or branch condition at which a value stopped being affine.
    causes: SecondaryMap<Value, Option<Value>>,
    gathering: EntitySet<Block>,
    thinning: EntitySet<Block>,
    arriving: SecondaryMap<Block, Lanes>,
    lanes: SecondaryMap<Block, Lanes>,
    lanes_on_edges: SecondaryMap<Block, [Lanes; 2]>,
}

impl Uniformity {
    /// The function's parameters are uniform unless listed in `varying`.
    pub fn new(
        function: &Function,
        structure: &Structure,
        scope: Scope,
        varying: impl IntoIterator<Item = Value>,
    ) -> Uniformity {
        let mut found = Uniformity {
            shapes: SecondaryMap::new(),
            causes: SecondaryMap::new(),
            gathering: EntitySet::new(),
            thinning: EntitySet::new(),
            arriving: SecondaryMap::new(),
            lanes: SecondaryMap::new(),
            lanes_on_edges: SecondaryMap::new(),
        };
        function.params().iter().for_each(|&param| found.shapes[param] = Some(Shape::UNIFORM));
        varying.into_iter().for_each(|param| found.shapes[param] = Some(scope.varying()));
        let mut walk = Walk {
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
            walk.block(Function::ENTRY, Place { depth: 0, parked: None, lanes: Lanes::ALL });
        }
        walk.found
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.shapes[value].unwrap_or(Shape::UNIFORM)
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
    pub fn divergent_condition(&self, function: &Function, block: Block) -> Option<Value> {
        match function[block].terminator {
            Terminator::Branch(condition, _) if !self.shape(condition).is_uniform() => {
                Some(condition)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Place {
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

struct Walk<'a> {
    function: &'a Function,
    structure: &'a Structure,
    scope: Scope,
    found: Uniformity,
    depths: SecondaryMap<Block, u32>,
    /// The lanes that jump to each label, while all jumps agree.
    arrivals: SecondaryMap<Block, Option<Option<Lanes>>>,
    /// The first branch condition that parked lanes at each label.
    blames: SecondaryMap<Block, Option<Value>>,
    names: u32,
    changed: bool,
}

impl Walk<'_> {
    fn fresh_lanes(&mut self) -> Lanes {
        self.names += 1;
        Lanes(self.names)
    }

    fn lower(&mut self, value: Value, shape: Shape, cause: Option<Value>) -> bool {
        let old = self.found.shapes[value];
        let new = old.map_or(shape, |old| old.join(shape));
        self.found.shapes[value] = Some(new);
        if !new.is_affine() && self.found.causes[value].is_none() {
            self.found.causes[value] = cause;
        }
        old != Some(new)
    }

    fn block(&mut self, block: Block, place: Place) -> Exits {
        self.found.arriving[block] = place.lanes;
        if self.structure.loops.headed_by(block).is_none() {
            return self.body(block, place);
        }
        self.scoped(self.structure.after(block), place, &|walk, mut place| {
            if walk.found.thins(block) {
                place.lanes = walk.fresh_lanes();
            }
            let exits = walk.body(block, place);
            if exits.outermost_parked <= place.depth {
                walk.changed |= walk.found.thinning.insert(block);
            }
            exits
        })
    }

    fn body(&mut self, block: Block, place: Place) -> Exits {
        self.found.lanes[block] = place.lanes;
        for &value in &self.function[block].insts {
            let inst = &self.function[value];
            let shape = Shape::of(self.function, inst, self.scope, |arg| self.found.shape(arg));
            let inherited = inst.args.iter().find_map(|&arg| self.found.causes[arg]);
            self.lower(value, shape, inherited.or(Some(value)));
        }
        self.scoped(self.structure.follow(block), place, &|walk, place| {
            walk.terminator(block, place)
        })
    }

    /// Walks `inner` within the scopes of `labels`, and each label after its scope.
    fn scoped(
        &mut self,
        labels: &[Block],
        place: Place,
        inner: &dyn Fn(&mut Self, Place) -> Exits,
    ) -> Exits {
        let Some((&label, rest)) = labels.split_last() else { return inner(self, place) };
        let depth = place.depth + 1;
        self.depths[label] = depth;
        let parked = if self.found.gathers(label) {
            Some((depth, self.blames[label]))
        } else {
            place.parked
        };
        let exits = self.scoped(rest, Place { depth, parked, ..place }, inner);

        let lanes = match self.arrivals[label].flatten() {
            _ if exits.outermost >= depth => place.lanes,
            Some(lanes) if !self.found.gathers(label) => lanes,
            _ => self.fresh_lanes(),
        };
        exits.and(self.block(label, Place { lanes, ..place }))
    }

    fn terminator(&mut self, block: Block, place: Place) -> Exits {
        let edges = self.function[block].terminator.edges();
        if edges.is_empty() {
            return Exits { outermost: 0, ..Exits::NONE };
        }
        let Some(condition) = self.found.divergent_condition(self.function, block) else {
            return edges
                .iter()
                .fold(Exits::NONE, |all, edge| all.and(self.edge(block, edge, place)));
        };
        let [first, last] = self.structure.edge_order(block);
        let parked = Some((place.depth, Some(condition)));
        let lanes = [self.fresh_lanes(), self.fresh_lanes()];
        self.found.lanes_on_edges[block] = lanes;
        let exits = self.edge(block, &edges[first], Place { parked, lanes: lanes[first], ..place });
        exits.and(self.edge(block, &edges[last], Place { lanes: lanes[last], ..place }))
    }

    fn edge(&mut self, source: Block, edge: &Edge, place: Place) -> Exits {
        let target = edge.target;
        let params = &self.function[target].params;
        let is_back_edge = self.structure.is_back_edge(source, target);
        let to_label = !is_back_edge && self.structure.is_label(target);
        let depth = self.depths[target];
        if let Some((_, blame)) = place.parked.filter(|&(parked, _)| to_label && depth <= parked) {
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
            let agreed = self.arrivals[target].unwrap_or(Some(place.lanes));
            self.arrivals[target] = Some(agreed.filter(|&lanes| lanes == place.lanes));
            Exits { outermost: depth, ..Exits::NONE }
        } else {
            self.block(target, place)
        }
    }
}
