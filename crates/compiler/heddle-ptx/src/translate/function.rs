//! Kernels and functions, with their parameters and results.

use heddle_ir::{self as ir, Primitive};

use super::body::{self, ATTRIBUTES};
use crate::emit::{CARRY, Emitter, Lines, Object, Value, symbol};
use crate::instructions::{Passing, result_type};
use crate::syntax::{Function, Linkage, Operand, Signature, Type, Variable};
use crate::{ModuleError, Result};

/// A primitive keeps its own types, to which the clean-up converts those of a call.
pub fn declaration(Function { name, signature, .. }: &Function) -> String {
    let spell = |ty: &ir::Type| match Type::from_ir(ty.with_lanes(1)) {
        None => "void".into(),
        Some(lane) if ty.lanes > 1 => format!("<{} x {lane}>", ty.lanes),
        Some(scalar) => scalar.to_string(),
    };
    let (result, params): (String, Vec<String>) = match Primitive::named(name) {
        Some(primitive) => {
            let ir::Signature { result, params } = primitive.signature();
            (spell(&result), params.iter().map(spell).collect())
        }
        None => {
            let params = signature.params.iter().map(|param| Passing::of(param).as_parameter());
            (results_of(signature), params.collect())
        }
    };
    format!("declare {result} {}({}) convergent nounwind", symbol(name), params.join(", "))
}

fn results_of(signature: &Signature) -> String {
    result_type(signature.results.iter().map(Passing::of))
}

pub fn definition(
    e: &mut Emitter,
    mut function: Function,
    architecture: u32,
    lines: &mut Lines,
) -> Result<String, ModuleError> {
    let (statements, line) = (function.body.take().unwrap_or_default(), function.line);
    let Function { name, signature, is_kernel, .. } = &function;
    let at = body::first_location(&statements, line, lines);
    let scope = lines.start_function(name, at);
    e.frame.location = lines.locate(at);
    let exit = e.fresh();
    (e.frame.is_kernel, e.frame.exit) = (*is_kernel, Some(exit));
    e.frame.add_register(CARRY, Type::PRED);
    body::start(e);
    signature.results.iter().for_each(|result| body::declare(e, result));
    let params = signature.params.iter().map(|param| receive(e, param));
    let params = params.collect::<Result<Vec<_>>>().map_err(|cause| cause.at(line))?.join(", ");

    body::walk(e, statements, Some(lines))?;
    e.place(exit);
    let results = signature.results.iter().map(|result| give(e, result));
    let results = results.collect::<Result<Vec<_>>>().map_err(|cause| cause.at(line))?;
    let result = results_of(signature);
    let blocks = body::finish(e, &result, &results);

    let (linkage, symbol, bounds) = (linkage(&function), &e.functions[name].0, bounds(&function));
    Ok(format!(
        "define {linkage} {result} {symbol}({params}) {ATTRIBUTES} \
         \"target-cpu\"=\"sm_{architecture}\"{bounds}{scope} {{\n{blocks}}}\n"
    ))
}

/// No kernel is internal, since the host may look up any of them by name.
fn linkage(function: &Function) -> &'static str {
    match (function.is_kernel, function.linkage) {
        (true, Linkage::Weak) => "weak_odr ptx_kernel",
        (true, _) => "ptx_kernel",
        (_, Linkage::Internal) => "internal",
        (_, Linkage::Weak) => "weak_odr",
        _ => "",
    }
}

fn bounds(function: &Function) -> String {
    let mut text = String::new();
    if let Some([x, y, z]) = function.required_block.or(function.largest_block) {
        text += &format!(" \"nvvm.maxntid\"=\"{x},{y},{z}\"");
    }
    if let Some([x, y, z]) = function.required_block {
        text += &format!(" !reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}");
    }
    text
}

/// Puts a parameter where the body looks for it, and gives LLVM's declaration of it.
fn receive(e: &mut Emitter, param: &Variable) -> Result<String> {
    let (name, passing) = (format!("%v{}", e.fresh()), Passing::of(param));
    let ty = match passing {
        Passing::Memory { bytes: 0, .. } if !e.frame.is_kernel => {
            return Err(param.fault("needs a size"));
        }
        Passing::Memory { .. } => {
            let declared = format!("{} {name}", passing.as_parameter());
            let address = Value { ty: Type::POINTER, name };
            e.frame.objects.insert(param.name.clone(), Object::of(param, address));
            return Ok(declared);
        }
        Passing::Scalar(_) if e.frame.is_kernel && param.is_pointer => Type::POINTER,
        Passing::Scalar(ty) if e.frame.is_kernel => ty,
        Passing::Scalar(ty) => Type::unsigned(ty.bits),
    };
    let value = Value { ty, name };
    body::declare(e, param);
    match e.object(&param.name).map(|object| object.address.clone()) {
        Some(place) => e.line(format_args!("store {value}, {place}, align 1")),
        None => e.write_register(&param.name, &value)?,
    }
    Ok(value.to_string())
}

/// A result's value, with its type.
fn give(e: &mut Emitter, result: &Variable) -> Result<String> {
    let Some(place) = e.object(&result.name).map(|object| object.address.clone()) else {
        let register = Operand::Name(result.name.clone());
        return Ok(e.read(&register, Type::unsigned(result.ty.bits))?.to_string());
    };
    let ty = Passing::of(result).as_result();
    let loaded = e.value(result.ty, format_args!("load {ty}, {place}, align 1"));
    Ok(format!("{ty} {}", loaded.name))
}
