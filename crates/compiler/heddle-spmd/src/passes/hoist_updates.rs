//! Takes the outputs of a stage that follow from its inputs alone out of the loops over gangs.
//!
//! A counter's next value is one. It is then set even if no work-item goes on to the stage that
//! reads it, which is harmless: every other way into that stage sets it too.

use heddle_ir::{Builder, Function, Op, SecondaryMap, Type, Value, Var};

use super::simplify;
use crate::analysis::is_expression_of;
use crate::edit::Copier;
use crate::stage::{Stage, Stages};

pub fn hoist_updates(stages: &mut Stages) {
    let next = stages.schedule.next();
    // Continuations keep theirs, or they would overwrite what finished work-items have left.
    for stage in &mut stages.all[..stages.after_barriers] {
        hoist(stage, next);
    }
}

fn hoist(stage: &mut Stage, next: Option<Var>) {
    let function = &stage.function;
    let output_of = |inst: Value| match function[inst].op {
        Op::Set(var) => Some((inst, stage.outputs[var]?)),
        _ => None,
    };
    let mut sets: Vec<(Value, Var)> = function.insts().into_iter().filter_map(output_of).collect();
    let mut counts = SecondaryMap::<Var, u32>::new();
    sets.iter().for_each(|&(_, output)| counts[output] += 1);
    sets.retain(|&(set, output)| {
        counts[output] == 1
            && Some(output) != next
            && is_expression_of(function, function[set].args[0], &|v| {
                function.params().contains(&v)
            })
    });
    if sets.is_empty() {
        return;
    }

    let types: Vec<Type> = function.params().iter().map(|&param| function[param].ty).collect();
    let mut prologue = Function::new(format!("{}.prologue", function.name), &types, Type::VOID);
    prologue.vars = function.vars.clone();
    let mut copier = Copier::new(function).at_origin(&mut prologue);
    copier.values.extend(function.params().iter().copied().zip(prologue.params().iter().copied()));
    let mut b = Builder::folding(&mut prologue, Function::ENTRY);
    for &(set, _) in &sets {
        let value = copier.speculate(&mut b, function[set].args[0]);
        b.push(function[set].op.clone(), Type::VOID, &[value]);
    }
    b.terminate(heddle_ir::Terminator::Return(None));

    for block in stage.function.blocks.values_mut() {
        block.insts.retain(|inst| sets.iter().all(|(set, _)| set != inst));
    }
    simplify(&mut stage.function);
    stage.prologue = Some(prologue);
}
