//! What can go wrong.

use std::fmt;

/// A place in the source. The column is zero where only the line is known.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column.max(1))
    }
}

/// A fault of the program being compiled. It prints as a compiler's message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub position: Option<Position>,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(formatter, "{position}: ")?;
        }
        write!(formatter, "error: {}", self.message)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The program uses something that is undefined or unsupported.
    #[error("{0}")]
    Program(Diagnostic),
    #[error("error: invalid LLVM IR: {0}")]
    Invalid(String),
    #[error("error: {0}")]
    Link(String),
    #[error("{0}")]
    Cpu(String),
    #[error("cannot load the compiled kernel: {0}")]
    Load(String),
    /// A fault of Heddle's own.
    #[error("internal compiler error: {0}")]
    Internal(String),
}

impl Error {
    pub(crate) fn at(position: Option<Position>, message: impl Into<String>) -> Error {
        Error::Program(Diagnostic { position, message: message.into() })
    }
}
