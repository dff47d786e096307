//! The state of one work-item, or of one call of a group function.

use std::cell::Cell;

use heddle_ir::{FuncId, Inst, Meeting, Value, WarpOp};

use crate::aliases::Aliases;
use crate::arithmetic::wrap;
use crate::frame::Frame;
use crate::group::WorkItem;
use crate::object::Object;
use crate::order::View;
use crate::{Bits, Interpreter};

/// Why a thread stopped running. At a barrier or a meeting it stands before the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It repeats a loop, or calls a function, after reading what another thread may change.
    Polling,
    /// It waits for the rest of its warp to come to a barrier.
    Barrier,
    /// Its warp has arrived at the barrier of this number.
    Arrived(u32),
    Warp(WarpOp, Meeting),
    /// It is about to make a volatile access, which the lanes of its warp make in step.
    Lockstep,
    Done,
}

pub struct Thread<'a> {
    pub interpreter: &'a Interpreter<'a>,
    pub item: Option<WorkItem<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub steps: u64,
    pub has_polled: bool,
    /// Only kept if `Interpreter::pedantic` is set.
    pub view: Option<View>,
    pub aliases: Option<Aliases>,
    /// The last instruction whose flags made its result junk.
    pub promise_breaker: Cell<Option<&'a Inst>>,
}

impl<'a> Thread<'a> {
    pub fn new(
        interpreter: &'a Interpreter<'a>,
        item: Option<WorkItem<'a>>,
        function: FuncId,
        arguments: &[Bits],
    ) -> Thread<'a> {
        let frames =
            vec![Frame::new(&interpreter.functions[function], arguments, interpreter.junk())];
        let view = item.as_ref().filter(|_| interpreter.pedantic);
        let mut thread = Thread {
            interpreter,
            view: view.map(|item| View::new(item.number as u32)),
            item,
            frames,
            steps: 0,
            has_polled: false,
            aliases: None,
            promise_breaker: Cell::new(None),
        };
        thread.watch_aliases();
        thread
    }

    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the thread has not ended")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the thread has not ended")
    }

    pub fn slots(&self) -> impl Iterator<Item = &Object> {
        self.frames.iter().flat_map(|frame| frame.slots.values())
    }

    pub fn progress(&self) -> Vec<u64> {
        self.frames.iter().flat_map(Frame::progress).collect()
    }

    /// Whether both stand before the same instruction.
    pub fn stands_with(&self, other: &Thread) -> bool {
        std::ptr::eq(self.current(), other.current())
            && (!self.interpreter.pedantic || self.frame().progress().eq(other.frame().progress()))
    }

    pub fn pending(&self) -> Value {
        self.frame().pending().expect("the thread stands before an instruction")
    }

    /// The instruction that the thread stands before.
    pub fn current(&self) -> &'a Inst {
        &self.frame().code.function[self.pending()]
    }

    pub fn operand(&self, index: usize) -> Bits {
        self.frame().lane(self.current().args[index], 0)
    }

    /// Passes the current instruction. Lanes of its result that are not given are unspecified.
    pub fn complete(&mut self, result: &[Bits]) {
        let (value, junk) = (self.pending(), wrap(self.current().ty, self.interpreter.junk()));
        let frame = self.frame_mut();
        let (given, rest) = frame.lanes_mut(value).split_at_mut(result.len());
        given.copy_from_slice(result);
        rest.fill(junk);
        frame.next += 1;
    }
}
