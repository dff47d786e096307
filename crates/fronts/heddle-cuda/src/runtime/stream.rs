//! Streams and the host's functions in them.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use heddle_cuda_core::{
    Address, Command, Error, ErrorCode, HostCall, StreamId, StreamOptions, require,
};

use super::status::{code_of, finish};
use crate::attribute::{get_hint, set_hint};
use crate::boundary::{Out, entry_points, given};
use crate::contexts::Owned;
use crate::current::{adopt, release};
use crate::process::{PROCESS, context, context_to_wait_in};
use crate::stream::Stream;

const NON_BLOCKING: u32 = 1;

pub type Callback = Option<extern "C" fn(Stream, ErrorCode, Address)>;
pub type HostFunction = Option<extern "C" fn(Address)>;

entry_points!(
    fn cudaStreamCreate(stream: Out<StreamId>) -> Result {
        cudaStreamCreateWithFlags(stream, 0)
    }

    fn cudaStreamCreateWithFlags(stream: Out<StreamId>, flags: u32) -> Result {
        require(flags <= NON_BLOCKING)?;
        let options = StreamOptions { non_blocking: flags == NON_BLOCKING, ..Default::default() };
        stream.put_with(|| Ok(adopt(Owned::Stream, context()?.create_stream(options))))
    }

    /// The device has only the priority zero, to which any other is rounded.
    fn cudaStreamCreateWithPriority(stream: Out<StreamId>, flags: u32, _priority: i32) -> Result {
        cudaStreamCreateWithFlags(stream, flags)
    }

    fn cudaDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Result {
        least.offer(0);
        greatest.offer(0);
        context().map(drop)
    }

    fn cudaStreamGetPriority(stream: Stream, priority: Out<i32>) -> Result {
        context()?.stream_options(stream.id())?;
        priority.put(0)
    }

    fn cudaStreamDestroy(stream: Stream) -> Result {
        Error::INVALID_RESOURCE_HANDLE.unless(stream.is_created())?;
        release(Owned::Stream(stream.id()), || context()?.destroy_stream(stream.id()))
    }

    fn cudaStreamGetFlags(stream: Stream, flags: Out<u32>) -> Result {
        flags.put(context()?.stream_options(stream.id())?.non_blocking.into())
    }

    fn cudaStreamGetId(stream: Stream, id: Out<StreamId>) -> Result {
        context()?.stream_options(stream.id())?;
        id.put(stream.id())
    }

    fn cudaStreamGetDevice(stream: Stream, device: Out<i32>) -> Result {
        context()?.stream_options(stream.id())?;
        device.put(0)
    }

    unsafe fn cudaStreamGetAttribute(stream: Stream, attribute: u32, value: *mut c_void) -> Result {
        // SAFETY: the caller gives room for any attribute.
        unsafe { get_hint(&context()?.stream_options(stream.id())?.hints, attribute, value) }
    }

    unsafe fn cudaStreamSetAttribute(
        stream: Stream,
        attribute: u32,
        value: *const c_void,
    ) -> Result {
        let mut hints = context()?.stream_options(stream.id())?.hints;
        // SAFETY: the caller gives the value that the attribute names.
        unsafe { set_hint(&mut hints, attribute, value) }?;
        context()?.set_stream_hints(stream.id(), hints)
    }

    fn cudaStreamCopyAttributes(to: Stream, from: Stream) -> Result {
        context()?.set_stream_hints(to.id(), context()?.stream_options(from.id())?.hints)
    }

    fn cudaStreamQuery(stream: Stream) -> Result {
        context()?.query_stream(stream.id())
    }

    fn cudaStreamSynchronize(stream: Stream) -> Result {
        context_to_wait_in()?.synchronize_stream(stream.id())
    }

    fn cudaStreamAddCallback(
        stream: Stream,
        callback: Callback,
        data: Address,
        flags: u32,
    ) -> Result {
        require(flags == 0)?;
        let callback = given(callback)?;
        context()?.add_callback(stream.id(), move |health| callback(stream, code_of(health), data))
    }

    fn cudaLaunchHostFunc(stream: Stream, function: HostFunction, data: Address) -> Result {
        context()?
            .enqueue(stream.id(), Command::Host(HostCall { function: given(function)?, data }))
    }
);

#[unsafe(no_mangle)]
extern "C" fn __heddleUsePerThreadDefaultStream() {
    PROCESS.default_stream_is_per_thread.store(true, Relaxed);
}
