//! What a call can fail with. A command that fails later has a [`crate::Fault`].

use heddle_ir::abi::MAX_GROUP_SIZE;

use crate::MAX_RESIDENT_GROUPS;

/// Why a program could not be loaded, or a kernel not launched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Compile(#[from] heddle_compiler::Failure),
    #[error("the kernel's code could not be loaded: {0}")]
    Load(String),
    #[error("there is not enough memory")]
    OutOfMemory,
    #[error("a group must have from 1 to {MAX_GROUP_SIZE} work-items")]
    GroupSize,
    #[error("a launch must have fewer than 2^64 work-items")]
    TooManyItems,
    #[error("a cooperative launch may have at most {MAX_RESIDENT_GROUPS} groups")]
    TooManyCooperativeGroups,
}
