//! The CPUs that code is made for, in LLVM's terms. No other module names an instruction set.

mod aarch64;
mod cpu;
mod instructions;
mod x86_64;

pub use cpu::Cpu;
pub(crate) use cpu::baseline_machine;
pub(crate) use instructions::{Instructions, Permutes};
