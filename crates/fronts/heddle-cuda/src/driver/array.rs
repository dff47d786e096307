//! Arrays and mipmaps.

use heddle_cuda_core::array::{ArrayShape, Channels};
use heddle_cuda_core::{ArrayId, MipmapId, Result, require};

use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, given};
use crate::contexts::Owned;
use crate::current::{adopt, release};
use crate::process::context;
use crate::resource::Spelling;
use crate::runtime::array::cudaGetMipmappedArrayLevel;

/// A `CUarray_format`, and the number of channels.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Element(pub u32, pub u32);

impl Spelling for Element {
    fn read(self) -> Result<Channels> {
        Channels::from_code(self.0, self.1)
    }

    fn write(channels: Channels) -> Result<Element> {
        channels.code().map(|(code, count)| Element(code, count))
    }
}

/// A `CUDA_ARRAY_DESCRIPTOR`.
#[repr(C)]
pub struct FlatShape {
    pub size: [usize; 2],
    pub element: Element,
}

/// A `CUDA_ARRAY3D_DESCRIPTOR`.
#[repr(C)]
pub struct AnyShape {
    extent: [usize; 3],
    element: Element,
    flags: u32,
}

impl AnyShape {
    fn read(&self) -> Result<ArrayShape> {
        Ok(ArrayShape { channels: self.element.read()?, extent: self.extent, flags: self.flags })
    }

    fn of(array: ArrayId) -> Result<AnyShape> {
        let ArrayShape { channels, extent, flags } = context()?.arrays.get(array)?.shape;
        Ok(AnyShape { extent, element: Element::write(channels)?, flags })
    }
}

entry_points!(
    fn cuArrayCreate_v2(array: Out<ArrayId>, shape: Option<&FlatShape>) -> Result {
        let &FlatShape { size: [width, height], element } = given(shape)?;
        cuArray3DCreate_v2(array, Some(&AnyShape { extent: [width, height, 0], element, flags: 0 }))
    }

    fn cuArray3DCreate_v2(array: Out<ArrayId>, shape: Option<&AnyShape>) -> Result {
        require_current()?;
        array.put_with(|| Ok(adopt(Owned::Array, context()?.create_array(given(shape)?.read()?)?)))
    }

    fn cuArrayGetDescriptor_v2(shape: Out<FlatShape>, array: ArrayId) -> Result {
        let AnyShape { extent: [width, height, depth], element, .. } = AnyShape::of(array)?;
        require(depth == 0)?;
        shape.put(FlatShape { size: [width, height], element })
    }

    fn cuArray3DGetDescriptor_v2(shape: Out<AnyShape>, array: ArrayId) -> Result {
        shape.put(AnyShape::of(array)?)
    }

    fn cuArrayDestroy(array: ArrayId) -> Result {
        release(Owned::Array(array), || context()?.free_array(array))
    }

    fn cuMipmappedArrayCreate(
        mipmap: Out<MipmapId>,
        shape: Option<&AnyShape>,
        levels: u32,
    ) -> Result {
        require_current()?;
        mipmap.put_with(|| {
            Ok(adopt(Owned::Mipmap, context()?.create_mipmap(given(shape)?.read()?, levels)?))
        })
    }

    fn cuMipmappedArrayGetLevel(array: Out<ArrayId>, mipmap: MipmapId, level: u32) -> Result {
        cudaGetMipmappedArrayLevel(array, mipmap, level)
    }

    fn cuMipmappedArrayDestroy(mipmap: MipmapId) -> Result {
        release(Owned::Mipmap(mipmap), || context()?.free_mipmap(mipmap))
    }
);
