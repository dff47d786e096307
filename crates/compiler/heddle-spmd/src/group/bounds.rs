//! Turns tests such as `id < n` and `id == 0` into the bounds of the loops over gangs.
//!
//! If all that a region does stands under such a test, no gang past the last work-item that can
//! pass it needs to run. The test itself stays, for the gang that straddles the bound.

use heddle_ir::{BinaryOp, Block, Builder, CastOp, IntCmp, Op, Type, Value};

use crate::analysis::{Analyzed, Inequality, conjuncts, is_expression_of};
use crate::edit::Copier;

/// For each axis, a position from which on no work-item has any effect. `arguments` stand for
/// the region's parameters.
pub fn bounds(
    b: &mut Builder,
    code: &Analyzed,
    arguments: &[Value],
    extent: [u32; 3],
) -> [Value; 3] {
    let mut origin = Copier::new(code.function).at_origin(b.function);
    origin.values.extend(code.function.params().iter().copied().zip(arguments.iter().copied()));
    let mut bounds = extent.map(|extent| b.int(Type::I64, extent.into()));
    for test in tests_before_all_effects(code) {
        let Some(strides) = rising_strides(code, &test) else { continue };
        let span: i64 =
            strides.iter().zip(extent).map(|(stride, extent)| stride * i64::from(extent - 1)).sum();
        let ty = code.function[test.low].ty;
        if (span + 1) >> (ty.bits() - 2) != 0 {
            continue;
        }
        let (first, limit) = (origin.speculate(b, test.low), origin.speculate(b, test.high));
        let room = passing_values(b, &test, [first, limit], span);
        for (bound, stride) in bounds.iter_mut().zip(strides).filter(|&(_, stride)| stride > 0) {
            let rounded_up = b.binary_imm(BinaryOp::Add, room, stride - 1);
            let passing = b.binary_imm(BinaryOp::UDiv, rounded_up, stride);
            *bound = b.binary(BinaryOp::UMin, *bound, passing);
        }
    }
    bounds
}

/// The strides of the lower side, if it only rises from the first work-item on and the upper side
/// is uniform, and both can be computed before the region.
fn rising_strides(code: &Analyzed, test: &Inequality) -> Option<[i64; 3]> {
    let function = code.function;
    let is_known =
        |value: Value| is_expression_of(function, value, &|v| function.params().contains(&v));
    let [x, y, z] =
        code.shape(test.low).0.map(|stride| stride.filter(|s| (0..1 << 20).contains(s)));
    (code.shape(test.high).is_uniform() && is_known(test.low) && is_known(test.high))
        .then_some([x?, y?, z?])
}

/// How many of the values from `first` to `first + span` can pass, counted from the first.
fn passing_values(
    b: &mut Builder,
    test: &Inequality,
    [first, limit]: [Value; 2],
    span: i64,
) -> Value {
    let at_most = if test.signed { IntCmp::SLe } else { IntCmp::ULe };
    let (none, all) = (b.int(Type::I64, 0), b.int(Type::I64, span + 1));
    let gap = b.binary(BinaryOp::Sub, limit, first);
    let gap = b.binary_imm(BinaryOp::UMin, gap, span + 1);
    let gap = b.resize(CastOp::ZExt, gap, Type::I64);
    let passing = b.binary_imm(BinaryOp::Add, gap, (!test.strict).into());
    let starts_below = b.compare(at_most, first, limit);
    let passing = b.select(starts_below, passing, none);
    // Values that wrap around could pass again.
    let last = b.binary_imm(BinaryOp::Add, first, span);
    let unwrapped = b.compare(at_most, first, last);
    b.select(unwrapped, passing, all)
}

fn tests_before_all_effects(code: &Analyzed) -> Vec<Inequality> {
    let (function, structure) = (code.function, &code.structure);
    let has_effect =
        |&block: &Block| function[block].insts.iter().any(|&inst| function[inst].op.has_effect());
    let effects: Vec<Block> = code.blocks().filter(has_effect).collect();
    let above = std::iter::successors(effects.first().copied(), |&block| {
        structure.dominators.parent(block)
    });
    let gates = above
        .filter(|&gate| effects.iter().all(|&block| structure.dominators.dominates(gate, block)));
    let conditions = gates.filter_map(|gate| {
        let &[source] = structure.graph.predecessors(gate) else { return None };
        Some(conjuncts(
            function,
            code.divergent_condition(source)?,
            structure.graph.successors(source)[0] == gate,
        ))
    });
    let as_inequality = |(condition, holds): (Value, bool)| {
        let equality = Op::IntCmp(if holds { IntCmp::Eq } else { IntCmp::Ne });
        let inst = &function[condition];
        if inst.op != equality || !matches!(function[inst.args[0]].ty, Type::I32 | Type::I64) {
            return Inequality::of(function, condition, holds);
        }
        let rising = usize::from(code.shape(inst.args[0]).is_uniform());
        Some(Inequality {
            low: inst.args[rising],
            high: inst.args[1 - rising],
            signed: true,
            strict: false,
        })
    };
    conditions.flatten().filter_map(as_inequality).collect()
}
