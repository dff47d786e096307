//! OpenCL's number types, for a command that learns them at run time.

use anyhow::{Result, anyhow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

/// Each type with its names in OpenCL and in NumPy.
const SCALARS: [(Scalar, &str, &str); 11] = [
    (Scalar::Char, "char", "int8"),
    (Scalar::Uchar, "uchar", "uint8"),
    (Scalar::Short, "short", "int16"),
    (Scalar::Ushort, "ushort", "uint16"),
    (Scalar::Int, "int", "int32"),
    (Scalar::Uint, "uint", "uint32"),
    (Scalar::Long, "long", "int64"),
    (Scalar::Ulong, "ulong", "uint64"),
    (Scalar::Half, "half", "float16"),
    (Scalar::Float, "float", "float32"),
    (Scalar::Double, "double", "float64"),
];

/// Calls a generic function with the Rust type of a `Scalar`.
macro_rules! with_type {
    ($scalar:expr, $function:ident($($argument:expr),*)) => {
        match $scalar {
            Scalar::Char => $function::<i8>($($argument),*),
            Scalar::Uchar => $function::<u8>($($argument),*),
            Scalar::Short => $function::<i16>($($argument),*),
            Scalar::Ushort => $function::<u16>($($argument),*),
            Scalar::Int => $function::<i32>($($argument),*),
            Scalar::Uint => $function::<u32>($($argument),*),
            Scalar::Long => $function::<i64>($($argument),*),
            Scalar::Ulong => $function::<u64>($($argument),*),
            Scalar::Half => $function::<half::f16>($($argument),*),
            Scalar::Float => $function::<f32>($($argument),*),
            Scalar::Double => $function::<f64>($($argument),*),
        }
    };
}
pub(crate) use with_type;

impl Scalar {
    pub fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    pub fn numpy_name(self) -> &'static str {
        SCALARS[self as usize].2
    }

    pub fn size(self) -> usize {
        with_type!(self, size_of())
    }

    /// Appends the number that `text` spells to `bytes`.
    pub fn parse(self, text: &str, bytes: &mut Vec<u8>) -> Result<()> {
        fn parse<T: std::str::FromStr + bytemuck::Pod>(text: &str, to: &mut Vec<u8>) -> Option<()> {
            to.extend(bytemuck::bytes_of(&text.parse::<T>().ok()?));
            Some(())
        }
        let text = text.trim();
        let hexadecimal = text.strip_prefix("0x").and_then(|hex| u64::from_str_radix(hex, 16).ok());
        let decimal = hexadecimal.map(|number| number.to_string());
        with_type!(self, parse(decimal.as_deref().unwrap_or(text), bytes))
            .ok_or_else(|| anyhow!("'{text}' is not a number that fits the type {}", self.name()))
    }

    pub fn format(self, bytes: &[u8]) -> String {
        fn format<T: std::fmt::Debug + bytemuck::Pod>(bytes: &[u8]) -> String {
            format!("{:?}", bytemuck::pod_read_unaligned::<T>(bytes))
        }
        with_type!(self, format(bytes))
    }
}

/// A number or a short vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub scalar: Scalar,
    pub lanes: usize,
}

impl Element {
    /// Stands in for a struct, whose layout the command does not know.
    pub const BYTE: Element = Element { scalar: Scalar::Uchar, lanes: 1 };

    pub fn named(type_name: &str) -> Option<Self> {
        let name = type_name.strip_prefix("atomic_").unwrap_or(type_name);
        let name = name.strip_prefix("_Atomic(").map_or(name, |name| name.trim_end_matches(')'));
        let name = name.replace("unsigned ", "u").replace("signed ", "");
        let (scalar, lanes) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        let &(scalar, ..) = SCALARS.iter().find(|entry| entry.1 == scalar)?;
        let lanes = if lanes.is_empty() { 1 } else { lanes.parse().ok()? };
        [1, 2, 3, 4, 8, 16].contains(&lanes).then_some(Element { scalar, lanes })
    }

    /// The numbers that it takes in memory, where a vector of three is padded.
    pub fn stored_lanes(self) -> usize {
        self.lanes.next_power_of_two()
    }
}
