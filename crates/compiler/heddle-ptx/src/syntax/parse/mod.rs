//! Tokens to the tree. This file reads what stands at the top of a module.

mod constants;
mod initializers;
mod statements;
mod variables;

use super::lex::Tokens;
use super::tree::{Alias, Function, Module, Signature, Statement};
use super::variable::Linkage;
use crate::limits::{MAX_BYTES, MAX_VERSION};
use crate::{Error, ModuleError, Result};
use constants::count;
use statements::pragma;
use variables::{declaration, linkage, parameters, unknown_directive};

pub fn parse_module(text: &str) -> Result<Module, ModuleError> {
    if text.len() > MAX_BYTES {
        return Err(Error::Limit(MAX_BYTES as u64, "bytes").at(1));
    }
    let mut tokens = Tokens::new(text);
    module(&mut tokens).map_err(|cause| cause.at(tokens.line))
}

pub fn parse_fragment(text: &str) -> Result<Vec<Statement>> {
    statements::fragment(&mut Tokens::new(text))
}

fn module(t: &mut Tokens) -> Result<Module> {
    version(t)?;
    let mut module = Module { architecture: target(t)?, ..Module::default() };
    while !t.is_at_end() {
        if t.accept(".address_size") {
            match count::<u32>(t)? {
                64 => {}
                bits => return Err(Error::Directive(format!(".address_size {bits}"))),
            }
        } else if t.accept(".file") {
            module.files.insert(count(t)?, file(t)?);
        } else if t.accept(".section") {
            skip_section(t)?;
        } else if t.accept(".pragma") {
            pragma(t)?;
        } else if t.accept(".alias") {
            let (line, name, _, target) = (t.line, t.new_name()?, t.expect(",")?, t.name()?);
            module.aliases.push(Alias { line, name, target });
        } else if !t.accept(";") {
            let linkage = linkage(t);
            match t.accept_from(&[(".entry", true), (".func", false)]) {
                Some(is_kernel) => module.functions.push(function(t, linkage, is_kernel)?),
                None => module.variables.extend(declaration(t, linkage)?),
            }
        }
    }
    Ok(module)
}

fn version(t: &mut Tokens) -> Result {
    t.expect(".version")?;
    let numbers = t.peek().split_once('.').map(|(a, b)| (a.parse::<u32>(), b.parse::<u32>()));
    let Some((Ok(major), Ok(_))) = numbers else { return Err(t.stuck()) };
    let version = t.take();
    if major > MAX_VERSION { Err(Error::Version(version.into())) } else { Ok(()) }
}

/// Any architecture will do, since each instruction is judged by itself.
fn target(t: &mut Tokens) -> Result<u32> {
    t.expect(".target")?;
    let mut architecture = None;
    loop {
        let name = t.name()?;
        let number = name.strip_prefix("sm_").or(name.strip_prefix("compute_"));
        match number.and_then(|number| number.trim_end_matches(['a', 'f']).parse().ok()) {
            Some(number) => architecture = Some(number),
            None if ["debug", "texmode_unified", "texmode_independent"].contains(&&*name) => {}
            None => return Err(Error::Directive(format!(".target {name}"))),
        }
        if !t.accept(",") {
            return architecture.ok_or(Error::Directive(format!(".target {name}")));
        }
    }
}

/// A folder may come before the name, and a time and a size after it.
fn file(t: &mut Tokens) -> Result<String> {
    let mut path = t.string()?;
    if t.peek().starts_with('"') {
        let name = t.string()?;
        path = if name.starts_with('/') { name } else { format!("{path}/{name}") };
    }
    while t.accept(",") {
        count::<u64>(t)?;
    }
    Ok(path)
}

/// Sections hold only data for debuggers.
fn skip_section(t: &mut Tokens) -> Result {
    while t.take_if(|token| !["}", "\""].contains(&token)).is_some() {}
    t.expect("}")
}

fn function(t: &mut Tokens, linkage: Linkage, is_kernel: bool) -> Result<Function> {
    let (line, results) = (t.line, if is_kernel { Vec::new() } else { parameters(t)? });
    let (name, params) = (t.new_name()?, parameters(t)?);
    let signature = Signature { results, params };
    let mut function =
        Function { line, name, linkage, is_kernel, signature, ..Function::default() };
    loop {
        if t.accept(".maxntid") {
            function.largest_block = Some(extents(t)?);
        } else if t.accept(".reqntid") {
            function.required_block = Some(extents(t)?);
        } else if t.accept(".maxnreg") || t.accept(".minnctapersm") || t.accept(".maxnctapersm") {
            count::<u32>(t)?;
        } else if t.accept(".pragma") {
            pragma(t)?;
        } else if t.accept("{") {
            return Ok(Function { body: Some(statements::body(t)?), ..function });
        } else if t.accept(".noreturn") {
            continue;
        } else if matches!(t.peek(), ";" | ".visible" | ".extern" | ".weak" | ".func" | ".entry") {
            return Ok(function);
        } else {
            return Err(unknown_directive(t));
        }
    }
}

fn extents(t: &mut Tokens) -> Result<[u32; 3]> {
    let mut extents = [count::<u16>(t)?, 1, 1];
    for extent in &mut extents[1..] {
        if t.accept(",") {
            *extent = count(t)?;
        }
    }
    Ok(extents.map(u32::from))
}
