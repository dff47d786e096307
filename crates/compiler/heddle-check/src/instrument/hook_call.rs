//! How instrumented code calls a hook.

use heddle_ir::{Builder, Flags, Op, Type, Value};

pub fn call(builder: &mut Builder, hook: &str, result: Type, operands: &[Value]) -> Value {
    let op = Op::CallHost(format!("__heddle_host_check_{hook}").into());
    // No loop waits for what a hook returns.
    builder.push_with(op, result, operands, Flags::ISOLATED)
}
