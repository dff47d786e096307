//! OpenCL's build options.

use std::path::PathBuf;

use crate::limits::MAX_OPTION_BYTES;
use crate::{Settings, UnitKind};

/// The call that a string of options was given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// From source to an executable.
    Build,
    /// From source to an object.
    Compile,
    /// From objects and libraries to a library or an executable.
    Link,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidOptions {
    #[error("unknown build option '{0}'")]
    Unknown(String),
    #[error("the build option '{0}' needs a value")]
    MissingValue(String),
    #[error("the build options have a quote that is not closed")]
    OpenQuote,
    #[error("the build options hold a NUL character")]
    Nul,
    #[error("'-cl-std={0}' is not one of CL1.0, CL1.1, CL1.2, CL2.0 and CL3.0")]
    UnknownVersion(String),
    #[error("'-enable-link-options' needs '-create-library'")]
    LinkOptionsWithoutLibrary,
    #[error("the build options are longer than the limit of {MAX_OPTION_BYTES} bytes")]
    TooLong,
}

/// Checked build options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What the call produces.
    pub kind: UnitKind,
    pub settings: Settings,
    /// The arguments that clang takes as they are.
    pub(crate) clang: Vec<String>,
    pub(crate) include_path: Vec<PathBuf>,
}

/// Permissions to relax arithmetic. A link accepts them too, and stays within what each object
/// was compiled with.
const RELAXATIONS: &[&str] = &[
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
];

const FOR_CLANG: &[&str] = &[
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-mad-enable",
    "-cl-single-precision-constant",
    "-w",
];

impl Options {
    /// Reads options as an OpenCL program passes them: in one string, where quotes keep spaces.
    pub fn parse(text: &str, stage: Stage) -> Result<Self, InvalidOptions> {
        if text.len() > MAX_OPTION_BYTES {
            return Err(InvalidOptions::TooLong);
        }
        Self::from_words(split_options(text)?, stage)
    }

    /// Reads options that are already split, as on a command line.
    pub fn from_words(
        words: impl IntoIterator<Item = String>,
        stage: Stage,
    ) -> Result<Self, InvalidOptions> {
        let mut options = Options {
            kind: if stage == Stage::Compile { UnitKind::Object } else { UnitKind::Executable },
            settings: Settings::default(),
            clang: Vec::new(),
            include_path: Vec::new(),
        };
        let mut version = "1.2";
        let mut link_options = false;
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let settings = &mut options.settings;
            match (word.as_str(), stage) {
                (word, _) if word.contains('\0') => return Err(InvalidOptions::Nul),
                ("-cl-denorms-are-zero", _) => settings.flush_denormals = true,
                ("-cl-no-subgroup-ifp", _) => {}
                // OpenCL 1.2 spells it so among the linker's options.
                ("-cl-no-signed-zeroes", _) => options.clang.push("-cl-no-signed-zeros".into()),
                (flag, _) if RELAXATIONS.contains(&flag) => options.clang.push(word),
                ("-create-library", Stage::Link) => options.kind = UnitKind::Library,
                ("-enable-link-options", Stage::Link) => link_options = true,
                (_, Stage::Link) => return Err(InvalidOptions::Unknown(word)),
                ("-cl-opt-disable" | "-O0", _) => settings.optimize = false,
                ("-cl-strict-aliasing" | "-O1" | "-O2" | "-O3", _) => {}
                ("-cl-kernel-arg-info", _) => settings.argument_info = true,
                ("-cl-uniform-work-group-size", _) => settings.uniform_groups = true,
                ("-g", _) => settings.debug = true,
                (flag, _) if FOR_CLANG.contains(&flag) || is_warning(flag) => {
                    options.clang.push(word);
                }
                (flag, _) => match flag.strip_prefix("-cl-std=") {
                    Some(name) => version = language_version(name)?,
                    None => options.add_valued(flag, &mut words)?,
                },
            }
        }
        if link_options && options.kind != UnitKind::Library {
            return Err(InvalidOptions::LinkOptionsWithoutLibrary);
        }
        options.settings.uniform_groups |= version.starts_with("1.");
        options.clang.push(format!("-cl-std=CL{version}"));
        Ok(options)
    }

    /// Adds a `-D`, `-U` or `-I`, whose value is the rest of the word or else the next word.
    fn add_valued(
        &mut self,
        word: &str,
        rest: &mut impl Iterator<Item = String>,
    ) -> Result<(), InvalidOptions> {
        let Some((flag @ ("-D" | "-U" | "-I"), joined)) = word.split_at_checked(2) else {
            return Err(InvalidOptions::Unknown(word.into()));
        };
        let value = if joined.is_empty() { rest.next().unwrap_or_default() } else { joined.into() };
        if value.is_empty() {
            return Err(InvalidOptions::MissingValue(flag.into()));
        }
        if value.contains('\0') {
            return Err(InvalidOptions::Nul);
        }
        if flag == "-I" {
            self.include_path.push(PathBuf::from(&value));
        }
        // Joined to its flag, a value can never be taken for an option.
        self.clang.push(format!("{flag}{value}"));
        Ok(())
    }
}

/// Whether this turns a warning on or off, unlike `-Wl,...`, which addresses another tool.
fn is_warning(flag: &str) -> bool {
    flag.strip_prefix("-W").is_some_and(|name| !name.is_empty() && !name.contains(','))
}

fn language_version(name: &str) -> Result<&'static str, InvalidOptions> {
    let number = name.strip_prefix("CL").or_else(|| name.strip_prefix("cl"));
    ["1.0", "1.1", "1.2", "2.0", "3.0"]
        .into_iter()
        .find(|&version| number == Some(version))
        .ok_or_else(|| InvalidOptions::UnknownVersion(name.into()))
}

/// Splits at white space outside quotes.
///
/// These are not a shell's rules, since `-D` values are C: `#`, `;` and most backslashes mean
/// nothing, and a single quote within a word belongs to a character constant.
pub fn split_options(text: &str) -> Result<Vec<String>, InvalidOptions> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let at_start = matches!(word.as_deref(), None | Some("-I" | "-D"));
        if quote.is_none() && c.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (c, quote) {
            (c, Some(open)) if c == open => quote = None,
            ('"', None) => quote = Some(c),
            ('\'', None) if at_start => quote = Some(c),
            ('\\', None | Some('"')) => {
                word.push(chars.next_if(|next| matches!(next, '"' | ' ')).unwrap_or(c));
            }
            _ => word.push(c),
        }
    }
    words.extend(word);
    if quote.is_some() { Err(InvalidOptions::OpenQuote) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clang(text: &str) -> Vec<String> {
        let mut arguments = Options::parse(text, Stage::Build).unwrap().clang;
        arguments.pop();
        arguments
    }

    #[test]
    fn awkward_values_stay_whole() {
        assert_eq!(clang("-D XM2S(x)=#x\t-DF(a,b)=a;b\n"), ["-DXM2S(x)=#x", "-DF(a,b)=a;b"]);
        assert_eq!(clang(r#"-DT="unsigned int" -D "A=1 + 2""#), ["-DT=unsigned int", "-DA=1 + 2"]);
        assert_eq!(clang(r#"-DS=\"a\n\" -DC='x'"#), [r#"-DS="a\n""#, "-DC='x'"]);
        assert_eq!(clang(r#"-I "a b" -I'c d' -I e\ f"#), ["-Ia b", "-Ic d", "-Ie f"]);
        assert_eq!(clang("-D -load -I @file -DX=$(y)`z`"), ["-D-load", "-I@file", "-DX=$(y)`z`"]);
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text, stage| Options::parse(text, stage).unwrap_err().to_string();
        assert_eq!(error("-é", Stage::Build), "unknown build option '-é'");
        assert_eq!(error("-Wl,x", Stage::Build), "unknown build option '-Wl,x'");
        assert_eq!(error("-DX", Stage::Link), "unknown build option '-DX'");
        assert_eq!(error("-w -I", Stage::Compile), "the build option '-I' needs a value");
        assert!(error("-create-library", Stage::Compile).contains("unknown"));
        assert!(error("-DX=\"a", Stage::Build).contains("not closed"));
        assert!(error("-cl-std=CL9.9", Stage::Build).contains("CL3.0"));
        assert!(error("-enable-link-options", Stage::Link).contains("-create-library"));
        assert!(error(&" ".repeat(MAX_OPTION_BYTES + 1), Stage::Build).contains("limit"));
    }

    #[test]
    fn groups_are_uniform_before_2_0_or_on_request() {
        let uniform = |text| Options::parse(text, Stage::Build).unwrap().settings.uniform_groups;
        assert!(uniform(""));
        assert!(!uniform("-cl-std=CL3.0"));
        assert!(uniform("-cl-uniform-work-group-size -cl-std=CL2.0"));
    }

    #[test]
    fn the_stage_decides_the_kind() {
        let kind = |text, stage| Options::parse(text, stage).unwrap().kind;
        assert_eq!(kind("", Stage::Compile), UnitKind::Object);
        assert_eq!(kind("-cl-fast-relaxed-math", Stage::Link), UnitKind::Executable);
        assert_eq!(kind("-create-library -enable-link-options", Stage::Link), UnitKind::Library);
    }
}
