//! clang's two passes over a `.cu` file: one for the device, and one for the host.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};
use heddle_compiler::Unit;
use heddle_compiler::cuda::{LENIENCE, RELEASE, missing_features};

use crate::build::Build;
use crate::cccl;
use crate::options::Goal;
use crate::tool::{cannot_run, check, clang};

/// The host's flags that change how a source reads or what is said of it, and so apply to the
/// device pass too.
const SHARED_FLAGS: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-i",
    "-std=",
    "-pthread",
    "-ffile-prefix-map=",
    "-fmacro-prefix-map=",
    "-fms-",
    "-ftemplate-",
    "-fconstexpr-",
    "-fbracket-depth",
    "-fchar8_t",
    "-fno-char8_t",
    "-fno-exceptions",
    "-fno-operator-names",
    "-fno-rtti",
    "-fshort-",
    "-fsigned-char",
    "-funsigned-char",
    "-w",
    "-Wfatal-errors",
    "-fdiagnostics-",
    "-fno-diagnostics-",
    "-ferror-limit",
    "-fmacro-backtrace-limit",
    "-fmessage-length",
];

/// Sets `_OPENMP` to GCC's value. With clang's later one, `omp.h` does not compile in the device
/// pass, where OpenMP is off.
const OPENMP_MACRO: [&str; 2] = ["-U_OPENMP", "-D_OPENMP=201511"];

impl Build {
    /// Runs the device pass. A dry run gives nothing.
    pub fn device_unit(&self, file: &Path, flags: &[OsString]) -> Result<Option<Unit>> {
        let bitcode = self.scratch("device.bc")?;
        let mut command = self.device_pass(file)?;
        let code_flags = self.options.device.code_flags();
        command.args(code_flags.into_iter().flat_map(|flag| ["-Xclang", flag])).args(flags);
        if matches!(self.options.goal, Goal::DeviceCode(_)) {
            command.args(["-Xclang", "-plugin-arg-heddle", "-Xclang", "no-host"]);
        }
        if io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        if !self.show(command.args(["-c", "-emit-llvm", "-o"]).arg(&bitcode)) {
            return Ok(None);
        }
        let ran = command.output().with_context(|| cannot_run(&command))?;
        io::stderr().write_all(&ran.stderr)?;
        self.explain(&String::from_utf8_lossy(&ran.stderr));
        check(ran.status, &command)?;

        let context = heddle_llvm::Context::new();
        let module = context.parse_bitcode(&fs::read(bitcode)?)?;
        let unit = self.options.device.finish(module);
        Ok(Some(if self.options.through_ptx { self.through_ptx(unit)? } else { unit }))
    }

    fn explain(&self, errors: &str) {
        for what in missing_features(errors) {
            eprintln!("heddle-nvcc: note: Heddle does not support {what}");
        }
        if cccl::is_missed_in(errors) && !cccl::is_installed(&self.home.root()) {
            eprintln!("heddle-nvcc: note: {}", cccl::HOW_TO_GET);
        }
        if errors.contains("'omp.h' file not found") {
            eprintln!("heddle-nvcc: note: OpenMP needs clang's runtime, such as libomp-22-dev");
        }
    }

    pub fn device_pass(&self, file: &Path) -> Result<Command> {
        let mut applies = false;
        let shared_flags = self.options.host.iter().filter(|word| {
            // A word that is no flag is the value of the flag before it.
            if word.starts_with('-') {
                applies = SHARED_FLAGS.iter().any(|start| word.starts_with(start));
            }
            applies
        });
        let mut command = self.cuda_compiler(file, shared_flags)?;
        // The host pass gives the same warnings.
        command.args(["--cuda-device-only", "--cuda-feature=+ptx80", "-Wno-everything"]);
        Ok(command)
    }

    pub fn host_pass(&self, file: &Path) -> Result<Command> {
        let mut command = self.cuda_compiler(file, &self.options.host)?;
        // Host code that overflows works with GCC more often than with clang.
        command.args(["--cuda-host-only", "-fwrapv"]);
        Ok(command)
    }

    fn cuda_compiler<'a>(
        &self,
        file: &Path,
        host_flags: impl IntoIterator<Item = &'a String>,
    ) -> Result<Command> {
        let options = &self.options;
        let (major, minor) = RELEASE;
        let mut command = clang()?;
        command.args(["--driver-mode=g++", "-nocudainc", "-nocudalib", "--no-offload-new-driver"]);
        command.arg(format!("--cuda-gpu-arch=sm_{}", options.device.architecture()));
        // This selects the way that kernels are launched.
        command.arg("-Xclang").arg(format!("-target-sdk-version={major}.{minor}"));
        command.args(options.device.language_flags());
        // No OpenMP runs on the device, but a kernel may be launched only where the macro is set.
        if self.host_has_openmp() {
            command.args(OPENMP_MACRO);
        }
        if options.device.relocatable {
            command.arg(format!("-cuid={}", self.identity(file)?));
        }
        command.arg(match options.standard.as_deref() {
            None => "-std=gnu++17".into(),
            Some("c++98" | "c++03") => "-std=c++11".into(),
            Some(name) => format!("-std={name}"),
        });
        command.args(["-Xclang", "-load", "-Xclang"]).arg(self.home.plugin());
        for header in ["cuda_runtime.h", "heddle/dialect.h"] {
            command.arg("-include").arg(self.home.include().join(header));
        }
        command.args(self.preprocessor_flags()).args(host_flags).args(LENIENCE);
        command.arg("-Qunused-arguments");
        command.args(["-x", "cuda"]).arg(file);
        Ok(command)
    }

    /// Sets this compilation's static kernels and variables, and its marker, apart from all others.
    pub fn identity(&self, file: &Path) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        (std::path::absolute(file)?, &self.options.output).hash(&mut hasher);
        Ok(hasher.finish())
    }

    fn host_has_openmp(&self) -> bool {
        let mut names = self.options.host.iter().filter_map(|flag| flag.split('=').next());
        names.rfind(|name| ["-fopenmp", "-fno-openmp"].contains(name)) == Some("-fopenmp")
    }

    pub fn preprocessor_flags(&self) -> Vec<OsString> {
        let mut flags: Vec<OsString> = vec!["-D__NVCC__".into()];
        flags.extend(self.options.device.toolkit_macros().map(OsString::from));
        flags.extend(self.search_flags());
        flags
    }
}
