//! Wraps a stage in loops over the gangs of the box.
//!
//! The loops take wide, interleaved gangs. If the stage has a copy without guards, a wide gang runs
//! that, and one that it declines is taken again one vector at a time by the general code.

use heddle_ir::{BinaryOp, Block, Builder, Function, Op, Type, Value};

use super::reasons::why_scalar;
use super::versions::{Variant, Versions};
use crate::edit::{Copier, for_each};
use crate::stage::{Stage, is_per_item};
use crate::vectorize::{Gang, Surroundings, vectorize};
use crate::{RegionReport, Remark, Target};

/// Appends the loops. A stage that runs once for the group has nothing to report, unless it loops.
pub fn aggregate(
    b: &mut Builder,
    stage: &Stage,
    versions: &Versions,
    target: Target,
) -> Option<RegionReport> {
    let arguments: Vec<Value> = stage.inputs.iter().map(|&var| b.get(var)).collect();
    if let Some(prologue) = &stage.prologue {
        run_prologue(b, prologue, stage, &arguments);
    }
    let ends = versions.ends(b, &arguments);
    let (main, fallback) = versions.choose(target);
    let mut loops =
        GangLoops { stage, arguments: &arguments, target, remarks: stage.remarks.clone() };
    loops.all_gangs(b, main, fallback, ends);

    let (function, mut remarks) = (&stage.function, loops.remarks);
    let runs_once = !function.insts().into_iter().any(|inst| is_per_item(&function[inst].op));
    if runs_once && !function.graph().has_cycle() {
        return None;
    }
    let why_scalar = (main.gang.width() == 1).then(|| {
        if runs_once {
            return "it runs once for the whole group".to_owned();
        }
        let (reason, obstacles) = why_scalar(versions, target);
        remarks.extend(obstacles);
        reason
    });
    remarks.sort();
    remarks.dedup();
    Some(RegionReport {
        location: function.location,
        width: main.gang.width(),
        interleave: main.gang.parts() as u32,
        why_scalar,
        remarks,
    })
}

fn run_prologue(b: &mut Builder, prologue: &Function, stage: &Stage, arguments: &[Value]) {
    let mut copier = Copier::new(prologue);
    copier.values.extend(prologue.params().iter().copied().zip(arguments.iter().copied()));
    for inst in prologue.insts() {
        if let Op::Set(var) = prologue[inst].op {
            let value = copier.recompute(b, prologue[inst].args[0]);
            b.set(stage.outputs[var].expect("a prologue only sets outputs"), value);
        }
    }
}

struct GangLoops<'a> {
    stage: &'a Stage,
    arguments: &'a [Value],
    target: Target,
    remarks: Vec<Remark>,
}

type Span = ([Value; 3], [Value; 3]);

impl GangLoops<'_> {
    fn all_gangs(
        &mut self,
        b: &mut Builder,
        main: Variant,
        fallback: Option<Variant>,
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
        variant: Variant,
        origin: [Value; 3],
        declined: Option<Block>,
    ) {
        let surroundings = Surroundings {
            origin,
            arguments: self.arguments,
            outputs: &self.stage.outputs,
            declined,
            target: self.target,
        };
        self.remarks.extend(vectorize(b, variant.function, variant.gang, &surroundings));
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
