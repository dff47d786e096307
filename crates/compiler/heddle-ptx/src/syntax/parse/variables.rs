//! Declarations of registers, parameters and variables.

use super::constants::{check_depth, count};
use super::initializers::initializer;
use crate::limits::{MAX_PARAMETER_BYTES, MAX_REGISTERS, MAX_VARIABLE_BYTES};
use crate::syntax::lex::Tokens;
use crate::syntax::types::Type;
use crate::syntax::variable::{Linkage, Storage, Variable};
use crate::{Error, Result};

pub fn linkage(t: &mut Tokens) -> Linkage {
    use Linkage::*;
    let all = [(".visible", Visible), (".extern", Extern), (".weak", Weak), (".common", Weak)];
    t.accept_from(&all).unwrap_or(Internal)
}

/// One or more variables of one kind, and the semicolon after them.
pub fn declaration(t: &mut Tokens, linkage: Linkage) -> Result<Vec<Variable>> {
    let kind = Variable { linkage, ..kind(t)? };
    t.list(";", |t| declarator(t, kind.clone()))
}

/// A list in parentheses, which may be left out.
pub fn parameters(t: &mut Tokens) -> Result<Vec<Variable>> {
    if !t.accept("(") {
        return Ok(Vec::new());
    }
    t.list(")", |t| {
        let kind = kind(t)?;
        let param = declarator(t, kind)?;
        if !matches!(param.storage, Storage::Register | Storage::Param) || param.count.is_some() {
            return Err(param.fault("is not that of a parameter"));
        }
        Ok(param)
    })
}

/// The error for the next token: an unsupported directive, or else bad syntax.
pub fn unknown_directive(t: &mut Tokens) -> Error {
    match t.take_if(|token| token.starts_with('.')) {
        Some(directive) => Error::Directive(directive.into()),
        None => t.stuck(),
    }
}

/// What comes before the name.
fn kind(t: &mut Tokens) -> Result<Variable> {
    let storage = t.accept_from(&Storage::SPELLINGS).ok_or_else(|| unknown_directive(t))?;
    let (mut ty, mut length, mut align) = (None, 1, 1u64);
    let (mut is_pointer, mut is_managed, mut is_reference) = (false, false, false);
    while t.peek().starts_with('.') {
        if t.accept(".align") {
            // After `.ptr` it describes what is pointed to.
            let stated = count(t)?;
            align = if is_pointer { align } else { stated };
        } else if t.accept(".ptr") {
            is_pointer = true;
            t.accept_from(&Storage::SPELLINGS);
        } else if t.accept(".attribute") {
            is_managed = true;
            ["(", ".managed", ")"].into_iter().try_for_each(|token| t.expect(token))?;
        } else if t.accept(".texref") || t.accept(".surfref") {
            (ty, is_pointer, is_reference) = (Some(Type::U64), false, true);
        } else if let Some(stated) = t.accept_from(&[(".v2", 2), (".v4", 4)]) {
            length = stated;
        } else {
            let is_held = |ty: &Type| ty.bits >= 8 || *ty == Type::PRED && storage.is_register();
            let stated = Type::from_ptx(&t.peek()[1..]).filter(|it| is_held(it) && ty.is_none());
            ty = Some(stated.ok_or_else(|| unknown_directive(t))?);
            t.take();
        }
    }
    let ty = ty.ok_or_else(|| t.stuck())?;
    if !align.is_power_of_two() || align > MAX_PARAMETER_BYTES {
        return Err(Error::Directive(format!(".align {align}")));
    }
    Ok(Variable {
        line: t.line,
        name: String::new(),
        count: None,
        linkage: Linkage::Internal,
        // A launch finds the images whose handles lie in constant memory.
        storage: if is_reference && storage == Storage::Global {
            Storage::Constant
        } else {
            storage
        },
        ty,
        length,
        elements: None,
        align: align.max((ty.bytes() * length).into()),
        is_pointer: is_pointer && ty.bits == 64,
        is_managed,
        is_reference,
        contents: Vec::new(),
    })
}

/// The name, and what follows it.
fn declarator(t: &mut Tokens, kind: Variable) -> Result<Variable> {
    let mut variable = Variable { name: t.new_name()?, line: t.line, ..kind };
    if t.accept("<") {
        variable.count = count::<u64>(t)?.try_into().ok().filter(|&count| count <= MAX_REGISTERS);
        variable.count.ok_or(Error::Limit(MAX_REGISTERS.into(), "registers of one name"))?;
        return t.expect(">").map(|()| variable);
    }
    let mut extents = Vec::new();
    while t.accept("[") {
        check_depth(extents.len())?;
        extents.push(if extents.is_empty() && t.peek() == "]" { 0 } else { count(t)? });
        t.expect("]")?;
    }
    measure(&mut variable, &extents)?;
    if t.accept("=") {
        let has_contents = matches!(variable.storage, Storage::Global | Storage::Constant);
        if !has_contents || variable.linkage == Linkage::Extern {
            return Err(variable.fault("cannot have an initial value"));
        }
        let rows = initializer(t, &mut variable, &extents)?;
        if let [open @ 0, ..] = &mut extents[..] {
            *open = rows;
            measure(&mut variable, &extents)?;
        }
    }
    match variable.elements {
        Some(_) if variable.storage.is_register() => {
            Err(variable.fault("is an array of registers"))
        }
        Some(0) if variable.storage == Storage::Local => Err(variable.fault("needs a size")),
        _ => Ok(variable),
    }
}

/// Gives an array its number of elements.
fn measure(variable: &mut Variable, extents: &[u64]) -> Result {
    let (limit, what) = match variable.storage {
        Storage::Param => (MAX_PARAMETER_BYTES, "bytes in a parameter"),
        _ => (MAX_VARIABLE_BYTES, "bytes in a variable"),
    };
    // The rows of an open array must keep to the limit too.
    let element = u64::from(variable.ty.bytes() * variable.length);
    if extents.iter().fold(element, |bytes, &extent| bytes.saturating_mul(extent.max(1))) > limit {
        return Err(Error::Limit(limit, what));
    }
    variable.elements = extents.iter().copied().reduce(|all, extent| all * extent);
    Ok(())
}
