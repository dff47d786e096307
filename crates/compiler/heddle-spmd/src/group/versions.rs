//! The copies of a stage that are run, and the gang of each.

use heddle_ir::{Builder, Function, Op, Query, Type, Value};

use super::Setting;
use super::bounds::bounds;
use super::choose_gang::{choose_gang, one_vector, one_warp};
use crate::Target;
use crate::analysis::{Analyzed, Scope};
use crate::layout::needs_warp;
use crate::passes::normalize;
use crate::stage::{Stage, Stages, is_per_item};
use crate::vectorize::Gang;

pub struct Versions {
    /// The stage as it is, normalized. It serves any gang.
    general: Function,
    /// The copy that is tuned for the target, unless that would gain nothing.
    pub tuned: Option<Tuned>,
    /// The box, with extent one along each axis whose position the stage ignores.
    pub(super) extent: [u32; 3],
    /// The gang that fills one vector, or the warp if the stage needs that.
    pub(super) narrow: Gang,
    in_warps: bool,
}

pub struct Tuned {
    /// Normalized.
    pub function: Function,
    /// All of `Versions::extent`. `scope` is the part of that which the loops over gangs can reach.
    pub whole: Scope,
    pub scope: Scope,
    /// The lanes of one row that fill a vector.
    pub row_width: u32,
    /// Whether it leaves some gangs to the general version.
    pub declines: bool,
}

/// A copy of a stage, and the gang that runs it.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub function: &'a Function,
    pub gang: Gang,
}

impl Versions {
    /// Continuations are not tuned: they rarely run, and then mostly for a few lanes.
    pub fn of_all(stages: &Stages, setting: Setting) -> Vec<Versions> {
        let is_tuned = |index: usize| setting.target.tune && index < stages.after_barriers;
        let all = stages.all.iter().enumerate();
        all.map(|(index, stage)| Versions::new(stage, is_tuned(index), setting)).collect()
    }

    fn new(stage: &Stage, is_tuned: bool, setting: Setting) -> Versions {
        let mut general = stage.function.clone();
        normalize(&mut general);
        let extent = needed_extent(&general, setting);
        let in_warps = general.insts().iter().any(|&i| needs_warp(&general[i].op, setting.kernel));
        let mut versions =
            Versions { general, tuned: None, extent, narrow: Gang::SINGLE, in_warps };

        let reach = versions.reach();
        let narrow = match in_warps {
            true => one_warp(extent[0], setting.target),
            false => one_vector(extent, reach, setting.target.lanes()),
        };
        versions.narrow = narrow;
        if is_tuned && narrow != Gang::SINGLE {
            let reached = |axis: usize| reach[axis].next_multiple_of(narrow.extent()[axis]);
            versions.tuned = Some(Tuned {
                function: versions.general.clone(),
                whole: Scope::gang(extent),
                scope: Scope::gang(std::array::from_fn(|axis| reached(axis).min(extent[axis]))),
                row_width: narrow.row_width,
                declines: false,
            });
        }
        versions
    }

    /// The copy that the passes last worked on.
    pub fn latest(&self) -> &Function {
        self.tuned.as_ref().map_or(&self.general, |tuned| &tuned.function)
    }

    /// Computes where the loops over gangs end, from the stage's arguments.
    pub fn ends(&self, b: &mut Builder, arguments: &[Value]) -> [Value; 3] {
        let code = Analyzed::new(&self.general, Scope::gang(self.extent));
        let mut ends = bounds(b, &code, arguments, self.extent);
        if self.in_warps {
            ends[0] = b.int(Type::I64, self.extent[0].into());
        }
        ends
    }

    /// The furthest that the loops can go, whatever the arguments.
    fn reach(&self) -> [u32; 3] {
        let types: Vec<Type> = self.general.params().iter().map(|&p| self.general[p].ty).collect();
        let mut scratch = Function::new("", &types, Type::VOID);
        let arguments = scratch.params().to_vec();
        let ends = self.ends(&mut Builder::folding(&mut scratch, Function::ENTRY), &arguments);
        ends.map(|end| scratch.range(end).max.clamp(1, u16::MAX.into()) as u32)
    }

    /// What to run, and what takes over the gangs that it declines, one vector at a time.
    pub fn choose(&self, target: Target) -> (Variant<'_>, Option<Variant<'_>>) {
        let (narrow, general) = (self.narrow, |gang| Variant { function: &self.general, gang });
        let Some(tuned) = &self.tuned else { return (general(narrow), None) };
        let (gang, rest) = if self.in_warps {
            (narrow, narrow)
        } else {
            let gang = choose_gang(&tuned.function, tuned.scope.extent, target);
            (gang, one_vector(gang.extent(), gang.extent(), gang.width().min(narrow.width())))
        };
        if gang == Gang::SINGLE && tuned.declines {
            // One work-item needs no masks, so a copy that only drops them gains nothing.
            return (general(gang), None);
        }
        (Variant { function: &tuned.function, gang }, tuned.declines.then(|| general(rest)))
    }
}

/// The box without the axes that the stage ignores, provided that repeating it changes nothing.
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
