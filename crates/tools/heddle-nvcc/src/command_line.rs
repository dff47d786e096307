//! Reads a command line.

use std::collections::VecDeque;

use anyhow::{Context, Result, anyhow, bail};

use crate::flags::{WARNING_KINDS, Word, classify, is_gcc_only, split_list};
use crate::options::{Goal, Input, Language, Options, Question};

/// Stops an options file that names itself.
const MAX_OPTIONS_FILES: usize = 256;

/// The arguments, between those of nvcc's two environment variables.
pub fn arguments() -> Result<Vec<String>> {
    let variable = |name| words(&std::env::var(name).unwrap_or_default());
    let mut all = variable("NVCC_PREPEND_FLAGS")?;
    for argument in std::env::args_os().skip(1) {
        all.push(argument.into_string().map_err(|word| anyhow!("{word:?} is not UTF-8"))?);
    }
    all.extend(variable("NVCC_APPEND_FLAGS")?);
    Ok(all)
}

fn words(text: &str) -> Result<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}').replace('\r', " ");
    shlex::split(&text).with_context(|| format!("a quote is not closed in `{text}`"))
}

pub fn parse(arguments: Vec<String>) -> Result<Options> {
    let mut options = Options::default();
    let mut pending = VecDeque::from(arguments);
    let (mut unknown, mut files_read) = (Vec::new(), 0);
    while let Some(word) = pending.pop_front() {
        let kind = match word.strip_prefix('@') {
            Some(file) => Word::Valued("optf", Some(file)),
            None => classify(&word),
        };
        let takes_next = match kind {
            Word::Valued("Werror", None) => pending.front().is_some_and(|next| {
                split_list(next).iter().all(|kind| WARNING_KINDS.contains(&kind.as_str()))
            }),
            _ => matches!(kind, Word::Valued(_, None) | Word::Ignored { takes_next: true }),
        };
        let next = takes_next.then(|| pending.pop_front().context(format!("{word} needs a value")));
        let next = next.transpose()?;
        if !matches!(kind, Word::Valued("optf" | "keep-dir", _) | Word::Switch("dryrun" | "keep")) {
            options.words.extend([word.clone()].into_iter().chain(next.clone()));
        }
        match kind {
            Word::File => options.inputs.push(Input::File(unquoted(&word).into())),
            Word::Switch(name) => options.switch(name),
            Word::Valued("optf", value) => {
                for file in split_list(value.or(next.as_deref()).unwrap_or_default()).iter().rev() {
                    files_read += 1;
                    if files_read > MAX_OPTIONS_FILES {
                        bail!("more than {MAX_OPTIONS_FILES} options files, at {file}");
                    }
                    let text = std::fs::read_to_string(file).with_context(|| file.clone())?;
                    words(&text)?.into_iter().rev().for_each(|word| pending.push_front(word));
                }
            }
            Word::Valued(name, value) => {
                let value = value.or(next.as_deref()).unwrap_or_default();
                options.set(name, value).with_context(|| word.clone())?;
            }
            Word::Ignored { .. } => {}
            Word::Refused => bail!("{word} asks for a GPU's code, which Heddle does not make"),
            Word::Unknown => unknown.push(word),
        }
    }
    if let (Some(flag), false) = (unknown.first(), options.forward_unknown) {
        bail!("unknown option {flag}; use -Xcompiler to give it to the host compiler");
    }
    unknown.into_iter().for_each(|flag| options.pass_to_host(flag));
    options.take_over_dependency_flags()?;
    Ok(options)
}

impl Options {
    fn switch(&mut self, name: &'static str) {
        match name {
            "h" => self.question = Some(Question::Help),
            "V" => self.question = Some(Question::Version),
            "cuda-home" => self.question = Some(Question::Home),
            "arch-ls" => self.question = Some(Question::Architectures("compute")),
            "code-ls" => self.question = Some(Question::Architectures("sm")),
            "E" => self.aim_at(Goal::Preprocess),
            "M" | "MM" | "MD" | "MMD" => {
                self.dependencies.listed = true;
                self.dependencies.skip_system = name.starts_with("MM");
                if !name.ends_with('D') {
                    self.goal = Goal::Rules;
                }
            }
            "MP" => self.dependencies.phony_targets = true,
            "through-ptx" => self.through_ptx = true,
            "cubin" | "fatbin" | "ptx" => self.aim_at(Goal::DeviceCode(name)),
            "cuda" => self.aim_at(Goal::HostSource),
            "c" => self.aim_at(Goal::Objects),
            "dc" | "dw" => {
                self.aim_at(Goal::Objects);
                self.device.relocatable = name == "dc";
            }
            "dlink" => self.aim_at(Goal::DeviceLink),
            "lib" => self.aim_at(Goal::Archive),
            "r" => self.aim_at(Goal::PartialLink),
            "link" => self.aim_at(Goal::Link),
            "run" => self.aim_at(Goal::Run),
            "keep" => self.keep = true,
            "shared" => self.shared = true,
            "nodlink" => self.no_device_link = true,
            "G" => self.device.debug = true,
            "lineinfo" => self.device.line_info = true,
            "use_fast_math" => self.device.fast_math = true,
            "v" => self.verbose = true,
            "dryrun" => (self.verbose, self.dry_run) = (true, true),
            "g" | "pg" | "w" | "Wno-deprecated-declarations" => self.host.push(format!("-{name}")),
            "noeh" => self.host.push("-fno-exceptions".into()),
            _ => self.forward_unknown = true,
        }
    }

    /// Tools add `-E` or `-M` anywhere in a command that compiles, and those win.
    fn aim_at(&mut self, goal: Goal) {
        if !matches!(self.goal, Goal::Preprocess | Goal::Rules) {
            self.goal = goal;
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let list = split_list(value).into_iter();
        match name {
            "o" => self.output = Some(unquoted(value).into()),
            "odir" => self.output_folder = unquoted(value).into(),
            "ccbin" => self.host_compiler = Some(unquoted(value).into()),
            "std" => self.standard = Some(value.into()),
            "x" => {
                let languages =
                    [("c", Language::C), ("c++", Language::Cxx), ("cu", Language::Cuda)];
                self.language = Some(choose(value, &languages)?);
            }
            "D" | "U" => self.preprocessor.extend(list.map(|item| (format!("-{name}"), item))),
            "I" | "include" | "isystem" => {
                self.preprocessor
                    .extend(list.map(|path| (format!("-{name}"), unquoted(&path).into())));
            }
            "default-stream" => {
                if choose(value, &[("legacy", false), ("null", false), ("per-thread", true)])? {
                    self.preprocessor
                        .push(("-D".into(), "CUDA_API_PER_THREAD_DEFAULT_STREAM=1".into()));
                }
            }
            "ftemplate-depth" => self.host.push(format!("-ftemplate-depth={value}")),
            "MF" => self.dependencies.file = Some(value.into()),
            "MT" => self.dependencies.targets.push(value.into()),
            "arbin" => self.archiver = Some(value.into()),
            // Nothing is kept, and clang's warnings are not nvcc's.
            "keep-dir" | "Werror" => {}
            "O" => self.host.push(format!("-O{value}")),
            "L" => self.library_folders.extend(list.map(|path| unquoted(&path).into())),
            "l" => self.inputs.extend(list.map(Input::Library)),
            "run-args" => self.run_arguments.extend(list),
            "Xcompiler" | "Xlinker" => {
                for word in list.map(|item| words(&item)).collect::<Result<Vec<_>>>()?.concat() {
                    if name == "Xcompiler" {
                        self.pass_to_host(word);
                    } else {
                        self.inputs.extend(["-Xlinker".into(), word].map(Input::LinkerFlag));
                    }
                }
            }
            "arch" | "gencode" => {
                let newest = &mut self.device.newest_architecture;
                *newest = architectures(value).into_iter().chain(*newest).max();
            }
            "cudart" => {
                self.no_runtime =
                    choose(value, &[("none", true), ("shared", false), ("static", false)])?;
            }
            "rdc" => self.device.relocatable = boolean(value)?,
            "ftz" => self.device.flush_denormals = Some(boolean(value)?),
            "fmad" => self.device.fuse_multiply_add = Some(boolean(value)?),
            "prec-div" => self.device.precise_division = Some(boolean(value)?),
            _ => choose(value, &[("64", ())])?,
        }
        Ok(())
    }

    fn pass_to_host(&mut self, flag: String) {
        if flag.starts_with("-Wl,") || flag.starts_with("-l") {
            self.inputs.push(Input::LinkerFlag(flag));
        } else if is_gcc_only(&flag) {
            self.gcc_only.push(flag);
        } else {
            self.host.push(flag);
        }
    }

    /// Left to the host compiler, these would list only what the host pass reads.
    fn take_over_dependency_flags(&mut self) -> Result<()> {
        let mut flags = std::mem::take(&mut self.host).into_iter();
        while let Some(flag) = flags.next() {
            match classify(&flag) {
                Word::Switch(name @ ("MD" | "MMD" | "MP")) => self.switch(name),
                Word::Valued(name @ ("MF" | "MT"), value) => {
                    let value = value.map(str::to_owned).or_else(|| flags.next());
                    self.set(name, &value.context(format!("{flag} needs a value"))?)?;
                }
                _ => self.host.push(flag),
            }
        }
        Ok(())
    }
}

/// nvcc hands paths to a shell, so some tools put quotes around them.
fn unquoted(path: &str) -> &str {
    path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(path)
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| *name == value);
    let names = choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(" or ");
    chosen.map(|choice| choice.1).with_context(|| format!("expected {names}, not `{value}`"))
}

fn boolean(value: &str) -> Result<bool> {
    choose(value, &[("true", true), ("false", false)])
}

/// The source's architecture in a value such as `arch=compute_70,code=sm_75`. `native` and `all`
/// mean the newest.
fn architectures(value: &str) -> Vec<u32> {
    let value = value.split(',').find_map(|part| part.strip_prefix("arch=")).unwrap_or(value);
    let digits = value.split(|character: char| !character.is_ascii_digit());
    let numbers: Vec<u32> = digits.filter_map(|digits| digits.parse().ok()).collect();
    if numbers.is_empty() { vec![u32::MAX] } else { numbers }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options> {
        super::parse(words(line)?)
    }

    #[test]
    fn flags_that_tune_a_gpu_leave_no_trace() {
        let line = "-Xptxas -v -maxrregcount=32 --gpu-code sm_13 -m64 --extended-lambda a.cu";
        let options = parse(line).unwrap();
        assert_eq!(options.inputs, [Input::File("a.cu".into())]);
        assert!(options.host.is_empty() && options.preprocessor.is_empty());
    }

    #[test]
    fn host_flags_are_split_at_commas_and_spaces() {
        let options = parse(r"-Xcompiler '-O3 -Wall,-fPIC' -Xcompiler='-Wl\,-z\,now'").unwrap();
        assert_eq!(options.host, ["-O3", "-Wall", "-fPIC"]);
        assert_eq!(options.inputs, [Input::LinkerFlag("-Wl,-z,now".into())]);
    }

    #[test]
    fn the_architecture_is_the_nearest_that_exists() {
        let of = |line| parse(line).unwrap().device.architecture();
        assert_eq!(
            [of(""), of("-arch sm_13"), of("-arch=sm_72"), of("-arch=native")],
            [75, 70, 70, 80]
        );
        assert_eq!(
            of("-gencode arch=compute_75,code=sm_75 -gencode arch=compute_120a,code=sm_120a"),
            80
        );
    }

    #[test]
    fn only_the_virtual_architecture_counts() {
        let options = parse("-gencode=arch=compute_70,code=[sm_75,sm_86]").unwrap();
        assert_eq!(options.device.architecture(), 70);
    }

    #[test]
    fn werror_takes_only_kinds_of_warnings() {
        for line in ["-Werror a.cu", "-Werror reorder,all-warnings a.cu", "--Werror=reorder a.cu"] {
            assert_eq!(parse(line).unwrap().inputs, [Input::File("a.cu".into())], "{line}");
        }
    }

    #[test]
    fn preprocessing_wins_over_compiling() {
        assert_eq!(parse("-E -c").unwrap().goal, Goal::Preprocess);
        let options = parse("-MM -dc").unwrap();
        assert!(options.goal == Goal::Rules && options.device.relocatable);
    }

    #[test]
    fn flags_for_the_host_are_sorted() {
        let options = parse("-Xcompiler -MMD,-MF,a.d,-fno-gnu-unique,-Wall,-MTx").unwrap();
        assert_eq!([options.host, options.gcc_only], [["-Wall"], ["-fno-gnu-unique"]]);
        assert!(options.dependencies.listed && options.dependencies.skip_system);
        assert_eq!(options.dependencies.file, Some("a.d".into()));
        assert_eq!(options.dependencies.targets, ["x"]);
    }

    #[test]
    fn what_cannot_be_honoured_is_named() {
        let refusal = |line| format!("{:#}", parse(line).unwrap_err());
        assert!(refusal("-ltoir a.cu").starts_with("-ltoir asks for a GPU's code"));
        assert_eq!(refusal("-m32"), "-m32: expected 64, not `32`");
        assert_eq!(refusal("a.cu -o"), "-o needs a value");
        assert!(refusal("-fPIC").starts_with("unknown option -fPIC"));
        assert_eq!(parse("-fPIC -forward-unknown-to-host-compiler").unwrap().host, ["-fPIC"]);
    }

    #[test]
    fn options_files_are_read_in_place_and_cannot_loop() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("more").display().to_string();
        std::fs::write(&file, "\u{feff}-I\"a b\"\r\n-DX\r\n").unwrap();
        let options = parse(&format!("--options-file {file} -DY")).unwrap();
        let pairs: Vec<_> = options.preprocessor.iter().map(|(a, b)| format!("{a}{b}")).collect();
        assert_eq!(pairs, ["-Ia b", "-DX", "-DY"]);
        std::fs::write(&file, format!("@{file}")).unwrap();
        assert!(parse(&format!("@{file}")).is_err());
    }
}
