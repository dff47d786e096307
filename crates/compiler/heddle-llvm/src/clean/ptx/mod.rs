//! Brings code that was made from PTX back into the shape of the source that it came from.

mod conventions;
mod idioms;
mod markers;
mod pointers;
mod top_tests;
mod zeros;

pub use conventions::convert_call;

use crate::Error;
use crate::raw::ModuleRef;

/// Comes once calls are inlined and registers are values. Any CUDA code may hold PTX's addresses.
pub fn restore_source_forms(module: ModuleRef, simplify: &str) -> Result<(), Error> {
    for function in module.definitions() {
        if conventions::is_from_ptx(function) {
            idioms::restore(module, function);
            top_tests::restore(module, function);
        }
        pointers::recover(module, function, simplify)?;
    }
    Ok(())
}
