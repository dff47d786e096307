//! Types as LLVM spells them.

use std::fmt;

use crate::signature::{Element, ImageType, Type};

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Element::Void => 0,
            Element::Bool => 1,
            Element::Signed(bits) | Element::Unsigned(bits) | Element::Float(bits) => bits,
            Element::Event | Element::Image(_) | Element::Sampler => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Element::Float(_))
    }
}

impl Type {
    pub const VOID: Type = Type::of(Element::Void);
    pub const BOOL: Type = Type::of(Element::Bool);
    pub const INT: Type = Type::of(Element::Signed(32));
    pub const SIZE: Type = Type::of(Element::Unsigned(64));
    pub const HALF: Type = Type::of(Element::Float(16));
    pub const FLOAT: Type = Type::of(Element::Float(32));
    pub const DOUBLE: Type = Type::of(Element::Float(64));

    pub const fn with_lanes(self, lanes: u32) -> Type {
        Type { lanes, ..self }
    }

    pub const fn pointer_in(self, space: u32) -> Type {
        Type { pointer: Some(space), ..self }
    }

    pub const fn pointee(self) -> Type {
        Type { pointer: None, ..self }
    }

    pub const fn scalar(self) -> Type {
        Type::of(self.element)
    }

    pub fn element_bytes(self) -> u32 {
        self.element.bits() / 8
    }

    /// Reads LLVM's spelling, in which integers have no sign and pointers no pointee.
    pub fn parse(text: &str) -> Option<Type> {
        if let Some(inner) = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            let (lanes, element) = inner.split_once(" x ")?;
            return Some(Type::parse(element)?.with_lanes(lanes.parse().ok()?));
        }
        if let Some(space) = text.strip_prefix("ptr addrspace(") {
            return Some(Type::VOID.pointer_in(space.strip_suffix(')')?.parse().ok()?));
        }
        Some(match text {
            "ptr" => Type::VOID.pointer_in(0),
            "void" => Type::VOID,
            "i1" => Type::BOOL,
            "half" => Type::HALF,
            "float" => Type::FLOAT,
            "double" => Type::DOUBLE,
            _ => Type::of(Element::Signed(text.strip_prefix('i')?.parse().ok()?)),
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.pointer, self.element) {
            (Some(0), _) => f.write_str("ptr"),
            (Some(space), _) => write!(f, "ptr addrspace({space})"),
            _ if self.lanes > 1 => write!(f, "<{} x {}>", self.lanes, self.scalar()),
            (_, Element::Void) => f.write_str("void"),
            (_, Element::Event) => f.write_str("target(\"spirv.Event\")"),
            (_, Element::Sampler) => f.write_str("target(\"spirv.Sampler\")"),
            (_, Element::Image(ImageType { axes, is_buffer, is_array, is_depth, access })) => {
                let dimension = if is_buffer { 5 } else { axes - 1 };
                let [depth, array] = [is_depth, is_array].map(u8::from);
                let parameters = format!("{dimension}, {depth}, {array}, 0, 0, 0, {access}");
                write!(f, "target(\"spirv.Image\", void, {parameters})")
            }
            (_, Element::Float(16)) => f.write_str("half"),
            (_, Element::Float(32)) => f.write_str("float"),
            (_, Element::Float(_)) => f.write_str("double"),
            (_, integer) => write!(f, "i{}", integer.bits()),
        }
    }
}
