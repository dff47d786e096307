//! CUDA's device code: what loaders and linkers are handed, and the languages that it is made from.
//!
//! Every language becomes a [`Unit`](crate::Unit) of NVPTX bitcode. What NVIDIA calls a cubin, a
//! fatbin or LTO IR is that unit's container here.

mod cxx;
mod device_code;
mod device_pass;
mod nvvm;
mod ptx;
mod refusal;
mod text;

pub use cxx::{CompiledSource, InvalidOption, SourceOptions, compile_source};
pub use device_code::DeviceCode;
pub use device_pass::{ARCHITECTURES, DevicePass, LENIENCE, RELEASE, missing_features};
pub use nvvm::{
    NVVM_IR_VERSION, NvvmFailure, NvvmModule, NvvmOptions, compile_nvvm, empty_libdevice,
};
pub use ptx::{bitcode_for_ptx, compile_ptx};
pub use refusal::{Cause, Refusal};
pub use text::to_text;
