//! The streams, the order among them, and whether a kernel has failed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use heddle_runtime::{Event, Queue, QueueOptions, Status, Work, lock};
use smallvec::SmallVec;

use crate::boundary::new_handle;
use crate::error::{Error, Result};

/// A `cudaStream_t`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(usize);

impl StreamId {
    pub const DEFAULT: StreamId = StreamId(0);
    const LEGACY: StreamId = StreamId(1);
    const PER_THREAD: StreamId = StreamId(2);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StreamOptions {
    /// Whether it is free of the legacy default stream.
    pub non_blocking: bool,
    pub priority: i32,
}

struct Stream {
    queue: Queue,
    options: StreamOptions,
    /// A destroyed stream is kept until its work has ended.
    destroyed: bool,
}

struct Context {
    streams: BTreeMap<StreamId, Stream>,
    /// The launches whose outcome has not been looked at, oldest first.
    launches: VecDeque<Event>,
    /// A kernel's failure sticks until the device is reset.
    failure: Option<Error>,
}

static CONTEXT: Mutex<Context> =
    Mutex::new(Context { streams: BTreeMap::new(), launches: VecDeque::new(), failure: None });
static DEFAULT_IS_PER_THREAD: AtomicBool = AtomicBool::new(false);

struct ThreadStream(StreamId);

impl Drop for ThreadStream {
    fn drop(&mut self) {
        _ = destroy_stream(self.0);
    }
}

thread_local! {
    static THREAD_STREAM: ThreadStream = ThreadStream(StreamId(new_handle()));
}

/// A stream, and the work in others that its next command must wait for.
pub struct Turn {
    queue: Queue,
    after: SmallVec<[Event; 2]>,
}

impl Turn {
    pub fn next_in(stream: StreamId) -> Result<Turn> {
        let (context, id) = resolve(stream)?;
        let own = &context.streams[&id];
        let waits_for = |&(&other, stream): &(&StreamId, &Stream)| match id {
            StreamId::LEGACY => other != id && !stream.options.non_blocking,
            _ => other == StreamId::LEGACY && !own.options.non_blocking,
        };
        let others = context.streams.iter().filter(waits_for);
        let after = others.filter_map(|(_, stream)| stream.queue.last()).collect();
        Ok(Turn { queue: own.queue.clone(), after })
    }

    pub fn after(mut self, event: Option<Event>) -> Turn {
        self.after.extend(event);
        self
    }

    /// The work that has yet to end before a command could start.
    pub fn pending(&self) -> impl Iterator<Item = Event> {
        self.after.iter().cloned().chain(self.queue.last())
    }

    pub fn submit(self, work: Work) -> Event {
        self.queue.submit(work, &self.after)
    }

    /// Submits work that may fail.
    pub fn launch(self, work: Work) {
        let event = self.submit(work);
        let mut context = lock(&CONTEXT);
        // Only successes are dropped here, so that a failure shows when the host waits.
        while context.launches.pop_front_if(|old| old.status() == Status::Complete).is_some() {}
        context.launches.push_back(event);
    }
}

/// Finds the stream that a handle means, and makes a default stream on its first use.
fn resolve(stream: StreamId) -> Result<(MutexGuard<'static, Context>, StreamId)> {
    let of_thread = || THREAD_STREAM.try_with(|own| own.0).unwrap_or(StreamId::LEGACY);
    let id = match stream {
        StreamId::PER_THREAD => of_thread(),
        StreamId::DEFAULT if DEFAULT_IS_PER_THREAD.load(Relaxed) => of_thread(),
        StreamId::DEFAULT => StreamId::LEGACY,
        _ => stream,
    };
    let mut context = lock(&CONTEXT);
    if stream <= StreamId::PER_THREAD {
        context.streams.entry(id).or_insert_with(|| Stream::new(StreamOptions::default()));
    }
    match context.streams.get(&id) {
        Some(stream) if !stream.destroyed => Ok((context, id)),
        _ => Err(Error::InvalidResourceHandle),
    }
}

impl Stream {
    fn new(options: StreamOptions) -> Stream {
        Stream { queue: Queue::new(QueueOptions::default()), options, destroyed: false }
    }
}

pub fn use_per_thread_default_stream() {
    DEFAULT_IS_PER_THREAD.store(true, Relaxed);
}

pub fn create_stream(options: StreamOptions) -> StreamId {
    let id = StreamId(new_handle());
    lock(&CONTEXT).streams.insert(id, Stream::new(options));
    id
}

pub fn destroy_stream(stream: StreamId) -> Result {
    if stream <= StreamId::PER_THREAD {
        return Err(Error::InvalidResourceHandle);
    }
    let (mut context, id) = resolve(stream)?;
    context.streams.retain(|&other, stream| {
        stream.destroyed |= other == id;
        !stream.destroyed || stream.queue.last().is_some()
    });
    Ok(())
}

pub fn stream_options(stream: StreamId) -> Result<StreamOptions> {
    resolve(stream).map(|(context, id)| context.streams[&id].options)
}

/// The failure that the host has been told of already, if any.
pub fn check_health() -> Result {
    lock(&CONTEXT).failure.map_or(Ok(()), Err)
}

/// Looks at the outcome of every launch that has ended.
pub fn check_launches() -> Result {
    let Context { launches, failure, .. } = &mut *lock(&CONTEXT);
    launches.retain(|launch| {
        let status = launch.status();
        if let Status::Failed(fault) = status {
            failure.get_or_insert_with(|| fault.into());
        }
        status < Status::Complete
    });
    failure.map_or(Ok(()), Err)
}

pub fn wait(events: impl IntoIterator<Item = Event>) -> Result {
    // A command fails only if a launch has, and that tells why.
    events.into_iter().for_each(|event| _ = event.wait());
    check_launches()
}

pub fn query(events: impl IntoIterator<Item = Event>) -> Result {
    let ended = events.into_iter().all(|event| event.status() >= Status::Complete);
    check_launches()?;
    if ended { Ok(()) } else { Err(Error::NotReady) }
}

pub fn synchronize() -> Result {
    let last: Vec<_> = lock(&CONTEXT).streams.values().filter_map(|s| s.queue.last()).collect();
    wait(last)
}

pub fn reset() {
    _ = synchronize();
    let mut context = lock(&CONTEXT);
    context.streams.clear();
    context.failure = None;
}
