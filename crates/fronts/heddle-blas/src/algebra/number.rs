//! The four types that arithmetic is done in.

use num_complex::{Complex32, Complex64, ComplexFloat};

use super::element::Element;

/// Holds a value of any type exactly.
pub type Wide = Complex64;

pub trait Number: Element + ComplexFloat {
    fn of(real: f64) -> Self {
        Self::narrow(real.into())
    }

    fn conjugated_if(self, condition: bool) -> Self {
        if condition { self.conj() } else { self }
    }

    /// Divides, without squaring a complex divisor.
    fn over(self, divisor: Self) -> Self {
        match Self::TYPE.is_complex() {
            true => {
                let size = divisor.widen().l1_norm();
                Self::narrow(self.widen().unscale(size) / divisor.widen().unscale(size))
            }
            false => self / divisor,
        }
    }
}

impl Number for f32 {}
impl Number for f64 {}
impl Number for Complex32 {}
impl Number for Complex64 {}

/// Evaluates an expression with a name for the [`Number`] that elements of a type are computed in.
/// Doubles keep sums of integers exact.
macro_rules! with_number {
    ($ty:expr, $T:ident => $body:expr) => {{
        use $crate::algebra::Type::*;
        match $ty {
            F32 | F16 | BF16 | I8 | E4M3 | E5M2 => with_number!(@as f32, $T => $body),
            F64 | I32 => with_number!(@as f64, $T => $body),
            C32 => with_number!(@as num_complex::Complex32, $T => $body),
            C64 => with_number!(@as num_complex::Complex64, $T => $body),
        }
    }};
    (@as $number:ty, $T:ident => $body:expr) => {{
        type $T = $number;
        $body
    }};
}

pub(crate) use with_number;
