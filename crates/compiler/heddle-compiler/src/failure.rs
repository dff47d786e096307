//! The error of every stage.

use crate::unit::InvalidBinary;

/// A build that did not succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", log.trim_end())]
pub struct Failure {
    /// Messages in a compiler's form, with file, line and column where there are any.
    pub log: String,
}

impl Failure {
    pub(crate) fn new(message: impl std::fmt::Display) -> Self {
        Failure { log: format!("error: {message}\n") }
    }
}

impl From<heddle_llvm::Error> for Failure {
    fn from(error: heddle_llvm::Error) -> Self {
        Failure { log: format!("{error}\n") }
    }
}

impl From<InvalidBinary> for Failure {
    fn from(error: InvalidBinary) -> Self {
        Failure { log: format!("{error}\n") }
    }
}
