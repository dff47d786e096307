//! Computing on matrices that are stored in another type.

use std::marker::PhantomData;
use std::slice;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::element::{Element, Type, Visitor};
use super::matrix::{Matrix, Pointer};
use super::number::{Number, Wide};

impl Matrix {
    /// Lends a matrix of zeros, which must not be kept.
    pub fn scratch<E: Element, R>(shape: [usize; 2], body: impl FnOnce(Matrix) -> R) -> R {
        let mut elements = vec![E::default(); shape[0] * shape[1]];
        let start = Pointer::to(elements.as_mut_ptr());
        body(Matrix::new(start, E::TYPE, shape, [1, shape[0] as isize]))
    }

    /// Lends the elements as numbers.
    pub fn read_as<T: Number, R>(self, body: impl FnOnce(Matrix) -> R) -> R {
        self.stand_in::<T, R>(|numbers| {
            numbers.load::<T>(self);
            body(numbers)
        })
    }

    /// Lends numbers that then become the elements. They need not start with the old values.
    pub fn write_as<T: Number>(self, body: impl FnOnce(Matrix)) {
        self.stand_in::<T, ()>(|numbers| {
            body(numbers);
            self.store::<T>(numbers);
        });
    }

    pub fn modify_as<T: Number>(self, body: impl FnOnce(Matrix)) {
        self.write_as::<T>(|numbers| {
            numbers.load::<T>(self);
            body(numbers);
        });
    }

    /// Sets these numbers to elements of any type.
    pub fn load<T: Number>(self, elements: Matrix) {
        Conversion::<T, true>::run(self, elements);
    }

    /// Sets these elements of any type to numbers.
    pub fn store<T: Number>(self, numbers: Matrix) {
        Conversion::<T, false>::run(numbers, self);
    }

    /// Takes the bits of elements of the same type.
    pub fn copy(self, from: Matrix) {
        struct Assign(Matrix, Matrix);
        impl Visitor for Assign {
            type Output = ();

            fn visit<E: Element>(self) {
                self.0.update([self.1], |_, [x]: [E; 1]| x);
            }
        }
        self.ty.visit(Assign(self, from));
    }

    /// The first element, whatever its type.
    pub fn value(self) -> Wide {
        struct Read(Matrix);
        impl Visitor for Read {
            type Output = Wide;

            fn visit<E: Element>(self) -> Wide {
                self.0.get::<E>(0, 0).widen()
            }
        }
        self.ty.visit(Read(self))
    }

    pub fn set_value(self, value: impl Into<Wide>) {
        struct Write(Matrix, Wide);
        impl Visitor for Write {
            type Output = ();

            fn visit<E: Element>(self) {
                self.0.set(0, 0, E::narrow(self.1));
            }
        }
        self.ty.visit(Write(self, value.into()));
    }

    /// Lends the matrix itself if it holds numbers, or else scratch that runs the same way.
    fn stand_in<T: Number, R>(self, body: impl FnOnce(Matrix) -> R) -> R {
        if self.ty == T::TYPE {
            return body(self);
        }
        let across = self.runs_across();
        let shape = self.transposed_if(across).shape();
        Matrix::scratch::<T, R>(shape, |scratch| body(scratch.transposed_if(across)))
    }
}

struct Conversion<T, const LOADS: bool> {
    numbers: Matrix,
    elements: Matrix,
    number: PhantomData<T>,
}

impl<T: Number, const LOADS: bool> Conversion<T, LOADS> {
    fn run(numbers: Matrix, elements: Matrix) {
        if numbers == elements {
            return;
        }
        let across = elements.runs_across();
        let [numbers, elements] = [numbers, elements].map(|matrix| matrix.transposed_if(across));
        let conversion = Conversion::<T, LOADS> { numbers, elements, number: PhantomData };
        if const { T::TYPE.is_complex() } {
            conversion.visit::<T>();
        } else if (T::TYPE, elements.ty) == (Type::F32, Type::F16)
            && [numbers, elements].map(|matrix| matrix.strides[0]) == [1, 1]
        {
            conversion.of_halves();
        } else {
            elements.ty.visit(conversion);
        }
    }

    /// Only the `half` crate's slices use the CPU's vector conversions.
    fn of_halves(self) {
        let Conversion { numbers, elements, .. } = self;
        assert_eq!(numbers.shape(), elements.shape());
        for column in 0..numbers.columns {
            let floats = numbers.column(column).first::<f32>();
            let (halves, length) = (elements.column(column).first::<f16>(), numbers.rows);
            // SAFETY: both columns are contiguous, and the one that is written is this step's own.
            unsafe {
                match LOADS {
                    true => slice::from_raw_parts(halves, length)
                        .convert_to_f32_slice(slice::from_raw_parts_mut(floats, length)),
                    false => slice::from_raw_parts_mut(halves, length)
                        .convert_from_f32_slice(slice::from_raw_parts(floats, length)),
                }
            }
        }
    }
}

impl<T: Number, const LOADS: bool> Visitor for Conversion<T, LOADS> {
    type Output = ();

    fn visit<E: Element>(self) {
        if LOADS {
            self.numbers.update([self.elements], |_, [x]: [E; 1]| T::narrow(x.widen()));
        } else {
            self.elements.update([self.numbers], |_, [x]: [T; 1]| E::narrow(x.widen()));
        }
    }
}
