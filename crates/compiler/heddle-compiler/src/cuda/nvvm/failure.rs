//! Why NVVM gives no result, in the kinds that its status codes tell apart.

use crate::Failure;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NvvmFailure {
    #[error("{0}")]
    Option(Failure),
    /// A module cannot be read, or breaks LLVM's rules.
    #[error("{0}")]
    Invalid(Failure),
    #[error("{0}")]
    Version(Failure),
    #[error("{0}")]
    Compilation(Failure),
}
