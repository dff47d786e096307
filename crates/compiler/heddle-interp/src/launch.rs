//! Runs the groups of a launch: in ascending order, and side by side once one seems to wait.

use std::rc::Rc;

use heddle_ir::abi::Launch;
use heddle_ir::{FuncId, Kernel};

use crate::barrier::Barriers;
use crate::group::{Group, Shared, WorkItem};
use crate::thread::{Pause, Thread};
use crate::warp::{Lane, release_meetings};
use crate::{Bits, Error, Interpreter};

/// For how many rounds the groups that run may poll before another one starts.
const ROUNDS_BEFORE_NEXT_GROUP: u32 = 64;

impl Interpreter<'_> {
    /// Runs every group of a launch to its end. They start in ascending order.
    ///
    /// # Safety
    ///
    /// As for `abi::GroupFn`: the kernel touches whatever its arguments and `launch.globals`
    /// point to, unless `accessible` confines it.
    pub unsafe fn run(
        &self,
        kernel: &Kernel,
        arguments: &[u8],
        launch: &Launch,
    ) -> Result<(), Error> {
        let (history, steps) = Default::default();
        Shared { interpreter: self, kernel, arguments, launch, history, steps }.run()
    }

    /// Calls a function that has scalar parameters and is no work-item, such as a group function.
    ///
    /// # Safety
    ///
    /// The function touches whatever its arguments point to, unless `accessible` confines it.
    pub unsafe fn call(&self, function: FuncId, arguments: &[u64]) -> Result<(), Error> {
        let arguments: Vec<Bits> = arguments.iter().map(|&bits| bits.into()).collect();
        let mut thread = Thread::new(self, None, function, &arguments);
        loop {
            match thread.run()? {
                Pause::Done => return Ok(()),
                Pause::Polling => {}
                _ => return Err(Error::Unsupported(thread.current().op.to_string())),
            }
        }
    }
}

impl Shared<'_> {
    fn run(&self) -> Result<(), Error> {
        let [across, down, deep] = self.launch.group_count;
        let mut unstarted = 0..across * down * deep;
        let mut residents: Vec<Resident> = Vec::new();
        let mut rounds_polled = 0;
        loop {
            let is_due = residents.is_empty() || rounds_polled >= ROUNDS_BEFORE_NEXT_GROUP;
            if is_due && residents.len() < self.interpreter.resident_groups.max(1) {
                rounds_polled = 0;
                if let Some(n) = unstarted.next() {
                    let id = [n % across, n / across % down, n / across / down];
                    residents.push(Resident::new(Group::new(self, id), n));
                }
            }
            if residents.is_empty() {
                return Ok(());
            }
            residents.iter_mut().try_for_each(|resident| resident.run_round(self))?;
            residents.retain(|resident| resident.lanes.iter().any(Lane::is_alive));
            let mut lanes = residents.iter().flat_map(|resident| &resident.lanes);
            rounds_polled += u32::from(lanes.any(|lane| lane.pause == Some(Pause::Polling)));
        }
    }
}

/// A group that has started and not ended.
struct Resident<'a> {
    lanes: Vec<Lane<'a>>,
    barriers: Barriers,
}

impl<'a> Resident<'a> {
    fn new(group: Group<'a>, number: u64) -> Resident<'a> {
        let Shared { interpreter, kernel, launch, .. } = *group.shared;
        let (arguments, group) = (group.parameter_values(), Rc::new(group));
        let first_item = number * launch.grid.local_size.iter().product::<u64>();
        let start = |linear_id| {
            let item = WorkItem { group: group.clone(), linear_id, number: first_item + linear_id };
            Lane::new(Thread::new(interpreter, Some(item), kernel.function, &arguments))
        };
        let lanes = (0..group.size.iter().product()).map(start).collect();
        Resident { lanes, barriers: Barriers::new(kernel.warp_size) }
    }

    /// Gives each work-item a turn, and lets waiting ones pass.
    fn run_round(&mut self, Shared { interpreter, kernel, .. }: &Shared) -> Result<(), Error> {
        let lanes = &mut self.lanes;
        if interpreter.contrary {
            lanes.iter_mut().rev().try_for_each(Lane::take_turn)?;
        } else {
            lanes.iter_mut().try_for_each(Lane::take_turn)?;
        }
        for warp in lanes.chunks_mut(kernel.warp_size as usize) {
            let patience =
                if kernel.language.lanes_reconverge() { u32::MAX } else { interpreter.patience };
            release_meetings(warp, kernel.warp_size, patience)?;
        }
        self.barriers.release(lanes)?;
        if !lanes.iter().any(Lane::can_run) && lanes.iter().any(Lane::is_alive) {
            return Err(Error::Deadlock);
        }
        Ok(())
    }
}
