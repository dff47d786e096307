//! Queues, events and transfers. Launches are tested through the APIs.

use std::sync::{Arc, Mutex, mpsc};

use heddle_runtime::{Event, Fault, Pitched, Queue, QueueOptions, Status, Work};

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u32>>>);

impl Log {
    fn note(&self, number: u32) -> Work {
        let log = self.clone();
        Work::host(move || {
            log.0.lock().unwrap().push(number);
            Ok(())
        })
    }

    fn read(&self) -> Vec<u32> {
        self.0.lock().unwrap().clone()
    }
}

fn in_order() -> Queue {
    Queue::new(QueueOptions::default())
}

#[test]
fn a_long_chain_runs_in_order_once_its_gate_opens() {
    let (queue, log, gate) = (in_order(), Log::default(), Event::user());
    queue.marker(std::slice::from_ref(&gate));
    (0..50_000).for_each(|number| drop(queue.submit(log.note(number), &[])));
    assert!(log.read().is_empty());
    assert!(gate.finish(Ok(())));
    assert!(!gate.finish(Ok(())));
    queue.finish();
    assert!(log.read().into_iter().eq(0..50_000));
}

#[test]
fn an_abandoned_chain_is_freed() {
    let (queue, log) = (in_order(), Log::default());
    let gate = Event::user();
    queue.marker(std::slice::from_ref(&gate));
    (0..50_000).for_each(|number| drop(queue.submit(log.note(number), &[])));
    drop((queue, gate));
    assert_eq!(Arc::strong_count(&log.0), 1);
}

#[test]
fn out_of_order_commands_pass_each_other_but_not_a_barrier() {
    let queue = Queue::new(QueueOptions { out_of_order: true, ..QueueOptions::default() });
    let (log, gate) = (Log::default(), Event::user());
    queue.submit(log.note(1), std::slice::from_ref(&gate));
    let marker = queue.marker(&[]);
    queue.submit(log.note(2), &[]).wait().unwrap();
    queue.barrier(&[]);
    queue.submit(log.note(3), &[]);
    assert_eq!((log.read(), marker.status()), (vec![2], Status::Queued));
    gate.finish(Ok(()));
    queue.finish();
    assert_eq!(log.read(), [2, 1, 3]);
}

#[test]
fn a_failure_follows_wait_lists_and_not_the_queue() {
    let (queue, log, gate) = (in_order(), Log::default(), Event::user());
    let doomed = queue.submit(log.note(1), std::slice::from_ref(&gate));
    let next = queue.submit(log.note(2), &[]);
    gate.finish(Err(Fault::Raised(-7)));
    let late = queue.submit(log.note(3), std::slice::from_ref(&doomed));
    let results = [&gate, &doomed, &next, &late].map(Event::wait);
    let inherited = Err(Fault::Prerequisite);
    assert_eq!(results, [Err(Fault::Raised(-7)), inherited, Ok(()), inherited]);
    assert_eq!(log.read(), [2]);
}

#[test]
fn callbacks_hear_of_each_stage_in_order_and_times_ascend() {
    let queue = Queue::new(QueueOptions { timed: true, ..QueueOptions::default() });
    let (gate, (sender, heard)) = (Event::user(), mpsc::channel());
    let event = queue.submit(Work::callback(|| {}), std::slice::from_ref(&gate));
    let stages = [Status::Submitted, Status::Running, Status::Complete];
    for stage in stages.into_iter().rev() {
        let sender = sender.clone();
        event.on(stage, move |status| sender.send(status).unwrap());
    }
    gate.finish(Ok(()));
    assert!(heard.iter().take(3).eq(stages));
    let times = event.times();
    assert!([1, times.queued, times.submitted, times.started, times.ended].is_sorted());
}

#[test]
fn large_transfers_from_many_threads_are_exact() {
    let transfer = |seed: u8| {
        let (queue, size) = (in_order(), 1_000_003);
        let (mut first, mut second) = (vec![0u8; size], vec![0u8; size]);
        for round in 0..20 {
            let pattern = [seed, round, 3];
            // SAFETY: both vectors outlive the commands, which end before the next look at them.
            unsafe {
                queue.submit(Work::fill(first.as_mut_ptr(), &pattern, size), &[]);
                queue.submit(Work::copy(second.as_mut_ptr(), first.as_ptr(), size), &[]);
                let start = second.as_mut_ptr();
                queue.submit(Work::copy(start.add(1), start, size - 1), &[]);
            }
            queue.finish();
            assert!(second[1..] == pattern.repeat(size / 3));
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || transfer(seed)))));
}

#[test]
fn work_ends_without_anyone_waiting_for_it() {
    let (mut bytes, (sender, heard)) = (vec![0u8; 8 << 20], mpsc::channel());
    // SAFETY: the vector outlives the command, which ends before the next look at it.
    let work = unsafe { Work::fill(bytes.as_mut_ptr(), &[9], bytes.len()) };
    in_order().submit(work, &[]).on(Status::Complete, move |status| sender.send(status).unwrap());
    assert_eq!(heard.recv(), Ok(Status::Complete));
    assert!(bytes == vec![9; 8 << 20]);
}

#[test]
fn a_box_is_copied_between_pitches() {
    let (mut from, mut to): (Vec<u8>, _) = ((0..24).collect(), [0u8; 8]);
    let from = Pitched { start: from[1..].as_mut_ptr(), row_pitch: 4, slice_pitch: 12 };
    let packed = Pitched { start: to.as_mut_ptr(), row_pitch: 2, slice_pitch: 4 };
    // SAFETY: both boxes lie in arrays that outlive the command.
    in_order().submit(unsafe { Work::copy_box(packed, from, [2, 2, 2]) }, &[]).wait().unwrap();
    assert_eq!(to, [1, 2, 5, 6, 13, 14, 17, 18]);
}
