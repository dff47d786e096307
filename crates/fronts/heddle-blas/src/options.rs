//! cuBLAS's enumerations, as they come from C.

use crate::algebra::{Matrix, Mirror, Type};
use crate::status::{Result, Status, require, unsupported};

fn flag(code: u32) -> Result<bool> {
    require(code <= 1).map(|()| code == 1)
}

/// A `cublasOperation_t`.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Op(u32);

impl Op {
    pub const NONE: Op = Op(0);

    pub fn mirror(self) -> Result<Option<Mirror>> {
        let all = [None, Some(Mirror::Symmetric), Some(Mirror::Hermitian)];
        all.get(self.0 as usize).copied().ok_or(Status::INVALID_VALUE)
    }

    pub fn of(self, matrix: Matrix) -> Result<Matrix> {
        Ok(self.mirror()?.map_or(matrix, |mirror| mirror.of(matrix)))
    }

    /// The sizes of a matrix after this, or before.
    pub fn shape<T>(self, [rows, columns]: [T; 2]) -> [T; 2] {
        if self == Op::NONE { [rows, columns] } else { [columns, rows] }
    }
}

/// A `cublasFillMode_t`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fill(u32);

impl Fill {
    pub const FULL: Fill = Fill(2);

    pub fn is_lower(self) -> Result<bool> {
        flag(self.0).map(|is_upper| !is_upper)
    }
}

/// A `cublasSideMode_t`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Side(u32);

impl Side {
    pub fn is_right(self) -> Result<bool> {
        flag(self.0)
    }
}

/// A `cublasDiagType_t`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Diagonal(u32);

impl Diagonal {
    pub const STORED: Diagonal = Diagonal(0);

    pub fn is_unit(self) -> Result<bool> {
        flag(self.0)
    }
}

/// A `cudaDataType`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DataType(u32);

impl DataType {
    /// For an attribute that takes its type from a matrix.
    pub const UNSET: DataType = DataType(u32::MAX);

    pub fn get(self) -> Result<Type> {
        Type::from_code(self.0)
            .ok_or_else(|| unsupported(format_args!("the data type {} in cuBLAS", self.0)))
    }

    pub fn or(self, default: Type) -> Result<Type> {
        if self == DataType::UNSET { Ok(default) } else { self.get() }
    }
}

/// A `cublasComputeType_t`, or the `cudaDataType` that stood in its place before CUDA 11.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct ComputeType(u32);

impl ComputeType {
    pub const FLOAT: ComputeType = ComputeType(68);

    /// The real type that is asked for. The pedantic and the fast variants make no difference.
    pub fn get(self) -> Result<Type> {
        match self.0 {
            2 | 64 | 65 => Ok(Type::F16),
            0 | 4 | 68 | 69 | 74 | 75 | 77 | 78 => Ok(Type::F32),
            1 | 5 | 70 | 71 => Ok(Type::F64),
            10 | 72 | 73 => Ok(Type::I32),
            _ => Err(Status::INVALID_VALUE),
        }
    }

    /// Checks the types of a product's factors and of its result, and gives that of its scalars.
    pub fn scale_type(self, [a, b, c]: [Type; 3]) -> Result<Type> {
        use Type::*;
        let compute = self.get()?;
        match (compute, a, c) {
            (F32, E4M3 | E5M2, E4M3 | E5M2 | F16 | BF16 | F32) if matches!(b, E4M3 | E5M2) => {
                Ok(F32)
            }
            _ if a != b => Err(()),
            (F16, F16, F16) | (I32, I8, I32) | (F64, F64, F64) | (F64, C64, C64) => Ok(c),
            (F32, F16, F16) | (F32, BF16, BF16) | (F32, F16 | BF16 | F32 | I8, F32) => Ok(F32),
            (F32, C32, C32) => Ok(C32),
            (I32, I8, I8) => Ok(F32),
            _ => Err(()),
        }
        .map_err(|()| {
            unsupported(format_args!("{a:?} times {b:?} as {c:?}, computed in {compute:?}"))
        })
    }
}
