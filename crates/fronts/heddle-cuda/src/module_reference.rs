//! A texture or surface reference of a module. Its settings may come in any order, so they count
//! only at a launch.

use std::sync::Arc;

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::{Resource, Role, Sampling, Texture};
use heddle_cuda_core::{Context, Result};

pub struct ModuleReference {
    /// Its variable in device code.
    pub name: String,
    pub settings: ReferenceSettings,
    made: Option<Arc<Texture>>,
}

pub struct ReferenceSettings {
    pub role: Role,
    pub resource: Option<Resource>,
    /// A `CUarray_format` and the number of channels. An array is read in its own.
    pub element: (u32, u32),
    pub sampling: Sampling,
}

impl ModuleReference {
    pub fn new(role: Role, name: String) -> Self {
        const FLOAT: u32 = 0x20;
        const CLAMP: u32 = 1;
        let reads_normalized = (role == Role::Texture).into();
        let sampling =
            Sampling { address_modes: [CLAMP; 3], reads_normalized, ..Sampling::default() };
        let settings = ReferenceSettings { role, resource: None, element: (FLOAT, 1), sampling };
        ModuleReference { name, settings, made: None }
    }

    pub fn change(&mut self) -> &mut ReferenceSettings {
        self.made = None;
        &mut self.settings
    }

    /// A reference whose memory is gone reads as unbound, since the kernel may not use it at all.
    pub fn texture(&mut self, context: &Context) -> Result<Arc<Texture>> {
        if let Some(made) = &self.made {
            return Ok(Arc::clone(made));
        }
        let ReferenceSettings { mut resource, element: (format, count), sampling, .. } =
            self.settings;
        if let Some(Resource::Linear { channels, .. } | Resource::Pitched { channels, .. }) =
            &mut resource
        {
            *channels = Channels::from_code(format, count)?;
        }
        let texture = match resource.and_then(|resource| context.texels(resource).ok()) {
            Some(texels) => Texture::new(&texels, &sampling)?,
            None => Texture::empty()?,
        };
        Ok(Arc::clone(self.made.insert(texture.into())))
    }
}
