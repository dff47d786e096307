//! The promises that a kernel can break, and the limits that it can reach.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("an access to {size} bytes at {address:#x} is out of bounds")]
    OutOfBounds { address: u64, size: u64 },
    #[error("the address {address:#x} is not aligned to {align}")]
    Misaligned { address: u64, align: u32 },
    #[error("work-items of one group wait at different barriers")]
    DivergentBarrier,
    #[error("barrier {number} does not exist, or its count of {count} does not fit")]
    BadBarrier { number: u32, count: u32 },
    #[error("a work-item's calls do not fit its stack")]
    StackOverflow,
    #[error("work-items wait for each other at different operations")]
    Deadlock,
    #[error("two work-items race for the address {0:#x}")]
    Race(u64),
    #[error(
        "the address {0:#x} is written, and reached both by a `noalias` parameter and otherwise"
    )]
    Aliased(u64),
    #[error("an `isolated` call learns from other threads by `{0}`")]
    NotIsolated(String),
    /// A stray access, for which the junk that an instruction gave may be to blame.
    #[error("{error}, after `{culprit}` broke its promise")]
    AfterBrokenPromise { error: Box<Error>, culprit: String },
    #[error("the limit on steps was reached")]
    TooManySteps,
    #[error("`{0}` cannot be interpreted here")]
    Unsupported(String),
}
