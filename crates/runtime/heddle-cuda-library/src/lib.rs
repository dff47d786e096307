//! What a library such as cuBLAS needs of Heddle's CUDA runtime.
//!
//! Each library is a shared object of its own beside the runtime's, so that only programs that use
//! it load it. It has no threads: it cuts its work into steps, which the runtime's workers share in
//! the order of a [`Stream`]. All that the two know of each other is in [`services`].

mod entry;
mod handles;
pub mod services;
mod stream;

pub use entry::{guarded, report_unsupported};
pub use handles::Handles;
pub use services::Rows;
pub use stream::{RuntimeError, Stream, copy, synchronize_device, threads};
