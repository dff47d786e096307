//! Converts arguments and results between PTX and other code.
//!
//! PTX passes bits: a float or a pointer as an integer, a narrow integer as a word, and a vector or
//! a struct as bytes. So its calls match a function of another origin in size, but not in type.
//! Calls in NVVM IR may differ in the same way, since on a GPU they are linked as PTX.

use crate::clean::nvvm::FROM_NVVM;
use crate::raw::{AttributeSite, Builder, Opcode, Type, Value};

pub fn is_from_ptx(function: Value) -> bool {
    function.setting("heddle-ptx").is_some()
}

/// Replaces a call by one with the callee's own types, if either side passes bits and sizes agree.
pub fn convert_call(b: &Builder, call: Value, callee: Value) -> bool {
    let (args, params) = (call.args(), callee.value_type().params());
    let (result, sites) = (callee.value_type().result(), (0..args.len()).map(AttributeSite::param));
    let in_memory = |holder: Value, site| holder.type_attribute(site, "byval");
    let arg_fits = |((arg, &param), site): ((&Value, &Type), AttributeSite)| {
        let [given, taken] = [call, callee].map(|holder| in_memory(holder, site));
        fits(b, given.unwrap_or(arg.ty()), taken.unwrap_or(param))
    };
    let passes_bits = |side: Value| is_from_ptx(side) || side.setting(FROM_NVVM).is_some();
    // Numba declares a function without a result as one that gives its `None`, a null pointer.
    let gives_none = result.is_void() && call.ty().is_pointer();
    if !(passes_bits(callee) || passes_bits(call.block().function()))
        || args.len() != params.len()
        || !args.iter().zip(&params).zip(sites.clone()).all(arg_fits)
        || !(call.ty().is_void() || gives_none || fits(b, result, call.ty()))
    {
        return false;
    }
    let convert_arg =
        |((&arg, &param), site): ((&Value, &Type), AttributeSite)| match [call, callee]
            .map(|holder| in_memory(holder, site))
        {
            [Some(_), Some(_)] => arg,
            [Some(_), None] => load(b, call, param, arg),
            [None, Some(ty)] => spill(b, call, arg, ty),
            [None, None] => convert(b, call, arg, param, call.has_attribute(site, "signext")),
        };
    let args: Vec<Value> = args.iter().zip(&params).zip(sites).map(convert_arg).collect();
    b.insert_before(call);
    let returned = b.call(callee, &args);
    if gives_none {
        call.replace_uses_with(call.ty().zero());
    } else if !call.ty().is_void() {
        let is_signed = callee.has_attribute(AttributeSite::RESULT, "signext");
        call.replace_uses_with(convert(b, call, returned, call.ty(), is_signed));
    }
    call.erase();
    true
}

fn fits(b: &Builder, from: Type, to: Type) -> bool {
    let size = |ty: Type| ty.is_sized().then(|| b.module.layout().size(ty).max(4));
    size(from).is_some() && size(from) == size(to)
}

fn convert(b: &Builder, call: Value, value: Value, to: Type, is_signed: bool) -> Value {
    let from = value.ty();
    if from != to && (from.member_count().is_some() || to.member_count().is_some()) {
        return load(b, call, to, spill(b, call, value, to));
    }
    b.insert_before(call);
    let bits = |ty: Type| b.context.int(b.module.layout().bits(ty));
    match (from.is_pointer(), to.is_pointer()) {
        _ if from == to => value,
        (true, true) => b.pointer_cast(value, to),
        (true, false) => b.bitcast(b.pointer_cast(value, bits(to)), to),
        (false, true) => b.cast(Opcode::LLVMIntToPtr, b.bitcast(value, bits(from)), to),
        (false, false) => {
            b.bitcast(b.resize(b.bitcast(value, bits(from)), bits(to), is_signed), to)
        }
    }
}

fn load(b: &Builder, call: Value, ty: Type, address: Value) -> Value {
    b.insert_before(call);
    let value = b.load(ty, address);
    value.set_align(1);
    value
}

/// The address of a copy that has room for a `ty` too.
fn spill(b: &Builder, call: Value, value: Value, ty: Type) -> Value {
    let layout = b.module.layout();
    b.insert_before(call.block().function().instructions().next().unwrap_or(call));
    let copy = b.alloca(b.context.int(8).array(layout.size(ty).max(layout.size(value.ty()))));
    copy.set_align(layout.align(ty).max(layout.align(value.ty())));
    b.insert_before(call);
    b.store(value, copy);
    copy
}
