//! What the instrumenter must know of a function's values.

use heddle_ir::{CastOp, EntitySet, Function, Op, SecondaryMap, Type, Value};

pub struct Survey {
    /// The values that each block parameter receives.
    incoming: SecondaryMap<Value, Vec<Value>>,
    bases: SecondaryMap<Value, Option<Value>>,
    /// The values that some effect or branch depends on.
    pub needed: EntitySet<Value>,
    /// The values that a compare-and-exchange expects. A stale one only costs another attempt.
    pub guesses: EntitySet<Value>,
}

impl Survey {
    pub fn new(function: &Function) -> Survey {
        let graph = function.graph();
        let blocks = || graph.order().iter().map(|&block| &function[block]);
        let insts = || blocks().flat_map(|block| block.insts.iter().copied());
        let mut survey = Survey {
            incoming: SecondaryMap::new(),
            bases: SecondaryMap::new(),
            needed: EntitySet::new(),
            guesses: EntitySet::new(),
        };
        for edge in blocks().flat_map(|block| block.terminator.edges()) {
            for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                survey.incoming[param].push(arg);
            }
        }

        let effects = insts().filter(|&value| function[value].op.has_effect());
        let steering = blocks().flat_map(|block| block.terminator.own_operands().iter().copied());
        survey.needed = survey.trace_back(effects.chain(steering), |value| &function[value].args);

        let exchanges =
            insts().filter(|&value| matches!(function[value].op, Op::CompareExchange(_)));
        survey.guesses =
            survey.trace_back(exchanges.map(|value| function[value].args[1]), |value| {
                if function[value].op == Op::Cast(CastOp::Bitcast) {
                    &function[value].args
                } else {
                    &[]
                }
            });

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
