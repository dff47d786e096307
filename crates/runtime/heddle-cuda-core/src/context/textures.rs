//! Making and ending arrays, and the objects over them.

use heddle_runtime::lock;

use super::state::Context;
use crate::array::ArrayShape;
use crate::error::{Error, Result, require};
use crate::handle::{ArrayId, MipmapId};
use crate::texture::{Description, Handle, Resource, Role, Texels, Texture};

impl Context {
    pub fn create_array(&self, shape: ArrayShape) -> Result<ArrayId> {
        self.refuse_under_capture()?;
        self.arrays.add(shape, &self.allocations)
    }

    pub fn create_mipmap(&self, shape: ArrayShape, levels: u32) -> Result<MipmapId> {
        self.refuse_under_capture()?;
        self.arrays.add_mipmap(shape, levels, &self.allocations)
    }

    /// Waits for all work, since any may use the array.
    pub fn free_array(&self, id: ArrayId) -> Result {
        self.refuse_under_capture()?;
        let _kept = self.arrays.remove(id)?;
        self.wait_for_all()
    }

    pub fn free_mipmap(&self, id: MipmapId) -> Result {
        self.refuse_under_capture()?;
        let _kept = self.arrays.remove_mipmap(id)?;
        self.wait_for_all()
    }

    pub fn texels(&self, resource: Resource) -> Result<Texels> {
        Texels::find(resource, &self.arrays, &self.allocations)
    }

    /// `check` is what the calling API asks of the texture besides.
    pub fn create_object(
        &self,
        description: Description,
        check: fn(Texture) -> Result<Texture>,
    ) -> Result<Handle> {
        let Description { role, resource, sampling, view } = description;
        require(role == Role::Texture || matches!(resource, Resource::Array(_)))?;
        if !resource.is_aligned(&self.allocations) {
            return Err(Error::INVALID_VALUE.because("the memory is not aligned for a texture"));
        }
        let texels = view.into_iter().try_fold(self.texels(resource)?, Texels::through)?;
        let texture = check(Texture::new(&texels, &sampling)?)?;
        Ok(lock(&self.objects).add(description, texture))
    }

    pub fn describe_object(&self, role: Role, handle: Handle) -> Result<Description> {
        lock(&self.objects).describe(role, handle)
    }

    /// Does not wait. Work that has been submitted can go on using the object.
    pub fn destroy_object(&self, role: Role, handle: Handle) -> Result {
        if handle == 0 {
            return Ok(());
        }
        let pending = lock(&self.streams).pending();
        lock(&self.objects).retire(role, handle, pending)
    }
}
