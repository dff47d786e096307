//! What a command line asks for.

use std::path::{Path, PathBuf};

use heddle_compiler::cuda::DevicePass;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Help,
    Version,
    Home,
    Architectures(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    Preprocess,
    /// Make rules that list what the sources read.
    Rules,
    /// PTX or Heddle's container, in a file with this extension.
    DeviceCode(&'static str),
    HostSource,
    Objects,
    DeviceLink,
    Archive,
    PartialLink,
    #[default]
    Link,
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Cuda,
}

/// Files and libraries keep their order, which matters to the linker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    File(PathBuf),
    Library(String),
    LinkerFlag(String),
}

impl Input {
    pub fn file(&self) -> Option<&Path> {
        if let Input::File(file) = self { Some(file) } else { None }
    }
}

/// What `-M` and its kin ask for.
#[derive(Debug, Default)]
pub struct Dependencies {
    pub listed: bool,
    pub skip_system: bool,
    pub phony_targets: bool,
    pub targets: Vec<String>,
    pub file: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Options {
    /// The command line with its options files in place, less the flags about showing steps.
    pub words: Vec<String>,
    pub question: Option<Question>,
    pub goal: Goal,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub output_folder: PathBuf,
    pub language: Option<Language>,
    pub standard: Option<String>,
    /// For every compiler: macros and where to find headers, as flag and value.
    pub preprocessor: Vec<(String, String)>,
    pub dependencies: Dependencies,
    /// For whatever compiles or links host code.
    pub host: Vec<String>,
    /// The same, but kept from the passes over a `.cu` file.
    pub gcc_only: Vec<String>,
    pub archiver: Option<String>,
    pub host_compiler: Option<PathBuf>,
    pub library_folders: Vec<PathBuf>,
    pub run_arguments: Vec<String>,
    pub shared: bool,
    /// Whether device code is written as PTX and read back.
    pub through_ptx: bool,
    pub no_device_link: bool,
    pub no_runtime: bool,
    pub device: DevicePass,
    pub verbose: bool,
    pub dry_run: bool,
    pub keep: bool,
    pub forward_unknown: bool,
}

impl Options {
    /// `None` for a file that goes to the linker.
    pub fn language_of(&self, file: &Path) -> Option<Language> {
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("o" | "obj" | "a" | "so") => None,
            _ if file.file_name()?.to_string_lossy().contains(".so.") => None,
            _ if self.language.is_some() => self.language,
            Some("cu") => Some(Language::Cuda),
            Some("c") => Some(Language::C),
            Some("cc" | "cpp" | "cxx" | "c++" | "C" | "ii") => Some(Language::Cxx),
            _ => None,
        }
    }
}
