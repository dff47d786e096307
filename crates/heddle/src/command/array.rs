//! The numbers behind an argument of `heddle run`.

use std::fmt;

use anyhow::{Context, Result, ensure};
use indicatif::BinaryBytes;

use crate::element::{Element, Scalar};

/// Longer arrays print only their ends.
const MOST_PRINTED: usize = 64;

/// Numbers in row-major order.
pub struct Array {
    pub scalar: Scalar,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

impl Array {
    /// A vector type adds a last dimension to `shape`.
    pub fn zeros(element: Element, mut shape: Vec<usize>) -> Result<Self> {
        if element.lanes > 1 {
            shape.push(element.stored_lanes());
        }
        let length = shape.iter().try_fold(element.scalar.size(), |all, &n| all.checked_mul(n));
        let length = length.context("the array is too large")?;
        let mut bytes = allocate(length)?;
        bytes.resize(length, 0);
        Ok(Array { scalar: element.scalar, shape, bytes })
    }

    /// 0, 1, 2 and so on.
    pub fn range(element: Element, shape: Vec<usize>) -> Result<Self> {
        let mut array = Self::zeros(element, shape)?;
        let length = array.length();
        array.bytes.clear();
        for index in 0..length {
            array.scalar.parse(&index.to_string(), &mut array.bytes)?;
        }
        Ok(array)
    }

    /// Numbers with commas between them.
    pub fn parse(scalar: Scalar, text: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        text.split(',').try_for_each(|number| scalar.parse(number, &mut bytes))?;
        Ok(Array { scalar, shape: vec![bytes.len() / scalar.size()], bytes })
    }

    pub fn length(&self) -> usize {
        self.bytes.len() / self.scalar.size()
    }
}

pub fn parse_shape(text: &str) -> Result<Vec<usize>> {
    let shape = text.split(['x', ',']).map(|extent| extent.parse().ok()).collect::<Option<_>>();
    shape.with_context(|| format!("'{text}' is not a shape such as 1024 or 256x256"))
}

/// An empty vector with room for exactly `length` bytes, if the machine has them.
pub fn allocate(length: usize) -> Result<Vec<u8>> {
    let (needed, limit) = (BinaryBytes(length as u64), BinaryBytes(heddle_runtime::memory_size()));
    ensure!(needed.0 <= limit.0, "the array needs {needed}, and the machine has {limit}");
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).with_context(|| format!("the array needs {needed}"))?;
    Ok(bytes)
}

impl fmt::Display for Array {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let numbers = self.bytes.chunks_exact(self.scalar.size());
        let list = |start, count| {
            let chosen = numbers.clone().skip(start).take(count);
            chosen.map(|bytes| self.scalar.format(bytes)).collect::<Vec<_>>().join(", ")
        };
        match self.length() {
            length @ ..=MOST_PRINTED => write!(formatter, "[{}]", list(0, length)),
            length => {
                write!(
                    formatter,
                    "[{}, ..., {}] ({length} values)",
                    list(0, 8),
                    list(length - 8, 8)
                )
            }
        }
    }
}
