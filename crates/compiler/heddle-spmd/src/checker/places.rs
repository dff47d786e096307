//! Reads from a stage's code where it finds its inputs, and what it leaves where.

use heddle_ir::{Block, CastOp, Function, Op, Query, Space, Terminator, Value, Var};

use crate::layout::Layout;
use crate::stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A variable of the group function.
    Variable(Var),
    /// An array in the group's memory with an element for each work-item, by its range of bytes.
    Array { start: i64, end: i64 },
}

impl Place {
    pub fn is_per_item(self) -> bool {
        matches!(self, Place::Array { .. })
    }

    fn overlaps(self, other: Place) -> bool {
        match (self, other) {
            (Place::Array { start, end }, Place::Array { start: from, end: to }) => {
                start < to && from < end
            }
            _ => self == other,
        }
    }
}

pub struct Places<'s> {
    function: &'s Function,
    /// The block that was the region's entry.
    body: Block,
    /// Where each parameter of the region comes from.
    pub inputs: Vec<Place>,
    /// Each write to a place, in the order of its block.
    writes: Vec<(Block, Place, Value)>,
}

impl<'s> Places<'s> {
    pub fn of(stage: &'s Stage, layout: &Layout) -> Result<Places<'s>, String> {
        let function = &stage.function;
        let Terminator::Jump(entry) = &function[Function::ENTRY].terminator else {
            return Err(format!("`{}` does not start by fetching its inputs", function.name));
        };
        let source = |&input: &Value| {
            let variable = function.params().iter().position(|&param| param == input);
            let variable = variable.map(|index| Place::Variable(stage.inputs[index]));
            let load = if let Op::IntCmp(_) = function[input].op {
                function[input].args[0]
            } else {
                input
            };
            let place = variable.or_else(|| array(function, load, layout));
            place.ok_or_else(|| format!("an input of `{}` comes from nowhere", function.name))
        };
        let inputs = entry.args.iter().map(source).collect::<Result<_, _>>()?;

        let mut writes = Vec::new();
        for &block in function.graph().order() {
            for &inst in &function[block].insts {
                let place = match function[inst].op {
                    Op::Set(var) => stage.outputs[var].map(Place::Variable),
                    Op::Store(_) => array(function, inst, layout),
                    _ => None,
                };
                if let (Some(place), Some(&value)) = (place, function[inst].args.last()) {
                    writes.push((block, place, value));
                }
            }
        }
        Ok(Places { function, body: entry.target, inputs, writes })
    }

    pub fn writes_to(&self, place: Place) -> bool {
        self.writes.iter().any(|&(_, written, _)| written.overlaps(place))
    }

    /// The value that a place holds on every path through an exit of the region.
    fn contents(&self, exit: Block, place: Place) -> Option<Value> {
        let exit = if exit == Function::ENTRY { self.body } else { exit };
        let mut writes = self.writes.iter().filter(|&&(_, written, _)| written.overlaps(place));
        if let Some(&(_, written, value)) = writes.clone().rfind(|&&(block, ..)| block == exit) {
            return (written == place).then_some(value);
        }
        // What another exit writes, no path to this one has.
        let is_kept = writes.all(|&(block, ..)| self.function.successors(block).next().is_none());
        let index = self.inputs.iter().position(|&input| input == place).filter(|_| is_kept)?;
        Some(self.function[self.body].params[index])
    }

    /// Whether what a place holds is a value, or the byte that stands for it.
    pub fn holds(&self, exit: Block, place: Place, value: Value) -> bool {
        let function = self.function;
        self.contents(exit, place).is_some_and(|held| {
            let is_widened =
                function[held].op == Op::Cast(CastOp::ZExt) && function[held].args[0] == value;
            let is_same_constant =
                function.bits_of(value).is_some_and(|it| function.bits_of(held) == Some(it));
            held == value || is_widened || is_same_constant
        })
    }
}

/// The array that a load or a store reaches, if each work-item reaches its own element.
fn array(function: &Function, access: Value, layout: &Layout) -> Option<Place> {
    let inst = &function[access];
    inst.op.access().filter(|access| access.space == Space::Private)?;
    let bytes = i64::from(inst.args.get(1).map_or(inst.ty, |&stored| function[stored].ty).bytes());
    let offset_at = |position| offset_in_group_memory(function, inst.args[0], position, 12);
    let (start, [width, height, _]) = (offset_at([0; 3])?, layout.extent.map(i64::from));
    let steps = [([1, 0, 0], 1), ([0, 1, 0], width), ([0, 0, 1], width * height)];
    let is_own = steps.into_iter().zip(layout.extent).all(|((position, index), extent)| {
        extent == 1 || offset_at(position) == Some(start + index * bytes)
    });
    is_own.then(|| Place::Array { start, end: start + i64::from(layout.volume()) * bytes })
}

/// Evaluates a sum of products for one position, taking the group's memory to start at zero.
fn offset_in_group_memory(
    function: &Function,
    value: Value,
    position: [i64; 3],
    depth: u32,
) -> Option<i64> {
    use heddle_ir::BinaryOp::{Add, Mul};
    let inst = &function[value];
    let operand = |index: usize| {
        offset_in_group_memory(function, inst.args[index], position, depth.checked_sub(1)?)
    };
    match inst.op {
        Op::Query(Query::GroupMemory) => Some(0),
        Op::Query(Query::Position(axis, _)) => Some(position[usize::from(axis)]),
        Op::Offset(scale) => operand(0)?.checked_add(operand(1)?.checked_mul(scale)?),
        Op::Binary(Add) => operand(0)?.checked_add(operand(1)?),
        Op::Binary(Mul) => operand(0)?.checked_mul(operand(1)?),
        _ => function.signed_of(value).filter(|_| inst.ty.is_int()),
    }
}
