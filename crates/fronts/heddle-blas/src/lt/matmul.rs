//! Makes products of cuBLASLt's descriptions.

use heddle_cuda_library::Stream;

use super::descriptors::{Layout, Matmul};
use crate::algebra::{Matrix, Pointer, Type};
use crate::call::Call;
use crate::compute::{Activation, Epilogue, Product, Scalar, elementwise};
use crate::options::{Fill, Op};
use crate::status::{Result, Status, require, size, unsupported};

/// The bits of a `cublasLtEpilogue_t`.
const PLAIN: u32 = 1;
const RELU: u32 = 2;
const BIAS: u32 = 4;
const RELU_GRADIENT: u32 = 8;
const BIAS_GRADIENT: u32 = 16;
const GELU: u32 = 32;
const GELU_GRADIENT: u32 = 64;
const AUX: u32 = 128;
const BIAS_GRADIENT_OF_A: u32 = 256;
const BIAS_GRADIENT_OF_B: u32 = 512;

/// A call whose scalars have this type and lie where a `cublasLtPointerMode_t` says.
pub fn call(stream: Stream, ty: Type, pointer_mode: u32) -> Result<Call> {
    match pointer_mode {
        0 | 1 => Ok(Call { stream, on_device: pointer_mode == 1, ty, index_bytes: 8 }),
        2..=4 => Err(unsupported("vectors of scalars in cuBLASLt")),
        _ => Err(Status::INVALID_VALUE),
    }
}

/// A description that has been checked, but for its pointers.
pub struct CheckedMatmul {
    call: Call,
    product: Product,
    /// Sums the rows of a matrix into the gradient of a bias.
    bias_gradient: Option<Product>,
    /// What the epilogue reads or writes.
    needed: [Option<Matrix>; 2],
}

impl CheckedMatmul {
    pub fn new(
        matmul: &Matmul,
        matrices: [(&Layout, Pointer); 4],
        stream: Stream,
    ) -> Result<CheckedMatmul> {
        let count = matrices[3].0.count;
        let [a, b, c, d] = matrices.map(|(layout, start)| layout.at(start, count));
        let (a, b, c, d) = (matmul.transa.of(a?)?, matmul.transb.of(b?)?, c?, d?);
        require(a.columns == b.rows && d.shape() == [a.rows, b.columns] && c.shape() == d.shape())?;
        matmul.check_support([a.ty, b.ty, c.ty, d.ty])?;

        let (count, compute) = (size(count.into())?, matmul.compute.get()?);
        let compute = if compute == Type::I32 { compute } else { d.ty };
        let (bias, aux) = (matmul.bias_for(d)?, matmul.aux_for(d)?);
        let epilogue = Some(Epilogue {
            scales: [matmul.a_scale, matmul.b_scale, matmul.c_scale, matmul.d_scale].map(scale),
            bias: matmul.has(BIAS).then(|| bias(d.rows).spread(d.columns)),
            activation: matmul.activation(aux)?,
            largest: matmul.d_largest,
        });
        let summed =
            [(BIAS_GRADIENT, d), (BIAS_GRADIENT_OF_A, a), (BIAS_GRADIENT_OF_B, b.transposed())];
        let summed = summed.into_iter().find(|(bit, _)| matmul.has(*bit)).map(|(_, rows)| rows);
        let bias_gradient = summed.map(|rows| {
            let matrices = [rows, Matrix::ones(rows.columns), bias(rows.rows)];
            Product { count, compute, ..Product::new([Scalar::ONE, Scalar::ZERO], matrices) }
        });
        let needs_bias = matmul.has(BIAS) || summed.is_some();
        let first = Product::new([Scalar::ZERO; 2], [a, b, c]);
        Ok(CheckedMatmul {
            call: call(stream, matmul.scale.get()?, matmul.pointer_mode)?,
            product: Product { count, d, compute, epilogue, ..first },
            bias_gradient,
            needed: [needs_bias.then(|| bias(1)), aux],
        })
    }

    pub fn enqueue(self, alpha: Pointer, beta: Pointer) -> Result {
        let (stream, [alpha, beta]) = (self.call.stream, self.call.scalars(alpha, beta)?);
        let product = Product { alpha, beta, ..self.product };
        let is_missing = product.is_missing() || self.bias_gradient.is_some_and(|p| p.is_missing());
        require(!is_missing && !self.needed.iter().flatten().any(|matrix| matrix.is_missing()))?;
        if let Some(Epilogue { largest, .. }) = product.epilogue.filter(|e| !e.largest.is_null()) {
            let largest = Matrix::vector(largest, Type::F32, 1, 1);
            elementwise::combine(stream, (1, Type::F32), [(Scalar::ZERO, largest); 2], largest)?;
        }
        product.enqueue(stream)?;
        self.bias_gradient.map_or(Ok(()), |sums| sums.enqueue(stream))
    }
}

fn scale(place: Pointer) -> Scalar {
    if place.is_null() {
        Scalar::ONE
    } else {
        Scalar::OnDevice(Matrix::vector(place, Type::F32, 1, 1))
    }
}

fn is_fp8(ty: Type) -> bool {
    matches!(ty, Type::E4M3 | Type::E5M2)
}

impl Matmul {
    fn has(&self, bit: u32) -> bool {
        self.epilogue & bit != 0
    }

    fn check_support(&self, [a, b, c, d]: [Type; 4]) -> Result {
        let (scale, given) = (self.compute.scale_type([a, b, d])?, self.scale.get()?);
        let modes = [self.a_scale_mode, self.b_scale_mode, self.c_scale_mode, self.d_scale_mode];
        let lacks = [
            (given != scale && (scale, given) != (Type::I32, Type::F32), "this scale type"),
            (c != d && !(is_fp8(d) && matches!(c, Type::F16 | Type::BF16)), "this type of C"),
            (self.transc != Op::NONE, "a transposed C"),
            (self.fill != Fill::FULL, "a triangular result"),
            (d.is_complex() && self.epilogue != PLAIN, "an epilogue on complex numbers"),
            (modes != [0; 4], "scales of blocks"),
            (!self.aux_scale.is_null() || !self.aux_largest.is_null(), "a scaled auxiliary output"),
        ];
        let lack = lacks.into_iter().find(|(is_asked, _)| *is_asked);
        lack.map_or(Ok(()), |(_, what)| Err(unsupported(format_args!("{what} in cuBLASLt"))))
    }

    /// Gives the bias or its gradient, for a length.
    fn bias_for(&self, d: Matrix) -> Result<impl Fn(usize) -> Matrix> {
        let ty = self.bias_type.or(match d.ty {
            Type::E4M3 | Type::E5M2 => Type::BF16,
            Type::I8 => Type::F32,
            ty => ty,
        })?;
        require(ty.is_complex() == d.ty.is_complex())?;
        Ok(move |length| Matrix::vector(self.bias, ty, length, 1).strided(self.bias_stride))
    }

    fn aux_for(&self, d: Matrix) -> Result<Option<Matrix>> {
        if !self.has(AUX) {
            return Ok(None);
        }
        // A mask's distances are given in bits.
        let (ty, per_element, multiple) = match self.has(RELU | RELU_GRADIENT) {
            true => (Type::I8, 8, 128),
            false => (self.aux_type.or(d.ty)?, 1, 1),
        };
        let (leading, stride) = (self.aux_leading, self.aux_stride);
        require(size(leading)? >= d.rows && leading % multiple == 0 && stride % multiple == 0)?;
        require(!ty.is_complex())?;
        let shape = [d.rows.div_ceil(per_element as usize), d.columns];
        let first = Matrix::new(self.aux, ty, shape, [1, (leading / per_element) as isize]);
        Ok(Some(first.strided(stride / per_element)))
    }

    fn activation(&self, aux: Option<Matrix>) -> Result<Option<Activation>> {
        let without = |bits: u32| self.epilogue & !bits;
        Ok(Some(match aux {
            _ if without(BIAS | AUX) == RELU => Activation::Relu(aux),
            _ if without(BIAS | AUX) == GELU => Activation::Gelu(aux),
            Some(aux) if without(BIAS_GRADIENT | AUX) == RELU_GRADIENT => {
                Activation::ReluGradient(aux)
            }
            Some(aux) if without(BIAS_GRADIENT | AUX) == GELU_GRADIENT => {
                Activation::GeluGradient(aux)
            }
            _ => {
                let others = [PLAIN, BIAS, BIAS_GRADIENT_OF_A, BIAS_GRADIENT_OF_B];
                return require(others.contains(&self.epilogue)).map(|()| None);
            }
        }))
    }
}
