//! cuBLAS and cuBLASLt. Device memory is the host's, so a call checks its arguments and puts a
//! closure into the caller's stream, whose steps Heddle's workers share.
//!
//! - [`api`] and [`lt`] hold the entry points. They only describe and check what they are given.
//! - [`compute`] cuts an operation into steps, and reads device memory only when those run.
//! - [`algebra`] is what one thread does with matrices. Its products come from the `gemm` crate.
//!
//! A matrix knows the type of its elements at run time. So one function serves the forms `S`, `D`,
//! `C`, `Z` and `Ex` of a routine, and only the arithmetic is generic.

mod algebra;
mod api;
mod call;
mod compute;
mod entry;
mod lt;
mod options;
mod status;
