//! Imported code computes what LLVM says it should.

use std::fmt::Write;

use heddle_ir::{Flags, Op, ParamKind, Space};
use heddle_llvm::Context;

use crate::support::{count, cuda, import, kernel, opencl, run, try_import};

/// Each line makes an `i64` named `%r` from `%x` and `%y`, and is run once on values from memory
/// and once on constants, which LLVM folds.
fn check_against_folding(lines: &[String], inputs: &[(u64, u64)]) {
    let mut text = String::from("target triple = \"spir64\"\n");
    let mut body = String::from("%x = load i64, ptr %p\n%q = getelementptr i64, ptr %p, i64 1\n");
    body += "%y = load i64, ptr %q\n";
    for (index, line) in lines.iter().enumerate() {
        let line = line.replace("; ", "\n");
        writeln!(text, "define i64 @f{index}(i64 %x, i64 %y) {{\n{line}\nret i64 %r\n}}").unwrap();
        let constants = inputs.iter().map(|&(x, y)| format!("i64 {}, i64 {}", x as i64, y as i64));
        for (column, args) in ["i64 %x, i64 %y".into()].into_iter().chain(constants).enumerate() {
            let at = 2 + index * (inputs.len() + 1) + column;
            writeln!(body, "%v{at} = call i64 @f{index}({args})").unwrap();
            writeln!(
                body,
                "%p{at} = getelementptr i64, ptr %p, i64 {at}\nstore i64 %v{at}, ptr %p{at}"
            )
            .unwrap();
        }
    }
    writeln!(text, "define spir_kernel void @all(ptr %p) {{\n{body}ret void\n}}").unwrap();
    let module = import(&Context::new().parse_text(&text).unwrap().to_bitcode());
    let function = kernel(&module);
    let stores_constant = |&value: &_| {
        let heddle_ir::Inst { op, args, .. } = &function[value];
        matches!(op, Op::Store(_)) && function.bits_of(args[1]).is_some()
    };
    let stores: Vec<heddle_ir::Value> =
        function.insts().into_iter().filter(stores_constant).collect();
    assert_eq!(stores.len(), lines.len() * inputs.len(), "LLVM folds just the constant calls");
    for (column, &(x, y)) in inputs.iter().enumerate() {
        let mut buffer = vec![0; 2 + lines.len() * (inputs.len() + 1)];
        buffer[..2].copy_from_slice(&[x, y]);
        run(&module, 1, &mut buffer, &[]);
        for (line, results) in lines.iter().zip(buffer[2..].chunks(inputs.len() + 1)) {
            assert_eq!(results[0], results[1 + column], "{line} on {x:#x}, {y:#x}");
        }
    }
}

const INTEGERS: [(u64, u64); 5] = [
    (0x8123_4567_89ab_cdef, 0xfedc_ba98_f6d4_3213),
    (0x7fff_ffff_7fff_ffff, 2),
    (u64::MAX, u64::MAX),
    (5, 0x0100_0007),
    (1 << 63, 1),
];

#[test]
fn odd_widths() {
    let mut lines = Vec::new();
    for ty in ["i3", "i24", "i40"] {
        let start = format!("%a = trunc i64 %x to {ty}; %b = trunc i64 %y to {ty}");
        for op in ["add", "sub", "mul", "sdiv", "urem", "srem"] {
            lines.push(format!("{start}; %c = {op} {ty} %a, %b; %r = zext {ty} %c to i64"));
        }
        lines.push(format!("{start}; %c = ashr {ty} %a, 2; %r = sext {ty} %c to i64"));
        lines.push(format!("{start}; %c = icmp slt {ty} %a, %b; %r = sext i1 %c to i64"));
        lines
            .push(format!("{start}; %c = sitofp {ty} %a to double; %r = bitcast double %c to i64"));
    }
    lines.push(
        "%a = sext i64 %x to i96; %c = mul i96 %a, 36893488147419103235; %d = lshr i96 %c, 40; \
         %r = trunc i96 %d to i64"
            .into(),
    );
    check_against_folding(&lines, &INTEGERS);
}

#[test]
fn vectors_and_integer_intrinsics() {
    let bytes =
        "%a = bitcast i64 %x to <8 x i8>; %b = bitcast i64 %y to <8 x i8>; %i = and i64 %y, 7";
    let mut lines: Vec<String> = [
        "%c = extractelement <8 x i8> %a, i64 %i; %r = zext i8 %c to i64",
        "%c = insertelement <8 x i8> %a, i8 9, i64 %i; %r = bitcast <8 x i8> %c to i64",
        "%c = icmp slt <8 x i8> %a, %b; %d = bitcast <8 x i1> %c to i8; %r = zext i8 %d to i64",
        "%c = shufflevector <8 x i8> %a, <8 x i8> %b, <3 x i32> <i32 9, i32 0, i32 7>; \
         %d = bitcast <3 x i8> %c to i24; %r = sext i24 %d to i64",
        "%c = call i8 @llvm.vector.reduce.smax(<8 x i8> %a); %r = zext i8 %c to i64",
        "%r = call i64 @llvm.scmp.i64.i64(i64 %x, i64 %y)",
        "%r = call i64 @llvm.ucmp.i64.i64(i64 %x, i64 %y)",
        "%r = call i64 @llvm.ctlz(i64 %x, i1 true)",
        "%r = call i64 @llvm.fshl(i64 %x, i64 %y, i64 %y)",
    ]
    .map(|line| format!("{bytes}; {line}"))
    .into();
    for op in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        lines.push(format!(
            "%p = call {{i64, i1}} @llvm.{op}.with.overflow(i64 %x, i64 %y); \
             %v = extractvalue {{i64, i1}} %p, 0; %o = extractvalue {{i64, i1}} %p, 1; \
             %w = sext i1 %o to i64; %r = xor i64 %v, %w"
        ));
    }
    check_against_folding(&lines, &INTEGERS);
}

#[test]
fn float_intrinsics() {
    let start = "%a = bitcast i64 %x to double; %b = bitcast i64 %y to double";
    let mut lines: Vec<String> = [
        "call double @llvm.round(double %a)",
        "call double @llvm.minimum(double %a, double %b)",
        "call double @llvm.maximum(double %a, double %b)",
        "call double @llvm.ldexp(double %a, i32 -1075)",
        "call double @llvm.ldexp(double %a, i32 2000)",
    ]
    .map(|line| format!("{start}; %c = {line}; %r = bitcast double %c to i64"))
    .into();
    for classes in [3, 4, 8, 48, 64, 144, 264, 516] {
        let test = format!("call i1 @llvm.is.fpclass(double %a, i32 {classes})");
        lines.push(format!("{start}; %c = {test}; %r = zext i1 %c to i64"));
    }
    let inputs = [(0.49999999999999994, 1.0), (-2.5, 3.0), (0.0, -0.0), (-0.0, 0.0), (5e-324, 7.0)];
    let inputs = inputs.into_iter().chain([(f64::NAN, 1.0), (-f64::INFINITY, 1.0), (3.0, -1e300)]);
    let inputs: Vec<_> = inputs.map(|(x, y): (f64, f64)| (x.to_bits(), y.to_bits())).collect();
    check_against_folding(&lines, &inputs);
}

#[test]
fn switches_bit_fields_and_copies() {
    let module = import(&cuda(
        "struct __attribute__((packed)) Bits { int low : 5; int high : 19; };
         struct Pair { double a; short b[3]; };
         __device__ __attribute__((noinline)) Pair swap(Pair p) { p.b[ID % 3] = p.a; return p; }
         __global__ void k(int *out) {
             int id = ID, r = -1;
             switch (id - 2) { case -2: r = 1; case 0: r += 4; break; case 1: case 3: r = 9; break;
                               case 4: r = 7; break; case 50: r = 8; }
             Bits *bits = (Bits *)(out + 16 + id);
             bits->high = -id;
             Pair first = {100, {1, 2, 3}}, second = swap(first);
             out[id] = r;
             out[8 + id] = bits->high + bits->low + first.b[0] + second.b[0];
         }",
    ));
    let mut buffer = [3i32; 24];
    run(&module, 8, &mut buffer, &[]);
    assert_eq!(buffer[..8], [5, -1, 3, 9, -1, 9, 7, -1]);
    assert_eq!(buffer[8..16], [104, 4, 3, 101, 1, 0, 98, -2]);
    assert_eq!(module.functions.len(), 2);
}

/// The first two warps vote on one barrier and the third on another, and then the whole block.
#[test]
fn barriers_tally_the_votes_of_those_who_come() {
    let text = r#"
        target triple = "nvptx64-nvidia-cuda"
        define ptx_kernel void @k(ptr %out) {
            %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
            %number = lshr i32 %id, 6
            %count = lshr i32 64, %number
            %odd = trunc i32 %id to i1
            %early = icmp ult i32 %id, 70
            %last = icmp eq i32 %id, 95
            %a = call i32 @llvm.nvvm.barrier.cta.red.popc.count(i32 %number, i32 %count, i1 %odd)
            %b = call i1 @llvm.nvvm.barrier.cta.red.and.count(i32 %number, i32 %count, i1 %early)
            %c = call i1 @llvm.nvvm.barrier.cta.red.or.count(i32 %number, i32 %count, i1 %last)
            %d = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 2, i1 %early)
            %all = zext i1 %b to i32
            %any = zext i1 %c to i32
            %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
            %v1 = insertelement <4 x i32> %v0, i32 %all, i32 1
            %v2 = insertelement <4 x i32> %v1, i32 %any, i32 2
            %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
            %place = getelementptr <4 x i32>, ptr %out, i32 %id
            store <4 x i32> %v3, ptr %place, align 4
            ret void
        }"#;
    let module = import(&Context::new().parse_text(text).unwrap().to_bitcode());
    let mut results = [[9u32; 4]; 96];
    run(&module, 96, &mut results, &[]);
    assert_eq!(results[..64], [[32, 1, 0, 70]; 64]);
    assert_eq!(results[64..], [[16, 0, 1, 70]; 32]);
}

#[test]
fn kernel_parameters() {
    let module = import(&opencl(
        "typedef struct { char c; int table[3]; } S;
         kernel void k(global int *restrict out, char c, short3 v, S s, local int *scratch) {
             s.table[ID] += c;
             out[ID] = s.table[0] + v.z;
         }",
    ));
    let params =
        module.kernels[0].params.iter().map(|param| (param.kind, param.offset, param.size));
    use ParamKind::*;
    let expected =
        [(Scalar, 0, 8), (Scalar, 8, 1), (Bytes, 16, 8), (Bytes, 24, 16), (Local, 40, 8)];
    assert_eq!(params.collect::<Vec<_>>(), expected);
    assert!(kernel(&module)[kernel(&module).params()[0]].flags.contains(Flags::NO_ALIAS));
    let mut rest = [0; 40];
    (rest[0], rest[12], rest[20]) = (1, 20, 100);
    let mut buffer = [0i32; 2];
    run(&module, 2, &mut buffer, &rest);
    assert_eq!(buffer, [121, 120]);
}

#[test]
fn addresses_keep_their_flags_and_lines() {
    let module = import(&opencl(
        "kernel void k(global float4 (*rows)[5], int n) {\n int i = ID;\n rows[i + n][2] = 1.0f; }",
    ));
    let text = module.to_string();
    for expected in
        ["= add nsw ", "= offset.80 inbounds ", "store.global.16 ", "store.global.8 ", "at 0:3:"]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert_eq!(module.files.values().collect::<Vec<_>>(), ["test"]);
}

#[test]
fn cuda_variables_and_spaces() {
    let module = import(&cuda(
        "__constant__ int scale[2] = {3, 4};
         __device__ long unused = 7;
         __device__ int *second = &scale[1];
         extern __shared__ int dynamic[];
         struct Box { int *inside; };
         __global__ void k(int *out, Box box) {
             __shared__ int tile[4];
             int *p = ID & 1 ? tile : dynamic;
             p[ID] = scale[0];
             __syncthreads();
             out[ID] = tile[1] + *second;
             if (box.inside) *box.inside = 1;
         }",
    ));
    let variables: Vec<_> = module.globals.values().map(|it| (it.space, it.size)).collect();
    let (global, local) = (Space::Global, Space::Local);
    assert_eq!(variables, [(global, 8), (global, 8), (global, 8), (local, 16), (local, 0)]);
    let spaces =
        |space| count(kernel(&module), |op| op.access().is_some_and(|it| it.space == space));
    assert_eq!([local, Space::Constant, global, Space::Generic].map(spaces), [2, 2, 3, 1]);
    let mut buffer = [0i32; 2];
    run(&module, 2, &mut buffer, &[0; 8]);
    assert_eq!(buffer, [7, 7]);
}

#[test]
fn what_is_missing_or_unsupported_is_an_error_with_its_place() {
    let error = |bitcode: Vec<u8>| try_import(&bitcode).unwrap_err().to_string();
    assert_eq!(
        error(opencl("int missing(void);\nkernel void k(global int *p) { *p = missing(); }")),
        "test:2:37: error: undefined function 'missing'"
    );
    assert_eq!(
        error(opencl("extern constant int n;\nkernel void k(global int *p) { *p = n; }")),
        "test:2:37: error: undefined variable 'n'"
    );
    assert_eq!(
        error(cuda("__global__ void k() {\n asm volatile(\"nop;\"); }")),
        "test:2:2: error: inline assembly is not supported"
    );
    let misdeclared =
        "int __heddle_warp_size(void); kernel void k(global int *p) { *p = __heddle_warp_size(); }";
    assert!(error(opencl(misdeclared)).ends_with("'__heddle_warp_size' does not match its type"));
    let sleef =
        "float Sleef_nonef(float);\nkernel void k(global float *p) { *p = Sleef_nonef(*p); }";
    assert!(error(opencl(sleef)).ends_with("undefined function 'Sleef_nonef'"));
    let dynamic = "__global__ void k(int *p) { int *a = (int *)__builtin_alloca(*p); a[p[1]] = 1; *p = a[p[2]]; }";
    assert!(error(cuda(dynamic)).ends_with("private arrays need a constant size"));
}
