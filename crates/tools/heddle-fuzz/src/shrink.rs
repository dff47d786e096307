//! Cuts a failing kernel down, for as long as it still fails.

use std::time::Instant;

use heddle_ir::{Flags, Op, Type};

use crate::tree::{Expr, KernelTree, Stmt, walk};

/// `fails` must refuse kernels that have become illegal. Large cuts are tried first, so that the
/// result is of use even if time runs out.
pub fn shrink(
    mut tree: KernelTree,
    deadline: Instant,
    mut fails: impl FnMut(&KernelTree) -> bool,
) -> KernelTree {
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for cut in [fewer_groups, cut_run::<16>, cut_run::<4>, cut_statement, cut_expression] {
            let mut site = 0;
            while Instant::now() < deadline {
                let mut candidate = tree.clone();
                if !cut(&mut candidate, &mut Countdown(site)) {
                    break;
                }
                if has_its_labels(&candidate) && fails(&candidate) {
                    (tree, improved) = (candidate, true);
                } else {
                    site += 1;
                }
            }
        }
    }
    tree
}

/// Picks one of the possible cuts by its number.
struct Countdown(usize);

impl Countdown {
    fn choose<T>(&mut self, mut choices: Vec<T>) -> Option<T> {
        if self.0 < choices.len() {
            return Some(choices.swap_remove(self.0));
        }
        self.0 -= choices.len();
        None
    }
}

fn has_its_labels(tree: &KernelTree) -> bool {
    let (mut labels, mut targets) = (Vec::new(), Vec::new());
    for routine in &tree.routines {
        walk(&routine.body, &mut |stmt| match stmt {
            Stmt::Label(label) => labels.push(label),
            Stmt::Goto(label) => targets.push(label),
            Stmt::Switch(_, cases) => targets.extend(cases.iter().map(|(_, label)| label)),
            _ => {}
        });
    }
    targets.iter().all(|target| labels.contains(target))
}

fn fewer_groups(tree: &mut KernelTree, countdown: &mut Countdown) -> bool {
    let grid = &mut tree.case.grid;
    let Some(d) = countdown.choose((0..3).filter(|&d| grid.group_count()[d] > 1).collect()) else {
        return false;
    };
    grid.global_size[d] -= grid.local_size[d];
    true
}

/// Tries `cut` on the kernel, and then on each routine that it may call.
fn cut_in_routines(tree: &mut KernelTree, mut cut: impl FnMut(&mut Vec<Stmt>) -> bool) -> bool {
    tree.live_routines().into_iter().rev().any(|index| cut(&mut tree.routines[index].body))
}

/// Drops this many statements in a row.
fn cut_run<const LENGTH: usize>(tree: &mut KernelTree, countdown: &mut Countdown) -> bool {
    cut_in_routines(tree, |body| {
        let ends = (LENGTH..=body.len()).rev().step_by(LENGTH / 2);
        countdown.choose(ends.collect()).map(|end| body.drain(end - LENGTH..end)).is_some()
    })
}

fn cut_statement(tree: &mut KernelTree, countdown: &mut Countdown) -> bool {
    cut_in_routines(tree, |body| cut_in_body(body, countdown))
}

fn cut_in_body(body: &mut Vec<Stmt>, countdown: &mut Countdown) -> bool {
    for index in (0..body.len()).rev() {
        let replacements = match &body[index] {
            Stmt::If(_, yes, no) => vec![&[][..], yes, no],
            Stmt::Loop(inner) => vec![&[][..], inner],
            _ => vec![&[][..]],
        };
        if let Some(replacement) = countdown.choose(replacements).map(<[Stmt]>::to_vec) {
            body.splice(index..=index, replacement);
            return true;
        }
        let was_cut = match &mut body[index] {
            Stmt::If(_, yes, no) => cut_in_body(yes, countdown) || cut_in_body(no, countdown),
            Stmt::Loop(inner) => cut_in_body(inner, countdown),
            _ => false,
        };
        if was_cut {
            return true;
        }
    }
    false
}

fn cut_expression(tree: &mut KernelTree, countdown: &mut Countdown) -> bool {
    cut_in_routines(tree, |body| cut_in_exprs(body, countdown))
}

fn cut_in_exprs(body: &mut [Stmt], countdown: &mut Countdown) -> bool {
    body.iter_mut().any(|stmt| match stmt {
        Stmt::Assign(_, expr) | Stmt::Do(expr) | Stmt::Switch(expr, _) => {
            cut_in_expr(expr, countdown)
        }
        Stmt::If(condition, yes, no) => {
            cut_in_expr(condition, countdown)
                || cut_in_exprs(yes, countdown)
                || cut_in_exprs(no, countdown)
        }
        Stmt::Loop(inner) => cut_in_exprs(inner, countdown),
        _ => false,
    })
}

fn cut_in_expr(expr: &mut Expr, countdown: &mut Countdown) -> bool {
    if let Some(simpler) = countdown.choose(simpler_than(expr)) {
        *expr = simpler;
        return true;
    }
    let Expr::Apply(op, .., operands) = expr else { return false };
    // The operands that say who takes part are kept: the interpreter might not notice a wrong one.
    let kept = match op {
        Op::Warp(heddle_ir::WarpOp::Product(..), _) => operands.len(),
        Op::Warp(..) => 1,
        Op::NumberedBarrier(_) => 2,
        _ => 0,
    };
    operands[kept..].iter_mut().any(|operand| cut_in_expr(operand, countdown))
}

fn simpler_than(expr: &Expr) -> Vec<Expr> {
    let ty = expr.ty();
    let mut simpler = Vec::new();
    if !matches!(expr, Expr::Const(..)) && ![Type::PTR, Type::VOID].contains(&ty) {
        simpler.push(Expr::Const(ty, 0));
        if ty.is_int() {
            simpler.push(Expr::Const(ty, 1));
        }
    }
    let within = expr.operands().iter().chain(expr.operands().iter().flat_map(Expr::operands));
    let fits =
        |inner: &&Expr| inner.ty() == ty && (ty != Type::PTR || inner.space() == expr.space());
    simpler.extend(within.filter(fits).cloned());
    if let Expr::Apply(op, _, flags, operands) = expr
        && !flags.is_empty()
    {
        simpler.push(Expr::Apply(op.clone(), ty, Flags::empty(), operands.clone()));
    }
    simpler
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Dialect, Feature, generate};

    #[test]
    fn only_what_fails_is_left() {
        let has_fence = |tree: &KernelTree| {
            let exprs = tree.routines[tree.routines.len() - 1].exprs();
            exprs.iter().any(|expr| matches!(expr, Expr::Apply(Op::Fence(_), ..)))
        };
        let features = [Feature::Branches, Feature::Loops, Feature::Waits];
        let mut trees = (0..).map(|seed| generate(seed, Dialect::Ir, &features));
        let deadline = Instant::now() + Duration::from_secs(3600);
        let small = shrink(trees.find(has_fence).unwrap(), deadline, has_fence);
        assert!(matches!(small.routines[0].body[..], [Stmt::Do(Expr::Apply(Op::Fence(_), ..))]));
    }
}
