//! Defines Heddle's primitives by PTX's own instructions and system calls, in LLVM's text form.

use heddle_ir::{BinaryOp, HostFunction, Meeting, PerDimension, Primitive, Type, WarpOp};

/// Only these need declarations, as LLVM's parser declares intrinsics by itself.
const SYSTEM_CALLS: &str = "\
    declare ptr @malloc(i64) nobuiltin\n\
    declare void @free(ptr) nobuiltin\n\
    declare void @__assertfail(ptr, ptr, i32, ptr, i64)\n";

/// Leaves out those for which the architecture has nothing.
pub fn definitions(used: impl Iterator<Item = Primitive>, architecture: u32) -> String {
    let define = |primitive: Primitive| {
        let (body, signature) = (body(primitive, architecture)?, primitive.signature());
        let params =
            signature.params.iter().zip(0..).map(|(&ty, at)| format!("{} %a{at}", llvm(ty)));
        let (params, result) = (Vec::from_iter(params).join(", "), llvm(signature.result));
        let value = if signature.result == Type::VOID { "" } else { "%result" };
        Some(format!(
            "define {result} @{}({params}) alwaysinline convergent nounwind {{\n\
             {body}\nret {result} {value}\n}}\n",
            primitive.symbol()
        ))
    };
    SYSTEM_CALLS.to_string() + &used.filter_map(define).collect::<String>()
}

fn llvm(ty: Type) -> String {
    match ty {
        Type::VOID => "void".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        _ => ty.to_string(),
    }
}

/// The arguments are `%a0`, `%a1` and so on.
fn body(primitive: Primitive, architecture: u32) -> Option<String> {
    use Primitive::*;
    Some(match primitive {
        PerDimension(query) => by_dimension(query)?,
        LocalLinearId => {
            let ids = [("x", "tid.x"), ("y", "tid.y"), ("z", "tid.z")];
            let sizes = [("width", "ntid.x"), ("height", "ntid.y")];
            ids.iter().chain(&sizes).map(|(name, it)| read(name, it)).collect::<String>()
                + "%rows = mul i32 %z, %height\n%row = add i32 %rows, %y\n\
                   %start = mul i32 %row, %width\n%word = add i32 %start, %x\n"
                + WIDEN
        }
        WarpSize => read("word", "warpsize") + WIDEN,
        DynamicLocalSize => read("word", "dynamic_smem_size") + WIDEN,
        Barrier => "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)".into(),
        Stop => "call void @llvm.nvvm.exit()".into(),
        IsLocal => "%result = call i1 @llvm.nvvm.isspacep.shared(ptr %a0)".into(),
        IsPrivate => "%result = call i1 @llvm.nvvm.isspacep.local(ptr %a0)".into(),
        Rsqrt => "%result = call float @llvm.nvvm.rsqrt.approx.f(float %a0)".into(),
        Warp(op, Meeting::Named, ty) => warp(op, ty, "%a0", architecture)?,
        Warp(WarpOp::Ballot, Meeting::Active, _) => [ACTIVE, ACTIVE_VOTE].concat(),
        Warp(op, Meeting::Active, ty) => {
            ACTIVE.to_string() + &warp(op, ty, "%members", architecture)?
        }
        Host(function) => host(function)?.into(),
        _ => return None,
    })
}

const WIDEN: &str = "%result = zext i32 %word to i64";
const ACTIVE: &str =
    "%active = call i32 @llvm.nvvm.activemask()\n%members = and i32 %active, %a0\n";
/// A ballot among the active lanes. For a constant `true`, as in `__activemask`, no vote is taken.
const ACTIVE_VOTE: &str = "\
    %known = call i1 @llvm.is.constant.i1(i1 %a1)\n%all = and i1 %known, %a1\n\
    br i1 %all, label %done, label %vote\n\
    vote:\n%cast = call i32 @llvm.nvvm.vote.ballot.sync(i32 %members, i1 %a1)\nbr label %done\n\
    done:\n%votes = phi i32 [ -1, %0 ], [ %cast, %vote ]\n%result = and i32 %votes, %members";

fn read(name: &str, register: &str) -> String {
    format!("%{name} = call i32 @llvm.nvvm.read.ptx.sreg.{register}()\n")
}

/// CUDA asks only for the three dimensions that exist.
fn by_dimension(query: PerDimension) -> Option<String> {
    let register = match query {
        PerDimension::LocalId => "tid",
        PerDimension::LocalSize | PerDimension::EnqueuedLocalSize => "ntid",
        PerDimension::GroupId => "ctaid",
        PerDimension::GroupCount => "nctaid",
        _ => return None,
    };
    let reads = ["x", "y", "z"].map(|axis| read(axis, &format!("{register}.{axis}"))).concat();
    let choice = "%is_x = icmp eq i32 %a0, 0\n%is_y = icmp eq i32 %a0, 1\n\
        %other = select i1 %is_y, i32 %y, i32 %z\n%word = select i1 %is_x, i32 %x, i32 %other\n";
    Some(reads + choice + WIDEN)
}

fn warp(op: WarpOp, ty: Type, members: &str, architecture: u32) -> Option<String> {
    use BinaryOp::*;
    let (members, value) = (format!("i32 {members}"), format!("{} %a1", llvm(ty)));
    let call = |name: &str, args: &str| format!("%result = call i32 @llvm.nvvm.{name}({args})");
    Some(match op {
        WarpOp::Sync => format!("call void @llvm.nvvm.bar.warp.sync({members})"),
        WarpOp::Ballot => call("vote.ballot.sync", &format!("{members}, {value}")),
        WarpOp::Match => call(&format!("match.any.sync.{ty}"), &format!("{members}, {value}")),
        WarpOp::Shuffle => shuffle(ty, &members),
        WarpOp::Reduce(op) if ty == Type::I32 && architecture >= 80 => {
            let name = match op {
                SMin => "min".into(),
                SMax => "max".into(),
                Add | And | Or | Xor | UMin | UMax => op.to_string(),
                _ => return None,
            };
            call(&format!("redux.sync.{name}"), &format!("{value}, {members}"))
        }
        _ => return None,
    })
}

/// PTX shuffles one word at a time.
fn shuffle(ty: Type, members: &str) -> String {
    let (words, own) = (format!("<{} x i32>", ty.bits() / 32), llvm(ty));
    let step = |at: u32| {
        format!(
            "%own{at} = extractelement {words} %all0, i32 {at}\n\
             %got{at} = call i32 @llvm.nvvm.shfl.sync.idx.i32(\
             {members}, i32 %own{at}, i32 %a2, i32 31)\n\
             %all{} = insertelement {words} %all{at}, i32 %got{at}, i32 {at}\n",
            at + 1
        )
    };
    let (steps, last) = ((0..ty.bits() / 32).map(step).collect::<String>(), ty.bits() / 32);
    format!(
        "%all0 = bitcast {own} %a1 to {words}\n{steps}%result = bitcast {words} %all{last} to {own}"
    )
}

/// The first argument is the context, of which PTX knows nothing.
fn host(function: HostFunction) -> Option<&'static str> {
    Some(match function {
        HostFunction::Trap => "call void @llvm.trap()",
        HostFunction::Malloc => "%result = call ptr @malloc(i64 %a1)",
        HostFunction::Free => "call void @free(ptr %a1)",
        HostFunction::Clock => "%result = call i64 @llvm.nvvm.read.ptx.sreg.clock64()",
        HostFunction::Assert => {
            "call void @__assertfail(ptr %a1, ptr %a2, i32 %a3, ptr %a4, i64 1)"
        }
        _ => return None,
    })
}
