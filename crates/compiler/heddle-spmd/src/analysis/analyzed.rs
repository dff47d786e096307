//! Bundles the analyses that most passes ask together.

use std::cell::OnceCell;

use heddle_ir::{Block, Function, SecondaryMap, Value};

use super::{Scope, Shape, Structure, Uniformity};

/// A normalized function with its analyses for one scope.
pub struct Analyzed<'f> {
    pub function: &'f Function,
    pub structure: Structure<'f>,
    pub uniformity: Uniformity<'f>,
    uses: OnceCell<SecondaryMap<Value, u32>>,
}

impl<'f> Analyzed<'f> {
    /// Takes the function's parameters to be uniform.
    pub fn new(function: &'f Function, scope: Scope) -> Analyzed<'f> {
        Analyzed::with_varying(function, scope, [])
    }

    /// Takes the function's parameters to be uniform, but for those listed.
    pub fn with_varying(
        function: &'f Function,
        scope: Scope,
        varying: impl IntoIterator<Item = Value>,
    ) -> Analyzed<'f> {
        let structure = Structure::new(function);
        let uniformity = Uniformity::new(function, &structure, scope, varying);
        Analyzed { function, structure, uniformity, uses: OnceCell::new() }
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.uniformity.shape(value)
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.structure.graph.order().iter().copied()
    }

    pub fn insts(&self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(|block| self.function[block].insts.iter().copied())
    }

    /// How often a value is an operand.
    pub fn uses(&self, value: Value) -> u32 {
        let count = || {
            let mut uses = SecondaryMap::new();
            let ends = self.blocks().flat_map(|block| self.function[block].terminator.operands());
            let operands = self.insts().flat_map(|inst| self.function[inst].args.iter().copied());
            operands.chain(ends).for_each(|operand| uses[operand] += 1);
            uses
        };
        self.uses.get_or_init(count)[value]
    }

    pub fn divergent_condition(&self, block: Block) -> Option<Value> {
        self.uniformity.divergent_condition(block)
    }
}
