//! What can be wrong with a call.

/// The largest width or precision.
pub const MAX_FIELD: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the format is null")]
    NoFormat,
    #[error("the format has an invalid conversion")]
    InvalidConversion,
    #[error("an argument is missing, or is not of the kind that the format names")]
    WrongArgument,
    #[error("a field is wider than {} bytes", MAX_FIELD)]
    FieldTooWide,
}
