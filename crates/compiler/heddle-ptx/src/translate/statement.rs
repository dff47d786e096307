//! Makes a function of an `asm` statement.

use super::asm::Asm;
use super::body::{self, ATTRIBUTES};
use super::variables;
use crate::emit::{CARRY, Emitter, Value, symbol};
use crate::passes::lower_fragment;
use crate::syntax::{Type, parse_fragment};
use crate::{Error, Result};

/// A module that defines `asm.symbol`, which takes the inputs and gives the outputs.
pub fn translate_asm(asm: &Asm) -> Result<String> {
    let module = lower_fragment(asm.symbol, parse_fragment(&asm.pasted_text())?, &asm.lasting.0)?;
    let outputs = asm.outputs().map(operand_type).collect::<Result<Vec<_>>>()?;
    let e = &mut Emitter::default();
    let variables = variables::define(e, &module.variables).map_err(|error| error.cause)?;
    e.frame.pins_accesses = asm.is_volatile || asm.clobbers_memory();
    e.frame.add_lasting_register(CARRY, Type::PRED);
    body::start(e);
    let params = declare_operands(e, asm, &outputs)?;
    if asm.clobbers_memory() {
        e.compiler_fence();
    }
    let statements = module.functions.into_iter().flat_map(|function| function.body).flatten();
    body::walk(e, statements.collect(), None).map_err(|error| error.cause)?;
    if asm.clobbers_memory() {
        e.compiler_fence();
    }
    let output = |(number, &ty)| Ok(e.read_register(&format!("${number}"), ty)?.to_string());
    let results = outputs.iter().enumerate().map(output).collect::<Result<Vec<_>>>()?;
    let blocks = body::finish(e, asm.result, &results);
    let (declarations, result, symbol) = (e.declarations(), asm.result, symbol(asm.symbol));
    Ok(format!(
        "{declarations}{variables}define {result} {symbol}({params}) alwaysinline {ATTRIBUTES} \
         {{\n{blocks}}}\n"
    ))
}

fn operand_type(name: &str) -> Result<Type> {
    Type::from_llvm(name).ok_or_else(|| Error::Operand(name.into()))
}

/// Makes each operand a register, and gives the function's parameters.
fn declare_operands(e: &mut Emitter, asm: &Asm, outputs: &[Type]) -> Result<String> {
    if let Some(indirect) = asm.constraints.split(',').find(|code| code.contains('*')) {
        return Err(Error::Operand(indirect.into()));
    }
    for (number, &ty) in outputs.iter().enumerate() {
        e.frame.add_register(&format!("${number}"), ty);
    }
    let mut params = Vec::new();
    let constraints = asm.constraints.split(',').skip(outputs.len());
    for (index, (input, constraint)) in asm.inputs.iter().zip(constraints).enumerate() {
        let param = Value { ty: operand_type(input.ty)?, name: format!("%in{index}") };
        // A number ties the input to that output.
        let number = constraint.parse().unwrap_or(outputs.len() + index);
        if number >= outputs.len() {
            e.frame.add_register(&format!("${number}"), param.ty);
        }
        e.write_register(&format!("${number}"), &param)?;
        params.push(param.to_string());
    }
    Ok(params.join(", "))
}
