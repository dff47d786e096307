//! Compiles one source file.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use heddle_compiler::Unit;

use crate::background::Background;
use crate::build::Build;
use crate::dependencies::ReadList;
use crate::options::{Goal, Language};
use crate::relocatable;
use crate::tool::report;

/// How the flags start with which a compiler names further files after its output.
const SIDE_OUTPUTS: &[&str] = &[
    "--coverage",
    "-coverage",
    "-fprofile-arcs",
    "-fsave-optimization-record",
    "-fstack-usage",
    "-ftest-coverage",
    "-ftime-trace",
    "-gsplit-dwarf",
    "-save-temps",
];

impl Build {
    /// Gives the lists of what the passes read.
    pub fn compile(&self, file: &Path, language: Language, object: &Path) -> Result<Vec<ReadList>> {
        if language != Language::Cuda {
            let read_list = self.read_list()?;
            let mut command = self.plain_compiler(file, language);
            self.execute(command.args(&read_list.flags).args(["-c", "-o"]).arg(object))?;
            return Ok(vec![read_list]);
        }
        let read_lists = self.both_passes(file, &["-c"], object)?;
        if !self.options.dry_run {
            relocatable::retain_tables(object).with_context(|| object.display().to_string())?;
        }
        Ok(read_lists)
    }

    pub fn write_device_code(&self, file: &Path, output: &Path) -> Result<Vec<ReadList>> {
        let read_list = self.read_list()?;
        match self.device_unit(file, &read_list.flags)? {
            Some(unit) if self.options.goal == Goal::DeviceCode("ptx") => {
                self.write_ptx(&unit, output)?
            }
            Some(unit) => write_unit(unit, output)?,
            None => {}
        }
        Ok(vec![read_list])
    }

    /// Only clang can compile the host side, so the C++ file holds its assembly.
    pub fn write_host_source(&self, file: &Path, output: &Path) -> Result<Vec<ReadList>> {
        let assembly = self.scratch("host.s")?;
        let read_lists = self.both_passes(file, &["-S", "-g0", "-fno-addrsig"], &assembly)?;
        if !self.options.dry_run {
            let text = [b"asm(R\"heddle(\n", &fs::read(assembly)?[..], b")heddle\");\n"].concat();
            fs::write(output, text).with_context(|| output.display().to_string())?;
        }
        Ok(read_lists)
    }

    pub fn plain_compiler(&self, file: &Path, language: Language) -> Command {
        let options = &self.options;
        let mut command = self.host_compiler();
        if language == Language::Cxx {
            command.args(options.standard.iter().map(|name| format!("-std={name}")));
        }
        command.args(self.preprocessor_flags()).args(&options.host).args(&options.gcc_only);
        command.args(["-x", if language == Language::C { "c" } else { "c++" }]).arg(file);
        command
    }

    /// The host pass needs the device's unit only once it has parsed the source. So it starts at
    /// once, and waits for the unit on its standard input.
    fn both_passes(&self, file: &Path, goal: &[&str], output: &Path) -> Result<Vec<ReadList>> {
        let (device, host) = (self.read_list()?, self.read_list()?);
        let host_pass = |unit: &Path, output: &Path| -> Result<Command> {
            let mut command = self.host_pass(file)?;
            command.args(self.embedding_flags(file, unit)?);
            command.args(&host.flags).args(goal).arg("-o").arg(output);
            Ok(command)
        };

        // The output appears only when both passes have succeeded.
        let draft = self.scratch("host")?;
        let early = match self.passes_can_overlap() {
            true => Some(Background::start(host_pass("/dev/stdin".as_ref(), &draft)?)?),
            false => None,
        };
        let unit = self.device_unit(file, &device.flags)?;
        match (early, unit) {
            (Some(mut early), Some(unit)) => {
                early.feed(&container(unit)?);
                early.finish()?;
                fs::copy(draft, output).with_context(|| output.display().to_string())?;
            }
            (_, unit) => {
                let stored = self.scratch("unit")?;
                unit.map(|unit| write_unit(unit, &stored)).transpose()?;
                self.execute(&mut host_pass(&stored, output)?)?;
            }
        }
        Ok(vec![device, host])
    }

    /// Commands that are shown run one after the other, as a reader would repeat them.
    fn passes_can_overlap(&self) -> bool {
        let has_side_output = |flag: &String| SIDE_OUTPUTS.iter().any(|s| flag.starts_with(s));
        !self.options.verbose && !self.options.host.iter().any(has_side_output)
    }

    fn embedding_flags(&self, file: &Path, unit: &Path) -> Result<Vec<OsString>> {
        if !self.options.device.relocatable {
            let flags = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang"].map(OsString::from);
            return Ok(flags.into_iter().chain([unit.into()]).collect());
        }
        // clang lists the kernels and variables in a section, for the device link to register.
        let mut embed = OsString::from("-fembed-offload-object=");
        embed.push(unit);
        let marker = relocatable::marker_flag(self.identity(file)?);
        Ok(vec![marker.into(), "--offload-new-driver".into(), "-Xclang".into(), embed])
    }
}

pub fn write_unit(unit: Unit, output: &Path) -> Result<()> {
    fs::write(output, container(unit)?).with_context(|| output.display().to_string())
}

fn container(unit: Unit) -> Result<Vec<u8>> {
    Ok(heddle_compiler::to_image(unit).map_err(report)?)
}
