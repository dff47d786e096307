//! A generated kernel, as a tree of statements that can be cut down and written in any dialect.

use std::collections::BTreeSet;

use heddle_ir::{Access, BinaryOp, CastOp, Flags, IntCmp, Language, Op, Query, Space, Type};

use crate::{Case, Dialect, Feature};

#[derive(Clone, Debug)]
pub struct KernelTree {
    pub dialect: Dialect,
    /// What it was allowed to contain.
    pub features: Vec<Feature>,
    /// How to launch it.
    pub case: Case,
    pub warp_size: u32,
    pub language: Language,
    pub no_alias: bool,
    /// Whether its IR skips blocks that only pass values on.
    pub merges_joins: bool,
    pub objects: Vec<Object>,
    /// The kernel comes last, and each routine calls only itself and those before it.
    pub routines: Vec<Routine>,
}

/// An array in local or private memory. A local one of length zero is the dynamic local memory.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub space: Space,
    pub ty: Type,
    pub length: u64,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub params: Vec<Variable>,
    pub body: Vec<Stmt>,
    pub result: Option<Variable>,
}

/// Starts as zero, unless it is a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub id: u32,
    pub ty: Type,
    /// Where it points, if it is a pointer.
    pub space: Space,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Assign(Variable, Expr),
    Do(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Repeats until a `Goto` or a `Return` leaves it.
    Loop(Vec<Stmt>),
    Label(u32),
    Goto(u32),
    /// Jumps to the label that is paired with the value, if there is one.
    Switch(Expr, Vec<(u32, u32)>),
    Return,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(Type, u64),
    Read(Variable),
    /// The address of one of the program's objects.
    Object(usize, Space),
    /// Only the outermost operation of a statement has an effect.
    Apply(Op, Type, Flags, Vec<Expr>),
}

impl Stmt {
    pub fn when(condition: Expr, body: Vec<Stmt>) -> Stmt {
        Stmt::If(condition, body, Vec::new())
    }

    pub fn barrier() -> Stmt {
        Stmt::Do(Expr::apply(Op::Barrier, Type::VOID, []))
    }
}

/// Shows `visit` every statement, each before those within it.
pub fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        match stmt {
            Stmt::If(_, yes, no) => [yes, no].into_iter().for_each(|arm| walk(arm, visit)),
            Stmt::Loop(inner) => walk(inner, visit),
            _ => {}
        }
    }
}

impl KernelTree {
    /// The indices of the kernel and of the routines that it may call, in ascending order.
    pub fn live_routines(&self) -> Vec<usize> {
        let mut live = BTreeSet::from([self.routines.len() - 1]);
        for (index, routine) in self.routines.iter().enumerate().rev() {
            if live.contains(&index) {
                live.extend(routine.exprs().into_iter().filter_map(|expr| match expr {
                    Expr::Apply(Op::Call(callee), ..) => Some(callee.as_u32() as usize),
                    _ => None,
                }));
            }
        }
        live.into_iter().collect()
    }
}

impl Routine {
    /// Every expression, with those within it.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Vec::new();
        walk(&self.body, &mut |stmt| {
            if let Stmt::Assign(_, expr)
            | Stmt::Do(expr)
            | Stmt::If(expr, ..)
            | Stmt::Switch(expr, _) = stmt
            {
                exprs.push(expr);
            }
        });
        let mut next = 0;
        while let Some(&expr) = exprs.get(next) {
            exprs.extend(expr.operands());
            next += 1;
        }
        exprs
    }

    /// The variables that it names, but for its parameters.
    pub fn locals(&self) -> Vec<Variable> {
        let mut variables: Vec<Variable> = self.result.into_iter().collect();
        walk(&self.body, &mut |stmt| {
            if let Stmt::Assign(variable, _) = stmt {
                variables.push(*variable);
            }
        });
        for expr in self.exprs() {
            if let Expr::Read(variable) = expr {
                variables.push(*variable);
            }
        }
        variables.retain(|variable| !self.params.contains(variable));
        variables.sort_by_key(|variable| variable.id);
        variables.dedup();
        variables
    }

    /// The indices of the objects that it names.
    pub fn objects(&self) -> BTreeSet<usize> {
        let named = self.exprs().into_iter().filter_map(|expr| match expr {
            Expr::Object(index, _) => Some(*index),
            _ => None,
        });
        named.collect()
    }
}

impl From<Variable> for Expr {
    fn from(variable: Variable) -> Expr {
        Expr::Read(variable)
    }
}

impl Expr {
    pub fn apply<const N: usize>(op: Op, ty: Type, operands: [Expr; N]) -> Expr {
        Expr::Apply(op, ty, Flags::empty(), operands.into())
    }

    pub fn int(ty: Type, value: i64) -> Expr {
        Expr::Const(ty, ty.wrap(value as u64))
    }

    pub fn query(query: Query, ty: Type) -> Expr {
        Expr::apply(Op::Query(query), Type::I64, []).resize(CastOp::ZExt, ty)
    }

    pub fn select(condition: Expr, yes: Expr, no: Expr) -> Expr {
        Expr::apply(Op::Select, yes.ty(), [condition, yes, no])
    }

    pub fn ty(&self) -> Type {
        match self {
            Expr::Const(ty, _) | Expr::Apply(_, ty, ..) => *ty,
            Expr::Read(variable) => variable.ty,
            Expr::Object(..) => Type::PTR,
        }
    }

    /// Where a pointer points.
    pub fn space(&self) -> Space {
        match self {
            Expr::Object(_, space) => *space,
            Expr::Read(variable) => variable.space,
            Expr::Apply(Op::Select, .., operands) => operands[1].space(),
            Expr::Apply(Op::Offset(_), .., operands) => operands[0].space(),
            _ => Space::Global,
        }
    }

    pub fn operands(&self) -> &[Expr] {
        match self {
            Expr::Apply(.., operands) => operands,
            _ => &[],
        }
    }

    pub fn with_flags(mut self, added: Flags) -> Expr {
        if let Expr::Apply(_, _, flags, _) = &mut self {
            *flags |= added;
        }
        self
    }

    pub fn binary(self, op: BinaryOp, other: Expr) -> Expr {
        Expr::apply(Op::Binary(op), self.ty(), [self, other])
    }

    pub fn binary_imm(self, op: BinaryOp, value: i64) -> Expr {
        let other = Expr::int(self.ty(), value);
        self.binary(op, other)
    }

    pub fn compare(self, test: IntCmp, other: Expr) -> Expr {
        Expr::apply(Op::IntCmp(test), Type::I1, [self, other])
    }

    pub fn compare_imm(self, test: IntCmp, value: i64) -> Expr {
        let other = Expr::int(self.ty(), value);
        self.compare(test, other)
    }

    pub fn cast(self, op: CastOp, to: Type) -> Expr {
        Expr::apply(Op::Cast(op), to, [self])
    }

    /// Truncates an integer, or widens it by `extension`, or leaves it as it is.
    pub fn resize(self, extension: CastOp, to: Type) -> Expr {
        match self.ty().bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.cast(extension, to),
            std::cmp::Ordering::Equal => self,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, to),
        }
    }

    /// The address of an element. The index is widened with its sign.
    pub fn element(self, ty: Type, index: Expr) -> Expr {
        let index = index.resize(CastOp::SExt, Type::I64);
        Expr::apply(Op::Offset(ty.bytes().into()), Type::PTR, [self, index])
    }

    pub fn access(&self, ty: Type) -> Access {
        Access::plain(self.space(), ty.bytes())
    }

    pub fn load(self, ty: Type) -> Expr {
        Expr::apply(Op::Load(self.access(ty)), ty, [self])
    }

    pub fn store(self, value: Expr) -> Stmt {
        Stmt::Do(Expr::apply(Op::Store(self.access(value.ty())), Type::VOID, [self, value]))
    }
}
