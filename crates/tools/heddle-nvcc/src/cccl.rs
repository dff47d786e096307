//! Thrust, CUB and libcu++ in the toolkit's folder.
//!
//! They are a dependency, which `scripts/get-cccl` puts beside this program.

use std::io;
use std::path::Path;

use crate::files::{link, update};

/// Where they are, from the toolkit's folder.
const INSTALLED: &str = "../cccl/cuda/cccl/headers";
/// Holds what stands in for them otherwise.
const STAND_INS: &str = "heddle/no-cccl";

/// CCCL's folders, and the headers in them with which programs usually start.
const FOLDERS: &[(&str, &str)] = &[
    (
        "thrust",
        "complex.h copy.h count.h device_ptr.h device_vector.h execution_policy.h extrema.h fill.h \
         for_each.h functional.h generate.h host_vector.h random.h reduce.h scan.h sequence.h \
         sort.h transform.h transform_reduce.h version.h",
    ),
    ("cub", "cub.cuh"),
    ("cuda", "atomic barrier pipeline std/atomic std/complex std/type_traits"),
    ("nv", ""),
];
const CMAKE_PACKAGES: &[&str] = &["cccl", "cub", "libcudacxx", "thrust"];

pub const HOW_TO_GET: &str = "this copy of Heddle lacks CCCL (Thrust, CUB and libcu++). Run \
    `make build` or `make install` in Heddle's source folder while pip can download, or name a \
    CCCL of your own with -I";

pub fn is_installed(toolkit: &Path) -> bool {
    toolkit.join(INSTALLED).is_dir()
}

/// The text that names the installed release.
pub fn pin(toolkit: &Path) -> Option<Vec<u8>> {
    std::fs::read(toolkit.join("../cccl/requirements.txt")).ok()
}

/// Whether a compiler's `message` says that a header of CCCL was not found.
pub fn is_missed_in(message: &str) -> bool {
    let mut lines = message.lines().filter(|line| line.contains("file not found"));
    lines.any(|line| FOLDERS.iter().any(|(folder, _)| line.contains(&format!("'{folder}/"))))
}

pub fn lay_out(toolkit: &Path) -> io::Result<()> {
    let headers = if is_installed(toolkit) {
        forward_cmake_packages(toolkit)?;
        Path::new(INSTALLED).join("include")
    } else {
        write_stand_ins(&toolkit.join(STAND_INS))?;
        STAND_INS.into()
    };
    FOLDERS.iter().try_for_each(|(name, _)| {
        link(Path::new("..").join(&headers).join(name), &toolkit.join("include").join(name))
    })
}

/// Links would not do: these files find the headers by the path that they were read from.
fn forward_cmake_packages(toolkit: &Path) -> io::Result<()> {
    for package in CMAKE_PACKAGES {
        for file in ["config", "config-version"] {
            let file = format!("cmake/{package}/{package}-{file}.cmake");
            let text = format!(
                "get_filename_component(_heddle_here \"${{CMAKE_CURRENT_LIST_DIR}}\" REALPATH)\n\
                 include(\"${{_heddle_here}}/../../../{INSTALLED}/lib/{file}\")\n"
            );
            update(&toolkit.join("lib64").join(file), text)?;
        }
    }
    Ok(())
}

fn write_stand_ins(root: &Path) -> io::Result<()> {
    for (folder, names) in FOLDERS {
        for name in names.split_whitespace() {
            update(&root.join(folder).join(name), format!("#error \"{HOW_TO_GET}\"\n"))?;
        }
    }
    Ok(())
}
