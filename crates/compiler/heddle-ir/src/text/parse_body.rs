//! Parses one function.

use std::collections::BTreeMap;

use super::implied_type;
use super::lexer::{Line, Parsed};
use super::mnemonic::parse_op;
use super::spelling::{parse_flag, parse_lane, parse_type};
use super::symbols::Symbols;
use crate::{
    Args, Block, Edge, Flags, Function, Inst, Location, Op, SlotData, SourceFile, Terminator, Type,
    Value,
};

/// Reads the rest of the header, and the lines up to the closing brace.
pub fn parse_function<'a>(
    symbols: &Symbols,
    header: &mut Line<'a>,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Parsed<Function> {
    let mut parser = Parser {
        symbols,
        function: Function::new(header.symbol()?, &[], Type::VOID),
        values: Names(BTreeMap::new()),
        blocks: Names(BTreeMap::new()),
        open_block: None,
    };
    header.expect("(")?;
    parser.params(header, Function::ENTRY)?;
    if header.eat("->") {
        parser.function.result = header.read("a type", parse_type)?;
    }
    parser.function.location = location(header)?;
    header.expect("{")?;

    for mut line in lines {
        if let Some(block) = parser.open_block {
            parser.statement(&mut line, block)?;
        } else if !parser.blocks.0.is_empty() && line.eat("}") {
            line.finish()?;
            parser.values.check_defined()?;
            parser.blocks.check_defined()?;
            return Ok(parser.function);
        } else {
            parser.declaration_or_label(&mut line)?;
        }
        line.finish()?;
    }
    Err(header.error("this function is not closed"))
}

/// Each name's handle and, until it is defined, the line that first used it.
struct Names<'a, H>(BTreeMap<&'a str, (H, Option<Line<'a>>)>);

impl<'a, H: Copy> Names<'a, H> {
    fn mention(&mut self, line: &mut Line<'a>, make: impl FnOnce() -> H) -> Parsed<H> {
        let name = line.word("a name")?;
        Ok(self.0.entry(name).or_insert_with(|| (make(), Some(*line))).0)
    }

    fn define(&mut self, line: &mut Line<'a>, make: impl FnOnce() -> H) -> Parsed<H> {
        let name = line.peek();
        let handle = self.mention(line, make)?;
        match self.0.insert(name, (handle, None)) {
            Some((_, None)) => Err(line.error(format!("`{name}` is defined twice"))),
            _ => Ok(handle),
        }
    }

    fn check_defined(&self) -> Parsed<()> {
        match self.0.iter().find_map(|(name, (_, used))| Some((name, (*used)?))) {
            Some((name, line)) => Err(line.error(format!("`{name}` is not defined"))),
            None => Ok(()),
        }
    }
}

struct Parser<'a, 's> {
    symbols: &'s Symbols,
    function: Function,
    values: Names<'a, Value>,
    blocks: Names<'a, Block>,
    /// The block that still lacks its terminator.
    open_block: Option<Block>,
}

impl<'a> Parser<'a, '_> {
    fn declaration_or_label(&mut self, line: &mut Line<'a>) -> Parsed<()> {
        let function = &mut self.function;
        if line.eat(&function.slots.next_key().to_string()) {
            line.expect("=")?;
            let (size, align) = (line.number_after("size")?, line.number_after("align")?);
            function.slots.push(SlotData { size, align });
        } else if line.eat(&function.vars.next_key().to_string()) {
            line.expect("=")?;
            function.vars.push(line.read("a type", parse_type)?);
        } else {
            let is_entry = self.blocks.0.is_empty();
            let make = || if is_entry { Function::ENTRY } else { function.add_block() };
            let block = self.blocks.define(line, make)?;
            if !is_entry && line.eat("(") {
                self.params(line, block)?;
            }
            line.expect(":")?;
            self.open_block = Some(block);
        }
        Ok(())
    }

    fn params(&mut self, line: &mut Line<'a>, block: Block) -> Parsed<()> {
        self.function[block].params = line.list(")", |line| {
            let (param, ty) = self.definition(line)?;
            self.function[param] = Inst { flags: flags(line), ..Inst::new(Op::Param, ty, &[]) };
            Ok(param)
        })?;
        Ok(())
    }

    /// `name: type`.
    fn definition(&mut self, line: &mut Line<'a>) -> Parsed<(Value, Type)> {
        let value = self.values.define(line, || placeholder(&mut self.function))?;
        line.expect(":")?;
        Ok((value, line.read("a type", parse_type)?))
    }

    fn statement(&mut self, line: &mut Line<'a>, block: Block) -> Parsed<()> {
        let mut ahead = *line;
        let (value, ty) = if ahead.word("a name").is_ok() && ahead.eat(":") {
            if ahead.is_done() {
                return Err(line.error("the block before this one has no terminator"));
            }
            let defined = self.definition(line)?;
            line.expect("=")?;
            defined
        } else if let Some(terminator) = self.terminator(line)? {
            self.function[block].terminator = terminator;
            self.open_block = None;
            return Ok(());
        } else {
            (placeholder(&mut self.function), Type::VOID)
        };
        self.function[value] = self.inst(line, ty)?;
        self.function[block].insts.push(value);
        Ok(())
    }

    fn inst(&mut self, line: &mut Line<'a>, ty: Type) -> Parsed<Inst> {
        let op = if line.eat("call") {
            Op::Call(self.symbols.function(line)?)
        } else if line.eat("global_addr") {
            Op::GlobalAddr(self.symbols.global(line)?)
        } else if line.eat("call_host") {
            Op::CallHost(line.symbol()?.into())
        } else if line.eat("math") {
            Op::Math(line.symbol()?.into())
        } else {
            line.read("an operation or a terminator", parse_op)?
        };
        let flags = flags(line);
        let mut args = Args::new();
        while !line.is_done() && line.peek() != "at" {
            if !args.is_empty() {
                line.expect(",")?;
            }
            args.push(self.operand(line, implied_type(&op, ty, args.len()))?);
        }
        Ok(Inst { op, ty, args, flags, location: location(line)? })
    }

    fn terminator(&mut self, line: &mut Line<'a>) -> Parsed<Option<Terminator>> {
        Ok(Some(if line.eat("jump") {
            Terminator::Jump(self.edge(line)?)
        } else if line.eat("branch") {
            let condition = self.operand(line, Some(Type::I1))?;
            let mut next_edge = || line.expect(",").and_then(|()| self.edge(line));
            Terminator::Branch(condition, [next_edge()?, next_edge()?])
        } else if line.eat("return") {
            let result = Some(self.function.result);
            Terminator::Return((!line.is_done()).then(|| self.operand(line, result)).transpose()?)
        } else if line.eat("resume") {
            Terminator::Resume(line.number()?, self.passed_values(line)?)
        } else if line.eat("stop") {
            Terminator::Stop
        } else {
            return Ok(None);
        }))
    }

    fn edge(&mut self, line: &mut Line<'a>) -> Parsed<Edge> {
        let target = self.blocks.mention(line, || self.function.add_block())?;
        Ok(Edge { target, args: self.passed_values(line)? })
    }

    fn passed_values(&mut self, line: &mut Line<'a>) -> Parsed<Args> {
        if !line.eat("(") {
            return Ok(Args::new());
        }
        Ok(line.list(")", |line| self.operand(line, None))?.into())
    }

    fn operand(&mut self, line: &mut Line<'a>, implied: Option<Type>) -> Parsed<Value> {
        let first = line.peek();
        let is_name = first.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if is_name && !matches!(first, "true" | "false" | "undef") {
            return self.values.mention(line, || placeholder(&mut self.function));
        }
        let lanes =
            line.eat("[").then(|| line.list("]", |line| line.word("a lane"))).transpose()?;
        if lanes.is_none() {
            line.word("an operand")?;
        }
        let ty = match implied {
            _ if line.eat(":") => line.read("a type", parse_type)?,
            Some(ty) => ty,
            None => return Err(line.error("this constant needs a type, as in `1:i32`")),
        };
        let lane = |word| {
            parse_lane(ty, word).ok_or_else(|| line.error(format!("`{word}` is not of type {ty}")))
        };
        let op = match lanes {
            Some(lanes) => Op::ConstLanes(lanes.into_iter().map(lane).collect::<Parsed<_>>()?),
            None if first == "undef" => Op::Undef,
            None => Op::Const(lane(first)?),
        };
        Ok(self.function.intern(op, ty))
    }
}

/// A value whose definition is filled in later.
fn placeholder(function: &mut Function) -> Value {
    function.values.push(Inst::new(Op::Param, Type::VOID, &[]))
}

fn flags(line: &mut Line) -> Flags {
    std::iter::from_fn(|| line.read("a flag", parse_flag).ok()).collect()
}

fn location(line: &mut Line) -> Parsed<Option<Location>> {
    if !line.eat("at") {
        return Ok(None);
    }
    let file = SourceFile::from_u32(line.number::<u16>()?.into());
    Ok(Some(Location { file, line: line.number_after(":")?, column: line.number_after(":")? }))
}
