//! Wraps a region in loops over the gangs of the box.
//!
//! The loops take wide, interleaved gangs. If the region has a fast copy, a wide gang runs that,
//! and one that it declines is taken again one vector at a time by the general code.

use heddle_ir::{BinaryOp, Block, Builder, Function, Op, Query, Type, Value};

use super::Setting;
use super::bounds::bounds;
use super::versions::{Version, Versions, versions};
use crate::analysis::{Analyzed, Scope};
use crate::edit::{Copier, for_each};
use crate::layout::needs_warp;
use crate::passes::{Stage, is_per_item, normalize};
use crate::vectorize::{Gang, Surroundings, vectorize};
use crate::{Note, RegionReport};

/// Appends the loops. A region that runs once for the group has nothing to report.
pub fn aggregate(b: &mut Builder, stage: &Stage, setting: Setting) -> Option<RegionReport> {
    let arguments: Vec<Value> = stage.inputs.iter().map(|&var| b.get(var)).collect();
    let mut origin = first_item(b, &stage.function, &arguments);
    for &(var, value) in &stage.updates {
        let value = origin.speculate(b, value);
        b.set(var, value);
    }

    let mut function = stage.function.clone();
    normalize(&mut function);
    let mut origin = first_item(b, &function, &arguments);
    let extent = needed_extent(&function, setting);
    let code = Analyzed::new(&function, Scope { extent });
    let mut ends = bounds(b, &code, &mut origin, extent);
    let in_warps = code.insts().any(|inst| needs_warp(&function[inst].op, setting.kernel));
    if in_warps {
        ends[0] = b.int(Type::I64, extent[0].into());
    }
    let reach = ends.map(|end| b.function.range(end).max.clamp(1, u16::MAX.into()) as u32);
    let versions = versions(&code, extent, reach, in_warps, setting.target);
    let mut loops = Loops { stage, arguments: &arguments, notes: stage.notes.clone() };
    loops.all_gangs(b, &versions, ends);

    let (gang, mut notes) = (versions.main.gang, loops.notes);
    notes.sort();
    notes.dedup();
    let report = RegionReport {
        location: function.location,
        width: gang.width(),
        interleave: gang.parts() as u32,
        notes,
    };
    code.insts().any(|inst| is_per_item(&function[inst].op)).then_some(report)
}

/// Copies a region's expressions into the group function, for the first work-item.
fn first_item<'f>(b: &mut Builder, region: &'f Function, arguments: &[Value]) -> Copier<'f> {
    let mut copier = Copier::new(region).at_origin(b.function);
    copier.values.extend(region.params().iter().copied().zip(arguments.iter().copied()));
    copier
}

/// The box without the axes that the region ignores, provided that repeating it changes nothing.
fn needed_extent(function: &Function, setting: Setting) -> [u32; 3] {
    let mut extent = [1; 3];
    for inst in function.insts() {
        match function[inst].op {
            Op::Query(Query::Position(axis, length)) => extent[usize::from(axis)] = length.into(),
            ref op if is_per_item(op) => return setting.layout.extent,
            _ => {}
        }
    }
    extent
}

struct Loops<'a> {
    stage: &'a Stage,
    arguments: &'a [Value],
    notes: Vec<Note>,
}

type Span = ([Value; 3], [Value; 3]);

impl Loops<'_> {
    fn all_gangs(
        &mut self,
        b: &mut Builder,
        Versions { main, fallback }: &Versions,
        ends: [Value; 3],
    ) {
        let start = [b.int(Type::I64, 0); 3];
        for_each_gang(b, main.gang, (start, ends), &mut |b, at| {
            let Some(fallback) = fallback else { return self.gang(b, main, at, None) };
            let [declined, after] = [(); 2].map(|()| b.function.add_block());
            self.gang(b, main, at, Some(declined));
            b.jump(after, &[]);
            b.block = declined;
            if fallback.gang == main.gang {
                self.gang(b, fallback, at, None);
            } else {
                let past = std::array::from_fn(|axis| {
                    let past =
                        b.binary_imm(BinaryOp::Add, at[axis], main.gang.extent()[axis].into());
                    b.binary(BinaryOp::SMin, past, ends[axis])
                });
                for_each_gang(b, fallback.gang, (at, past), &mut |b, at| {
                    self.gang(b, fallback, at, None)
                });
            }
            b.continue_in(after);
        });
    }

    fn gang(
        &mut self,
        b: &mut Builder,
        version: &Version,
        origin: [Value; 3],
        declined: Option<Block>,
    ) {
        let surroundings = Surroundings {
            origin,
            arguments: self.arguments,
            outputs: &self.stage.outputs,
            declined,
        };
        self.notes.extend(vectorize(b, &version.function, version.gang, &surroundings));
    }
}

fn for_each_gang(
    b: &mut Builder,
    gang: Gang,
    (start, end): Span,
    body: &mut dyn FnMut(&mut Builder, [Value; 3]),
) {
    let step = gang.extent();
    for_each(b, (start[2], end[2]), step[2], |b, z| {
        for_each(b, (start[1], end[1]), step[1], |b, y| {
            for_each(b, (start[0], end[0]), step[0], |b, x| body(b, [x, y, z]));
        });
    });
}
