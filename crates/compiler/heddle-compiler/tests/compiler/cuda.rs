//! What CUDA's intrinsics and inline PTX are imported as.

use std::io::Write;
use std::process::{Command, Stdio};

use heddle_compiler::{Failure, Language, Program, Settings, Unit, UnitKind};
use heddle_ir::{Flags, Function, Op};

/// Builds a kernel with this body, which starts on line 2. It has the parameters `p` and `n`.
pub fn build(body: &str) -> Result<Program, Failure> {
    Program::build(unit(body))
}

pub fn unit(body: &str) -> Unit {
    let flags = "-cc1 -O2 -disable-llvm-passes -emit-llvm-bc -debug-info-kind=line-tables-only \
        -triple nvptx64-nvidia-cuda -x cuda -fcuda-is-device -target-cpu sm_80 -target-feature \
        +ptx83 - -o -";
    let mut clang = Command::new(heddle_compiler::clang_path().unwrap())
        .args(flags.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let head = "extern \"C\" __attribute__((global)) void k(int *p, int n)";
    write!(clang.stdin.take().unwrap(), "{head} {{\n{body}\n}}").unwrap();
    let output = clang.wait_with_output().unwrap();
    assert!(output.status.success());
    let (language, settings) = (Language::Cuda, Settings::default());
    Unit { language, kind: UnitKind::Executable, settings, bitcode: output.stdout }
}

fn kernel(program: &Program) -> &Function {
    let module = program.module().unwrap();
    heddle_ir::verify(module).unwrap();
    &module.functions[module.kernels[0].function]
}

/// The kernel's barriers with their operands. One that is not constant shows as `?`.
fn barriers(body: &str) -> Vec<String> {
    let program = build(body).unwrap();
    let function = kernel(&program);
    let insts = function.insts().into_iter().map(|value| &function[value]);
    let describe = |inst: &heddle_ir::Inst| {
        let operand = |&arg| function.bits_of(arg).map_or(" ?".into(), |bits| format!(" {bits}"));
        inst.op.to_string() + &inst.args.iter().map(operand).collect::<String>()
    };
    insts.filter(|inst| inst.op.is_barrier()).map(describe).collect()
}

#[test]
fn a_barrier_keeps_its_number_count_and_alignment() {
    let forms = [
        ("__syncthreads();", "barrier"),
        ("__nvvm_bar_sync(0);", "barrier"),
        ("__nvvm_bar_sync(n);", "barrier_sync.aligned ? 0"),
        ("__nvvm_barrier_sync(0);", "barrier_sync 0 0"),
        ("__nvvm_barrier_sync_cnt(15, 96);", "barrier_sync 15 96"),
        (r#"asm("bar.sync 0;");"#, "barrier"),
        (r#"asm("barrier.cta.sync.aligned %0;" :: "r"(0));"#, "barrier"),
        (r#"asm("bar.cta.sync 1;");"#, "barrier_sync.aligned 1 0"),
        (r#"asm("bar.sync 0, 64;");"#, "barrier_sync.aligned 0 64"),
        (r#"asm("barrier.sync 0;");"#, "barrier_sync 0 0"),
        (r#"asm("barrier.sync %0, %0;" :: "r"(n));"#, "barrier_sync ? ?"),
        (r#"asm("bar.arrive %0, 128;" :: "n"(2));"#, "barrier_arrive.aligned 2 128"),
        (r#"asm("barrier.cta.arrive 0, 32;");"#, "barrier_arrive 0 32"),
    ];
    assert_eq!(barriers(&forms.map(|(source, _)| source).concat()), forms.map(|(_, op)| op));
}

#[test]
fn a_vote_passes_its_own_barrier_three_times() {
    let body = r#"asm("{ .reg .pred q; setp.ne.s32 q, %1, 0; barrier.red.or.pred q, 3, 64, !q;"
        "bar.red.popc.u32 %0, 0, q; }" : "=r"(*p) : "r"(n));"#;
    assert_eq!(barriers(body), [["barrier_sync 3 64"; 3], ["barrier"; 3]].concat());
}

#[test]
fn no_load_is_forwarded_across_a_numbered_barrier() {
    let body = r#"int *__restrict q = p, a = *q;
        [] __attribute__((noinline)) { asm("bar.arrive 1, 64;"); }();
        q[1] = a + *q;"#;
    let program = build(body).unwrap();
    let function = kernel(&program);
    let steps = function.insts().into_iter().filter_map(|value| match function[value].op {
        Op::Load(_) => Some("load"),
        Op::NumberedBarrier(_) => Some("barrier"),
        _ => None,
    });
    assert_eq!(steps.collect::<Vec<_>>(), ["load", "barrier", "load"]);
}

#[test]
fn a_barrier_that_cannot_exist_is_an_error() {
    for (body, message) in [
        (r#"asm("bar.sync 16;");"#, "there is no barrier 16"),
        ("__nvvm_barrier_sync_cnt(1, 48);", "a multiple of 32, and 48 is not"),
        (r#"asm("bar.arrive 1, 0;");"#, "needs a thread count above zero"),
    ] {
        let log = build(body).unwrap_err().log;
        assert!(log.contains(":2:") && log.contains(message), "{log}");
    }
}

/// The names of the kernel's operations.
fn operations(program: &Program) -> Vec<String> {
    let function = kernel(program);
    function.insts().into_iter().map(|value| function[value].op.to_string()).collect()
}

#[test]
fn a_shift_is_guarded_only_if_its_count_may_be_too_large() {
    let is_guarded =
        |body| operations(&build(body).unwrap()).iter().any(|op| op == "select" || op == "umin");
    assert!(is_guarded("*p <<= n;") && is_guarded("*p >>= n;"));
    assert!(!is_guarded("*p <<= n & 31; p[1] >>= n & 7; p[2] = unsigned(n) >> 5;"));
}

#[test]
fn ptx_registers_and_shared_addresses_take_no_memory() {
    let body = r#"asm(".reg .b32 kept; add.cc.u32 kept, %0, %0;" :: "r"(n) : "memory");
        asm("addc.u32 kept, kept, 0; st.shared.b32 [%0], kept;" :: "r"(n) : "memory");"#;
    let program = build(body).unwrap();
    assert!(program.variables().iter().all(|variable| variable.size == 0));
    assert!(kernel(&program).slots.is_empty());
}

#[test]
fn only_single_precision_has_a_fast_division() {
    let is_fast = |ty: &str| {
        let body = format!("#pragma clang fp reciprocal(on)\n*({ty} *)p /= n;");
        let program = build(&body).unwrap();
        let function = kernel(&program);
        function.insts().into_iter().any(|value| function[value].flags.contains(Flags::RECIPROCAL))
    };
    assert!(is_fast("float") && !is_fast("double"));
}

#[test]
fn an_image_gives_the_program_back() {
    let built = build("p[n] = p[0] * 3;").unwrap();
    let image = built.to_image().unwrap();
    let opened = Program::from_image(&image).unwrap();
    assert_eq!(opened.module().unwrap().to_string(), built.module().unwrap().to_string());
    assert_eq!(Unit::from_bytes(&image).as_ref(), Ok(built.unit()));
}
