//! NVML: what the device is, and how much memory this process has left. It measures nothing else.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heddle_cuda_core::device::{CAPABILITY, NAME, UUID};
use heddle_cuda_library::{export, guarded, report_unsupported};
use heddle_runtime::memory_size;

use crate::boundary::{Out, store_text};
use crate::lookup::VERSION;
use crate::process::PROCESS;

/// An `nvmlReturn_t`.
type Status = u32;
type Result = std::result::Result<(), Status>;
const UNINITIALIZED: Status = 1;
const INVALID_ARGUMENT: Status = 2;
const NOT_SUPPORTED: Status = 3;
const INSUFFICIENT_SIZE: Status = 7;
const UNKNOWN: Status = 999;

/// The only `nvmlDevice_t`. As in NVML, `CUDA_VISIBLE_DEVICES` does not hide it.
const DEVICE: usize = 1;

/// How often NVML has been started and not shut down.
static USERS: AtomicUsize = AtomicUsize::new(0);

fn finish(body: impl FnOnce() -> Result) -> Status {
    if USERS.load(Relaxed) == 0 {
        return UNINITIALIZED;
    }
    guarded(body).unwrap_or(Err(UNKNOWN)).err().unwrap_or(0)
}

fn require(condition: bool) -> Result {
    condition.then_some(()).ok_or(INVALID_ARGUMENT)
}

fn put<T>(place: Out<T>, value: T) -> Result {
    place.put(value).or(Err(INVALID_ARGUMENT))
}

/// # Safety
/// Unless `place` is null, it must have room for `size` bytes.
unsafe fn put_text(place: *mut c_char, size: u32, text: &str) -> Result {
    require(!place.is_null())?;
    if size as usize <= text.len() {
        return Err(INSUFFICIENT_SIZE);
    }
    // SAFETY: the caller's promise.
    unsafe { store_text(place, text.len() as i32 + 1, text) }.or(Err(INVALID_ARGUMENT))
}

fn uuid() -> String {
    let digits = format!("{:032x}", u128::from_be_bytes(UUID));
    format!("GPU-{}", [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-"))
}

fn start() -> Status {
    USERS.fetch_add(1, Relaxed);
    0
}

fn description(status: Status) -> &'static CStr {
    match status {
        0 => c"no error",
        UNINITIALIZED => c"NVML has not been started",
        INVALID_ARGUMENT => c"an argument is not valid",
        NOT_SUPPORTED => c"Heddle's device does not measure this",
        INSUFFICIENT_SIZE => c"the buffer is too small",
        _ => c"an unknown error",
    }
}

export!("nvmlInit_v2", () -> Status { start() });
export!("nvmlInitWithFlags", (_flags: u32) -> Status { start() });
export!("nvmlErrorString", (status: Status) -> *const c_char { description(status).as_ptr() });
export!("nvmlShutdown", () -> Status {
    USERS.fetch_update(Relaxed, Relaxed, |users| users.checked_sub(1)).map_or(UNINITIALIZED, |_| 0)
});

/// Exports functions that need NVML to have been started.
macro_rules! queries {
    ($(fn $function:ident ($($name:ident: $ty:ty),*) $body:block)*) => {$(
        export!(stringify!($function), ($($name: $ty),*) -> Status { finish(|| $body) });
    )*};
}

queries! {
    fn nvmlSystemGetCudaDriverVersion(version: Out<i32>) { put(version, VERSION) }

    fn nvmlSystemGetCudaDriverVersion_v2(version: Out<i32>) { put(version, VERSION) }

    fn nvmlSystemGetDriverVersion(text: *mut c_char, size: u32) {
        put_text(text, size, env!("CARGO_PKG_VERSION"))
    }

    fn nvmlDeviceGetCount_v2(count: Out<u32>) { put(count, 1) }

    fn nvmlDeviceGetHandleByIndex_v2(index: u32, device: Out<usize>) {
        require(index == 0).and_then(|()| put(device, DEVICE))
    }

    fn nvmlDeviceGetIndex(device: usize, index: Out<u32>) {
        require(device == DEVICE).and_then(|()| put(index, 0))
    }

    fn nvmlDeviceGetName(device: usize, text: *mut c_char, size: u32) {
        require(device == DEVICE).and_then(|()| put_text(text, size, NAME))
    }

    fn nvmlDeviceGetUUID(device: usize, text: *mut c_char, size: u32) {
        require(device == DEVICE).and_then(|()| put_text(text, size, &uuid()))
    }

    fn nvmlDeviceGetCudaComputeCapability(device: usize, major: Out<i32>, minor: Out<i32>) {
        require(device == DEVICE)?;
        put(major, CAPABILITY.0 as i32).and_then(|()| put(minor, CAPABILITY.1 as i32))
    }

    fn nvmlDeviceGetMemoryInfo(device: usize, memory: Out<[u64; 3]>) {
        let (total, free) = (memory_size(), PROCESS.context.free_bytes());
        require(device == DEVICE).and_then(|()| put(memory, [total, free, total - free]))
    }
}

/// Exports queries of what a CPU has no counterpart of, or keeps from a process. They read only
/// their first argument.
macro_rules! unmeasured {
    ($($what:literal)*) => {$(
        export!(concat!("nvmlDeviceGet", $what), (device: usize) -> Status {
            finish(|| {
                require(device == DEVICE)?;
                report_unsupported(concat!("nvmlDeviceGet", $what));
                Err(NOT_SUPPORTED)
            })
        });
    )*};
}

unmeasured!(
    "ClockInfo" "MaxClockInfo" "CurrentClocksThrottleReasons" "FanSpeed" "PowerManagementLimit"
    "PowerUsage" "TotalEnergyConsumption" "Samples" "Temperature" "TemperatureThreshold"
    "UtilizationRates"
);
