//! Makes a unit of modules in NVVM IR, which is LLVM's with a few rules and intrinsics of its own.

mod failure;
mod images;
mod intrinsics;
mod matrices;
mod options;
mod site;

pub use failure::NvvmFailure;
use heddle_llvm::{Context, Module};
pub use options::NvvmOptions;

use crate::cache::{Cache, Key};
use crate::isolate::isolate;
use crate::log::{self, Provenance};
use crate::{Failure, Language, Settings, Unit, UnitKind, clang};

/// The major and minor version of the IR, and then those of its debug metadata.
pub const NVVM_IR_VERSION: [u32; 4] = [2, 0, 3, 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NvvmModule {
    /// For messages.
    pub name: String,
    /// Text or bitcode.
    pub content: Vec<u8>,
    /// Whether it only supplies what the others need.
    pub is_lazy: bool,
}

/// Functions and variables may stay undefined. libdevice's are supplied when the unit is built.
pub fn compile_nvvm(modules: &[NvvmModule], options: &NvvmOptions) -> Result<Unit, NvvmFailure> {
    // A client may name a module once for each that needs it.
    let is_first = |&(index, module): &(usize, _)| !modules[..index].contains(module);
    let modules = Vec::from_iter(modules.iter().enumerate().filter(is_first).map(|(_, it)| it));
    let describe = |_: Option<&_>| "read NVVM IR".into();
    let bitcodes =
        log::stage(describe, || isolate(|| read(&modules))).map_err(NvvmFailure::Invalid)?;
    isolate(|| Ok(translate(&modules, &bitcodes, options))).map_err(NvvmFailure::Compilation)?
}

/// What a toolkit has in the place of `libdevice.10.bc`, which clients insist on adding.
pub fn empty_libdevice() -> Result<Vec<u8>, Failure> {
    Ok(Context::new().parse_text("target triple = \"nvptx64-nvidia-cuda\"")?.to_bitcode())
}

/// Each module is cached by itself, since clients verify a program and then compile it, often twice.
fn read(modules: &[&NvvmModule]) -> Result<(Vec<Vec<u8>>, Provenance), Failure> {
    let cache = Cache::open();
    let key = |index: usize| Key::of(("nvvm", &modules[index].content));
    let load = |index| cache.as_ref()?.load(key(index));
    let mut bitcodes: Vec<Option<Vec<u8>>> = (0..modules.len()).map(load).collect();
    let missing = Vec::from_iter((0..modules.len()).filter(|&index| bitcodes[index].is_none()));
    let origin = if missing.is_empty() { Provenance::Cache } else { Provenance::Made };
    if !missing.is_empty() {
        let input =
            |&index: &usize| (&modules[index].name[..], without_nul(&modules[index].content));
        let inputs = Vec::from_iter(missing.iter().map(input));
        for (&index, bitcode) in missing.iter().zip(clang::read_ir(&inputs)?) {
            cache.as_ref().inspect(|cache| cache.store(key(index), &bitcode));
            bitcodes[index] = Some(bitcode);
        }
    }
    Ok((bitcodes.into_iter().flatten().collect(), origin))
}

/// The size of a text may count its end.
fn without_nul(content: &[u8]) -> &[u8] {
    let is_bitcode = content.starts_with(b"BC\xc0\xde") || content.starts_with(b"\xde\xc0\x17\x0b");
    if is_bitcode {
        return content;
    }
    let text = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    text.strip_suffix(&[0]).unwrap_or(text)
}

fn translate(
    modules: &[&NvvmModule],
    bitcodes: &[Vec<u8>],
    options: &NvvmOptions,
) -> Result<Unit, NvvmFailure> {
    let failed = |error: heddle_llvm::Error| NvvmFailure::Compilation(error.into());
    let context = Context::new();
    let (mut eager, mut lazy) = (Vec::new(), Vec::new());
    for (source, bitcode) in modules.iter().zip(bitcodes) {
        let mut module = context.parse_bitcode(bitcode).map_err(failed)?;
        if source.is_lazy {
            // Heddle's own functions are the ones to use, whichever libdevice a client has found.
            module.forget_definitions(is_in_libdevice).map_err(failed)?;
            lazy.push(module);
        } else {
            check_version(&module, &source.name).map_err(NvvmFailure::Version)?;
            eager.push(module);
        }
    }
    let mut whole = context.link_nvvm(eager, lazy).map_err(failed)?;
    for name in whole.nvvm_externals().iter().filter(|name| intrinsics::needs_definition(name)) {
        let define = |site: &_| intrinsics::define(name, site, &options.code);
        whole.replace_calls(name, define).map_err(failed)?;
    }
    whole.follow_nvvm(&options.code);
    let settings = Settings {
        optimize: options.optimize,
        debug: options.debug || whole.kernels().iter().any(|kernel| kernel.position.is_some()),
        uniform_groups: true,
        flush_denormals: options.code.flush_denormals,
        ..Settings::default()
    };
    Ok(Unit {
        language: Language::Cuda,
        kind: UnitKind::Object,
        settings,
        bitcode: whole.to_bitcode(),
    })
}

fn is_in_libdevice(name: &str) -> bool {
    name.starts_with("__nv_") && !heddle_builtins::definitions([name]).is_empty()
}

fn check_version(module: &Module, name: &str) -> Result<(), Failure> {
    let [ours, ..] = NVVM_IR_VERSION;
    match module.nvvm_versions().into_iter().find(|&(major, _)| major != u64::from(ours)) {
        Some((major, minor)) => Err(Failure::new(format!(
            "the module '{name}' is in version {major}.{minor} of NVVM IR, and Heddle reads \
             version {ours}"
        ))),
        None => Ok(()),
    }
}
