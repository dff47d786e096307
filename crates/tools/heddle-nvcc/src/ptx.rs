//! Writes device code as PTX, through LLVM's NVPTX back end, and reads it back.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use heddle_compiler::Unit;
use heddle_compiler::cuda::{bitcode_for_ptx, compile_ptx};

use crate::build::Build;
use crate::tool::{clang, report};

impl Build {
    pub fn write_ptx(&self, unit: &Unit, output: &Path) -> Result<()> {
        let (bitcode, architecture) = (self.scratch("ptx.bc")?, self.options.device.architecture());
        fs::write(&bitcode, bitcode_for_ptx(unit, architecture).map_err(report)?)?;
        let mut command = clang()?;
        command.args(["-cc1", "-triple", "nvptx64-nvidia-cuda", "-target-feature", "+ptx83"]);
        command.arg("-target-cpu").arg(format!("sm_{architecture}"));
        command.arg(if unit.settings.optimize { "-O2" } else { "-O0" });
        self.execute(command.args(["-w", "-S", "-x", "ir"]).arg(bitcode).arg("-o").arg(output))
    }

    /// The unit that a loader makes of this one's PTX.
    pub fn through_ptx(&self, unit: Unit) -> Result<Unit> {
        let file = self.scratch("device.ptx")?;
        self.write_ptx(&unit, &file)?;
        let text = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
        Ok(Unit { kind: unit.kind, ..compile_ptx(&text)? })
    }
}
