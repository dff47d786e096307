//! What the device says about itself: a GPU of compute capability 8.0, with a multiprocessor for
//! each thread that runs kernels.

use heddle_runtime::{
    MAX_RESIDENT_GROUPS, RESIDENT_ITEMS_PER_THREAD, resident_groups_per_thread, threads,
};

use crate::image_limits::{self, TEXTURE_ALIGN, TEXTURE_PITCH_ALIGN};

pub const NAME: &str = "Heddle CPU";
pub const UUID: [u8; 16] = *b"Heddle on a CPU.";
pub const CAPABILITY: (u64, u64) = (8, 0);
pub const MAX_THREADS: u64 = 1024;
pub const MAX_BLOCK: [u64; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u64; 3] = [i32::MAX as u64, 65535, 65535];
pub const THREADS_PER_MULTIPROCESSOR: u64 = RESIDENT_ITEMS_PER_THREAD;
pub const REGISTERS: u64 = 65536;
/// A block's shared memory, unless its kernel asks for more.
pub const SHARED: u64 = 48 << 10;
pub const MAX_SHARED: u64 = 163 << 10;
/// For the variables of the headers and of inline PTX.
pub const RESERVED_SHARED: u64 = 2 << 10;
/// Each row of a pitched allocation starts on a multiple of this.
pub const PITCH_ALIGN: usize = 256;
pub const MAX_PITCH: usize = i32::MAX as usize;
pub const MAX_ACCESS_POLICY_WINDOW: usize = 128 << 20;

pub fn multiprocessors() -> u64 {
    MAX_RESIDENT_GROUPS.min(threads() as u64)
}

/// Whether a value of `CUDA_VISIBLE_DEVICES` shows the device. The list ends at its first entry
/// that names no device, so only the first counts.
pub fn is_listed(list: &str) -> bool {
    let first = list.split(',').next().unwrap_or_default().trim();
    let Some(start) = first.strip_prefix("GPU-") else { return first.parse() == Ok(0) };
    let uuid: String = UUID.iter().map(|byte| format!("{byte:02x}")).collect();
    !start.is_empty() && uuid.starts_with(&start.replace('-', ""))
}

/// The value of an attribute, by its name without `cudaDevAttr`.
pub fn attribute(name: &str) -> u64 {
    match name {
        "ComputeCapabilityMajor" => CAPABILITY.0,
        "ComputeCapabilityMinor" => CAPABILITY.1,
        "WarpSize" => 32,
        "MaxThreadsPerBlock" => MAX_THREADS,
        "MaxBlockDimX" => MAX_BLOCK[0],
        "MaxBlockDimY" => MAX_BLOCK[1],
        "MaxBlockDimZ" => MAX_BLOCK[2],
        "MaxGridDimX" => MAX_GRID[0],
        "MaxGridDimY" => MAX_GRID[1],
        "MaxGridDimZ" => MAX_GRID[2],
        "MultiProcessorCount" => multiprocessors(),
        "MaxBlocksPerMultiprocessor" => resident_groups_per_thread(1),
        "MaxThreadsPerMultiProcessor" => THREADS_PER_MULTIPROCESSOR,
        "MaxRegistersPerBlock" | "MaxRegistersPerMultiprocessor" => REGISTERS,
        "MaxSharedMemoryPerBlock" => SHARED,
        "MaxSharedMemoryPerBlockOptin" => MAX_SHARED,
        "ReservedSharedMemoryPerBlock" => RESERVED_SHARED,
        "MaxSharedMemoryPerMultiprocessor" => MAX_SHARED + RESERVED_SHARED,
        "TotalConstantMemory" => 64 << 10,
        "MaxPitch" => MAX_PITCH as u64,
        "TextureAlignment" | "SurfaceAlignment" => TEXTURE_ALIGN as u64,
        "TexturePitchAlignment" => TEXTURE_PITCH_ALIGN as u64,
        // In kHz. `clock` counts nanoseconds.
        "ClockRate" => 1_000_000,
        // These describe no real hardware, but programs divide by them.
        "MemoryClockRate" => 1_600_000,
        "GlobalMemoryBusWidth" => 128,
        "L2CacheSize" => 4 << 20,
        "MaxPersistingL2CacheSize" => 2 << 20,
        "MaxAccessPolicyWindowSize" => MAX_ACCESS_POLICY_WINDOW as u64,
        "AsyncEngineCount" | "SingleToDoublePrecisionPerfRatio" => 2,
        "CanMapHostMemory"
        | "CanUseHostPointerForRegisteredMem"
        | "ConcurrentKernels"
        | "ConcurrentManagedAccess"
        | "CooperativeLaunch"
        | "DirectManagedMemAccessFromHost"
        | "GlobalL1CacheSupported"
        | "GpuOverlap"
        | "HostNativeAtomicSupported"
        | "HostRegisterReadOnlySupported"
        | "HostRegisterSupported"
        | "Integrated"
        | "LocalL1CacheSupported"
        | "ManagedMemory"
        | "MemSyncDomainCount"
        | "MemoryPoolsSupported"
        | "UnifiedAddressing" => 1,
        // Only the driver API names these: virtual memory, and waits for 64 bits and for a NOR.
        "Reserved102" | "Reserved122" | "Reserved123" => 1,
        // The compiler relies on knowing the size of all that a kernel can reach.
        "PageableMemoryAccess" | "PageableMemoryAccessUsesHostPageTables" => 0,
        // Any other is of clusters, stream priorities or whatever else the device lacks.
        _ => image_limits::attribute(name).unwrap_or(0) as u64,
    }
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn only_the_first_entry_of_the_list_counts() {
        for list in ["0", "0,1", " 0 ,-1", "GPU-4865", "GPU-48656464-6c65,3"] {
            assert!(is_listed(list), "{list}");
        }
        for list in ["", "-1", "1", "1,0", "-1,0", "none", "GPU-", "GPU-ffff"] {
            assert!(!is_listed(list), "{list}");
        }
    }
}
