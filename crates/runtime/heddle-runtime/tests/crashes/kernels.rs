use std::hint::black_box;
use std::os::fd::AsRawFd;
use std::ptr;

use heddle_runtime::{Crash, Launch, Memory, catch_crashes};

use crate::{dies_of, groups, load, passes, poke, run};

#[test]
fn nothing_is_caught_unless_asked_for() {
    dies_of(libc::SIGSEGV, || _ = poke(&load(), 8));
}

#[test]
fn a_bad_access_fails_its_launch_and_no_other() {
    passes(|| {
        catch_crashes();
        let (program, memory) = (load(), Memory::new(1 << 16).unwrap());
        let good = memory.as_ptr().addr();
        for count in [1, 100_000] {
            assert_eq!(run(&program, "poke", groups(count), &[8]), Some(Crash::Access(8)));
            assert_eq!(run(&program, "poke", groups(count), &[good]), None);
        }
        let beyond = poke(&program, 1 << 62);
        // Only Arm names an address outside the address space.
        match cfg!(target_arch = "aarch64") {
            true => assert!(matches!(beyond, Some(Crash::Access(_))), "{beyond:?}"),
            false => assert_eq!(beyond, Some(Crash::MalformedAccess)),
        }
        let copied = run(&program, "copy", groups(1), &[good, 64, 1000]);
        assert!(matches!(copied, Some(Crash::Access(64..1064))), "{copied:?}");
        for _ in 0..2 {
            assert!(matches!(run(&program, "print", groups(1), &[64]), Some(Crash::Access(64))));
            assert_eq!(run(&program, "print", groups(1), &[good]), None);
        }
    });
}

#[test]
fn a_bus_error_is_a_bad_access() {
    passes(|| {
        catch_crashes();
        let empty = tempfile::tempfile().unwrap();
        let (access, file) = (libc::PROT_READ | libc::PROT_WRITE, empty.as_raw_fd());
        // SAFETY: a new mapping disturbs nothing.
        let page = unsafe { libc::mmap(ptr::null_mut(), 1, access, libc::MAP_SHARED, file, 0) };
        assert_eq!(poke(&load(), page.addr()), Some(Crash::Access(page.addr())));
    });
}

#[test]
fn groups_that_wait_for_a_crashed_one_are_stopped() {
    passes(|| {
        catch_crashes();
        let program = load();
        for cooperative in [false, true] {
            let flag = Memory::new(4).unwrap();
            let launch = Launch { cooperative, ..groups(16) };
            let crash = run(&program, "strand", launch, &[flag.as_ptr().addr(), 8]);
            assert_eq!(crash, Some(Crash::Access(8)));
        }
    });
}

#[test]
fn endless_recursion_is_a_stack_overflow_on_either_kind_of_stack() {
    passes(|| {
        catch_crashes();
        let (program, memory) = (load(), Memory::new(8).unwrap());
        let recurse =
            |name, depth| run(&program, name, groups(2), &[memory.as_ptr().addr(), depth]);
        for name in ["recurse", "recurse_and_print"] {
            assert_eq!(recurse(name, usize::MAX), Some(Crash::StackOverflow));
            assert_eq!(recurse(name, 100), None);
        }
    });
}

#[test]
fn the_caller_gets_its_floating_point_mode_back() {
    passes(|| {
        catch_crashes();
        let launch = Launch { flush_denormals: true, ..groups(1) };
        assert_eq!(run(&load(), "poke", launch, &[8]), Some(Crash::Access(8)));
        assert_eq!((black_box(f32::MIN_POSITIVE) / 2.0).to_bits(), 1 << 22);
    });
}
