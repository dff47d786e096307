//! Prepares a unit for LLVM's NVPTX back end.

use heddle_ir::Primitive;
use heddle_llvm::{CallSite, Context, Module};

use super::primitives;
use crate::isolate::isolate;
use crate::{Failure, Unit, UnitKind};

/// What has no instruction on this architecture stays a call, which Heddle's loader resolves.
pub fn bitcode_for_ptx(unit: &Unit, architecture: u32) -> Result<Vec<u8>, Failure> {
    isolate(|| {
        let context = Context::new();
        let mut module = context.parse_bitcode(&unit.bitcode)?;
        module.drop_own_system_calls();
        if unit.kind == UnitKind::Executable {
            module.prune()?;
        }
        module.call_library_for_math();
        split_math_with_two_results(&mut module)?;
        let undefined = module.undefined_functions();
        let names = undefined.iter().map(|function| function.name.as_str());
        module
            .link_text(&heddle_builtins::definitions(names.filter(|name| is_plain_math(name))))?;
        let undefined = module.undefined_functions();
        let used = undefined.iter().filter_map(|function| Primitive::named(&function.name));
        module.link_text(&primitives::definitions(used, architecture))?;
        module.adapt_to_ptx(unit.settings.debug, unit.settings.flush_denormals);
        Ok(module.to_bitcode())
    })
}

/// Whether it is a function of the math library that needs nothing but arithmetic.
fn is_plain_math(name: &str) -> bool {
    let is_foreign = |line: &str| line.starts_with("declare ") && !line.contains(" @llvm.");
    name.starts_with("__nv_") && !heddle_builtins::definitions([name]).lines().any(is_foreign)
}

/// LLVM's operations give a pair, where the library gives results through pointers.
fn split_math_with_two_results(module: &mut Module) -> Result<(), heddle_llvm::Error> {
    for (ty, overload, suffix) in [("float", "f32", "f"), ("double", "f64", "")] {
        let all = [("modf", "", ty), ("frexp", ".i32", "i32"), ("sincos", "", ty)];
        for (stem, more, second) in all {
            let name = format!("__nv_{stem}{suffix}");
            let define = |site: &CallSite| Ok(pair_by_library(site, &name, [ty, second]));
            module.replace_calls(&format!("llvm.{stem}.{overload}{more}"), define)?;
        }
    }
    Ok(())
}

fn pair_by_library(site: &CallSite, name: &str, [ty, second]: [&str; 2]) -> String {
    let CallSite { symbol, result, .. } = site;
    let (declaration, first) = match name.contains("sincos") {
        true => (
            format!("void @{name}({ty}, ptr, ptr)"),
            format!("call void @{name}({ty} %x, ptr %own, ptr %out)\n%first = load {ty}, ptr %own"),
        ),
        false => (
            format!("{ty} @{name}({ty}, ptr)"),
            format!("%first = call {ty} @{name}({ty} %x, ptr %out)"),
        ),
    };
    format!(
        "declare {declaration}\n\
         define {result} @{symbol}({ty} %x) alwaysinline {{\n\
         %own = alloca {ty}\n%out = alloca {second}\n{first}\n\
         %second = load {second}, ptr %out\n\
         %half = insertvalue {result} poison, {ty} %first, 0\n\
         %both = insertvalue {result} %half, {second} %second, 1\n\
         ret {result} %both\n}}"
    )
}
