//! All that recovering from a crash must know of AArch64.

use std::arch::{asm, naked_asm};
use std::ffi::{c_int, c_void};

use libc::{siginfo_t, ucontext_t};

/// Calls `body` with `data`, having written to `point` what [`leave`] needs.
///
/// # Safety
/// As for `body`; `point` must be writable.
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn call(
    data: *mut c_void,
    body: unsafe extern "C-unwind" fn(*mut c_void),
    point: *mut usize,
) {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, -160]!",
        ".cfi_def_cfa_offset 160",
        ".cfi_offset x29, -160",
        ".cfi_offset x30, -152",
        "stp x19, x20, [sp, 16]",
        "stp x21, x22, [sp, 32]",
        "stp x23, x24, [sp, 48]",
        "stp x25, x26, [sp, 64]",
        "stp x27, x28, [sp, 80]",
        "stp d8, d9, [sp, 96]",
        "stp d10, d11, [sp, 112]",
        "stp d12, d13, [sp, 128]",
        "stp d14, d15, [sp, 144]",
        "mov x29, sp",
        "str x29, [x2]",
        "blr x1",
        // `body` has preserved the other registers.
        "ldp x29, x30, [sp], 160",
        ".cfi_def_cfa_offset 0",
        "ret",
        ".cfi_endproc",
    )
}

/// Returns from the [`call`] that wrote `point`.
///
/// # Safety
/// That call must be under way on this stack, and the frames since must be fit to abandon.
#[unsafe(naked)]
pub unsafe extern "C" fn leave(point: usize) -> ! {
    naked_asm!(
        "mov sp, x0",
        "ldp x19, x20, [sp, 16]",
        "ldp x21, x22, [sp, 32]",
        "ldp x23, x24, [sp, 48]",
        "ldp x25, x26, [sp, 64]",
        "ldp x27, x28, [sp, 80]",
        "ldp d8, d9, [sp, 96]",
        "ldp d10, d11, [sp, 112]",
        "ldp d12, d13, [sp, 128]",
        "ldp d14, d15, [sp, 144]",
        "ldp x29, x30, [sp], 160",
        "ret",
    )
}

pub fn stack_pointer(context: &ucontext_t) -> usize {
    context.uc_mcontext.sp as usize
}

/// Makes the interrupted thread call [`leave`] once the signal handler has returned.
pub fn leave_after_signal(context: &mut ucontext_t, point: usize) {
    context.uc_mcontext.regs[0] = point as u64;
    context.uc_mcontext.pc = leave as *const () as u64;
}

/// What Linux pushes for a signal handler: the signal's description, the context, and after it
/// the records that hold the other registers.
pub struct SignalFrame {
    info: *mut siginfo_t,
    context: *mut ucontext_t,
}

/// The start of such a record. The last has a size of zero.
#[repr(C)]
struct Record {
    magic: u32,
    size: u32,
}

/// Marks the record that goes on with the address of those for which the context has no room.
const EXTRA_MAGIC: u32 = 0x4558_5401;
const STACK_ALIGN: usize = 16;

impl SignalFrame {
    /// Copies the frame to where it would be had the handler not asked for the alternate stack.
    ///
    /// # Safety
    /// Linux must have made the frame at the top of the alternate stack, coming from another.
    pub unsafe fn on_interrupted_stack(info: *mut siginfo_t, context: *mut ucontext_t) -> Self {
        // SAFETY: the frame ends with the alternate stack, and what lies below a stack is free.
        unsafe {
            let alternate = (*context).uc_stack;
            let (start, end) = (info.cast::<u8>(), alternate.ss_sp.addr() + alternate.ss_size);
            let distance =
                (stack_pointer(&*context).wrapping_sub(end) & !(STACK_ALIGN - 1)) as isize;
            start.copy_to(start.wrapping_offset(distance), end - start.addr());
            let context = context.wrapping_byte_offset(distance);

            let past_registers = (&raw mut (*context).uc_mcontext.pstate).add(1).cast::<Record>();
            let mut record = past_registers.map_addr(|at| at.next_multiple_of(STACK_ALIGN));
            while (*record).size != 0 {
                if (*record).magic == EXTRA_MAGIC {
                    *record.add(1).cast::<isize>() += distance;
                }
                record = record.byte_add((*record).size as usize);
            }
            SignalFrame { info: info.wrapping_byte_offset(distance), context }
        }
    }

    /// Starts a signal handler on this frame, as Linux does.
    ///
    /// # Safety
    /// `handler` must be one, and the caller's frames must be fit to abandon.
    pub unsafe fn enter(self, handler: usize, signal: c_int) -> ! {
        // SAFETY: the handler returns to `rt_sigreturn`, which finds the frame at the top of the
        // stack. Unwinders know a signal's frame by these two instructions.
        unsafe {
            asm!(
                "mov sp, x1",
                "blr x16",
                "mov x8, {sigreturn}",
                "svc 0",
                sigreturn = const libc::SYS_rt_sigreturn,
                in("w0") signal,
                in("x1") self.info,
                in("x2") self.context,
                in("x16") handler,
                options(noreturn),
            )
        }
    }
}
