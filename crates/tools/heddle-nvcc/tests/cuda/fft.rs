//! cuFFT. The program in `fft/` checks its own results.

use crate::toolkit::{Folder, fail, source, succeed};

#[test]
fn every_case_passes() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-O1 -o cases -lcufft").arg(source("fft/all.cu")));
    assert_eq!(folder.run("cases").lines().count(), 4);
}

#[test]
fn callbacks_are_refused_by_name() {
    let program = "
        #include <cufftXt.h>
        int main() { return cufftXtSetCallback(1, nullptr, 0, nullptr); }";
    let message = fail(&mut Folder::with(&[("a.cpp", program)]).nvcc("-c a.cpp"));
    assert!(message.contains("Heddle does not support cuFFT"), "{message}");
}

/// The header refuses these, but a prebuilt client may call them.
#[test]
fn several_devices_are_not_supported() {
    let program = r#"
        #include <stdio.h>
        int cufftXtSetGPUs(void), cufftXtSetWorkArea(void), cufftXtMemcpy(void);
        int cufftXtExecDescriptorC2C(void), cufftXtExecDescriptorZ2Z(void);
        int main(void) {
          printf("%d %d %d ", cufftXtSetGPUs(), cufftXtSetWorkArea(), cufftXtMemcpy());
          printf("%d %d", cufftXtExecDescriptorC2C(), cufftXtExecDescriptorZ2Z());
        }"#;
    let folder = Folder::with(&[("a.c", program)]);
    succeed(&mut folder.nvcc("a.c -lcufft -o refused"));
    assert_eq!(folder.run("refused"), "16 16 16 16 16");
}
