//! Hides everything but the kernels and the host's variables, and drops what is then unused.

use llvm_sys::LLVMLinkage::{LLVMExternalLinkage, LLVMInternalLinkage};

use crate::raw::Value;
use crate::{Error, Module};

/// CUDA's address spaces for `__device__` and `__constant__` variables. NVVM IR may leave the
/// former generic.
const HOST_VISIBLE_SPACES: [u32; 3] = [0, 1, 4];

pub fn prune(module: &mut Module) -> Result<(), Error> {
    let raw = module.raw;
    // clang lists here the `static` variables that host code names.
    let mut listed = Vec::new();
    for name in ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"] {
        if let Some(table) = raw.variable(name) {
            listed
                .extend(table.initializer().into_iter().flat_map(Value::operands).map(Value::base));
            table.delete_variable();
        }
    }
    // This only makes a device link take the archive members that define what it lists.
    listed.retain(|variable| !variable.name().starts_with("__clang_gpu_used_external"));
    if raw.variable("llvm.global_ctors").is_some() {
        return Err(Error::at(None, "variables with constructors are not supported"));
    }
    for alias in raw.aliases() {
        alias.replace_uses_with(alias.aliasee());
        alias.set_linkage(LLVMInternalLinkage);
    }
    for function in raw.definitions() {
        keep_if(function.is_kernel(), function);
    }
    let has_names = module.language().host_names_variables();
    for variable in raw.variables().filter(|variable| !variable.is_declaration()) {
        let may_be_named =
            has_names && HOST_VISIBLE_SPACES.contains(&variable.ty().address_space());
        if may_be_named && (variable.is_shared_with_host() || listed.contains(&variable)) {
            variable.share_with_host();
        }
        let is_named = variable.is_shared_with_host() || variable.linkage() == LLVMExternalLinkage;
        keep_if(may_be_named && is_named, variable);
    }
    module.run_passes("globaldce")
}

fn keep_if(keep: bool, global: Value) {
    global.leave_comdat();
    global.set_linkage(if keep { LLVMExternalLinkage } else { LLVMInternalLinkage });
}
