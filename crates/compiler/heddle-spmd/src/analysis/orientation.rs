//! Guesses along which dimension of its range a kernel walks memory.
//!
//! It ignores wrapping and divergence, as it only chooses how work-items are arranged.

use heddle_ir::graph::{Dominators, Loops};
use heddle_ir::image::ImageOp;
use heddle_ir::{Function, Inst, Op, Query, SecondaryMap, Value};

use super::stride_of;

/// Lanes this many bytes apart are still read as whole vectors.
const NEAR_BYTES: u64 = 16;
/// A guess at the size of an image's texels.
const TEXEL_BYTES: u64 = 4;
/// How many trips a loop is assumed to make.
const TRIPS: u64 = 8;

/// What a step along each of the first two dimensions adds to a value.
type IdSteps = SecondaryMap<Value, [Option<i64>; 2]>;

pub struct Orientation {
    /// Whether lanes should run along the second dimension, and not the first.
    pub is_transposed: bool,
    /// Whether, so arranged, some access has its neighbours in other rows and not in other lanes.
    pub walks_columns: bool,
}

/// Takes a function before `specialize` has replaced its ids.
pub fn orientation(function: &Function) -> Orientation {
    let graph = function.graph();
    let loops = Loops::new(&graph, &Dominators::new(&graph));
    let mut strides = IdSteps::with_default([Some(0); 2]);
    // For lanes along each dimension: how many accesses are gathers, whether one is a column,
    // and whether one crosses the rows of a flat image.
    let (mut gathers, mut columns, mut slants) = ([0; 2], [false; 2], [false; 2]);
    for &block in graph.order() {
        let frequency = TRIPS.pow(loops.around(block).take(4).count() as u32);
        for &value in &function[block].insts {
            let inst = &function[value];
            strides[value] = [0, 1].map(|d| match inst.op {
                Op::Query(Query::GlobalId(asked) | Query::LocalId(asked)) => {
                    Some((usize::from(asked) == d).into())
                }
                Op::Query(Query::LocalLinearId) => (d == 0).then_some(1),
                Op::Cast(_) => strides[inst.args[0]][d],
                _ => stride_of(function, inst, |arg| strides[arg][d]),
            });
            if let Some(apart) = bytes_apart(inst, &strides) {
                for d in 0..2 {
                    gathers[d] += frequency * u64::from(apart[d] > NEAR_BYTES);
                    columns[d] |= apart[d] >= 64 && (1..=8).contains(&apart[1 - d]);
                    slants[d] |= coordinates(inst).len() == 2 && changes_row(inst, &strides, d);
                }
            }
        }
        for edge in function[block].terminator.edges() {
            for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                if !function[arg].op.is_constant() && graph.rank(edge.target) > graph.rank(block) {
                    strides[param] = strides[arg];
                }
            }
        }
    }
    let is_transposed = columns[0] && 2 * gathers[1] < gathers[0];
    let along = usize::from(is_transposed);
    Orientation { is_transposed, walks_columns: columns[along] || slants[along] }
}

/// For an access, how far it is from that of the next work-item along each dimension.
fn bytes_apart(inst: &Inst, strides: &IdSteps) -> Option<[u64; 2]> {
    let apart = |value: Value| strides[value].map(|it| it.map_or(u64::MAX, i64::unsigned_abs));
    let Some(&column) = coordinates(inst).first() else {
        return inst.op.access().map(|_| apart(inst.args[0]));
    };
    let along_row = apart(column).map(|texels| texels.saturating_mul(TEXEL_BYTES));
    Some([0, 1].map(|d| if changes_row(inst, strides, d) { u64::MAX } else { along_row[d] }))
}

/// Whether the next work-item along a dimension accesses another row of an image.
fn changes_row(inst: &Inst, strides: &IdSteps, dimension: usize) -> bool {
    coordinates(inst).iter().skip(1).any(|&coordinate| strides[coordinate][dimension] != Some(0))
}

fn coordinates(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Image(ImageOp::Read { .. }) => &inst.args[3..],
        Op::Image(ImageOp::Write { axes }) => &inst.args[2..][..axes.into()],
        _ => &[],
    }
}
