//! What the runtime offers libraries such as cuBLAS.

use std::sync::Arc;

use heddle_cuda_core::{Command, CopyParams, Direction, ErrorCode, Result, Routine};
use heddle_cuda_library::services::{Rows, Services, Task};

use crate::boundary::guarded;
use crate::process::{context, context_to_wait_in};
use crate::runtime::transfer;
use crate::stream::Stream;

#[unsafe(export_name = "__heddle_services")]
static SERVICES: Services =
    Services { start, threads, enqueue, synchronize, synchronize_device, copy };

extern "C" fn start() -> ErrorCode {
    code_of(|| context().map(drop))
}

extern "C" fn threads() -> usize {
    heddle_runtime::threads()
}

extern "C" fn enqueue(stream: usize, task: Task) -> ErrorCode {
    let (steps, estimate_ns) = (task.steps, task.estimate_ns);
    let body = Arc::new(move |steps: std::ops::Range<u64>| task.run(steps.start, steps.end));
    let command = Command::Routine(Routine { steps, estimate_ns, body });
    code_of(|| context()?.enqueue(Stream(stream).id(), command))
}

extern "C" fn synchronize(stream: usize) -> ErrorCode {
    code_of(|| context_to_wait_in()?.synchronize_stream(Stream(stream).id()))
}

extern "C" fn synchronize_device() -> ErrorCode {
    code_of(|| context_to_wait_in()?.synchronize())
}

/// # Safety
/// As for [`transfer::copy`].
unsafe extern "C" fn copy(
    to: Rows,
    from: Rows,
    &[width, height]: &[usize; 2],
    stream: Option<&usize>,
) -> ErrorCode {
    let params = if [to.pitch, from.pitch] == [width; 2] {
        CopyParams::linear(to.start, from.start, width.saturating_mul(height), Direction::INFERRED)
    } else {
        let [to, from] = [to, from].map(|rows| (rows.start, rows.pitch));
        CopyParams::rows(to, from, [width, height], Direction::INFERRED)
    };
    // SAFETY: the caller's promise.
    code_of(|| unsafe { transfer::copy(params, stream.copied().map(Stream)) })
}

fn code_of(body: impl FnOnce() -> Result) -> ErrorCode {
    guarded(body).err().map_or(0, |error| error.code)
}
