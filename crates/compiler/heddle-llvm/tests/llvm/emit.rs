//! Machine code for each operation gives what the interpreter gives, on each kind of CPU.

use std::fmt::Write;

use heddle_interp::Interpreter;
use heddle_llvm::{Cpu, EmitOptions, Listing};
use heddle_spmd::Target;

use crate::support::{PARAMS, baseline, call, cpus, load, program};

/// The bytes of each of the three operands, and of each result.
const STRIDE: usize = 512;
const ROUNDS: usize = 24;

/// Instructions that make `r` from `x`, `y` and `z`, with `T` for their type and `N` for its lanes.
struct Case {
    scalar: &'static str,
    lanes: usize,
    result: &'static str,
    text: String,
}

fn cases(scalars: &[&'static str], lanes: &[usize], texts: &[impl AsRef<str>]) -> Vec<Case> {
    let mut all = Vec::new();
    for (&scalar, text) in scalars.iter().flat_map(|s| texts.iter().map(move |text| (s, text))) {
        let text = text.as_ref();
        let stated = |name: &&str| text.contains(&format!("r: {name}"));
        let result = ["i8", "i16", "i32", "i64", "f16", "f32", "f64"].into_iter().find(stated);
        let result = result.unwrap_or(scalar);
        all.extend(lanes.iter().map(|&lanes| Case { scalar, lanes, result, text: text.into() }));
    }
    all
}

fn simple(names: &str, operands: &str) -> Vec<String> {
    names.split(' ').map(|name| format!("r: T = {name} {operands}")).collect()
}

fn bytes(scalar: &str) -> usize {
    scalar[1..].parse::<usize>().unwrap() / 8
}

/// Mostly values at the edges of the type, which random bits would seldom be.
fn operands(scalar: &str, round: usize, state: &mut u64) -> Vec<u8> {
    let floats = [0.0, -0.0, 0.5, -1.5, 2.5, 1e-40, 255.5, 2147483648.0, -3e9, 1e19, 1.0 / 0.0];
    let mut random = || {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        *state ^ *state >> 29
    };
    let size = bytes(scalar);
    let least = 1u128 << (size * 8 - 1);
    let mut lane = || {
        let (choice, bits) = (random() as usize >> 40, u128::from(random()) * u128::from(random()));
        let float = floats.get(choice / 4 % 12).copied().unwrap_or(f64::NAN);
        match (scalar, choice % 4) {
            ("f32", 0 | 1) => (float as f32).to_bits().into(),
            ("f64", 0 | 1) => float.to_bits().into(),
            ("i64", _) if round % 3 == 1 => (bits as i32 >> (choice % 31)) as u128,
            ("i64", _) if round % 3 == 2 => (bits as u32 >> (choice % 31)).into(),
            (_, 0 | 1) => [0, 1, 3, 7, u128::MAX, least, least - 1][choice / 4 % 7],
            (_, 2) if scalar.starts_with('i') => bits % 50,
            _ => bits,
        }
    };
    (0..3 * STRIDE / size).flat_map(|_| lane().to_le_bytes().into_iter().take(size)).collect()
}

/// All NaNs count as the same.
fn lanes(scalar: &str, result: &[u8]) -> Vec<u128> {
    let infinity = [("f16", 0x7c00), ("f32", 0x7f80_0000), ("f64", 0x7ff << 52)];
    let infinity = infinity.iter().find(|found| found.0 == scalar).map_or(u128::MAX, |it| it.1);
    let read = |lane: &[u8]| {
        let bits = lane.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
        if bits & !(1 << (lane.len() * 8 - 1)) > infinity { u128::MAX } else { bits }
    };
    result.chunks(bytes(scalar)).map(read).collect()
}

fn check(cases: Vec<Case>) {
    let mut text = format!("function @all({PARAMS}) {{\nentry:\n");
    let mut bodies = String::new();
    for (index, case) in cases.iter().enumerate() {
        let (from, to) = (index * 3 * STRIDE, index * STRIDE);
        writeln!(text, "i{index}: ptr = offset.1 input, {from}").unwrap();
        writeln!(text, "o{index}: ptr = offset.1 output, {to}\ncall @f{index} i{index}, o{index}")
            .unwrap();
        let body = case.text.replace("; ", "\n").replace('T', &format!("{}N", case.scalar));
        let body = format!(
            "function @f{index}(px: ptr, out: ptr) {{\nentry:
            py: ptr = offset.{STRIDE} px, 1\npz: ptr = offset.{STRIDE} px, 2
            x: {0}N = load.global.1 px\ny: {0}N = load.global.1 py\nz: {0}N = load.global.1 pz
            {body}\nstore.global.1 out, r\nreturn\n}}\n",
            case.scalar
        );
        bodies += &body.replace('N', &format!("x{}", case.lanes));
    }
    let program = program(&format!("{text}return\n}}\n{bodies}"));
    // What the host cannot run must still compile.
    for other in [Target::AVX512_AMD, Target::NEON].map(Cpu::of_target) {
        if !cpus().contains(&other) {
            heddle_llvm::emit(&program, &other, EmitOptions::default()).unwrap();
        }
    }
    let codes: Vec<_> =
        cpus().into_iter().map(|cpu| (load(&program, &cpu, EmitOptions::default()), cpu)).collect();
    let (interpreter, mut state) = (Interpreter::new(&program.module), 1);
    for round in 0..ROUNDS {
        let mut by_type = std::collections::HashMap::new();
        let mut input = Vec::<u8>::new();
        for case in &cases {
            let make = || operands(case.scalar, round, &mut state);
            input.extend_from_slice(by_type.entry(case.scalar).or_insert_with(make));
        }
        let mut expected = vec![0u8; cases.len() * STRIDE];
        let args = [input.as_ptr() as u64, 0, expected.as_mut_ptr() as u64, 0, 0, 0];
        // SAFETY: each case stays within its share of both buffers.
        unsafe { interpreter.call(program.entry, &args) }.unwrap();
        for (code, cpu) in &codes {
            let mut actual = vec![0u8; expected.len()];
            call(code, &input, &mut actual);
            let results = actual.chunks(STRIDE).zip(expected.chunks(STRIDE));
            for (case, (actual, expected)) in cases.iter().zip(results).filter(|(_, (a, b))| a != b)
            {
                let (name, Case { scalar, lanes: count, text, result }) = (cpu.name(), case);
                let [actual, expected] = [actual, expected].map(|bytes| lanes(result, bytes));
                assert!(
                    actual == expected,
                    "{name} {scalar}x{count}: {text}\n{actual:x?}\n{expected:x?}"
                );
            }
        }
    }
}

#[test]
fn integer_arithmetic() {
    let mut texts = simple("abs popcount clz ctz bitreverse", "x");
    texts.extend(simple("add mul xor umin smax uadd_sat ssub_sat", "x, y"));
    texts.extend(simple("fshl fshr", "x, y, z"));
    texts.extend(["shl", "lshr", "ashr"].map(|op| format!("n: T = and y, 7; r: T = {op} x, n")));
    texts.push("c: i1N = icmp.slt x, y; r: T = select c, x, z".into());
    check(cases(&["i8", "i64"], &[1, 4], &texts));
}

#[test]
fn scaling_rounds_once() {
    for (scalar, most) in [("f32", 160), ("f64", 1080)] {
        let within = format!(
            "a: T = fmax x, 0.3; b: T = fmin a, 3.7; c: T = fmax y, -{most}.0; d: T = fmin c, {most}.0"
        );
        let offset = if scalar == "f32" { "12583166.0" } else { "6755399441057790.0" };
        let texts = [
            format!("{within}; n: T = floor d; r: T = scale b, n"),
            format!("{within}; e: T = fmul d, 0.9; n: T = floor e; r: T = scale b, n"),
            format!(
                "{within}; s: T = fadd d, {offset}; n: T = fadd s, -{offset}; r: T = scale b, n"
            ),
        ];
        check(cases(&[scalar], &[1, 3, 16], &texts));
    }
}

#[test]
fn division_is_total() {
    let names = "udiv sdiv urem srem";
    let mut all = cases(&["i8", "i16", "i32", "i64"], &[1, 4], &simple(names, "x, y"));
    all.extend(cases(&["i128"], &[1], &simple(names, "x, y")));
    for constant in ["x, 0", "x, -1", "x, 7"] {
        all.extend(cases(&["i32"], &[4], &simple(names, constant)));
    }
    let shared = "s: S = extract y, 0; d: T = splat s; r: T";
    for scalar in ["i16", "i32", "i64"] {
        let shared = shared.replace('S', scalar);
        let texts: Vec<_> = names.split(' ').map(|op| format!("{shared} = {op} x, d")).collect();
        all.extend(cases(&[scalar], &[8], &texts));
    }
    check(all);
}

#[test]
fn float_arithmetic() {
    let mut texts = simple("fneg sqrt floor roundeven", "x");
    texts.extend(simple("fsub fdiv copysign", "x, y"));
    texts.push("c: i1N = fcmp.ult x, y; r: T = select c, x, z".into());
    // Either zero may win.
    texts.extend(["fmin", "fmax"].map(|op| format!("m: T = {op} x, y; r: T = fadd m, 0.0")));
    let mut all = cases(&["f32", "f64"], &[1, 8], &texts);
    all.extend(cases(&["f32"], &[4], &["r: T = fma x, y, z", "r: T = fmin 2.0, x"]));
    all.extend(cases(&["f16"], &[1, 4], &simple("fadd fmul", "x, y")));
    check(all);
}

#[test]
fn conversions() {
    let saturating: Vec<String> = ["i8", "i32", "i64"]
        .iter()
        .flat_map(|to| ["fptosi_sat", "fptoui_sat"].map(|op| format!("r: {to}N = {op} x")))
        .collect();
    let mut all = cases(&["f16", "f32", "f64"], &[4], &saturating);
    all.extend(cases(&["f32"], &[1], &saturating));
    all.extend(cases(&["f32", "f64"], &[1, 4], &["r: f16N = fresize x"]));
    all.extend(cases(&["i32", "i64"], &[1, 4], &["r: f32N = uitofp x", "r: f64N = sitofp x"]));
    all.extend(cases(
        &["i64"],
        &[1, 4],
        &["p: ptrN = bitcast x; q: ptrN = offset.-12 p, y; r: T = bitcast q"],
    ));
    check(all);
}

#[test]
fn moves_between_lanes() {
    let permute = ["l: i32N = load.global.1 py; r: T = permute x, l"];
    let mut all = cases(&["i32"], &[2, 4, 8, 16, 32, 64], &permute);
    all.extend(cases(&["i8", "f64"], &[16], &permute));
    let reductions = "add mul and umax smin".split(' ').map(|op| format!("r: i32 = reduce.{op} x"));
    all.extend(cases(&["i32"], &[3, 16], &reductions.collect::<Vec<_>>()));
    let others = [
        "c: i1N = icmp.ult x, y; r: i64 = mask_bits c",
        "r: i32x3 = shuffle.1.0.1 x, y",
        "r: i32 = shuffle.1 x, y",
    ];
    all.extend(cases(&["i32"], &[1, 32], &others));
    check(all);
}

#[test]
fn masked_accesses_touch_only_their_lanes() {
    let mask = "m: i1N = icmp.slt x, y";
    // A lane that is off has an address far from any mapping.
    let spread = format!(
        "{mask}; w: i64N = load.global.1 pz; near: i64N = and w, 15; \
         i: i64N = select m, near, 1099511627776"
    );
    let texts = [
        format!("{mask}; v: T = load.global.1 pz, m; r: T = select m, v, y"),
        format!(
            "{mask}; q: ptr = offset.256 out, 1; store.global.1.volatile q, z, m; r: T = add x, 1"
        ),
        format!(
            "{spread}; p: ptrN = offset.12 px, i; v: T = load.global.1 p, m; r: T = select m, v, y"
        ),
        format!(
            "{spread}; q: ptr = offset.256 out, 1; p: ptrN = offset.4 q, i; store.global.1 p, z, m; r: T = add x, 1"
        ),
    ];
    check(cases(&["i8", "i32"], &[1, 8], &texts));
}

#[test]
fn gathers_with_narrow_indices_and_lanes() {
    let gather = |extension: &str, scale: usize, align: usize| {
        format!(
            "w: i32N = load.global.1 pz; near: i32N = urem w, 29; i: i64N = {extension} near; \
             base: ptr = offset.{align} px, 3; p: ptrN = offset.{scale} base, i; \
             r: T = load.global.{align} p"
        )
    };
    let backwards = gather("sext", 1, 1).replace("urem", "srem").replace("px, 3", "py, 1");
    let mut all = cases(&["i8"], &[8], &[gather("zext", 1, 1), gather("sext", 3, 1), backwards]);
    all.extend(cases(&["i16"], &[8], &[gather("sext", 2, 2), gather("zext", 2, 1)]));
    all.extend(cases(&["f32"], &[16], &[gather("zext", 4, 4), gather("zext", 12, 4)]));
    check(all);
}

#[test]
fn masks_cross_blocks() {
    let text = "first: i1N = icmp.slt x, y; jump again(first, x, 0:i32); \
        again(on: i1N, sum: T, trips: i32):; next: T = add sum, z; kept: T = select on, next, sum; \
        less: i1N = icmp.ult kept, y; still: i1N = and less, on; bits: i64 = mask_bits still; \
        any: i1 = icmp.ne bits, 0:i64; more: i32 = add trips, 1; early: i1 = icmp.ult more, 6:i32; \
        go: i1 = and any, early; branch go, again(still, kept, more), done; \
        done:; r: T = select first, kept, z";
    check(cases(&["i8", "i32", "i64"], &[2, 8, 32], &[text]));
}

#[test]
fn a_condition_guards_against_an_overflow_in_the_next() {
    // `w` is 0 or 32768, which memory hides from LLVM. The product overflows for the second.
    let guarded = |guard: &str, test: &str, both: &str| {
        format!(
            "bit: T = and x, 32768; store.global.1 out, bit; w: T = load.global.1.volatile out; \
             c: i1N = icmp.{guard} w, 32768:T; p: T = mul nsw w, 65536; \
             d: i1N = icmp.{test} p, 0:T; e: i1N = {both} c, d; r: T = select e, y, z"
        )
    };
    check(cases(&["i32"], &[1, 8], &[guarded("ne", "sgt", "and"), guarded("eq", "sle", "or")]));
}

#[test]
fn atomics_copies_and_branches() {
    let atomic = |op| {
        format!(
            "store.global.1 out, x; old: T = {op}; q: ptr = offset.64 out, 1; \
        new: T = load.global.4.acquire out; store.global.4.release q, new; r: T = add old, 0"
        )
    };
    let mut texts: Vec<String> = ["sub", "smin", "umax"]
        .map(|op| atomic(format!("atomic.{op}.global.4.relaxed out, y")))
        .into();
    texts.push(atomic("cmpxchg.global.4.acq_rel out, y, z".into()));
    texts.push("memfill out, 7:i8, 99; memcopy out, py, 33; fence.relaxed; r: T = add x, 0".into());
    texts.push("c: i1 = icmp.ult x, y; branch c, same(y), same(z); same(r: T):".into());
    check(cases(&["i32"], &[1], &texts));
}

fn apply(cpu: &Cpu, ty: &str, op: &str) -> heddle_llvm::LoadedCode {
    let body = format!("x: {ty} = load.global.1 input\nr: {ty} = {op} x\nstore.global.1 output, r");
    load(
        &program(&format!("function @f({PARAMS}) {{\nentry:\n{body}\nreturn\n}}")),
        cpu,
        EmitOptions::default(),
    )
}

#[test]
fn reciprocal_root_is_within_two_ulp() {
    for (cpu, lanes) in cpus().iter().flat_map(|cpu| [4, 32].map(|lanes| (cpu, lanes))) {
        let code = apply(cpu, &format!("f32x{lanes}"), "rsqrt");
        let special = [0.0, -0.0, f32::INFINITY, f32::NAN, -1.0, f32::MAX, 1e-45, -f32::INFINITY];
        let inputs: Vec<f32> = special
            .into_iter()
            .chain((0..0x7f80_0000).step_by(100_003).map(f32::from_bits))
            .collect();
        for input in inputs.chunks_exact(lanes) {
            let mut output = vec![0f32; lanes];
            call(&code, input, &mut output);
            for (&x, actual) in input.iter().zip(output) {
                let exact = 1.0 / f64::from(x).sqrt();
                let ulp = f64::from((exact as f32).next_up() - exact as f32);
                let is_close = (f64::from(actual) - exact).abs() <= 2.0 * ulp;
                assert!(
                    is_close || f64::from(actual) == exact || actual.is_nan() && exact.is_nan(),
                    "{x}"
                );
            }
        }
    }
}

#[test]
fn math_calls_vector_variants() {
    let input: Vec<f64> = (0..20).map(|n| f64::from(n) / 16.0).collect();
    for (cpu, lanes) in cpus().iter().flat_map(|cpu| [1, 3, 20].map(|lanes| (cpu, lanes))) {
        let mut output = vec![0f64; lanes];
        call(&apply(cpu, &format!("f64x{lanes}"), "math @Sleef_tan_u10"), &input, &mut output);
        assert!(output.iter().zip(&input).all(|(y, x)| (y - x.tan()).abs() < 1e-15), "{output:?}");
    }
    let text = format!(
        "function @f({PARAMS}) {{\nentry:\nx: f32x16 = load.global.4 input
        r: f32x16 = math @Sleef_fmodf x, 3.0\nstore.global.4 output, r\nreturn\n}}"
    );
    for (target, variant) in [
        (Target::SSE2_INTEL, "fmodf4_sse2"),
        (Target::AVX2_INTEL, "fmodf8_avx2"),
        (Target::AVX512_INTEL, "fmodf16_avx512f"),
        (Target::NEON, "fmodf4_advsimd"),
    ] {
        // The host's SLEEF has variants only for its own architecture.
        let cpu = &Cpu::of_target(target);
        if !cpu.level().covers(Cpu::least().level()) {
            continue;
        }
        let listing =
            heddle_llvm::emit_text(&program(&text), cpu, EmitOptions::default(), Listing::Assembly);
        assert!(listing.unwrap().contains(variant));
    }
}

#[test]
fn a_very_long_block_is_cut_and_computes_the_same() {
    let step = |n| format!("a{n}: i32 = mul x{n}, x{n}\nx{}: i32 = xor a{n}, {n}\n", n + 1);
    let steps: String = (1..2500).map(step).collect();
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\nfirst: i32 = load.global.4 input\njump body(first, 0:i32)
        body(x1: i32, trip: i32):\n{steps}next: i32 = add trip, 1
        again: i1 = icmp.ult next, first\nbranch again, body(x2500, next), done
        done:\nstore.global.4 output, x2500\nreturn\n}}"
    ));
    let cpu = &baseline();
    let listing = heddle_llvm::emit_text(&program, cpu, EmitOptions::default(), Listing::LlvmIr);
    assert!(listing.unwrap().contains("callbr"));
    let mut output = [0u32];
    call(&load(&program, cpu, EmitOptions::default()), &[3u32], &mut output);
    let trip = |x, _| (1..2500).fold(x, |x: u32, n| x.wrapping_mul(x) ^ n);
    assert_eq!(output[0], (0..3).fold(3, trip));
}

/// A loop that adds `x * x` twice to each of `count` sums, `input[0]` times.
fn many_sums(count: usize, ty: &str) -> heddle_spmd::GroupProgram {
    let each = |text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    let starts = each(&|n| {
        format!("from{n}: ptr = offset.4 input, {n}:i64\na{n}: {ty} = load.global.4 from{n}\n")
    });
    let updates = each(&|n| format!("h{n}: {ty} = fma x, x, s{n}\nt{n}: {ty} = fma x, x, h{n}\n"));
    let stores =
        each(&|n| format!("to{n}: ptr = offset.64 output, {n}:i64\nstore.global.4 to{n}, t{n}\n"));
    let [first, next] = ["a", "t"].map(|name| each(&|n| format!(", {name}{n}")));
    let sums = each(&|n| format!(", s{n}: {ty}"));
    program(&format!(
        "function @f({PARAMS}) {{\nentry:\nx: {ty} = load.global.4 input\ntrips: f32 = load.global.4 input
        {starts}jump body(1.0:f32{first})\nbody(trip: f32{sums}):\n{updates}more: f32 = fadd trip, 1.0
        again: i1 = fcmp.olt trip, trips\nbranch again, body(more{next}), done\ndone:\n{stores}return\n}}"
    ))
}

#[test]
fn more_sums_than_registers_keep_their_order_and_their_values() {
    for (target, ty) in [(Target::AVX2_AMD, "f32x8"), (Target::NEON, "f32x4")] {
        let text = |count, listing| {
            let cpu = &Cpu::of_target(target);
            heddle_llvm::emit_text(&many_sums(count, ty), cpu, EmitOptions::default(), listing)
                .unwrap()
        };
        assert!(text(40, Listing::LlvmIr).contains("llvm.fake.use"));
        assert!(!text(16, Listing::LlvmIr).contains("llvm.fake.use"));
        let aligns_stack = text(40, Listing::Assembly).contains("$-32, %rsp");
        assert_eq!(aligns_stack, target == Target::AVX2_AMD);
    }
    for cpu in cpus() {
        let ty = format!("f32x{}", cpu.level().abilities().vector_bits / 32);
        let (input, mut output) = ([3.0f32; 64], [0f32; 40 * 16]);
        call(&load(&many_sums(40, &ty), &cpu, EmitOptions::default()), &input, &mut output);
        assert!(output.iter().step_by(16).all(|&sum| sum == 57.0));
    }
}

#[test]
fn a_very_long_entry_block_is_cut_too_and_a_busy_constant_read_from_a_variable() {
    let step = |n| format!("a{n}: i32x4 = mul x{n}, x{n}\nx{}: i32x4 = xor a{n}, 77\n", n + 1);
    let steps: String = (1..2100).map(step).collect();
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\nx1: i32x4 = load.global.4 input\n{steps}
        store.global.4 output, x2100\nreturn\n}}"
    ));
    let cpu = &baseline();
    let listing = heddle_llvm::emit_text(&program, cpu, EmitOptions::default(), Listing::LlvmIr);
    assert!(listing.is_ok_and(|text| text.contains("callbr") && text.contains("global i32 77")));
    let (input, mut output) = ([3u32, 4, 5, 6], [0u32; 4]);
    call(&load(&program, cpu, EmitOptions::default()), &input, &mut output);
    assert_eq!(output, input.map(|x| (1..2100).fold(x, |x, _| x.wrapping_mul(x) ^ 77)));
}

#[test]
fn a_very_wide_join_is_reached_in_steps_and_computes_the_same() {
    let test = |n: u32| {
        format!(
            "test{n}(x{n}: i32):\ny{n}: i32 = mul x{n}, x{n}\nz{n}: i32 = xor y{n}, {n}
            store.global.4 output, z{n}\nc{n}: i1 = icmp.eq first, {n}:i32
            branch c{n}, done(z{n}), test{}(z{n})\n",
            n + 1
        )
    };
    let tests: String = (1..400).map(test).collect();
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\nfirst: i32 = load.global.4 input\njump test1(first)
        {tests}test400(last: i32):\njump done(0:i32)
        done(found: i32):\nsum: i32 = add found, first\nstore.global.4 output, sum\nreturn\n}}"
    ));
    let cpu = &baseline();
    let listing = heddle_llvm::emit_text(&program, cpu, EmitOptions::default(), Listing::LlvmIr);
    assert!(listing.unwrap().contains("callbr"));
    let code = load(&program, cpu, EmitOptions::default());
    for first in 1..=400u32 {
        let mut output = [0u32];
        call(&code, &[first], &mut output);
        let found = (1..=first).fold(first, |x, n| x.wrapping_mul(x) ^ n);
        assert_eq!(output[0], if first < 400 { found.wrapping_add(first) } else { first });
    }
}

#[test]
fn very_many_constants_are_read_from_variables_and_compute_the_same() {
    let step = |n| format!("a{n}: i32x4 = mul x{n}, x{n}\nx{}: i32x4 = xor a{n}, {n}\n", n + 1);
    let steps: String = (1..1100).map(step).collect();
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\nx1: i32x4 = load.global.4 input\n{steps}
        store.global.4 output, x1100\nreturn\n}}"
    ));
    let cpu = &baseline();
    let listing = heddle_llvm::emit_text(&program, cpu, EmitOptions::default(), Listing::LlvmIr);
    assert!(listing.unwrap().contains("global i32 1099"));
    let (input, mut output) = ([3u32, 4, 5, 6], [0u32; 4]);
    call(&load(&program, cpu, EmitOptions::default()), &input, &mut output);
    assert_eq!(output, input.map(|x| (1..1100).fold(x, |x, n| x.wrapping_mul(x) ^ n)));
}

#[test]
fn masked_loads_stay_off_the_next_page() {
    const PAGE: usize = 4096;
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, and the slice covers the page of it that stays accessible.
    let page = unsafe {
        let start = libc::mmap(std::ptr::null_mut(), 2 * PAGE, access, kind, -1, 0).cast::<u8>();
        assert_eq!(libc::mprotect(start.add(PAGE).cast(), PAGE, libc::PROT_NONE), 0);
        std::slice::from_raw_parts_mut(start, PAGE)
    };
    page.fill(7);
    // The output first holds the mask.
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\non: i8x16 = load.global.1 output
        m: i1x16 = icmp.ne on, 0:i8x16\nv: i8x16 = load.global.1 input, m
        r: i8x16 = select m, v, 0\nstore.global.1 output, r\nreturn\n}}"
    ));
    for cpu in cpus() {
        let code = load(&program, &cpu, EmitOptions::default());
        for (left, on) in [(0, 0), (5, 5), (16, 16), (40, 3)] {
            let mut lanes: [u8; 16] = std::array::from_fn(|lane| u8::from(lane < on));
            let expected = lanes.map(|on| on * 7);
            call(&code, &page[PAGE - left..], &mut lanes);
            assert_eq!(lanes, expected);
        }
    }
}

#[test]
fn a_truncated_lane_is_stored_at_its_own_width() {
    let input = [u8::MAX; 512];
    for (from, to, lanes) in
        [(64, 8, 2), (32, 8, 6), (32, 8, 16), (16, 8, 32), (32, 16, 8), (64, 32, 8)]
    {
        let numbers = Vec::from_iter(0..lanes);
        let program = program(&format!(
            "function @f({PARAMS}) {{\nentry:\nwide: i{from}x{lanes} = load.global.1 input
            m: i1x{lanes} = icmp.eq {numbers:?}:i32x{lanes}, 1:i32x{lanes}
            v: i{to}x{lanes} = trunc wide\nstore.global.1 output, v, m\nreturn\n}}"
        ));
        let expected: [u8; 64] = std::array::from_fn(|at| if at / (to / 8) == 1 { 255 } else { 0 });
        for (cpu, optimize) in cpus().iter().flat_map(|cpu| [(cpu, false), (cpu, true)]) {
            let options = EmitOptions { optimize, ..EmitOptions::default() };
            let mut output = [0u8; 64];
            call(&load(&program, cpu, options), &input, &mut output);
            assert_eq!(output, expected, "i{from}x{lanes} to i{to} on {}", cpu.name());
        }
    }
}

#[test]
fn constants_leave_the_critical_path_of_long_sums() {
    let round = |n: u32| {
        let next = n + 1;
        format!(
            "f{n}: T = xor h{n}, y; s{n}: T = add f{n}, z; k{n}: T = add s{n}, {next}777; \
             h{next}: T = fshl k{n}, k{n}, 7; "
        )
    };
    let text =
        format!("h0: T = add x, 0; {}r: T = add h12, 0", (0..12).map(round).collect::<String>());
    check(cases(&["i32"], &[8], &[&text]));

    let body = text.replace("; ", "\n").replace('T', "i32x8");
    let operands = "x: i32x8 = load.global.4 input\ny: i32x8 = load.global.4 launch";
    let program = program(&format!(
        "function @f({PARAMS}) {{\nentry:\n{operands}\nz: i32x8 = load.global.4 output\n{body}
        store.global.4 output, r\nreturn\n}}"
    ));
    let listing =
        heddle_llvm::emit_text(&program, &baseline(), EmitOptions::default(), Listing::LlvmIr);
    assert!(listing.unwrap().contains("private constant i32 12777"));
}
