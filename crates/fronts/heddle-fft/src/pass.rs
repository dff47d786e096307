//! The transform of every line along one axis.
//!
//! A step takes a *bundle* of neighbouring lines. It copies them into a buffer, where each is
//! contiguous, so that lines with a long stride share the cache lines that they touch.

use std::ops::Range;
use std::ptr::with_exposed_provenance_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustfft::num_complex::Complex;

use crate::layout::Shape;
use crate::line::Line;

/// The most lines in a bundle, and the most elements unless one line has more.
const BUNDLE_LINES: usize = 16;
const BUNDLE_ELEMENTS: usize = 1 << 17;
/// Elements between the lines in a buffer, which keep them in different sets of the cache.
const PADDING: usize = 16;

/// An address, and strides in bytes.
#[derive(Clone, Copy)]
pub struct Array {
    pub start: usize,
    pub strides: [usize; 4],
}

pub struct Pass {
    shape: Shape,
    /// The one that is transformed, the one along which a bundle extends, and the other two.
    axes: [usize; 4],
    bundle: usize,
    from: Array,
    to: Array,
}

impl Pass {
    pub fn new(shape: Shape, axis: usize, from: Array, to: Array) -> Pass {
        let stride = |axis: usize| from.strides[axis].max(to.strides[axis]);
        let mut axes = [0, 1, 2, 3];
        axes.sort_by_key(|&other| (other != axis, shape[other] == 1, stride(other)));
        // If a line's elements lie closer together than the lines do, few cache lines are shared.
        let elements = if stride(axis) < stride(axes[1]) { 1024 } else { BUNDLE_ELEMENTS };
        let bundle = (elements / shape[axis]).clamp(1, BUNDLE_LINES).min(shape[axes[1]]);
        Pass { shape, axes, bundle, from, to }
    }

    pub fn steps(&self) -> usize {
        let [_, across, second, third] = self.axes.map(|axis| self.shape[axis]);
        across.div_ceil(self.bundle) * second * third
    }

    /// On one core.
    pub fn estimate_ns(&self) -> u64 {
        let elements = self.shape.iter().product::<usize>() as u64;
        elements.saturating_mul(u64::from(self.shape[self.axes[0]].ilog2() / 4 + 2))
    }

    /// A step's input and output.
    fn bundles(&self, step: usize) -> [Bundle; 2] {
        let [along, across, second, third] = self.axes;
        let bundles = self.shape[across].div_ceil(self.bundle);
        let (first, rest) = (step % bundles * self.bundle, step / bundles);
        [self.from, self.to].map(|Array { start, strides }| Bundle {
            start: start
                + first * strides[across]
                + rest % self.shape[second] * strides[second]
                + rest / self.shape[second] * strides[third],
            lines: self.bundle.min(self.shape[across] - first),
            along: strides[along],
            across: strides[across],
        })
    }
}

struct Bundle {
    start: usize,
    lines: usize,
    along: usize,
    across: usize,
}

impl Bundle {
    fn element<T>(&self, line: usize, index: usize) -> *mut T {
        with_exposed_provenance_mut(self.start + line * self.across + index * self.along)
    }

    /// Visits each element with its place in a buffer, in the order of the array's memory.
    fn pair<T>(&self, length: usize, buffer: &mut [T], visit: impl Fn(*mut T, &mut T)) {
        let pitch = length + PADDING;
        let buffer = &mut buffer[..self.lines * pitch];
        if self.along == size_of::<T>() {
            for (line, places) in buffer.chunks_exact_mut(pitch).enumerate() {
                let first = self.element::<T>(line, 0);
                let places = places[..length].iter_mut().enumerate();
                places.for_each(|(index, place)| visit(first.wrapping_add(index), place));
            }
            return;
        }
        for index in 0..length {
            let places = buffer[index..].iter_mut().step_by(pitch).enumerate();
            places.for_each(|(line, place)| visit(self.element(line, index), place));
        }
    }
}

/// A planned transform of lines, of any type.
pub trait AxisTransform: Send + Sync {
    /// # Safety
    /// The pass must be along an axis of the planned length, and its arrays must be valid and
    /// aligned for the planned types. No line's output may overlap another line.
    unsafe fn run(&self, pass: &Pass, steps: Range<usize>);
}

pub struct Buffered<L: Line> {
    line: L,
    /// Those that no thread is using. Fresh memory would cost as much as the transform.
    idle: Mutex<Vec<Buffers<L>>>,
}

type Buffers<L> = (Vec<<L as Line>::In>, Vec<<L as Line>::Out>, Vec<Complex<<L as Line>::Real>>);

impl<L: Line> Buffered<L> {
    pub fn new(line: L) -> Self {
        Buffered { line, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Buffers<L>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    buffer.resize(buffer.len().max(length), T::default());
    &mut buffer[..length]
}

impl<L: Line> AxisTransform for Buffered<L> {
    unsafe fn run(&self, pass: &Pass, steps: Range<usize>) {
        let [inputs, outputs, scratch] = self.line.lengths();
        let is_direct = pass.to.strides[pass.axes[0]] == size_of::<L::Out>();
        let mut buffers = self.idle().pop().unwrap_or_default();
        let input = at_least(&mut buffers.0, pass.bundle * (inputs + PADDING));
        let buffered_lines = if is_direct { 0 } else { pass.bundle };
        let output = at_least(&mut buffers.1, buffered_lines * (outputs + PADDING));
        let scratch = at_least(&mut buffers.2, scratch);

        for [from, to] in steps.map(|step| pass.bundles(step)) {
            // SAFETY: the caller's promise.
            from.pair(inputs, input, |element, place| *place = unsafe { element.read() });
            for line in 0..from.lines {
                let result = if is_direct {
                    // SAFETY: the caller's promise, and the line is contiguous.
                    unsafe { std::slice::from_raw_parts_mut(to.element(line, 0), outputs) }
                } else {
                    &mut output[line * (outputs + PADDING)..][..outputs]
                };
                self.line.transform(
                    &mut input[line * (inputs + PADDING)..][..inputs],
                    result,
                    scratch,
                );
            }
            if !is_direct {
                // SAFETY: the caller's promise.
                to.pair(outputs, output, |element, place| unsafe { element.write(*place) });
            }
        }
        self.idle().push(buffers);
    }
}
