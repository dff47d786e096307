//! One run of the driver: from the inputs to the goal.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fmt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, bail};
use heddle_compiler::Failure;
use tempfile::TempDir;

use crate::home::Home;
use crate::options::{Goal, Input, Language, Options};
use crate::replay;

/// A step failed and has said why. Holds the status to exit with.
#[derive(Debug)]
pub struct ToolFailed(pub u8);

impl fmt::Display for ToolFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a step ended with status {}", self.0)
    }
}

impl std::error::Error for ToolFailed {}

pub struct Build {
    pub options: Options,
    pub home: Home,
    scratch: TempDir,
    scratch_folders: Cell<u32>,
}

impl Build {
    pub fn new(options: Options, home: Home) -> Result<Self> {
        let scratch =
            TempDir::with_prefix("heddle-nvcc").context("cannot make a scratch folder")?;
        Ok(Build { options, home, scratch, scratch_folders: Cell::new(0) })
    }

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

    /// Runs a tool, which reports its own errors.
    pub fn execute(&self, command: &mut Command) -> Result<()> {
        if !self.show(command) {
            return Ok(());
        }
        check(command.status().with_context(|| cannot_run(command))?, command)
    }

    /// Prints a command if asked to, and says whether it should run.
    pub fn show(&self, command: &Command) -> bool {
        if self.options.verbose {
            let words = std::iter::once(command.get_program()).chain(command.get_args());
            eprintln!("#$ {}", words.map(quote).collect::<Vec<_>>().join(" "));
        }
        !self.options.dry_run
    }

    /// A path in a new scratch folder.
    pub fn scratch(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let number = self.scratch_folders.replace(self.scratch_folders.get() + 1);
        let folder = self.scratch.path().join(number.to_string());
        std::fs::create_dir(&folder).context("cannot make a scratch folder")?;
        Ok(folder.join(name))
    }

    /// The compiler for C and C++ files, which also links.
    pub fn host_compiler(&self) -> Command {
        let inherited = std::env::var_os("NVCC_CCBIN").filter(|name| !name.is_empty());
        match self.options.host_compiler.clone().or(inherited.map(PathBuf::from)) {
            Some(folder) if folder.is_dir() => Command::new(folder.join("g++")),
            Some(program) => Command::new(program),
            None => Command::new("c++"),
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
                let listings = self.compile(file, language, &object)?;
                self.write_rule(&self.output(renamed(file, "o")), &listings)?;
                *file = object;
            }
        }
        Ok(inputs)
    }

    fn output(&self, default: impl AsRef<Path>) -> PathBuf {
        self.options.output.clone().unwrap_or_else(|| self.options.output_folder.join(default))
    }
}

impl Input {
    pub fn file(&self) -> Option<&Path> {
        if let Input::File(file) = self { Some(file) } else { None }
    }
}

pub fn clang() -> Result<Command> {
    Ok(Command::new(heddle_compiler::clang_path().map_err(report)?))
}

/// Prints the compiler's messages as they are.
pub fn report(failure: Failure) -> ToolFailed {
    eprintln!("{failure}");
    ToolFailed(1)
}

pub fn check(status: ExitStatus, command: &Command) -> Result<()> {
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(ToolFailed(code as u8).into()),
        None => bail!("{} ended with {status}", command.get_program().display()),
    }
}

pub fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// Meson runs a program that it has built with `-run`.
fn is_program(file: &Path) -> bool {
    let is_input = file.extension().is_some_and(|end| ["a", "o", "so"].iter().any(|e| end == *e));
    !is_input && file.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 != 0)
}

pub fn renamed(file: &Path, extension: &str) -> PathBuf {
    Path::new(file.file_name().unwrap_or_default()).with_extension(extension)
}

/// As a shell reads it.
fn quote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "\"'$\\`".contains(c)) {
        return word.into_owned();
    }
    let escape = |c: char| if "\"$\\`".contains(c) { format!("\\{c}") } else { c.to_string() };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}
