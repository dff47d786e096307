//! Stream memory operations.

use heddle_cuda_core::{Address, Command, ContextId, Operation, Result, WordOperation, require};

use super::status::finish;
use crate::boundary::{entry_points, list, same_as};
use crate::process::context;
use crate::stream::Stream;

/// A `CUDA_BATCH_MEM_OP_NODE_PARAMS`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BatchParams {
    context: ContextId,
    count: u32,
    operations: *const WordOperation,
    flags: u32,
}

impl BatchParams {
    /// It points into the batch.
    pub fn of(batch: &[WordOperation]) -> BatchParams {
        let (count, operations) = (batch.len() as u32, batch.as_ptr());
        BatchParams { context: ContextId::PRIMARY, count, operations, flags: 0 }
    }

    /// # Safety
    /// There must be as many operations as it says.
    pub unsafe fn operation(&self) -> Result<Operation> {
        // SAFETY: the caller's promise.
        command(unsafe { list(self.operations, self.count as usize) }?, self.flags).map(Into::into)
    }
}

fn command(batch: &[WordOperation], flags: u32) -> Result<Command> {
    let table = &context()?.allocations;
    require(flags == 0 && batch.len() < 256)?;
    batch.iter().try_for_each(|operation| operation.check(table).map(drop))?;
    Ok(Command::Words(batch.into()))
}

macro_rules! single_operations {
    ($($name:ident, $old_name:ident: $kind:ident $ty:ty;)*) => {$(
        entry_points!(
            fn $name(stream: Stream, address: Address, value: $ty, flags: u32) -> Result {
                let (kind, value) = (WordOperation::$kind, value.into());
                let operation = WordOperation { kind, address, value, flags, unused: [0; 2] };
                context()?.enqueue(stream.id(), command(&[operation], 0)?)
            }
        );
        same_as! { $old_name = $name(stream: Stream, address: Address, value: $ty, flags: u32); }
    )*};
}

single_operations! {
    cuStreamWaitValue32_v2, cuStreamWaitValue32: WAIT_32 u32;
    cuStreamWaitValue64_v2, cuStreamWaitValue64: WAIT_64 u64;
    cuStreamWriteValue32_v2, cuStreamWriteValue32: WRITE_32 u32;
    cuStreamWriteValue64_v2, cuStreamWriteValue64: WRITE_64 u64;
}

entry_points!(
    unsafe fn cuStreamBatchMemOp_v2(
        stream: Stream,
        count: u32,
        batch: *const WordOperation,
        flags: u32,
    ) -> Result {
        // SAFETY: the caller gives this many.
        context()?.enqueue(stream.id(), command(unsafe { list(batch, count as usize) }?, flags)?)
    }
);

same_as! {
    cuStreamBatchMemOp =
        cuStreamBatchMemOp_v2(stream: Stream, count: u32, batch: *const WordOperation, flags: u32);
}
