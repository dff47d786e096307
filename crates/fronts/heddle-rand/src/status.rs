//! cuRAND's statuses.

/// A `curandStatus_t` other than success.
#[derive(Clone, Copy)]
pub enum Failure {
    NotInitialized = 101,
    TypeError = 103,
    OutOfRange = 104,
    LengthNotMultiple = 105,
    Launch = 201,
    Preexisting = 202,
    Initialization = 203,
    Internal = 999,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn unless(self, holds: bool) -> Result {
        if holds { Ok(()) } else { Err(self) }
    }
}
