//! Which stream a handle means.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use heddle_cuda_core::{StreamId, StreamOptions};

use crate::per_thread;
use crate::process::PROCESS;

/// A `cudaStream_t`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream(pub usize);

struct ThreadStream(Cell<StreamId>);

impl Drop for ThreadStream {
    fn drop(&mut self) {
        _ = PROCESS.context.destroy_stream(self.0.get());
    }
}

thread_local! {
    static THREAD_STREAM: ThreadStream = const { ThreadStream(Cell::new(StreamId(0))) };
}

impl Stream {
    pub const DEFAULT: Stream = Stream(0);
    const PER_THREAD: Stream = Stream(2);

    pub fn id(self) -> StreamId {
        match self {
            Stream::PER_THREAD => of_thread(),
            Stream::DEFAULT if PROCESS.default_stream_is_per_thread.load(Relaxed) => of_thread(),
            Stream::DEFAULT if per_thread::is_chosen() => of_thread(),
            Stream::DEFAULT => StreamId::LEGACY,
            Stream(number) => StreamId(number),
        }
    }

    /// Whether the program made the stream, and so may destroy it.
    pub fn is_created(self) -> bool {
        self.0 > Stream::PER_THREAD.0
    }
}

/// It is made on its first use, and again after a reset.
fn of_thread() -> StreamId {
    let find = |ThreadStream(own): &ThreadStream| {
        if PROCESS.context.stream_options(own.get()).is_err() {
            own.set(PROCESS.context.create_stream(StreamOptions::default()));
        }
        own.get()
    };
    THREAD_STREAM.try_with(find).unwrap_or(StreamId::LEGACY)
}
