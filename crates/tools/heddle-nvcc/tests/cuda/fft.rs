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
