//! The libraries with NVIDIA's names, for prebuilt clients and for `dlopen`. Each of their functions
//! is a jump into the runtime library, so that a process has one state whichever it calls.

use std::path::Path;

use anyhow::Result;
use heddle_compiler::cuda::RELEASE;

use crate::generated::{Scratch, c_compiler, keep_current};

/// The runtime library exports each entry point a second time with this prefix, since a front's own
/// function hides the plain name.
pub const SECOND_NAME: &str = "__heddle_";

/// Follows `SECOND_NAME` in the variant of an entry point whose default stream is per thread.
const PER_THREAD: &str = "per_thread_";

/// Marks the entry point with NVIDIA's layouts, where the plain one keeps those of release 0.1.
const FULL_FORM: &str = "_full";

/// The way from `lib64` to the folder that NVVM has for itself.
pub const IN_NVVM: &str = "../nvvm/lib64";

pub struct Front<'a> {
    pub file: &'a str,
    pub soname: &'a str,
    /// Whether its symbols have a version, which is its SONAME.
    pub is_versioned: bool,
    /// Whether an entry point is one of its own.
    pub exports: fn(&str) -> bool,
}

impl Front<'_> {
    /// `functions` are those that the runtime library, beside the toolkit, exports.
    pub fn lay_out(&self, toolkit: &Path, runtime: &str, functions: &[String]) -> Result<()> {
        let product = toolkit.join("lib64").join(self.file);
        let record = toolkit.join(format!("heddle/{}.c", self.soname));
        let source = self.source(functions);
        keep_current(&product, &record, &source, |scratch| {
            scratch.write("front.c", &source)?;
            let version = if self.is_versioned { self.soname } else { "" };
            scratch.write("versions", &format!("{version} {{ global: *; }};"))?;
            let mut clang = c_compiler()?;
            clang.args(["-O2", "-shared", "-nostdlib", "front.c", "-o", Scratch::PRODUCT]);
            let beyond = if self.file.starts_with(IN_NVVM) { "/.." } else { "" };
            clang
                .arg("-Wl,--version-script=versions")
                .arg(format!("-Wl,-rpath,$ORIGIN/../..{beyond}"));
            // Work that is still in a stream may run the code behind it.
            clang.arg("-Wl,-z,nodelete").arg(format!("-Wl,-soname,{}", self.soname));
            scratch.run(clang.arg("-L").arg(toolkit.join("..")).arg(format!("-l{runtime}")))
        })
    }

    /// A tail call leaves the registers and the stack as they are, so no signature is needed.
    fn source(&self, functions: &[String]) -> String {
        let entries = functions.iter().filter_map(|function| function.strip_prefix(SECOND_NAME));
        let entries = entries.filter(|entry| !entry.starts_with(PER_THREAD));
        let entries: Vec<_> = entries.filter(|entry| (self.exports)(entry)).collect();
        let has_full_form =
            |name: &str| entries.iter().any(|e| e.strip_suffix(FULL_FORM) == Some(name));
        let jump = |(name, entry): (String, String)| {
            let target = format!("{SECOND_NAME}{entry}()");
            format!("void {target};\nvoid {name}() {{ [[clang::musttail]] return {target}; }}\n")
        };
        let entries = entries.iter().filter(|entry| !has_full_form(entry));
        // Only the runtime library has forms for a thread's own stream.
        let exists = |(_, form): &(String, String)| {
            functions.iter().any(|function| function.strip_prefix(SECOND_NAME) == Some(&**form))
        };
        entries.flat_map(|entry| symbols(entry)).filter(exists).map(jump).collect()
    }
}

/// The symbols by which NVIDIA's headers reach an entry point, each with the form that it means.
fn symbols(entry: &str) -> Vec<(String, String)> {
    const WITH_STREAMS: [&str; 6] =
        ["Async", "Stream", "Launch", "EventRecord", "GraphUpload", "InstantiateWithParams"];
    let name = entry.strip_suffix(FULL_FORM).unwrap_or(entry);
    let has = |parts: &[&str]| name.starts_with("cu") && parts.iter().any(|it| name.contains(it));
    let mut symbols = vec![(name.to_owned(), entry.to_owned())];
    if has(&WITH_STREAMS) || name.starts_with("cudaGetDriverEntryPoint") {
        symbols.push((format!("{name}_ptsz"), format!("{PER_THREAD}{entry}")));
    } else if has(&["Memcpy", "Memset"]) && !has(&["Graph"]) {
        symbols.push((format!("{name}_ptds"), format!("{PER_THREAD}{entry}")));
    } else if name.starts_with("nvJitLink") {
        let (major, latest) = RELEASE;
        symbols
            .extend((0..=latest).map(|minor| (format!("__{name}_{major}_{minor}"), entry.into())));
    }
    symbols
}
