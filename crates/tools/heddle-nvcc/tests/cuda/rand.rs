//! cuRAND. The programs in `rand/` check their own results.

use crate::toolkit::{Folder, source, succeed};

#[test]
fn every_case_passes() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-O1 -o cases -lcurand").arg(source("rand/all.cu")));
    assert_eq!(folder.run("cases").lines().count(), 13);
}

#[test]
fn host_compilers_read_the_headers_and_need_no_device() {
    let c = "
        #include <curand_kernel.h>
        float first(void) {
          curandGenerator_t generator;
          float value = 0;
          curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
          curandGenerateUniform(generator, &value, 1);
          return value;
        }";
    let cxx = r#"
        #include <cstdio>
        #include <curand_kernel.h>
        extern "C" float first();
        int main() {
          curandState state;
          curand_init(0, 0, 0, &state);
          printf("%.4f %.4f", first(), curand_uniform(&state));
        }"#;
    let folder = Folder::with(&[("a.c", c), ("b.cpp", cxx)]);
    succeed(
        &mut folder.nvcc("-std=c++11 -Xcompiler -Wall,-Werror a.c b.cpp -lcurand_static -o both"),
    );
    assert_eq!(succeed(folder.command("./both").env("CUDA_VISIBLE_DEVICES", "")), "0.7402 0.7402");
}
