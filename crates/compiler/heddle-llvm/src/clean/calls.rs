//! Makes every call a direct one that matches its callee.
//!
//! A function's address becomes a token, which is the same in every version of a kernel. A call
//! through a pointer goes to a dispatcher that switches over the tokens of its type.

use heddle_ir::{HostFunction, Primitive};
use rustc_hash::FxHashMap;

use super::ptx::convert_call;
use crate::raw::{Builder, FUNCTION, ModuleRef, Opcode, Type, Value, ValueKind};

/// C++ keeps a flag in the low bits of a pointer to a member function.
const TOKEN_STEP: u64 = 16;

pub fn make_direct(module: ModuleRef) {
    let builder = Builder::new(module);
    let targets = replace_addresses(module);
    let mut dispatchers = FxHashMap::default();
    let instructions = module.functions().flat_map(Value::instructions);
    let calls: Vec<Value> = instructions.filter(|found| found.is(Opcode::LLVMCall)).collect();
    for call in calls {
        let (callee, ty) = (call.callee(), call.call_type());
        call.use_c_convention();
        if callee.is_function() {
            if callee.value_type() != ty && !convert_call(&builder, call, callee) {
                adapt(&builder, call, callee, call.args());
            }
        } else if callee.kind() != ValueKind::LLVMInlineAsmValueKind && !ty.is_variadic() {
            let dispatcher =
                *dispatchers.entry(ty).or_insert_with(|| add_dispatcher(module, ty, &targets));
            adapt(&builder, call, dispatcher, [vec![callee], call.args()].concat());
        }
    }
    module.functions().filter(|function| !function.is_kernel()).for_each(Value::use_c_convention);
}

/// Gives the token of each function whose address is taken.
fn replace_addresses(module: ModuleRef) -> Vec<(Value, Value)> {
    let mut targets = Vec::new();
    for function in module.functions() {
        let calls = function.calls();
        if function.users().count() == calls.len() {
            continue;
        }
        let token = module.context().int(64).int((targets.len() as u64 + 1) * TOKEN_STEP);
        function.replace_uses_with(token.constant_pointer(function.ty()));
        for call in calls {
            call.set_operand(call.operands().count() as u32 - 1, function);
        }
        targets.push((token, function));
    }
    targets
}

fn add_dispatcher(module: ModuleRef, ty: Type, targets: &[(Value, Value)]) -> Value {
    let (builder, context) = (Builder::new(module), module.context());
    let params = [vec![context.pointer()], ty.params()].concat();
    let dispatcher = module.add_function("__heddle_dispatch", ty.result().function(&params));
    dispatcher.set_linkage(llvm_sys::LLVMLinkage::LLVMInternalLinkage);
    dispatcher.add_attribute(FUNCTION, "convergent");
    let (entry, invalid, params) =
        (dispatcher.add_block(), dispatcher.add_block(), dispatcher.params());

    // These two fill the slots of a virtual table that must never be called.
    let is_placeholder =
        |target: Value| ["__cxa_pure_virtual", "__cxa_deleted_virtual"].contains(&&*target.name());
    let mut cases = Vec::new();
    for &(token, target) in targets {
        if target.value_type() == ty && !is_placeholder(target) {
            cases.push((token, dispatcher.add_block()));
            builder.append_to(cases[cases.len() - 1].1);
            let result = builder.call(target, &params[1..]);
            builder.ret((!ty.result().is_void()).then_some(result));
        }
    }
    builder.append_to(entry);
    let token = builder.pointer_cast(params[0], context.int(64));
    builder.switch(token, invalid, &cases);
    builder.append_to(invalid);
    let host = builder.call_named(&Primitive::HostContext.symbol(), context.pointer(), &[]);
    builder.call_named(HostFunction::WildCall.symbol(), context.void(), &[host, token]);
    builder.call_named(&Primitive::Stop.symbol(), context.void(), &[]);
    builder.unreachable();
    dispatcher
}

/// Replaces a call by one of `callee`, if their types differ at most in address spaces. The
/// importer refuses any other mismatch.
fn adapt(builder: &Builder, call: Value, callee: Value, mut args: Vec<Value>) {
    let (params, result) = (callee.value_type().params(), callee.value_type().result());
    let converts = |a: Type, b: Type| a == b || (a.is_pointer() && b.is_pointer());
    let fits = args.len() == params.len()
        && args.iter().zip(&params).all(|(arg, &param)| converts(arg.ty(), param))
        && converts(result, call.ty());
    if !fits {
        return;
    }
    builder.insert_before(call);
    let convert = |value: Value, to| match value.ty() == to {
        true => value,
        false => builder.pointer_cast(value, to),
    };
    for (arg, param) in args.iter_mut().zip(params) {
        *arg = convert(*arg, param);
    }
    call.replace_uses_with(convert(builder.call(callee, &args), call.ty()));
    call.erase();
}
