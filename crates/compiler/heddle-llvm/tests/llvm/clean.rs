//! Clean-up leaves the shapes that the SPMD passes rely on.

use heddle_ir::graph::{Dominators, Loops};
use heddle_ir::{Flags, Function, Op, Terminator};

use crate::support::{count, cuda, import, kernel, opencl, run, try_import};

fn loops(function: &Function) -> Loops {
    let graph = function.graph();
    Loops::new(&graph, &Dominators::new(&graph))
}

fn loads(function: &Function) -> usize {
    count(function, |op| matches!(op, Op::Load(_)))
}

#[test]
fn restrict_does_not_carry_a_load_across_a_barrier() {
    let body = "(int *__restrict p) { int i = ID, a = p[0]; if (i == 1) p[i - 1] = 5;";
    for bitcode in [
        opencl(
            "void f(global int *restrict p) { int a = p[0]; BARRIER; p[1] = a + p[0]; }
                kernel void k(global int *restrict p) { f(p); }",
        ),
        cuda(&format!("__global__ void k{body} a = p[0]; __syncthreads(); p[1] = a + p[0]; }}")),
    ] {
        let module = import(&bitcode);
        let function = kernel(&module);
        assert_eq!(loads(function), 2);
        assert!(function[function.params()[0]].flags.contains(Flags::NO_ALIAS));
    }
}

#[test]
fn a_divergent_loop_stays_apart_from_the_barrier_loop_around_it() {
    let module = import(&opencl(
        "kernel void k(global int *p, int n) {
             int i = 0, round = 0;
             for (;;) { while (p[i] < ID) i++; BARRIER; if (++round == n) break; }
         }",
    ));
    assert_eq!(loops(kernel(&module)).all.len(), 2);
}

#[test]
fn loops_stay_tested_at_the_top_with_narrow_counters() {
    let module = import(&opencl(
        "kernel void k(global int *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }",
    ));
    let function = kernel(&module);
    let loops = loops(function);
    let header = &function[loops.all.values().next().unwrap().header];
    assert!(matches!(header.terminator, Terminator::Branch(..)) && header.insts.len() == 1);
    assert_eq!(function[header.params[0]].ty, heddle_ir::Type::I32);
}

#[test]
fn division_by_zero_erases_nothing() {
    let module = import(&opencl(
        "kernel void k(global int *p) {
             int d = p[0], zero = 0;
             p[1] = 7 / d;
             if (d == 0) p[2] = 1;
             p[3] = p[3] % zero;
             p[4] = 1;
         }",
    ));
    let mut buffer = [0, 0, 0, 9, 0];
    run(&module, 1, &mut buffer, &[]);
    assert_eq!(buffer, [0, 7, 1, 0, 1]);
}

#[test]
fn a_value_that_only_one_lane_sets_can_be_shuffled() {
    let module = import(&opencl(
        "kernel void k(global int *p) {
             int v;
             if (ID == 0) v = p[0]++;
             p[1 + ID] = __heddle_warp_shuffle_converged_i32(~0, v, 0);
         }",
    ));
    let mut buffer = [4, 0, 0, 0];
    run(&module, 3, &mut buffer, &[]);
    assert_eq!(buffer, [5, 4, 4, 4]);
}

#[test]
fn noinline_holds_unless_the_kernel_must_see_the_body() {
    let module = import(&opencl(
        "#define KEEP __attribute__((noinline, optnone))
         KEEP int plain(int x) { return x + 1; }
         KEEP void inner(void) { BARRIER; }
         KEEP void outer(void) { inner(); }
         KEEP int peek(volatile global int *p) { return *p; }
         KEEP int large(int i) { int a[9999]; a[i] = 1; return a[i + 1]; }
         inline int c99(int x) { return x * 3; }
         kernel void other(global int *p) { p[1] = 1; }
         kernel void k(global int *p) { outer(); other(p); *p = plain(peek(p)) + large(c99(*p)); }",
    ));
    let names: Vec<&str> = module.functions.values().map(|function| &*function.name).collect();
    assert_eq!(names, ["plain", "other", "k"]);
}

#[test]
fn inlining_stops_before_a_kernel_explodes() {
    let mut source = String::from("int f0(int x) { return x * x + 1; }\n");
    for level in 1..30 {
        source += &format!("int f{level}(int x) {{ return f{0}(f{0}(x)); }}\n", level - 1);
    }
    let module =
        import(&opencl(&format!("{source}kernel void k(global int *p) {{ *p = f29(*p); }}")));
    assert!(
        module.functions.values().map(|function| function.values.len()).sum::<usize>() < 500_000
    );
}

#[test]
fn recursion_through_a_barrier_is_an_error() {
    let source = "__device__ void odd(int n);
        __device__ void even(int n) { if (n) odd(n - 1); }
        __device__ void odd(int n) { __syncthreads(); even(n - 1); }
        __global__ void k(int n) { even(n); }";
    let error = try_import(&cuda(source)).unwrap_err().to_string();
    assert!(error.starts_with("test:3:") && error.contains("recursive function"), "{error}");
}

#[test]
fn indirect_calls_become_switches() {
    let module = import(&cuda(
        "struct Shape { __device__ virtual int sides() const = 0; };
         struct Three : Shape { __device__ int sides() const { return 3; } };
         struct Four : Shape { __device__ int sides() const { return 4; } };
         __device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
         __device__ int twice(int n) { return 2 * n; }
         __device__ int (*table[2])(int) = {fib, twice};
         __global__ void k(int *out) {
             Three three; Four four;
             const Shape *shape = ID & 2 ? (Shape *)&four : &three;
             int (Shape::*member)() const = &Shape::sides;
             out[ID] = table[ID & 1](10) + 100 * (shape->*member)();
         }",
    ));
    let mut buffer = [0; 4];
    run(&module, 4, &mut buffer, &[]);
    assert_eq!(buffer, [355, 320, 455, 420]);
}

#[test]
fn unrolling_gets_private_arrays_into_registers() {
    let module = import(&opencl(
        "constant uchar order[4] = {2, 0, 3, 1};
         kernel void k(global uint *p, int n) {
             uint w[16], sums[4][4] = {{0}};
             for (int i = 0; i < 16; i++) w[i] = p[i];
             for (int t = 16; t < 80; t++) w[t & 15] ^= w[(t - 3) & 15] + w[(t - 8) & 15];
             for (int step = 0; step < n; step++)
                 for (int i = 0; i < 4; i++)
                     for (int j = 0; j <= i; j++) sums[i][order[j]] += w[i * 4 + j] * p[step];
             for (private uint *at = sums[3]; at != sums[3] + 4; at++) p[0] ^= *at;
         }",
    ));
    assert!(kernel(&module).slots.is_empty(), "{module}");
    assert_eq!(loops(kernel(&module)).all.len(), 1);
}

#[test]
fn other_loops_unroll_only_if_tiny_or_on_request() {
    let remaining = |pragma: &str, trips: u32, body: &str| {
        let source = format!(
            "kernel void k(global int *p) {{ int a[64];\n{pragma}\nfor (int i = 0; i < {trips}; i++) {{ {body} }} }}"
        );
        loops(kernel(&import(&opencl(&source)))).all.len()
    };
    assert_eq!(remaining("", 3, "p[i] = i;"), 0);
    assert_eq!(remaining("#pragma unroll 1", 3, "p[i] = i;"), 1);
    assert_eq!(remaining("", 3, "BARRIER;"), 1);
    assert_eq!(remaining("", 64, "a[i] = p[i]; p[i] = a[p[64]];"), 1);
    assert_eq!(remaining("#pragma unroll", 64, "p[i] = i;"), 0);
    assert_eq!(remaining("#pragma unroll 4", 64, "p[i] = i;"), 1);
    assert_eq!(remaining("#pragma unroll", 1 << 20, "p[i] = i;"), 1);
}

#[test]
fn tables_and_arguments_are_not_copied_just_to_be_read() {
    let module = import(&opencl(
        "typedef struct { int table[80]; } S;
         int pick(S s, int i) { return s.table[i]; }
         kernel void k(global int *p, S s) { int primes[] = {2, 3, 5, 7}; p[ID] = primes[ID] + pick(s, ID); }",
    ));
    assert!(kernel(&module).slots.is_empty(), "{module}");
    let mut buffer = [0; 3];
    run(&module, 3, &mut buffer, &[[10, 0, 0, 0]; 80].concat());
    assert_eq!(buffer, [12, 13, 15]);
}

#[test]
fn a_struct_that_passes_through_needs_no_private_object() {
    let module = import(&opencl(
        "typedef struct { int changed, kept[5]; } S;
         kernel void k(global S *p) { S s = p[0]; s.changed++; p[1] = s; }",
    ));
    assert!(kernel(&module).slots.is_empty(), "{module}");
    assert_eq!(loads(kernel(&module)), 6);
    let mut buffer = [[1, 2, 3, 4, 5, 6], [0; 6]];
    run(&module, 1, &mut buffer, &[]);
    assert_eq!(buffer[1], [2, 2, 3, 4, 5, 6]);
}

#[test]
fn an_object_made_late_in_an_inlined_function_ends_in_registers() {
    let module = import(&cuda(
        "__device__ int twice(int x) {
             if (x < 0) return 0;
             int *late = (int *)__builtin_alloca(4);
             *late = x;
             return *late + x;
         }
         __global__ void k(int *p) { *p = twice(*p); }",
    ));
    assert!(kernel(&module).slots.is_empty(), "{module}");
    let mut data = [21];
    run(&module, 1, &mut data, &[]);
    assert_eq!(data, [42]);
}
