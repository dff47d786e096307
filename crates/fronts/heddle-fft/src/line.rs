//! The libraries' transforms of one line, under one interface.

use std::sync::Arc;

use realfft::{ComplexToReal, RealToComplex};
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftNum};

pub trait Line: Send + Sync + 'static {
    type Real: FftNum + Default;
    type In: Copy + Default + Send;
    type Out: Copy + Default + Send;

    /// Of the input, the output and the scratch.
    fn lengths(&self) -> [usize; 3];

    /// Spoils the input.
    fn transform(
        &self,
        input: &mut [Self::In],
        output: &mut [Self::Out],
        scratch: &mut [Complex<Self::Real>],
    );
}

impl<T: FftNum + Default> Line for Arc<dyn Fft<T>> {
    type Real = T;
    type In = Complex<T>;
    type Out = Complex<T>;

    fn lengths(&self) -> [usize; 3] {
        [self.len(), self.len(), self.get_outofplace_scratch_len()]
    }

    fn transform(
        &self,
        input: &mut [Complex<T>],
        output: &mut [Complex<T>],
        scratch: &mut [Complex<T>],
    ) {
        self.process_outofplace_with_scratch(input, output, scratch);
    }
}

impl<T: FftNum + Default> Line for Arc<dyn RealToComplex<T>> {
    type Real = T;
    type In = T;
    type Out = Complex<T>;

    fn lengths(&self) -> [usize; 3] {
        [self.len(), self.complex_len(), self.get_scratch_len()]
    }

    fn transform(&self, input: &mut [T], output: &mut [Complex<T>], scratch: &mut [Complex<T>]) {
        self.process_with_scratch(input, output, scratch).expect("the lengths are its own");
    }
}

impl<T: FftNum + Default> Line for Arc<dyn ComplexToReal<T>> {
    type Real = T;
    type In = Complex<T>;
    type Out = T;

    fn lengths(&self) -> [usize; 3] {
        [self.complex_len(), self.len(), self.get_scratch_len()]
    }

    /// The terms that are their own mirror images count as real.
    fn transform(&self, input: &mut [Complex<T>], output: &mut [T], scratch: &mut [Complex<T>]) {
        input[0].im = T::zero();
        if output.len().is_multiple_of(2) {
            input[output.len() / 2].im = T::zero();
        }
        self.process_with_scratch(input, output, scratch).expect("the lengths are its own");
    }
}
