//! Checks that IR is well formed: its declarations, edges, dominance and types.
//!
//! It accepts work-item functions, group functions and every stage between them.

mod operands;
mod require;

use self::require::{Checked, require};
use crate::graph::Dominators;
use crate::text::Printer;
use crate::{
    Block, EntitySet, Function, GlobalData, Kernel, Module, Op, ParamKind, SecondaryMap,
    Terminator, Type, Value,
};

/// The first fault found.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("in `{symbol}`: {message}")]
pub struct VerifyError {
    /// The function or global that holds the fault.
    pub symbol: String,
    /// Names blocks and values as the function's listing does.
    pub message: String,
}

/// The message is all there is to see when a test unwraps.
impl std::fmt::Debug for VerifyError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

fn within(symbol: &str, checked: Checked) -> Result<(), VerifyError> {
    checked.map_err(|message| VerifyError { symbol: symbol.to_owned(), message })
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for global in module.globals.values() {
        within(&global.name, check_global(module, global))?;
    }
    for function in module.functions.values() {
        within(&function.name, check_function(Some(module), function))?;
    }
    for kernel in &module.kernels {
        let Some(function) = module.functions.get(kernel.function) else {
            return within(&kernel.function.to_string(), Err("no such function".to_owned()));
        };
        within(&function.name, check_kernel(kernel, function))?;
    }
    Ok(())
}

/// Checks all that can be told without the module.
pub fn verify_function(function: &Function) -> Result<(), VerifyError> {
    within(&function.name, check_function(None, function))
}

fn check_global(module: &Module, global: &GlobalData) -> Checked {
    require(global.align.is_power_of_two(), "the alignment is not a power of two")?;
    require(global.bytes.len() as u64 <= global.size, "the initial value is too long")?;
    global.relocations.iter().try_for_each(|pointer| {
        require(pointer.offset.saturating_add(8) <= global.size, "a pointer lies outside it")?;
        require(module.globals.is_valid(pointer.target), "a pointer names no global")
    })
}

fn check_kernel(kernel: &Kernel, function: &Function) -> Checked {
    require(function.result == Type::VOID, "a kernel returns nothing")?;
    require(kernel.warp_size.is_power_of_two() && kernel.warp_size <= 32, "bad warp size")?;
    require(kernel.params.len() == function.params().len(), "wrong number of kernel parameters")?;
    kernel.params.iter().zip(function.params()).try_for_each(|(param, &value)| {
        let ty = function[value].ty;
        let fits = match param.kind {
            ParamKind::Scalar => param.size >= ty.bytes(),
            ParamKind::Bytes | ParamKind::Local => ty == Type::PTR,
        };
        require(fits, "a kernel parameter does not fit its type")
    })
}

fn check_function(module: Option<&Module>, function: &Function) -> Checked {
    let targets_exist = |b| function.successors(b).all(|target| function.blocks.is_valid(target));
    require(function.blocks.keys().all(targets_exist), "an edge leads to no block")?;
    let aligned = function.slots.values().all(|slot| slot.align.is_power_of_two());
    require(aligned, "a slot's alignment is not a power of two")?;

    let graph = function.graph();
    let mut defined_in = SecondaryMap::<Value, Option<Block>>::new();
    for &block in graph.order() {
        let data = &function[block];
        for &value in data.params.iter().chain(&data.insts) {
            require(function.values.is_valid(value), "a block lists no value")?;
            if defined_in[value].replace(block).is_some() {
                return Err(format!("`{}` is listed twice", function[value].op));
            }
        }
    }

    let dominators = Dominators::new(&graph);
    let mut checker =
        Checker { module, function, dominators, defined_in, passed: EntitySet::new() };
    graph.order().iter().try_for_each(|&block| checker.check_block(block))
}

struct Checker<'a> {
    module: Option<&'a Module>,
    function: &'a Function,
    dominators: Dominators,
    /// The block that lists each value.
    defined_in: SecondaryMap<Value, Option<Block>>,
    /// The values defined so far, in reverse postorder.
    passed: EntitySet<Value>,
}

impl Checker<'_> {
    fn check_block(&mut self, block: Block) -> Checked {
        let (module, function) = (self.module, self.function);
        let locate = |fault: String, line: &dyn Fn(&Printer) -> String| {
            let printer = Printer::new(module, function);
            format!("{fault}, at `{}` in {}", line(&printer), printer.block(block))
        };
        for &param in &function[block].params {
            let is_param = function[param].op == Op::Param && function[param].ty != Type::VOID;
            require(is_param, "not a parameter").map_err(|e| locate(e, &|p| p.inst(param)))?;
            self.passed.insert(param);
        }
        for &value in &function[block].insts {
            self.check_inst(value, block).map_err(|e| locate(e, &|p| p.inst(value)))?;
            self.passed.insert(value);
        }
        self.check_terminator(block).map_err(|e| locate(e, &|p| p.terminator(block)))
    }

    fn check_inst(&self, value: Value, block: Block) -> Checked {
        let inst = &self.function[value];
        let types = inst.args.iter().map(|&arg| self.type_at_use(arg, block));
        let types = types.collect::<Result<Vec<Type>, String>>()?;
        operands::check(self.module, self.function, inst, &types).map_err(|fault| {
            let types: Vec<String> = types.iter().map(Type::to_string).collect();
            format!("{fault} (given {})", types.join(", "))
        })
    }

    fn check_terminator(&self, block: Block) -> Checked {
        let function = self.function;
        let terminator = &function[block].terminator;
        terminator.operands().try_for_each(|value| self.type_at_use(value, block).map(drop))?;
        let type_of = |value: &Value| function[*value].ty;
        for edge in terminator.edges() {
            require(edge.target != Function::ENTRY, "an edge leads to the entry")?;
            let params = function[edge.target].params.iter().map(type_of);
            require(params.eq(edge.args.iter().map(type_of)), "an edge does not fit its target")?;
        }
        match terminator {
            Terminator::Branch(condition, _) => {
                require(type_of(condition) == Type::I1, "the condition is not an i1")
            }
            Terminator::Return(value) => {
                let ty = value.as_ref().map_or(Type::VOID, type_of);
                require(ty == function.result, "the result has the wrong type")
            }
            _ => Ok(()),
        }
    }

    /// The type of an operand, if it may be used at this point.
    fn type_at_use(&self, value: Value, block: Block) -> Result<Type, String> {
        let inst = self.function.values.get(value).ok_or("an operand is no value")?;
        let ty = inst.ty;
        require(ty != Type::VOID, "an operand has no result")?;
        match (&inst.op, self.defined_in[value]) {
            (Op::Const(bits), _) => require(ty.wrap(*bits) == *bits, "a constant is too wide"),
            (Op::ConstLanes(lanes), _) => {
                let fits = lanes.iter().all(|&bits| ty.wrap(bits) == bits);
                require(
                    fits && lanes.len() == ty.lanes as usize,
                    "a constant does not fit its type",
                )
            }
            (Op::Undef, _) => Ok(()),
            (_, None) => Err("an operand is in no reachable block".to_owned()),
            (_, Some(home))
                if self.passed.contains(value) && self.dominators.dominates(home, block) =>
            {
                Ok(())
            }
            _ => {
                let name = Printer::new(self.module, self.function).operand(value, None);
                Err(format!("{name} does not dominate its use"))
            }
        }?;
        Ok(ty)
    }
}
