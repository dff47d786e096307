//! `heddle explain`.

use std::fs;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use heddle_compiler::cuda::DeviceCode;
use heddle_compiler::{Backend, KernelInfo, Language, Options, Program, Source, Stage};
use heddle_ir::abi::{Grid, MAX_GROUP_SIZE};
use heddle_ir::{Module, source_name};
use heddle_llvm::{Cpu, Listing};
use heddle_spmd::Facts;

use crate::annotate::report;
use crate::assumed_images::AssumedImages;
use crate::input::Input;

/// The groups in each dimension of the launch that is assumed when none is given.
const ASSUMED_GROUPS: u64 = 256;

#[derive(clap::Args)]
pub struct Explain {
    #[command(flatten)]
    input: Input,
    /// Print the code at a stage: import, the name of a pass, all, llvm or asm
    #[arg(long, value_name = "STAGE")]
    emit: Option<String>,
    /// Plan for this CPU, which the host need not cover: avx2-amd, avx512-intel, haswell and so on
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// Assume that each argument which scales an id in an address is 1
    #[arg(long)]
    unit_strides: bool,
    #[command(flatten)]
    images: AssumedImages,
}

impl Explain {
    pub fn execute(self) -> Result<()> {
        let cpu = match &self.cpu {
            Some(name) => Cpu::named_for_listing(name)?,
            None => Cpu::detect_for_listing()?,
        };
        let program = self.build()?;
        let (module, backend) = (program.module()?, Backend::new(cpu, program.unit().settings));
        let mut out = anstream::stdout();
        if self.emit.as_deref() == Some("import") {
            return Ok(write!(out, "{module}")?);
        }
        let kernels = self.choose_kernels(&program)?;
        self.images.check_names(&program, &kernels)?;
        for index in kernels {
            let info = &program.kernels()[index];
            let (images, assumed) = self.images.facts(&program, info)?;
            let facts = Facts { images, ..self.facts(info)? };
            let (mut passes, mut shown) = (Vec::new(), String::new());
            let observe = |pass: &str, module: &Module| {
                passes.push(pass.to_owned());
                if self.emit.as_ref().is_some_and(|stage| stage == pass || stage == "all") {
                    shown += &format!("; {} after {pass}\n{module}\n", info.name);
                }
            };
            let kernel = &module.kernels[index];
            let group = self.input.compiling(|| backend.lower(module, kernel, facts, observe))?;
            let text = match self.emit.as_deref() {
                None => report(info, facts, &assumed, &backend, &group, module),
                Some("llvm") => backend.listing(&group, Listing::LlvmIr)?,
                Some("asm") => backend.listing(&group, Listing::Assembly)?,
                Some(stage) => {
                    let passes = passes.join(", ");
                    let stages = format!("import, {passes}, all, llvm and asm");
                    ensure!(!shown.is_empty(), "no stage is named '{stage}'; there are {stages}");
                    shown
                }
            };
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn build(&self) -> Result<Program> {
        let input = &self.input;
        if input.is_device_code() {
            let image = fs::read(&input.file).with_context(|| input.file.display().to_string())?;
            return Ok(input.compiling(|| DeviceCode::read(&image)?.program())?);
        }
        if input.is_cuda() {
            let file = tempfile::NamedTempFile::new()?;
            input.run_nvcc(&["-fatbin"], file.path())?;
            return Ok(Program::from_image(&fs::read(file.path())?)?);
        }
        let name = input.file.to_string_lossy();
        let text = heddle_compiler::read_source(&input.file)
            .with_context(|| format!("cannot read {name}"))?;
        let source = Source { name: &name, text: &text, headers: &[] };
        let options = Options::from_words(input.options()?, Stage::Build)?;
        let compiled = input.compiling(|| heddle_compiler::compile(&source, &options))?;
        eprint!("{}", compiled.log);
        Ok(input.compiling(|| Program::build(compiled.unit))?)
    }

    /// All kernels, or those that `--kernel` names. A part of a CUDA name is enough, and the
    /// mangled name tells overloads apart.
    fn choose_kernels(&self, program: &Program) -> Result<Vec<usize>> {
        let names: Vec<_> =
            program.kernels().iter().map(|kernel| source_name(&kernel.name)).collect();
        let file = self.input.file.display();
        ensure!(!names.is_empty(), "{file} has no kernel");
        let Some(wanted) = &self.input.kernel else { return Ok((0..names.len()).collect()) };
        let is_cuda = program.unit().language == Language::Cuda;
        let matches = |&index: &usize| {
            let spellings = [&names[index], &program.kernels()[index].name];
            spellings.iter().any(|&it| it == wanted || is_cuda && it.contains(wanted))
        };
        let chosen: Vec<_> = (0..names.len()).filter(matches).collect();
        ensure!(
            !chosen.is_empty(),
            "{file} has no kernel named '{wanted}', only {}",
            names.join(", ")
        );
        Ok(chosen)
    }

    /// The facts of the launch that the flags describe, as the runtime would find them.
    fn facts(&self, info: &KernelInfo) -> Result<Facts> {
        let Input { global, local, .. } = &self.input;
        let size = |given: &[usize]| {
            let is_valid = given.len() <= 3 && !given.contains(&0);
            ensure!(is_valid, "a size is 1 to 3 positive numbers, not {given:?}");
            let padded = std::array::from_fn(|d| given.get(d).map_or(1, |&extent| extent as u64));
            Ok((!given.is_empty()).then_some(padded))
        };
        let local_size: Option<[u64; 3]> = size(local)?.or(info.metadata.required_size);
        let items = local_size.into_iter().flatten().fold(1, u64::saturating_mul);
        ensure!(items <= MAX_GROUP_SIZE, "a group has at most {MAX_GROUP_SIZE} work-items");
        let global_size = size(global)?.unwrap_or(match local_size {
            Some(size) => size.map(|extent| if extent > 1 { extent * ASSUMED_GROUPS } else { 1 }),
            None => [MAX_GROUP_SIZE * ASSUMED_GROUPS, 1, 1],
        });
        let choose = || heddle_spmd::choose_local_size(&info.traits, global_size, true);
        let used = global_size.iter().rposition(|&extent| extent > 1).map_or(1, |last| last + 1);
        let grid = Grid {
            dimensions: used.max(global.len()) as u64,
            global_size,
            local_size: local_size.unwrap_or_else(choose),
            global_offset: [0; 3],
        };
        let facts = info.plan(&grid, true, false).facts;
        let strides = if self.unit_strides { info.traits.strides.all_one() } else { facts.strides };
        Ok(Facts { strides, ..facts })
    }
}
