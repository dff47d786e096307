//! The functions that instrumented code calls. Addresses come and go as numbers.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;

use heddle_ir::abi::MEMORY_ALIGN;
use heddle_ir::image::MOST_OPERANDS;

use super::bounds::AccessRequest;
use super::worker::Worker;
use super::{Watch, texels};
use crate::{allocations, lock};

thread_local! {
    /// Has no destructor, so that it still serves a launch while the thread exits.
    static WORKER: RefCell<ManuallyDrop<Option<Box<Worker>>>> =
        const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Follows the groups that run in one workspace. They may stop in the middle, and go on later on
/// another thread.
pub struct Observer(Option<Box<Worker>>);

impl Watch {
    /// For the groups whose arguments and group memory `workspace` holds, and whose stack lies
    /// below `stack_top`.
    pub fn observer(self: &Arc<Self>, workspace: Range<u64>, stack_top: u64) -> Observer {
        let mut worker = Box::new(Worker::new(self.clone(), workspace));
        worker.stack_top = stack_top;
        Observer(Some(worker))
    }
}

impl Observer {
    /// Watches the groups that `run` calls or resumes.
    pub fn during<T>(&mut self, run: impl FnOnce() -> T) -> T {
        let watch = self.0.as_ref().map(|worker| worker.watch.clone());
        let _turn = watch.as_ref().and_then(|watch| watch.turn.as_ref()).map(lock);
        WORKER.set(ManuallyDrop::new(self.0.take()));
        let result = run();
        self.0 = ManuallyDrop::into_inner(WORKER.take());
        result
    }

    /// Notes that the latest group has ended.
    pub fn end_group(&mut self) {
        if let Some(worker) = &mut self.0 {
            worker.end_group();
        }
    }
}

fn on_worker<T>(action: impl FnOnce(&mut Worker) -> T) -> Option<T> {
    WORKER.with_borrow_mut(|worker| worker.as_deref_mut().map(action))
}

fn span(address: u64, size: u64) -> Range<u64> {
    address..address.saturating_add(size)
}

/// The address of the hook that has this name.
pub fn host_function(name: &str) -> Option<*const c_void> {
    Some(match name.strip_prefix("__heddle_host_check_")? {
        "group" => group as _,
        "local" => local as _,
        "access" => access as _,
        "read" => read as _,
        "image" => image as _,
        "sight" => sight as _,
        "load_unset" => load_unset as _,
        "store_unset" => store_unset as _,
        "copy_unset" => copy_unset as _,
        "use_unset" => use_unset as _,
        "use_memory" => use_memory as _,
        "arrive_at_number" => arrive_at_number as _,
        "depart_from_number" => depart_from_number as _,
        "exit" => exit as _,
        "arrive" => arrive as _,
        "depart" => depart as _,
        "fence" => fence as _,
        "release" => release as _,
        "acquire" => acquire as _,
        "malloc" => malloc as _,
        "free" => free as _,
        _ => return None,
    })
}

extern "C" fn group(x: u64, y: u64, z: u64) {
    on_worker(|worker| worker.begin_group([x, y, z]));
}

extern "C" fn local(address: u64, object: u64) {
    on_worker(|worker| worker.add_local(address, object as usize));
}

/// Where refused accesses go. Reads have a half of their own, which stays zero.
#[repr(align(4096))]
struct Sink([[AtomicU8; MEMORY_ALIGN]; 2]);

static SINK: Sink = Sink([const { [const { AtomicU8::new(0) }; MEMORY_ALIGN] }; 2]);

extern "C" fn access(item: u64, site: u64, base: u64, address: u64, size: u64, stored: u64) -> u64 {
    let range = span(address, size);
    let request = AccessRequest { item: item as u32, site: site as u32, base, range, stored };
    match on_worker(|worker| worker.access(&request)) {
        Some(Err(refused)) => SINK.0[usize::from(refused.writes)].as_ptr() as u64,
        _ => address,
    }
}

extern "C" fn read(item: u64, site: u64, base: u64, address: u64, size: u64, needs_value: u64) {
    let range = span(address, size);
    let request = AccessRequest { item: item as u32, site: site as u32, base, range, stored: 0 };
    on_worker(|worker| worker.read(&request, needs_value != 0));
}

/// Gives the image to use. A bad one is replaced by a descriptor of zeros, which has no texels.
extern "C" fn image(
    item: u64,
    site: u64,
    handle: u64,
    a: u32,
    b: u32,
    c: u32,
    d: u32,
    e: u32,
    f: u32,
    g: u32,
    h: u32,
) -> u64 {
    let operands: [u32; MOST_OPERANDS] = [a, b, c, d, e, f, g, h];
    match on_worker(|worker| texels::follow(worker, item as u32, site as u32, handle, &operands)) {
        Some(false) => SINK.0[0].as_ptr() as u64,
        _ => handle,
    }
}

extern "C" fn sight(item: u64, site: u64, address: u64) {
    on_worker(|worker| worker.sight(item as u32, site as u32, address));
}

/// Gives the unset bits in the low half, and their origin in the high half.
extern "C" fn load_unset(address: u64, size: u64) -> u64 {
    let (bits, origin) =
        on_worker(|worker| worker.unset.load(span(address, size))).unwrap_or_default();
    u64::from(origin) << 32 | u64::from(bits)
}

extern "C" fn store_unset(address: u64, size: u64, bits: u64, origin: u64, is_copy: u64) {
    let range = span(address, size);
    on_worker(|worker| worker.store_unset(range, bits as u32, origin as u32, is_copy != 0));
}

extern "C" fn copy_unset(to: u64, from: u64, size: u64) {
    on_worker(|worker| worker.copy_unset(to, span(from, size)));
}

extern "C" fn use_unset(is_unset: u64, origin: u64) {
    if is_unset != 0 {
        on_worker(|worker| worker.unset.report(origin as u32, false, &worker.watch));
    }
}

extern "C" fn use_memory(address: u64, size: u64) {
    on_worker(|worker| worker.unset.report_within(span(address, size), false, &worker.watch));
}

extern "C" fn arrive_at_number(item: u64, site: u64, number: u64, count: u64) {
    on_worker(|worker| {
        worker.arrive_at_number(item as u32, site as u32, number as u32, count as u32)
    });
}

extern "C" fn depart_from_number(item: u64, site: u64, count: u64) {
    on_worker(|worker| worker.depart_from_number(item as u32, site as u32, count as u32));
}

extern "C" fn exit(item: u64) {
    on_worker(|worker| worker.exit(item as u32));
}

extern "C" fn arrive(item: u64, site: u64, members: u64) {
    on_worker(|worker| worker.arrive(item as u32, site as u32, members as u32));
}

extern "C" fn depart(item: u64) {
    on_worker(|worker| worker.depart(item as u32));
}

extern "C" fn fence(item: u64) {
    on_worker(|worker| worker.order.fence(item as u32));
}

extern "C" fn release(item: u64, address: u64) {
    on_worker(|worker| {
        worker.order.release(item as u32, address, &mut lock(&worker.watch.shared).releases)
    });
}

extern "C" fn acquire(item: u64, address: u64) {
    on_worker(|worker| {
        worker.order.acquire(item as u32, address, &lock(&worker.watch.shared).releases)
    });
}

extern "C" fn malloc(address: u64, size: u64) {
    if address != 0 {
        allocations::add(address..address + size);
        on_worker(|worker| {
            lock(&worker.watch.shared).global_memory.forget(address..address + size)
        });
    }
}

extern "C" fn free(address: u64) {
    if let Some(allocation) = allocations::find(address, |range| range.start == address) {
        allocations::free(allocation.range, Box::new(()));
    }
}
