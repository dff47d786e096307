//! The built-ins, run through the whole pipeline.

mod accuracy;
mod checks;
mod coverage;
mod device;
mod levels;
mod primitives;
mod printf;
