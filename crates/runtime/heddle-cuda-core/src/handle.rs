//! Handles are numbers that are never reused, so a stale one is an error and not a fault.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Each is larger than all before it. They look like pointers, to where no program has its code.
pub fn fresh_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1 << 46);
    NEXT.fetch_add(16, Relaxed)
}

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub usize);

        impl $name {
            pub fn fresh() -> Self {
                $name(fresh_number())
            }
        }
    )*};
}

handles!(CaptureId, EventId, ExecId, FunctionId, GraphId, NodeId, ObjectId, PoolId, StreamId);
handles!(ArrayId, BlockId, ContextId, LinkId, MipmapId, ModuleId, ReferenceId);

impl StreamId {
    /// The default stream, which takes turns with every stream that is not marked non-blocking.
    pub const LEGACY: StreamId = StreamId(1);
}

impl ContextId {
    pub const PRIMARY: ContextId = ContextId(0x20);
}

impl PoolId {
    pub const DEFAULT: PoolId = PoolId(0x10);
}
