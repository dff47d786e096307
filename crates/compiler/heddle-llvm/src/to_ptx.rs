//! Readies CUDA code for LLVM's own optimizations and its NVPTX back end.

use llvm_sys::LLVMLinkage::LLVMInternalLinkage;

use crate::Module;
use crate::clean::{forget_restrict, guard_arithmetic, tame};
use crate::raw::{Builder, FUNCTION, Opcode, Value, ValueKind};

/// The intrinsics that the back end lacks, or only approximates.
const MATH: &str = "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 \
    pow powi ldexp lround llround lrint llrint";
const ANNOTATIONS: &str = "nvvm.annotations";
const MANAGED: &str = "heddle_managed";

impl Module<'_> {
    /// The headers define `__assertfail` by the primitive that now becomes a call of it.
    pub fn drop_own_system_calls(&mut self) {
        let own = self.raw.function("__assertfail").filter(|function| !function.is_declaration());
        own.inspect(|function| function.set_linkage(LLVMInternalLinkage));
    }

    /// Calls `__nv_sinf` and its kin where LLVM has an operation and PTX has none.
    pub fn call_library_for_math(&mut self) {
        let b = Builder::new(self.raw);
        for instruction in Vec::from_iter(self.raw.definitions().flat_map(Value::instructions)) {
            let Some((stem, args)) = math_function(instruction) else { continue };
            let suffix = match args[0].ty() {
                ty if ty == b.context.float() => "f",
                ty if ty == b.context.double() => "",
                _ => continue,
            };
            b.insert_before(instruction);
            let call = b.call_named(&format!("__nv_{stem}{suffix}"), instruction.ty(), &args);
            instruction.replace_uses_with(call);
            instruction.erase();
        }
    }

    /// Keeps the meaning that Heddle gives the code, and says in the back end's terms what Heddle
    /// keeps elsewhere.
    pub fn adapt_to_ptx(&mut self, keeps_lines: bool, flushes_denormals: bool) {
        let (module, context) = (self.raw, self.raw.context());
        tame(module);
        guard_arithmetic(module);
        // In relocatable code clang lists here what host code names, even `threadIdx`.
        if let Some(list) = module.variable("__clang_gpu_used_external") {
            list.set_initializer(list.value_type().zero());
        }
        // The variable of a texture or surface reference is a plain one here, which holds a handle.
        for entry in module.named_metadata(ANNOTATIONS) {
            let key = entry.metadata_operands().get(1).map(|key| key.metadata_text());
            if matches!(key.as_deref(), Some("texture" | "surface")) {
                entry.set_metadata_operand(1, context.metadata_text("handle"));
            }
        }
        let b = Builder::new(module);
        for function in module.definitions() {
            Vec::from_iter(function.instructions()).into_iter().for_each(|it| keep_order(&b, it));
            forget_restrict(function);
            if flushes_denormals {
                function.set("denormal-fp-math-f32", "preserve-sign,preserve-sign");
            }
        }
        for variable in
            module.variables().filter(|variable| variable.section().as_deref() == Some(MANAGED))
        {
            let entry = [variable, context.metadata_text("managed"), context.int(32).int(1)];
            module.add_named_node(ANNOTATIONS, context.node(&entry));
        }
        if !keeps_lines {
            module.strip_debug_info();
        }
    }
}

/// What only binds a compiler leaves no trace in PTX, so a fence of the block takes its place.
fn keep_order(b: &Builder, instruction: Value) {
    let fence = || {
        b.insert_before(instruction);
        b.intrinsic("llvm.nvvm.membar.cta", &[], &[]);
    };
    if instruction.is(Opcode::LLVMFence) && instruction.is_single_thread() {
        fence();
        return instruction.erase();
    }
    let is_asm = |callee: &Value| callee.kind() == ValueKind::LLVMInlineAsmValueKind;
    let callee = instruction.is(Opcode::LLVMCall).then(|| instruction.callee());
    let Some(asm) = callee.filter(is_asm) else { return };
    let (text, constraints) = asm.assembly();
    let has = |start: &str| text.split(['{', ';', ' ', '\t', '\n']).any(|it| it.starts_with(start));
    if has("ld.") && (asm.has_side_effects() || constraints.contains("~{memory}")) {
        fence();
    }
    // PTX's carry flag does not outlast a call.
    if has("addc.") || has("subc.") || has("madc.") {
        let function = instruction.block().function();
        for holder in function.calls().into_iter().chain([function]) {
            holder.remove_attribute(FUNCTION, "noinline");
        }
    }
}

fn math_function(instruction: Value) -> Option<(String, Vec<Value>)> {
    if instruction.is(Opcode::LLVMFRem) {
        return Some(("fmod".into(), instruction.operands().collect()));
    }
    let name = instruction.called_function().filter(|it| it.is_intrinsic())?.intrinsic_name();
    let stem = name.strip_prefix("llvm.").filter(|stem| MATH.split(' ').any(|it| it == *stem))?;
    // The library has only the names for `long long`.
    let stem = stem.strip_prefix("lr").map_or(stem.into(), |rest| format!("llr{rest}"));
    Some((stem, instruction.args()))
}
