//! The names of the kernels and variables in what NVRTC has compiled.

use crate::Module;

/// What clang puts between a `static` kernel's name and the identity of its compilation.
const INTERNAL_MARK: &str = "__intern__";

impl Module<'_> {
    /// Deletes the variable `holder`, and gives the name of the kernel or variable whose address it
    /// held. The host can then find that by its name, even if it is `static`.
    pub fn take_name_held_by(&mut self, holder: &str) -> Option<String> {
        let holder = self.raw.variable(holder)?;
        let held = holder.initializer()?.base();
        if self.raw.variables().any(|variable| variable == held) {
            held.share_with_host();
        } else if !self.raw.functions().any(|function| function == held) {
            return None;
        }
        holder.delete_variable();
        Some(held.name())
    }

    /// Keeps a link from mistaking the `static` kernels of two units for one.
    pub fn name_static_kernels_after(&mut self, identity: &str) {
        for kernel in self.raw.definitions().filter(|function| function.is_kernel()) {
            if let Some((name, _)) = kernel.name().rsplit_once(INTERNAL_MARK) {
                kernel.leave_comdat();
                kernel.rename(&format!("{name}{INTERNAL_MARK}{identity}"));
            }
        }
    }
}
