//! The folder that looks like a CUDA toolkit.
//!
//! It lies beside this program and the runtime library, and refers to them by relative paths, so
//! that the three can be moved together.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use crate::files::{link, update};
use crate::{cccl, libraries, python, replay, version};

static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../fronts/heddle-cuda/include");

/// Headers whose contents `cuda_runtime.h` provides.
const ALIASES: &str = "builtin_types common_functions crt/host_defines device_atomic_functions \
    device_double_functions device_functions device_launch_parameters device_types host_defines \
    math_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_intrinsics \
    sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics cuda_surface_types \
    cuda_device_runtime_api cuda_texture_types surface_functions surface_indirect_functions texture_fetch_functions \
    texture_indirect_functions";

/// Other names of our headers.
const RENAMED: &[(&str, &str)] = &[
    ("cuda_bf16.hpp", "cuda_bf16.h"),
    ("cuda_fp16.hpp", "cuda_fp16.h"),
    ("cuda_pipeline_primitives.h", "cuda_pipeline.h"),
    ("curand_normal.h", "curand_kernel.h"),
    ("curand_philox4x32_x.h", "curand_kernel.h"),
    ("curand_uniform.h", "curand_kernel.h"),
    ("nvToolsExt.h", "nvtx3/nvToolsExt.h"),
    ("nvToolsExtCuda.h", "nvtx3/nvToolsExtCuda.h"),
    ("nvToolsExtCudaRt.h", "nvtx3/nvToolsExtCudaRt.h"),
];

/// What Heddle lacks, and the headers that lead to it.
const ABSENT: &[(&str, &str)] = &[
    ("cuBLAS's legacy API: include cublas_v2.h", "cublas.h"),
    ("cuBLASXt", "cublasXt.h"),
    ("cuRAND's MTGP32", "curand_mtgp32_host.h curand_mtgp32dc_p_11213.h"),
    ("cuFFT's FFTW interface", "cufftw.h"),
    ("cuSPARSE", "cusparse.h cusparse_v2.h"),
    ("cuSOLVER", "cusolverDn.h cusolverSp.h"),
    ("NPP", "npp.h"),
    ("graphics interoperability", "cuda_gl_interop.h"),
];

/// Marks a toolkit that came whole from a wheel. It has no links, and nothing is written to it.
const COMPLETE: &str = "heddle/complete";

pub struct Home {
    /// Holds this program, the runtime library and the toolkit's folder.
    folder: PathBuf,
}

impl Home {
    /// Writes whatever is missing or out of date. Many processes may do so at once.
    pub fn prepare() -> Result<Self> {
        let program = std::env::current_exe().context("cannot find heddle-nvcc itself")?;
        let home = Home { folder: program.parent().unwrap_or(&program).to_owned() };
        if home.root().join(COMPLETE).exists() {
            return Ok(home);
        }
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

    pub fn include_without_cccl(&self) -> PathBuf {
        self.root().join("heddle/include")
    }

    /// A file that changes whenever the plugin or any of the toolkit's headers does.
    pub fn stamp(&self) -> PathBuf {
        self.root().join("heddle/headers.stamp")
    }

    pub fn libraries(&self) -> PathBuf {
        self.root().join("lib64")
    }

    pub fn plugin(&self) -> PathBuf {
        self.root().join("heddle/dialect.so")
    }

    pub fn runtime_folder(&self) -> &Path {
        &self.folder
    }

    fn lay_out(&self, program: &Path) -> Result<()> {
        let root = self.root();
        self.lay_out_headers()?;
        update(&self.plugin(), heddle_dialect::PLUGIN)?;
        cccl::lay_out(&root)?;
        libraries::lay_out(&root)?;
        python::lay_out(&root)?;
        for (name, text) in version::files() {
            update(&root.join(name), text)?;
        }
        update(
            &root.join("nvvm/libdevice/libdevice.10.bc"),
            heddle_compiler::cuda::empty_libdevice()?,
        )?;
        update(&root.join("nvvm/include/nvvm.h"), "#include \"../../include/nvvm.h\"\n")?;

        let program = Path::new("../..").join(program);
        link(&program, &root.join("bin/nvcc"))?;
        link(&program, &root.join(replay::PROGRAM))?;
        link("lib64", &root.join("lib"))?;
        let target = root.join(format!("targets/{}-linux", std::env::consts::ARCH));
        link("../../include", &target.join("include"))?;
        Ok(link("../../lib64", &target.join("lib"))?)
    }

    fn lay_out_headers(&self) -> io::Result<()> {
        let headers = headers();
        for (path, text) in &headers {
            update(&self.include().join(path), text)?;
        }
        let mut state = DefaultHasher::new();
        (&headers, heddle_dialect::PLUGIN, cccl::pin(&self.root())).hash(&mut state);
        update(&self.stamp(), format!("{:x}\n", state.finish()))?;

        let outermost: BTreeSet<_> =
            headers.iter().filter_map(|(path, _)| path.iter().next()).collect();
        outermost.into_iter().try_for_each(|name| {
            link(Path::new("../../include").join(name), &self.include_without_cccl().join(name))
        })
    }
}

/// Each of Heddle's headers, by its path in the `include` folder.
fn headers() -> Vec<(PathBuf, Vec<u8>)> {
    let mut all = Vec::new();
    let mut folders = vec![&HEADERS];
    while let Some(folder) = folders.pop() {
        all.extend(folder.files().map(|file| (file.path().into(), file.contents().into())));
        folders.extend(folder.dirs());
    }
    for name in ALIASES.split_whitespace() {
        all.push((format!("{name}.h").into(), b"#include <cuda_runtime.h>\n".into()));
    }
    for (name, ours) in RENAMED {
        all.push((name.into(), format!("#include <{ours}>\n").into()));
    }
    for (what, names) in ABSENT {
        let text = format!("#error \"Heddle does not support {what}\"\n");
        all.extend(names.split_whitespace().map(|name| (name.into(), text.clone().into())));
    }
    all
}
