//! Brings a linked module into the shape that the importer and the SPMD passes want.
//!
//! The list of passes is short on purpose. `instcombine`, `indvars` and `loop-rotate` would trade
//! the source's 32-bit index arithmetic, its flags and its top-tested loops for forms that suit a
//! scalar CPU, and `jump-threading` would merge loops that must stay apart.

mod allocas;
mod calls;
mod components;
mod contract;
mod copies;
mod counted_loops;
mod cuda;
mod flow;
mod inline;
mod notes;
mod nvvm;
mod pipelines;
mod prune;
mod ptx;
mod registers;
mod tame;
mod trips;
mod unroll;
mod volatile_copies;
mod words;

pub use cuda::guard_arithmetic;
pub use flow::Numbering;
pub use nvvm::FROM_NVVM;
pub use tame::{forget_restrict, restrict_params, tame};
pub use words::{align_at, words};

use crate::{Error, Module, fork};
use pipelines::{FINISH, SIMPLIFY};

impl Module<'_> {
    /// Drops what no kernel reaches, and with it the annotations. Kernels stay, and so do the
    /// variables that a CUDA host can name.
    pub fn prune(&mut self) -> Result<(), Error> {
        let _busy = fork::postpone();
        prune::prune(self)
    }

    /// Records the accesses that the source makes, as `heddle_ir::Note`s. Comes before `clean_up`.
    pub fn note_accesses(&mut self) {
        components::narrow_stores(self.raw);
        components::narrow_loads(self.raw);
        notes::add(self.raw);
    }

    /// Without `optimize`, statements stay where the source has them, for a debugger's sake.
    pub fn clean_up(&mut self, optimize: bool) -> Result<(), Error> {
        let _busy = fork::postpone();
        let simplify = if optimize { SIMPLIFY } else { "sroa" };
        prune::prune(self)?;
        components::narrow_stores(self.raw);
        allocas::hoist(self.raw);
        calls::make_direct(self.raw);
        tame::tame(self.raw);
        if self.language() == heddle_ir::Language::Cuda {
            cuda::follow_gpus(self.raw);
        }
        volatile_copies::expand(self.raw);
        copies::copy_in_callees(self.raw);
        self.run_passes(&format!("function({simplify})"))?;
        notes::drop_needless(self.raw, simplify)?;
        inline::inline_calls(self.raw)?;
        registers::make_private(self.raw);
        self.run_passes(&format!("function({simplify})"))?;
        if self.language() == heddle_ir::Language::Cuda {
            ptx::restore_source_forms(self.raw, simplify)?;
        }
        notes::drop_needless(self.raw, simplify)?;
        copies::read_originals(self.raw);
        copies::copy_in_kernels(self.raw);
        if optimize {
            nvvm::reshape(self.raw)?;
            unroll::unroll(self.raw)?;
            words::split_small_copies(self.raw);
            self.run_passes(&format!("function(sroa,{FINISH}),globaldce"))?;
        }
        contract::fuse_products(self.raw);
        Ok(())
    }
}
