//! `nvcuda::wmma`, and PTX's `mma`, `ldmatrix` and `movmatrix`.

use std::sync::LazyLock;

use crate::toolkit::{Folder, fail, source, succeed};

static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-arch=sm_80 -o all").arg(source("tensor_cores/all.cu")));
    folder
});

#[track_caller]
fn run(target: &str, tier: &str) {
    let mut command = BUILT.command("./all");
    command.env("HEDDLE_TARGET", target).env("HEDDLE_TIER", tier);
    assert_eq!(succeed(&mut command), "26 cases\n");
}

#[test]
fn products_match_the_reference_in_wide_tuned_code() {
    run("avx512-amd", "tuned");
}

#[test]
fn products_match_the_reference_in_narrower_quick_code() {
    run("avx2-intel", "quick");
}

#[test]
fn other_shapes_and_types_are_refused() {
    let refusal = |body: &str| {
        let text = format!("#include <mma.h>\n__global__ void k() {{ {body} }}");
        fail(&mut Folder::with(&[("k.cu", &text)]).nvcc("-c k.cu"))
    };
    let tile = "nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 8, 16, float> c;";
    assert!(refusal(tile).contains("no accumulator has this shape and type"));
    let name = "mma.sync.aligned.m16n8k16.col.col.f32.f16.f16.f32";
    let message = refusal(&format!(r#"asm volatile("{name} {{0}}, {{0}}, {{0}}, {{0}};");"#));
    assert!(message.contains(&format!("does not support the PTX instruction `{name}`")));
}
