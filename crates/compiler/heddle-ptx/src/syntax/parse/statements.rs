//! What stands in the body of a function, or in an `asm` statement.

use super::constants::{check_depth, constant, count, distance, integer};
use super::variables::{declaration, linkage, parameters};
use crate::Result;
use crate::syntax::instruction::{Instruction, Operand};
use crate::syntax::lex::{Tokens, is_number};
use crate::syntax::tree::{Action, Location, Signature, Statement};
use crate::syntax::words::Opcode;

/// What follows a function's opening brace, up to the one that closes it.
pub fn body(t: &mut Tokens) -> Result<Vec<Statement>> {
    let (mut statements, mut depth) = (Vec::new(), 0);
    while depth > 0 || !t.accept("}") {
        statement(t, &mut depth, &mut statements)?;
    }
    Ok(statements)
}

/// The braces of a fragment need not match.
pub fn fragment(t: &mut Tokens) -> Result<Vec<Statement>> {
    let (mut statements, mut depth) = (Vec::new(), 0);
    while !t.is_at_end() {
        statement(t, &mut depth, &mut statements)?;
    }
    Ok(statements)
}

fn statement(t: &mut Tokens, depth: &mut usize, statements: &mut Vec<Statement>) -> Result {
    if let Some(name) = t.accept_name() {
        let line = t.line;
        let action = match t.accept(":") {
            true => labelled(t, name)?,
            false => Action::Execute(None, instruction(t, name)?),
        };
        statements.push(Statement { line, action });
    } else if t.accept("@") {
        let (line, guard, name) = (t.line, operand(t)?, t.name()?);
        let action = Action::Execute(Some(guard), instruction(t, name)?);
        statements.push(Statement { line, action });
    } else if t.accept("{") {
        check_depth(*depth)?;
        *depth += 1;
        statements.push(Statement { line: t.line, action: Action::Open });
    } else if t.accept("}") {
        *depth = depth.saturating_sub(1);
        statements.push(Statement { line: t.line, action: Action::Close });
    } else if t.accept(".loc") {
        statements.push(Statement { line: t.line, action: Action::Locate(location(t)?) });
    } else if t.accept(".pragma") {
        pragma(t)?;
    } else if !t.accept(";") {
        let linkage = linkage(t);
        statements.extend(declaration(t, linkage)?.into_iter().map(Statement::declaring));
    }
    Ok(())
}

/// These only tune NVIDIA's assembler.
pub fn pragma(t: &mut Tokens) -> Result {
    t.list(";", Tokens::string).map(drop)
}

fn labelled(t: &mut Tokens, name: String) -> Result<Action> {
    if t.accept(".branchtargets") || t.accept(".calltargets") {
        return Ok(Action::Targets(name, t.list(";", Tokens::name)?));
    }
    if !t.accept(".callprototype") {
        return Ok(Action::Label(name));
    }
    let results = parameters(t)?;
    t.expect("_")?;
    let params = parameters(t)?;
    t.accept(".noreturn");
    Ok(Action::Prototype(name, Signature { results, params }))
}

/// Of code that was inlined, the innermost place is kept.
fn location(t: &mut Tokens) -> Result<Location> {
    let place = |t: &mut Tokens| -> Result<Location> {
        Ok(Location { file: count(t)?, line: count(t)?, column: count(t)? })
    };
    let location = place(t)?;
    while t.accept(",") {
        if t.accept("function_name") {
            t.take();
            distance(t)?;
        } else {
            t.expect("inlined_at")?;
            place(t)?;
        }
    }
    Ok(location)
}

fn instruction(t: &mut Tokens, mut name: String) -> Result<Instruction> {
    while let Some(word) = t.take_if(|token| token.starts_with('.')) {
        name += word;
    }
    let mut instruction = Instruction::named(name)?;
    let is_call = instruction.opcode == Opcode::Call;
    instruction.operands = t.list(";", |t| match is_call && t.accept("(") {
        true => t.list(")", scalar).map(Operand::List),
        false => operand(t),
    })?;
    Ok(instruction)
}

fn operand(t: &mut Tokens) -> Result<Operand> {
    if t.accept("{") {
        return Ok(Operand::Vector(t.list("}", scalar)?));
    }
    if t.accept("!") {
        return Ok(Operand::Not(t.name()?));
    }
    if t.accept("[") {
        let address = address(t)?;
        return t.expect("]").map(|()| address);
    }
    match scalar(t)? {
        Operand::Name(name) if t.accept("|") => Ok(Operand::Pair(name, t.name()?)),
        Operand::Name(name) if t.accept("[") => {
            let index = integer(t)?;
            t.expect("]").map(|()| Operand::Element(name, index))
        }
        Operand::Name(name) if t.peek() == "+" => Ok(Operand::Moved(name, distance(t)?)),
        other => Ok(other),
    }
}

fn scalar(t: &mut Tokens) -> Result<Operand> {
    t.accept_name().map_or_else(|| constant(t), |name| Ok(Operand::Name(name)))
}

fn address(t: &mut Tokens) -> Result<Operand> {
    if is_number(t.peek()) {
        return Ok(Operand::Address(String::new(), integer(t)?));
    }
    let name = t.name()?;
    if !t.accept(",") {
        return Ok(Operand::Address(name, distance(t)?));
    }
    let coordinates = if t.accept("{") { t.list("}", scalar)? } else { vec![scalar(t)?] };
    Ok(Operand::Texel(name, coordinates))
}
