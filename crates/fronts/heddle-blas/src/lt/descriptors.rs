//! The objects that describe an operation. Each is a record of attributes that C code reads and
//! writes as bytes, and fits the room that the header gives it.

use std::mem::offset_of;
use std::ops::Range;

use crate::algebra::{Matrix, Pointer};
use crate::options::{ComputeType, DataType, Fill, Op};
use crate::status::{Result, Status, require, size, unsupported};

/// Any bytes make a value of each of its attributes.
pub trait Descriptor: Copy {
    /// The bytes that an attribute has in it.
    fn place(attribute: u32) -> Option<Range<usize>>;
}

macro_rules! descriptors {
    ($($(#[$meta:meta])* $name:ident in $room:literal
        { $($code:literal $field:ident: $ty:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "hints are only read back, as bytes through `place`")]
        pub struct $name { $(pub $field: $ty),* }

        const _: () = assert!(size_of::<$name>() <= $room);

        impl Descriptor for $name {
            fn place(attribute: u32) -> Option<Range<usize>> {
                let (start, bytes) = match attribute {
                    $($code => (offset_of!($name, $field), size_of::<$ty>()),)*
                    _ => return None,
                };
                Some(start..start + bytes)
            }
        }
    )*};
}

descriptors! {
    Layout in 64 {
        0 ty: DataType, 1 order: u32, 2 rows: i64, 3 columns: i64, 4 leading: i64, 5 count: i32,
        6 stride: i64, 7 plane_offset: i64,
    }

    Matmul in 256 {
        0 compute: ComputeType, 1 scale: DataType, 2 pointer_mode: u32, 3 transa: Op, 4 transb: Op,
        5 transc: Op, 6 fill: Fill, 7 epilogue: u32, 8 bias: Pointer, 10 bias_stride: i64,
        11 aux: Pointer, 12 aux_leading: i64, 13 aux_stride: i64, 14 alpha_stride: i64,
        15 multiprocessors: i32, 17 a_scale: Pointer, 18 b_scale: Pointer, 19 c_scale: Pointer,
        20 d_scale: Pointer, 21 d_largest: Pointer, 22 aux_type: DataType, 23 aux_scale: Pointer,
        24 aux_largest: Pointer, 25 fast_sums: i8, 26 bias_type: DataType, 31 a_scale_mode: u32,
        32 b_scale_mode: u32, 33 c_scale_mode: u32, 34 d_scale_mode: u32,
    }

    Preference in 64 {
        0 search: u32, 1 workspace: u64, 3 reductions: u32, 5 a_alignment: u32, 6 b_alignment: u32,
        7 c_alignment: u32, 8 d_alignment: u32, 9 waves: f32, 12 implementations: u64,
    }

    Transform in 64 {
        0 scale: DataType, 1 pointer_mode: u32, 2 transa: Op, 3 transb: Op,
    }

    /// A `cublasLtMatmulAlgo_t`.
    #[derive(Default)]
    Algorithm in 64 {
        0 id: i32, 1 tile: u32, 2 splits: i32, 3 reduction: u32, 4 swizzling: u32, 5 option: u32,
        6 stages: u32, 7 inner_shape: u16, 8 cluster_shape: u16,
    }
}

impl Layout {
    pub fn new(ty: DataType, rows: i64, columns: i64, leading: i64) -> Layout {
        Layout { ty, order: 0, rows, columns, leading, count: 1, stride: 0, plane_offset: 0 }
    }

    pub fn is_by_rows(&self) -> bool {
        self.order == 1
    }

    /// The matrices of a batch of `count`. A single one serves for all.
    pub fn at(&self, start: Pointer, count: i32) -> Result<Matrix> {
        if self.order > 1 || self.plane_offset != 0 {
            return Err(unsupported("cuBLASLt's tiled and planar layouts"));
        }
        require(self.count == count || self.count == 1)?;
        let mut shape = [size(self.rows)?, size(self.columns)?];
        shape.rotate_left(self.is_by_rows().into());
        require(size(self.leading)? >= shape[0])?;
        let stored = Matrix::new(start, self.ty.get()?, shape, [1, self.leading as isize]);
        Ok(stored.transposed_if(self.is_by_rows()).strided(self.stride * i64::from(self.count > 1)))
    }
}

impl Matmul {
    pub fn new(compute: ComputeType, scale: DataType) -> Matmul {
        // SAFETY: see `Descriptor`.
        let zeros: Matmul = unsafe { std::mem::zeroed() };
        let (aux_type, bias_type) = (DataType::UNSET, DataType::UNSET);
        Matmul { compute, scale, fill: Fill::FULL, epilogue: 1, aux_type, bias_type, ..zeros }
    }
}

impl Preference {
    pub fn new() -> Preference {
        Preference {
            search: 0,
            workspace: 0,
            reductions: 7,
            a_alignment: 256,
            b_alignment: 256,
            c_alignment: 256,
            d_alignment: 256,
            waves: 0.0,
            implementations: u64::MAX,
        }
    }
}

impl Transform {
    pub fn new(scale: DataType) -> Transform {
        Transform { scale, pointer_mode: 0, transa: Op::NONE, transb: Op::NONE }
    }
}

/// The address and the size of an attribute.
pub fn locate<D: Descriptor>(descriptor: *mut D, attribute: u32) -> Result<(*mut u8, usize)> {
    require(!descriptor.is_null())?;
    let place = D::place(attribute).ok_or(Status::INVALID_VALUE)?;
    Ok((descriptor.cast::<u8>().wrapping_add(place.start), place.len()))
}
