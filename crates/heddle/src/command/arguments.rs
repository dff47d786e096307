//! Turns the words of `heddle run` into a kernel's arguments.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use heddle::{Arg, Parameter, ParameterKind};

use crate::array::{Array, parse_shape};
use crate::element::Element;
use crate::image::Image;
use crate::image_argument::ImageType;
use crate::image_words::Modes;
use crate::input::has_extension;
use crate::npy;

pub const HELP: &str = "\
The kernel's arguments, in order or as NAME=VALUE; for a CUDA program, its own

A number:         3, -0.5 or 0xff
A vector:         1,2,3,4
A global pointer: FILE.npy, a list such as 1,2,3, zeros:SHAPE or range:SHAPE,
                  where SHAPE is 1024 or 256x256
A local pointer:  the number of elements for each group
A struct:         FILE.npy with its bytes; shapes and sizes count bytes
An image:         FILE.png, FILE.npy, zeros:WIDTHxHEIGHT or like:NAME, and then
                  any format, such as :r_float, or :rgba_uint8 for read_imageui
A sampler:        its modes, such as nearest or linear,repeat,normalized";

pub enum Argument {
    Value(Vec<u8>),
    Array(Array),
    Local(usize),
    Image(Image, ImageType),
}

impl Argument {
    pub fn as_arg(&mut self) -> Arg<'_> {
        match self {
            Argument::Value(bytes) => Arg::bytes(bytes),
            Argument::Array(array) => Arg::output(&mut array.bytes),
            Argument::Local(bytes) => Arg::local(*bytes),
            Argument::Image(image, ty) => Arg::value(image.handle(ty.has_layers)),
        }
    }
}

/// One argument for each parameter. Words without a name go to those that no word names.
pub fn bind(parameters: &[Parameter], words: &[String]) -> Result<Vec<Argument>> {
    let mut named = vec![None; parameters.len()];
    let mut unnamed = Vec::new();
    for word in words {
        match word.split_once('=').filter(|(name, _)| is_identifier(name)) {
            Some((name, value)) => {
                let earlier = named[position(parameters, name)?].replace(value);
                ensure!(earlier.is_none(), "the parameter '{name}' is given twice");
            }
            None => unnamed.push(word.as_str()),
        }
    }
    let mut unnamed = unnamed.into_iter();
    let texts: Vec<_> = named.into_iter().map(|text| text.or_else(|| unnamed.next())).collect();
    if let Some(extra) = unnamed.next() {
        bail!("'{extra}' is one argument too many; {}", list(parameters));
    }

    // `like:NAME` needs the image that it names, so those arguments are parsed last.
    let mut order: Vec<_> = (0..parameters.len()).collect();
    order.sort_by_key(|&index| texts[index].is_some_and(|text| text.starts_with("like:")));
    let mut arguments = BTreeMap::new();
    for index in order {
        let parameter = &parameters[index];
        let text = texts[index]
            .with_context(|| format!("no argument for `{parameter}`; {}", list(parameters)))?;
        let image = |name: &str| match arguments.get(&position(parameters, name).ok()?)? {
            Argument::Image(image, _) => Some(image),
            _ => None,
        };
        let argument = match ImageType::of(parameter) {
            Some(ty) => ty.parse(text, image).map(|image| Argument::Image(image, ty)),
            None => parse(parameter, text),
        };
        let failed = || format!("cannot pass '{text}' for `{parameter}`");
        arguments.insert(index, argument.with_context(failed)?);
    }
    Ok(arguments.into_values().collect())
}

pub fn position(parameters: &[Parameter], name: &str) -> Result<usize> {
    let found = parameters.iter().position(|parameter| parameter.name == name);
    found.with_context(|| format!("no parameter is named '{name}'; {}", list(parameters)))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn list(parameters: &[Parameter]) -> String {
    let declarations: Vec<_> = parameters.iter().map(Parameter::to_string).collect();
    format!("the kernel takes ({})", declarations.join(", "))
}

fn parse(parameter: &Parameter, text: &str) -> Result<Argument> {
    let element = Element::named(&parameter.type_name);
    match parameter.kind {
        ParameterKind::Value(_) if parameter.type_name == "sampler_t" => {
            Ok(Argument::Value(u64::from(text.parse::<Modes>()?.bits()).to_ne_bytes().into()))
        }
        ParameterKind::Value(size) => parse_value(element, size, text).map(Argument::Value),
        ParameterKind::Input | ParameterKind::Output => {
            parse_array(element, text).map(Argument::Array)
        }
        ParameterKind::Local => {
            let element = element.unwrap_or(Element::BYTE);
            let count: usize = text.parse().ok().context("give the number of elements")?;
            Ok(Argument::Local(
                count.saturating_mul(element.stored_lanes() * element.scalar.size()),
            ))
        }
    }
}

fn parse_value(element: Option<Element>, size: usize, text: &str) -> Result<Vec<u8>> {
    let mut array = match element {
        _ if is_file(text) => npy::read(Path::new(text), element.map(|element| element.scalar))?,
        Some(element) => Array::parse(element.scalar, text)?,
        None => bail!("give a .npy file that holds the struct"),
    };
    let (wanted, unit) = element.map_or((size, "byte"), |element| (element.lanes, "number"));
    let plural = if wanted == 1 { "" } else { "s" };
    ensure!(array.length() == wanted, "it takes {wanted} {unit}{plural}, not {}", array.length());
    array.bytes.resize(size, 0);
    Ok(array.bytes)
}

fn parse_array(known: Option<Element>, text: &str) -> Result<Array> {
    let element = known.unwrap_or(Element::BYTE);
    let array = match text.split_once(':') {
        Some(("zeros", shape)) => Array::zeros(element, parse_shape(shape)?)?,
        Some(("range", shape)) => Array::range(element, parse_shape(shape)?)?,
        _ if is_file(text) => npy::read(Path::new(text), known.map(|element| element.scalar))?,
        _ if known.is_none() => bail!("give a .npy file or zeros:BYTES"),
        _ => Array::parse(element.scalar, text)
            .context("give a .npy file, a list of numbers, zeros:SHAPE or range:SHAPE")?,
    };
    let stored = element.stored_lanes();
    ensure!(
        element.lanes != 3 || array.shape.last() != Some(&3),
        "a vector of 3 takes 4 numbers in memory; add a column"
    );
    ensure!(
        array.length().is_multiple_of(stored),
        "its {} numbers do not divide into vectors of {stored}",
        array.length()
    );
    Ok(array)
}

fn is_file(text: &str) -> bool {
    has_extension(Path::new(text), "npy")
}
