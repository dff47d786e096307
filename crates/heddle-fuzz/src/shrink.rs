//! Cuts a failing kernel down, for as long as it still fails.

use heddle_ir::{Flags, Op, Type};

use crate::program::{Expr, Program, Stmt, walk};

/// `fails` must refuse kernels that have become illegal.
pub fn shrink(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for cut in [fewer_groups, cut_routine, cut_statement, cut_expression] {
            let mut site = 0;
            loop {
                let mut candidate = program.clone();
                if !cut(&mut candidate, &mut Countdown(site)) {
                    break;
                }
                if has_its_labels(&candidate) && fails(&candidate) {
                    (program, improved) = (candidate, true);
                } else {
                    site += 1;
                }
            }
        }
    }
    program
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

fn has_its_labels(program: &Program) -> bool {
    let (mut labels, mut targets) = (Vec::new(), Vec::new());
    for routine in &program.routines {
        walk(&routine.body, &mut |stmt| match stmt {
            Stmt::Label(label) => labels.push(label),
            Stmt::Goto(label) => targets.push(label),
            _ => {}
        });
    }
    targets.iter().all(|target| labels.contains(target))
}

fn fewer_groups(program: &mut Program, countdown: &mut Countdown) -> bool {
    let grid = &mut program.grid;
    let Some(d) = countdown.choose((0..3).filter(|&d| grid.group_count()[d] > 1).collect()) else {
        return false;
    };
    grid.global_size[d] -= grid.local_size[d];
    true
}

/// Drops the last helper, once nothing calls it.
fn cut_routine(program: &mut Program, countdown: &mut Countdown) -> bool {
    let Some(last) = program.routines.len().checked_sub(2) else { return false };
    let calls_it = |expr: &&Expr| matches!(expr, Expr::Apply(Op::Call(id), ..) if id.as_u32() as usize == last);
    let is_unused = !program.routines[last + 1].exprs().iter().any(calls_it);
    is_unused && countdown.choose(vec![last]).map(|last| program.routines.remove(last)).is_some()
}

fn cut_statement(program: &mut Program, countdown: &mut Countdown) -> bool {
    program.routines.iter_mut().rev().any(|routine| cut_in_body(&mut routine.body, countdown))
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

fn cut_expression(program: &mut Program, countdown: &mut Countdown) -> bool {
    program.routines.iter_mut().any(|routine| cut_in_exprs(&mut routine.body, countdown))
}

fn cut_in_exprs(body: &mut [Stmt], countdown: &mut Countdown) -> bool {
    body.iter_mut().any(|stmt| match stmt {
        Stmt::Assign(_, expr) | Stmt::Do(expr) => cut_in_expr(expr, countdown),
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
    // Who takes part in a warp operation is a promise that the interpreter cannot check.
    let kept = usize::from(matches!(expr, Expr::Apply(Op::Warp(..), ..)));
    let Expr::Apply(.., operands) = expr else { return false };
    operands[kept..].iter_mut().any(|operand| cut_in_expr(operand, countdown))
}

fn simpler_than(expr: &Expr) -> Vec<Expr> {
    let ty = expr.ty();
    let mut simpler = Vec::new();
    if !matches!(expr, Expr::Const(..)) && ![Type::PTR, Type::VOID].contains(&ty) {
        simpler.push(Expr::Const(ty, 0));
        simpler.extend(ty.is_int().then_some(Expr::Const(ty, 1)));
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
