//! All that recovering from a crash must know of x86-64.

use std::arch::{asm, naked_asm};
use std::ffi::{c_int, c_void};

use libc::{REG_RDI, REG_RIP, REG_RSP, siginfo_t, ucontext_t};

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
        ".irp saved, rbp, rbx, r12, r13, r14, r15",
        "push \\saved",
        ".cfi_adjust_cfa_offset 8",
        ".cfi_rel_offset \\saved, 0",
        ".endr",
        "mov [rdx], rsp",
        "sub rsp, 8",
        ".cfi_adjust_cfa_offset 8",
        "call rsi",
        // `body` has preserved the registers.
        "add rsp, 56",
        ".cfi_adjust_cfa_offset -56",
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
        "mov rsp, rdi",
        ".irp saved, r15, r14, r13, r12, rbx, rbp",
        "pop \\saved",
        ".endr",
        "cld",
        "ret",
    )
}

pub fn stack_pointer(context: &ucontext_t) -> usize {
    context.uc_mcontext.gregs[REG_RSP as usize] as usize
}

/// Makes the interrupted thread call [`leave`] once the signal handler has returned.
pub fn leave_after_signal(context: &mut ucontext_t, point: usize) {
    context.uc_mcontext.gregs[REG_RDI as usize] = point as i64;
    context.uc_mcontext.gregs[REG_RIP as usize] = leave as *const () as i64;
}

/// What Linux pushes for a signal handler: its return address, the context, the signal's
/// description, and the vector registers.
pub struct SignalFrame {
    info: *mut siginfo_t,
    context: *mut ucontext_t,
}

impl SignalFrame {
    /// Copies the frame to where it would be had the handler not asked for the alternate stack.
    ///
    /// # Safety
    /// Linux must have made the frame at the top of the alternate stack, coming from another.
    pub unsafe fn on_interrupted_stack(info: *mut siginfo_t, context: *mut ucontext_t) -> Self {
        const RED_ZONE: usize = 128;
        const VECTOR_ALIGN: isize = 64;
        // SAFETY: the frame ends with the alternate stack, and what lies below a red zone is free.
        unsafe {
            let alternate = (*context).uc_stack;
            let end = alternate.ss_sp.addr() + alternate.ss_size;
            let start = context.cast::<u8>().sub(size_of::<usize>());
            let distance = (stack_pointer(&*context) - RED_ZONE).wrapping_sub(end) as isize;
            let distance = distance & -VECTOR_ALIGN;
            start.copy_to(start.wrapping_offset(distance), end - start.addr());
            let context = context.wrapping_byte_offset(distance);
            let vectors = &mut (*context).uc_mcontext.fpregs;
            *vectors = vectors.wrapping_byte_offset(distance);
            SignalFrame { info: info.wrapping_byte_offset(distance), context }
        }
    }

    /// Starts a signal handler on this frame, as Linux does.
    ///
    /// # Safety
    /// `handler` must be one, and the caller's frames must be fit to abandon.
    pub unsafe fn enter(self, handler: usize, signal: c_int) -> ! {
        // SAFETY: the return address below the context resumes the interrupted code.
        unsafe {
            asm!(
                "lea rsp, [rdx - 8]",
                "jmp rcx",
                in("edi") signal,
                in("rsi") self.info,
                in("rdx") self.context,
                in("rcx") handler,
                in("eax") 0,
                options(noreturn),
            )
        }
    }
}
