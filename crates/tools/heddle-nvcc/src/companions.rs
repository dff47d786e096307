//! NVIDIA's libraries other than the runtime and the driver, as far as Heddle has them.

use std::fs::File;
use std::path::Path;

use anyhow::Result;

use crate::files::update;
use crate::fronts::{Front, SECOND_NAME};
use crate::generated::exported_functions;
use crate::static_runtime;

pub struct Companion {
    /// What follows `-l`.
    name: &'static str,
    /// The number in its SONAME.
    major: u32,
    /// Heddle's library that holds its functions, which lies beside the toolkit.
    pub holder: &'static str,
    exports: fn(&str) -> bool,
    /// Those that come with NVIDIA's driver have no symbol versions and no static form.
    is_of_driver: bool,
}

const ALL: &[Companion] = &[
    Companion {
        name: "cublas",
        major: 12,
        holder: "heddle_blas",
        exports: |function| function.starts_with("cublas") && !is_of_lt(function),
        is_of_driver: false,
    },
    Companion {
        name: "cublasLt",
        major: 12,
        holder: "heddle_blas",
        exports: is_of_lt,
        is_of_driver: false,
    },
    Companion {
        name: "cufft",
        major: 11,
        holder: "heddle_fft",
        exports: |function| function.starts_with("cufft"),
        is_of_driver: false,
    },
    Companion {
        name: "curand",
        major: 10,
        holder: "heddle_rand",
        exports: |function| function.starts_with("curand"),
        is_of_driver: false,
    },
    Companion {
        name: "nvJitLink",
        major: 12,
        holder: "heddle_cuda",
        exports: |function| function.starts_with("nvJitLink"),
        is_of_driver: false,
    },
    Companion {
        name: "nvrtc",
        major: 12,
        holder: "heddle_cuda",
        exports: |function| function.starts_with("nvrtc"),
        is_of_driver: false,
    },
    Companion {
        name: "nvidia-ml",
        major: 1,
        holder: "heddle_cuda",
        exports: |function| function.starts_with("nvml"),
        is_of_driver: true,
    },
];

fn is_of_lt(function: &str) -> bool {
    function.starts_with("cublasLt")
}

/// The library that `-l` with this name means.
pub fn named(name: &str) -> Option<&'static Companion> {
    let name = name.split_once("_static").map_or(name, |(shared, _)| shared);
    ALL.iter().find(|companion| companion.name == name)
}

pub fn lay_out(toolkit: &Path) -> Result<()> {
    ALL.iter().try_for_each(|companion| companion.lay_out(toolkit))
}

impl Companion {
    fn lay_out(&self, toolkit: &Path) -> Result<()> {
        let Companion { name, major, holder, exports, is_of_driver } = *self;
        let (libraries, file) = (toolkit.join("lib64"), format!("lib{holder}.so"));
        let library = toolkit.with_file_name(&file);
        let Ok(opened) = File::open(&library) else { return Ok(()) };
        let mut functions = exported_functions(opened)?;

        let soname = &format!("lib{name}.so.{major}");
        let front = Front { file: soname, soname, is_versioned: !is_of_driver, exports };
        front.lay_out(toolkit, holder, &functions)?;
        // As for `libcudart.so`, a script spares a program a run path.
        update(&libraries.join(format!("lib{name}.so")), format!("INPUT(../../{file})\n"))?;
        if is_of_driver {
            let stub = libraries.join(format!("stubs/lib{name}.so"));
            return Ok(update(&stub, format!("INPUT(../../../{file})\n"))?);
        }
        functions.retain(|function| !function.starts_with(SECOND_NAME) && exports(function));
        let archive = libraries.join(format!("lib{name}_static.a"));
        let record = toolkit.join(format!("heddle/{name}_static.c"));
        static_runtime::lay_out(&library, &functions, &archive, &record)
    }
}
