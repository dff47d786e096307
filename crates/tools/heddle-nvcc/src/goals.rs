//! Chooses the steps that lead from the inputs to the goal.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::build::{Build, renamed};
use crate::options::{Goal, Input, Language};
use crate::replay;
use crate::tool::quote;

impl Build {
    pub fn run(&self) -> Result<()> {
        self.announce();
        // The host compiler answers these without a look at its inputs, which need not exist.
        let asks = |flag: &&String| {
            matches!(flag.as_str(), "--version" | "-dumpversion" | "-dumpfullversion")
        };
        let questions: Vec<&String> = self.options.host.iter().filter(asks).collect();
        if !questions.is_empty() {
            return self.execute(self.host_compiler().args(questions));
        }
        let sources = self.sources()?;
        match self.options.goal {
            Goal::Objects if replay::is_wanted(&self.options) && sources.len() == 1 => {
                let (file, _) = sources[0];
                let object = self.output(renamed(file, "o"));
                self.execute(&mut replay::step(&self.home.root(), &self.options, file, &object))
            }
            Goal::Preprocess | Goal::Rules => self.preprocess(&sources),
            Goal::DeviceCode(extension) => self.for_each(&sources, extension, |file, _, to| {
                self.write_rule(to, &self.write_device_code(file, to)?)
            }),
            Goal::HostSource => self.for_each(&sources, "cu.cpp.ii", |file, _, to| {
                self.write_rule(to, &self.write_host_source(file, to)?)
            }),
            Goal::Objects => self.for_each(&sources, "o", |file, language, to| {
                self.write_rule(to, &self.compile(file, language, to)?)
            }),
            Goal::DeviceLink => self.link_device_code(&self.objects()?, &self.output("a_dlink.o")),
            Goal::Archive => self.archive(&self.objects()?, &self.output("a.a")),
            Goal::PartialLink => self.link_partly(&self.objects()?, &self.output("a.o")),
            Goal::Link => self.link(self.objects()?, &self.output("a.out")),
            Goal::Run => {
                let program = match &self.options.inputs[..] {
                    [Input::File(file)] if sources.is_empty() && is_program(file) => file.clone(),
                    _ => {
                        self.link(self.objects()?, &self.output("a.out"))?;
                        self.output("a.out")
                    }
                };
                let program = Path::new(".").join(program);
                self.execute(Command::new(program).args(&self.options.run_arguments))
            }
        }
    }

    /// CMake learns the toolkit's layout and its default architecture from these lines.
    fn announce(&self) {
        if self.options.verbose {
            eprintln!("#$ TOP={}", self.home.root().display());
            eprintln!("#$ PATH={}", std::env::var("PATH").unwrap_or_default());
            eprintln!("#$ INCLUDES=\"-I{}\"", self.home.include().display());
            eprintln!("#$ LIBRARIES={}", quote(&self.library_folder_flag()));
            eprintln!("#$ DEVICE=-arch compute_{}", self.options.device.architecture());
        }
    }

    fn sources(&self) -> Result<Vec<(&Path, Language)>> {
        let files = self.options.inputs.iter().filter_map(Input::file).collect::<Vec<_>>();
        if files.is_empty() {
            bail!("no input files; see --help");
        }
        let mut sources = Vec::new();
        for file in files {
            if !self.options.dry_run {
                std::fs::metadata(file).with_context(|| file.display().to_string())?;
            }
            sources.extend(self.options.language_of(file).map(|language| (file, language)));
        }
        Ok(sources)
    }

    fn for_each(
        &self,
        sources: &[(&Path, Language)],
        extension: &str,
        make: impl Fn(&Path, Language, &Path) -> Result<()>,
    ) -> Result<()> {
        match sources.len() {
            0 => bail!("no input is a source file; -x names the language of any file"),
            2.. if self.options.output.is_some() => bail!("-o names one file, but there are more"),
            _ => sources.iter().try_for_each(|&(file, language)| {
                make(file, language, &self.output(renamed(file, extension)))
            }),
        }
    }

    /// The inputs, with an object in the place of each source.
    fn objects(&self) -> Result<Vec<Input>> {
        let mut inputs = self.options.inputs.clone();
        for input in &mut inputs {
            if let Input::File(file) = input
                && let Some(language) = self.options.language_of(file)
            {
                let object = self.scratch(renamed(file, "o"))?;
                let read_lists = self.compile(file, language, &object)?;
                self.write_rule(&self.output(renamed(file, "o")), &read_lists)?;
                *file = object;
            }
        }
        Ok(inputs)
    }

    fn output(&self, default: impl AsRef<Path>) -> PathBuf {
        self.options.output.clone().unwrap_or_else(|| self.options.output_folder.join(default))
    }
}

/// Meson runs a program that it has built with `-run`.
fn is_program(file: &Path) -> bool {
    let is_input = file.extension().is_some_and(|end| ["a", "o", "so"].iter().any(|e| end == *e));
    !is_input && file.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 != 0)
}
