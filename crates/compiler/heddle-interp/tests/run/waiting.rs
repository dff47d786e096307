//! Waits through memory end, and order what they should.

use heddle_interp::Error;

use crate::{by_warp, run, run_groups};

#[test]
fn a_function_may_wait_by_calling_itself() {
    let set = "store.global.4.release shared, 3:i32|b: i32 = abs 0";
    assert_eq!(run(5, &by_warp("a: i32 = call @await shared", set)), Ok(vec![3, 3, 3, 3, 0]));
}

#[test]
fn groups_may_wait_for_each_other() {
    let grid_barrier = "old: i32 = atomic.add.global.4.relaxed shared, 1:i32|jump poll|poll:
        result: i32 = load.global.4.relaxed shared|all: i1 = icmp.eq result, 6:i32
        branch all, go, poll|go:";
    assert_eq!(run_groups(3, 2, grid_barrier), Ok(vec![6; 6]));
}

#[test]
fn a_lock_orders_data_only_with_its_fences() {
    let count = |acquire: &str, release: &str| {
        let body = format!(
            "; pedantic|total: ptr = offset.4 shared, 1|jump spin|spin:
            was: i32 = cmpxchg.global.4.relaxed shared, 0:i32, 1:i32|held: i1 = trunc was
            branch held, spin, go|go:|{acquire}|old: i32 = load.global.4 total
            new: i32 = add old, 1|store.global.4 total, new|{release}
            store.global.4.relaxed shared, 0:i32|barrier|result: i32 = load.global.4 total"
        );
        run(5, &body)
    };
    assert_eq!(count("fence.acquire", "fence.release"), Ok(vec![5; 5]));
    assert!(matches!(count("", "fence.release"), Err(Error::Race(_))));
    assert!(matches!(count("fence.acquire", ""), Err(Error::Race(_))));
    assert!(matches!(count("fence.release", "fence.acquire"), Err(Error::Race(_))));
}

#[test]
fn a_flag_orders_only_what_was_written_before_it() {
    let (write, raise) = ("store.global.4 data, 7:i32", "store.global.4.release shared, 1:i32");
    let pass = |first, second| {
        let read = "seen: i32 = call @await shared|a: i32 = load.global.4 data";
        let arms = by_warp(read, &format!("{first}|{second}|b: i32 = abs 0"));
        run(5, &format!("; pedantic|data: ptr = offset.4 shared, 1|{arms}"))
    };
    assert_eq!(pass(write, raise), Ok(vec![7, 7, 7, 7, 0]));
    assert!(matches!(pass(raise, write), Err(Error::Race(_))));
}

#[test]
fn a_numbered_barrier_orders_the_arrivals_before_those_who_stay() {
    let pass = |of_reader, of_writer| {
        let read = format!("barrier_{of_reader} 1:i32, 8:i32|a: i32 = load.global.4 shared");
        let write = format!("store.global.4 shared, 7:i32|barrier_{of_writer} 1:i32, 8:i32");
        run(5, &format!("; pedantic|{}", by_warp(&read, &format!("{write}|b: i32 = abs 0"))))
    };
    assert_eq!(pass("sync", "arrive"), Ok(vec![7, 7, 7, 7, 0]));
    assert!(matches!(pass("arrive", "sync"), Err(Error::Race(_))));
}

#[test]
fn a_barrier_orders_those_that_have_returned() {
    for meeting in ["barrier", "warp.sync.converged -1"] {
        let body = format!(
            "; pedantic|odd: i1 = trunc id|branch odd, leave, stay|leave:|store.global.4 shared, 7:i32
            return|stay:|{meeting}|result: i32 = load.global.4 shared"
        );
        assert_eq!(run(3, &body), Ok(vec![7, 0, 7]), "{meeting}");
    }
}
