//! Arithmetic, conversions and calls on values.

use heddle_ir::Primitive;

use super::state::Emitter;
use super::value::Value;
use crate::syntax::{Kind, Type};

impl Emitter {
    pub fn binary(&mut self, operation: &str, a: &Value, b: &Value) -> Value {
        self.value(a.ty, format_args!("{operation} {a}, {}", b.name))
    }

    /// A binary operation whose second operand is a constant.
    pub fn with(&mut self, operation: &str, a: &Value, b: impl Into<i128>) -> Value {
        self.binary(operation, a, &Value::constant(a.ty, b))
    }

    pub fn compare(&mut self, test: &str, a: &Value, b: &Value) -> Value {
        let operation = if a.ty.kind == Kind::Float { "fcmp" } else { "icmp" };
        self.value(Type::PRED, format_args!("{operation} {test} {a}, {}", b.name))
    }

    pub fn compare_with(&mut self, test: &str, a: &Value, b: impl Into<i128>) -> Value {
        self.compare(test, a, &Value::constant(a.ty, b))
    }

    pub fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.value(yes.ty, format_args!("select {condition}, {yes}, {no}"))
    }

    /// The smaller of two integers, as the first one's sign says.
    pub fn min(&mut self, a: &Value, b: &Value) -> Value {
        self.intrinsic(&format!("{}min", a.ty.sign()), &[a, b])
    }

    pub fn max(&mut self, a: &Value, b: &Value) -> Value {
        self.intrinsic(&format!("{}max", a.ty.sign()), &[a, b])
    }

    /// The nearest integer that `to` can hold, still in the value's own type.
    pub fn clamp(&mut self, value: &Value, to: Type) -> Value {
        let (from, to) = (value.ty.range(), to.range());
        let raised = self.max(value, &Value::constant(value.ty, to.0.max(from.0)));
        self.min(&raised, &Value::constant(value.ty, to.1.min(from.1)))
    }

    /// One of the parts that `pack` joins.
    pub fn unpack(&mut self, whole: &Value, part: Type, index: u32) -> Value {
        let lowered =
            if index == 0 { whole.clone() } else { self.with("lshr", whole, index * part.bits) };
        self.reinterpret(&lowered, part)
    }

    /// Joins the bits of parts. The first is the lowest.
    pub fn pack(&mut self, parts: &[Value]) -> Value {
        if let [only] = parts {
            return only.clone();
        }
        let whole = Type::unsigned(parts.iter().map(|part| part.ty.bits).sum());
        parts.iter().zip(0..).fold(Value::constant(whole, 0), |packed, (part, index)| {
            let bits = self.reinterpret(part, Type::unsigned(part.ty.bits));
            let wide = self.reinterpret(&bits, whole);
            let placed = self.with("shl", &wide, index * part.ty.bits);
            self.binary("or", &packed, &placed)
        })
    }

    pub fn cast(&mut self, operation: &str, value: &Value, ty: Type) -> Value {
        self.value(ty, format_args!("{operation} {value} to {ty}"))
    }

    /// The same bits as another type: cut short, or extended as the value's own sign says.
    pub fn reinterpret(&mut self, value: &Value, ty: Type) -> Value {
        let is_integer = |ty: Type| !matches!(ty.kind, Kind::Float | Kind::Pointer);
        let operation = match (value.ty, ty) {
            (from, to) if from.is_spelled_like(to) => {
                return Value { ty, name: value.name.clone() };
            }
            (from, to) if is_integer(from) && is_integer(to) => match from.bits > to.bits {
                true => "trunc",
                false if from.is_signed() => "sext",
                false => "zext",
            },
            (Type::POINTER, to) if is_integer(to) => "ptrtoint",
            (from, Type::POINTER) if is_integer(from) => "inttoptr",
            (from, to) if from.bits == to.bits && (is_integer(from) || is_integer(to)) => "bitcast",
            (from, to) => {
                let bits = Type::unsigned(if is_integer(from) { to.bits } else { from.bits });
                let between = self.reinterpret(value, bits);
                return self.reinterpret(&between, to);
            }
        };
        self.cast(operation, value, ty)
    }

    /// Keeps the compiler from moving an access across, or from reusing what one has read.
    pub fn compiler_fence(&mut self) {
        self.line(r#"fence syncscope("singlethread") seq_cst"#);
    }

    fn call_text(&mut self, result: &str, name: &str, args: &[&Value], attributes: &str) -> String {
        let list =
            |item: fn(&&Value) -> String| args.iter().map(item).collect::<Vec<_>>().join(", ");
        self.declare(name, || {
            format!("declare {result} @{name}({}) {attributes}", list(|arg| arg.ty.to_string()))
        });
        format!("call {result} @{name}({})", list(|arg| arg.to_string()))
    }

    /// Calls a function whose result depends on its arguments and the thread alone.
    pub fn pure(&mut self, ty: Type, name: &str, args: &[&Value]) -> Value {
        let call = self.call_text(&ty.to_string(), name, args, "nounwind willreturn memory(none)");
        self.value(ty, call)
    }

    /// Calls LLVM's intrinsic for the type of the first argument.
    pub fn intrinsic(&mut self, name: &str, args: &[&Value]) -> Value {
        self.pure(args[0].ty, &format!("llvm.{name}.{}", args[0].ty.suffix()), args)
    }

    /// Calls a primitive for its result. The clean-up tells LLVM which of them are pure.
    pub fn ask(&mut self, primitive: Primitive, args: &[&Value]) -> Value {
        let ty = Type::from_ir(primitive.signature().result).expect("the primitive has a result");
        self.call(ty, &primitive.symbol(), args)
    }

    pub fn call(&mut self, ty: Type, name: &str, args: &[&Value]) -> Value {
        let call = self.call_text(&ty.to_string(), name, args, "convergent nounwind");
        self.value(ty, call)
    }

    pub fn perform(&mut self, name: &str, args: &[&Value]) {
        let call = self.call_text("void", name, args, "convergent nounwind");
        self.line(call);
    }
}
