//! The registers in which a gang holds a value.

use heddle_ir::{Args, Value};

use crate::analysis::Shape;

#[derive(Clone, Debug)]
pub enum Held {
    /// The first lane of each row, with the strides from there. With a stride along y, the first
    /// row stands for all.
    Rows { firsts: Args, x: i64, y: Option<i64> },
    /// A vector for each part.
    Parts(Args),
}

impl Held {
    pub fn uniform(scalar: Value) -> Held {
        Held::Rows { firsts: [scalar][..].into(), x: 0, y: Some(0) }
    }

    /// The inverse of `Vectorizer::registers`.
    pub fn in_shape(shape: Shape, registers: Args) -> Held {
        match shape.x() {
            Some(x) => Held::Rows { firsts: registers, x, y: shape.y() },
            None => Held::Parts(registers),
        }
    }
}
