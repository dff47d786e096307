//! CUDA's C entry points, over `heddle-cuda-core`. Both are in one shared object, so that a process
//! has one state and one pool of workers. `include/` declares what it exports. The libraries with
//! NVIDIA's names, which `heddle-nvcc` lays out, only jump here.
//!
//! An entry point is `unsafe` if it follows a pointer that no Rust type describes. Its contract is
//! that of CUDA's documentation.

#![expect(non_snake_case, reason = "the entry points have CUDA's names")]

mod arguments;
mod attribute;
mod boundary;
mod contexts;
mod current;
mod driver;
mod host_calls;
mod jit_link;
mod jit_options;
mod linker;
mod loader;
mod lookup;
mod management;
mod module_reference;
mod modules;
mod nvrtc;
mod nvvm;
mod per_thread;
mod process;
mod references;
mod registry;
mod resource;
mod runtime;
mod services;
mod stream;
mod words;
