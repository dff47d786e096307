//! Choosing a CPU, and loading code.

use std::ffi::c_void;

use heddle_llvm::{Cpu, EmitOptions, Error, Listing, LoadedCode, emit, emit_text};
use heddle_spmd::{GroupProgram, Level, Target, Vendor};

use crate::support::{PARAMS, baseline, call, load, program};

fn storing(name: &str, instruction: &str) -> GroupProgram {
    program(&format!(
        "file0 = \"a.cl\"\nfunction @{name}({PARAMS})  at 0:1:1 {{\nentry:
        x: f32 = load.global.4 input\nr: f32 = {instruction}  at 0:7:3
        store.global.4 output, r\nreturn\n}}"
    ))
}

fn result(code: &LoadedCode) -> f32 {
    let mut output = [0.0];
    call(code, &[3f32], &mut output);
    output[0]
}

#[test]
fn cpus_by_name() {
    let named = |name: &str| Cpu::named_for_listing(name).unwrap();
    for target in Target::ALL {
        assert_eq!(named(&target.to_string()).target(), target);
    }
    for (name, level) in [("sse2", Level::Sse2), ("avx2", Level::Avx2), ("avx512", Level::Avx512)] {
        let is_amd = named("native").target().vendor == Vendor::Amd;
        let vendor = if is_amd { Vendor::Amd } else { Vendor::Intel };
        assert_eq!(named(name).target(), Target::new(level, vendor));
    }
    assert_eq!(named("neon").target(), Target::NEON);
    let models = [
        ("nehalem", Target::SSE2_INTEL),
        ("btver2", Target::SSE2_AMD),
        ("haswell", Target::AVX2_INTEL),
        ("znver3", Target::AVX2_AMD),
        ("sapphirerapids", Target::AVX512_INTEL),
        ("znver4", Target::AVX512_AMD),
        ("neoverse-v1", Target::NEON),
    ];
    // The host's own model means the host, from which a virtual machine may hide instructions.
    for (model, target) in models.into_iter().filter(|(model, _)| *model != named("native").name())
    {
        assert_eq!(named(model).target(), target);
    }
    assert_ne!(named("nehalem").key(), named("core2").key());
    assert!(Cpu::named("z80").unwrap_err().to_string().starts_with("unknown CPU 'z80'"));
}

#[test]
fn only_the_hosts_architecture_may_run() {
    assert_eq!(Cpu::named("neon").is_ok(), cfg!(target_arch = "aarch64"));
    assert_eq!(Cpu::named("sse2-amd").is_ok(), cfg!(target_arch = "x86_64"));
    assert!(Cpu::named("scalar").is_ok());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn only_what_the_host_covers_may_run() {
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    assert_eq!(Cpu::named("avx2-intel").is_ok(), has_avx2);
    assert_eq!(Cpu::named("avx512").is_ok(), is_x86_feature_detected!("avx512vl"));
}

#[test]
fn a_plan_for_a_level_that_the_cpu_lacks_keeps_the_cpus_instructions() {
    for (own, planned, level) in [
        (Target::SSE2_AMD, Target::AVX512_AMD, Level::Sse2),
        (Target::AVX2_INTEL, Target::AVX512_INTEL, Level::Avx2),
        (Target::AVX512_AMD, Target::AVX2_INTEL, Level::Avx2),
        (Target::AVX512_AMD, Target::SSE2_AMD, Level::Sse2),
        (Target::AVX2_AMD, Target::NEON, Level::Avx2),
        (Target::NEON, Target::SSE2_INTEL, Level::Neon),
    ] {
        let cpu = Cpu::of_target(own).running(planned);
        assert_eq!((cpu.target(), cpu.level()), (planned, level));
    }
}

#[test]
fn host_functions_are_found_by_name_only() {
    extern "C" fn halve(x: f32) -> f32 {
        x / 2.0
    }
    let program = storing("k", "call_host @__heddle_host_halve x");
    let object = emit(&program, &baseline(), EmitOptions::default()).unwrap();
    // SAFETY: the object was just made, for the least of CPUs.
    let load = |host: Option<*const c_void>| unsafe { LoadedCode::load(&object, "k", &|_| host) };
    assert_eq!(result(&load(Some(halve as *const c_void)).unwrap()), 1.5);
    assert_eq!(load(None).err(), Some(Error::Load("'__heddle_host_halve' is undefined".into())));
}

#[test]
fn an_object_has_data_beside_which_the_addresses_of_host_functions_go() {
    let program = storing("k", "call_host @__heddle_host_halve x");
    let object = emit(&program, &baseline(), EmitOptions::default()).unwrap();
    assert!(object.windows(6).any(|name| name == b".data\0"));
}

#[test]
fn a_kernel_may_have_the_name_of_a_helper() {
    assert_eq!(
        result(&load(&storing("fmaf", "fma x, x, x"), &baseline(), EmitOptions::default())),
        12.0
    );
}

#[test]
fn what_cannot_be_emitted_is_an_error() {
    let program = program(&format!("function @k({PARAMS}) {{\nentry:\nbarrier\nreturn\n}}"));
    assert!(matches!(emit(&program, &baseline(), EmitOptions::default()), Err(Error::Internal(_))));
}

#[test]
fn line_tables_name_the_source() {
    let (program, cpu) = (storing("k", "fadd x, x"), &baseline());
    let options = EmitOptions { optimize: false, line_tables: true };
    let listing = emit_text(&program, cpu, options, Listing::Assembly).unwrap();
    assert!(listing.contains("\"a.cl\"") && listing.contains(".loc\t1 7 3"), "{listing}");
    assert_eq!(result(&load(&program, cpu, options)), 6.0);
}

#[test]
fn a_child_can_compile_after_a_fork_amid_builds() {
    let build = || result(&load(&storing("k", "fadd x, x"), &baseline(), EmitOptions::default()));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| assert_eq!(build(), 6.0)));
        }
        build();
        for _ in 0..3 {
            let mut status = -1;
            // SAFETY: the child only builds, which is what this tests, and then leaves at once.
            unsafe {
                match libc::fork() {
                    0 => libc::_exit(i32::from(build() != 6.0)),
                    child => libc::waitpid(child, &mut status, 0),
                };
            }
            assert_eq!(status, 0);
        }
    });
}

#[test]
fn long_runs_of_accesses_are_parted_at_no_cost() {
    let copy = |n| {
        format!(
            "p{n}: ptr = offset.8 input, {n}\nv{n}: i32 = load.global.4 p{n}
            q{n}: ptr = offset.12 output, {n}\nstore.global.4 q{n}, v{n}\n"
        )
    };
    let body: String = (0..100).map(copy).collect();
    let program = program(&format!(
        "function @k({PARAMS}) {{\nentry:\nc: i1 = icmp.eq gx, gy\nbranch c, body, done\nbody:\n{body}return\ndone:\nreturn\n}}"
    ));
    let text = |listing| emit_text(&program, &baseline(), EmitOptions::default(), listing).unwrap();
    assert_eq!(text(Listing::LlvmIr).matches("fence").count(), 2);
    assert!(
        !text(Listing::Assembly).contains("lock") && !text(Listing::Assembly).contains("fence")
    );
}
