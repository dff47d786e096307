//! Joins units into one.

use heddle_llvm::Context;

use crate::isolate::isolate;
use crate::{Failure, Options, Unit};

/// Links units of one language into what `options.kind` says. Names may stay undefined until
/// [`Program::build`](crate::Program::build).
pub fn link(units: &[&Unit], options: &Options) -> Result<Unit, Failure> {
    let (first, rest) = units.split_first().ok_or_else(|| Failure::new("nothing to link"))?;
    if rest.iter().any(|unit| unit.language != first.language) {
        return Err(Failure::new("OpenCL and CUDA code cannot be linked together"));
    }
    let mut settings = rest.iter().fold(first.settings, |all, unit| all.join(unit.settings));
    settings.flush_denormals |= options.settings.flush_denormals;
    let bitcode = if rest.is_empty() {
        first.bitcode.clone()
    } else {
        isolate(|| link_bitcode(first, rest))?
    };
    Ok(Unit { language: first.language, kind: options.kind, settings, bitcode })
}

fn link_bitcode(first: &Unit, rest: &[&Unit]) -> Result<Vec<u8>, Failure> {
    let context = Context::new();
    let mut module = context.parse_bitcode(&first.bitcode)?;
    for unit in rest {
        module.link(context.parse_bitcode(&unit.bitcode)?)?;
    }
    Ok(module.to_bitcode())
}
