//! The most that a module may ask for. Past a limit it is refused with the limit's name.

/// The bytes of its text.
pub const MAX_BYTES: usize = 64 << 20;

/// The names that one `name<count>` declares. Only those that are used cost anything.
pub const MAX_REGISTERS: u32 = 1 << 24;

/// How deeply braces may nest, and so may the signs and parentheses of a constant.
pub const MAX_DEPTH: usize = 64;

/// The bytes of one variable.
pub const MAX_VARIABLE_BYTES: u64 = 1 << 36;

/// The bytes of one parameter or result.
pub const MAX_PARAMETER_BYTES: u64 = 1 << 20;

/// The latest major version of PTX.
pub const MAX_VERSION: u32 = 9;
