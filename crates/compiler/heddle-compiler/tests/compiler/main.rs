//! The compiler through its API, with the real clang.

mod cuda;
mod device_code;
mod front_end;
mod nvvm;
mod programs;
mod ptx;
mod volatile;

use heddle_compiler::{Compiled, Failure, Header, Options, Source, Stage};

fn compile_with(text: &[u8], headers: &[Header], options: &str) -> Result<Compiled, Failure> {
    let options = Options::parse(options, Stage::Build).unwrap();
    heddle_compiler::compile(&Source { name: "test.cl", text, headers }, &options)
}

fn compile(text: &str, options: &str) -> Result<Compiled, Failure> {
    compile_with(text.as_bytes(), &[], options)
}
