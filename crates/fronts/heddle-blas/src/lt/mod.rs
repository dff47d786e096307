//! cuBLASLt's entry points. There is one algorithm, which needs no workspace.

mod descriptors;
mod entry_points;
mod matmul;
