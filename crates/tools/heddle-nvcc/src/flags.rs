//! nvcc's flags by name, and how a command line spells them.

/// Every flag that takes no value, as short and long name.
const SWITCHES: &[(&str, &str)] = &[
    ("arch-ls", "list-gpu-arch"),
    ("c", "compile"),
    ("code-ls", "list-gpu-code"),
    ("cubin", "cubin"),
    ("cuda", "cuda"),
    ("cuda-home", "cuda-home"),
    ("dc", "device-c"),
    ("dlink", "device-link"),
    ("dryrun", "dryrun"),
    ("dw", "device-w"),
    ("E", "preprocess"),
    ("fatbin", "fatbin"),
    ("forward-unknown-opts", "forward-unknown-opts"),
    ("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"),
    ("forward-unknown-to-host-linker", "forward-unknown-to-host-linker"),
    ("G", "device-debug"),
    ("g", "debug"),
    ("h", "help"),
    ("keep", "keep"),
    ("lib", "lib"),
    ("lineinfo", "generate-line-info"),
    ("link", "link"),
    ("M", "generate-dependencies"),
    ("MD", "generate-dependencies-with-compile"),
    ("MM", "generate-nonsystem-dependencies"),
    ("MMD", "generate-nonsystem-dependencies-with-compile"),
    ("MP", "generate-dependency-targets"),
    ("nodlink", "no-device-link"),
    ("noeh", "no-exceptions"),
    ("pg", "profile"),
    ("ptx", "ptx"),
    ("r", "relocatable-link"),
    ("r", "host-relocatable-link"),
    ("run", "run"),
    ("shared", "shared"),
    ("through-ptx", "through-ptx"),
    ("use_fast_math", "use_fast_math"),
    ("use_fast_math", "use-fast-math"),
    ("V", "version"),
    ("v", "verbose"),
    ("w", "disable-warnings"),
    ("Wno-deprecated-declarations", "Wno-deprecated-declarations"),
];

const VALUED: &[(&str, &str)] = &[
    ("arbin", "archiver-binary"),
    ("arch", "gpu-architecture"),
    ("ccbin", "compiler-bindir"),
    ("cudart", "cudart"),
    ("D", "define-macro"),
    ("default-stream", "default-stream"),
    ("fmad", "fmad"),
    ("ftemplate-depth", "ftemplate-depth"),
    ("ftz", "ftz"),
    ("gencode", "generate-code"),
    ("I", "include-path"),
    ("include", "pre-include"),
    ("isystem", "system-include"),
    ("keep-dir", "keep-dir"),
    ("L", "library-path"),
    ("l", "library"),
    ("m", "machine"),
    ("MF", "dependency-output"),
    ("MT", "dependency-target-name"),
    ("O", "optimize"),
    ("o", "output-file"),
    ("odir", "output-directory"),
    ("optf", "options-file"),
    ("prec-div", "prec-div"),
    ("rdc", "relocatable-device-code"),
    ("run-args", "run-args"),
    ("std", "std"),
    ("U", "undefine-macro"),
    ("Werror", "Werror"),
    ("x", "x"),
    ("Xcompiler", "compiler-options"),
    ("Xlinker", "linker-options"),
];

/// These tune a GPU or NVIDIA's tools, or allow what clang allows anyway.
const IGNORED_SWITCHES: &[(&str, &str)] = &[
    ("allow-unsupported-compiler", "allow-unsupported-compiler"),
    ("aug-hls", "augment-host-linker-script"),
    ("device-float128", "device-float128"),
    ("device-int128", "device-int128"),
    ("dlto", "dlink-time-opt"),
    ("err-no", "display-error-number"),
    ("expt-extended-lambda", "expt-extended-lambda"),
    ("expt-relaxed-constexpr", "expt-relaxed-constexpr"),
    ("extended-lambda", "extended-lambda"),
    ("extra-device-vectorization", "extra-device-vectorization"),
    ("force-cl-env-setup", "force-cl-env-setup"),
    ("forward-slash-prefix-opts", "forward-slash-prefix-opts"),
    ("gen-opt-lto", "gen-opt-lto"),
    ("keep-device-functions", "keep-device-functions"),
    ("lto", "lto"),
    ("no-align-double", "no-align-double"),
    ("no-compress", "no-compress"),
    ("no-err-no", "no-display-error-number"),
    ("nohdinitlist", "no-host-device-initializer-list"),
    ("nohdmoveforward", "no-host-device-move-forward"),
    ("noprof", "dont-use-profile"),
    ("objtemp", "objdir-as-tempdir"),
    ("reloc-ptx", "relocatable-ptx"),
    ("res-usage", "resource-usage"),
    ("restrict", "restrict"),
    ("save-temps", "save-temps"),
    ("src-in-ptx", "source-in-ptx"),
    ("use-local-env", "use-local-env"),
    ("Wdefault-stream-launch", "Wdefault-stream-launch"),
    ("Wext-lambda-captures-this", "Wext-lambda-captures-this"),
    ("Wmissing-launch-bounds", "Wmissing-launch-bounds"),
    ("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"),
    ("Wreorder", "Wreorder"),
];

const IGNORED_VALUED: &[(&str, &str)] = &[
    ("brief-diag", "brief-diagnostics"),
    ("code", "gpu-code"),
    ("compress-mode", "compress-mode"),
    ("cudadevrt", "cudadevrt"),
    ("device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility"),
    ("device-stack-protector", "device-stack-protector"),
    ("diag-error", "diag-error"),
    ("diag-suppress", "diag-suppress"),
    ("diag-warn", "diag-warn"),
    ("dopt", "dopt"),
    ("e", "entries"),
    ("fdevice-time-trace", "fdevice-time-trace"),
    ("frandom-seed", "frandom-seed"),
    ("ftemplate-backtrace-limit", "ftemplate-backtrace-limit"),
    ("gpu-name", "gpu-name"),
    ("hls", "host-linker-script"),
    ("jtd", "jump-table-density"),
    ("ldir", "libdevice-directory"),
    ("maxrregcount", "maxrregcount"),
    ("Ofc", "Ofast-compile"),
    ("opt-info", "optimization-info"),
    ("prec-sqrt", "prec-sqrt"),
    ("split-compile", "split-compile"),
    ("split-compile-extended", "split-compile-extended"),
    ("static-global-template-stub", "static-global-template-stub"),
    ("t", "threads"),
    ("target-dir", "target-directory"),
    ("time", "time"),
    ("Xarchive", "archive-options"),
    ("Xcicc", "cicc-options"),
    ("Xcudafe", "cudafe-options"),
    ("Xfatbin", "fatbin-options"),
    ("Xnvasm", "nvasm-options"),
    ("Xnvdisasm", "nvdisasm-options"),
    ("Xnvlink", "nvlink-options"),
    ("Xopencc", "opencc-options"),
    ("Xptxas", "ptxas-options"),
];

/// These ask for code that only a GPU runs.
const REFUSED: &[(&str, &str)] = &[("ltoir", "ltoir"), ("optix-ir", "optix-ir")];

/// The values of `-Werror`.
pub const WARNING_KINDS: &[&str] = &[
    "all-warnings",
    "cross-execution-space-call",
    "default-stream-launch",
    "deprecated-declarations",
    "ext-lambda-captures-this",
    "missing-launch-bounds",
    "reorder",
];

/// How GCC's flags start that change no program's meaning, and that clang refuses or, as with
/// `-flto`, answers in a form that GCC cannot link. Each may have `no-` after its first letter.
const GCC_ONLY: &str = "faggressive-loop-optimizations fconcepts fdiagnostics-plain-output \
    fdiagnostics-show-caret ffat-lto-objects fgnu-unique fgraphite fipa- flifetime-dse \
    floop-block floop-nest- flto fopt-info ftrack-macro-expansion ftree-loop- \
    ftree-parallelize-loops fvar-tracking fvect-cost-model mavx256-split-unaligned-";

/// What one word of a command line is. A flag goes by its short name.
#[derive(Debug, PartialEq, Eq)]
pub enum Word<'a> {
    File,
    Switch(&'static str),
    /// With its value, unless that is the next word.
    Valued(&'static str, Option<&'a str>),
    Ignored {
        takes_next: bool,
    },
    Refused,
    Unknown,
}

pub fn classify(word: &str) -> Word<'_> {
    let Some(flag) = word.strip_prefix('-') else { return Word::File };
    let flag = flag.strip_prefix('-').unwrap_or(flag);
    let (name, value) =
        flag.split_once('=').map_or((flag, None), |(name, rest)| (name, Some(rest)));
    let find = |table: &[(&'static str, &str)], name: &str| {
        table.iter().find(|(short, long)| name == *short || name == *long).map(|names| names.0)
    };
    // A one-letter flag may touch its value, as in `-O3`.
    let (letter, rest) = flag.split_at_checked(1).unwrap_or_default();
    let touches = !word.starts_with("--")
        && match letter {
            "D" | "I" | "L" | "l" | "O" | "U" => true,
            "m" | "t" => rest.parse::<u32>().is_ok(),
            _ => false,
        };

    if let Some(short) = find(SWITCHES, flag) {
        Word::Switch(short)
    } else if let Some(short) = find(VALUED, name) {
        Word::Valued(short, value)
    } else if find(IGNORED_SWITCHES, flag).is_some() {
        Word::Ignored { takes_next: false }
    } else if find(IGNORED_VALUED, name).is_some() {
        Word::Ignored { takes_next: value.is_none() }
    } else if find(REFUSED, name).is_some() {
        Word::Refused
    } else if touches {
        let ignored = Word::Ignored { takes_next: false };
        find(VALUED, letter).map_or(ignored, |short| Word::Valued(short, Some(rest)))
    } else if let Some((short, rest)) = longer_flag_with_value(word) {
        Word::Valued(short, Some(rest))
    } else {
        Word::Unknown
    }
}

/// GCC's spelling, as in `-isystem/usr/include`.
fn longer_flag_with_value(word: &str) -> Option<(&'static str, &str)> {
    let flag = word.strip_prefix('-')?;
    ["isystem", "MF", "MT"].into_iter().find_map(|name| Some((name, flag.strip_prefix(name)?)))
}

pub fn is_gcc_only(flag: &str) -> bool {
    let positive = flag.replacen("no-", "", 1);
    let name = positive.strip_prefix('-').unwrap_or_default();
    GCC_ONLY.split_whitespace().any(|start| name.starts_with(start))
}

/// The items of a flag's value. A comma parts them unless it is quoted or follows a backslash.
pub fn split_list(value: &str) -> Vec<String> {
    let mut items = Vec::new();
    let mut item = String::new();
    let mut quoted = false;
    for character in value.chars() {
        quoted ^= character == '"';
        match character {
            ',' if item.ends_with('\\') => item.replace_range(item.len() - 1.., ","),
            ',' if !quoted => items.push(std::mem::take(&mut item)),
            _ => item.push(character),
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_names_come_before_one_letter_flags() {
        assert_eq!(classify("-lineinfo"), Word::Switch("lineinfo"));
        assert_eq!(classify("-lib"), Word::Switch("lib"));
        assert_eq!(classify("-lm"), Word::Valued("l", Some("m")));
        assert_eq!(classify("-DN=4"), Word::Valued("D", Some("N=4")));
        assert_eq!(classify("--define-macro=N=4"), Word::Valued("D", Some("N=4")));
        assert_eq!(classify("-maxrregcount"), Word::Ignored { takes_next: true });
        assert_eq!(classify("-t4"), Word::Ignored { takes_next: false });
        assert_eq!(classify("-march=native"), Word::Unknown);
        assert_eq!(classify("-é"), Word::Unknown);
    }

    #[test]
    fn commas_part_a_list_unless_protected() {
        assert_eq!(split_list(r#"a,b\,c,,T="d,e""#), ["a", "b,c", r#"T="d,e""#]);
    }
}
