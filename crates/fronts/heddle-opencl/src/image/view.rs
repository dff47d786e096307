//! What makes an image of a memory object's bytes.

use heddle_ir::image::{Descriptor, Sampler};

use super::format::ImageFormat;
use super::layout::Layout;

pub struct View {
    pub format: ImageFormat,
    /// The layout that the host is told of, and sees in a map.
    pub layout: Layout,
    /// The layout in memory, which may have other pitches.
    pub stored: Layout,
    for_kernels: heddle_runtime::Image,
}

impl View {
    pub fn new(format: ImageFormat, layout: Layout, stored: Layout, start: *mut u8) -> View {
        let descriptor = Descriptor::new(
            format.stored,
            Sampler::default(),
            start.expose_provenance() as u64,
            stored.size.map(|size| size as u32),
            [stored.row_pitch, stored.slice_pitch].map(|pitch| pitch as u64),
        );
        let named =
            Descriptor { api_order: format.order, api_type: format.channel_type, ..descriptor };
        View { format, layout, stored, for_kernels: heddle_runtime::Image::new(named) }
    }

    /// What a kernel takes for the image.
    pub fn handle(&self) -> u64 {
        self.for_kernels.handle()
    }
}
