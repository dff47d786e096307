//! Calls, and how parameters and results travel.
//!
//! A scalar travels as an integer of its width, whatever its type, since PTX lets a caller and its
//! callee differ in that. The clean-up converts where the other side is not from PTX.

use std::rc::Rc;

use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::Uni;
use crate::syntax::{Instruction, Operand, Signature, Storage, Type, Variable};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub enum Passing {
    Scalar(Type),
    /// A parameter is a pointer to so many bytes, and a result is an array of words.
    Memory {
        bytes: u64,
        align: u64,
    },
}

impl Passing {
    pub fn of(variable: &Variable) -> Passing {
        match variable.is_scalar() {
            true => Passing::Scalar(variable.ty),
            false => Passing::Memory { bytes: variable.bytes(), align: variable.align },
        }
    }

    pub fn as_parameter(self) -> String {
        match self {
            Passing::Scalar(ty) => Type::unsigned(ty.bits).to_string(),
            Passing::Memory { bytes, align } => format!("ptr byval([{bytes} x i8]) align {align}"),
        }
    }

    pub fn as_result(self) -> String {
        let Passing::Memory { bytes, align } = self else { return self.as_parameter() };
        let word = 1 << (bytes | align | 8).trailing_zeros();
        format!("[{} x i{}]", bytes / word, 8 * word)
    }

    fn bytes(self) -> u64 {
        match self {
            Passing::Scalar(ty) => ty.bytes().into(),
            Passing::Memory { bytes, .. } => bytes,
        }
    }

    /// The address of a `.param` variable that stands for it, or nothing if a register does.
    fn place(self, e: &Emitter, i: &Instruction, operand: &Operand) -> Result<Option<Value>> {
        let object = if let Operand::Name(name) = operand { e.object(name) } else { None };
        match (object.filter(|object| object.storage == Storage::Param), self) {
            (Some(object), _) if object.bytes >= self.bytes() => Ok(Some(object.address.clone())),
            (None, Passing::Scalar(_)) => Ok(None),
            _ => Err(i.misfit()),
        }
    }
}

/// LLVM's type for all of a function's results.
pub fn result_type(results: impl IntoIterator<Item = Passing>) -> String {
    match &Vec::from_iter(results.into_iter().map(Passing::as_result))[..] {
        [] => "void".into(),
        [only] => only.clone(),
        several => format!("{{ {} }}", several.join(", ")),
    }
}

/// `call (results), callee, (arguments), prototype`, of which only the callee must be there.
pub fn call(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take(Uni);
    let (results, rest) = split_list(&i.operands);
    let [Operand::Name(callee), rest @ ..] = rest else { return Err(i.misfit()) };
    let (args, rest) = split_list(rest);
    let signature = match rest {
        [] => e.functions.get(callee).map(|function| function.1.clone()),
        [Operand::Name(name)] => signature_named(e, name),
        _ => return Err(i.misfit()),
    };
    let passings = |declared: Option<&Vec<Variable>>, operands: &[Operand]| match declared {
        Some(all) if all.len() == operands.len() => Ok(all.iter().map(Passing::of).collect()),
        Some(_) => Err(i.misfit()),
        None if rest.is_empty() => Err(Error::Name(callee.clone())),
        None => operands.iter().map(|it| passing_of(e, it).ok_or_else(|| i.misfit())).collect(),
    };
    let given: Vec<Passing> = passings(signature.as_ref().map(|it| &it.params), args)?;
    let taken: Vec<Passing> = passings(signature.as_ref().map(|it| &it.results), results)?;

    let args = args.iter().zip(given).map(|(arg, passing)| argument(e, i, arg, passing));
    let args = args.collect::<Result<Vec<_>>>()?.join(", ");
    let (callee, ty) = (e.read_register(callee, Type::POINTER)?, result_type(taken.clone()));
    let call = format!("call {ty} {}({args}) convergent", callee.name);
    if results.is_empty() {
        e.line(call);
        return Ok(());
    }
    let all = e.value(Type::U64, call).name;
    for (index, (result, passing)) in results.iter().zip(taken).enumerate() {
        let name = match results.len() {
            1 => all.clone(),
            _ => e.value(Type::U64, format_args!("extractvalue {ty} {all}, {index}")).name,
        };
        match (passing.place(e, i, result)?, passing) {
            (None, Passing::Scalar(ty)) => {
                e.write(result, &Value { ty: Type::unsigned(ty.bits), name })?
            }
            (place, _) => {
                let (ty, place) = (passing.as_result(), place.ok_or_else(|| i.misfit())?);
                e.line(format_args!("store {ty} {name}, {place}, align 1"));
            }
        }
    }
    Ok(())
}

fn split_list(operands: &[Operand]) -> (&[Operand], &[Operand]) {
    match operands {
        [Operand::List(list), rest @ ..] => (list, rest),
        _ => (&[], operands),
    }
}

/// The signature of a prototype or of a list of targets. A table of functions in memory has none.
fn signature_named(e: &Emitter, name: &str) -> Option<Rc<Signature>> {
    let of_targets = || Some(&e.functions.get(e.frame.target_lists.get(name)?.first()?)?.1);
    e.frame.prototypes.get(name).or_else(of_targets).cloned()
}

/// How an operand travels in a call without a signature: as a scalar of its own size.
fn passing_of(e: &Emitter, operand: &Operand) -> Option<Passing> {
    let Operand::Name(name) = operand else { return None };
    let bytes = || e.object(name).map(|it| it.bytes).filter(|bytes| [4, 8].contains(bytes));
    let ty = e.register_type(name).or_else(|| Some(Type::unsigned(8 * bytes()? as u32)))?;
    Some(Passing::Scalar(ty))
}

fn argument(e: &mut Emitter, i: &Instruction, arg: &Operand, passing: Passing) -> Result<String> {
    let value = match (passing.place(e, i, arg)?, passing) {
        (Some(place), Passing::Memory { .. }) => place,
        (Some(place), Passing::Scalar(ty)) => {
            let ty = Type::unsigned(ty.bits);
            e.value(ty, format_args!("load {ty}, {place}, align 1"))
        }
        (None, Passing::Scalar(ty)) => {
            let value = e.read(arg, ty)?;
            e.reinterpret(&value, Type::unsigned(ty.bits))
        }
        (None, Passing::Memory { .. }) => return Err(i.misfit()),
    };
    Ok(format!("{} {}", passing.as_parameter(), value.name))
}
