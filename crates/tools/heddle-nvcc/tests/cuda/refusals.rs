//! What Heddle lacks is an error at build time that names the cause.

use crate::toolkit::{Folder, fail};

fn refusal(program: &str) -> String {
    fail(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu"))
}

#[test]
fn absent_features_are_named() {
    let message = refusal(
        "#include <cuda.h>
        #include <cusolverDn.h>
        __global__ void child() {}
        __global__ void parent() { child<<<1, 1>>>(); }",
    );
    for what in ["cuSOLVER", "dynamic parallelism"] {
        assert!(message.contains(&format!("Heddle does not support {what}")), "{message}");
    }
}

#[test]
fn an_unknown_ptx_instruction_is_named_with_its_line() {
    let message = refusal("__global__ void k() {\n  asm(\"wgmma.fence.sync.aligned;\");\n}");
    assert!(message.starts_with("a.cu:2:3: error:"), "{message}");
    assert!(message.contains("the PTX instruction `wgmma.fence.sync.aligned`"), "{message}");
}

#[test]
fn missing_inputs_and_libraries_are_named() {
    let folder = Folder::with(&[("empty.o", "")]);
    assert!(
        fail(&mut folder.nvcc("absent.cu")).starts_with("heddle-nvcc: error: absent.cu: No such")
    );
    assert!(fail(&mut folder.nvcc("empty.o -lnccl")).contains("-lnccl: Heddle does not support"));
}
