//! The types that a matrix can hold.

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use super::fp8::Fp8;

/// A type in memory. Every bit pattern is a value, and a `Complex64` holds each exactly.
pub trait Element: Copy + Default + 'static {
    const TYPE: Type;

    fn widen(self) -> Complex64;

    /// A real type takes the real part.
    fn narrow(value: Complex64) -> Self;
}

macro_rules! elements {
    ($($name:ident = $code:literal: $ty:ty, $widen:expr, $narrow:expr;)*) => {
        /// The values of `cudaDataType` that are supported.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Type { $($name = $code),* }

        impl Type {
            pub fn from_code(code: u32) -> Option<Type> {
                [$(Type::$name),*].into_iter().find(|ty| *ty as u32 == code)
            }

            pub fn bytes(self) -> usize {
                match self { $(Type::$name => size_of::<$ty>()),* }
            }

            /// Calls a generic function for the type.
            pub(super) fn visit<V: Visitor>(self, visitor: V) -> V::Output {
                match self { $(Type::$name => visitor.visit::<$ty>()),* }
            }
        }

        $(impl Element for $ty {
            const TYPE: Type = Type::$name;

            #[inline]
            fn widen(self) -> Complex64 {
                ($widen as fn($ty) -> Complex64)(self)
            }

            #[inline]
            fn narrow(value: Complex64) -> $ty {
                ($narrow as fn(Complex64) -> $ty)(value)
            }
        })*
    };
}

elements! {
    F32 = 0: f32, real, |x| x.re as f32;
    F64 = 1: f64, real, |x| x.re;
    F16 = 2: f16, real, |x| f16::from_f32(x.re as f32);
    I8 = 3: i8, real, |x| x.re.round_ties_even() as i8;
    C32 = 4: Complex32, |x| Complex64::new(x.re.into(), x.im.into()),
        |x| Complex32::new(x.re as f32, x.im as f32);
    C64 = 5: Complex64, |x| x, |x| x;
    I32 = 10: i32, real, |x| x.re.round_ties_even() as i32;
    BF16 = 14: bf16, |x| real(x.to_f32()), |x| bf16::from_f32(x.re as f32);
    E4M3 = 28: Fp8<3>, |x| real(x.to_f32()), |x| Fp8::from_f32(x.re as f32);
    E5M2 = 29: Fp8<2>, |x| real(x.to_f32()), |x| Fp8::from_f32(x.re as f32);
}

fn real(value: impl Into<f64>) -> Complex64 {
    Complex64::new(value.into(), 0.0)
}

pub(super) trait Visitor {
    type Output;

    fn visit<E: Element>(self) -> Self::Output;
}

impl Type {
    pub const fn is_complex(self) -> bool {
        matches!(self, Type::C32 | Type::C64)
    }

    /// The type of a real part.
    pub fn real(self) -> Type {
        match self {
            Type::C32 => Type::F32,
            Type::C64 => Type::F64,
            real => real,
        }
    }
}
