//! The images that kernels can be handed, and the host's way to sample them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use heddle_image::{Channels, Texels, perform};
use heddle_ir::image::{Descriptor, ImageOp, Kind};

use crate::lock;

/// Every image that exists. A kernel's argument may be any number, so it is looked up here.
pub(crate) struct Registry {
    kind_by_handle: BTreeMap<u64, u32>,
    count_by_kind: BTreeMap<u32, usize>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { kind_by_handle: BTreeMap::new(), count_by_kind: BTreeMap::new() });

impl Registry {
    pub fn kind_of(&self, handle: u64) -> Option<u32> {
        self.kind_by_handle.get(&handle).copied()
    }

    pub fn kinds(&self) -> impl ExactSizeIterator<Item = u32> {
        self.count_by_kind.keys().copied()
    }
}

pub(crate) fn hold() -> MutexGuard<'static, Registry> {
    lock(&REGISTRY)
}

/// An image as kernels see it. It does not own its texels.
#[derive(Debug)]
pub struct Image(Box<[Descriptor]>);

impl Image {
    pub fn new(descriptor: Descriptor) -> Image {
        Image::with_levels(vec![descriptor])
    }

    /// A mipmap, from its largest level on. All levels have one format and one sampler.
    pub fn with_levels(mut levels: Vec<Descriptor>) -> Image {
        Descriptor::link_levels(&mut levels);
        let kind = levels[0].kind;
        let (image, mut registry) = (Image(levels.into()), hold());
        if heddle_check::session::is_active() {
            heddle_check::images::add(&image.0);
        }
        registry.kind_by_handle.insert(image.handle(), kind);
        *registry.count_by_kind.entry(kind).or_default() += 1;
        image
    }

    /// What a kernel takes for it. The image must outlive every launch that may use this.
    pub fn handle(&self) -> u64 {
        self.0.as_ptr().expose_provenance() as u64
    }

    pub fn descriptor(&self) -> &Descriptor {
        &self.0[0]
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let (kind, mut registry) = (self.descriptor().kind, hold());
        if heddle_check::session::is_active() {
            heddle_check::images::remove(&self.0);
        }
        registry.kind_by_handle.remove(&self.handle());
        registry.count_by_kind.entry(kind).and_modify(|count| *count -= 1);
        registry.count_by_kind.retain(|_, count| *count > 0);
    }
}

/// The texels that a kernel's descriptor points to.
struct InMemory;

impl Texels for InMemory {
    fn load(&mut self, address: u64, bytes: u32) -> u128 {
        let mut texel = [0; 16];
        // SAFETY: whoever launched the kernel vouched for its images, and no texel is larger.
        unsafe {
            texel.as_mut_ptr().copy_from_nonoverlapping(address as *const u8, bytes as usize)
        };
        u128::from_le_bytes(texel)
    }

    fn store(&mut self, address: u64, bytes: u32, texel: u128) {
        // SAFETY: as in `load`.
        unsafe { (address as *mut u8).copy_from(texel.to_le_bytes().as_ptr(), bytes as usize) };
    }
}

/// `heddle_ir::image::HOST_IMAGE`. It holds nothing, so a bad handle is the kernel's own crash.
///
/// # Safety
///
/// The texels of a sound descriptor must exist, and `channels` must be writable.
pub unsafe extern "C" fn access(
    image: *const Descriptor,
    operation: u32,
    a: u32,
    b: u32,
    c: u32,
    d: u32,
    e: u32,
    f: u32,
    g: u32,
    h: u32,
    channels: *mut Channels,
) {
    // Bytes have no alignment to check, and a volatile read may fault.
    // SAFETY: the handle is the kernel's to answer for, and any bits make a descriptor.
    let image: Descriptor = unsafe {
        std::mem::transmute(image.cast::<[u8; size_of::<Descriptor>()]>().read_volatile())
    };
    let is_sound = Kind::from_code(image.kind).is_some()
        && image.size.iter().all(|&size| size.cast_signed() > 0);
    let op = ImageOp::all().get(operation as usize).filter(|_| is_sound);
    let result = op.map(|&op| perform(op, &image, &[a, b, c, d, e, f, g, h], &mut InMemory));
    // SAFETY: `expand-images` passes room for the channels.
    unsafe { channels.write(result.unwrap_or_default()) };
}
