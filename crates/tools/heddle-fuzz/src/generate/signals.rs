//! Words that start as zero, and the atomic accesses and fences by which work-items use them.

use heddle_ir::BinaryOp::*;
use heddle_ir::{Access, AtomicOp, IntCmp, Op, Ordering, Query, Type};

use super::Generator;
use crate::tree::{Expr, Stmt};

pub fn word(value: i64) -> Expr {
    Expr::int(Type::I32, value)
}

/// The word that lies `index` words after `words`.
pub fn nth(words: &Expr, index: i64) -> Expr {
    words.clone().element(Type::I32, word(index))
}

fn atomic_access(place: &Expr, ty: Type, ordering: Ordering) -> Access {
    Access { ordering: Some(ordering), ..place.access(ty) }
}

pub fn update(op: AtomicOp, place: Expr, operand: Expr) -> Expr {
    let access = atomic_access(&place, operand.ty(), Ordering::Relaxed);
    Expr::apply(Op::Atomic(op, access), operand.ty(), [place, operand])
}

pub fn fetch_add(place: Expr, amount: Expr) -> Expr {
    update(AtomicOp::Apply(Add), place, amount)
}

pub fn compare_exchange(place: Expr, expected: Expr, new: Expr) -> Expr {
    let access = atomic_access(&place, new.ty(), Ordering::Relaxed);
    Expr::apply(Op::CompareExchange(access), new.ty(), [place, expected, new])
}

fn fence(ordering: Ordering) -> Stmt {
    Stmt::Do(Expr::apply(Op::Fence(ordering), Type::VOID, []))
}

impl Generator {
    /// Words that all work-items of the launch share.
    pub(super) fn launch_words(&mut self, count: i64) -> Expr {
        let start = self.output_bytes as usize / 4;
        self.zeroed.push(start..start + count as usize);
        self.reserve_output(Type::I32, count)
    }

    /// Words of which each group has its own.
    pub(super) fn group_words(&mut self, count: i64) -> Expr {
        if self.in_kernel && self.one_in(2) {
            return self.local_words(count);
        }
        let start = self.group_linear_id(Type::I32).binary_imm(Mul, count);
        self.launch_words(self.groups() * count).element(Type::I32, start)
    }

    /// Words in local memory, whose last values are no part of the result.
    pub(super) fn local_words(&mut self, count: i64) -> Expr {
        let (words, counter) = (self.local_array(Type::I32, count), self.temporary(Type::I32));
        let step = self.volume(Query::LocalSize, Type::I32);
        let range = [self.local_linear_id(Type::I32), word(count), step];
        let clear = words.clone().element(Type::I32, counter.into()).store(word(0));
        let clearing = self.simple_loop(counter, range, vec![clear]);
        self.prologue.extend(clearing);
        words
    }

    /// Words of which each warp has its own.
    pub(super) fn warp_words(&mut self, count: i64) -> Expr {
        let start = self.warp().binary_imm(Mul, count);
        self.group_words(self.warps() * count).element(Type::I32, start)
    }

    /// Words of which each work-item has its own.
    pub(super) fn item_words(&mut self, count: i64) -> Expr {
        let start = self.global_linear_id(Type::I32).binary_imm(Mul, count);
        self.launch_words(self.work_items() * count).element(Type::I32, start)
    }

    pub(super) fn acquire(&mut self) -> Stmt {
        fence(self.pick(&[Ordering::Acquire, Ordering::AcquireRelease, Ordering::Sequential]))
    }

    pub(super) fn release(&mut self) -> Stmt {
        fence(self.pick(&[Ordering::Release, Ordering::AcquireRelease, Ordering::Sequential]))
    }

    /// Reads a word that others may be writing.
    pub(super) fn peek(&mut self, place: Expr) -> Expr {
        let access = match self.rng.u32(0..7) {
            0 | 1 => return update(AtomicOp::Apply(self.pick(&[Add, Or])), place, word(0)),
            2 => return compare_exchange(place, word(0), word(0)),
            3 | 4 if self.is_like_cuda() => {
                let ordering = self.one_in(3).then_some(Ordering::Relaxed);
                Access { volatile: true, ordering, ..place.access(Type::I32) }
            }
            _ => {
                let ordering = self.pick(&[Ordering::Relaxed, Ordering::Acquire]);
                atomic_access(&place, Type::I32, ordering)
            }
        };
        Expr::apply(Op::Load(access), Type::I32, [place])
    }

    /// Writes a word that others may be reading, after all earlier accesses.
    pub(super) fn publish(&mut self, place: Expr, value: Expr) -> Vec<Stmt> {
        let store =
            |access| Expr::apply(Op::Store(access), Type::VOID, [place.clone(), value.clone()]);
        let write = match self.rng.u32(0..5) {
            0 => return vec![Stmt::Do(store(atomic_access(&place, Type::I32, Ordering::Release)))],
            1 => store(atomic_access(&place, Type::I32, Ordering::Relaxed)),
            2 if self.is_like_cuda() => store(Access { volatile: true, ..place.access(Type::I32) }),
            _ => update(AtomicOp::Exchange, place, value),
        };
        vec![self.release(), Stmt::Do(write)]
    }

    /// Holds for a few work-items of each group, near each other or far apart. When all of a large
    /// group spin, a kernel is slow to interpret and shows nothing more.
    pub(super) fn is_among_few(&mut self) -> Expr {
        let (id, count) = (self.local_linear_id(Type::I32), self.rng.i64(2..6));
        if self.one_in(3) {
            let first = self.rng.i64(0..self.group_size());
            return id.binary_imm(Sub, first).compare_imm(IntCmp::ULt, count);
        }
        let stride = (self.group_size() / count).max(1);
        id.binary_imm(URem, stride).compare_imm(IntCmp::Eq, self.rng.i64(0..stride))
    }
}
