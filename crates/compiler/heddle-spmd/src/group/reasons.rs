//! Says why a region runs one work-item at a time.

use heddle_ir::Op;

use super::choose_gang::one_vector;
use super::versions::Versions;
use crate::analysis::{Analyzed, Pattern, Scope, clusters};
use crate::vectorize::{combining_op, remark_on, why_scattered};
use crate::{Remark, Target};

/// The reason for width 1, and remarks on what stands in the way of vectors.
pub fn why_scalar(versions: &Versions, target: Target) -> (String, Vec<Remark>) {
    let row = versions.extent[0];
    let reason = if target.lanes() == 1 {
        "the target has no vectors".to_owned()
    } else if versions.narrow.width() > 1 {
        let reason = format!("that is estimated to be faster than vectors on {target}");
        return (reason, obstacles(versions, target));
    } else if row == 1 {
        "each row of the group has one work-item".to_owned()
    } else if one_vector(versions.extent, versions.extent, target.lanes()).width() > 1 {
        "only the first work-item of each row has work here".to_owned()
    } else {
        format!("no vector divides a row of {row} work-items")
    };
    (reason, Vec::new())
}

fn obstacles(versions: &Versions, target: Target) -> Vec<Remark> {
    let [x, y, _] = versions.extent;
    let code = Analyzed::new(versions.latest(), Scope::gang([x, y, 1]));
    let row_width = one_vector(versions.extent, versions.extent, target.lanes()).row_width;
    let all_clusters = code.blocks().flat_map(|block| clusters(&code, block, row_width));
    let scattered = all_clusters.filter(|it| it.pattern == Pattern::Scattered).map(|cluster| {
        let text = if cluster.is_store { "vectors would scatter" } else { "vectors would gather" };
        let reason = Some(why_scattered(&code, &cluster));
        Remark { reason, ..remark_on(&code, cluster.anchor(), text, Some(cluster.root)) }
    });
    let serial = code.insts().filter(|&inst| match code.function[inst].op {
        Op::Atomic(..) => combining_op(&code, inst).is_none(),
        Op::CompareExchange(_) | Op::Call(_) | Op::CallHost(_) => true,
        _ => false,
    });
    let text = "vectors would take one lane at a time";
    scattered.chain(serial.map(|inst| remark_on(&code, inst, text, None))).collect()
}
