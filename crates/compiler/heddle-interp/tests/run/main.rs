//! Small kernels whose results are worked out by hand.

mod promises;
mod waiting;

use heddle_interp::{Error, Interpreter};
use heddle_ir::Module;
use heddle_ir::abi::{Grid, Launch};

/// Runs one group, in warps of four, and gives the `result` of each work-item. The body has `|`
/// between its lines, and may use `id`, a zeroed `shared` array, and `same`, a parameter
/// that equals `out`. Its first line may be `; pedantic`, or `; noalias`, which is said of `out`.
fn run(size: u64, body: &str) -> Result<Vec<i32>, Error> {
    run_groups(1, size, body)
}

/// Like `run`. Here `id` counts through all groups.
fn run_groups(groups: u64, size: u64, body: &str) -> Result<Vec<i32>, Error> {
    let flag = if body.starts_with("; noalias") { "noalias" } else { "" };
    let text = format!(
        "kernel @k(scalar 0 8, scalar 0 8) warp 4 cuda
        global @tile local size 64 align 4
        function @k(out: ptr {flag}, same: ptr) {{
        entry:
            wide: i64 = global_id.0
            id: i32 = trunc wide
            shared: ptr = offset.4 out, 32
            {}
            own: ptr = offset.4 out, wide
            store.global.4 own, result
            return
        }}
        function @await(flag: ptr) -> i32 {{
        entry:
            seen: i32 = load.global.4.acquire flag
            unset: i1 = icmp.eq seen, 0:i32
            branch unset, again, done(seen)
        again:
            later: i32 = call @await flag
            jump done(later)
        done(result: i32):
            return result
        }}
        function @count(counter: ptr) {{
        entry:
            old: i32 = atomic.add.global.4.relaxed counter, 1:i32
            return
        }}
        function @triangle(n: i32) -> i32 {{
        entry:
            last: i1 = icmp.eq n, 0:i32
            branch last, done(n), deeper
        deeper:
            less: i32 = sub n, 1
            below: i32 = call @triangle less
            sum: i32 = add below, n
            jump done(sum)
        done(result: i32):
            return result
        }}",
        body.replace('|', "\n")
    );
    let module: Module = text.parse().unwrap();
    heddle_ir::verify(&module).unwrap();
    let (global_size, local_size) = ([groups * size, 1, 1], [size, 1, 1]);
    let launch = Launch {
        grid: Grid { dimensions: 1, global_size, local_size, global_offset: [0; 3] },
        group_count: [groups, 1, 1],
        dynamic_local_size: 0,
        next_group_distance: 1,
        globals: std::ptr::null(),
        host_context: std::ptr::null_mut(),
    };
    let [first, second] = [false, true].map(|contrary| {
        let mut out = vec![0i32; 64];
        let start = out.as_mut_ptr() as u64;
        let mut interpreter = Interpreter::new(&module);
        interpreter.accessible = Some(std::iter::once(start..start + 256).collect());
        interpreter.host = &|name, operands| (name == "double").then(|| operands[0] * 2);
        (interpreter.max_steps, interpreter.contrary) = (100_000, contrary);
        interpreter.pedantic = body.starts_with("; pedantic");
        // SAFETY: the kernel is confined to `out`.
        unsafe { interpreter.run(&module.kernels[0], &start.to_le_bytes(), &launch) }?;
        Ok(out[..(groups * size) as usize].to_vec())
    });
    assert_eq!(first.as_ref().ok(), second.as_ref().ok(), "the order of work-items matters");
    first
}

#[test]
fn arithmetic_has_the_stated_edge_cases() {
    for (body, expected) in [
        ("result: i32 = sdiv -2147483648, -1", i32::MIN),
        ("result: i32 = udiv 7, 0", 7),
        ("result: i32 = srem -7, 2", -1),
        ("result: i32 = clz 0", 32),
        ("result: i32 = byteswap 0x01020304", 0x0403_0201),
        ("result: i32 = fshl 1, 0x80000000, 33", 3),
        ("result: i32 = fshr 1, 2, 32", 2),
        ("x: i8 = sadd_sat 100, 100|result: i32 = sext x", 127),
        ("x: i128 = mul 0xffffffffffffffff, 6|y: i128 = lshr x, 64|result: i32 = trunc y", 5),
        ("result: i32 = fptosi_sat 1e30:f32", i32::MAX),
        ("x: f32 = fmin 0x7fc00000, 2.0|result: i32 = fptosi x", 2),
        ("x: f32 = sitofp -16777219:i64|result: i32 = fptosi x", -16_777_220),
        ("x: f16 = fresize 2049.0000000001:f64|result: i32 = fptoui x", 2050),
        ("x: f64 = math @Sleef_fmod 17.0, 5.0|result: i32 = fptosi x", 2),
        ("result: i32 = bitcast [1, 2, 0, 0]:i8x4", 0x201),
        ("result: i32 = call @triangle 10:i32", 55),
        ("result: i32 = call_host @double 21:i32", 42),
    ] {
        assert_eq!(run(1, body), Ok(vec![expected]), "{body}");
    }
}

#[test]
#[should_panic(expected = "the order of work-items matters")]
fn an_overflow_that_a_flag_rules_out_gives_junk() {
    run(1, "result: i32 = add nsw 2147483647, 1").unwrap();
}

#[test]
fn a_barrier_skips_those_that_returned() {
    let body = "gone: i1 = icmp.eq id, 5:i32|branch gone, leave, stay|leave:|return|stay:
        tile: ptr = global_addr @tile|p: ptr = offset.4 tile, wide|store.local.4 p, id|barrier
        mirror: i64 = sub 4, wide|q: ptr = offset.4 tile, mirror|result: i32 = load.local.4 q";
    assert_eq!(run(6, body), Ok(vec![4, 3, 2, 1, 0, 0]));
}

/// Odd lanes run one piece of code and even lanes another. Each leaves its value in `a` or `b`.
fn diverging(odd: &str, even: &str) -> String {
    format!(
        "is_odd: i1 = trunc id|branch is_odd, odd, even|odd:|{odd}|jump join(a)
        even:|{even}|jump join(b)|join(result: i32):"
    )
}

#[test]
fn each_kind_of_meeting_gathers_its_lanes() {
    assert_eq!(
        run(6, "result: i32 = warp.reduce.add.converged -1, id"),
        Ok(vec![6, 6, 6, 6, 9, 9])
    );
    let halves = "x: i32 = lshr id, 1|result: i32 = warp.match.converged -1, x";
    assert_eq!(run(4, halves), Ok(vec![3, 3, 12, 12]));

    let ballots = |meeting| {
        let ballot = |name| format!("{name}: i32 = warp.ballot.{meeting} -1, true:i1");
        run(4, &diverging(&ballot("a"), &ballot("b")))
    };
    assert_eq!(ballots("active"), Ok(vec![5, 10, 5, 10]));
    assert_eq!(ballots("named"), Ok(vec![15; 4]));
    assert_eq!(ballots("converged"), Err(Error::Deadlock));

    let swap = diverging(
        "a: i32 = warp.shuffle.named -1, id, 6",
        "b: i32 = warp.shuffle.named -1, 7:i32, 3",
    );
    assert_eq!(run(4, &swap), Ok(vec![3, 7, 3, 7]));
}

#[test]
fn active_lanes_meet_only_within_one_trip() {
    let body = "jump head(0:i32, 0:i32)|head(trip: i32, seen: i32):
        half: i32 = lshr id, 1|mine: i1 = icmp.eq half, trip|branch mine, vote, latch(seen)
        vote:|votes: i32 = warp.ballot.active -1, true:i1|jump latch(votes)
        latch(result: i32):|next: i32 = add trip, 1|more: i1 = icmp.ult next, 2:i32
        branch more, head(next, result), done|done:";
    assert_eq!(run(4, body), Ok(vec![3, 3, 12, 12]));
}

#[test]
fn volatile_accesses_run_in_step() {
    let body = "p: ptr = offset.4 shared, wide|store.global.4.volatile p, id
        q: ptr = offset.4 p, 1|result: i32 = load.global.4.volatile q";
    assert_eq!(run(4, body), Ok(vec![1, 2, 3, 0]));
}

#[test]
fn polling_lets_others_run() {
    let body = "turn: i32 = sub 5, id|jump poll|poll:|result: i32 = load.global.4.volatile shared
        mine: i1 = icmp.eq result, turn|branch mine, go, poll
        go:|next: i32 = add result, 1|store.global.4.volatile shared, next";
    assert_eq!(run(6, body), Ok(vec![5, 4, 3, 2, 1, 0]));
}

/// The first warp runs one piece of code and the others another. Each leaves `a` or `b`.
fn by_warp(first: &str, others: &str) -> String {
    diverging(first, others).replace("trunc id", "icmp.ult id, 4:i32")
}

#[test]
fn a_consumer_waits_for_the_arrival_of_its_producer() {
    let consume =
        |count| format!("barrier_sync.aligned 3:i32, {count}:i32|a: i32 = load.global.4 shared");
    let produce = "store.global.4 shared, 7:i32|barrier_arrive.aligned 3:i32, 8:i32|b: i32 = abs 1";
    // The second warp has one lane, and counts as four.
    assert_eq!(run(5, &by_warp(&consume(8), produce)), Ok(vec![7, 7, 7, 7, 1]));
    assert_eq!(run(5, &by_warp(&consume(0), produce)), Ok(vec![7, 7, 7, 7, 1]));
    assert_eq!(run(4, &by_warp(&consume(8), produce)), Err(Error::Deadlock));
    assert_eq!(run(4, &by_warp(&consume(0), produce)), Ok(vec![0; 4]));
    assert!(matches!(run(5, &by_warp(&consume(12), produce)), Err(Error::BadBarrier { .. })));
    assert!(matches!(run(4, &by_warp(&consume(3), produce)), Err(Error::BadBarrier { .. })));
}

#[test]
fn only_unaligned_barriers_gather_a_warp_from_different_places() {
    let arms = |barrier: &str| {
        let odd = format!("store.global.4 shared, 9:i32|{barrier} 1:i32, 0:i32|a: i32 = abs 1");
        diverging(&odd, &format!("{barrier} 1:i32, 0:i32|b: i32 = load.global.4 shared"))
    };
    assert_eq!(run(3, &arms("barrier_sync")), Ok(vec![9, 1, 9]));
    assert_eq!(run(3, &arms("barrier_sync.aligned")), Err(Error::DivergentBarrier));
}

#[test]
fn the_host_calls_of_a_group_function_are_answered() {
    let call = |name| run(1, &format!("yield|call_host @{name} out|result: i32 = abs 1"));
    assert_eq!(call(heddle_ir::abi::HOST_YIELD), Ok(vec![1]));
    assert_eq!(call(heddle_ir::abi::HOST_STACK_OVERFLOW), Err(Error::StackOverflow));
}

#[test]
fn broken_promises_are_errors() {
    let barriers = diverging("barrier|a: i32 = abs id", "barrier|b: i32 = abs id");
    assert_eq!(run(2, &barriers), Err(Error::DivergentBarrier));
    let load_at =
        |offset| run(1, &format!("p: ptr = offset.1 out, {offset}|result: i32 = load.global.4 p"));
    assert!(matches!(load_at(256), Err(Error::OutOfBounds { size: 4, .. })));
    assert!(matches!(load_at(2), Err(Error::Misaligned { align: 4, .. })));
    assert_eq!(run(1, "jump spin|spin:|jump spin|after(result: i32):"), Err(Error::TooManySteps));
}

#[test]
fn a_pedant_refuses_races() {
    let neighbours = |between: &str, size| {
        let body = format!(
            "; pedantic|p: ptr = offset.4 shared, wide|store.global.4 p, id|{between}
            q: ptr = offset.4 p, 1|result: i32 = load.global.4 q"
        );
        run(size, &body)
    };
    assert!(matches!(neighbours("", 4), Err(Error::Race(_))));
    assert_eq!(neighbours("warp.sync.converged -1", 4), Ok(vec![1, 2, 3, 0]));
    assert!(matches!(neighbours("warp.sync.converged -1", 5), Err(Error::Race(_))));
    assert_eq!(neighbours("barrier", 5), Ok(vec![1, 2, 3, 4, 0]));
}
