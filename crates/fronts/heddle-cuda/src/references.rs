//! Texture and surface references: what each is bound to, and what that makes of it now.

use std::sync::Arc;

use heddle_cuda_core::array::Channels;
use heddle_cuda_core::texture::{Role, Sampling, Texels, Texture};
use heddle_cuda_core::{Address, Result};

/// The start of a `textureReference`, whose fields the program sets whenever it likes.
#[repr(C)]
#[derive(Clone, Copy)]
struct Fields {
    has_normalized_coordinates: u32,
    filters_linearly: u32,
    address_modes: [u32; 3],
    channels: Channels,
    is_srgb: u32,
    anisotropy: u32,
    blends_levels: u32,
    levels: [u32; 3],
}

pub struct Reference {
    pub role: Role,
    /// Its variable in device code.
    pub name: String,
    shadow: Address,
    reads_normalized: bool,
    texels: Option<Texels>,
    /// The latest texture, and the settings that it was made for.
    made: Option<(Sampling, Arc<Texture>)>,
}

impl Reference {
    /// # Safety
    /// For a texture, `shadow` must be a `textureReference` for as long as this exists.
    pub unsafe fn new(role: Role, name: String, shadow: Address, reads_normalized: bool) -> Self {
        Reference { role, name, shadow, reads_normalized, texels: None, made: None }
    }

    pub fn is_bound(&self) -> bool {
        self.texels.is_some()
    }

    /// Leaves it unbound if its settings do not suit the texels.
    pub fn bind(&mut self, texels: Texels) -> Result {
        (self.texels, self.made) = (Some(texels), None);
        self.texture().map(drop).inspect_err(|_| self.unbind())
    }

    pub fn unbind(&mut self) {
        (self.texels, self.made) = (None, None);
    }

    /// What it stands for with its present settings.
    pub fn texture(&mut self) -> Result<Arc<Texture>> {
        let sampling = self.sampling();
        if let Some((_, texture)) = self.made.as_ref().filter(|made| made.0 == sampling) {
            return Ok(Arc::clone(texture));
        }
        let texture = Arc::new(match &self.texels {
            Some(texels) => Texture::new(texels, &sampling)?.checking_read_mode()?,
            None => Texture::empty()?,
        });
        self.made = Some((sampling, Arc::clone(&texture)));
        Ok(texture)
    }

    fn sampling(&self) -> Sampling {
        if self.role == Role::Surface {
            return Sampling::default();
        }
        // SAFETY: see `new`.
        let fields = unsafe { (self.shadow as *const Fields).read() };
        Sampling {
            address_modes: fields.address_modes,
            filters_linearly: fields.filters_linearly,
            reads_normalized: self.reads_normalized.into(),
            is_srgb: fields.is_srgb,
            has_normalized_coordinates: fields.has_normalized_coordinates,
            anisotropy: fields.anisotropy,
            blends_levels: fields.blends_levels,
            levels: fields.levels,
            ..Sampling::default()
        }
    }
}
