//! Prints modules and functions, those that would not verify included.

use std::fmt::{self, Write};

use super::implied_type;
use super::lexer::is_word_char;
use super::spelling::{flag_words, spell_lane};
use crate::graph::Graph;
use crate::{
    Block, Edge, FuncId, Function, Global, GlobalData, Kernel, Location, Module, Op, SecondaryMap,
    Terminator, Type, Value,
};

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut declarations = String::new();
        for (file, path) in self.files.iter().filter(|_| !f.alternate()) {
            writeln!(declarations, "{file} = {}", quoted(path))?;
        }
        for global in self.globals.values() {
            write_global(&mut declarations, self, global)?;
        }
        for kernel in &self.kernels {
            writeln!(declarations, "{}", kernel_line(self, kernel))?;
        }
        f.write_str(&declarations)?;
        for (index, function) in self.functions.values().enumerate() {
            if index > 0 || !declarations.is_empty() {
                writeln!(f)?;
            }
            Printer::new(Some(self), function).fmt(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Printer::new(None, self).fmt(f)
    }
}

fn write_global(out: &mut String, module: &Module, global: &GlobalData) -> fmt::Result {
    let GlobalData { name, space, size, align, bytes, relocations } = global;
    write!(out, "global {} {space} size {size} align {align}", symbol(name))?;
    if !bytes.is_empty() {
        out.push_str(" bytes ");
        bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}"))?;
    }
    for pointer in relocations {
        let target = global_name(module, pointer.target);
        write!(out, " pointer {} {target} {}", pointer.offset, pointer.addend)?;
    }
    writeln!(out)
}

fn kernel_line(module: &Module, kernel: &Kernel) -> String {
    let name = function_name(module, kernel.function);
    let params = list(kernel.params.iter().map(|p| format!("{} {} {}", p.kind, p.offset, p.size)));
    let language = if kernel.language == crate::Language::Cuda { " cuda" } else { "" };
    format!("kernel {name}({params}) warp {}{language}", kernel.warp_size)
}

/// A function or global goes by its name where that is unique, and else by its handle.
fn function_name(module: &Module, id: FuncId) -> String {
    let name = module.functions.get(id).map(|function| &function.name);
    unique_symbol(name, module.functions.values().map(|f| &f.name)).unwrap_or(id.to_string())
}

fn global_name(module: &Module, id: Global) -> String {
    let name = module.globals.get(id).map(|global| &global.name);
    unique_symbol(name, module.globals.values().map(|g| &g.name)).unwrap_or(id.to_string())
}

fn unique_symbol<'a>(
    name: Option<&String>,
    all: impl Iterator<Item = &'a String>,
) -> Option<String> {
    let name = name?;
    (all.filter(|other| *other == name).count() == 1).then(|| symbol(name))
}

pub fn symbol(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(is_word_char);
    format!("@{}", if is_word { name.to_owned() } else { quoted(name) })
}

fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\0'..' ' => format!("\\{:02x}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Spells the parts of one function under the numbers that they get in its listing.
pub struct Printer<'a> {
    module: Option<&'a Module>,
    function: &'a Function,
    graph: Graph,
    numbers: SecondaryMap<Value, Option<u32>>,
}

impl<'a> Printer<'a> {
    pub fn new(module: Option<&'a Module>, function: &'a Function) -> Printer<'a> {
        let graph = function.graph();
        let mut numbers = SecondaryMap::new();
        let blocks = graph.order().iter().map(|&block| &function[block]);
        let defined = blocks.flat_map(|block| block.params.iter().chain(&block.insts));
        for (number, &value) in (0..).zip(defined.filter(|&&v| function[v].ty != Type::VOID)) {
            numbers[value] = Some(number);
        }
        Printer { module, function, graph, numbers }
    }

    pub fn block(&self, block: Block) -> String {
        format!("b{}", self.graph.rank(block))
    }

    pub fn operand(&self, value: Value, implied: Option<Type>) -> String {
        if let Some(number) = self.numbers[value] {
            return format!("v{number}");
        }
        let Some(inst) = self.function.values.get(value) else { return format!("?{value}") };
        let text = match &inst.op {
            Op::Const(bits) => spell_lane(inst.ty, *bits),
            Op::ConstLanes(lanes) => {
                format!("[{}]", list(lanes.iter().map(|&bits| spell_lane(inst.ty, bits))))
            }
            Op::Undef => "undef".to_owned(),
            op => return format!("?{value}<{op}>"),
        };
        if implied == Some(inst.ty) { text } else { format!("{text}:{}", inst.ty) }
    }

    fn typed_operands(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.operand(value, None)))
    }

    fn params(&self, block: Block) -> String {
        list(self.function[block].params.iter().map(|&param| {
            let inst = &self.function[param];
            let mut words = vec![format!("{}: {}", self.operand(param, None), inst.ty)];
            words.extend(flag_words(inst.flags).map(str::to_owned));
            words.join(" ")
        }))
    }

    pub fn inst(&self, value: Value) -> String {
        let inst = &self.function[value];
        let mut words = Vec::new();
        if inst.ty != Type::VOID {
            words.push(format!("{}: {} =", self.operand(value, None), inst.ty));
        }
        words.push(match (&inst.op, self.module) {
            (Op::Call(id), Some(module)) => format!("call {}", function_name(module, *id)),
            (Op::GlobalAddr(id), Some(module)) => {
                format!("global_addr {}", global_name(module, *id))
            }
            (op, _) => op.to_string(),
        });
        words.extend(flag_words(inst.flags).map(str::to_owned));
        if !inst.args.is_empty() {
            let operand = |(i, &arg)| self.operand(arg, implied_type(&inst.op, inst.ty, i));
            words.push(list(inst.args.iter().enumerate().map(operand)));
        }
        words.join(" ")
    }

    fn edge(&self, edge: &Edge) -> String {
        match edge.args.as_slice() {
            [] => self.block(edge.target),
            args => format!("{}({})", self.block(edge.target), self.typed_operands(args)),
        }
    }

    pub fn terminator(&self, block: Block) -> String {
        match &self.function[block].terminator {
            Terminator::Jump(edge) => format!("jump {}", self.edge(edge)),
            Terminator::Branch(condition, [yes, no]) => {
                let condition = self.operand(*condition, Some(Type::I1));
                format!("branch {condition}, {}, {}", self.edge(yes), self.edge(no))
            }
            Terminator::Return(None) => "return".to_owned(),
            Terminator::Return(Some(value)) => {
                format!("return {}", self.operand(*value, Some(self.function.result)))
            }
            Terminator::Resume(region, args) => {
                format!("resume {region}({})", self.typed_operands(args))
            }
            Terminator::Stop => "stop".to_owned(),
        }
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let function = self.function;
        let with_locations = !f.alternate();
        let place = |location: Option<Location>| match location.filter(|_| with_locations) {
            Some(at) => format!("  at {}:{}:{}", at.file.as_u32(), at.line, at.column),
            None => String::new(),
        };
        write!(f, "function {}({})", symbol(&function.name), self.params(Function::ENTRY))?;
        if function.result != Type::VOID {
            write!(f, " -> {}", function.result)?;
        }
        writeln!(f, "{} {{", place(function.location))?;
        for (slot, data) in &function.slots {
            writeln!(f, "    {slot} = size {} align {}", data.size, data.align)?;
        }
        for (var, ty) in &function.vars {
            writeln!(f, "    {var} = {ty}")?;
        }
        for &block in self.graph.order() {
            if block == Function::ENTRY || function[block].params.is_empty() {
                writeln!(f, "{}:", self.block(block))?;
            } else {
                writeln!(f, "{}({}):", self.block(block), self.params(block))?;
            }
            for &inst in &function[block].insts {
                writeln!(f, "    {}{}", self.inst(inst), place(function[inst].location))?;
            }
            writeln!(f, "    {}", self.terminator(block))?;
        }
        writeln!(f, "}}")
    }
}
