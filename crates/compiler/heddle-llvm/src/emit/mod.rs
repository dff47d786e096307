//! Turns a group program into machine code.

mod arithmetic;
mod body;
mod constants;
mod crowded_blocks;
mod division;
mod floats;
mod lanes;
mod lines;
mod long_blocks;
mod masked;
mod masks;
mod memory;
mod poison;
mod spread_bits;
mod sums;
mod truncations;
mod types;
mod wide_joins;

use heddle_ir::{self as ir, Flags, FuncId, PrimaryMap};
use heddle_spmd::GroupProgram;
use llvm_sys::LLVMLinkage::LLVMInternalLinkage;

use crate::raw::{AttributeSite, FUNCTION, FileType, Machine, ModuleRef, Type, Value};
use crate::{Context, Cpu, Error, Module, fork, locks};
use types::llvm_type;

/// The SPMD passes have done the thinking, so this only tidies up and hoists.
const OPTIMIZE: &str = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
    loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),\
    sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmitOptions {
    /// Without it, code takes a third of the time to make, and runs two or three times as long.
    pub optimize: bool,
    /// Whether a debugger can find the source's lines.
    pub line_tables: bool,
}

impl Default for EmitOptions {
    fn default() -> EmitOptions {
        EmitOptions { optimize: true, line_tables: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    LlvmIr,
    Assembly,
}

/// Makes an object for `Code::load`.
pub fn emit(program: &GroupProgram, cpu: &Cpu, options: EmitOptions) -> Result<Vec<u8>, Error> {
    locks::admitting_forks(|| {
        let (context, machine) = (Context::new(), cpu.machine(options.optimize)?);
        let module = translate(&context, &machine, program, cpu, options)?;
        // The loader reserves one range for all sections, but forgets the table through which code
        // calls the host. A byte of data gives the range a writable page, which has room for that
        // table. Elsewhere it could lie beyond the reach of 32-bit offsets.
        module.raw.add_variable(context.raw.int(8).int(1));
        generate(&module, &machine, FileType::LLVMObjectFile)
    })
}

/// What `emit` would make, for people to read.
pub fn emit_text(
    program: &GroupProgram,
    cpu: &Cpu,
    options: EmitOptions,
    listing: Listing,
) -> Result<String, Error> {
    let _busy = fork::postpone();
    let (context, machine) = (Context::new(), cpu.machine(options.optimize)?);
    let module = translate(&context, &machine, program, cpu, options)?;
    match listing {
        Listing::LlvmIr => Ok(module.to_text()),
        Listing::Assembly => generate(&module, &machine, FileType::LLVMAssemblyFile)
            .map(|text| String::from_utf8_lossy(&text).into_owned()),
    }
}

/// The suffix keeps a kernel named `fmaf` or `memcpy` from being called in libc's place.
pub(crate) fn entry_symbol(kernel: &str) -> String {
    format!("{kernel}.kernel")
}

fn translate<'c>(
    context: &'c Context,
    machine: &Machine,
    program: &GroupProgram,
    cpu: &Cpu,
    options: EmitOptions,
) -> Result<Module<'c>, Error> {
    let module = context.empty_module();
    machine.adopt(module.raw);

    let sources = &program.module.functions;
    let functions: PrimaryMap<FuncId, Value> = sources
        .iter()
        .map(|(id, source)| declare(module.raw, source, id == program.entry, cpu))
        .collect();
    let lines = options.line_tables.then(|| lines::Lines::new(module.raw, &program.module));
    for (id, source) in sources.iter() {
        body::emit(
            module.raw,
            source,
            &functions,
            id,
            cpu.instructions,
            options.optimize,
            lines.as_ref(),
        )
        .map_err(|why| Error::Internal(format!("in {}: {why}", source.name)))?;
    }
    drop(lines);

    // The code generator aborts the process on IR that is not valid.
    module.raw.verify().map_err(Error::Internal)?;
    if options.optimize {
        module.raw.run_passes(None, OPTIMIZE, Some(machine)).map_err(Error::Internal)?;
        constants::keep_in_place(module.raw);
        spread_bits::negate_before_spreading(module.raw);
        wide_joins::narrow(module.raw);
    }
    long_blocks::split(module.raw);
    let abilities = cpu.level().abilities();
    if options.optimize {
        sums::shorten(module.raw);
        crowded_blocks::keep_order(module.raw, abilities);
    }
    if abilities.has_mask_registers {
        truncations::keep_from_stores(module.raw);
    } else {
        masks::widen(module.raw, abilities.vector_bits);
    }
    Ok(module)
}

fn declare(module: ModuleRef, source: &ir::Function, is_entry: bool, cpu: &Cpu) -> Value {
    let context = module.context();
    let params: Vec<Type> =
        source.params().iter().map(|&p| llvm_type(context, source[p].ty)).collect();
    let name = if is_entry { entry_symbol(&source.name) } else { format!("{}.call", source.name) };
    let function = module.add_function(&name, llvm_type(context, source.result).function(&params));
    if !is_entry {
        function.set_linkage(LLVMInternalLinkage);
    }
    for (index, &param) in source.params().iter().enumerate() {
        if source[param].flags.contains(Flags::NO_ALIAS) && source[param].ty == ir::Type::PTR {
            function.add_attribute(AttributeSite::param(index), "noalias");
        }
    }
    function.add_attribute(FUNCTION, "nounwind");
    // A masked access may start from an address that no lane uses.
    function.add_attribute(FUNCTION, "null_pointer_is_valid");
    function.set("target-cpu", cpu.model);
    function.set("tune-cpu", &cpu.tuning);
    function.set("target-features", &cpu.features());
    function.set("prefer-vector-width", "512");
    function.set("min-legal-vector-width", "512");
    // Unasked, LLVM spills vectors to a stack that is aligned to 16 bytes, across cache lines.
    let vector_bytes = cpu.level().abilities().vector_bits / 8;
    if vector_bytes > 16 {
        function.add_number_attribute(FUNCTION, "alignstack", vector_bytes.into());
    }
    function.set("probe-stack", "inline-asm");
    function
}

fn generate(module: &Module, machine: &Machine, kind: FileType) -> Result<Vec<u8>, Error> {
    match (machine.generate(module.raw, kind), module.context.raw.take_errors()) {
        (Ok(output), reported) if reported.is_empty() => Ok(output),
        (result, reported) => Err(Error::Internal(result.err().unwrap_or_default() + &reported)),
    }
}
