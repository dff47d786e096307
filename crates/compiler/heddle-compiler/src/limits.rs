//! The most that the compiler takes on. Past a limit, a build fails with a log that names it.

use std::time::Duration;

/// The bytes of a source and its named headers together.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// The bytes of a string of build options.
pub const MAX_OPTION_BYTES: usize = 1 << 20;

/// The bytes of memory that clang may take for one source at run time.
pub const MAX_FRONT_END_BYTES: u64 = 4 << 30;

/// How long clang may take over one source at run time, by the clock on the wall.
pub const MAX_FRONT_END_TIME: Duration = Duration::from_secs(300);

/// The bytes of a unit's bitcode.
pub const MAX_BITCODE_BYTES: usize = 1 << 30;

/// The bytes of a build log. The rest is cut off.
pub const MAX_LOG_BYTES: usize = 1 << 20;
