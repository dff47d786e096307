//! The operations, and what each one means.
//!
//! Arithmetic works lane by lane on vectors and never traps. Where a result is called
//! *unspecified* it is some ordinary value, not a poison that spreads.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::image::ImageOp;
use crate::{FuncId, Global, Product, Slot, Type, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// These bits in every lane, zero-extended for `i128`. Constants belong to no block.
    Const(u64),
    /// A vector constant, lane by lane.
    ConstLanes(Arc<[u64]>),
    /// A constant whose value does not matter.
    Undef,
    /// A parameter of a block. Those of the entry block are the function's.
    Param,

    Unary(UnaryOp),
    Binary(BinaryOp),
    Ternary(TernaryOp),
    IntCmp(IntCmp),
    FloatCmp(FloatCmp),
    Cast(CastOp),
    /// `(condition, if_true, if_false)`. A scalar condition may choose between vectors.
    Select,
    /// `(pointer, index: i64)`: the pointer moved by `index` times this many bytes. A scalar
    /// pointer or index may be paired with a vector.
    Offset(i64),
    /// A pure function of SLEEF, by its scalar name such as `Sleef_tanf_u10`, lane by lane.
    Math(Arc<str>),

    /// The address of a private object.
    SlotAddr(Slot),
    /// The address of a program variable or of a variable in local memory.
    GlobalAddr(Global),
    /// `(pointer)`: whether it points into local or private memory.
    IsIn(Space),
    /// `(pointer)` or `(pointer, mask)`. A vector type reads consecutive lanes, or gathers if
    /// the pointer is a vector too. Lanes that are off touch no memory and read as unspecified.
    Load(Access),
    /// `(pointer, value)` or `(pointer, value, mask)`. A scatter writes its lanes in order.
    Store(Access),
    /// `(pointer, operand)`, giving the old value. Always scalar.
    Atomic(AtomicOp, Access),
    /// `(pointer, expected, new)` on integers or pointers, giving the old value. Always scalar.
    CompareExchange(Access),
    /// Orders memory among threads. `Relaxed` only stops the compiler from moving accesses.
    Fence(Ordering),
    /// `(pointer)`: a hint that it will be read soon. Any address is allowed.
    Prefetch,
    /// `(to, from, bytes: i64)`. The ranges may overlap.
    MemCopy,
    /// `(to, byte: i8, bytes: i64)`.
    MemFill,
    /// `(image, operands...)`. The pass `expand-images` replaces it.
    Image(ImageOp),
    Call(FuncId),
    /// Calls a C function that the runtime provides.
    CallHost(Arc<str>),

    /// An id, a size or another implicit argument.
    Query(Query),
    /// Waits for every work-item of the group that has not returned. The program promises that
    /// they all wait at this very barrier.
    Barrier,
    /// `(number: i32, count: i32)`: arrives at one of the group's `abi::NUMBERED_BARRIERS`, as in
    /// PTX. Once all lanes of a warp that have not returned have come, the warp counts as a whole
    /// warp's worth of work-items. The barrier opens when `count` have arrived, from whichever
    /// instruction; a count of zero stands for all that have not returned.
    NumberedBarrier(Arrival),
    /// Lets other work-items run before this one goes on. Only the passes make it.
    Yield,
    /// `(members: i32, operands...)`: an operation among the lanes of a warp. The lanes that
    /// take part are those that meet here and that the asking lane names in `members`.
    Warp(WarpOp, Meeting),

    /// Reads a variable. Variables stand in for SSA values while a pass edits control flow.
    Get(Var),
    /// `(value)`: writes a variable.
    Set(Var),
    /// `(condition)`: the same for a whole gang, and true only if the condition holds for all of
    /// its active work-items. It may be false regardless, so it only ever selects a fast path.
    Surely,

    /// `(scalar)` in every lane.
    Splat,
    /// `(vector, lane: i32)`.
    Extract,
    /// `(a, b)` of one type, scalar or vector: the listed lanes of `a` followed by `b`.
    Shuffle(Arc<[u32]>),
    /// `(vector, lanes: i32 vector)` of equal, power-of-two length; indices wrap around.
    Permute,
    /// `(vector)`: all lanes combined, in any order.
    Reduce(BinaryOp),
    /// `(mask)`, scalar or of at most 64 lanes, as the low bits of an `i64`.
    MaskBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    /// Wraps for the least integer.
    Abs,
    PopCount,
    /// Gives the width for zero, as `TrailingZeros` does.
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
    FNeg,
    FAbs,
    Sqrt,
    /// `1 / sqrt(x)` within 2 ulp, with the right special cases.
    Rsqrt,
    Floor,
    Ceil,
    FTrunc,
    RoundEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// In all four divisions a zero divisor acts as one, and overflow wraps.
    UDiv,
    SDiv,
    URem,
    SRem,
    /// On `i1`, `And` and `Or` do not use their second operand where the first settles the result.
    And,
    Or,
    Xor,
    /// A shift by the width or more is unspecified.
    Shl,
    LShr,
    AShr,
    UMin,
    UMax,
    SMin,
    SMax,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
    FAdd,
    FSub,
    FMul,
    FDiv,
    /// `FMin` and `FMax` ignore one NaN operand.
    FMin,
    FMax,
    CopySign,
    /// `a * 2^b`, rounded once. It is unspecified unless both are NaNs, or `a` is between 1/4 and
    /// 4, and `b` is whole and at most one and a half times the exponent's bias in magnitude.
    Scale,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax | FAdd | FMul)
    }

    pub fn is_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, UDiv | SDiv | URem | SRem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TernaryOp {
    /// `a * b + c`, rounded once.
    Fma,
    /// `a * b + c`, rounded once or twice.
    MulAdd,
    /// `(high, low, amount)`: the high half of the pair shifted left, by `amount` modulo the width.
    FunnelLeft,
    FunnelRight,
}

/// Compares integers or pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum IntCmp {
    Eq,
    Ne,
    ULt,
    ULe,
    UGt,
    UGe,
    SLt,
    SLe,
    SGt,
    SGe,
}

impl IntCmp {
    /// The test that holds exactly when this one does not.
    pub fn negated(self) -> IntCmp {
        use IntCmp::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            ULt => UGe,
            ULe => UGt,
            UGt => ULe,
            UGe => ULt,
            SLt => SGe,
            SLe => SGt,
            SGt => SLe,
            SGe => SLt,
        }
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> IntCmp {
        use IntCmp::*;
        match self {
            Eq | Ne => self,
            ULt => UGt,
            ULe => UGe,
            UGt => ULt,
            UGe => ULe,
            SLt => SGt,
            SLe => SGe,
            SGt => SLt,
            SGe => SLe,
        }
    }

    /// The same test on unsigned numbers.
    pub fn unsigned(self) -> IntCmp {
        use IntCmp::*;
        match self {
            SLt => ULt,
            SLe => ULe,
            SGt => UGt,
            SGe => UGe,
            _ => self,
        }
    }

    pub fn is_signed(self) -> bool {
        use IntCmp::*;
        matches!(self, SLt | SLe | SGt | SGe)
    }
}

/// Tests that start with `O` fail on a NaN; those with `U` pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatCmp {
    OEq,
    ONe,
    OLt,
    OLe,
    OGt,
    OGe,
    Ordered,
    UEq,
    UNe,
    ULt,
    ULe,
    UGt,
    UGe,
    Unordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    /// Rounds toward zero; out of range is unspecified.
    FloatToSigned,
    FloatToUnsigned,
    /// Rounds toward zero and clamps; NaN gives zero.
    FloatToSignedSat,
    FloatToUnsignedSat,
    SignedToFloat,
    UnsignedToFloat,
    /// To a wider or narrower float.
    FloatResize,
    /// Between types of the same total size, pointers and `i64` included.
    Bitcast,
}

/// Where a pointer is known to point. All spaces share one range of addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Generic,
    Global,
    /// Memory that does not change during a launch.
    Constant,
    Local,
    Private,
}

impl Space {
    /// Whether a store in one of the two could change what is read in the other.
    pub fn may_meet(self, other: Space) -> bool {
        match (self, other) {
            (Space::Constant, _) | (_, Space::Constant) => false,
            (Space::Generic, _) | (_, Space::Generic) => true,
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub space: Space,
    pub align: u32,
    pub volatile: bool,
    /// Set for atomic accesses, which are scalar.
    pub ordering: Option<Ordering>,
}

impl Access {
    /// No thread sees a volatile or atomic scalar half written, if it is aligned to its size. That
    /// holds up to this many bytes, which is every type.
    pub const WIDEST_WHOLE: u32 = 16;

    pub const fn plain(space: Space, align: u32) -> Access {
        Access { space, align, volatile: false, ordering: None }
    }

    pub const fn is_plain(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AtomicOp {
    Exchange,
    /// `old op operand`: add, sub, and, or, xor, the minima and maxima, fadd and fsub.
    Apply(BinaryOp),
    /// `old >= operand ? 0 : old + 1`, unsigned.
    WrappingIncrement,
    /// `old == 0 || old > operand ? operand : old - 1`, unsigned.
    WrappingDecrement,
}

/// An implicit argument. It is an `i64` or a pointer, as `Query::ty` says.
///
/// A warp is `warp_size` work-items with consecutive linear local ids, so lane and warp numbers
/// are arithmetic on `LocalLinearId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Query {
    LocalId(u8),
    LocalLinearId,
    GlobalId(u8),
    GroupId(u8),
    /// The size of this group, which is less than the enqueued size in a smaller last group.
    LocalSize(u8),
    EnqueuedLocalSize(u8),
    GlobalSize(u8),
    GlobalOffset(u8),
    GroupCount(u8),
    Dimensions,
    WarpSize,
    /// The bytes of local memory that the launch asked for.
    DynamicLocalSize,
    /// `(axis, extent)`: a work-item's place in the box that the group's loops walk. Only the
    /// passes make it.
    Position(u8, u16),
    /// A work-item's index within its gang. Only the passes make it.
    GangLane,
    /// What the runtime passes on to host functions.
    HostContext,
    /// The launch's `abi::Launch`. Only the passes make it.
    Launch,
    /// `abi::Launch::next_group_distance`. Only the passes make it.
    NextGroupDistance,
    /// The worker's memory for this group. Only the passes make it.
    GroupMemory,
    /// Where the dynamic local memory starts. Only the passes make it.
    DynamicLocalMemory,
}

impl Query {
    pub fn ty(self) -> Type {
        use Query::*;
        match self {
            HostContext | Launch | GroupMemory | DynamicLocalMemory => Type::PTR,
            _ => Type::I64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum WarpOp {
    /// `(members)`: only meets.
    Sync,
    /// `(members, value, lane: i32)`: that lane's value, modulo the warp size. It is unspecified
    /// if the lane does not take part.
    Shuffle,
    /// `(members, condition)`: an `i32` with a bit for each lane whose condition holds.
    Ballot,
    /// `(members, integer)`: an `i32` with a bit for each lane that holds the same value.
    Match,
    /// `(members, value)`: the values combined, in any order.
    Reduce(BinaryOp),
    /// `(members, first factor..., second factor..., sums...)`: the lane's sum of this index, with
    /// its terms added. It is unspecified unless 32 lanes take part. The operations for all of a
    /// product's sums follow one another, and the passes make them as one.
    Product(Product, u8),
}

/// How a work-item arrives at a numbered barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Arrival {
    /// Whether it stays until the barrier opens.
    pub waits: bool,
    /// Whether the program promises that a warp's lanes all arrive by this very instruction.
    pub aligned: bool,
}

/// Which lanes a warp operation waits for. Lanes that have returned are never waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Meeting {
    /// None: it acts on the lanes that happen to run together.
    Active,
    /// All, and the program promises that they reach this very operation together.
    Converged,
    /// Those in `members`, which may stand at another operation of the same kind.
    Named,
}

impl Op {
    pub fn is_constant(&self) -> bool {
        matches!(self, Op::Const(_) | Op::ConstLanes(_) | Op::Undef)
    }

    /// Whether the result depends on the operands and the work-item alone, so that the operation
    /// may be repeated, moved or dropped.
    pub fn is_pure(&self) -> bool {
        use Op::*;
        !self.has_effect()
            && !matches!(self, Param | Load(_) | Image(_) | Get(_) | Warp(..) | Surely)
    }

    /// Whether the operation must stay even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Load(access) => !access.is_plain(),
            Op::Warp(op, meeting) => *op == WarpOp::Sync || *meeting == Meeting::Named,
            Op::Store(_)
            | Op::Atomic(..)
            | Op::CompareExchange(_)
            | Op::Fence(_)
            | Op::Prefetch
            | Op::MemCopy
            | Op::MemFill
            | Op::Image(ImageOp::Write { .. })
            | Op::Call(_)
            | Op::CallHost(_)
            | Op::Barrier
            | Op::NumberedBarrier(_)
            | Op::Yield
            | Op::Set(_) => true,
            _ => false,
        }
    }

    pub fn is_barrier(&self) -> bool {
        matches!(self, Op::Barrier | Op::NumberedBarrier(_))
    }

    pub fn access(&self) -> Option<Access> {
        match self {
            Op::Load(access)
            | Op::Store(access)
            | Op::Atomic(_, access)
            | Op::CompareExchange(access) => Some(*access),
            _ => None,
        }
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Op::Load(access)
            | Op::Store(access)
            | Op::Atomic(_, access)
            | Op::CompareExchange(access) => Some(access),
            _ => None,
        }
    }
}
