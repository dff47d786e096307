//! Follows an operation on an image down to its texels, which are then accesses like any other.

use heddle_image::{Texels, perform};

use super::SiteId;
use super::bounds::AccessRequest;
use super::sampling::ImageAccess;
use super::worker::Worker;
use crate::sites::{AccessSite, Role};
use crate::{FindingKind, images};

/// What an operation would do. The kernel carries it out afterwards.
#[derive(Default)]
struct Rehearsal {
    touched: Vec<([u32; 3], u64)>,
    /// A hash of the texel that it writes.
    stored: u64,
}

impl Texels for Rehearsal {
    fn load(&mut self, _: u64, _: u32) -> u128 {
        0
    }

    fn store(&mut self, _: u64, _: u32, texel: u128) {
        self.stored = texel as u64 ^ ((texel >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn notice(&mut self, place: [u32; 3], address: u64) {
        self.touched.push((place, address));
    }
}

/// Checks and records an operation, and tells whether it may be carried out.
pub fn follow(worker: &mut Worker, item: u32, site: SiteId, handle: u64, operands: &[u32]) -> bool {
    let Role::Access(AccessSite { image: Some(at), .. }) = worker.watch.site(site).role else {
        return true;
    };
    let this = (worker.order.who(item), site);
    let Some(image) = images::find(handle) else {
        let message =
            || format!("the handle {handle:#x} names no image, or one that was destroyed");
        worker.watch.report(FindingKind::ImageMisuse, this, None, message);
        return false;
    };
    let Some(access) = ImageAccess::new(at, &image, operands) else { return true };
    for (kind, message) in access.faults() {
        worker.watch.report(kind, this, None, || message);
    }

    let mut rehearsal = Rehearsal::default();
    perform(at.op, &image, operands, &mut rehearsal);
    rehearsal.touched.into_iter().all(|(place, address)| {
        let range = address..address + u64::from(image.texel_bytes);
        let request =
            AccessRequest { item, site, base: image.texels, range, stored: rehearsal.stored };
        worker.access_named(&request, Some(&|| access.texel(place))).is_ok()
    })
}
