//! Accesses that other threads may see stay whole and stay where they are, down to machine code.

use heddle_compiler::{Backend, Program, Settings};
use heddle_ir::{Module, Op};
use heddle_llvm::{Cpu, Listing};
use heddle_spmd::{Facts, GroupProgram, GroupSize, Level, Target};

use crate::{compile, cuda};

fn opencl(source: &str, options: &str) -> Program {
    Program::build(compile(source, options).unwrap().unit).unwrap()
}

/// The fences, and the accesses to what is not private, each with the type that it moves.
fn accesses(module: &Module) -> Vec<String> {
    let mut all = Vec::new();
    for function in module.functions.values() {
        for inst in function.insts().into_iter().map(|value| &function[value]) {
            match inst.op {
                Op::Load(access) | Op::Store(access)
                    if access.space == heddle_ir::Space::Private => {}
                Op::Load(_) | Op::Atomic(..) | Op::CompareExchange(_) => {
                    all.push(format!("{} {}", inst.op, inst.ty));
                }
                Op::Store(_) => all.push(format!("{} {}", inst.op, function[inst.args[1]].ty)),
                Op::Fence(_) | Op::MemCopy => all.push(inst.op.to_string()),
                _ => {}
            }
        }
    }
    all
}

fn imported(body: &str) -> Vec<String> {
    accesses(cuda::build(body).unwrap().module().unwrap())
}

/// What an instruction is imported as, in an `asm volatile` with registers `a`, `b` and `q`.
fn imported_ptx(instruction: &str) -> Vec<String> {
    let registers = ".reg .b32 a; .reg .b64 b; .reg .b128 q;";
    imported(&format!(r#"asm volatile("{{ {registers} {instruction}; }}" :: "l"(p));"#))
}

fn lower(program: &Program, target: Target) -> (Backend, GroupProgram) {
    let backend = Backend { cpu: Cpu::of_target(target), target, settings: Settings::default() };
    let group_size = GroupSize::Exact([64, 1, 1]);
    let facts = Facts {
        group_size,
        small_ids: true,
        no_offset: true,
        small_objects: true,
        strides: Default::default(),
        images: Default::default(),
    };
    let module = program.module().unwrap();
    let group = backend.lower(module, &module.kernels[0], facts, |_, _| {}).unwrap();
    (backend, group)
}

fn listing(program: &Program, target: Target, listing: Listing) -> String {
    let (backend, group) = lower(program, target);
    backend.listing(&group, listing).unwrap()
}

#[test]
fn a_ptx_vector_is_one_access() {
    for (instruction, expected) in [
        ("ld.global.v2.u32 {a, a}, [%0]", "load.global.8.volatile i64"),
        ("ld.cg.v4.f32 {a, a, a, a}, [%0]", "load.global.16.volatile i128"),
        ("ld.volatile.v4.s8 {a, a, a, a}, [%0]", "load.global.4.volatile i32"),
        ("ld.acquire.gpu.v2.u64 {b, b}, [%0]", "load.global.16.volatile.acquire i128"),
        ("ld.mmio.relaxed.sys.b128 q, [%0]", "load.global.16.volatile.relaxed i128"),
        ("st.wt.v2.f64 [%0], {b, b}", "store.global.16.volatile i128"),
        ("st.release.gpu.v2.s32 [%0], {a, 1}", "store.global.8.volatile.release i64"),
        ("atom.exch.b128 q, [%0], q", "atomic.exchange.global.16.relaxed i128"),
    ] {
        assert_eq!(imported_ptx(instruction), [expected], "{instruction}");
    }
}

#[test]
fn only_a_volatile_or_clobbering_statement_pins_its_load() {
    let twice = |statement: &str| {
        imported(&format!("int a; {}", format!("{statement} n += a;").repeat(2) + "p[1] = n;"))
    };
    let (load, store) = ("load.global.4.volatile i32", "store.global.4 i32");
    let operands = r#"%0, [%1];" : "=r"(a) : "l"(p)"#;
    assert_eq!(twice(&format!(r#"asm("ld.u32 {operands});"#)), ["load.global.4 i32", store]);
    assert_eq!(twice(&format!(r#"asm volatile("ld.u32 {operands});"#)), [load, load, store]);
    assert_eq!(twice(&format!(r#"asm("ld.cg.u32 {operands});"#)), [load, load, store]);
    let clobbering = twice(&format!(r#"asm("ld.u32 {operands} : "memory");"#));
    assert_eq!(clobbering.iter().filter(|&access| access == load).count(), 2);
}

#[test]
fn a_clobber_and_a_sleep_make_a_plain_load_repeat() {
    for statement in [r#"asm volatile("" ::: "memory");"#, r#"asm volatile("nanosleep.u32 9;");"#] {
        let mut found = imported(&format!("n = *p; {statement} p[1] = n + *p;"));
        found.dedup();
        let load = "load.global.4 i32";
        assert_eq!(found, [load, "fence.relaxed", load, "store.global.4 i32"], "{statement}");
    }
}

#[test]
fn a_failed_exchange_keeps_its_ordering() {
    let body = "__atomic_compare_exchange_n(p, &n, 1, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);";
    assert_eq!(imported(body), ["cmpxchg.global.4.acq_rel i32"]);
}

#[test]
fn volatile_vectors_and_structs_move_in_the_widest_aligned_words() {
    let pair = "struct __attribute__((aligned(8))) { short a, b; float c; }";
    let types = [
        ("float2", 8, 1),
        ("int3", 16, 1),
        ("ulong2", 16, 1),
        ("short16", 16, 2),
        ("uchar4", 4, 1),
        (pair, 8, 1),
        ("struct __attribute__((aligned(16))) { int a; long b; }", 16, 1),
        ("struct { int a, b; }", 4, 2),
    ];
    let kernel = |(index, (ty, ..)): (usize, &(&str, u32, usize))| {
        format!(
            "typedef {ty} T{index};
             kernel void k{index}(volatile global T{index} *p) {{ T{index} x = *p; *p = x; }}"
        )
    };
    let source: String = types.iter().enumerate().map(kernel).collect();
    let mut expected = Vec::new();
    for (_, bytes, count) in types {
        for op in ["load", "store"] {
            expected.extend(vec![format!("{op}.global.{bytes}.volatile i{}", bytes * 8); count]);
        }
    }
    for options in ["", "-cl-opt-disable"] {
        let mut found = accesses(opencl(&source, options).module().unwrap());
        // Only the first half of a `short16` has its alignment.
        found.iter_mut().for_each(|access| *access = access.replace(".32.", ".16."));
        assert_eq!(found, expected, "{options}");
    }
}

#[test]
fn a_long_volatile_copy_counts_as_seeing_other_threads() {
    let source = "typedef struct { int a[100]; } T;
        kernel void k(volatile global T *p, global T *q) { *q = *p; }";
    assert_eq!(accesses(opencl(source, "").module().unwrap()), ["fence.relaxed", "memcopy"]);
}

/// Reads and writes `p[index]` under a mask, and uses the halves apart.
fn swapping(ty: &str, index: &str) -> Program {
    let source = format!(
        "kernel void k(volatile global {ty} *p, global int *where, int n) {{
             int id = get_global_id(0), i = {index};
             if (where[id] < n) {{ {ty} x = p[i]; p[i] = ({ty})(x.y + 1, x.x * n); }}
         }}"
    );
    opencl(&source, "")
}

#[test]
fn sixteen_bytes_are_one_atomic_instruction_on_every_target() {
    let program = swapping("long2", "id");
    for target in Target::ALL {
        let llvm = listing(&program, target, Listing::LlvmIr);
        let volatile = llvm.lines().filter(|line| line.contains(" volatile "));
        assert!(
            volatile.inspect(|line| assert!(line.contains("atomic volatile i128"))).count() >= 2
        );
        let assembly = listing(&program, target, Listing::Assembly);
        let level = Cpu::of_target(target).level();
        assert_eq!(assembly.contains("cmpxchg16b"), level == Level::Sse2, "{target}");
        assert!(!assembly.contains("__atomic"), "{target}");
    }
}

#[test]
fn a_weakly_ordered_cpu_keeps_volatile_and_relaxed_accesses_in_order() {
    let count = |program: &Program, target, text: &str| {
        listing(program, target, Listing::LlvmIr).matches(text).count()
    };
    for index in ["id", "where[id]", "n"] {
        let program = swapping("int2", index);
        for fence in ["fence acquire", "fence release"] {
            assert!(count(&program, Target::NEON, fence) > 0, "{fence} for {index}");
            assert_eq!(count(&program, Target::AVX2_AMD, fence), 0, "{fence} for {index}");
        }
    }
    let program = opencl(
        "kernel void k(global int *p) { p[1] = atomic_cmpxchg(p, 0, 1) + atomic_inc(p); }",
        "",
    );
    assert_eq!(
        count(&program, Target::NEON, "monotonic"),
        count(&program, Target::NEON, "load atomic")
    );
    assert!(count(&program, Target::NEON, "acq_rel") >= 2);
}

#[test]
fn llvm_cannot_split_eight_bytes_on_any_target() {
    for index in ["id", "3 * id", "where[id]", "n"] {
        let program = swapping("int2", index);
        for target in Target::ALL {
            let llvm = listing(&program, target, Listing::LlvmIr);
            let count = |words: &[&str]| {
                llvm.lines().filter(|line| words.iter().all(|word| line.contains(word))).count()
            };
            let masked = count(&[" call ", "@llvm.masked.", "i64"]);
            let hidden = count(&[" call ", "@llvm.arithmetic.fence"]);
            assert!(hidden + count(&[" volatile ", "i64"]) >= 2, "{index} on {target}: {llvm}");
            assert!(hidden >= masked, "{index} on {target}: {llvm}");
            assert_eq!(count(&[" volatile ", " i32"]), 0, "{index} on {target}: {llvm}");
        }
    }
}

#[test]
fn hints_in_a_volatile_statement_still_move_whole_vectors() {
    let body = r#"int id = __nvvm_read_ptx_sreg_tid_x(), a, b, c, d;
        __attribute__((shared, aligned(16))) int tile[256];
        asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(p + 4 * id));
        asm volatile("st.shared.v4.u32 [%0], {%4, %3, %2, %1};"
            :: "r"(int(long(tile + 4 * id))), "r"(a), "r"(b), "r"(c), "r"(d) : "memory");
        __syncthreads();
        asm volatile("ld.shared.u32 %0, [%1];" : "=r"(a) : "r"(int(long(tile + id))));
        p[id] = a;"#;
    let (_, group) = lower(&cuda::build(body).unwrap(), Target::AVX2_INTEL);
    let remarks = group.regions.iter().flat_map(|region| &region.remarks);
    let slow = remarks
        .filter(|remark| ["gather", "scatter", "one lane at a time"].contains(&&*remark.text));
    assert_eq!(slow.count(), 0);
    // A warp takes four vectors for each of the four elements.
    let loads = accesses(&group.module).into_iter().filter(|it| it.starts_with("load.global"));
    assert_eq!(loads.collect::<Vec<_>>(), ["load.global.4.volatile i32x8"; 16]);
}
