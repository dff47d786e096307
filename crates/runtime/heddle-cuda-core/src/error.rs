//! Errors, with the codes of CUDA's runtime API.

use std::fmt::Display;
use std::sync::Arc;

/// A `cudaError_t`.
pub type ErrorCode = i32;
pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: ErrorCode,
    /// What is known beyond the code.
    pub cause: Option<Arc<str>>,
}

macro_rules! errors {
    ($($name:ident = $code:literal,)*) => {
        impl Error {
            $(pub const $name: Error = Error { code: $code, cause: None };)*
            /// The name and the code of each.
            pub const ALL: &[(&str, ErrorCode)] = &[$((stringify!($name), $code)),*];
        }
    };
}

errors! {
    INVALID_VALUE = 1,
    MEMORY_ALLOCATION = 2,
    INITIALIZATION_ERROR = 3,
    INVALID_CONFIGURATION = 9,
    INVALID_PITCH_VALUE = 12,
    INVALID_SYMBOL = 13,
    INVALID_TEXTURE = 18,
    INVALID_TEXTURE_BINDING = 19,
    INVALID_CHANNEL_DESCRIPTOR = 20,
    INVALID_MEMCPY_DIRECTION = 21,
    INVALID_FILTER_SETTING = 26,
    INVALID_NORM_SETTING = 27,
    INVALID_SURFACE = 37,
    MISSING_CONFIGURATION = 52,
    INVALID_DEVICE_FUNCTION = 98,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_KERNEL_IMAGE = 200,
    DEVICE_UNINITIALIZED = 201,
    NO_KERNEL_IMAGE_FOR_DEVICE = 209,
    UNSUPPORTED_LIMIT = 215,
    PEER_ACCESS_UNSUPPORTED = 217,
    INVALID_PTX = 218,
    UNSUPPORTED_PTX_VERSION = 222,
    UNSUPPORTED_EXEC_AFFINITY = 224,
    FILE_NOT_FOUND = 301,
    OPERATING_SYSTEM = 304,
    INVALID_RESOURCE_HANDLE = 400,
    ILLEGAL_STATE = 401,
    SYMBOL_NOT_FOUND = 500,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_OUT_OF_RESOURCES = 701,
    PEER_ACCESS_NOT_ENABLED = 705,
    CONTEXT_IS_DESTROYED = 709,
    ASSERT = 710,
    HOST_MEMORY_ALREADY_REGISTERED = 712,
    HOST_MEMORY_NOT_REGISTERED = 713,
    LAUNCH_FAILURE = 719,
    COOPERATIVE_LAUNCH_TOO_LARGE = 720,
    NOT_PERMITTED = 800,
    NOT_SUPPORTED = 801,
    STREAM_CAPTURE_UNSUPPORTED = 900,
    STREAM_CAPTURE_INVALIDATED = 901,
    STREAM_CAPTURE_MERGE = 902,
    STREAM_CAPTURE_UNMATCHED = 903,
    STREAM_CAPTURE_UNJOINED = 904,
    STREAM_CAPTURE_ISOLATION = 905,
    STREAM_CAPTURE_IMPLICIT = 906,
    CAPTURED_EVENT = 907,
    STREAM_CAPTURE_WRONG_THREAD = 908,
    GRAPH_EXEC_UPDATE_FAILURE = 910,
    INVALID_CLUSTER_SIZE = 912,
    UNKNOWN = 999,
}

impl Error {
    pub fn because(self, cause: impl Display) -> Error {
        Error { cause: Some(cause.to_string().into()), ..self }
    }

    /// For a part of CUDA that Heddle lacks.
    pub fn unsupported(what: &str) -> Error {
        Error::NOT_SUPPORTED.because(format_args!("Heddle does not support {what}"))
    }

    pub fn unless(self, condition: bool) -> Result {
        if condition { Ok(()) } else { Err(self) }
    }
}

/// Checks an argument.
pub fn require(condition: bool) -> Result {
    Error::INVALID_VALUE.unless(condition)
}
