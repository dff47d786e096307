//! A plugin that makes clang read CUDA as nvcc does. Its source is the C++ in `plugin/`.
//!
//! It acts on the attributes that `heddle/dialect.h` defines CUDA's qualifiers as. The tests of
//! `heddle-nvcc` cover it.

#![forbid(unsafe_code)]

/// A shared object for clang's `-fplugin`.
pub static PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/plugin.so"));
