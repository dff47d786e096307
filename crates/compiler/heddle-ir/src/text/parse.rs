//! Parses a module's declarations. What parses need not verify.

use std::str::FromStr;

use super::lexer::{Line, ParseError, Parsed, lines};
use super::parse_body::parse_function;
use super::spelling::Spelled;
use super::symbols::Symbols;
use crate::{Function, GlobalData, Kernel, KernelParam, Language, Module, Relocation};

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Module> {
        let symbols = Symbols::collect(text)?;
        let mut module = Module::default();
        let mut lines = lines(text);
        while let Some(mut line) = lines.next() {
            if line.eat("function") {
                module.functions.push(parse_function(&symbols, &mut line, &mut lines)?);
            } else if line.eat("global") {
                module.globals.push(parse_global(&symbols, &mut line)?);
            } else if line.eat("kernel") {
                module.kernels.push(parse_kernel(&symbols, &mut line)?);
            } else if line.eat(&module.files.next_key().to_string()) {
                line.expect("=")?;
                module.files.push(line.string()?);
            } else {
                return Err(line.expected("`function`, `global`, `kernel` or the next file"));
            }
            line.finish()?;
        }
        Ok(module)
    }
}

impl FromStr for Function {
    type Err = ParseError;

    /// Reads a module, and gives its first function.
    fn from_str(text: &str) -> Parsed<Function> {
        let first = text.parse::<Module>()?.functions.into_iter().next();
        let missing = || ParseError { line: 1, message: "expected a function".to_owned() };
        first.map(|(_, function)| function).ok_or_else(missing)
    }
}

fn parse_global(symbols: &Symbols, line: &mut Line) -> Parsed<GlobalData> {
    let mut global = GlobalData {
        name: line.symbol()?,
        space: line.read("an address space", Spelled::from_spelling)?,
        size: line.number_after("size")?,
        align: line.number_after("align")?,
        bytes: Vec::new(),
        relocations: Vec::new(),
    };
    if line.eat("bytes") {
        global.bytes = line.read("hexadecimal bytes", |digits| {
            let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
            (0..digits.len()).step_by(2).map(byte).collect()
        })?;
    }
    while line.eat("pointer") {
        let (offset, target, addend) = (line.number()?, symbols.global(line)?, line.number()?);
        global.relocations.push(Relocation { offset, target, addend });
    }
    Ok(global)
}

fn parse_kernel(symbols: &Symbols, line: &mut Line) -> Parsed<Kernel> {
    let function = symbols.function(line)?;
    line.expect("(")?;
    let params = line.list(")", |line| {
        let kind = line.read("`scalar`, `bytes` or `local`", Spelled::from_spelling)?;
        Ok(KernelParam { kind, offset: line.number()?, size: line.number()? })
    })?;
    let warp_size = line.number_after("warp")?;
    let language = if line.eat("cuda") { Language::Cuda } else { Language::OpenCl };
    Ok(Kernel { function, params, warp_size, language })
}
