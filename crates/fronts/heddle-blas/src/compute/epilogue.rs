//! What cuBLASLt does to a tile of a product before it is stored.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::scalar::Scalar;
use super::steps::Tile;
use crate::algebra::{Matrix, Number, Pointer};

#[derive(Clone, Copy)]
pub struct Epilogue {
    /// The factors of `a`, `b`, `c` and `d`.
    pub scales: [Scalar; 4],
    /// It has the shape of the result.
    pub bias: Option<Matrix>,
    pub activation: Option<Activation>,
    /// A float that is raised to the largest magnitude, before `d`'s factor.
    pub largest: Pointer,
}

/// ReLU's matrix is a mask, with the bits of eight rows in a byte. GELU's holds its arguments.
#[derive(Clone, Copy)]
pub enum Activation {
    Relu(Option<Matrix>),
    Gelu(Option<Matrix>),
    ReluGradient(Matrix),
    GeluGradient(Matrix),
}

impl Epilogue {
    /// The further factors of `alpha` and of `beta`.
    pub(super) fn input_scales<T: Number>(&self) -> [T; 2] {
        let [a, b, c, _] = self.scales.map(Scalar::get::<T>);
        [a * b, c]
    }

    pub(super) fn apply<T: Number>(&self, sums: Matrix, tile: &Tile) {
        if let Some(bias) = self.bias {
            let column = tile.of(bias).column(0);
            column.read_as::<T, ()>(|bias| sums.add_multiple(T::one(), bias.spread(sums.columns)));
        }
        if let Some(activation) = self.activation {
            activation.apply::<T>(sums, tile);
        }
        if !self.largest.is_null() {
            let size = |(row, column)| sums.get::<T>(row, column).widen().re.abs() as f32;
            let largest = places(sums).map(size).fold(0.0, f32::max);
            // SAFETY: see `Pointer`. The bits of floats without a sign are in the floats' order.
            unsafe { AtomicU32::from_ptr(self.largest.cast()) }
                .fetch_max(largest.to_bits(), Relaxed);
        }
        sums.scale(self.scales[3].get::<T>());
    }
}

impl Activation {
    fn apply<T: Number>(self, sums: Matrix, tile: &Tile) {
        let bytes = tile.rows.start / 8..tile.rows.end.div_ceil(8);
        let own_bits = |mask: Matrix| mask.nth(tile.index).block(&bytes, &tile.columns);
        let is_positive = |x: T| x.widen().re > 0.0;
        match self {
            Activation::Relu(mask) => {
                if let Some(mask) = mask.map(own_bits) {
                    for (byte, column) in places(mask) {
                        let rows = (8 * byte..sums.rows).take(8);
                        let set = rows.filter(|&row| is_positive(sums.get(row, column)));
                        mask.set(byte, column, set.fold(0i8, |bits, row| bits | 1 << (row % 8)));
                    }
                }
                sums.update([], |x: T, []: [T; 0]| if x.widen().re < 0.0 { T::zero() } else { x });
            }
            Activation::ReluGradient(mask) => {
                let mask = own_bits(mask);
                let is_clear =
                    |row: usize, column| mask.get::<i8>(row / 8, column) >> (row % 8) & 1 == 0;
                for (row, column) in places(sums).filter(|&(row, column)| is_clear(row, column)) {
                    sums.set(row, column, T::zero());
                }
            }
            Activation::Gelu(arguments) => {
                if let Some(arguments) = arguments {
                    tile.of(arguments).store::<T>(sums);
                }
                sums.update([], |x: T, []: [T; 0]| x * gate(x)[0]);
            }
            Activation::GeluGradient(arguments) => {
                tile.of(arguments).read_as::<T, ()>(|arguments| {
                    sums.update([arguments], |gradient: T, [x]: [T; 1]| {
                        let [value, slope] = gate(x);
                        gradient * (value + x * slope)
                    });
                })
            }
        }
    }
}

/// What GELU multiplies its argument by, in the approximation with `tanh`, and the slope of that.
fn gate<T: Number>(x: T) -> [T; 2] {
    let (scale, cubic) = (T::of((8.0 / std::f64::consts::PI).sqrt()), T::of(0.044715) * x * x);
    let value = (T::one() + (-scale * x * (T::one() + cubic)).exp()).recip();
    [value, value * (T::one() - value) * scale * (T::one() + T::of(3.0) * cubic)]
}

fn places(matrix: Matrix) -> impl Iterator<Item = (usize, usize)> {
    (0..matrix.columns).flat_map(move |column| (0..matrix.rows).map(move |row| (row, column)))
}
