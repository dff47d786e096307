//! The folder that looks like a CUDA toolkit.
//!
//! It lies beside this program and the runtime library, and refers to them by relative paths, so
//! that the three can be moved together.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

pub const RUNTIME_LIBRARY: &str = "heddle_cuda";

static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../heddle-cuda/include");

/// Headers whose contents `cuda_runtime.h` provides.
const ALIASES: &str = "builtin_types common_functions crt/host_defines device_atomic_functions \
    device_double_functions device_functions device_launch_parameters device_types host_defines \
    math_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_intrinsics \
    sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics";

/// Other names of our headers.
const RENAMED: &[(&str, &str)] =
    &[("nvToolsExt.h", "nvtx3/nvToolsExt.h"), ("cuda_pipeline_primitives.h", "cuda_pipeline.h")];

/// What Heddle lacks, and the headers that lead to it.
const ABSENT: &[(&str, &str)] = &[
    ("cuBLAS", "cublas.h cublas_v2.h cublasLt.h"),
    ("cuRAND", "curand.h curand_kernel.h"),
    ("cuFFT", "cufft.h cufftXt.h"),
    ("cuSPARSE", "cusparse.h cusparse_v2.h"),
    ("cuSOLVER", "cusolverDn.h cusolverSp.h"),
    ("NPP", "npp.h"),
    ("NVRTC", "nvrtc.h"),
    ("tensor cores", "mma.h"),
    ("graphics interoperability", "cuda_gl_interop.h"),
    ("CUB", "cub/cub.cuh"),
    ("libcu++", "cuda/atomic cuda/barrier cuda/pipeline"),
    (
        "Thrust",
        "thrust/copy.h thrust/device_ptr.h thrust/device_vector.h thrust/execution_policy.h \
         thrust/host_vector.h thrust/reduce.h thrust/scan.h thrust/sort.h thrust/transform.h",
    ),
];

pub struct Home {
    /// Holds this program, the runtime library and the toolkit's folder.
    folder: PathBuf,
}

impl Home {
    /// Writes whatever is missing or out of date. Many processes may do so at once.
    pub fn prepare() -> Result<Self> {
        let program = std::env::current_exe().context("cannot find heddle-nvcc itself")?;
        let home = Home { folder: program.parent().unwrap_or(&program).to_owned() };
        let name = Path::new(program.file_name().unwrap_or_default());
        home.lay_out(name).with_context(|| format!("cannot set up {}", home.root().display()))?;
        Ok(home)
    }

    pub fn root(&self) -> PathBuf {
        self.folder.join("cuda")
    }

    pub fn include(&self) -> PathBuf {
        self.root().join("include")
    }

    pub fn libraries(&self) -> PathBuf {
        self.root().join("lib64")
    }

    pub fn runtime_folder(&self) -> &Path {
        &self.folder
    }

    fn lay_out(&self, program: &Path) -> io::Result<()> {
        let (root, include, libraries) = (self.root(), self.include(), self.libraries());
        write_tree(&HEADERS, &include)?;
        for name in ALIASES.split_whitespace() {
            update(&include.join(format!("{name}.h")), b"#include <cuda_runtime.h>\n")?;
        }
        for (name, ours) in RENAMED {
            update(&include.join(name), format!("#include <{ours}>\n").as_bytes())?;
        }
        for (what, names) in ABSENT {
            let text = format!("#error \"Heddle does not support {what}\"\n");
            for name in names.split_whitespace() {
                update(&include.join(name), text.as_bytes())?;
            }
        }

        // A linker script records the library's whole path, so a program that any linker made
        // with `-lcudart` finds it without a run path.
        let script = format!("INPUT(../../lib{RUNTIME_LIBRARY}.so)\n");
        update(&libraries.join("libcudart.so"), script.as_bytes())?;
        update(&libraries.join("libcudart_static.a"), script.as_bytes())?;
        // Builds name these out of habit.
        update(&libraries.join("libcuda.so"), b"/* Heddle has no driver API. */\n")?;
        update(&libraries.join("libcudadevrt.a"), b"!<arch>\n")?;
        update(&libraries.join("libnvToolsExt.a"), b"!<arch>\n")?;

        update(&root.join("nvvm/libdevice/README"), b"CMake insists on this folder.\n")?;
        link(&Path::new("../..").join(program), &root.join("bin/nvcc"))?;
        link(Path::new("lib64"), &root.join("lib"))
    }
}

fn write_tree(tree: &Dir, root: &Path) -> io::Result<()> {
    tree.files().try_for_each(|file| update(&root.join(file.path()), file.contents()))?;
    tree.dirs().try_for_each(|inner| write_tree(inner, root))
}

/// Leaves a file that is right untouched, for the sake of `make` and of read-only installations.
fn update(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o644))
        .tempfile_in(make_parent(path)?)?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}

fn link(target: &Path, path: &Path) -> io::Result<()> {
    make_parent(path)?;
    match symlink(target, path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map(|()| parent)
}
