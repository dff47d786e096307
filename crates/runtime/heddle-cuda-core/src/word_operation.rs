//! Writing a word of memory in a stream's order, and making a stream wait for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use heddle_runtime::{Event, Fault, Queue, Work};

use crate::address::Address;
use crate::allocation::{Allocation, Allocations};
use crate::error::{Error, Result, require};
use crate::health::Health;

/// How long a wait sleeps between looks. Nothing tells it of a store.
const PAUSE: Duration = Duration::from_micros(20);

/// A `CUstreamBatchMemOpParams`, as its members for a wait and for a write have it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WordOperation {
    pub kind: u32,
    pub address: Address,
    /// Only its low half counts for a word of 32 bits.
    pub value: u64,
    pub flags: u32,
    pub unused: [u64; 2],
}

impl WordOperation {
    pub const WAIT_32: u32 = 1;
    pub const WRITE_32: u32 = 2;
    const FLUSH: u32 = 3;
    pub const WAIT_64: u32 = 4;
    pub const WRITE_64: u32 = 5;
    const BARRIER: u32 = 6;

    /// Gives the allocation of the word, if there is a word.
    pub fn check(&self, table: &Allocations) -> Result<Option<Arc<Allocation>>> {
        const WITH_FLUSH: u32 = 1 << 30;
        match self.kind {
            Self::BARRIER => return Ok(None),
            Self::WRITE_32 | Self::WRITE_64 => require(self.flags <= 1)?,
            Self::WAIT_32 | Self::WAIT_64 if self.flags & WITH_FLUSH == 0 => {
                require(self.flags <= 3)?
            }
            Self::WAIT_32 | Self::WAIT_64 | Self::FLUSH => {
                return Err(Error::unsupported("flushing remote writes"));
            }
            _ => return Err(Error::INVALID_VALUE),
        }
        let found = table.find(self.address).ok_or(Error::INVALID_VALUE)?;
        let fits =
            self.address.is_multiple_of(self.size()) && self.size() <= found.end() - self.address;
        require(fits && found.kind.allows(self.is_write())).map(|()| Some(found))
    }

    /// Each command of a queue sees all stores of those before it, so a barrier needs no work.
    pub(crate) fn submit(self, queue: &Queue, table: &Allocations, health: &Arc<Health>) -> Result {
        let Some(allocation) = self.check(table)? else { return Ok(()) };
        if self.is_write() {
            let write = Work::host(move || {
                self.write();
                Ok(())
            });
            queue.submit(write.keeping(allocation), &[]);
            return Ok(());
        }
        let (reached, health) = (Event::user(), Arc::clone(health));
        let end = reached.clone();
        let watch = move || {
            // After a kernel's failure the store may never come.
            while !self.is_met() && health.examine().is_ok() {
                std::thread::sleep(PAUSE);
            }
            drop(allocation);
            end.finish(Ok(()));
        };
        let (failed, thread) =
            (reached.clone(), std::thread::Builder::new().name("heddle-wait".into()));
        let start = move || {
            if thread.spawn(watch).is_err() {
                failed.finish(Err(Fault::Panic));
            }
            Ok(())
        };
        queue.submit(Work::host(start), &[]);
        queue.submit(Work::none(), &[reached]);
        Ok(())
    }

    fn is_write(&self) -> bool {
        matches!(self.kind, Self::WRITE_32 | Self::WRITE_64)
    }

    fn size(&self) -> usize {
        if matches!(self.kind, Self::WAIT_32 | Self::WRITE_32) { 4 } else { 8 }
    }

    #[expect(unsafe_code)]
    fn write(&self) {
        // SAFETY: the word is aligned, and lies in an allocation that the work keeps.
        unsafe {
            match self.size() {
                4 => AtomicU32::from_ptr(self.address as _).store(self.value as u32, SeqCst),
                _ => AtomicU64::from_ptr(self.address as _).store(self.value, SeqCst),
            }
        }
    }

    #[expect(unsafe_code)]
    fn is_met(&self) -> bool {
        const AT_LEAST: u32 = 0;
        const EQUAL: u32 = 1;
        const AND: u32 = 2;
        // SAFETY: the word is aligned, and lies in an allocation that the waiting thread keeps.
        let word = unsafe {
            match self.size() {
                4 => AtomicU32::from_ptr(self.address as _).load(SeqCst).into(),
                _ => AtomicU64::from_ptr(self.address as _).load(SeqCst),
            }
        };
        // At the top of 64 bits, words of both sizes compare alike.
        let [word, value, ones] = [word, self.value, !0].map(|it| it << (64 - 8 * self.size()));
        match self.flags {
            AT_LEAST => word.wrapping_sub(value) as i64 >= 0,
            EQUAL => word == value,
            AND => word & value != 0,
            _ => word | value != ones,
        }
    }
}
