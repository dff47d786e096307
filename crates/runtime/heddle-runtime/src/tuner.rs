//! The threads that make tuned code, while kernels run on their quick code.
//!
//! Neither an exit nor a fork waits for them. The child of a fork forgets what was asked for, and
//! asks again when it has use for it.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};

use heddle_compiler::{Recipe, Tier};

use crate::earning::Earning;
use crate::fault::guarded;
use crate::program::Contents;
use crate::version::KernelVersion;
use crate::{Error, Fault, Kernel, lock, process, threads};

static TUNER: Mutex<Tuner> =
    Mutex::new(Tuner { requests: Vec::new(), begun: Vec::new(), threads: 0 });
/// Is notified when a version leaves `Tuner::begun`.
static ENDED: Condvar = Condvar::new();

pub(crate) struct Tuner {
    requests: Vec<Request>,
    /// The versions that some thread is tuning.
    begun: Vec<Weak<KernelVersion>>,
    threads: usize,
}

/// It lapses if the program is released before its turn.
struct Request {
    program: Weak<Contents>,
    kernel: usize,
    version: Weak<KernelVersion>,
}

impl Tuner {
    /// Forgets the threads that a child process does not have, and their work.
    pub fn forget_threads(&mut self) {
        (self.requests, self.begun, self.threads) = (Vec::new(), Vec::new(), 0);
    }
}

pub(crate) fn hold() -> MutexGuard<'static, Tuner> {
    lock(&TUNER)
}

pub(crate) fn request(kernel: &Kernel, version: &Arc<KernelVersion>) {
    let (program, version) = (Arc::downgrade(&kernel.program.0), Arc::downgrade(version));
    let mut tuner = hold();
    tuner.requests.push(Request { program, kernel: kernel.index, version });
    // The kernels keep at least half of the cores. Without a thread they just stay quick.
    if tuner.threads < (threads() / 2).max(1)
        && process::spawn("heddle-tuner".into(), serve).is_ok()
    {
        tuner.threads += 1;
    }
}

/// The request with the most to gain for its cost. Without one, the caller must end.
fn next() -> Option<(Arc<Contents>, usize, Arc<KernelVersion>)> {
    let mut tuner = hold();
    let open = tuner.requests.iter().enumerate().filter_map(|(index, request)| {
        Some((index, request.program.upgrade()?, request.version.upgrade()?))
    });
    let best = open.max_by(|a, b| a.2.urgency().total_cmp(&b.2.urgency()));
    let Some((index, program, version)) = best.filter(|_| !process::is_exiting()) else {
        tuner.requests.clear();
        tuner.threads -= 1;
        return None;
    };
    let request = tuner.requests.swap_remove(index);
    tuner.begun.push(request.version);
    Some((program, request.kernel, version))
}

/// Returns once the version has been tuned, by this thread if no other has begun, or has failed to.
pub(crate) fn hurry(kernel: &Kernel, version: &Arc<KernelVersion>) {
    let (mut tuner, wanted) = (hold(), Arc::downgrade(version));
    let waiting = tuner.requests.iter().position(|request| request.version.ptr_eq(&wanted));
    let was_asked_for = waiting.map(|index| tuner.requests.swap_remove(index)).is_some();
    if was_asked_for || version.earning().is_some_and(Earning::claim) {
        tuner.begun.push(wanted);
        drop(tuner);
        return tune(&kernel.program.0, kernel.index, version);
    }
    let has_begun = |tuner: &mut Tuner| tuner.begun.iter().any(|begun| begun.ptr_eq(&wanted));
    drop(ENDED.wait_while(tuner, has_begun).unwrap_or_else(PoisonError::into_inner));
}

fn serve() {
    let Some(_llvm) = heddle_compiler::keep_intact() else { return };
    loop {
        // Taking a request may free a program, and so may the end of one.
        let no_fork = process::delay_fork();
        let Some((program, kernel, version)) = next() else { return };
        drop(no_fork);
        tune(&program, kernel, &version);
        let _no_fork = process::delay_fork();
        drop((program, version));
    }
}

/// Takes a version that is in `Tuner::begun`, and takes it out.
fn tune(program: &Contents, kernel: usize, version: &KernelVersion) {
    // After a failure, which the log shows, the quick code goes on serving.
    _ = guarded(|| switch_to_tuned(program, kernel, version).map_err(|_| Fault::Compile));
    hold().begun.retain(|begun| begun.as_ptr() != version);
    ENDED.notify_all();
}

fn switch_to_tuned(
    program: &Contents,
    kernel: usize,
    version: &KernelVersion,
) -> Result<(), Error> {
    let recipe = {
        let _no_fork = process::delay_fork();
        program.compiled.module()?;
        Recipe::new(&program.compiled, kernel, version.facts)?
    };
    let code = recipe.make(Tier::Tuned)?;
    let _no_fork = process::delay_fork();
    if !process::is_exiting() {
        version.switch_to(program.load(&code)?);
    }
    Ok(())
}
