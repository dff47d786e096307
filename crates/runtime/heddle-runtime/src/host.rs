//! What a running kernel can ask of the host.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::{Arc, Mutex, OnceLock};

use corosensei::Yielder;
use heddle_ir::image::HOST_IMAGE;
use heddle_ir::{HostFunction, abi};

use crate::crash::Recovery;
use crate::grid_barrier::GridBarrier;
use crate::turn::{Stop, Turn};
use crate::{Crash, Fault, image, lock};

/// Output is held back until the launch ends, or until there is this much.
const OUTPUT_BYTES: usize = 1 << 20;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    fn jn(order: i32, x: f64) -> f64;
    fn yn(order: i32, x: f64) -> f64;
}

/// Launches that share this fail together: once one has, the others stop with the same fault.
#[derive(Clone, Debug, Default)]
pub struct Fate(Arc<OnceLock<Fault>>);

/// What all groups of a launch share.
pub(crate) struct LaunchState {
    /// Takes the place of `own_fault`, which spares a launch without one an allocation.
    fate: Option<Fate>,
    own_fault: OnceLock<Fault>,
    output: Mutex<Vec<u8>>,
    /// Only a cooperative launch has one.
    pub barrier: Option<GridBarrier>,
}

impl LaunchState {
    pub fn new(fate: Option<Fate>, barrier: Option<GridBarrier>) -> LaunchState {
        LaunchState { fate, own_fault: OnceLock::new(), output: Mutex::default(), barrier }
    }

    fn first_fault(&self) -> &OnceLock<Fault> {
        self.fate.as_ref().map_or(&self.own_fault, |fate| &fate.0)
    }

    pub fn stop(&self, fault: Fault) {
        _ = self.first_fault().set(fault);
    }

    pub fn fault(&self) -> Option<Fault> {
        self.first_fault().get().copied()
    }

    pub fn flush(&self) {
        write_out(&mut lock(&self.output));
    }
}

/// What `__heddle_host_context()` points to. Groups that run at the same time each have their own.
pub struct HostContext<'a> {
    shared: &'a LaunchState,
    pub(crate) recovery: &'a Recovery,
    /// The way out of a fiber. The groups of a launch that never waits run without one.
    yielder: Option<&'a Yielder<Turn, Stop>>,
    yields_left: Cell<u32>,
    /// The group that is reserved for this thread after the chunk.
    reserved: Cell<Option<u64>>,
    /// Whether a group of this chunk has yielded.
    has_yielded: Cell<bool>,
    /// The groups of the current chunk that have not started.
    rest: Cell<Range<u64>>,
}

impl<'a> HostContext<'a> {
    pub(crate) fn new(
        shared: &'a LaunchState,
        recovery: &'a Recovery,
        yielder: Option<&'a Yielder<Turn, Stop>>,
    ) -> Self {
        HostContext {
            shared,
            recovery,
            yielder,
            yields_left: Cell::new(0),
            reserved: Cell::new(None),
            has_yielded: Cell::new(false),
            rest: Cell::default(),
        }
    }

    /// Runs the part of a host function that takes locks or allocates. A fault within it is not
    /// taken for the kernel's, so it is never abandoned, and must not follow the kernel's pointers.
    ///
    /// It has stack enough, since a recursion that calls the host is given a stack of its own.
    pub fn shielded<T>(&self, body: impl FnOnce() -> T) -> T {
        self.recovery.shielded(body)
    }

    /// Adds to what the launch writes to the C library's `stdout`.
    pub fn print(&self, text: &[u8]) {
        let mut output = lock(&self.shared.output);
        output.extend_from_slice(text);
        if output.len() >= OUTPUT_BYTES {
            write_out(&mut output);
        }
    }

    /// Fails the launch with `Fault::Raised(code)`. No further group starts, and none waits.
    pub fn raise(&self, code: i32) {
        self.shared.stop(Fault::Raised(code));
    }

    pub fn is_cooperative(&self) -> bool {
        self.shared.barrier.is_some()
    }

    /// Waits until every group that has not ended has called this. Returns false, at once, if the
    /// launch is not cooperative.
    ///
    /// # Safety
    /// The call may return on another thread, or never if the launch fails. So the caller must hold
    /// nothing that belongs to a thread or needs to be dropped.
    #[must_use]
    pub unsafe fn sync_groups(&self) -> bool {
        let Some(barrier) = &self.shared.barrier else { return false };
        self.shielded(|| barrier.cross(|| self.end_slice()));
        true
    }

    pub(crate) fn begin_chunk(&self, chunk: Range<u64>) {
        self.rest.set(chunk);
    }

    /// Says whether the chunk has a further group to start.
    pub(crate) fn begin_group(&self) -> bool {
        let mut rest = self.rest.take();
        let has_next = rest.next().is_some();
        self.rest.set(rest);
        has_next && self.shared.fault().is_none()
    }

    /// How far this thread's next group lies from the one that has just begun, or zero if unknown.
    pub(crate) fn next_group_distance(&self) -> u64 {
        let rest = self.rest.take();
        let next = if rest.is_empty() { self.reserved.get() } else { Some(rest.start) };
        let distance = next.map_or(0, |next| next.wrapping_sub(rest.start - 1));
        self.rest.set(rest);
        distance
    }

    pub(crate) fn end_group(&self) {
        if let Some(barrier) = &self.shared.barrier {
            barrier.leave();
        }
    }

    pub(crate) fn begin_turn(&self, turn: &Turn) {
        self.yields_left.set(turn.slice);
        self.reserved.set(turn.reserved);
    }

    /// Tells whether any group of the chunk yielded.
    pub(crate) fn end_chunk(&self) -> bool {
        self.has_yielded.take()
    }

    #[cold]
    fn end_slice(&self) {
        if let Some(yielder) = self.yielder {
            let stop = Stop::Yielded { rest: self.rest.take() };
            self.begin_turn(&self.shielded(|| yielder.suspend(stop)));
        }
    }
}

/// Goes through the C library, so that the text keeps its place among the host's own.
fn write_out(output: &mut Vec<u8>) {
    if !output.is_empty() {
        // SAFETY: the bytes are valid, and the C library locks its stream.
        unsafe {
            libc::fwrite(output.as_ptr().cast(), 1, output.len(), stdout);
            libc::fflush(stdout);
        }
        output.clear();
    }
}

/// The host functions that every program has.
pub(crate) fn function(name: &str) -> Option<*const c_void> {
    match name {
        abi::HOST_YIELD => Some(let_others_run as *const c_void),
        abi::HOST_STACK_OVERFLOW => Some(stack_overflow as *const c_void),
        HOST_IMAGE => Some(image::access as *const c_void),
        "__heddle_host_printf" => Some(printf as *const c_void),
        "__heddle_host_bessel_j" => Some(jn as *const c_void),
        "__heddle_host_bessel_y" => Some(yn as *const c_void),
        _ if name == HostFunction::WildCall.symbol() => Some(wild_call as *const c_void),
        _ => None,
    }
}

extern "C" fn let_others_run(context: &HostContext) {
    context.has_yielded.set(true);
    match context.yields_left.get().checked_sub(1) {
        Some(left) => context.yields_left.set(left),
        None => context.end_slice(),
    }
}

extern "C" fn stack_overflow(context: &HostContext) {
    // SAFETY: the group has called this function, which holds nothing.
    unsafe { context.recovery.abandon(Crash::StackOverflow) }
}

extern "C" fn wild_call(context: &HostContext, address: usize) {
    // SAFETY: the group has called this function, which holds nothing.
    unsafe { context.recovery.abandon(Crash::Call(address)) }
}

/// Returns the number of arguments that were used, or -1.
unsafe extern "C" fn printf(
    context: &HostContext,
    format: *const c_char,
    arguments: *const c_void,
    layout: *const c_char,
) -> i32 {
    // A bad pointer is the kernel's crash. Formatting holds no lock, so only its buffers are lost.
    // SAFETY: the built-in library packs the arguments as the layout says.
    let formatted =
        catch_unwind(|| unsafe { heddle_builtins::printf::format(format, arguments, layout) });
    let Ok(Ok(formatted)) = formatted else { return -1 };
    context.shielded(|| context.print(&formatted.text));
    formatted.arguments as i32
}
