//! What the instrumenter must know of a function's values.

use heddle_ir::graph::Dominators;
use heddle_ir::{
    BinaryOp, CastOp, EntitySet, Function, IntCmp, Op, SecondaryMap, Space, Type, Value,
};

use super::notes::Notes;

#[derive(Default)]
pub struct Survey {
    pub notes: Notes,
    /// The values that each block parameter receives.
    pub incoming: SecondaryMap<Value, Vec<Value>>,
    bases: SecondaryMap<Value, Option<Value>>,
    /// The values that some effect or branch depends on.
    pub needed: EntitySet<Value>,
    /// The values that a compare-and-exchange expects. A stale one only costs another attempt.
    pub guesses: EntitySet<Value>,
    /// The reads whose results tell how far other work-items have come.
    pub tested: EntitySet<Value>,
}

impl Survey {
    pub fn new(function: &Function, notes: Notes) -> Survey {
        let graph = function.graph();
        let blocks = || graph.order().iter().map(|&block| &function[block]);
        let insts = || blocks().flat_map(|block| block.insts.iter().copied());
        let mut survey = Survey { notes, ..Survey::default() };
        for edge in blocks().flat_map(|block| block.terminator.edges()) {
            for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                survey.incoming[param].push(arg);
            }
        }

        let effects = insts().filter(|&value| function[value].op.has_effect());
        let steering = blocks().flat_map(|block| block.terminator.own_operands().iter().copied());
        survey.needed = survey.trace_back(effects.chain(steering), |value| &function[value].args);

        survey.guesses = survey.find_guesses(function);
        survey.tested = survey.find_tested(function);

        let defined = blocks().flat_map(|block| block.params.iter().chain(&block.insts));
        let pointers: Vec<Value> =
            defined.copied().filter(|&v| function[v].ty == Type::PTR).collect();
        while pointers
            .iter()
            .fold(false, |changed, &value| survey.update_base(function, value) | changed)
        {}
        survey
    }

    /// The pointer from which this one was computed by offsets, on every path.
    pub fn base(&self, pointer: Value) -> Value {
        self.bases[pointer].unwrap_or(pointer)
    }

    /// Whether a load is known to read neither local nor private memory.
    pub fn is_global(&self, function: &Function, load: Value) -> bool {
        let space = function[load].op.access().map(|access| access.space);
        matches!(space, Some(Space::Global | Space::Constant))
    }

    fn find_guesses(&self, function: &Function) -> EntitySet<Value> {
        let insts = function.insts();
        let exchanges = insts.iter().filter(|&&v| matches!(function[v].op, Op::CompareExchange(_)));
        let expected = exchanges.map(|&exchange| function[exchange].args[1]);
        let mut guesses = self.trace_back(expected.clone(), |value| match function[value].op {
            Op::Cast(CastOp::Bitcast) => &function[value].args,
            _ => &[],
        });
        // A guess that is read as a struct is then packed into a word.
        let packed = self.trace_back(expected, |value| match function[value].op {
            Op::Cast(_) | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Shl) => {
                &function[value].args
            }
            _ => &[],
        });
        guesses.extend(packed.iter().filter(|&value| {
            matches!(function[value].op, Op::Load(_))
                && self.notes.may_be_unset(function[value].args[0])
        }));
        if guesses.iter().next().is_none() {
            return guesses;
        }
        // In `while (*p < x) cmpxchg(p, *p, x)` the first read is as much a guess as the second.
        let graph = function.graph();
        let dominators = Dominators::new(&graph);
        let mut loads = Vec::new();
        for &block in graph.order() {
            for &load in &function[block].insts {
                if !matches!(function[load].op, Op::Load(_)) {
                    continue;
                }
                let address = self.notes.noted_address(function, function[load].args[0]);
                if guesses.contains(load) {
                    for &(earlier, earlier_address, earlier_block) in &loads {
                        if earlier_address == address && dominators.dominates(earlier_block, block)
                        {
                            guesses.insert(earlier);
                        }
                    }
                }
                loads.push((load, address, block));
            }
        }
        guesses
    }

    /// An atomic load counts if its result reaches any comparison. An atomic update counts only
    /// with a test for equality, as in `ticket == n - 1`, since other tests mostly guard an index.
    /// A store to local memory counts as a comparison, which its reader may make.
    fn find_tested(&self, function: &Function) -> EntitySet<Value> {
        let insts = function.insts();
        let compared_by = |counts: fn(IntCmp) -> bool| {
            let operands = insts.iter().flat_map(|&value| match function[value].op {
                Op::IntCmp(test) if counts(test) => &function[value].args[..],
                Op::Store(access) if access.space == Space::Local => &function[value].args[1..],
                _ => &[],
            });
            self.trace_back(operands.copied(), |value| match function[value].op {
                Op::Binary(_) | Op::Cast(_) | Op::Select | Op::Warp(..) => &function[value].args,
                _ => &[],
            })
        };
        let compared = compared_by(|_| true);
        let equated = compared_by(|test| matches!(test, IntCmp::Eq | IntCmp::Ne));
        let mut tested = EntitySet::new();
        tested.extend(insts.iter().copied().filter(|&value| match function[value].op {
            Op::Load(access) => !access.is_plain() && compared.contains(value),
            Op::Atomic(..) => equated.contains(value),
            _ => false,
        }));
        tested
    }

    /// All values reached from `starts` through block parameters and `operands`.
    fn trace_back<'f>(
        &self,
        starts: impl Iterator<Item = Value>,
        operands: impl Fn(Value) -> &'f [Value],
    ) -> EntitySet<Value> {
        let (mut found, mut pending) = (EntitySet::new(), starts.collect::<Vec<_>>());
        while let Some(value) = pending.pop() {
            if found.insert(value) {
                pending.extend(operands(value).iter().chain(&self.incoming[value]));
            }
        }
        found
    }

    /// A pointer whose sources disagree becomes its own base for good.
    fn update_base(&mut self, function: &Function, value: Value) -> bool {
        let sources = match function[value].op {
            _ if self.bases[value] == Some(value) => return false,
            Op::Offset(_) => &function[value].args[..1],
            Op::Select => &function[value].args[1..],
            _ => &self.incoming[value][..],
        };
        let base_of = |&source: &Value| {
            if function[source].op.is_constant() { Some(source) } else { self.bases[source] }
        };
        let mut bases = sources.iter().filter_map(base_of);
        let first = bases.next().unwrap_or(value);
        let base = Some(if bases.all(|other| other == first) { first } else { value });
        std::mem::replace(&mut self.bases[value], base) != base
    }
}
