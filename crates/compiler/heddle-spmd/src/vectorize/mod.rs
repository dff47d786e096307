//! Emits a region's code for one gang of work-items.
//!
//! An affine value is held as one scalar per row, or one for the whole gang; any other as one
//! vector per part. Scalars describe a row's first lane even if that lane is off, so they are
//! computed in wrapping arithmetic that is right for the lanes that are on. The builder folds and
//! reuses equal instructions, which is how rows and parts come to share their work.

mod atomics;
mod blocks;
mod control;
mod gang;
mod held;
mod instructions;
mod interleave;
mod lanes;
mod mask;
mod memory;
mod partial;
mod probes;
mod product;
mod remarks;
mod reorder;
mod runs;
mod serial;
mod speculate;
mod squares;
mod staged;
mod values;
mod vectorizer;
mod warp;
mod wide;
mod windows;
mod words;

pub use atomics::{combining_op, neutral};
pub use gang::Gang;
use heddle_ir::{Builder, Function, SecondaryMap};
pub use remarks::{remark_on, why_scattered};
use rustc_hash::FxHashMap;
pub use vectorizer::Surroundings;

use self::held::Held;
use self::staged::Products;
use self::vectorizer::Vectorizer;
use crate::Remark;
use crate::analysis::{Analyzed, Weights};

/// Appends the code of a normalized region, and leaves the builder after it.
pub fn vectorize(
    builder: &mut Builder,
    region: &Function,
    gang: Gang,
    surroundings: &Surroundings,
) -> Vec<Remark> {
    let code = Analyzed::new(region, gang.scope());
    let mut vectorizer = Vectorizer {
        b: builder,
        weights: Weights::new(&code),
        code: &code,
        gang,
        surroundings,
        held: SecondaryMap::new(),
        labels: FxHashMap::default(),
        remarks: Vec::new(),
        products: Products::default(),
    };
    for (&param, &argument) in region.params().iter().zip(surroundings.arguments) {
        vectorizer.held[param] = Some(Held::uniform(argument));
    }
    vectorizer.region();
    vectorizer.remarks
}
