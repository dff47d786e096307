//! A source, and what its last compilation gave.

use std::borrow::Cow;
use std::ffi::CString;
use std::path::Path;

use heddle_compiler::cuda::{SourceOptions, compile_source, to_text};
use heddle_compiler::{Failure, Header, Source, Unit, to_image};
use heddle_cuda_core::Result;

use super::status::{
    COMPILATION, INTERNAL_ERROR, INVALID_OPTION, INVALID_PROGRAM, NAME_EXPRESSION_NOT_VALID,
    NO_LOWERED_NAMES_BEFORE_COMPILATION, NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
};

#[derive(Default)]
pub struct SourceProgram {
    name: String,
    text: Vec<u8>,
    headers: Vec<(String, Vec<u8>)>,
    name_expressions: Vec<String>,
    log: String,
    compiled: Option<Compiled>,
}

struct Compiled {
    unit: Unit,
    options: SourceOptions,
    lowered_names: Vec<CString>,
    /// Empty unless the options name a real device.
    cubin: Vec<u8>,
    /// Empty until it is asked for.
    ptx: String,
}

/// What a client can fetch. Texts end in a NUL.
#[derive(Clone, Copy)]
pub enum Product {
    Log,
    Ptx,
    Cubin,
    LtoIr,
    OptixIr,
}

impl SourceProgram {
    pub fn new(name: String, text: Vec<u8>, headers: Vec<(String, Vec<u8>)>) -> Self {
        let name = if name.is_empty() { "default_program".into() } else { name };
        SourceProgram { name, text, headers, ..SourceProgram::default() }
    }

    pub fn add_name_expression(&mut self, expression: String) -> Result {
        NO_NAME_EXPRESSIONS_AFTER_COMPILATION.unless(self.compiled.is_none())?;
        self.name_expressions.push(expression);
        Ok(())
    }

    pub fn lowered_name(&self, expression: &str) -> Result<&CString> {
        let compiled = self.compiled.as_ref().ok_or(NO_LOWERED_NAMES_BEFORE_COMPILATION)?;
        let index = self.name_expressions.iter().position(|added| added == expression);
        Ok(&compiled.lowered_names[index.ok_or(NAME_EXPRESSION_NOT_VALID)?])
    }

    /// Forgets the last compilation.
    pub fn reset(&mut self) {
        (self.compiled, self.log) = (None, String::new());
    }

    pub fn compile(&mut self, toolkit: &Path, words: &[Cow<str>]) -> Result {
        let options = SourceOptions::parse(words.iter().map(Cow::as_ref)).map_err(|error| {
            self.log = format!("nvrtc: error: {error}\n");
            INVALID_OPTION
        })?;
        self.log = options.warnings.clone();
        self.build(toolkit, options).map_err(|failure| {
            self.log += &failure.log;
            COMPILATION
        })
    }

    fn build(
        &mut self,
        toolkit: &Path,
        options: SourceOptions,
    ) -> std::result::Result<(), Failure> {
        let headers = Vec::from_iter(self.headers.iter().map(|(name, text)| Header { name, text }));
        let source = Source { name: &self.name, text: &self.text, headers: &headers };
        let expressions = Vec::from_iter(self.name_expressions.iter().map(String::as_str));
        let made = compile_source(toolkit, &source, &expressions, &options)?;
        self.log += &made.log;
        let has_cubin = options.is_for_real_device && !options.is_for_lto;
        let cubin = if has_cubin { padded(to_image(made.unit.clone())?) } else { Vec::new() };
        let names = made.lowered_names.into_iter();
        let lowered_names = names.map(|name| CString::new(name).unwrap_or_default()).collect();
        let (unit, ptx) = (made.unit, String::new());
        self.compiled = Some(Compiled { unit, options, lowered_names, cubin, ptx });
        Ok(())
    }

    pub fn product(&mut self, product: Product) -> Result<Cow<'_, [u8]>> {
        Ok(match (product, &mut self.compiled) {
            (Product::Log, _) => [self.log.as_bytes(), b"\0"].concat().into(),
            (_, None) => return Err(INVALID_PROGRAM),
            (Product::Ptx, Some(compiled)) => compiled.ptx()?.as_bytes().into(),
            (Product::Cubin, Some(compiled)) => Cow::Borrowed(&compiled.cubin),
            (Product::LtoIr, Some(compiled)) if compiled.options.is_for_lto => {
                padded(compiled.unit.to_bytes()).into()
            }
            (Product::LtoIr | Product::OptixIr, _) => Cow::default(),
        })
    }
}

/// CuPy drops the last byte of a binary, as it does that of a text.
fn padded(mut container: Vec<u8>) -> Vec<u8> {
    container.push(0);
    container
}

impl Compiled {
    fn ptx(&mut self) -> Result<&str> {
        if self.ptx.is_empty() {
            let text = to_text(&self.unit, self.options.pass.architecture());
            self.ptx = text.map_err(|_| INTERNAL_ERROR)? + "\0";
        }
        Ok(&self.ptx)
    }
}
