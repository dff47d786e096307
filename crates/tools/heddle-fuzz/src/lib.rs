//! Checks the compiler against the interpreter, on written and on generated kernels.
//!
//! A [`Case`] is a file that holds a kernel and says how to launch it. A [`Campaign`] generates
//! kernels, and leaves each one that fails as a small case.

mod buffer;
mod campaign;
mod case;
mod dialect;
mod generate;
mod host;
mod image;
mod investigate;
mod isolate;
mod judge;
mod lower;
mod run;
mod sampling;
mod setup;
mod shrink;
mod source;
mod tree;

pub use campaign::{Campaign, Tally};
pub use case::Case;
pub use dialect::Dialect;
pub use generate::{Feature, generate};
pub use isolate::{isolate, set_patience};
pub use judge::write_case;
pub use run::{Trial, compare};
pub use sampling::ImageCampaign;
pub use setup::{Engine, Knowledge, Setup, is_on_host};
