//! The `__heddle_*` functions, which bitcode calls without defining them.
//!
//! CUDA's headers, the built-in library and inline PTX are made of these, and the importer turns
//! each call into operations. Stored programs hold such calls, so no name or type ever changes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::image::ImageOp;
use crate::{BinaryOp, Factor, Meeting, Product, Query, Signature, Type, WarpOp};

/// Starts the name of a variable that stands for a PTX register, of which each thread has its own.
pub const REGISTER_PREFIX: &str = "__heddle_register.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Takes the dimension as an operand.
    PerDimension(PerDimension),
    LocalLinearId,
    Dimensions,
    WarpSize,
    DynamicLocalSize,
    HostContext,
    Barrier,
    /// Ends the work-item.
    Stop,
    IsLocal,
    IsPrivate,
    Rsqrt,
    Scale(Type),
    /// With the type of the values that the lanes bring: `VOID` for a sync, `I1` for a ballot.
    Warp(WarpOp, Meeting, Type),
    /// `(first: i64, second: i64, factor, factor, sums)` on vectors of this float, giving the new
    /// sums. The constants are the `Factor`s, and tell how many lanes of each vector are used. It
    /// waits for the whole warp.
    Product(Type),
    Image(ImageOp),
    /// `(image, level: i32)`: that level of a mipmap, which must have it.
    ImageLevel,
    Host(HostFunction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerDimension {
    LocalId,
    GlobalId,
    GroupId,
    GlobalOffset,
    LocalSize,
    EnqueuedLocalSize,
    GlobalSize,
    GroupCount,
}

/// A C function that the runtime provides. All but Bessel's take the host context first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostFunction {
    Printf,
    BesselJ,
    BesselY,
    Assert,
    Trap,
    Malloc,
    Free,
    Clock,
    GridIsValid,
    GridSync,
    /// Fails the launch, for a call through a pointer that names no function of its type.
    WildCall,
}

impl Primitive {
    pub fn all() -> Vec<Primitive> {
        use Primitive::*;
        let mut all = vec![LocalLinearId, Dimensions, WarpSize, DynamicLocalSize, HostContext];
        all.extend([Barrier, Stop, IsLocal, IsPrivate, Rsqrt, ImageLevel]);
        all.extend(ImageOp::all().iter().copied().map(Image));
        all.extend([Type::F32, Type::F64].map(Scale));
        all.extend([Type::F32, Type::F64].map(Product));
        all.extend(self::PerDimension::ALL.map(PerDimension));
        all.extend(HostFunction::ALL.map(Host));
        for meeting in [Meeting::Active, Meeting::Converged, Meeting::Named] {
            all.extend(warp_operations().into_iter().map(|(op, ty)| Warp(op, meeting, ty)));
        }
        all
    }

    pub fn named(symbol: &str) -> Option<Primitive> {
        static BY_SYMBOL: LazyLock<FxHashMap<String, Primitive>> =
            LazyLock::new(|| Primitive::all().into_iter().map(|it| (it.symbol(), it)).collect());
        BY_SYMBOL.get(symbol).copied()
    }

    pub fn symbol(self) -> String {
        let name = match self {
            Primitive::PerDimension(query) => query.name(),
            Primitive::LocalLinearId => "local_linear_id",
            Primitive::Dimensions => "dimensions",
            Primitive::WarpSize => "warp_size",
            Primitive::DynamicLocalSize => "dynamic_local_size",
            Primitive::HostContext => "host_context",
            Primitive::Barrier => "barrier",
            Primitive::Stop => "stop",
            Primitive::IsLocal => "is_local",
            Primitive::IsPrivate => "is_private",
            Primitive::Rsqrt => "rsqrt_f32",
            Primitive::Scale(ty) => &format!("scale_{ty}"),
            Primitive::Warp(op, meeting, ty) => &warp_name(op, meeting, ty),
            Primitive::Product(ty) => &format!("warp_product_{ty}"),
            Primitive::Image(op) => &format!("image_{op}"),
            Primitive::ImageLevel => "image_level",
            Primitive::Host(function) => return function.symbol().into(),
        };
        format!("__heddle_{name}")
    }

    pub fn signature(self) -> Signature {
        use Primitive::*;
        let (result, params): (Type, &[Type]) = match self {
            PerDimension(_) => (Type::I64, &[Type::I32]),
            LocalLinearId | Dimensions | WarpSize | DynamicLocalSize => (Type::I64, &[]),
            HostContext => (Type::PTR, &[]),
            Barrier | Stop => (Type::VOID, &[]),
            IsLocal | IsPrivate => (Type::I1, &[Type::PTR]),
            Rsqrt => (Type::F32, &[Type::F32]),
            Scale(ty) => (ty, &[ty, ty]),
            Warp(WarpOp::Sync, ..) => (Type::VOID, &[Type::I32]),
            Warp(WarpOp::Shuffle, _, ty) => (ty, &[Type::I32, ty, Type::I32]),
            Warp(WarpOp::Ballot | WarpOp::Match, _, ty) => (Type::I32, &[Type::I32, ty]),
            Warp(WarpOp::Reduce(_), _, ty) => (ty, &[Type::I32, ty]),
            Product(ty) | Warp(WarpOp::Product(..), _, ty) => return product_signature(ty),
            Image(op) => return op.signature(),
            ImageLevel => (Type::PTR, &[Type::PTR, Type::I32]),
            Host(function) => function.types(),
        };
        Signature { result, params: params.into() }
    }
}

fn product_signature(ty: Type) -> Signature {
    let (factor, sums) = (ty.with_lanes(Factor::MOST_ELEMENTS), ty.with_lanes(Product::MOST_SUMS));
    Signature { result: sums, params: vec![Type::I64, Type::I64, factor, factor, sums] }
}

fn warp_operations() -> Vec<(WarpOp, Type)> {
    use BinaryOp::*;
    let mut all = vec![(WarpOp::Sync, Type::VOID), (WarpOp::Ballot, Type::I1)];
    for ty in [Type::I32, Type::I64] {
        all.extend([(WarpOp::Shuffle, ty), (WarpOp::Match, ty)]);
        all.extend(
            [Add, Mul, And, Or, Xor, UMin, UMax, SMin, SMax].map(|op| (WarpOp::Reduce(op), ty)),
        );
    }
    for ty in [Type::F32, Type::F64] {
        all.push((WarpOp::Shuffle, ty));
        all.extend([FAdd, FMul, FMin, FMax].map(|op| (WarpOp::Reduce(op), ty)));
    }
    all
}

fn warp_name(op: WarpOp, meeting: Meeting, ty: Type) -> String {
    match op {
        WarpOp::Sync => format!("warp_sync_{meeting}"),
        WarpOp::Ballot => format!("warp_ballot_{meeting}"),
        WarpOp::Shuffle => format!("warp_shuffle_{meeting}_{ty}"),
        WarpOp::Match => format!("warp_match_{meeting}_{ty}"),
        WarpOp::Reduce(op) => format!("warp_reduce_{op}_{meeting}_{ty}"),
        WarpOp::Product(..) => format!("warp_product_{ty}"),
    }
}

impl PerDimension {
    const ALL: [PerDimension; 8] = {
        use PerDimension::*;
        [
            LocalId,
            GlobalId,
            GroupId,
            GlobalOffset,
            LocalSize,
            EnqueuedLocalSize,
            GlobalSize,
            GroupCount,
        ]
    };

    fn name(self) -> &'static str {
        match self {
            PerDimension::LocalId => "local_id",
            PerDimension::GlobalId => "global_id",
            PerDimension::GroupId => "group_id",
            PerDimension::GlobalOffset => "global_offset",
            PerDimension::LocalSize => "local_size",
            PerDimension::EnqueuedLocalSize => "enqueued_local_size",
            PerDimension::GlobalSize => "global_size",
            PerDimension::GroupCount => "group_count",
        }
    }

    pub fn query(self, dimension: u8) -> Query {
        match self {
            PerDimension::LocalId => Query::LocalId(dimension),
            PerDimension::GlobalId => Query::GlobalId(dimension),
            PerDimension::GroupId => Query::GroupId(dimension),
            PerDimension::GlobalOffset => Query::GlobalOffset(dimension),
            PerDimension::LocalSize => Query::LocalSize(dimension),
            PerDimension::EnqueuedLocalSize => Query::EnqueuedLocalSize(dimension),
            PerDimension::GlobalSize => Query::GlobalSize(dimension),
            PerDimension::GroupCount => Query::GroupCount(dimension),
        }
    }

    /// The answer for a dimension past the third.
    pub fn beyond(self) -> i64 {
        use PerDimension::*;
        match self {
            LocalId | GlobalId | GroupId | GlobalOffset => 0,
            LocalSize | EnqueuedLocalSize | GlobalSize | GroupCount => 1,
        }
    }
}

impl HostFunction {
    const ALL: [HostFunction; 11] = {
        use HostFunction::*;
        [
            Printf,
            BesselJ,
            BesselY,
            Assert,
            Trap,
            Malloc,
            Free,
            Clock,
            GridIsValid,
            GridSync,
            WildCall,
        ]
    };

    /// The name that `Op::CallHost` gives, and by which the runtime provides it.
    pub const fn symbol(self) -> &'static str {
        match self {
            HostFunction::Printf => "__heddle_host_printf",
            HostFunction::BesselJ => "__heddle_host_bessel_j",
            HostFunction::BesselY => "__heddle_host_bessel_y",
            HostFunction::Assert => "__heddle_host_assert",
            HostFunction::Trap => "__heddle_host_trap",
            HostFunction::Malloc => "__heddle_host_malloc",
            HostFunction::Free => "__heddle_host_free",
            HostFunction::Clock => "__heddle_host_clock",
            HostFunction::GridIsValid => "__heddle_host_grid_is_valid",
            HostFunction::GridSync => "__heddle_host_grid_sync",
            HostFunction::WildCall => "__heddle_host_wild_call",
        }
    }

    fn types(self) -> (Type, &'static [Type]) {
        const PTR: Type = Type::PTR;
        const I32: Type = Type::I32;
        match self {
            HostFunction::Printf => (I32, &[PTR; 4]),
            HostFunction::BesselJ | HostFunction::BesselY => (Type::F64, &[I32, Type::F64]),
            // The condition, file, line and function, and then the ids of the block and the thread.
            HostFunction::Assert => {
                (Type::VOID, &[PTR, PTR, PTR, I32, PTR, I32, I32, I32, I32, I32, I32])
            }
            HostFunction::Trap | HostFunction::GridSync => (Type::VOID, &[PTR]),
            HostFunction::Malloc => (PTR, &[PTR, Type::I64]),
            HostFunction::Free => (Type::VOID, &[PTR, PTR]),
            HostFunction::WildCall => (Type::VOID, &[PTR, Type::I64]),
            HostFunction::Clock => (Type::I64, &[PTR]),
            HostFunction::GridIsValid => (I32, &[PTR]),
        }
    }
}
