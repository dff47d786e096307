//! OpenCL's names for the formats of texels.

use heddle_ir::image::{Encoding, Format, Order};
use opencl_sys::*;

use super::layout::ImageShape;
use crate::{Result, require};

const ORDERS: [(cl_channel_order, Order); 14] = [
    (CL_R, Order::R),
    (CL_A, Order::A),
    (CL_RG, Order::Rg),
    (CL_RA, Order::Ra),
    (CL_RGB, Order::Rgb),
    (CL_RGBA, Order::Rgba),
    (CL_BGRA, Order::Bgra),
    (CL_ARGB, Order::Argb),
    (CL_ABGR, Order::Abgr),
    (CL_INTENSITY, Order::Intensity),
    (CL_LUMINANCE, Order::Luminance),
    (CL_DEPTH, Order::R),
    (CL_sRGBA, Order::Rgba),
    (CL_sBGRA, Order::Bgra),
];
const UNSUPPORTED_ORDERS: [cl_channel_order; 5] = [CL_Rx, CL_RGx, CL_RGBx, CL_sRGB, CL_sRGBx];

const TYPES: [(cl_channel_type, Encoding); 16] = [
    (CL_UNORM_INT8, Encoding::Unorm8),
    (CL_UNORM_INT16, Encoding::Unorm16),
    (CL_SNORM_INT8, Encoding::Snorm8),
    (CL_SNORM_INT16, Encoding::Snorm16),
    (CL_UNSIGNED_INT8, Encoding::Uint8),
    (CL_UNSIGNED_INT16, Encoding::Uint16),
    (CL_UNSIGNED_INT32, Encoding::Uint32),
    (CL_SIGNED_INT8, Encoding::Sint8),
    (CL_SIGNED_INT16, Encoding::Sint16),
    (CL_SIGNED_INT32, Encoding::Sint32),
    (CL_HALF_FLOAT, Encoding::Half),
    (CL_FLOAT, Encoding::Float),
    (CL_UNORM_SHORT_565, Encoding::Unorm565),
    (CL_UNORM_SHORT_555, Encoding::Unorm555),
    (CL_UNORM_INT_101010, Encoding::Unorm101010),
    (CL_UNORM_INT_101010_2, Encoding::Unorm1010102),
];

/// A format that the device supports.
#[derive(Clone, Copy, PartialEq)]
pub struct ImageFormat {
    pub order: cl_channel_order,
    pub channel_type: cl_channel_type,
    pub stored: Format,
}

fn look_up<T: Copy>(table: &[(cl_uint, T)], name: cl_uint) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

impl ImageFormat {
    pub fn new(
        order: cl_channel_order,
        channel_type: cl_channel_type,
        shape: ImageShape,
    ) -> Result<Self> {
        let (stored_order, encoding) = (look_up(&ORDERS, order), look_up(&TYPES, channel_type));
        let is_valid = match channel_type {
            CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010 => {
                order == CL_RGB || order == CL_RGBx
            }
            CL_UNORM_INT_101010_2 => order == CL_RGBA,
            _ => stored_order.is_some() || UNSUPPORTED_ORDERS.contains(&order),
        };
        let encoding = encoding.filter(|_| is_valid).ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;

        let is_srgb = order == CL_sRGBA || order == CL_sBGRA;
        let stored = Format {
            order: stored_order.ok_or(CL_IMAGE_FORMAT_NOT_SUPPORTED)?,
            encoding: if is_srgb { Encoding::Srgb8 } else { encoding },
        };
        let is_supported = match order {
            CL_INTENSITY | CL_LUMINANCE => !encoding.is_integer(),
            CL_DEPTH => {
                matches!(shape, ImageShape::Plane | ImageShape::Planes)
                    && matches!(encoding, Encoding::Unorm16 | Encoding::Float)
            }
            _ if is_srgb => encoding == Encoding::Unorm8,
            _ => stored.exists(),
        };
        require(is_supported, CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
        Ok(ImageFormat { order, channel_type, stored })
    }

    pub fn all(shape: ImageShape) -> impl Iterator<Item = ImageFormat> {
        let with = move |(order, _)| TYPES.map(|(name, _)| ImageFormat::new(order, name, shape));
        ORDERS.into_iter().flat_map(with).flatten()
    }

    pub fn name(self) -> cl_image_format {
        cl_image_format {
            image_channel_order: self.order,
            image_channel_data_type: self.channel_type,
        }
    }

    pub fn bytes(self) -> usize {
        self.stored.bytes() as usize
    }

    pub fn is_depth(self) -> bool {
        self.order == CL_DEPTH
    }

    /// Whether an image of this format may be made from one of that: as sRGB, linear or depth.
    pub fn may_view(self, parent: ImageFormat) -> bool {
        self.channel_type == parent.channel_type && self.stored.order == parent.stored.order
    }
}
