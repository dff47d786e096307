//! The options of `nvvmCompileProgram`.

use super::failure::NvvmFailure;
use crate::Failure;

/// These steer a GPU's code generator, and take a number.
const TUNING: &[&str] = &["-maxreg", "-jump-table-density", "-split-compile"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NvvmOptions {
    pub code: heddle_llvm::CodeOptions,
    pub optimize: bool,
    pub debug: bool,
    /// Whether the result is for a linker's optimizer, and so need not be text.
    pub for_link_time: bool,
}

impl NvvmOptions {
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self, NvvmFailure> {
        let code = heddle_llvm::CodeOptions {
            architecture: 52,
            fuse_multiply_add: true,
            precise_division: true,
            precise_root: true,
            flush_denormals: false,
        };
        let mut options = NvvmOptions { code, optimize: true, debug: false, for_link_time: false };
        for word in words {
            let refusal = || Failure::new(format!("Heddle's NVVM has no option '{word}'"));
            options.take(word).ok_or_else(|| NvvmFailure::Option(refusal()))?;
        }
        Ok(options)
    }

    /// The number in a name such as `compute_80` or `compute_90a`.
    pub fn architecture(name: &str) -> Option<u32> {
        let number = name.strip_prefix("compute_")?;
        number.strip_suffix(['a', 'f']).unwrap_or(number).parse().ok().filter(|&it| it >= 50)
    }

    fn take(&mut self, word: &str) -> Option<()> {
        let (name, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let switch = || ["0", "1"].iter().position(|&it| Some(it) == value).map(|it| it == 1);
        match (name, value) {
            ("-g", None) => self.debug = true,
            // Lines are kept whenever the IR has them.
            ("-generate-line-info", None) => {}
            ("-gen-lto", None) => self.for_link_time = true,
            ("-opt", Some(level @ ("0" | "3"))) => self.optimize = level == "3",
            ("-arch", Some(name)) => self.code.architecture = Self::architecture(name)?,
            ("-ftz", _) => self.code.flush_denormals = switch()?,
            ("-fma", _) => self.code.fuse_multiply_add = switch()?,
            ("-prec-div", _) => self.code.precise_division = switch()?,
            ("-prec-sqrt", _) => self.code.precise_root = switch()?,
            (_, Some(number)) if TUNING.contains(&name) => _ = number.parse::<u32>().ok()?,
            _ => return None,
        }
        Some(())
    }
}
