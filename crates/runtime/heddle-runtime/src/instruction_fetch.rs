//! Running machine code that another thread has loaded.

/// Discards the instructions that this core has fetched ahead. A thread calls this between learning
/// of some code and running it.
///
/// The loader cleans the caches of all cores, but on AArch64 an acquiring load orders only data.
/// x86 keeps its instruction fetch coherent with stores.
#[inline]
pub(crate) fn synchronize() {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the barrier changes no register and no memory.
    unsafe {
        std::arch::asm!("isb", options(nostack, preserves_flags));
    }
}
