//! Compiles a whole module of PTX.

use heddle_llvm::Context;
use heddle_ptx::{Error, ModuleError};

use crate::cache::{Key, cached};
use crate::cuda::refusal::{Cause, Refusal};
use crate::isolate::isolate;
use crate::{Language, Settings, Unit, UnitKind, log};

/// What messages and line tables call the text.
const NAME: &str = "<ptx>";

/// Names may stay undefined until [`Program::build`](crate::Program::build).
pub fn compile_ptx(text: &str) -> Result<Unit, Refusal> {
    let make = || {
        let translate = || match heddle_ptx::translate_module(text, NAME) {
            Ok(llvm) => Ok(Ok(Context::new().parse_text(&llvm)?.to_bitcode())),
            Err(error) => Ok(Err(refusal(error))),
        };
        isolate(translate).map_err(|failure| Refusal::new(Cause::InvalidPtx, failure.log))?
    };
    let bitcode = log::stage(|_| "translate PTX".into(), || cached(Key::of(("ptx", text)), make))?;
    let settings = Settings { uniform_groups: true, ..Settings::default() };
    Ok(Unit { language: Language::Cuda, kind: UnitKind::Executable, settings, bitcode })
}

fn refusal(ModuleError { line, cause }: ModuleError) -> Refusal {
    let status = match cause {
        Error::Version(_) => Cause::UnsupportedPtxVersion,
        _ => Cause::InvalidPtx,
    };
    Refusal::new(status, format!("{NAME}:{line}: error: {cause}\n"))
}
