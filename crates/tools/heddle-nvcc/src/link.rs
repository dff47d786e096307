//! Makes executables and libraries.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::build::Build;
use crate::companions;
use crate::libraries::RUNTIME_LIBRARY;
use crate::options::Input;
use crate::tool::clang;

/// The runtime library stands for all of these.
const PROVIDED: &[&str] = &["cuda", "cudadevrt", "cudart", "cudart_static", "nvvm"];
/// How the names of NVIDIA's other libraries start.
const ABSENT: &[&str] =
    &["cudnn", "cufftw", "cusolver", "cusparse", "nccl", "npp", "cupti", "cutensor", "nvjpeg"];
/// These open a group of libraries, and groups do not nest.
const GROUP: &[&str] = &["-start-group", "-("];

impl Build {
    pub fn link(&self, mut inputs: Vec<Input>, output: &Path) -> Result<()> {
        inputs.splice(0..0, self.missing_device_link(&inputs)?.map(Input::File));
        // As with nvcc, a library serves all objects and other libraries, wherever it is named.
        inputs.sort_by_key(|input| input.file().and_then(Path::extension) != Some("o".as_ref()));
        if !inputs.iter().any(opens_group) {
            inputs.insert(0, Input::LinkerFlag("-Wl,--start-group".into()));
            inputs.push(Input::LinkerFlag("-Wl,--end-group".into()));
        }
        let options = &self.options;
        let mut command = self.linker()?;
        command.args(&options.host).arg("-o").arg(output);
        if options.shared {
            command.arg("-shared");
        }
        command.args(options.library_folders.iter().map(|folder| joined("-L", folder)));
        for input in &inputs {
            match input {
                Input::File(file) => command.arg(file),
                Input::LinkerFlag(flag) => command.arg(flag),
                Input::Library(name) if let Some(found) = companions::named(name) => {
                    command.args(self.by_name(found.holder))
                }
                Input::Library(name) if ABSENT.iter().any(|start| name.starts_with(start)) => {
                    bail!("-l{name}: Heddle does not support this library of NVIDIA's")
                }
                Input::Library(name) if !options.no_runtime && PROVIDED.contains(&&**name) => {
                    continue;
                }
                Input::Library(name) => command.arg(format!("-l{name}")),
            };
        }
        command.arg(self.library_folder_flag());
        if !options.no_runtime {
            command.args(self.by_name(RUNTIME_LIBRARY));
            // CMake links by itself, with the `-l` flags that it sees here.
            command.args(["-Wl,--push-state,--as-needed", "-lcudart_static", "-Wl,--pop-state"]);
        }
        self.execute(command.args(["-lstdc++", "-lm"]))
    }

    /// Joins objects into one, with their device link.
    pub fn link_partly(&self, inputs: &[Input], output: &Path) -> Result<()> {
        let mut command = self.host_compiler();
        command.args(["-r", "-nostdlib", "-o"]).arg(output).args(self.missing_device_link(inputs)?);
        self.execute(command.args(inputs.iter().filter_map(Input::file)))
    }

    pub fn archive(&self, inputs: &[Input], output: &Path) -> Result<()> {
        if !self.options.dry_run && output.exists() {
            std::fs::remove_file(output)?;
        }
        let objects = inputs.iter().filter_map(Input::file);
        let archiver = self.options.archiver.as_deref().unwrap_or("ar");
        self.execute(Command::new(archiver).arg("qcs").arg(output).args(objects))
    }

    pub fn library_folder_flag(&self) -> OsString {
        joined("-L", self.home.libraries())
    }

    /// Links one of Heddle's libraries by name and with a run path, so that `LD_LIBRARY_PATH` can
    /// choose another copy.
    fn by_name(&self, library: &str) -> impl Iterator<Item = OsString> {
        let folder = self.home.runtime_folder();
        [
            joined("--library-path=", folder),
            joined("-rpath=", folder),
            joined("--library=", library),
        ]
        .into_iter()
        .flat_map(|flag| ["-Xlinker".into(), flag])
    }

    /// clang's OpenMP code needs its own runtime, which also serves that of GCC.
    fn linker(&self) -> Result<Command> {
        let mut host_compiler = self.host_compiler();
        host_compiler.args(&self.options.gcc_only);
        match self.options.host.iter().any(|flag| flag.split('=').next() == Some("-fopenmp")) {
            true => clang(),
            false => Ok(host_compiler),
        }
    }
}

fn opens_group(input: &Input) -> bool {
    matches!(input, Input::LinkerFlag(flag) if GROUP.iter().any(|start| flag.contains(start)))
}

fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [flag.as_ref(), value.as_ref()].join(OsStr::new(""))
}
