//! Kernels run in a floating-point mode of their own, whatever the host thread has chosen.

/// Runs `body` rounding to nearest and without traps. The thread's own mode and exception flags
/// are put back afterwards.
pub(crate) fn in_kernel_mode<R>(flush_denormals: bool, body: impl FnOnce() -> R) -> R {
    let saved = register::read();
    let mode = register::DEFAULT | if flush_denormals { register::FLUSH } else { 0 };
    if saved & !register::FLAGS != mode {
        register::write(mode);
    }
    let result = body();
    if register::read() != saved {
        register::write(saved);
    }
    result
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub const DEFAULT: u32 = 0x1f80;
    /// Denormal results and operands both become zero.
    pub const FLUSH: u32 = 0x8040;
    pub const FLAGS: u32 = 0x3f;

    pub fn read() -> u32 {
        let mut mode = 0;
        // SAFETY: it writes four bytes to `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut mode, options(nostack, preserves_flags)) };
        mode
    }

    pub fn write(mode: u32) {
        // SAFETY: the mode is the thread's own, or holds only for a kernel and traps on nothing.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub const DEFAULT: u64 = 0;
    pub const FLUSH: u64 = 1 << 24;
    /// The lower half of a mode is the control register, and the upper half the status register.
    pub const FLAGS: u64 = 0xffff_ffff << 32;

    pub fn read() -> u64 {
        let (control, status): (u64, u64);
        // SAFETY: it only reads the two registers.
        unsafe {
            asm!("mrs {}, fpcr", out(reg) control, options(nostack, preserves_flags));
            asm!("mrs {}, fpsr", out(reg) status, options(nostack, preserves_flags));
        }
        (status << 32) | (control & !FLAGS)
    }

    pub fn write(mode: u64) {
        // SAFETY: the mode is the thread's own, or holds only for a kernel and traps on nothing.
        unsafe {
            asm!("msr fpcr, {}", in(reg) mode & !FLAGS, options(nostack));
            asm!("msr fpsr, {}", in(reg) mode >> 32, options(nostack));
        }
    }
}

#[test]
fn a_kernel_raises_no_exception_flag_of_the_host() {
    use std::hint::black_box;

    unsafe extern "C" {
        safe fn feclearexcept(flags: i32) -> i32;
        safe fn fetestexcept(flags: i32) -> i32;
    }
    const FE_INVALID: i32 = 1;
    let raise = || assert!(black_box(black_box(-1f32).sqrt()).is_nan());
    feclearexcept(FE_INVALID);
    in_kernel_mode(false, raise);
    assert_eq!(fetestexcept(FE_INVALID), 0);
    raise();
    in_kernel_mode(true, || ());
    assert_eq!(fetestexcept(FE_INVALID), FE_INVALID);
}
