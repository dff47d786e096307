//! Writes a generated kernel as OpenCL C or CUDA.
//!
//! Integers are unsigned, and are cast for each signed operation. Pointers point to bytes.

use heddle_ir::{
    Access, Arrival, AtomicOp, BinaryOp, CastOp, Flags, FloatCmp, IntCmp, Meeting, Op, Ordering,
    Query, Space, TernaryOp, Type, UnaryOp, WarpOp,
};

use crate::Dialect;
use crate::tree::{Expr, KernelTree, Object, Routine, Stmt, Variable};

/// One source for kernels of one dialect, each with its name.
pub fn write(dialect: Dialect, kernels: &[(&str, &KernelTree)]) -> String {
    let is_cuda = dialect == Dialect::Cuda;
    let mut text = String::new();
    if !is_cuda {
        text.push_str("// options: -cl-std=CL3.0 -w\n#pragma OPENCL FP_CONTRACT OFF\n");
    }
    text.push_str(include_str!("prelude.h"));
    for &(name, tree) in kernels {
        let mut writer = Writer { tree, name, is_cuda, text: &mut text };
        for index in tree.live_routines() {
            writer.routine(index, &tree.routines[index]);
        }
    }
    text
}

fn name_of(ty: Type) -> String {
    match ty {
        Type::I1 => "bool".to_owned(),
        _ if ty.is_float() => ty.to_string(),
        _ => format!("u{}", ty.bits()),
    }
}

fn declaration(variable: &Variable, qualifier: &str) -> String {
    let ty = match (variable.ty, variable.space) {
        (Type::PTR, Space::Global) => format!("global u8 *{qualifier}"),
        (Type::PTR, space) => format!("{space} u8 *"),
        (ty, _) => name_of(ty),
    };
    format!("{ty} v{}", variable.id)
}

struct Writer<'a> {
    tree: &'a KernelTree,
    name: &'a str,
    is_cuda: bool,
    text: &'a mut String,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text.push_str(&format!("{}{line}\n", "  ".repeat(depth)));
    }

    fn routine(&mut self, index: usize, routine: &Routine) {
        let name = self.name;
        let head = match (routine.result, self.is_cuda) {
            (Some(_), _) => format!("DEVICE __attribute__((noinline)) u32 {name}_helper{index}"),
            (None, true) => format!("extern \"C\" __global__ void {name}"),
            (None, false) => format!("kernel void {name}"),
        };
        // The functions that wait have one pointer, through which others write.
        let is_restricted = self.tree.no_alias && routine.params[1].ty == Type::PTR;
        let qualifier = if is_restricted { "__restrict" } else { "" };
        let params: Vec<String> =
            routine.params.iter().map(|param| declaration(param, qualifier)).collect();
        self.line(0, &format!("{head}({}) {{", params.join(", ")));
        for index in routine.objects() {
            let Object { space, ty, length } = self.tree.objects[index];
            let ty = name_of(ty);
            let line = match (space, length) {
                (Space::Local, 0) => format!("extern __shared__ {ty} array{index}[];"),
                (Space::Local, _) if self.is_cuda => {
                    format!("__shared__ {ty} array{index}[{length}];")
                }
                _ => format!("{space} {ty} array{index}[{length}];"),
            };
            self.line(1, &line);
        }
        for local in routine.locals() {
            self.line(1, &format!("{} = 0;", declaration(&local, "")));
        }
        let leave =
            routine.result.map_or("return;".to_owned(), |result| format!("return v{};", result.id));
        self.body(1, &routine.body, &leave);
        self.line(1, &leave);
        self.line(0, "}");
    }

    fn body(&mut self, depth: usize, body: &[Stmt], leave: &str) {
        for stmt in body {
            let line = match stmt {
                Stmt::Assign(variable, expr) => format!("v{} = {};", variable.id, self.expr(expr)),
                Stmt::Do(expr) => format!("{};", self.expr(expr)),
                Stmt::Label(label) => format!("l{label}:;"),
                Stmt::Goto(label) => format!("goto l{label};"),
                Stmt::Switch(selector, cases) => {
                    self.line(depth, &format!("switch ({}) {{", self.expr(selector)));
                    for (value, label) in cases {
                        self.line(depth + 1, &format!("case {value}: goto l{label};"));
                    }
                    "}".to_owned()
                }
                Stmt::Return => leave.to_owned(),
                Stmt::If(condition, yes, no) => {
                    self.line(depth, &format!("if ({}) {{", self.expr(condition)));
                    self.body(depth + 1, yes, leave);
                    if !no.is_empty() {
                        self.line(depth, "} else {");
                        self.body(depth + 1, no, leave);
                    }
                    "}".to_owned()
                }
                Stmt::Loop(inner) => {
                    self.line(depth, "for (;;) {");
                    self.body(depth + 1, inner, leave);
                    "}".to_owned()
                }
            };
            self.line(depth, &line);
        }
    }

    /// An expression of exactly its type, which needs no brackets as an operand.
    fn expr(&self, expr: &Expr) -> String {
        let (op, ty, flags, operands) = match expr {
            Expr::Const(Type::F32, bits) => {
                return format!("({:?}f)", f32::from_bits(*bits as u32));
            }
            Expr::Const(Type::F64, bits) => return format!("({:?})", f64::from_bits(*bits)),
            Expr::Const(Type::I32, bits) => return format!("{bits}u"),
            Expr::Const(ty, bits) => return format!("({}){bits}ul", name_of(*ty)),
            Expr::Read(variable) => return format!("v{}", variable.id),
            Expr::Object(index, space) => return format!("({space} u8 *)array{index}"),
            Expr::Apply(op, ty, flags, operands) => (op, *ty, *flags, operands),
        };
        let args: Vec<String> = operands.iter().map(|operand| self.expr(operand)).collect();
        let signed = |index: usize| format!("(s{}){}", operands[index].ty().bits(), args[index]);
        let place = |ty| {
            let is_volatile = op.access().is_some_and(|access| access.volatile);
            let qualifier = if is_volatile { "volatile " } else { "" };
            format!("({qualifier}{} {} *){}", operands[0].space(), name_of(ty), args[0])
        };
        let value = match op {
            Op::Offset(scale) if ![1, 2, 4, 8].contains(scale) => {
                let space = expr.space();
                return format!(
                    "({space} u8 *)(({space} u8 (*)[{scale}]){} + {})",
                    args[0],
                    signed(1)
                );
            }
            Op::Offset(scale) => {
                let element = Type::int(8 * *scale as u32).unwrap_or(Type::I8);
                return format!("({} u8 *)({} + {})", expr.space(), place(element), signed(1));
            }
            Op::Select if ty == Type::PTR => {
                return format!("({} ? {} : {})", args[0], args[1], args[2]);
            }
            Op::Select => format!("{} ? {} : {}", args[0], args[1], args[2]),
            Op::Load(Access { volatile: true, ordering: Some(_), space, .. }) => {
                format!("{space}_load_in_ptx({})", args[0])
            }
            Op::Load(Access { ordering: Some(ordering), .. }) => {
                format!("__atomic_load_n({}, {})", place(ty), memory_order(*ordering))
            }
            Op::Store(Access { ordering: Some(ordering), .. }) => {
                let (place, order) = (place(operands[1].ty()), memory_order(*ordering));
                format!("__atomic_store_n({place}, {}, {order})", args[1])
            }
            Op::MemFill => format!("__builtin_memset({})", args.join(", ")),
            Op::MemCopy => format!("__builtin_memcpy({})", args.join(", ")),
            Op::Fence(ordering) => self.fence(*ordering),
            Op::NumberedBarrier(arrival) => numbered_barrier(*arrival, &operands[1], &args),
            Op::Load(_) => format!("*{}", place(ty)),
            Op::Store(_) => format!("*{} = {}", place(operands[1].ty()), args[1]),
            Op::Atomic(op, _) => self.atomic(*op, &place(ty), operands[0].space(), &args[1]),
            Op::CompareExchange(_) => {
                let name = if self.is_cuda { "atomicCAS" } else { "atomic_cmpxchg" };
                format!("{name}({}, {}, {})", place(ty), args[1], args[2])
            }
            Op::Barrier if self.is_cuda => "__syncthreads()".to_owned(),
            Op::Barrier => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)".to_owned(),
            Op::Query(query) => self.query(*query),
            Op::Warp(WarpOp::Ballot, Meeting::Active) if self.is_cuda => match operands[1] {
                Expr::Const(_, 1) => "__activemask()".to_owned(),
                _ => format!("__ballot({})", args[1]),
            },
            Op::Warp(op, _) if self.is_cuda => cuda_warp(*op, &args),
            Op::Warp(op, meeting) => sub_group(*op, *meeting, &args),
            Op::Call(callee) => {
                format!("{}_helper{}({})", self.name, callee.as_u32(), args.join(", "))
            }
            Op::Unary(op) => unary(*op, ty, &args[0]),
            Op::Binary(op) => {
                binary(*op, flags, operands, [&args[0], &args[1]], [&signed(0), &signed(1)])
            }
            Op::Ternary(TernaryOp::Fma) => {
                format!("__builtin_elementwise_fma({})", args.join(", "))
            }
            Op::Ternary(op) => format!("{op}_{}({})", name_of(ty), args.join(", ")),
            Op::IntCmp(test) if test.is_signed() => {
                format!("{} {} {}", signed(0), relation(*test), signed(1))
            }
            Op::IntCmp(test) => format!("{} {} {}", args[0], relation(*test), args[1]),
            Op::FloatCmp(test) => format!("{} {} {}", args[0], float_relation(*test), args[1]),
            Op::Cast(CastOp::Bitcast) if self.is_cuda => {
                format!("__builtin_bit_cast({}, {})", name_of(ty), args[0])
            }
            Op::Cast(CastOp::Bitcast) => format!("__builtin_astype({}, {})", args[0], name_of(ty)),
            Op::Cast(CastOp::SExt | CastOp::SignedToFloat) => signed(0),
            Op::Cast(CastOp::FloatToSigned) => format!("(s{}){}", ty.bits(), args[0]),
            Op::Cast(_) => args[0].clone(),
            _ => unreachable!("the generator makes no `{op}`"),
        };
        if ty == Type::VOID { value } else { format!("({})({value})", name_of(ty)) }
    }

    fn query(&self, query: Query) -> String {
        let axis = |name: &str, d: u8| format!("{name}.{}", ["x", "y", "z"][usize::from(d)]);
        match (query, self.is_cuda) {
            (Query::LocalLinearId, false) => "get_local_linear_id()".to_owned(),
            (Query::GroupCount(d), false) => format!("get_num_groups({d})"),
            (_, false) => format!("get_{})", Op::Query(query).to_string().replace('.', "(")),
            (Query::LocalId(d), _) => axis("threadIdx", d),
            (Query::GroupId(d), _) => axis("blockIdx", d),
            (Query::LocalSize(d), _) => axis("blockDim", d),
            (Query::GroupCount(d), _) => axis("gridDim", d),
            (Query::GlobalId(d), _) => format!(
                "{} * {} + {}",
                axis("blockIdx", d),
                axis("blockDim", d),
                axis("threadIdx", d)
            ),
            (Query::GlobalSize(d), _) => {
                format!("{} * {}", axis("gridDim", d), axis("blockDim", d))
            }
            (Query::LocalLinearId, _) => {
                "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x".to_owned()
            }
            _ => unreachable!("CUDA has no {query:?}"),
        }
    }

    fn fence(&self, ordering: Ordering) -> String {
        match (self.is_cuda, ordering) {
            (true, Ordering::Sequential) => "__threadfence_system()".to_owned(),
            (true, _) => "__threadfence()".to_owned(),
            (false, _) => format!("FENCE({})", memory_order(ordering)),
        }
    }

    fn atomic(&self, op: AtomicOp, place: &str, space: Space, operand: &str) -> String {
        let (name, ty) = match op {
            AtomicOp::Apply(op) => signedness(op),
            _ => (if self.is_cuda { "exch" } else { "xchg" }.to_owned(), "u32"),
        };
        let name = match self.is_cuda {
            true => format!("atomic{}{}", name[..1].to_uppercase(), &name[1..]),
            false => format!("atomic_{name}"),
        };
        format!("{name}(({space} {ty} *){place}, ({ty}){operand})")
    }
}

fn memory_order(ordering: Ordering) -> &'static str {
    match ordering {
        Ordering::Relaxed => "__ATOMIC_RELAXED",
        Ordering::Acquire => "__ATOMIC_ACQUIRE",
        Ordering::Release => "__ATOMIC_RELEASE",
        Ordering::AcquireRelease => "__ATOMIC_ACQ_REL",
        Ordering::Sequential => "__ATOMIC_SEQ_CST",
    }
}

fn numbered_barrier(arrival: Arrival, count: &Expr, args: &[String]) -> String {
    let name = if arrival.aligned { "bar" } else { "barrier" };
    let action = if arrival.waits { "sync" } else { "arrive" };
    let (operands, inputs) = match count {
        Expr::Const(_, 0) => ("%0", format!(r#""r"({})"#, args[0])),
        _ => ("%0, %1", format!(r#""r"({}), "r"({})"#, args[0], args[1])),
    };
    format!(r#"asm volatile("{name}.{action} {operands};" :: {inputs} : "memory")"#)
}

/// An operation's name without its sign, and the type of word that gives it the sign.
fn signedness(op: BinaryOp) -> (String, &'static str) {
    match op {
        BinaryOp::SMin | BinaryOp::SMax => (op.to_string()[1..].to_owned(), "s32"),
        BinaryOp::UMin | BinaryOp::UMax => (op.to_string()[1..].to_owned(), "u32"),
        _ => (op.to_string(), "u32"),
    }
}

fn cuda_warp(op: WarpOp, args: &[String]) -> String {
    let name = match op {
        WarpOp::Sync => "__syncwarp",
        WarpOp::Shuffle => "__shfl_sync",
        WarpOp::Ballot => "__ballot_sync",
        WarpOp::Match => "__match_any_sync",
        WarpOp::Product(..) => unreachable!("only the IR has products of any layout"),
        WarpOp::Reduce(op) => {
            let (name, ty) = signedness(op);
            return format!("__reduce_{name}_sync({}, ({ty}){})", args[0], args[1]);
        }
    };
    format!("{name}({})", args.join(", "))
}

fn sub_group(op: WarpOp, meeting: Meeting, args: &[String]) -> String {
    match op {
        WarpOp::Sync => "sub_group_barrier(CLK_LOCAL_MEM_FENCE)".to_owned(),
        WarpOp::Shuffle => format!("sub_group_shuffle({}, {})", args[1], args[2]),
        WarpOp::Ballot => format!("sub_group_ballot({}).x", args[1]),
        WarpOp::Reduce(op) => {
            let (name, ty) = signedness(op);
            let kind = if meeting == Meeting::Active { "non_uniform_" } else { "" };
            format!("sub_group_{kind}reduce_{name}(({ty}){})", args[1])
        }
        WarpOp::Match | WarpOp::Product(..) => unreachable!("OpenCL has no {op}"),
    }
}

fn unary(op: UnaryOp, ty: Type, a: &str) -> String {
    match op {
        UnaryOp::FNeg => format!("-{a}"),
        UnaryOp::Abs => format!("abs_{}({a})", name_of(ty)),
        UnaryOp::LeadingZeros | UnaryOp::TrailingZeros => {
            format!("__builtin_{op}g({a}, {})", ty.bits())
        }
        UnaryOp::FAbs | UnaryOp::FTrunc => {
            format!("__builtin_elementwise_{}({a})", &op.to_string()[1..])
        }
        _ => format!("__builtin_elementwise_{op}({a})"),
    }
}

fn binary(
    op: BinaryOp,
    flags: Flags,
    operands: &[Expr],
    [a, b]: [&str; 2],
    [x, y]: [&str; 2],
) -> String {
    use BinaryOp::*;
    let ty = operands[0].ty();
    let symbol = match op {
        Add | FAdd => "+",
        Sub | FSub => "-",
        Mul | FMul => "*",
        UDiv | SDiv | FDiv => "/",
        URem | SRem => "%",
        And => "&",
        Or => "|",
        Xor => "^",
        Shl => "<<",
        LShr | AShr => ">>",
        FMin | FMax => {
            return format!("__builtin_elementwise_{}num({a}, {b})", &op.to_string()[1..]);
        }
        Scale => return format!("__heddle_scale_{ty}({a}, {b})"),
        SMin | SMax | SAddSat | SSubSat => {
            return format!("__builtin_elementwise_{}({x}, {y})", &op.to_string()[1..]);
        }
        _ => return format!("__builtin_elementwise_{}({a}, {b})", &op.to_string()[1..]),
    };
    let has_safe_divisor = matches!(operands[1], Expr::Const(ty, bits) if ty.signed(bits) > 0);
    match op {
        _ if op.is_division() && !has_safe_divisor => format!("{op}_{}({a}, {b})", name_of(ty)),
        SDiv | SRem | AShr => format!("{x} {symbol} {y}"),
        _ if flags.contains(Flags::NO_SIGNED_WRAP) => format!("{x} {symbol} {y}"),
        // A narrow operand would become an `int`, which may overflow.
        _ if ty.bits() < 32 => format!("(u32){a} {symbol} {b}"),
        _ => format!("{a} {symbol} {b}"),
    }
}

fn relation(test: IntCmp) -> &'static str {
    match test {
        IntCmp::Eq => "==",
        IntCmp::Ne => "!=",
        IntCmp::ULt | IntCmp::SLt => "<",
        IntCmp::ULe | IntCmp::SLe => "<=",
        IntCmp::UGt | IntCmp::SGt => ">",
        IntCmp::UGe | IntCmp::SGe => ">=",
    }
}

fn float_relation(test: FloatCmp) -> &'static str {
    match test {
        FloatCmp::OEq => "==",
        FloatCmp::UNe => "!=",
        FloatCmp::OLt => "<",
        FloatCmp::OLe => "<=",
        FloatCmp::OGt => ">",
        FloatCmp::OGe => ">=",
        _ => unreachable!("C has no operator for `{test}`"),
    }
}
