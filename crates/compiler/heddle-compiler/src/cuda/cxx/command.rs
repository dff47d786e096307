//! How clang is started. Sources that agree in all of it share snapshots.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::options::SourceOptions;
use crate::cuda::device_pass::LENIENCE;
use crate::{Failure, Header, Source, clang_path};

/// Where clang sees the source and the headers in memory. The plugin uses the name too.
pub const VIRTUAL_FOLDER: &str = "/heddle-in-memory/";

/// clang's main file, within the toolkit's headers. It includes the built-in ones, and pauses.
pub const MAIN_FILE: &str = "heddle/nvrtc/main.h";

const ARGUMENTS: &[&str] = &[
    "-triple=nvptx64-nvidia-cuda",
    "-fcuda-is-device",
    "-target-feature",
    "+ptx80",
    "-emit-llvm-bc",
    "-disable-llvm-verifier",
    "-disable-free",
    "-discard-value-names",
    "-fno-threadsafe-statics",
    "-fcxx-exceptions",
    "-fexceptions",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-fdebug-compilation-dir=.",
    "-ferror-limit",
    "20",
    "-std=c++17",
    // Static kernels get the source's identity later.
    "-cuid=0",
    "-D__CUDACC_RTC__",
    "-D__NV_BUILTIN_MOVE_FORWARD",
    "-D__NV_BUILTIN_INITIALIZER_LIST",
    "-plugin-arg-heddle",
    "no-host",
    "-o",
    "-",
    "-xcuda",
];

/// A folder with one of these holds a copy of NVIDIA's headers, which Heddle cannot use.
const TOOLKIT_HEADERS: &[&str] = &["cuda_bf16.h", "cuda_fp16.h", "cuda_fp8.h", "cuda_runtime.h"];

/// One header of each of CCCL's libraries.
const CCCL_HEADERS: &[&str] = &["cuda/std/version", "cub/version.cuh", "thrust/version.h"];

#[derive(Hash)]
pub struct Command<'a> {
    pub clang: PathBuf,
    pub arguments: Vec<OsString>,
    pub headers: Vec<Header<'a>>,
    installed: Option<SystemTime>,
    /// Relative paths start there.
    directory: Option<PathBuf>,
}

impl<'a> Command<'a> {
    pub fn new(
        toolkit: &Path,
        source: &Source<'a>,
        options: &SourceOptions,
    ) -> Result<Self, Failure> {
        let stamp = fs::read_to_string(toolkit.join("heddle/headers.stamp")).map_err(|error| {
            let toolkit = toolkit.display();
            Failure::new(format!("cannot read {toolkit}: {error}; run `heddle cuda-home` once"))
        })?;
        let pass = &options.pass;
        let fixed = [ARGUMENTS, &pass.language_flags(), &pass.code_flags(), LENIENCE].concat();
        let mut arguments: Vec<OsString> = fixed.into_iter().map(OsString::from).collect();
        arguments.extend(pass.toolkit_macros().map(OsString::from));
        arguments.extend(options.clang.iter().map(OsString::from));
        arguments.push(format!("-fmacro-prefix-map={VIRTUAL_FOLDER}=").into());
        arguments.push(format!("-fdebug-prefix-map={VIRTUAL_FOLDER}=").into());
        arguments.extend(["-target-cpu".into(), format!("sm_{}", pass.architecture()).into()]);
        // Clients key their caches by an empty program, which must change with the headers.
        arguments.extend(["-dwarf-debug-flags".into(), stamp.trim().into()]);
        arguments.extend(["-load".into(), toolkit.join("heddle/dialect.so").into()]);
        if options.is_device_default {
            arguments.extend(["-plugin-arg-heddle".into(), "default-device".into()]);
        }
        let include = toolkit.join("include");
        for (flag, folder) in search_path(&include, source, options) {
            arguments.extend([flag.into(), folder.into()]);
        }
        arguments.push(include.join(MAIN_FILE).into());

        let is_usable = |header: &&Header| !TOOLKIT_HEADERS.contains(&header.name);
        let headers = source.headers.iter().filter(is_usable).copied().collect();
        let clang = clang_path()?;
        let installed = fs::metadata(&clang).and_then(|file| file.modified()).ok();
        Ok(Command { clang, arguments, headers, installed, directory: env::current_dir().ok() })
    }
}

/// Only folders that exist are named, as clang passes over the others once and for all.
fn search_path(
    include: &Path,
    source: &Source,
    options: &SourceOptions,
) -> Vec<(&'static str, PathBuf)> {
    let holds = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).exists());
    let own = (!options.skips_source_folder).then(|| ("-iquote", source.directory()));
    let named = options.include_path.iter().map(|folder| ("-I", folder.clone()));
    let (copies, folders): (Vec<_>, Vec<_>) = (own.into_iter().chain(named))
        .filter(|(_, folder)| folder.is_dir())
        .partition(|(_, folder)| holds(folder, TOOLKIT_HEADERS));
    let brings_cccl = folders.iter().any(|(_, folder)| holds(folder, CCCL_HEADERS));

    let mut path = Vec::new();
    if !source.headers.is_empty() {
        path.extend([("-iquote", VIRTUAL_FOLDER.into()), ("-I", VIRTUAL_FOLDER.into())]);
    }
    path.extend(folders);
    if !brings_cccl {
        path.push(("-isystem", include.join("heddle/before-cccl")));
    }
    path.push(("-isystem", include.into()));
    path.extend(copies.into_iter().map(|(_, folder)| ("-isystem", folder)));
    path
}
