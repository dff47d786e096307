//! Operations whose arguments have been checked. Each cuts its work into steps for a stream.

pub mod banded;
pub mod elementwise;
mod epilogue;
mod product;
pub mod reduction;
mod scalar;
mod steps;
pub mod triangular;

pub use epilogue::{Activation, Epilogue};
pub use product::Product;
pub use scalar::Scalar;
pub use steps::Steps;
