//! The state of the process, and the ways to it.

use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex, OnceLock};

use heddle_cuda_core::{Context, Error, Result, device, refuse_in_callback};

use crate::contexts::Contexts;
use crate::modules::Modules;
use crate::registry::Registry;
use crate::words::Words;

#[derive(Default)]
pub struct Process {
    /// What all of CUDA's contexts share.
    pub context: Context,
    pub contexts: Mutex<Contexts>,
    pub modules: Mutex<Modules>,
    pub registry: Mutex<Registry>,
    pub words: Mutex<Words>,
    pub default_stream_is_per_thread: AtomicBool,
    /// Whether the runtime API has been called, which makes the primary context active.
    pub runtime_was_called: AtomicBool,
    /// Decided at the first call, since a program may set `CUDA_VISIBLE_DEVICES` itself.
    device_is_visible: OnceLock<bool>,
}

pub static PROCESS: LazyLock<Process> = LazyLock::new(Process::default);

/// Starts CUDA if that has not been done, and fails if there is no device.
pub fn initialize() -> Result {
    let list = || std::env::var_os("CUDA_VISIBLE_DEVICES");
    let decide = || list().is_none_or(|list| device::is_listed(&list.to_string_lossy()));
    Error::NO_DEVICE.unless(*PROCESS.device_is_visible.get_or_init(decide))
}

pub fn is_initialized() -> bool {
    PROCESS.device_is_visible.get().is_some()
}

pub fn check_device(ordinal: i32) -> Result {
    initialize().and(Error::INVALID_DEVICE.unless(ordinal == 0))
}

/// The context, unless a kernel has failed in it.
pub fn context() -> Result<&'static Context> {
    let context = context_to_wait_in()?;
    context.health.check().map(|()| context)
}

/// After a failure a wait still lasts until the callbacks before it have run.
pub fn context_to_wait_in() -> Result<&'static Context> {
    initialize().and(refuse_in_callback()).map(|()| &PROCESS.context)
}
