//! Choosing a CPU, and loading code.

use std::ffi::c_void;

use heddle_llvm::{Code, Cpu, EmitOptions, Error, Listing, emit, emit_text};
use heddle_spmd::GroupProgram;

use crate::support::{PARAMS, call, cpus, load, program};

fn storing(name: &str, instruction: &str) -> GroupProgram {
    program(&format!(
        "file0 = \"a.cl\"\nfunction @{name}({PARAMS})  at 0:1:1 {{\nentry:
        x: f32 = load.global.4 input\nr: f32 = {instruction}  at 0:7:3
        store.global.4 output, r\nreturn\n}}"
    ))
}

fn result(code: &Code) -> f32 {
    let mut output = [0.0];
    call(code, &[3f32], &mut output);
    output[0]
}

#[test]
fn cpus_by_name() {
    assert_eq!(Cpu::named("sse2").unwrap().target().vector_bits, 128);
    assert_ne!(Cpu::named("nehalem").unwrap().key(), Cpu::named("core2").unwrap().key());
    assert!(Cpu::named("z80").unwrap_err().to_string().starts_with("unknown CPU 'z80'"));
    assert_eq!(Cpu::named("native").unwrap().target(), cpus().last().unwrap().target());
}

#[test]
fn host_functions_are_found_by_name_only() {
    extern "C" fn halve(x: f32) -> f32 {
        x / 2.0
    }
    let program = storing("k", "call_host @__heddle_host_halve x");
    let object = emit(&program, &cpus()[0], EmitOptions::default()).unwrap();
    // SAFETY: the object was just made, for the least of CPUs.
    let load = |host: Option<*const c_void>| unsafe { Code::load(&object, "k", &|_| host) };
    assert_eq!(result(&load(Some(halve as *const c_void)).unwrap()), 1.5);
    assert_eq!(load(None).err(), Some(Error::Load("'__heddle_host_halve' is undefined".into())));
}

#[test]
fn a_kernel_may_have_the_name_of_a_helper() {
    assert_eq!(
        result(&load(&storing("fmaf", "fma x, x, x"), &cpus()[0], EmitOptions::default())),
        12.0
    );
}

#[test]
fn what_cannot_be_emitted_is_an_error() {
    let program = program(&format!("function @k({PARAMS}) {{\nentry:\nbarrier\nreturn\n}}"));
    assert!(matches!(emit(&program, &cpus()[0], EmitOptions::default()), Err(Error::Internal(_))));
}

#[test]
fn line_tables_name_the_source() {
    let (program, cpu) = (storing("k", "fadd x, x"), &cpus()[0]);
    let options = EmitOptions { optimize: false, line_tables: true };
    let listing = emit_text(&program, cpu, options, Listing::Assembly).unwrap();
    assert!(listing.contains("\"a.cl\"") && listing.contains(".loc\t1 7 3"), "{listing}");
    assert_eq!(result(&load(&program, cpu, options)), 6.0);
}

#[test]
fn a_child_can_compile_after_a_fork_amid_builds() {
    let build = || result(&load(&storing("k", "fadd x, x"), &cpus()[0], EmitOptions::default()));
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
    let text = |listing| emit_text(&program, &cpus()[0], EmitOptions::default(), listing).unwrap();
    assert_eq!(text(Listing::LlvmIr).matches("fence").count(), 2);
    assert!(
        !text(Listing::Assembly).contains("lock") && !text(Listing::Assembly).contains("fence")
    );
}
