//! Factors such as `alpha` and `beta`.

use crate::algebra::{Matrix, Number, Wide};

#[derive(Clone, Copy)]
pub enum Scalar {
    /// One in the host's memory is read during the call.
    Known(Wide),
    /// It is read whenever the work runs.
    OnDevice(Matrix),
}

impl Scalar {
    pub const ZERO: Scalar = Scalar::Known(Wide::ZERO);
    pub const ONE: Scalar = Scalar::Known(Wide::ONE);

    pub fn get<T: Number>(self) -> T {
        T::narrow(match self {
            Scalar::Known(value) => value,
            Scalar::OnDevice(place) => place.value(),
        })
    }

    pub fn nonzero<T: Number>(self) -> Option<T> {
        Some(self.get()).filter(|value| *value != T::zero())
    }

    pub fn is_surely_nonzero(self) -> bool {
        matches!(self, Scalar::Known(value) if value != Wide::ZERO)
    }

    /// Whether a term with this factor is sure to be read, but has a null pointer.
    pub fn lacks(self, term: &[Matrix]) -> bool {
        self.is_surely_nonzero() && term.iter().any(|matrix| matrix.is_missing())
    }
}
