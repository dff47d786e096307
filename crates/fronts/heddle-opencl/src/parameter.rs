//! What each of a kernel's parameters takes.

use heddle_compiler::ArgMetadata;
use opencl_sys::*;

use crate::image::Image;
use crate::image::layout::ImageShape;
use crate::{Result, require};

#[derive(Clone, Copy)]
pub enum Parameter {
    Value,
    Global,
    Constant,
    Local,
    Sampler,
    Image(ImageParameter),
}

#[derive(Clone, Copy)]
pub struct ImageParameter {
    pub access: cl_kernel_arg_access_qualifier,
    shape: ImageShape,
    is_depth: bool,
}

impl Parameter {
    pub fn new(declared: &ArgMetadata) -> Parameter {
        let access = match declared.access.as_str() {
            "write_only" => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            "read_write" => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            _ => CL_KERNEL_ARG_ACCESS_READ_ONLY,
        };
        let image = |shape, is_depth| Parameter::Image(ImageParameter { access, shape, is_depth });
        match (declared.base_type.as_str(), declared.address_space) {
            ("image1d_t", _) => image(ImageShape::Line, false),
            ("image1d_buffer_t", _) => image(ImageShape::Buffer, false),
            ("image1d_array_t", _) => image(ImageShape::Lines, false),
            ("image2d_t", _) => image(ImageShape::Plane, false),
            ("image2d_depth_t", _) => image(ImageShape::Plane, true),
            ("image2d_array_t", _) => image(ImageShape::Planes, false),
            ("image2d_array_depth_t", _) => image(ImageShape::Planes, true),
            ("image3d_t", _) => image(ImageShape::Volume, false),
            ("sampler_t", _) => Parameter::Sampler,
            (_, 1) => Parameter::Global,
            (_, 2) => Parameter::Constant,
            (_, 3) => Parameter::Local,
            _ => Parameter::Value,
        }
    }
}

impl ImageParameter {
    /// Refuses an image of another type, and one whose flags forbid this access.
    pub fn check(self, image: &Image) -> Result {
        let view = image.view();
        let suits = view.layout.shape == self.shape && view.format.is_depth() == self.is_depth;
        require(suits, CL_INVALID_MEM_OBJECT)?;
        let forbidding = match self.access {
            CL_KERNEL_ARG_ACCESS_READ_ONLY => CL_MEM_WRITE_ONLY,
            CL_KERNEL_ARG_ACCESS_WRITE_ONLY => CL_MEM_READ_ONLY,
            _ => 0,
        };
        require(image.flags & forbidding == 0, CL_INVALID_ARG_VALUE)
    }
}
