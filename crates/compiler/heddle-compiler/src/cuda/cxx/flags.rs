//! NVRTC's options by name, and how they are spelt.

/// What follows an option's name.
#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    Truth,
    Number,
    Text,
    OneOf(&'static [&'static str]),
}

use Takes::{Nothing, Number, OneOf, Text, Truth};

/// Each option of the manual, by its short and its long name.
const ALL: &[(&str, &str, Takes)] = &[
    ("arch", "gpu-architecture", Text),
    ("brief-diag", "brief-diagnostics", Truth),
    ("builtin-initializer-list", "builtin-initializer-list", Truth),
    ("builtin-move-forward", "builtin-move-forward", Truth),
    ("create-pch", "create-pch", Text),
    ("D", "define-macro", Text),
    ("dc", "device-c", Nothing),
    ("default-device", "device-as-default-execution-space", Nothing),
    ("device-float128", "device-float128", Nothing),
    ("device-int128", "device-int128", Nothing),
    ("device-stack-protector", "device-stack-protector", Truth),
    ("diag-error", "diag-error", Text),
    ("diag-suppress", "diag-suppress", Text),
    ("diag-warn", "diag-warn", Text),
    ("dlto", "dlink-time-opt", Nothing),
    ("dopt", "dopt", OneOf(&["on"])),
    ("dw", "device-w", Nothing),
    ("err-no", "display-error-number", Nothing),
    ("ewp", "extensible-whole-program", Nothing),
    ("extra-device-vectorization", "extra-device-vectorization", Nothing),
    ("fdevice-syntax-only", "fdevice-syntax-only", Nothing),
    ("fdevice-time-trace", "fdevice-time-trace", Text),
    ("fmad", "fmad", Truth),
    ("frandom-seed", "frandom-seed", Text),
    ("ftz", "ftz", Truth),
    ("G", "device-debug", Nothing),
    ("gen-opt-lto", "gen-opt-lto", Nothing),
    ("I", "include-path", Text),
    ("include", "pre-include", Text),
    ("instantiate-templates-in-pch", "instantiate-templates-in-pch", Truth),
    ("jtd", "jump-table-density", Number),
    ("lineinfo", "generate-line-info", Nothing),
    ("maxrregcount", "maxrregcount", Number),
    ("minimal", "minimal", Nothing),
    ("modify-stack-limit", "modify-stack-limit", Truth),
    ("no-cache", "no-cache", Nothing),
    ("no-err-no", "no-display-error-number", Nothing),
    ("no-source-include", "no-source-include", Nothing),
    ("Ofc", "Ofast-compile", OneOf(&["0", "min", "mid", "max"])),
    ("opt-info", "optimization-info", OneOf(&["inline"])),
    ("optix-ir", "optix-ir", Nothing),
    ("pch", "pch", Nothing),
    ("pch-dir", "pch-dir", Text),
    ("pch-messages", "pch-messages", Truth),
    ("pch-verbose", "pch-verbose", Truth),
    ("prec-div", "prec-div", Truth),
    ("prec-sqrt", "prec-sqrt", Truth),
    ("rdc", "relocatable-device-code", Truth),
    ("restrict", "restrict", Nothing),
    ("split-compile", "split-compile", Number),
    ("std", "std", OneOf(&["c++03", "c++11", "c++14", "c++17", "c++20"])),
    ("time", "time", Text),
    ("U", "undefine-macro", Text),
    ("use-pch", "use-pch", Text),
    ("use_fast_math", "use_fast_math", Nothing),
    ("w", "disable-warnings", Nothing),
    ("Werror", "warning-as-error", Text),
    ("Wreorder", "Wreorder", Nothing),
    ("Xptxas", "ptxas-options", Text),
];

/// Reads the option that starts with `word`, as its short name and its value. The value follows
/// after `=` or a space, or touches a name of one letter, or is the `next` word.
pub fn read<'a>(
    word: &'a str,
    next: impl FnOnce() -> Option<&'a str>,
) -> Option<(&'static str, &'a str)> {
    let flag = word.strip_prefix("--").or(word.strip_prefix('-'))?;
    let find = |name| ALL.iter().find(|(short, long, _)| name == *short || name == *long);
    let (name, value) = flag.split_at(flag.find(['=', ' ']).unwrap_or(flag.len()));
    let (&(short, _, takes), value) = match find(name) {
        Some(option) => (option, value.get(1..)),
        None if word.starts_with("--") => return None,
        None => (find(flag.get(..1)?)?, flag.get(1..)),
    };
    let value = match takes {
        Nothing => return value.is_none().then_some((short, "")),
        _ => value.or_else(next)?.trim(),
    };
    let is_valid = match takes {
        Truth => matches!(value, "true" | "false"),
        Number => value.parse::<u32>().is_ok(),
        OneOf(values) => values.contains(&value),
        Nothing | Text => !value.is_empty(),
    };
    is_valid.then_some((short, value))
}
