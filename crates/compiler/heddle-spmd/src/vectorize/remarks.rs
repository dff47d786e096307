//! Writes the remarks on costly code that `heddle explain` shows.

use heddle_ir::{Op, Value};

use crate::Remark;
use crate::analysis::{Analyzed, Cluster};

/// A remark on the instruction `at`; `varying` is the value that is to blame.
pub fn remark_on(code: &Analyzed, at: Value, text: &str, varying: Option<Value>) -> Remark {
    let function = code.function;
    let cause = varying.and_then(|value| function[code.uniformity.cause(value)?].location);
    Remark { location: function[at].location, text: text.into(), reason: None, cause }
}

pub fn why_scattered(code: &Analyzed, cluster: &Cluster) -> String {
    if let Some(stride) = code.shape(cluster.root).x() {
        return format!("neighbouring work-items are {} bytes apart", stride.unsigned_abs());
    }
    let origin = code.uniformity.cause(cluster.root).map(|cause| &code.function[cause].op);
    match origin {
        Some(Op::Load(_) | Op::Atomic(..) | Op::CompareExchange(_)) => {
            "the address depends on a value from memory"
        }
        _ => "the distance between neighbouring work-items is not a known constant",
    }
    .to_owned()
}
