//! A file that holds a kernel `k(in, out, images..., ints...)`, and says in comments how to launch it.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `global:`, `local:`, `offset:` | the range, one number for each dimension |
//! | `arguments:` | the `int` parameters |
//! | `image:` | one image, as `CaseImage` is written; its bytes follow `out` in the result |
//! | `images: hidden` | the passes are not told their kinds |
//! | `dynamic local:` | the bytes of dynamic local memory; a `local` parameter points to their start |
//! | `options:` | build options |
//! | `expect:` | all of `out`, on any number of lines |
//! | `outputs:` | the length of `out`, where the interpreter is to say what it holds |
//! | `memory: scrambled` | both buffers start with noise; else `in[i] = (37i + 11) % 101`, `out[i] = 0` |
//! | `zeroed:` | the start and end of each part of a scrambled `out` that starts as zero |

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use heddle_compiler::{Options, Program, Source, Stage, Unit};
use heddle_ir::Module;
use heddle_ir::abi::Grid;

use crate::Dialect;
use crate::image::CaseImage;

pub const INPUT_WORDS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Case {
    pub grid: Grid,
    pub images: Vec<CaseImage>,
    pub hides_images: bool,
    pub arguments: Vec<i32>,
    pub dynamic_local_bytes: u64,
    pub output_words: usize,
    pub is_scrambled: bool,
    pub zeroed: Vec<Range<usize>>,
    pub expected: Option<Vec<i32>>,
}

impl Dialect {
    /// Takes a case's text as far as the work-item functions.
    pub fn compile(self, text: &str) -> Result<Module> {
        let unit = match self {
            Dialect::Ir => return Ok(text.parse()?),
            Dialect::Opencl => {
                let options =
                    Options::parse(&field::<String>(text, "options")?.join(" "), Stage::Build)?;
                let source = Source { name: "case.cl", text: text.as_bytes(), headers: &[] };
                heddle_compiler::compile(&source, &options)?.unit
            }
            Dialect::Cuda => compile_cuda(text)?,
        };
        Ok(Program::build(unit)?.module()?.clone())
    }
}

/// Uses the `heddle-nvcc` that was built beside this program or this test.
fn compile_cuda(text: &str) -> Result<Unit> {
    let this = std::env::current_exe()?;
    let nvcc = this
        .ancestors()
        .take(3)
        .map(|folder| folder.join("heddle-nvcc"))
        .find(|path| path.is_file());
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("case.cu"), text)?;
    let output = Command::new(nvcc.context("build heddle-nvcc first")?)
        // Relocatable code is left unbuilt, and so is not imported twice.
        .args(["-fatbin", "-rdc=true", "-fmad=false", "-w", "case.cu", "-o", "case.unit"])
        .current_dir(folder.path())
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(Unit::from_bytes(&std::fs::read(folder.path().join("case.unit"))?)?)
}

/// The rest of every comment that starts with `name:`.
fn lines<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let comments =
        text.lines().filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("; ")));
    comments.filter_map(move |comment| comment.strip_prefix(name)?.strip_prefix(':'))
}

/// The words of those comments, parsed.
fn field<T: FromStr>(text: &str, name: &str) -> Result<Vec<T>> {
    let parse =
        |word: &str| word.parse().ok().with_context(|| format!("bad `{name}:` value `{word}`"));
    lines(text, name).flat_map(str::split_whitespace).map(parse).collect()
}

impl Case {
    pub fn open(path: &Path) -> Result<(Case, Module)> {
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let dialects = [Dialect::Ir, Dialect::Opencl, Dialect::Cuda];
        let Some(dialect) =
            dialects.into_iter().find(|d| path.extension() == Some(d.extension().as_ref()))
        else {
            bail!("a case is a .ir, .cl or .cu file");
        };
        Ok((Case::parse(&text)?, dialect.compile(&text)?))
    }

    fn parse(text: &str) -> Result<Case> {
        let sizes = |name, unused| -> Result<[u64; 3]> {
            let given = field(text, name)?;
            Ok(std::array::from_fn(|d| given.get(d).copied().unwrap_or(unused)))
        };
        let dimensions = field::<u64>(text, "global")?.len() as u64;
        let expected = Some(field(text, "expect")?).filter(|values| !values.is_empty());
        let output_words = expected.as_ref().map(Vec::len).or(field(text, "outputs")?.pop());
        ensure!((1..=3).contains(&dimensions), "`global:` needs one to three sizes");
        Ok(Case {
            grid: Grid {
                dimensions,
                global_size: sizes("global", 1)?,
                local_size: sizes("local", 1)?,
                global_offset: sizes("offset", 0)?,
            },
            images: lines(text, "image").map(str::parse).collect::<Result<_>>()?,
            hides_images: field::<String>(text, "images")? == ["hidden"],
            arguments: field(text, "arguments")?,
            dynamic_local_bytes: field(text, "dynamic local")?.pop().unwrap_or(0),
            zeroed: field(text, "zeroed")?
                .as_chunks()
                .0
                .iter()
                .map(|&[start, end]| start..end)
                .collect(),
            output_words: output_words.context("`expect:` or `outputs:` is missing")?,
            is_scrambled: field::<String>(text, "memory")? == ["scrambled"],
            expected,
        })
    }

    /// The comments that `open` reads.
    pub fn header(&self, dialect: Dialect) -> String {
        fn line(name: &str, values: &[impl ToString]) -> String {
            format!(
                "{name}: {}",
                values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
            )
        }
        let used = ..self.grid.dimensions as usize;
        let mut lines = vec![
            line("global", &self.grid.global_size[used]),
            line("local", &self.grid.local_size[used]),
            line("offset", &self.grid.global_offset[used]),
            line("arguments", &self.arguments),
        ];
        lines.extend(self.images.iter().map(|image| line("image", &[image])));
        if self.hides_images {
            lines.push(line("images", &["hidden"]));
        }
        if self.dynamic_local_bytes > 0 {
            lines.push(line("dynamic local", &[self.dynamic_local_bytes]));
        }
        if self.is_scrambled {
            lines.push(line("memory", &["scrambled"]));
        }
        lines.extend(self.zeroed.iter().map(|part| line("zeroed", &[part.start, part.end])));
        match &self.expected {
            Some(values) => lines.extend(values.chunks(8).map(|chunk| line("expect", chunk))),
            None => lines.push(line("outputs", &[self.output_words])),
        }
        lines.iter().map(|line| format!("{} {line}\n", dialect.comment())).collect()
    }

    pub fn input(&self) -> Vec<i32> {
        let word = |i| if self.is_scrambled { noise(i) } else { (i as i32 * 37 + 11) % 101 };
        (0..INPUT_WORDS).map(word).collect()
    }

    pub fn initial_output(&self) -> Vec<i32> {
        let is_zero = |i| !self.is_scrambled || self.zeroed.iter().any(|part| part.contains(&i));
        (0..self.output_words)
            .map(|i| if is_zero(i) { 0 } else { noise(INPUT_WORDS + i) })
            .collect()
    }
}

/// Bits that, read as a float of either width, are a number of moderate size.
fn noise(index: usize) -> i32 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32;
    (bits & 0x83ff_ffff | 0x4000_0000) as i32
}
