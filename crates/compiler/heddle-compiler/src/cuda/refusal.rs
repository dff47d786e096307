//! Why device code cannot be used.

use crate::InvalidBinary;

/// Which of the driver API's documented statuses fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is damaged, or no device code at all.
    InvalidImage,
    /// It is code for another device, or for a later release of Heddle.
    NoBinaryForDevice,
    /// It is text that does not compile.
    InvalidPtx,
    UnsupportedPtxVersion,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", log.trim_end())]
pub struct Refusal {
    pub cause: Cause,
    /// For a JIT's error log.
    pub log: String,
}

impl Refusal {
    pub fn new(cause: Cause, log: impl std::fmt::Display) -> Self {
        Refusal { cause, log: log.to_string() }
    }
}

impl From<InvalidBinary> for Refusal {
    fn from(error: InvalidBinary) -> Self {
        match error {
            InvalidBinary::TooNew(_) => Refusal::new(Cause::NoBinaryForDevice, error),
            _ => Refusal::new(Cause::InvalidImage, error),
        }
    }
}
