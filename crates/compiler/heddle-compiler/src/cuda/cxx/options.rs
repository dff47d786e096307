//! What NVRTC's options ask for.

use std::path::PathBuf;

use super::flags;
use crate::cuda::device_pass::DevicePass;

/// Those that NVIDIA's NVRTC 12.8 knows. Code for any of them is made as for the nearest of ours.
const KNOWN_ARCHITECTURES: &str =
    "50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a 100 100a 101 101a 120 120a";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidOption {
    #[error("unknown option, or invalid value: {0}")]
    Unknown(String),
    #[error("invalid value for --gpu-architecture (-arch): {0}")]
    Architecture(String),
    #[error("Heddle does not support OptiX")]
    OptiX,
}

#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    pub pass: DevicePass,
    /// Whether the architecture is one like `sm_80`, for which there is a cubin.
    pub is_for_real_device: bool,
    pub is_for_lto: bool,
    /// Warnings about the options themselves, as lines of a log.
    pub warnings: String,
    pub(super) is_device_default: bool,
    pub(super) skips_cache: bool,
    pub(super) skips_source_folder: bool,
    pub(super) include_path: Vec<PathBuf>,
    /// Further flags for clang.
    pub(super) clang: Vec<String>,
    /// The directives that stand for `-D` and `-U`.
    pub(super) macros: String,
    pub(super) pre_includes: Vec<String>,
}

impl SourceOptions {
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self, InvalidOption> {
        let mut options = SourceOptions::default();
        let mut optimizes = false;
        let mut words = words.into_iter().map(str::trim).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let option = flags::read(word, || words.next());
            let (name, value) = option.ok_or_else(|| InvalidOption::Unknown(word.into()))?;
            optimizes |= name == "dopt";
            options.apply(name, value)?;
        }
        let pass = &mut options.pass;
        pass.relocatable |= options.is_for_lto;
        if optimizes && pass.debug {
            (pass.debug, pass.line_info) = (false, true);
            options.define("__CUDACC_DEBUG__");
        }
        Ok(options)
    }

    fn apply(&mut self, name: &str, value: &str) -> Result<(), InvalidOption> {
        let truth = value == "true";
        match name {
            "arch" => {
                self.aim_at(value).ok_or_else(|| InvalidOption::Architecture(value.into()))?
            }
            "dc" | "dw" | "rdc" => self.pass.relocatable = name == "dc" || truth,
            "dlto" => self.is_for_lto = true,
            "G" => self.pass.debug = true,
            "lineinfo" => self.pass.line_info = true,
            "use_fast_math" => self.pass.fast_math = true,
            "ftz" => self.pass.flush_denormals = Some(truth),
            "prec-div" => self.pass.precise_division = Some(truth),
            "fmad" => self.pass.fuse_multiply_add = Some(truth),
            "default-device" => self.is_device_default = true,
            "no-cache" => self.skips_cache = true,
            "no-source-include" => self.skips_source_folder = true,
            "D" => self.define(value),
            "U" => self.macros += &format!("#undef {}\n\n", first_line(value)),
            "I" => self.include_path.push(unquoted(value).into()),
            "include" => self.pre_includes.push(unquoted(value).into()),
            // Heddle's headers need C++11.
            "std" => self.clang.push(format!("-std={}", value.replace("03", "11"))),
            "w" | "Wreorder" => self.clang.push(format!("-{name}")),
            "builtin-move-forward" => self.offer("__NV_BUILTIN_MOVE_FORWARD", truth),
            "builtin-initializer-list" => self.offer("__NV_BUILTIN_INITIALIZER_LIST", truth),
            "ewp" => self.define("__CUDACC_EWP__"),
            "device-int128" => self.define("__CUDACC_RTC_INT128__"),
            "minimal" => self.define("__CUDACC_RTC_MINIMAL__"),
            "create-pch" | "fdevice-time-trace" | "time" => {
                self.warnings += &format!("nvrtc: warning: Heddle writes no file for --{name}\n");
            }
            "optix-ir" => return Err(InvalidOption::OptiX),
            // The others tune a GPU, or the speed and the messages of NVIDIA's compiler.
            _ => {}
        }
        Ok(())
    }

    fn aim_at(&mut self, architecture: &str) -> Option<()> {
        let (kind, name) = architecture.split_once('_')?;
        ["compute", "lto", "sm"].contains(&kind).then_some(())?;
        KNOWN_ARCHITECTURES.split(' ').find(|&known| known == name)?;
        self.pass.newest_architecture = name.trim_end_matches('a').parse().ok();
        self.is_for_real_device = kind == "sm";
        Some(())
    }

    /// The empty line ends the directive even if the value ends in a backslash.
    fn define(&mut self, definition: &str) {
        let definition = first_line(definition);
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.macros += &format!("#define {name} {value}\n\n");
    }

    /// Switches a part of the built-in headers on or off.
    fn offer(&mut self, part: &str, is_wanted: bool) {
        self.clang.push(format!("-{}{part}", if is_wanted { 'D' } else { 'U' }));
    }
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '\r']).next().unwrap_or(text)
}

fn unquoted(path: &str) -> &str {
    path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(path)
}
