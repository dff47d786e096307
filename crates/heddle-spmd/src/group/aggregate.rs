//! Wraps a region in loops over the gangs of the box.
//!
//! The loops take wide, interleaved gangs. If the region has a fast copy, a wide gang runs that,
//! and one that it declines is taken again one vector at a time by the general code.

use heddle_ir::{BinaryOp, Block, Builder, Function, Op, Query, Type, Value};

use super::Setting;
use super::bounds::bounds;
use super::choose_gang::{choose_gang, one_vector, one_warp};
use super::fast_copy::fast_copy;
use crate::analysis::{Analyzed, Scope};
use crate::edit::{Copier, for_each};
use crate::layout::needs_warp;
use crate::passes::{Stage, copy_branches, is_per_item, normalize, peel_loops, unroll_row_walks};
use crate::vectorize::{Gang, Surroundings, vectorize};
use crate::{Note, RegionReport};

/// Appends the loops. A region that runs once for the group has nothing to report.
pub fn aggregate(b: &mut Builder, stage: &Stage, setting: Setting) -> Option<RegionReport> {
    let mut general = stage.function.clone();
    normalize(&mut general);
    let arguments: Vec<Value> = stage.inputs.iter().map(|&var| b.get(var)).collect();
    let mut origin = Copier::new(&stage.function).at_origin(b.function);
    origin.values.extend(general.params().iter().copied().zip(arguments.iter().copied()));
    for &(var, value) in &stage.updates {
        let value = origin.speculate(b, value);
        b.set(var, value);
    }

    let mut extent = needed_extent(&general, setting);
    let code = Analyzed::new(&general, Scope { extent });
    let mut origin = Copier::new(&general).at_origin(b.function);
    origin.values.extend(general.params().iter().copied().zip(arguments.iter().copied()));
    let mut ends = bounds(b, &code, &mut origin, extent);
    let in_warps = code.insts().any(|inst| needs_warp(&general[inst].op, setting.kernel));
    if in_warps {
        ends[0] = b.int(Type::I64, extent[0].into());
    }
    let reach = ends.map(|end| b.function.range(end).max.clamp(1, u16::MAX.into()) as u32);
    let narrow = match in_warps {
        true => one_warp(extent[0], setting.target),
        false => one_vector(extent, reach, setting.target.lanes()),
    };
    extent = std::array::from_fn(|axis| {
        reach[axis].next_multiple_of(narrow.extent()[axis]).min(extent[axis])
    });

    let tune = setting.target.tune && narrow != Gang::SINGLE;
    let fast = tune.then(|| fast_copy(&code)).flatten();
    let has_fast_copy = fast.is_some();
    let mut main = fast.unwrap_or_else(|| general.clone());
    let mut wide = narrow;
    if tune {
        peel_loops(&mut main, Scope { extent });
        copy_branches(&mut main, Scope { extent });
        unroll_row_walks(&mut main, Scope { extent }, narrow.row_width);
        wide = if in_warps { narrow } else { choose_gang(&main, extent, setting.target) };
    }

    let mut loops = Loops { stage, arguments: &arguments, notes: stage.notes.clone() };
    let start = [b.int(Type::I64, 0); 3];
    if wide == Gang::SINGLE && has_fast_copy {
        loops.run(b, &general, wide, (start, ends));
    } else if has_fast_copy {
        let narrow = if in_warps {
            wide
        } else {
            one_vector(wide.extent(), wide.extent(), wide.width().min(narrow.width()))
        };
        for_each_gang(b, wide, (start, ends), &mut |b, at| {
            let [declined, after] = [(); 2].map(|()| b.function.add_block());
            loops.gang(b, &main, wide, at, Some(declined));
            b.jump(after, &[]);
            b.block = declined;
            let past = std::array::from_fn(|axis| {
                let past = b.binary_imm(BinaryOp::Add, at[axis], wide.extent()[axis].into());
                b.binary(BinaryOp::SMin, past, ends[axis])
            });
            match narrow == wide {
                true => loops.gang(b, &general, narrow, at, None),
                false => loops.run(b, &general, narrow, (at, past)),
            }
            b.continue_in(after);
        });
    } else {
        loops.run(b, &main, wide, (start, ends));
    }

    let mut notes = loops.notes;
    notes.sort();
    notes.dedup();
    let location = general.location;
    let runs_once = !code.insts().any(|inst| is_per_item(&general[inst].op));
    (!runs_once).then(|| RegionReport {
        location,
        width: wide.width(),
        interleave: wide.parts() as u32,
        notes,
    })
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
    fn run(&mut self, b: &mut Builder, function: &Function, gang: Gang, span: Span) {
        for_each_gang(b, gang, span, &mut |b, at| self.gang(b, function, gang, at, None));
    }

    fn gang(
        &mut self,
        b: &mut Builder,
        function: &Function,
        gang: Gang,
        origin: [Value; 3],
        declined: Option<Block>,
    ) {
        let surroundings = Surroundings {
            origin,
            arguments: self.arguments,
            outputs: &self.stage.outputs,
            declined,
        };
        self.notes.extend(vectorize(b, function, gang, &surroundings));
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
