//! What means the same in Heddle's IR and in LLVM's. The importer and the emitter read the tables
//! in opposite directions.

use heddle_ir::{AtomicOp, BinaryOp, Flags, FloatCmp, IntCmp, Op, Ordering, TernaryOp, UnaryOp};
use llvm_sys::LLVMAtomicOrdering::{self, *};
use llvm_sys::LLVMAtomicRMWBinOp::{self, *};
use llvm_sys::LLVMIntPredicate::{self, *};
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::LLVMRealPredicate::{self, *};

pub fn ours<A: Clone, B: PartialEq>(table: &[(A, B)], theirs: B) -> Option<A> {
    table.iter().find(|pair| pair.1 == theirs).map(|pair| pair.0.clone())
}

pub fn theirs<A: PartialEq, B: Copy>(table: &[(A, B)], ours: &A) -> Option<B> {
    table.iter().find(|pair| pair.0 == *ours).map(|pair| pair.1)
}

pub const OPCODES: &[(BinaryOp, LLVMOpcode)] = &[
    (BinaryOp::Add, LLVMAdd),
    (BinaryOp::Sub, LLVMSub),
    (BinaryOp::Mul, LLVMMul),
    (BinaryOp::UDiv, LLVMUDiv),
    (BinaryOp::SDiv, LLVMSDiv),
    (BinaryOp::URem, LLVMURem),
    (BinaryOp::SRem, LLVMSRem),
    (BinaryOp::And, LLVMAnd),
    (BinaryOp::Or, LLVMOr),
    (BinaryOp::Xor, LLVMXor),
    (BinaryOp::Shl, LLVMShl),
    (BinaryOp::LShr, LLVMLShr),
    (BinaryOp::AShr, LLVMAShr),
    (BinaryOp::FAdd, LLVMFAdd),
    (BinaryOp::FSub, LLVMFSub),
    (BinaryOp::FMul, LLVMFMul),
    (BinaryOp::FDiv, LLVMFDiv),
];

/// Where an operation is listed twice, the emitter uses the first name.
pub const INTRINSICS: &[(Op, &str)] = &[
    (Op::Unary(UnaryOp::Abs), "llvm.abs"),
    (Op::Unary(UnaryOp::PopCount), "llvm.ctpop"),
    (Op::Unary(UnaryOp::LeadingZeros), "llvm.ctlz"),
    (Op::Unary(UnaryOp::TrailingZeros), "llvm.cttz"),
    (Op::Unary(UnaryOp::ByteSwap), "llvm.bswap"),
    (Op::Unary(UnaryOp::BitReverse), "llvm.bitreverse"),
    (Op::Unary(UnaryOp::FAbs), "llvm.fabs"),
    (Op::Unary(UnaryOp::Sqrt), "llvm.sqrt"),
    (Op::Unary(UnaryOp::Floor), "llvm.floor"),
    (Op::Unary(UnaryOp::Ceil), "llvm.ceil"),
    (Op::Unary(UnaryOp::FTrunc), "llvm.trunc"),
    (Op::Unary(UnaryOp::RoundEven), "llvm.roundeven"),
    (Op::Unary(UnaryOp::RoundEven), "llvm.rint"),
    (Op::Unary(UnaryOp::RoundEven), "llvm.nearbyint"),
    (Op::Binary(BinaryOp::UMin), "llvm.umin"),
    (Op::Binary(BinaryOp::UMax), "llvm.umax"),
    (Op::Binary(BinaryOp::SMin), "llvm.smin"),
    (Op::Binary(BinaryOp::SMax), "llvm.smax"),
    (Op::Binary(BinaryOp::UAddSat), "llvm.uadd.sat"),
    (Op::Binary(BinaryOp::SAddSat), "llvm.sadd.sat"),
    (Op::Binary(BinaryOp::USubSat), "llvm.usub.sat"),
    (Op::Binary(BinaryOp::SSubSat), "llvm.ssub.sat"),
    (Op::Binary(BinaryOp::FMin), "llvm.minnum"),
    (Op::Binary(BinaryOp::FMin), "llvm.minimumnum"),
    (Op::Binary(BinaryOp::FMax), "llvm.maxnum"),
    (Op::Binary(BinaryOp::FMax), "llvm.maximumnum"),
    (Op::Binary(BinaryOp::CopySign), "llvm.copysign"),
    (Op::Ternary(TernaryOp::Fma), "llvm.fma"),
    (Op::Ternary(TernaryOp::MulAdd), "llvm.fmuladd"),
    (Op::Ternary(TernaryOp::FunnelLeft), "llvm.fshl"),
    (Op::Ternary(TernaryOp::FunnelRight), "llvm.fshr"),
];

pub const INT_TESTS: &[(IntCmp, LLVMIntPredicate)] = &[
    (IntCmp::Eq, LLVMIntEQ),
    (IntCmp::Ne, LLVMIntNE),
    (IntCmp::ULt, LLVMIntULT),
    (IntCmp::ULe, LLVMIntULE),
    (IntCmp::UGt, LLVMIntUGT),
    (IntCmp::UGe, LLVMIntUGE),
    (IntCmp::SLt, LLVMIntSLT),
    (IntCmp::SLe, LLVMIntSLE),
    (IntCmp::SGt, LLVMIntSGT),
    (IntCmp::SGe, LLVMIntSGE),
];

pub const FLOAT_TESTS: &[(FloatCmp, LLVMRealPredicate)] = &[
    (FloatCmp::OEq, LLVMRealOEQ),
    (FloatCmp::ONe, LLVMRealONE),
    (FloatCmp::OLt, LLVMRealOLT),
    (FloatCmp::OLe, LLVMRealOLE),
    (FloatCmp::OGt, LLVMRealOGT),
    (FloatCmp::OGe, LLVMRealOGE),
    (FloatCmp::Ordered, LLVMRealORD),
    (FloatCmp::UEq, LLVMRealUEQ),
    (FloatCmp::UNe, LLVMRealUNE),
    (FloatCmp::ULt, LLVMRealULT),
    (FloatCmp::ULe, LLVMRealULE),
    (FloatCmp::UGt, LLVMRealUGT),
    (FloatCmp::UGe, LLVMRealUGE),
    (FloatCmp::Unordered, LLVMRealUNO),
];

pub const ORDERINGS: &[(Ordering, LLVMAtomicOrdering)] = &[
    (Ordering::Relaxed, LLVMAtomicOrderingMonotonic),
    (Ordering::Relaxed, LLVMAtomicOrderingUnordered),
    (Ordering::Acquire, LLVMAtomicOrderingAcquire),
    (Ordering::Release, LLVMAtomicOrderingRelease),
    (Ordering::AcquireRelease, LLVMAtomicOrderingAcquireRelease),
    (Ordering::Sequential, LLVMAtomicOrderingSequentiallyConsistent),
];

pub const ATOMICS: &[(AtomicOp, LLVMAtomicRMWBinOp)] = &[
    (AtomicOp::Exchange, LLVMAtomicRMWBinOpXchg),
    (AtomicOp::Apply(BinaryOp::Add), LLVMAtomicRMWBinOpAdd),
    (AtomicOp::Apply(BinaryOp::Sub), LLVMAtomicRMWBinOpSub),
    (AtomicOp::Apply(BinaryOp::And), LLVMAtomicRMWBinOpAnd),
    (AtomicOp::Apply(BinaryOp::Or), LLVMAtomicRMWBinOpOr),
    (AtomicOp::Apply(BinaryOp::Xor), LLVMAtomicRMWBinOpXor),
    (AtomicOp::Apply(BinaryOp::UMin), LLVMAtomicRMWBinOpUMin),
    (AtomicOp::Apply(BinaryOp::UMax), LLVMAtomicRMWBinOpUMax),
    (AtomicOp::Apply(BinaryOp::SMin), LLVMAtomicRMWBinOpMin),
    (AtomicOp::Apply(BinaryOp::SMax), LLVMAtomicRMWBinOpMax),
    (AtomicOp::Apply(BinaryOp::FAdd), LLVMAtomicRMWBinOpFAdd),
    (AtomicOp::Apply(BinaryOp::FSub), LLVMAtomicRMWBinOpFSub),
    (AtomicOp::Apply(BinaryOp::FMin), LLVMAtomicRMWBinOpFMin),
    (AtomicOp::Apply(BinaryOp::FMax), LLVMAtomicRMWBinOpFMax),
    (AtomicOp::WrappingIncrement, LLVMAtomicRMWBinOpUIncWrap),
    (AtomicOp::WrappingDecrement, LLVMAtomicRMWBinOpUDecWrap),
];

const FAST_MATH: &[(Flags, u32)] = &[
    (Flags::REASSOCIATE, llvm_sys::LLVMFastMathAllowReassoc),
    (Flags::NO_NANS, llvm_sys::LLVMFastMathNoNaNs),
    (Flags::NO_INFINITIES, llvm_sys::LLVMFastMathNoInfs),
    (Flags::NO_SIGNED_ZEROS, llvm_sys::LLVMFastMathNoSignedZeros),
    (Flags::RECIPROCAL, llvm_sys::LLVMFastMathAllowReciprocal),
    (Flags::CONTRACT, llvm_sys::LLVMFastMathAllowContract),
    (Flags::APPROXIMATE, llvm_sys::LLVMFastMathApproxFunc),
];

pub fn our_flags(fast_math: u32) -> Flags {
    FAST_MATH.iter().filter(|pair| fast_math & pair.1 != 0).map(|pair| pair.0).collect()
}

pub fn fast_math(flags: Flags) -> u32 {
    FAST_MATH.iter().filter(|pair| flags.contains(pair.0)).map(|pair| pair.1).sum()
}
