//! Programs that follow nvcc's rules where clang's differ.

use crate::toolkit::{Folder, fail, source, succeed, text};

fn passes(name: &str, flags: &str) {
    let folder = Folder::with(&[]);
    let built = folder.nvcc(flags).arg(source(&format!("dialect/{name}.cu"))).output().unwrap();
    assert!(built.status.success() && built.stderr.is_empty(), "{}", text(&built));
    assert_eq!(folder.run("a.out"), "ok\n");
}

fn refusal(flags: &str, program: &str) -> String {
    fail(Folder::with(&[("a.cu", program)]).nvcc(flags).arg("a.cu"))
}

#[test]
fn execution_spaces() {
    passes("spaces", "-O2");
}

#[test]
fn execution_spaces_in_relocatable_code() {
    passes("spaces", "-rdc=true");
}

#[test]
fn shared_variables_and_built_in_indices() {
    passes("variables", "-O0");
}

#[test]
fn extended_lambdas() {
    passes("lambdas", "--extended-lambda");
}

#[test]
fn spellings() {
    passes("spellings", "-O0");
}

#[test]
fn a_host_compiler_may_name_a_kernel() {
    let kernels = "__global__ void plain(int *out) { *out += 1; }
        extern \"C\" __global__ void unmangled(int *out) { *out += 10; }
        template <int N> __global__ void generic(int *out) { *out += N; }
        template __global__ void generic<100>(int *);";
    let caller = "#include <cuda_runtime.h>
        #include <cstdio>
        __global__ void plain(int *);
        extern \"C\" __global__ void unmangled(int *);
        template <int> __global__ void generic(int *);
        int main() {
          int *sum;
          void *arguments[] = {&sum};
          cudaFuncAttributes attributes;
          cudaMallocManaged(&sum, sizeof *sum);
          *sum = cudaFuncGetAttributes(&attributes, plain);
          void (*kernels[])(int *) = {plain, unmangled, generic<100>};
          for (auto kernel : kernels) cudaLaunchKernel(kernel, 1, 1, arguments);
          cudaDeviceSynchronize();
          printf(\"%d\", *sum);
        }";
    let folder = Folder::with(&[("kernels.cu", kernels), ("caller.cpp", caller)]);
    succeed(&mut folder.nvcc("kernels.cu caller.cpp"));
    assert_eq!(folder.run("a.out"), "111");
}

#[test]
fn both_passes_know_of_openmp() {
    let program = "#include <omp.h>\nstatic_assert(_OPENMP >= 201511, \"\");";
    succeed(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu -Xcompiler -fopenmp"));
}

#[test]
fn a_host_function_that_a_kernel_reaches_is_named_with_the_way_there() {
    let message = refusal(
        "-c -Xcompiler -fdiagnostics-format=vi",
        "int outside();
        __host__ __device__ int between() { return outside(); }
        __global__ void start(int *out) { *out = between(); }",
    );
    assert!(message.starts_with("a.cu +2:"), "{message}");
    assert!(message.contains("reference to __host__ function 'outside'"), "{message}");
    assert!(message.contains("called by 'start'"), "{message}");
}

#[test]
fn a_kernel_cannot_call_a_host_function() {
    let message = refusal(
        "-c",
        "int outside();
        template <int> static __global__ void generic() { outside(); }
        void launch() { generic<0><<<1, 1>>>(); }",
    );
    assert!(message.contains("2:59: error: reference to __host__ function 'outside'"), "{message}");
}

#[test]
fn host_code_cannot_call_a_device_function() {
    let inside = "__device__ int inside() { return 0; }\n";
    let message = refusal("-c", &format!("{inside}int main() {{ return inside(); }}"));
    assert!(
        message.contains("2:21: error: reference to __device__ function 'inside'"),
        "{message}"
    );

    // By way of a function of both sides, only running it shows the fault.
    let program = format!(
        "{inside}__host__ __device__ int both() {{ return inside(); }} int main() {{ both(); }}"
    );
    let folder = Folder::with(&[("a.cu", &program)]);
    succeed(&mut folder.nvcc("a.cu"));
    let ran = folder.command(folder.path("a.out")).output().unwrap();
    assert!(!ran.status.success());
    let printed = text(&ran);
    let own = printed.split_inclusive('\n').filter(|line| !line.starts_with("qemu: "));
    assert_eq!(String::from_iter(own), "heddle: host code called a __device__ function\n");
}

#[test]
fn misplaced_qualifiers_and_device_launches_are_refused() {
    let message = refusal(
        "-c",
        "struct Pair { int a, b; };
        void host() { __shared__ int misplaced; }
        __global__ void kernel() { __device__ int automatic; __shared__ Pair set = {1, 2}; }",
    );
    for words in [
        "__shared__ local variables not allowed in __host__ functions",
        "are not allowed on non-static local variables",
        "initialization is not supported for __shared__ variables",
    ] {
        assert!(message.contains(words), "{message}");
    }
    let program = "__global__ void child() {}
        __device__ void launch() { child<<<1, 1>>>(); }
        __global__ void parent() { launch(); }";
    for flags in ["-c", "-dc"] {
        let message = refusal(flags, program);
        assert!(message.contains("Heddle does not support dynamic parallelism"), "{message}");
    }
}

#[test]
fn generic_code_may_call_the_host_where_no_thread_goes() {
    let program = "#include <string>
        struct Text { std::string value; int size() const { return value.size(); } };
        template <class T> __host__ __device__ int count(bool any) { return any ? T().size() : 7; }
        __global__ void start(bool any) { printf(\"%d\\n\", count<Text>(any)); }
        int main() {
          for (bool any : {false, true})
            start<<<1, 1>>>(any), printf(\"%d\\n\", !cudaDeviceSynchronize());
        }";
    let folder = Folder::with(&[("a.cu", program)]);
    let message = text(&folder.nvcc("a.cu").output().unwrap());
    let warning = "a kernel that runs this call of __host__ function 'size' will fail";
    assert!(message.contains(warning), "{message}");
    assert_eq!(folder.run("a.out"), "7\n1\nheddle: device code called a __host__ function\n0\n");
    assert_eq!(text(&folder.nvcc("-c -w a.cu").output().unwrap()), "");
}

#[test]
fn a_program_may_declare_the_functions_behind_assert() {
    let program = r#"extern "C" {
        __host__ __device__ void
        __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
        [[noreturn]] __device__ void
        __assertfail(const void *, const void *, unsigned, const void *, size_t);
        }
        __host__ __device__ void check(bool holds) {
          if (!holds) __assert_fail("holds", "here", 1, "check");
        }
        __global__ void start(bool directly) {
          check(directly);
          __assertfail("never", "there", 2, "start", 1);
        }
        int main(int count, char **) {
          check(count > 0);
          start<<<1, 1>>>(count > 1);
          return cudaDeviceSynchronize() != cudaErrorAssert;
        }"#;
    let folder = Folder::with(&[("a.cu", program)]);
    succeed(&mut folder.nvcc("-DNDEBUG a.cu"));
    for (argument, message) in [(None, "here:1: check: "), (Some("directly"), "there:2: start: ")] {
        let ran = folder.command(folder.path("a.out")).args(argument).output().unwrap();
        assert!(ran.status.success() && text(&ran).starts_with(message), "{}", text(&ran));
    }
}
