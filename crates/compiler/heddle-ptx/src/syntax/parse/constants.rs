//! Literals and constant expressions.

use crate::limits::MAX_DEPTH;
use crate::syntax::instruction::Operand;
use crate::syntax::lex::{Tokens, is_number};
use crate::{Error, Result};

/// The operators of constant expressions, from those that bind least.
const OPERATORS: &[&[&str]] = &[&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/"]];

/// A number, or a register with a minus sign.
pub fn constant(t: &mut Tokens) -> Result<Operand> {
    expression(t, 0, 0)
}

pub fn integer(t: &mut Tokens) -> Result<i64> {
    match constant(t)? {
        Operand::Integer(value) => Ok(value),
        other => Err(other.misplaced()),
    }
}

/// The distance that may follow a name, as in `+8` or `+-4`.
pub fn distance(t: &mut Tokens) -> Result<i64> {
    if matches!(t.peek(), "+" | "-") { integer(t) } else { Ok(0) }
}

/// One literal that fits the type.
pub fn count<T: TryFrom<u64>>(t: &mut Tokens) -> Result<T> {
    let value = match literal(t.peek()) {
        Some(Operand::Integer(value)) => T::try_from(value as u64).ok(),
        _ => None,
    };
    value.inspect(|_| _ = t.take()).ok_or_else(|| t.stuck())
}

/// Refuses one more level of nesting where there are too many.
pub fn check_depth(depth: usize) -> Result {
    match depth < MAX_DEPTH {
        true => Ok(()),
        false => Err(Error::Limit(MAX_DEPTH as u64, "levels of nesting")),
    }
}

fn literal(word: &str) -> Option<Operand> {
    if !is_number(word) {
        return (word == "WARP_SZ").then_some(Operand::Integer(32));
    }
    let word = word.to_ascii_lowercase();
    let bits = |digits: &str, radix| u64::from_str_radix(digits.trim_end_matches('u'), radix).ok();
    Some(match word.split_at_checked(2) {
        Some(("0f", digits)) => Operand::Single(bits(digits, 16)?.try_into().ok()?),
        Some(("0d", digits)) => Operand::Double(f64::from_bits(bits(digits, 16)?)),
        Some(("0x", digits)) => Operand::Integer(bits(digits, 16)? as i64),
        Some(("0b", digits)) => Operand::Integer(bits(digits, 2)? as i64),
        _ if word.contains(['.', 'e']) => Operand::Double(word.parse().ok()?),
        _ => Operand::Integer(bits(&word, if word.starts_with('0') { 8 } else { 10 })? as i64),
    })
}

/// An expression with the `OPERATORS` from `level` on.
fn expression(t: &mut Tokens, level: usize, depth: usize) -> Result<Operand> {
    let Some(operators) = OPERATORS.get(level) else { return factor(t, depth) };
    let mut left = expression(t, level + 1, depth)?;
    while let Some(sign) = t.take_if(|token| operators.contains(&token)) {
        let right = expression(t, level + 1, depth)?;
        left = evaluate(sign, left, right).ok_or_else(|| Error::Syntax(sign.into()))?;
    }
    Ok(left)
}

fn factor(t: &mut Tokens, depth: usize) -> Result<Operand> {
    let Some(sign) = t.take_if(|token| ["(", "+", "-", "~"].contains(&token)) else {
        return literal(t.peek()).inspect(|_| _ = t.take()).ok_or_else(|| t.stuck());
    };
    check_depth(depth)?;
    if sign == "(" {
        let inner = expression(t, 0, depth + 1)?;
        return t.expect(")").map(|()| inner);
    }
    if sign == "-"
        && let Some(name) = t.accept_name()
    {
        return Ok(Operand::Negated(name));
    }
    match (sign, factor(t, depth + 1)?) {
        ("+", number) => Ok(number),
        ("~", Operand::Integer(value)) => Ok(Operand::Integer(!value)),
        ("-", Operand::Integer(value)) => Ok(Operand::Integer(value.wrapping_neg())),
        ("-", Operand::Single(bits)) => Ok(Operand::Single(bits ^ 1 << 31)),
        ("-", Operand::Double(value)) => Ok(Operand::Double(-value)),
        _ => Err(Error::Syntax(sign.into())),
    }
}

fn evaluate(sign: &str, left: Operand, right: Operand) -> Option<Operand> {
    let (Operand::Integer(a), Operand::Integer(b)) = (left, right) else { return None };
    Some(Operand::Integer(match sign {
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        // The rest would depend on whether a literal is unsigned, which is not kept.
        _ if a < 0 || b < 0 => return None,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        _ => a.checked_div(b)?,
    }))
}
