//! Writes the text of one LLVM function.

use std::fmt::{self, Display};

use crate::library::{Bundle, Piece};
use crate::signature::Type;

/// An operand. It prints with its type, as most instructions want it.
#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl Value {
    pub fn constant(ty: Type, literal: impl Display) -> Value {
        Value { ty, name: literal.to_string() }
    }

    pub fn void() -> Value {
        Value::constant(Type::VOID, "")
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

pub struct Writer<'a> {
    bundle: &'a mut Bundle,
    body: String,
    values: usize,
}

impl Writer<'_> {
    /// Adds a function to the bundle, unless `body`, which gives the result, declines.
    /// `prefix` holds the linkage and the calling convention.
    pub fn define(
        bundle: &mut Bundle,
        (prefix, symbol): (&str, &str),
        params: &[Type],
        body: impl FnOnce(&mut Writer, &[Value]) -> Option<Value>,
    ) -> Option<()> {
        let mut writer = Writer { bundle, body: String::new(), values: 0 };
        let params: Vec<_> = params.iter().map(|&ty| writer.fresh(ty)).collect();
        let result = body(&mut writer, &params)?;
        writer.bundle.text += &format!(
            "define {prefix} {} @\"{symbol}\"({}) alwaysinline convergent nounwind \
             {{\nentry:\n{}  ret {result}\n}}\n",
            result.ty,
            list(&params),
            writer.body,
        );
        Some(())
    }

    fn fresh(&mut self, ty: Type) -> Value {
        self.values += 1;
        Value { ty, name: format!("%v{}", self.values) }
    }

    /// Writes a label, or an instruction that has no result.
    pub fn line(&mut self, text: impl Display) {
        self.body += &format!("  {text}\n");
    }

    pub fn value(&mut self, ty: Type, instruction: impl Display) -> Value {
        if ty == Type::VOID {
            self.line(instruction);
            return Value::void();
        }
        let value = self.fresh(ty);
        self.line(format_args!("{} = {instruction}", value.name));
        value
    }

    pub fn cast(&mut self, operation: &str, value: &Value, to: Type) -> Value {
        self.value(to, format_args!("{operation} {value} to {to}"))
    }

    pub fn call(&mut self, piece: &'static Piece, args: &[Value]) -> Option<Value> {
        let result = piece.result()?;
        self.bundle.include(piece);
        Some(self.value(result, format_args!("call {result} @{}({})", piece.symbol, list(args))))
    }

    /// Calls the library's overload for exactly these arguments.
    pub fn call_overload(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        self.call(Piece::overload(name, args.iter().map(|arg| arg.ty))?, args)
    }

    /// Calls a function that only adapters use.
    pub fn call_declared(&mut self, declaration: &'static str, args: &[Value]) -> Option<Value> {
        let callee = declaration.strip_prefix("declare ")?.split('(').next()?;
        let result = Type::parse(callee.split(' ').next()?)?;
        self.bundle.declare(declaration);
        Some(self.value(result, format_args!("call {callee}({})", list(args))))
    }

    /// Calls a function that the importer knows, and declares it with the types of these arguments.
    pub fn call_external(&mut self, result: Type, symbol: &str, args: &[Value]) -> Value {
        let types: Vec<String> = args.iter().map(|arg| arg.ty.to_string()).collect();
        self.bundle.declare(&format!("declare {result} @{symbol}({})", types.join(", ")));
        self.value(result, format_args!("call {result} @{symbol}({})", list(args)))
    }

    /// One lane of a vector. A scalar stands for all lanes.
    pub fn lane(&mut self, value: &Value, index: impl Display) -> Value {
        if value.ty.lanes == 1 {
            return value.clone();
        }
        self.value(value.ty.scalar(), format_args!("extractelement {value}, i32 {index}"))
    }

    /// The vector of these lanes, or the only one.
    pub fn gather(&mut self, lanes: &[Value]) -> Value {
        if let [only] = lanes {
            return only.clone();
        }
        let ty = lanes[0].ty.with_lanes(lanes.len() as u32);
        lanes.iter().enumerate().fold(Value::constant(ty, "poison"), |vector, (index, lane)| {
            self.value(ty, format_args!("insertelement {vector}, {lane}, i32 {index}"))
        })
    }

    /// A private variable.
    pub fn variable(&mut self, ty: Type) -> Value {
        self.value(ty.pointer_in(0), format_args!("alloca {ty}"))
    }

    /// Moves a pointer by `index` values of type `step`.
    pub fn offset(&mut self, pointer: &Value, step: impl Display, index: &Value) -> Value {
        self.value(pointer.ty, format_args!("getelementptr inbounds {step}, {pointer}, {index}"))
    }

    /// Needs only the alignment of one element, as `store` does.
    pub fn load(&mut self, ty: Type, pointer: &Value) -> Value {
        self.value(ty, format_args!("load {ty}, {pointer}, align {}", ty.element_bytes()))
    }

    pub fn store(&mut self, value: &Value, pointer: &Value) -> Value {
        let align = value.ty.element_bytes();
        self.value(Type::VOID, format_args!("store {value}, {pointer}, align {align}"))
    }
}
