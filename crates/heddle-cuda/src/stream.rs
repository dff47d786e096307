//! Streams and the host's functions in them.

use std::ffi::c_void;

use heddle_runtime::Work;

use crate::boundary::{Address, Out, call, in_context, require};
use crate::context::{self, StreamId, StreamOptions, Turn};
use crate::error::{self, Code, Error};

const NON_BLOCKING: u32 = 1;
/// The least and the greatest priority. They are recorded, but order nothing.
const PRIORITIES: (i32, i32) = (0, -5);

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(stream: Out<StreamId>) -> Code {
    cudaStreamCreateWithPriority(stream, 0, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithFlags(stream: Out<StreamId>, flags: u32) -> Code {
    cudaStreamCreateWithPriority(stream, flags, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(
    stream: Out<StreamId>,
    flags: u32,
    priority: i32,
) -> Code {
    in_context(|| {
        require(flags <= NON_BLOCKING)?;
        let priority = priority.clamp(PRIORITIES.1, PRIORITIES.0);
        let options = StreamOptions { non_blocking: flags == NON_BLOCKING, priority };
        stream.put_with(|| Ok(context::create_stream(options)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Code {
    least.offer(PRIORITIES.0);
    greatest.offer(PRIORITIES.1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamDestroy(stream: StreamId) -> Code {
    in_context(|| context::destroy_stream(stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetFlags(stream: StreamId, flags: Out<u32>) -> Code {
    in_context(|| flags.put(context::stream_options(stream)?.non_blocking.into()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetPriority(stream: StreamId, priority: Out<i32>) -> Code {
    in_context(|| priority.put(context::stream_options(stream)?.priority))
}

/// Without graphs, no stream ever is.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamIsCapturing(stream: StreamId, status: Out<u32>) -> Code {
    in_context(|| context::stream_options(stream).and_then(|_| status.put(0)))
}

/// The attributes are hints about caches and about how to wait.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamSetAttribute(stream: StreamId, attribute: u32, value: Address) -> Code {
    const ACCESS_POLICY: u32 = 1;
    const WAITING_POLICY: u32 = 3;
    in_context(|| {
        context::stream_options(stream)?;
        require(value != 0 && matches!(attribute, ACCESS_POLICY | WAITING_POLICY))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamQuery(stream: StreamId) -> Code {
    in_context(|| context::query(Turn::next_in(stream)?.pending()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamSynchronize(stream: StreamId) -> Code {
    in_context(|| context::wait(Turn::next_in(stream)?.pending()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAddCallback(
    stream: StreamId,
    callback: Option<extern "C" fn(StreamId, Code, *mut c_void)>,
    data: Address,
    flags: u32,
) -> Code {
    in_context(|| {
        require(flags == 0)?;
        let callback = callback.ok_or(Error::InvalidValue)?;
        let run = move || callback(stream, error::code(context::check_launches()), data as _);
        Turn::next_in(stream)?.submit(Work::callback(run));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchHostFunc(
    stream: StreamId,
    function: Option<extern "C" fn(*mut c_void)>,
    data: Address,
) -> Code {
    in_context(|| {
        let function = function.ok_or(Error::InvalidValue)?;
        let run = move || _ = context::check_launches().map(|()| function(data as _));
        Turn::next_in(stream)?.submit(Work::callback(run));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn __heddleUsePerThreadDefaultStream() {
    context::use_per_thread_default_stream();
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSynchronize() -> Code {
    call(context::synchronize)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSynchronize() -> Code {
    cudaDeviceSynchronize()
}
