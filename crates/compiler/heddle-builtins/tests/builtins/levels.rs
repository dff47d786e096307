//! Runs `checks` as planned for each level of vector instructions, whatever the host's is.

use crate::device::in_child;

#[test]
fn sse2() {
    in_child("checks::", "HEDDLE_TARGET", "sse2-amd");
}

#[test]
fn avx2() {
    in_child("checks::", "HEDDLE_TARGET", "avx2-amd");
}

#[test]
fn avx512() {
    in_child("checks::", "HEDDLE_TARGET", "avx512-intel");
}
