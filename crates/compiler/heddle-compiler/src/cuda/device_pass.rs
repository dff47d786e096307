//! clang's pass over CUDA C++ for the device, as `heddle-nvcc` and NVRTC both run it.

use heddle_llvm::Module;

use crate::{Language, Settings, Unit, UnitKind};

/// The release of CUDA whose interfaces Heddle follows, as major and minor version.
pub const RELEASE: (u32, u32) = (12, 8);

/// The values of `__CUDA_ARCH__`, in tens. The device reports the last.
pub const ARCHITECTURES: [u32; 3] = [70, 75, 80];
const DEFAULT_ARCHITECTURE: u32 = 75;

/// What NVIDIA's compilers let pass and clang would not.
pub const LENIENCE: &[&str] = &[
    "-Wno-error",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-non-pod-varargs",
    "-Wno-vla-cxx-extension",
    "-Wno-writable-strings",
    "-Wno-implicit-const-int-float-conversion",
    "-Wno-cuda-compat",
    "-Wno-elaborated-enum-base",
    "-Wno-invalid-constexpr",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-error=return-mismatch",
    "-fno-strict-return",
    "-Wno-unknown-pragmas",
    "-Wno-unknown-warning-option",
    "-Wno-unknown-cuda-version",
    "-Wno-invalid-source-encoding",
];

/// What Heddle lacks where no declaration can say so, by the words of clang's error.
const CAUSES: &[(&[&str], &str)] = &[(
    &[
        "kernel launch from __device__",
        "function '__cudaPushCallConfiguration'",
        "function 'cudaLaunchDevice'",
    ],
    "dynamic parallelism",
)];

/// The options that nvcc and NVRTC share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DevicePass {
    /// The newest architecture that was asked for.
    pub newest_architecture: Option<u32>,
    pub relocatable: bool,
    pub debug: bool,
    pub line_info: bool,
    pub fast_math: bool,
    pub flush_denormals: Option<bool>,
    pub precise_division: Option<bool>,
    pub fuse_multiply_add: Option<bool>,
}

impl DevicePass {
    /// The nearest to the one asked for that the device can run.
    pub fn architecture(&self) -> u32 {
        let newest = self.newest_architecture.unwrap_or(DEFAULT_ARCHITECTURE);
        ARCHITECTURES.into_iter().rfind(|&known| known <= newest).unwrap_or(ARCHITECTURES[0])
    }

    /// The flags that define the macros of every source, in whichever language.
    pub fn toolkit_macros(&self) -> [String; 5] {
        let (major, minor) = RELEASE;
        [
            "-D__HEDDLE__".into(),
            format!("-D__CUDACC_VER_MAJOR__={major}"),
            format!("-D__CUDACC_VER_MINOR__={minor}"),
            "-D__CUDACC_VER_BUILD__=0".into(),
            // Thrust names its namespace after this, so C++ files must agree with CUDA files.
            format!("-D__CUDA_ARCH_LIST__={}0", self.architecture()),
        ]
    }

    /// The flags with which either pass reads CUDA. clang's driver and its front end both take them.
    pub fn language_flags(&self) -> Vec<&'static str> {
        let mut flags =
            vec!["-D__CUDACC__", "-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__"];
        // The device follows the host, on which `char` may be unsigned.
        if std::ffi::c_char::MIN == 0 {
            flags.push("-fno-signed-char");
        }
        if self.fast_math {
            flags.push("-D__USE_FAST_MATH__");
        }
        if self.debug {
            flags.push("-D__CUDACC_DEBUG__");
        }
        if self.relocatable {
            flags.extend(["-fgpu-rdc", "-D__CUDACC_RDC__"]);
        }
        flags
    }

    /// The flags with which clang's front end makes the device's bitcode.
    pub fn code_flags(&self) -> Vec<&'static str> {
        // Heddle chooses the optimizations itself, and its messages need the lines.
        let mut flags = vec!["-O2", "-disable-llvm-passes", "-relaxed-aliasing"];
        flags.push(match self.debug {
            true => "-debug-info-kind=constructor",
            false => "-debug-info-kind=line-tables-only",
        });
        // A GPU's conversions to integers saturate, and programs rely on it.
        flags.push("-fno-strict-float-cast-overflow");
        if self.fuse_multiply_add == Some(false) {
            flags.push("-ffp-contract=off");
        }
        if !self.precise_division.unwrap_or(!self.fast_math) {
            flags.extend(["-freciprocal-math", "-fapprox-func"]);
        }
        flags
    }

    /// Completes what clang made.
    pub fn finish(&self, mut module: Module) -> Unit {
        module.read_built_in_indices();
        module.load_handles_of_references();
        module.retype_calls_of_host();
        module.cast_floats_through_words();
        if self.relocatable {
            module.unite_renamed_statics();
        } else {
            module.define_sized_shared_variables();
        }
        Unit {
            language: Language::Cuda,
            kind: if self.relocatable { UnitKind::Object } else { UnitKind::Executable },
            settings: Settings {
                optimize: !self.debug,
                debug: self.debug || self.line_info,
                uniform_groups: true,
                flush_denormals: self.flush_denormals.unwrap_or(self.fast_math),
                ..Settings::default()
            },
            bitcode: module.to_bitcode(),
        }
    }
}

/// The features that Heddle lacks and that clang's `errors` stem from.
pub fn missing_features(errors: &str) -> impl Iterator<Item = &'static str> {
    let causes = CAUSES.iter().filter(|(signs, _)| signs.iter().any(|sign| errors.contains(sign)));
    causes.map(|&(_, feature)| feature)
}
