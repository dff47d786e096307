//! A handle, and how the arguments of a call on it are read.

use std::sync::{Mutex, MutexGuard, PoisonError};

use heddle_cuda_library::Stream;

use crate::algebra::{Matrix, Pointer, Type};
use crate::compute::Scalar;
use crate::options::Op;
use crate::status::{Result, Status, require, size};

/// A size or a step, which is an `int` in all but the `_64` forms.
pub type Int = i64;

/// What a `cublasHandle_t` points to. Threads may share it.
#[derive(Default)]
pub struct Handle(Mutex<Settings>);

/// Only the stream and the pointer mode have an effect. The rest is kept to be read back.
#[derive(Default)]
pub struct Settings {
    pub stream: Stream,
    pub pointer_mode: u32,
    pub math_mode: u32,
    pub atomics_mode: u32,
    pub multiprocessors: u32,
}

pub fn settings(handle: Option<&Handle>) -> Result<MutexGuard<'_, Settings>> {
    Ok(handle.ok_or(Status::NOT_INITIALIZED)?.0.lock().unwrap_or_else(PoisonError::into_inner))
}

#[derive(Clone, Copy)]
pub struct Call {
    pub stream: Stream,
    /// Whether scalars and results lie in device memory.
    pub on_device: bool,
    /// The type that the function's name gives.
    pub ty: Type,
    /// The size of the function's integers.
    pub index_bytes: usize,
}

impl Call {
    /// Runs an entry point.
    pub fn run(
        handle: Option<&Handle>,
        (ty, index_bytes): (Type, usize),
        body: &dyn Fn(Call) -> Result,
    ) -> Status {
        Status::of(&|| {
            let Settings { stream, pointer_mode, .. } = *settings(handle)?;
            body(Call { stream, on_device: pointer_mode == 1, ty, index_bytes })
        })
    }

    pub fn with_type(self, ty: Type) -> Call {
        Call { ty, ..self }
    }

    pub fn real(self) -> Call {
        self.with_type(self.ty.real())
    }

    /// A scalar that the function may write.
    pub fn place(self, place: Pointer) -> Result<Matrix> {
        require(!place.is_null()).map(|()| Matrix::vector(place, self.ty, 1, 1))
    }

    pub fn scalar(self, place: Pointer) -> Result<Scalar> {
        let place = self.place(place)?;
        Ok(if self.on_device { Scalar::OnDevice(place) } else { Scalar::Known(place.value()) })
    }

    pub fn scalars(self, alpha: Pointer, beta: Pointer) -> Result<[Scalar; 2]> {
        Ok([self.scalar(alpha)?, self.scalar(beta)?])
    }

    /// A vector of level 1, where any length and any step will do.
    pub fn any_vector(self, (start, step): (Pointer, Int), length: Int) -> Matrix {
        Matrix::vector(start, self.ty, length.max(0) as usize, step as isize)
    }

    pub fn vector(self, (start, step): (Pointer, Int), length: Int) -> Result<Matrix> {
        require(step != 0 && length >= 0).map(|()| self.any_vector((start, step), length))
    }

    pub fn matrix(self, (start, leading): (Pointer, Int), shape: [Int; 2]) -> Result<Matrix> {
        require(leading >= shape[0].max(1))?;
        Ok(Matrix::new(start, self.ty, [size(shape[0])?, size(shape[1])?], [1, leading as isize]))
    }

    /// A matrix that has this shape after `op`.
    pub fn operand(self, op: Op, stored: (Pointer, Int), shape: [Int; 2]) -> Result<Matrix> {
        op.of(self.matrix(stored, op.shape(shape))?)
    }
}
