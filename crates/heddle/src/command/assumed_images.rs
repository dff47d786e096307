//! The formats and samplers that `heddle explain` assumes, where a launch would know them.

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use heddle_compiler::{ImageFacts, ImageSource, KernelInfo, Language, Origin, Program};
use heddle_ir::image::{Filter, Kind, Sampler};
use heddle_ir::{EntityRef, source_name};

use crate::image_words::{Modes, NamedFormat};

/// The name of all images that cannot be traced to a parameter or a variable.
const UNTRACED: &str = "others";

#[derive(clap::Args)]
pub struct AssumedImages {
    /// Assume this format for one image or all [default: rgba_unorm8, and r_float in CUDA]
    #[arg(long, value_name = "[NAME=]FORMAT")]
    image: Vec<Choice<NamedFormat>>,
    /// Assume these modes for one sampler or texture, or all [default: nearest,clamp_to_edge]
    #[arg(long, value_name = "[NAME=]MODES")]
    sampler: Vec<Choice<Modes>>,
}

#[derive(Clone)]
struct Choice<T> {
    name: Option<String>,
    value: T,
}

impl<T: FromStr<Err = Error>> FromStr for Choice<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').map_or((None, text), |it| (Some(it.0), it.1));
        Ok(Choice { name: name.map(Into::into), value: value.parse()? })
    }
}

impl AssumedImages {
    /// The facts, and a sentence that states them if there are any.
    pub fn facts(&self, program: &Program, info: &KernelInfo) -> Result<(ImageFacts, String)> {
        let is_cuda = program.unit().language == Language::Cuda;
        let usual = if is_cuda { "r_float" } else { "rgba_unorm8" }.parse()?;
        let (mut facts, mut stated) = (ImageFacts::default(), BTreeSet::new());
        for (number, &source) in info.image_sources.iter().enumerate() {
            let name = name(program, info, source);
            let format = chosen(&self.image, &name).unwrap_or(usual);
            let modes = chosen(&self.sampler, &name).unwrap_or(Modes::DEFAULT);
            let sampler = if is_cuda { texture_sampler(modes) } else { Sampler::default() };
            let code =
                Kind { format: format.format(), sampler, is_small: true, is_wide: true }.code();
            match source {
                ImageSource::Sampler(_) => facts.learn(number, modes.bits()),
                ImageSource::Image(_) => facts.learn(number, code),
                ImageSource::Untraced => facts.learn_untraced([code].into_iter()),
            }
            stated.insert(match source {
                ImageSource::Sampler(_) => format!(" --sampler {name}={modes}"),
                _ if is_cuda => format!(" --image {name}={format} --sampler {name}={modes}"),
                _ => format!(" --image {name}={format}"),
            });
        }
        if stated.is_empty() {
            return Ok((facts, String::new()));
        }
        Ok((facts, format!("This is the code for{}.\n\n", String::from_iter(stated))))
    }

    /// Refuses a name that means nothing to any of these kernels.
    pub fn check_names(&self, program: &Program, kernels: &[usize]) -> Result<()> {
        let is_cuda = program.unit().language == Language::Cuda;
        let (mut images, mut samplers) = (BTreeSet::new(), BTreeSet::new());
        for info in kernels.iter().map(|&index| &program.kernels()[index]) {
            for &source in &info.image_sources {
                let is_sampler = matches!(source, ImageSource::Sampler(_));
                if !is_sampler {
                    images.insert(name(program, info, source));
                }
                // A CUDA texture has a sampler of its own.
                if is_sampler || is_cuda {
                    samplers.insert(name(program, info, source));
                }
            }
        }
        all_among(&self.image, "image", images)?;
        all_among(&self.sampler, "sampler", samplers)
    }
}

fn all_among<T>(choices: &[Choice<T>], noun: &str, known: BTreeSet<String>) -> Result<()> {
    let known = Vec::from_iter(known);
    let others = if known.is_empty() { "none".into() } else { known.join(", ") };
    for name in choices.iter().filter_map(|choice| choice.name.as_ref()) {
        ensure!(known.contains(name), "no {noun} is named '{name}'; a launch chooses {others}");
    }
    Ok(())
}

/// The last choice that has this name, or else the last that has none.
fn chosen<T: Copy>(choices: &[Choice<T>], name: &str) -> Option<T> {
    let last = |name| choices.iter().rfind(|choice| choice.name.as_deref() == name);
    last(Some(name)).or(last(None)).map(|choice| choice.value)
}

fn texture_sampler(modes: Modes) -> Sampler {
    let sampler = Sampler::named(modes.bits(), Sampler::default());
    let filter = if sampler.filter == Filter::Linear { Filter::Coarse } else { sampler.filter };
    Sampler { filter, ..sampler }
}

/// CUDA keeps no names of parameters, so they are numbered. One within a struct adds its offset.
fn name(program: &Program, info: &KernelInfo, source: ImageSource) -> String {
    let (ImageSource::Image(origin) | ImageSource::Sampler(origin)) = source else {
        return UNTRACED.into();
    };
    let (name, offset) = match origin {
        Origin::Variable(global, offset) => {
            (source_name(&program.variables()[global.index()].name), offset)
        }
        Origin::Argument(offset) => {
            let index = info.params.iter().rposition(|param| param.offset <= offset).unwrap_or(0);
            let name = info.metadata.args.get(index).map(|arg| arg.name.clone());
            (name.unwrap_or_else(|| format!("arg{index}")), offset - info.params[index].offset)
        }
    };
    if offset == 0 { name } else { format!("{name}+{offset}") }
}
