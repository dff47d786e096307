//! What a plan transforms, and where its elements lie.

use crate::status::{Failure, Result};

/// The batch, then three axes from the slowest to the fastest. Absent axes come first, with size 1.
pub type Shape = [usize; 4];
pub const LAST_AXIS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Complex,
    FromReal,
    ToReal,
}

/// A `cufftType`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FftType {
    pub domain: Domain,
    pub is_double: bool,
}

impl FftType {
    pub fn from_code(code: i32) -> Result<FftType> {
        const DOUBLE: i32 = 0x40;
        let domain = match code & !DOUBLE {
            0x29 => Domain::Complex,
            0x2a => Domain::FromReal,
            0x2c => Domain::ToReal,
            _ => return Err(Failure::InvalidType),
        };
        Ok(FftType { domain, is_double: code & DOUBLE != 0 })
    }

    pub fn complex_bytes(self) -> usize {
        if self.is_double { 16 } else { 8 }
    }
}

/// One side's arguments for an advanced layout, in elements.
pub struct Embedding {
    pub sizes: Vec<i64>,
    pub stride: i64,
    pub distance: i64,
}

/// Where an array's elements lie, in bytes from its start.
#[derive(Clone, Copy)]
pub struct Layout {
    pub strides: [usize; 4],
    /// To the end of the last element.
    pub extent: usize,
}

impl Layout {
    /// `room` is the shape of the whole of which the array is a corner.
    fn new(
        shape: Shape,
        room: Shape,
        stride: usize,
        distance: Option<usize>,
        bytes: usize,
    ) -> Option<Layout> {
        let element = stride.checked_mul(bytes)?;
        let row = element.checked_mul(room[3])?;
        let plane = row.checked_mul(room[2])?;
        let signal =
            distance.map_or(plane.checked_mul(room[1]), |count| count.checked_mul(bytes))?;
        let strides = [signal, plane, row, element];
        let add_axis =
            |sum: usize, axis: usize| sum.checked_add(strides[axis].checked_mul(shape[axis] - 1)?);
        let extent = (0..4).try_fold(bytes, add_axis)?;
        (extent <= isize::MAX as usize).then_some(Layout { strides, extent })
    }

    fn basic(shape: Shape, row: usize, bytes: usize) -> Result<Layout> {
        let room = [shape[0], shape[1], shape[2], row];
        Layout::new(shape, room, 1, None, bytes).ok_or(Failure::InvalidSize)
    }

    /// cuFFT ignores the size of the slowest axis.
    fn advanced(shape: Shape, embedding: &Embedding, bytes: usize) -> Result<Layout> {
        let count = |number: i64| usize::try_from(number).map_err(|_| Failure::InvalidValue);
        let mut room = shape;
        for (size, &given) in room.iter_mut().rev().zip(embedding.sizes[1..].iter().rev()) {
            Failure::InvalidValue.unless(count(given)? >= *size)?;
            *size = count(given)?;
        }
        Failure::InvalidValue.unless(embedding.stride > 0)?;
        let (stride, distance) = (count(embedding.stride)?, count(embedding.distance)?);
        Layout::new(shape, room, stride, Some(distance), bytes).ok_or(Failure::InvalidSize)
    }
}

/// A transform whose arguments are checked.
pub struct Problem {
    pub kind: FftType,
    pub shape: Shape,
    /// That of the complex side. A real signal's spectrum lacks its redundant half.
    pub spectrum: Shape,
    /// The spectrum without gaps.
    pub packed: Layout,
    /// The input and the output.
    pub apart: [Layout; 2],
    /// The same for one address. A basic layout then pads the real side's rows.
    pub in_place: [Layout; 2],
}

impl Problem {
    /// There are one to three `sizes`, and as many in each embedding.
    pub fn new(
        kind: FftType,
        sizes: &[i64],
        batch: i64,
        embeddings: Option<[Embedding; 2]>,
    ) -> Result<Problem> {
        Failure::InvalidSize.unless(batch > 0 && sizes.iter().all(|&size| size > 0))?;
        let mut shape = [batch as usize, 1, 1, 1];
        shape.iter_mut().rev().zip(sizes.iter().rev()).for_each(|(to, &size)| *to = size as usize);
        let mut spectrum = shape;
        if kind.domain != Domain::Complex {
            spectrum[LAST_AXIS] = shape[LAST_AXIS] / 2 + 1;
        }

        let complex = kind.complex_bytes();
        let packed = Layout::basic(spectrum, spectrum[LAST_AXIS], complex)?;
        let side = |index: usize, real_row: usize| {
            let is_real = kind.domain == [Domain::FromReal, Domain::ToReal][index];
            match (&embeddings, is_real) {
                (Some(both), true) => Layout::advanced(shape, &both[index], complex / 2),
                (Some(both), false) => Layout::advanced(spectrum, &both[index], complex),
                (None, true) => Layout::basic(shape, real_row, complex / 2),
                (None, false) => Ok(packed),
            }
        };
        let sides = |real_row| Ok([side(0, real_row)?, side(1, real_row)?]);
        let (apart, in_place) = (sides(shape[LAST_AXIS])?, sides(2 * spectrum[LAST_AXIS])?);
        Ok(Problem { kind, shape, spectrum, packed, apart, in_place })
    }

    /// Whether, in place, each line along the last axis overwrites no input but its own.
    pub fn lines_coincide(&self) -> bool {
        let [input, output] = self.in_place.map(|layout| layout.strides);
        let complex = self.kind.complex_bytes();
        let mut outer = (0..LAST_AXIS).filter(|&axis| self.shape[axis] > 1);
        if self.kind.domain == Domain::Complex {
            return input[LAST_AXIS] == output[LAST_AXIS]
                && outer.all(|axis| input[axis] == output[axis]);
        }
        let are_contiguous = input[LAST_AXIS].max(output[LAST_AXIS]) == complex
            && input[LAST_AXIS].min(output[LAST_AXIS]) == complex / 2;
        let line = self.spectrum[LAST_AXIS] * complex;
        are_contiguous && outer.all(|axis| input[axis] == output[axis] && input[axis] >= line)
    }
}
