//! Runs clang in a child process, so that its crashes are only failed builds.

mod command_line;
mod ir;
mod opencl;
mod process;

pub use command_line::clang_path;
pub(crate) use command_line::response_file;
pub(crate) use ir::read_ir;
pub(crate) use opencl::{Output, run};
pub use process::retire_standby;
pub(crate) use process::{cap_memory, front_end};
