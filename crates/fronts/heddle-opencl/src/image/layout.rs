//! The shapes of images, and where their texels lie.

use heddle_runtime::Pitched;
use opencl_sys::*;

use crate::{Result, require};

/// The greatest width and height of an image that is not 3D.
pub const MAX_SIDE: usize = 1 << 16;
/// The most layers of an array, and the greatest size of a 3D image along each axis.
pub const MAX_SLICES: usize = 1 << 14;
pub const MAX_BUFFER_TEXELS: usize = 1 << 28;

const CACHE_LINE: usize = 64;
/// A walk with a multiple of this step meets only a few of a cache's sets.
const CROWDED_STEP: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum ImageShape {
    Line = CL_MEM_OBJECT_IMAGE1D,
    Buffer = CL_MEM_OBJECT_IMAGE1D_BUFFER,
    Lines = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    Plane = CL_MEM_OBJECT_IMAGE2D,
    Planes = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    Volume = CL_MEM_OBJECT_IMAGE3D,
}

impl ImageShape {
    pub fn from_code(code: cl_mem_object_type) -> Option<ImageShape> {
        use ImageShape::*;
        [Line, Buffer, Lines, Plane, Planes, Volume].into_iter().find(|shape| shape.code() == code)
    }

    pub fn code(self) -> cl_mem_object_type {
        self as cl_mem_object_type
    }

    pub fn has_rows(self) -> bool {
        matches!(self, ImageShape::Plane | ImageShape::Planes | ImageShape::Volume)
    }

    pub fn has_slices(self) -> bool {
        self.is_array() || self == ImageShape::Volume
    }

    pub fn is_array(self) -> bool {
        matches!(self, ImageShape::Lines | ImageShape::Planes)
    }

    /// The width, height and slices that a description asks for.
    pub fn size_in(self, description: &cl_image_desc) -> Result<[usize; 3]> {
        let &cl_image_desc { image_width: width, image_height: height, .. } = description;
        let (depth, layers) = (description.image_depth, description.image_array_size);
        let (size, limits) = match self {
            ImageShape::Buffer => ([width, 1, 1], [MAX_BUFFER_TEXELS, 1, 1]),
            ImageShape::Line => ([width, 1, 1], [MAX_SIDE, 1, 1]),
            ImageShape::Lines => ([width, 1, layers], [MAX_SIDE, 1, MAX_SLICES]),
            ImageShape::Plane => ([width, height, 1], [MAX_SIDE, MAX_SIDE, 1]),
            ImageShape::Planes => ([width, height, layers], [MAX_SIDE, MAX_SIDE, MAX_SLICES]),
            ImageShape::Volume => ([width, height, depth], [MAX_SLICES; 3]),
        };
        let fits = |axis: usize| (1..=limits[axis]).contains(&size[axis]);
        require((0..3).all(fits), CL_INVALID_IMAGE_SIZE)?;
        Ok(size)
    }

    /// Turns a command's origin or region into texels, rows and slices, and back. Commands name
    /// the layers of a 1D array second, but its layers are slices.
    fn in_slices(self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        if self == ImageShape::Lines { [x, z, y] } else { [x, y, z] }
    }
}

/// Texels in memory: those of an image, or those that a command reads or writes elsewhere.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub shape: ImageShape,
    pub texel_bytes: usize,
    /// The width, the height, and the depth or the number of layers. None is zero.
    pub size: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Layout {
    /// A pitch of zero asks for the tightest. `None` if one is too small, or too large for any
    /// memory. The size must be within the shape's limits.
    pub fn new(
        shape: ImageShape,
        texel_bytes: usize,
        size: [usize; 3],
        [row_pitch, slice_pitch]: [usize; 2],
    ) -> Option<Layout> {
        let row_pitch = pitch_or_least(row_pitch, size[0] * texel_bytes)?;
        let slice_pitch = pitch_or_least(slice_pitch, size[1].checked_mul(row_pitch)?)?;
        isize::try_from(size[2].checked_mul(slice_pitch)?).ok()?;
        Some(Layout { shape, texel_bytes, size, row_pitch, slice_pitch })
    }

    /// The layout of a region of this image, with other pitches.
    pub fn of_region(&self, region: [usize; 3], pitches: [usize; 2]) -> Option<Layout> {
        Layout::new(self.shape, self.texel_bytes, self.shape.in_slices(region), pitches)
    }

    /// The same texels with the pitches that suit kernels: long rows start on a cache line, and a
    /// walk down a column or through the slices spreads over the cache.
    pub fn for_kernels(&self) -> Layout {
        let pitch = |bytes: usize, count: usize| match bytes.next_multiple_of(CACHE_LINE) {
            _ if bytes < CROWDED_STEP || count == 1 => bytes,
            aligned if aligned.is_multiple_of(CROWDED_STEP) => aligned + CACHE_LINE,
            aligned => aligned,
        };
        let row_pitch = pitch(self.size[0] * self.texel_bytes, self.size[1]);
        Layout { row_pitch, slice_pitch: pitch(row_pitch * self.size[1], self.size[2]), ..*self }
    }

    /// With the padding after the last row and slice.
    pub fn bytes(&self) -> usize {
        self.size[2] * self.slice_pitch
    }

    /// The offset of a region, which must lie within the image and not be empty.
    pub fn locate(&self, origin: [usize; 3], region: [usize; 3]) -> Result<usize> {
        let (origin, region) = (self.shape.in_slices(origin), self.shape.in_slices(region));
        let fits = |axis: usize| {
            (1..=self.size[axis].saturating_sub(origin[axis])).contains(&region[axis])
        };
        require((0..3).all(fits), CL_INVALID_VALUE)?;
        Ok(origin[0] * self.texel_bytes + origin[1] * self.row_pitch + origin[2] * self.slice_pitch)
    }

    /// The texels from `start` on, along the axes of a command's region.
    pub fn at(&self, start: *mut u8) -> Pitched {
        let [_, row_pitch, slice_pitch] =
            self.shape.in_slices([0, self.row_pitch, self.slice_pitch]);
        Pitched { start, row_pitch, slice_pitch }
    }

    /// A command's region for the whole image.
    pub fn region(&self) -> [usize; 3] {
        self.shape.in_slices(self.size)
    }

    /// A command's region in bytes, rows and slices. Rows that follow each other in all the boxes
    /// become one, since a transfer pays for each row.
    pub fn extent(&self, [width, rows, slices]: [usize; 3], boxes: &[Pitched]) -> [usize; 3] {
        let row = width * self.texel_bytes;
        if rows > 1 && boxes.iter().any(|it| it.row_pitch != row) {
            [row, rows, slices]
        } else if boxes.iter().any(|it| it.slice_pitch != row * rows) {
            [row * rows, 1, slices]
        } else {
            [row * rows * slices, 1, 1]
        }
    }

    /// The slice pitch as the host is told it.
    pub fn stated_slice_pitch(&self) -> usize {
        if self.shape.has_slices() { self.slice_pitch } else { 0 }
    }
}

/// The pitch that a caller gave, or the least for a zero. `None` if it is too small.
pub fn pitch_or_least(given: usize, least: usize) -> Option<usize> {
    Some(if given == 0 { least } else { given }).filter(|&pitch| pitch >= least)
}
