//! The toolkit's version, in the forms that build systems read.

use heddle_compiler::cuda::RELEASE;

/// The layout matters: scripts that want the version search for nvcc's own words, or take the
/// fourth line, the first number, or what follows the last `V`.
pub fn banner() -> String {
    let (major, minor) = RELEASE;
    let heddle = env!("CARGO_PKG_VERSION");
    format!(
        "heddle-nvcc, in the place of nvcc: NVIDIA (R) Cuda compiler driver\n\
         Part of Heddle, which is neither made nor endorsed by NVIDIA\n\
         Built for CPUs\n\
         Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.0\n\
         Build cuda_{major}.{minor}.r{major}.{minor}/heddle-nvcc {heddle}\n"
    )
}

/// The name and text of each file that states it.
pub fn files() -> [(&'static str, String); 2] {
    let (major, minor) = RELEASE;
    let parts = ["cuda", "cuda_cudart", "cuda_nvcc"].map(|part| {
        format!(
            "   \"{part}\" : {{\n      \"name\" : \"Heddle\",\n      \
             \"version\" : \"{major}.{minor}.0\"\n   }}"
        )
    });
    [
        ("version.json", format!("{{\n{}\n}}\n", parts.join(",\n"))),
        ("version.txt", format!("CUDA Version {major}.{minor}.0\n")),
    ]
}
