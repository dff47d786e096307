//! Links modules of NVVM IR, and spells out in them what clang would for CUDA C++.

use llvm_sys::LLVMAtomicOrdering::{
    LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingSequentiallyConsistent,
};
use llvm_sys::LLVMAtomicRMWBinOp::*;
use llvm_sys::LLVMLinkage::*;
use llvm_sys::{LLVMFastMathAllowContract, LLVMFastMathAllowReciprocal, LLVMFastMathApproxFunc};
use rustc_hash::FxHashSet;

use crate::raw::{Builder, Opcode, Value};
use crate::{Context, Error, Module};

/// The options of NVVM that change what code means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeOptions {
    /// The number in a name such as `compute_80`.
    pub architecture: u32,
    pub fuse_multiply_add: bool,
    pub precise_division: bool,
    pub precise_root: bool,
    pub flush_denormals: bool,
}

impl Context {
    /// Of the `lazy` modules only what the others need is kept.
    pub fn link_nvvm<'c>(
        &'c self,
        modules: Vec<Module<'c>>,
        lazy: Vec<Module<'c>>,
    ) -> Result<Module<'c>, Error> {
        let mut whole = self.empty_module();
        modules.first().inspect(|first| whole.raw.retarget_like(first.raw));
        let is_optional = |global: &Value| {
            matches!(global.linkage(), LLVMLinkOnceAnyLinkage | LLVMLinkOnceODRLinkage)
        };
        let required = modules.iter().flat_map(Module::defined).filter(|it| !is_optional(it));
        let required: FxHashSet<String> = required.map(Value::name).collect();

        // The linker drops an optional definition that only a later module uses.
        let eager_count = modules.len();
        for (index, module) in modules.into_iter().chain(lazy).enumerate() {
            for global in module.defined().filter(|it| index >= eager_count || is_optional(it)) {
                global.set_linkage(LLVMWeakODRLinkage);
            }
            whole.link(module)?;
        }
        for global in whole.defined().filter(|global| !required.contains(&global.name())) {
            let is_kernel = global.is_function() && global.is_kernel();
            if !is_kernel {
                global.set_linkage(LLVMLinkOnceODRLinkage);
            }
        }
        whole.run_passes("globaldce")?;
        Ok(whole)
    }
}

impl Module<'_> {
    /// The functions and variables that it defines for other modules.
    fn defined(&self) -> impl Iterator<Item = Value> + use<> {
        let is_offered = |global: &Value| {
            let linkage = global.linkage();
            !global.is_declaration()
                && !matches!(
                    linkage,
                    LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAppendingLinkage
                )
        };
        self.raw.functions().chain(self.raw.variables()).filter(is_offered)
    }

    /// The major and minor versions of NVVM IR that it claims to be in.
    pub fn nvvm_versions(&self) -> Vec<(u64, u64)> {
        let version = |node: Value| {
            let mut numbers = node.metadata_operands().into_iter().filter_map(Value::as_int);
            Some((numbers.next()?, numbers.next()?))
        };
        self.raw.named_metadata("nvvmir.version").into_iter().filter_map(version).collect()
    }

    /// Makes declarations of the functions whose names are chosen.
    pub fn forget_definitions(&mut self, is_chosen: impl Fn(&str) -> bool) -> Result<(), Error> {
        for function in self.raw.definitions().filter(|function| is_chosen(&function.name())) {
            function.leave_comdat();
            function.set_linkage(LLVMAvailableExternallyLinkage);
        }
        self.run_passes("elim-avail-extern")
    }

    /// The names of the functions without a body that are called, apart from those that the
    /// importer takes for primitives of NVPTX.
    pub fn nvvm_externals(&self) -> Vec<String> {
        let is_known = |function: Value| {
            function.name().starts_with("llvm.nvvm.")
                && crate::primitive::Known::of(function).is_some()
        };
        let is_external = |function: &Value| {
            function.is_declaration() && !function.calls().is_empty() && !is_known(*function)
        };
        self.raw.functions().filter(is_external).map(Value::name).collect()
    }

    /// Comes after the intrinsics have been replaced.
    pub fn follow_nvvm(&mut self, options: &CodeOptions) {
        let builder = Builder::new(self.raw);
        for function in Vec::from_iter(self.raw.definitions()) {
            function.set(crate::clean::FROM_NVVM, "true");
            if function.is_kernel() {
                function.set("target-cpu", &format!("sm_{}", options.architecture));
            }
            // Those of another unit have the same names.
            if function.name().starts_with(crate::supply::SITE) {
                function.set_linkage(LLVMInternalLinkage);
            }
            for instruction in function.instructions() {
                follow(&builder, instruction, options);
            }
        }
        self.cast_floats_through_words();
        for variable in self.defined().filter(|global| global.is_variable()) {
            let is_shared_memory = variable.ty().address_space() == 3;
            if !variable.is_read_only()
                && !is_shared_memory
                && variable.linkage() != LLVMCommonLinkage
            {
                variable.share_with_host();
            }
        }
    }
}

fn follow(b: &Builder, instruction: Value, options: &CodeOptions) {
    use Opcode::*;
    let is_single = || instruction.ty().scalar() == b.context.float();
    match instruction.opcode() {
        Some(LLVMFAdd | LLVMFSub | LLVMFMul) if options.fuse_multiply_add => {
            instruction.set_fast_math(LLVMFastMathAllowContract);
        }
        Some(LLVMFDiv) if !options.precise_division && is_single() => {
            instruction.set_fast_math(LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc);
        }
        Some(LLVMFPToSI) => saturate(b, instruction, "llvm.fptosi.sat"),
        Some(LLVMFPToUI) => saturate(b, instruction, "llvm.fptoui.sat"),
        Some(LLVMAtomicRMW) => relax(instruction),
        _ => {}
    }
}

/// A GPU's conversions to integers saturate, and programs rely on it.
fn saturate(b: &Builder, conversion: Value, intrinsic: &str) {
    let number = conversion.operand(0);
    b.insert_before(conversion);
    conversion.replace_uses_with(b.intrinsic(
        intrinsic,
        &[conversion.ty(), number.ty()],
        &[number],
    ));
    conversion.erase();
}

/// LLVM's reader makes these of `llvm.nvvm.atomic.load.*`, which order nothing.
fn relax(update: Value) {
    let was_intrinsic = matches!(
        update.atomic_operation(),
        LLVMAtomicRMWBinOpFAdd | LLVMAtomicRMWBinOpUIncWrap | LLVMAtomicRMWBinOpUDecWrap
    );
    if was_intrinsic && update.ordering() == LLVMAtomicOrderingSequentiallyConsistent {
        update.set_ordering(LLVMAtomicOrderingMonotonic);
    }
}
