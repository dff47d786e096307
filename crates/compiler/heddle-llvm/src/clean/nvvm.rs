//! Gives code from NVVM IR the shape that clang's has from the start.
//!
//! Its front ends count on an optimizer. Numba keeps each iterator in memory behind a pointer that
//! is in memory too, and tests each index for being negative, since that counts from the end.

use super::pipelines::SIMPLIFY;
use super::{counted_loops, notes};
use crate::Error;
use crate::raw::{ModuleRef, Opcode};

/// The setting that marks a function from NVVM IR.
pub const FROM_NVVM: &str = "heddle-nvvm";

/// Each round of promotion follows one more pointer.
const ROUNDS: usize = 6;

pub fn reshape(module: ModuleRef) -> Result<(), Error> {
    for function in module.definitions().filter(|it| it.setting(FROM_NVVM).is_some()) {
        let simplify = || {
            let pipeline = format!("correlated-propagation,instsimplify,adce,{SIMPLIFY}");
            module.run_passes(Some(function), &pipeline, None).map_err(Error::Internal)?;
            notes::drop_needless(module, SIMPLIFY)
        };
        let objects = || function.instructions().filter(|it| it.is(Opcode::LLVMAlloca)).count();
        for _ in 0..ROUNDS {
            let before = objects();
            simplify()?;
            if objects() == before {
                break;
            }
        }
        if counted_loops::test_indices(module, function) {
            simplify()?;
        }
    }
    Ok(())
}
