//! How enums, flags, types and constants are spelled.

use std::fmt;

use crate::{
    BinaryOp, CastOp, Flags, FloatCmp, IntCmp, Meeting, Ordering, ParamKind, Scalar, Space,
    TernaryOp, Type, UnaryOp,
};

pub trait Spelled: Sized {
    fn spelling(self) -> &'static str;
    fn from_spelling(word: &str) -> Option<Self>;
}

macro_rules! spellings {
    ($($kind:ident { $($variant:ident $word:literal),* })*) => {$(
        impl Spelled for $kind {
            fn spelling(self) -> &'static str {
                match self { $($kind::$variant => $word),* }
            }

            fn from_spelling(word: &str) -> Option<$kind> {
                match word { $($word => Some($kind::$variant),)* _ => None }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self.spelling())
            }
        }
    )*};
}

spellings! {
    Scalar {
        Void "void", I1 "i1", I8 "i8", I16 "i16", I32 "i32", I64 "i64", I128 "i128",
        F16 "f16", F32 "f32", F64 "f64", Ptr "ptr"
    }
    UnaryOp {
        Abs "abs", PopCount "popcount", LeadingZeros "clz", TrailingZeros "ctz",
        ByteSwap "byteswap", BitReverse "bitreverse", FNeg "fneg", FAbs "fabs", Sqrt "sqrt",
        Rsqrt "rsqrt", Floor "floor", Ceil "ceil", FTrunc "ftrunc", RoundEven "roundeven"
    }
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        And "and", Or "or", Xor "xor", Shl "shl", LShr "lshr", AShr "ashr",
        UMin "umin", UMax "umax", SMin "smin", SMax "smax",
        UAddSat "uadd_sat", SAddSat "sadd_sat", USubSat "usub_sat", SSubSat "ssub_sat",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FMin "fmin", FMax "fmax",
        CopySign "copysign", Scale "scale"
    }
    TernaryOp { Fma "fma", MulAdd "muladd", FunnelLeft "fshl", FunnelRight "fshr" }
    IntCmp {
        Eq "eq", Ne "ne", ULt "ult", ULe "ule", UGt "ugt", UGe "uge",
        SLt "slt", SLe "sle", SGt "sgt", SGe "sge"
    }
    FloatCmp {
        OEq "oeq", ONe "one", OLt "olt", OLe "ole", OGt "ogt", OGe "oge", Ordered "ord",
        UEq "ueq", UNe "une", ULt "ult", ULe "ule", UGt "ugt", UGe "uge", Unordered "uno"
    }
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FloatToSigned "fptosi", FloatToUnsigned "fptoui",
        FloatToSignedSat "fptosi_sat", FloatToUnsignedSat "fptoui_sat", SignedToFloat "sitofp",
        UnsignedToFloat "uitofp", FloatResize "fresize", Bitcast "bitcast"
    }
    Space {
        Generic "generic", Global "global", Constant "constant", Local "local", Private "private"
    }
    Ordering {
        Relaxed "relaxed", Acquire "acquire", Release "release", AcquireRelease "acq_rel",
        Sequential "seq_cst"
    }
    Meeting { Active "active", Converged "converged", Named "named" }
    ParamKind { Scalar "scalar", Bytes "bytes", Local "local" }
}

const FLAGS: [(Flags, &str); 14] = [
    (Flags::NO_SIGNED_WRAP, "nsw"),
    (Flags::NO_UNSIGNED_WRAP, "nuw"),
    (Flags::IN_BOUNDS, "inbounds"),
    (Flags::FAR_FROM_WRAP, "far_from_wrap"),
    (Flags::NO_NANS, "nnan"),
    (Flags::NO_INFINITIES, "ninf"),
    (Flags::NO_SIGNED_ZEROS, "nsz"),
    (Flags::RECIPROCAL, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::APPROXIMATE, "afn"),
    (Flags::REASSOCIATE, "reassoc"),
    (Flags::NO_ALIAS, "noalias"),
    (Flags::LIKELY, "likely"),
    (Flags::ISOLATED, "isolated"),
];

pub fn flag_words(flags: Flags) -> impl Iterator<Item = &'static str> {
    FLAGS.into_iter().filter(move |(flag, _)| flags.contains(*flag)).map(|(_, word)| word)
}

pub fn parse_flag(word: &str) -> Option<Flags> {
    FLAGS.into_iter().find(|(_, spelling)| *spelling == word).map(|(flag, _)| flag)
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lanes {
            1 => write!(f, "{}", self.scalar),
            lanes => write!(f, "{}x{lanes}", self.scalar),
        }
    }
}

pub fn parse_type(word: &str) -> Option<Type> {
    let (scalar, lanes) = word.split_once('x').unwrap_or((word, "1"));
    Some(Type::of(Scalar::from_spelling(scalar)?).with_lanes(lanes.parse().ok()?))
}

/// One lane of a constant. Whatever has no exact decimal form is given as its bits.
pub fn spell_lane(ty: Type, bits: u64) -> String {
    match ty.scalar {
        _ if ty.wrap(bits) != bits => format!("{bits:#x}"),
        Scalar::I1 => (bits != 0).to_string(),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => ty.signed(bits).to_string(),
        Scalar::F32 if f32::from_bits(bits as u32).is_finite() => {
            format!("{:?}", f32::from_bits(bits as u32))
        }
        Scalar::F64 if f64::from_bits(bits).is_finite() => format!("{:?}", f64::from_bits(bits)),
        _ => format!("{bits:#x}"),
    }
}

pub fn parse_lane(ty: Type, word: &str) -> Option<u64> {
    let fitting = |bits: u64| (ty.wrap(bits) == bits).then_some(bits);
    if let Some(digits) = word.strip_prefix("0x") {
        return fitting(u64::from_str_radix(digits, 16).ok()?);
    }
    match ty.scalar {
        Scalar::Void | Scalar::F16 => None,
        Scalar::I1 => word.parse::<bool>().ok().map(u64::from),
        Scalar::F32 => word.parse::<f32>().ok().map(|x| x.to_bits().into()),
        Scalar::F64 => word.parse::<f64>().ok().map(f64::to_bits),
        Scalar::I128 => word.parse().ok(),
        _ if word.starts_with('-') => {
            let number: i64 = word.parse().ok()?;
            (ty.signed(number as u64) == number).then_some(ty.wrap(number as u64))
        }
        _ => fitting(word.parse().ok()?),
    }
}
