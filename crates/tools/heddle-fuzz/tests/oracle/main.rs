//! The compiler against the interpreter.

mod cases;
mod generated;
mod parsers;
