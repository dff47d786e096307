use std::fs;

use heddle_runtime::{Crash, Memory, catch_crashes};

use crate::{groups, limit, load, passes, poke, run};

#[test]
fn a_near_miss_is_forgiven_and_a_runaway_loop_reaches_nothing_of_the_hosts() {
    passes(|| {
        catch_crashes();
        let (program, on_heap) = (load(), Box::new(0));
        for size in [1, 4096, 200_000, 4 << 20] {
            let memory = Memory::new(size).unwrap();
            let start = memory.as_ptr().addr();
            assert!(start.abs_diff((&raw const *on_heap).addr()) > 1 << 40);
            assert_eq!([start - 1, start + size + 4000].map(|at| poke(&program, at)), [None; 2]);
            let crash = run(&program, "sweep", groups(1), &[start]);
            assert!(matches!(crash, Some(Crash::Access(at)) if at - start < 8 << 20), "{crash:?}");
        }
    });
}

#[test]
fn a_large_block_faults_from_when_it_is_freed_until_it_is_reused() {
    passes(|| {
        catch_crashes();
        let program = load();
        for (size, is_kept) in [(1 << 20, true), (64 << 20, true), (512 << 20, false)] {
            let start = Memory::new(size).unwrap().as_ptr().addr();
            assert_eq!(poke(&program, start), Some(Crash::Access(start)));
            let next = Memory::with_any_contents(size).unwrap();
            assert_eq!(next.as_ptr().addr() == start, is_kept);
            assert_eq!(poke(&program, start).is_none(), is_kept);
        }
    });
}

#[test]
fn many_blocks_need_few_mappings() {
    passes(|| {
        let sizes = [(100, 200_000), (128 << 10, 40_000), (600 << 10, 20_000)];
        let blocks = sizes.map(|(size, count)| {
            (0..count).map(|_| Memory::new(size).unwrap()).collect::<Vec<_>>()
        });
        assert!(fs::read_to_string("/proc/self/maps").unwrap().lines().count() < 10_000);
        drop(blocks);
    });
}

#[test]
fn spare_blocks_give_way_to_a_limit_on_the_address_space() {
    passes(|| {
        let usage = fs::read_to_string("/proc/self/statm").unwrap();
        let pages: u64 = usage.split(' ').next().unwrap().parse().unwrap();
        limit(libc::RLIMIT_AS, pages * 4096 + (300 << 20));
        let fits = [1, 200 << 20, 250 << 20, 400 << 20].map(|size| Memory::new(size).is_some());
        assert_eq!(fits, [true, true, true, false]);
    });
}
