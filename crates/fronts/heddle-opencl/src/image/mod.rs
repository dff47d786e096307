//! Images, and what they say of themselves.

pub mod create;
pub mod format;
pub mod layout;
pub mod view;

use std::ops::Deref;

use opencl_sys::*;

use self::format::ImageFormat;
use self::layout::ImageShape;
use self::view::View;
use crate::boundary::{Answer, Param, Ref};
use crate::context::Context;
use crate::mem_object::{MemObject, check_flags};
use crate::{Result, require};

/// A memory object that is an image.
pub struct Image(Ref<MemObject>);

impl Image {
    pub fn view(&self) -> &View {
        self.0.view.as_ref().expect("`from_c` found a view")
    }
}

impl Param for Image {
    type Raw = cl_mem;

    unsafe fn from_c(raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller promises a handle.
        let object = unsafe { Ref::<MemObject>::from_handle(raw) }?;
        require(object.view.is_some(), CL_INVALID_MEM_OBJECT)?;
        Ok(Image(object))
    }
}

impl Deref for Image {
    type Target = Ref<MemObject>;

    fn deref(&self) -> &Ref<MemObject> {
        &self.0
    }
}

pub fn info(image: Image, query: cl_image_info, answer: Answer) -> Result {
    let View { format, layout, .. } = image.view();
    let (shape, [width, height, slices]) = (layout.shape, layout.size);
    let only_if = |applies, size| if applies { size } else { 0 };
    match query {
        CL_IMAGE_FORMAT => answer.list(&[format.name()]),
        CL_IMAGE_ELEMENT_SIZE => answer.size(format.bytes()),
        CL_IMAGE_ROW_PITCH => answer.size(layout.row_pitch),
        CL_IMAGE_SLICE_PITCH => answer.size(layout.stated_slice_pitch()),
        CL_IMAGE_WIDTH => answer.size(width),
        CL_IMAGE_HEIGHT => answer.size(only_if(shape.has_rows(), height)),
        CL_IMAGE_DEPTH => answer.size(only_if(shape == ImageShape::Volume, slices)),
        CL_IMAGE_ARRAY_SIZE => answer.size(only_if(shape.is_array(), slices)),
        CL_IMAGE_BUFFER => answer.optional(image.parent()),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => answer.uint(0),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// Every format serves every kind of access.
///
/// # Safety
/// `formats` must be null or have room for `capacity`, and `count` null or valid.
pub unsafe fn formats(
    _: Ref<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    capacity: cl_uint,
    formats: *mut cl_image_format,
    count: *mut cl_uint,
) -> Result {
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    let shape = ImageShape::from_code(kind).ok_or(CL_INVALID_VALUE)?;
    require(capacity > 0 || formats.is_null(), CL_INVALID_VALUE)?;
    let all: Vec<_> = ImageFormat::all(shape).map(ImageFormat::name).collect();
    // SAFETY: the caller promises both places.
    unsafe {
        if !formats.is_null() {
            formats.copy_from(all.as_ptr(), all.len().min(capacity as usize));
        }
        if !count.is_null() {
            count.write(all.len() as cl_uint);
        }
    }
    Ok(())
}
