//! The functions that a program may call without defining them.

use heddle_ir::image::ImageOp;
use heddle_ir::{
    self as ir, Arrival, BinaryOp, Meeting, Ordering, PerDimension, Query, Space, WarpOp,
};

use crate::pairs;
use crate::raw::{TypeKind, Value};

/// What a call means: one of Heddle's own primitives, an intrinsic of NVPTX, or SLEEF's math.
#[derive(Clone, Copy)]
pub enum Known {
    Query(Query),
    /// Takes the dimension as an operand.
    QueryByDimension(PerDimension),
    Lane,
    Barrier,
    /// Takes the barrier's number, and perhaps a count.
    NumberedBarrier(Arrival),
    /// Takes the same and a vote, waits, and tallies the votes of all who came.
    VotingBarrier(Arrival, Tally),
    Fence(Ordering),
    Stop,
    IsIn(Space),
    Warp(WarpOp, Meeting),
    Product,
    Rsqrt,
    Scale,
    Image(ImageOp),
    ImageLevel,
    /// Turns an image or a sampler of OpenCL into a pointer, or a number into a sampler.
    Handle,
    Math,
    Host,
}

#[derive(Clone, Copy)]
pub enum Tally {
    Count,
    All,
    Any,
}

impl Known {
    pub fn of(function: Value) -> Option<Known> {
        if !function.is_declaration() {
            return None;
        }
        let name = function.name();
        if heddle_ir::Note::named(&name).is_some() {
            return Some(Known::Host);
        }
        if let Some(primitive) = ir::Primitive::named(&name) {
            return Some(own(primitive));
        }
        if name.starts_with("__heddle_handle.") || name == "__translate_sampler_initializer" {
            return Some(Known::Handle);
        }
        if let Some(name) = name.strip_prefix("llvm.nvvm.") {
            return nvvm(name);
        }
        let is_math = name.starts_with("Sleef_") && takes_only_floats(function);
        let is_trap = matches!(name.as_str(), "llvm.trap" | "llvm.debugtrap" | "llvm.ubsantrap");
        is_math.then_some(Known::Math).or(is_trap.then_some(Known::Stop))
    }

    /// Whether it involves other work-items.
    pub fn meets(self) -> bool {
        self.is_barrier() || matches!(self, Known::Warp(..) | Known::Product)
    }

    pub fn is_barrier(self) -> bool {
        use Known::*;
        matches!(self, Barrier | NumberedBarrier(_) | VotingBarrier(..))
    }

    pub fn is_pure(self) -> bool {
        use Known::*;
        matches!(self, Query(_) | QueryByDimension(..) | Lane | IsIn(_) | Rsqrt | Scale | Math)
            || matches!(self, Image(ImageOp::Field(_)) | ImageLevel | Handle)
    }
}

fn takes_only_floats(function: Value) -> bool {
    let (ty, params) = (function.value_type().result(), function.value_type().params());
    matches!(ty.kind(), TypeKind::LLVMFloatTypeKind | TypeKind::LLVMDoubleTypeKind)
        && params.iter().all(|&param| param == ty)
}

fn own(primitive: ir::Primitive) -> Known {
    use ir::Primitive::*;
    match primitive {
        PerDimension(query) => Known::QueryByDimension(query),
        LocalLinearId => Known::Query(Query::LocalLinearId),
        Dimensions => Known::Query(Query::Dimensions),
        WarpSize => Known::Query(Query::WarpSize),
        DynamicLocalSize => Known::Query(Query::DynamicLocalSize),
        HostContext => Known::Query(Query::HostContext),
        Barrier => Known::Barrier,
        Stop => Known::Stop,
        IsLocal => Known::IsIn(Space::Local),
        IsPrivate => Known::IsIn(Space::Private),
        Rsqrt => Known::Rsqrt,
        Scale(_) => Known::Scale,
        Warp(op, meeting, _) => Known::Warp(op, meeting),
        Product(_) => Known::Product,
        Image(op) => Known::Image(op),
        ImageLevel => Known::ImageLevel,
        Host(_) => Known::Host,
    }
}

/// The names that operations have in `llvm.vector.reduce`.
const REDUCTIONS: &[(BinaryOp, &str)] = &[
    (BinaryOp::Add, "add"),
    (BinaryOp::Mul, "mul"),
    (BinaryOp::And, "and"),
    (BinaryOp::Or, "or"),
    (BinaryOp::Xor, "xor"),
    (BinaryOp::UMin, "umin"),
    (BinaryOp::UMax, "umax"),
    (BinaryOp::SMin, "smin"),
    (BinaryOp::SMax, "smax"),
    (BinaryOp::FAdd, "fadd"),
    (BinaryOp::FMul, "fmul"),
    (BinaryOp::FMin, "fmin"),
    (BinaryOp::FMax, "fmax"),
];

pub fn reduction(name: &str) -> Option<BinaryOp> {
    pairs::ours(REDUCTIONS, name)
}

pub fn reduction_name(op: BinaryOp) -> Option<&'static str> {
    pairs::theirs(REDUCTIONS, &op)
}

/// Such as `sync.aligned.all` or `red.popc.count`.
fn nvvm_barrier(name: &str) -> Option<Known> {
    let words: Vec<&str> = name.split('.').collect();
    let arrival = Arrival { waits: words[0] != "arrive", aligned: words.contains(&"aligned") };
    Some(match words[..] {
        ["sync" | "arrive", ..] => Known::NumberedBarrier(arrival),
        ["red", "popc", ..] => Known::VotingBarrier(arrival, Tally::Count),
        ["red", "and", ..] => Known::VotingBarrier(arrival, Tally::All),
        ["red", "or", ..] => Known::VotingBarrier(arrival, Tally::Any),
        _ => return None,
    })
}

fn nvvm(name: &str) -> Option<Known> {
    if let Some(name) = name.strip_prefix("barrier.cta.") {
        return nvvm_barrier(name);
    }
    let Some(register) = name.strip_prefix("read.ptx.sreg.") else {
        return match name {
            // One thread runs a whole block, so its stores need not be drained.
            "membar.cta" => Some(Known::Fence(Ordering::AcquireRelease)),
            "membar.gl" | "membar.sys" => Some(Known::Fence(Ordering::Sequential)),
            "exit" => Some(Known::Stop),
            _ => None,
        };
    };
    let (register, axis) = register.split_once('.').unwrap_or((register, "x"));
    let dimension = ["x", "y", "z"].iter().position(|&found| found == axis)? as u8;
    Some(match register {
        "tid" => Known::Query(Query::LocalId(dimension)),
        "ntid" => Known::Query(Query::EnqueuedLocalSize(dimension)),
        "ctaid" => Known::Query(Query::GroupId(dimension)),
        "nctaid" => Known::Query(Query::GroupCount(dimension)),
        "warpsize" => Known::Query(Query::WarpSize),
        "laneid" => Known::Lane,
        _ => return None,
    })
}
