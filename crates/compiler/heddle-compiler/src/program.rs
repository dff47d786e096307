//! The second stage: a unit to Heddle's IR, and what a runtime must know to launch its kernels.

use std::sync::OnceLock;

use heddle_ir::{GlobalData, KernelParam, Module};
use heddle_llvm::{Context, KernelMetadata, VariableMetadata};
use heddle_spmd::{ImageSource, Traits};
use serde::{Deserialize, Serialize};

use crate::cache::{Key, cached};
use crate::isolate::isolate;
use crate::unit::{join_counted, split_counted};
use crate::{Failure, Language, Unit, UnitKind, log};

/// A unit that is complete and has no errors.
#[derive(Debug)]
pub struct Program {
    unit: Unit,
    pub(crate) key: Key,
    interface: Interface,
    /// Stays empty for as long as the cache has all that is asked for.
    module: OnceLock<Module>,
    /// The module as an image held it, if the program came from one that this build made.
    sealed_module: Option<Box<[u8]>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelInfo {
    pub name: String,
    pub params: Vec<KernelParam>,
    pub warp_size: u32,
    pub traits: Traits,
    pub image_sources: Vec<ImageSource>,
    /// Where the variables in local memory that it uses stand in [`Program::variables`].
    pub local_variables: Vec<usize>,
    /// Its parameters and attributes, as the source declares them.
    pub metadata: KernelMetadata,
}

#[derive(Debug, Serialize, Deserialize)]
struct Interface {
    kernels: Vec<KernelInfo>,
    variables: Vec<GlobalData>,
    annotated_variables: Vec<VariableMetadata>,
}

impl Program {
    pub fn build(unit: Unit) -> Result<Self, Failure> {
        let key = key_of(&unit);
        let module = OnceLock::new();
        let make = || {
            let (imported, interface) = isolate(|| import(&unit, Accesses::Optimized))?;
            module.get_or_init(|| imported);
            Ok::<_, Failure>(interface)
        };
        let interface = log::stage(describe_import, || cached(key, make))?;
        Ok(Program { unit, key, interface, module, sealed_module: None })
    }

    /// The unit's container, with the result of its import as the appendix. That spares the import
    /// wherever this very build of Heddle reads it, and any other build starts from the bitcode.
    pub fn to_image(&self) -> Result<Vec<u8>, Failure> {
        let (interface, module) = (self.key.seal(&self.interface), self.key.seal(self.module()?));
        Ok(self.unit.to_bytes_with(&join_counted(&interface, &module)))
    }

    /// Takes any container. It must be as trusted as machine code, since no appendix is verified.
    pub fn from_image(image: &[u8]) -> Result<Self, Failure> {
        let (unit, appendix) = Unit::with_appendix_from_bytes(image)?;
        let key = key_of(&unit);
        let opened = split_counted(appendix)
            .and_then(|(interface, module)| Some((key.open(interface)?, module)));
        let Some((interface, module)) = opened else { return Program::build(unit) };
        let sealed_module = Some(module.into());
        Ok(Program { unit, key, interface, module: OnceLock::new(), sealed_module })
    }

    /// The program built anew with a `heddle_ir::Note` on each access that its source makes.
    /// `instrument` must replace the notes, and leave the kernels and variables as they are.
    pub fn instrumented<T>(
        self,
        instrument: impl FnOnce(&mut Module) -> T,
    ) -> Result<(Self, T), Failure> {
        let (mut module, mut interface) = isolate(|| import(&self.unit, Accesses::Noted))?;
        let outcome = instrument(&mut module);
        for (info, kernel) in interface.kernels.iter_mut().zip(&module.kernels) {
            info.traits = heddle_spmd::traits(&module, kernel);
            info.image_sources = heddle_spmd::image_sources(&module, kernel);
        }
        let key = Key::of(("instrumented", self.key, module.to_string()));
        let module = module.into();
        Ok((Program { unit: self.unit, key, interface, module, sealed_module: None }, outcome))
    }

    pub fn unit(&self) -> &Unit {
        &self.unit
    }

    /// In the order of the module's kernels, which is that of the source.
    pub fn kernels(&self) -> &[KernelInfo] {
        &self.interface.kernels
    }

    /// In the order of `abi::Launch::globals`.
    pub fn variables(&self) -> &[GlobalData] {
        &self.interface.variables
    }

    pub fn annotated_variables(&self) -> &[VariableMetadata] {
        &self.interface.annotated_variables
    }

    /// The work-item functions.
    pub fn module(&self) -> Result<&Module, Failure> {
        if let Some(module) = self.module.get() {
            return Ok(module);
        }
        let module = match self.sealed_module.as_ref().and_then(|bytes| self.key.open(bytes)) {
            Some(module) => module,
            None => isolate(|| import(&self.unit, Accesses::Optimized))?.0,
        };
        Ok(self.module.get_or_init(|| module))
    }
}

/// The unit's container. One that is complete is built, so that its errors show now and its first
/// run starts sooner.
pub fn to_image(unit: Unit) -> Result<Vec<u8>, Failure> {
    if unit.kind == UnitKind::Executable {
        Program::build(unit)?.to_image()
    } else {
        Ok(unit.to_bytes())
    }
}

fn key_of(unit: &Unit) -> Key {
    Key::of(("program", unit.digest()))
}

fn describe_import(interface: Option<&Interface>) -> String {
    match interface.map(|interface| &interface.kernels[..]) {
        None | Some([]) => "import a program".into(),
        Some([only]) => format!("import {}", only.name),
        Some([first, others @ ..]) => format!("import {} and {} more", first.name, others.len()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Accesses {
    Optimized,
    Noted,
}

fn import(unit: &Unit, accesses: Accesses) -> Result<(Module, Interface), Failure> {
    let context = Context::new();
    let mut llvm = context.parse_bitcode(&unit.bitcode)?;
    let (metadata, annotated_variables) = (llvm.kernels(), llvm.annotated_variables());
    llvm.prune()?;
    supply_definitions(&mut llvm, unit.language)?;
    if accesses == Accesses::Noted {
        llvm.note_accesses();
    }
    // Notes keep every access in its place, and findings must not depend on the build options.
    llvm.clean_up(unit.settings.optimize || accesses == Accesses::Noted)?;
    let module = llvm.import()?;

    let describe = |(kernel, metadata): (&heddle_ir::Kernel, KernelMetadata)| KernelInfo {
        name: module.functions[kernel.function].name.clone(),
        params: kernel.params.clone(),
        warp_size: kernel.warp_size,
        traits: heddle_spmd::traits(&module, kernel),
        image_sources: heddle_spmd::image_sources(&module, kernel),
        local_variables: heddle_spmd::local_variables(&module, kernel),
        metadata,
    };
    let kernels = module.kernels.iter().zip(metadata).map(describe).collect();
    let variables = module.globals.values().cloned().collect();
    Ok((module, Interface { kernels, variables, annotated_variables }))
}

/// Defines the built-in functions that the module calls.
fn supply_definitions(llvm: &mut heddle_llvm::Module, language: Language) -> Result<(), Failure> {
    if language == Language::OpenCl {
        llvm.replace_calls("printf", |site| {
            let types = site.args.iter().map(|arg| arg.ty.as_str());
            heddle_builtins::printf::lower_call(&site.symbol, types)
        })?;
    } else {
        translate_ptx(llvm)?;
    }
    let undefined = llvm.undefined_functions();
    let names = undefined.iter().map(|function| function.name.as_str());
    let names = names.filter(|name| match language {
        Language::OpenCl => !heddle_builtins::SYSTEM_CALLS.contains(name),
        // A mangled name is the program's own, even if OpenCL has a built-in like it.
        Language::Cuda => !name.starts_with("_Z"),
    });
    Ok(llvm.link_text(&heddle_builtins::definitions(names))?)
}

fn translate_ptx(llvm: &mut heddle_llvm::Module) -> Result<(), heddle_llvm::Error> {
    use heddle_ptx::{Asm, Input, LastingRegisters};
    let lasting = &LastingRegisters::of(llvm.inline_asm_texts());
    llvm.replace_inline_asm(|asm, site| {
        let inputs = site.args.iter().map(|arg| Input { ty: &arg.ty, integer: arg.integer });
        let heddle_llvm::InlineAsm { ref text, ref constraints, is_volatile } = *asm;
        let (symbol, result, inputs) = (&site.symbol, &site.result, &inputs.collect::<Vec<_>>());
        let asm = Asm { symbol, text, constraints, is_volatile, result, inputs, lasting };
        heddle_ptx::translate_asm(&asm).map_err(|error| error.to_string())
    })
}
