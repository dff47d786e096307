//! The type of an address, which the host and the device share.

/// A pointer that is only compared or passed on.
pub type Address = usize;
