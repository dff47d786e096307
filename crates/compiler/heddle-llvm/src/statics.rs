//! Mends a fault of clang's in relocatable CUDA code.

use crate::Module;
use crate::raw::Value;

impl Module<'_> {
    /// clang gives a `static` variable a longer name once it sees that host code uses it. Kernels
    /// that it has emitted by then keep the old name, and are redirected here.
    pub fn unite_renamed_statics(&mut self) {
        let renamed =
            |new: Value| Some((self.raw.variable(new.name().rsplit_once("__static__")?.0)?, new));
        for (old, new) in self.raw.variables().filter_map(renamed).collect::<Vec<_>>() {
            old.replace_uses_with(new);
            old.delete_variable();
        }
    }
}
