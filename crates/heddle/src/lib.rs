//! Compiles OpenCL C kernels and runs them on the CPU, as vector code on every core.
//!
//! ```
//! use heddle::{Arg, Program, Range};
//!
//! let source = "
//!     kernel void saxpy(float a, global const float *x, global float *y) {
//!         size_t i = get_global_id(0);
//!         y[i] += a * x[i];
//!     }";
//! let kernel = Program::from_source(source, &[])?.kernel("saxpy")?;
//!
//! let x = [1.0f32, 2.0, 3.0];
//! let mut y = [10.0f32; 3];
//! let args = [Arg::value(&2.0f32), Arg::input(&x), Arg::output(&mut y)];
//! // SAFETY: each of the three work-items touches its own element of `x` and `y`.
//! unsafe { kernel.launch(&Range::new([3]), args) }?;
//! assert_eq!(y, [12.0, 14.0, 16.0]);
//! # Ok::<(), heddle::Error>(())
//! ```

#![warn(missing_docs)]

mod arg;
mod error;
mod kernel;
mod program;

pub use arg::{Arg, Parameter, ParameterKind};
pub use error::Error;
pub use kernel::{Kernel, Range};
pub use program::Program;
