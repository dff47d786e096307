//! Text tests of the uniformity analysis. A line that ends in `=> SHAPE` states the shape of its
//! value in a box of 64 by 4; `varying by N` also names the line that is to blame.

use std::fmt::Write;

use heddle_ir::{Function, Value};

use super::{Analyzed, Scope};
use crate::passes::normalize;

const PRELUDE: &str = "function @k(p: ptr, n: i32) {
    entry:
    x64: i64 = position.0.64
    y64: i64 = position.1.4
    x: i32 = trunc x64
    y: i32 = trunc y64";

/// Lines count from one, and labels count too.
fn check(body: &str) {
    let (mut text, mut expected) = (PRELUDE.to_string(), Vec::new());
    for (number, line) in (1..).zip(body.trim().lines()) {
        let (code, shape) = line.split_once("=>").unwrap_or((line, ""));
        let place = if code.contains(" = ") { format!("at 0:{number}:1") } else { String::new() };
        write!(text, "\n{code} {place}").unwrap();
        if let Some((name, _)) = code.split_once(':').filter(|_| !shape.is_empty()) {
            write!(text, "\ncall_host @keep isolated {name}").unwrap();
            expected.push((number, shape.trim()));
        }
    }
    let mut function: Function = format!("{text}\n}}").parse().unwrap();
    normalize(&mut function);
    let code = Analyzed::new(&function, Scope::group([64, 4, 1]));
    let line_of = |value: Value| function[value].location.map_or(0, |location| location.line);
    assert!(!expected.is_empty());
    for (number, expected) in expected {
        let value = code.insts().find(|&value| line_of(value) == number).unwrap();
        let mut found = code.shape(value).to_string();
        if expected.contains(" by ") {
            write!(found, " by {}", code.uniformity.cause(value).map_or(0, line_of)).unwrap();
        }
        assert_eq!(found, expected, "line {number} of\n{function:#}");
    }
}

#[test]
fn arithmetic_on_ids_is_affine() {
    check(
        "a: i32 = mul x, 3          => affine(3, 0, 0)
         b: i32 = sub y, a          => affine(-3, 1, 0)
         row: i32 = mul y, n        => affine(0, ?, 0)
         sum: i32 = add row, x      => affine(1, ?, 0)
         zero: i32 = sub x, x       => uniform
         square: i32 = mul x, x     => varying by 6
         more: i32 = add square, 1  => varying by 6
         return",
    );
}

#[test]
fn an_extension_keeps_a_stride_only_where_nothing_wraps() {
    check(
        "small: i64 = zext x                    => affine(1, 0, 0)
         sum: i32 = add x, n
         unknown: i64 = sext sum                => varying by 3
         index: i64 = sext far_from_wrap sum    => affine(1, 0, 0)
         promised: i32 = add nsw x, n
         inactive_lanes_may_wrap: i64 = sext promised => varying
         shifted: i32 = add x, 250
         byte: i8 = trunc shifted               => affine(1, 0, 0)
         wrapped: i32 = zext byte               => varying
         return",
    );
}

#[test]
fn loads_follow_their_address_and_atomics_vary() {
    check(
        "same: i32 = load.global.4 p            => uniform
         row: ptr = offset.4 p, y64
         per_row: i32 = load.global.4 row       => affine(0, ?, 0)
         own: ptr = offset.4 p, x64
         per_item: i32 = load.global.4 own      => varying by 5
         polled: i32 = load.global.4.volatile p => varying
         return",
    );
}

#[test]
fn a_load_varies_from_an_observation_to_the_next_barrier() {
    check(
        "unused: i32 = atomic.add.global.4.relaxed p, 1
         before: i32 = load.global.4 p          => uniform
         lock: i32 = cmpxchg.global.4.acquire p, 0, 1 => varying
         held: i32 = load.global.4 p            => varying by 4
         fixed: i32 = load.constant.4 p         => uniform
         barrier
         after: i32 = load.global.4 p           => uniform
         jump head
         head:
         again: i32 = load.global.4 p           => varying by 10
         fence.acq_rel
         more: i1 = icmp.slt n, 5:i32
         branch more, head, done
         done:
         return",
    );
}

#[test]
fn what_the_analysis_has_not_seen_varies() {
    let function: Function = format!("{PRELUDE}\nreturn\n}}").parse().unwrap();
    let mut edited = function.clone();
    let block = edited.add_block();
    let value = edited.add_param(block, heddle_ir::Type::I32);
    let code = Analyzed::new(&function, Scope::group([64, 4, 1]));
    assert_eq!(code.shape(value).to_string(), "varying");
    assert_ne!(code.uniformity.lanes(block), super::Lanes::ALL);
}

#[test]
#[cfg(debug_assertions)]
fn only_a_normalized_function_is_analyzed() {
    let faults = [
        ("head:\nbranch c, head, done\ndone:\nreturn", "without one latch"),
        ("head:\nbranch c, a, b\na:\njump b\nb:\njump a", "several entries"),
        (
            "head:\nbranch c, a, done\na:\nbranch c, b, done\nb:\njump a\ndone:\nreturn",
            "other edges",
        ),
        (
            "head:\nv: i32 = load.global.4 p\nbranch c, a, done\na:\njump head\ndone:\nstore.global.4 p, v\nreturn",
            "through no parameter",
        ),
    ];
    for (body, expected) in faults {
        let text = format!("{PRELUDE}\nc: i1 = trunc n\njump head\n{body}\n}}");
        let mut function: Function = text.parse().unwrap();
        let refusal = std::panic::catch_unwind(|| drop(super::Structure::new(&function)));
        assert!(refusal.unwrap_err().downcast_ref::<String>().unwrap().contains(expected));
        normalize(&mut function);
        super::Structure::new(&function);
    }
}

#[test]
fn a_join_varies_only_after_a_divergent_branch() {
    check(
        "all: i1 = icmp.slt n, 5:i32
         branch all, first(1:i32), first(2:i32)
         first(a: i32):
         b: i32 = add a, 0                      => uniform
         some: i1 = icmp.slt x, n
         branch some, inside, last(7:i32)
         inside:
         branch all, inner(x), other
         other:
         moved: i32 = add x, n
         jump inner(moved)
         inner(c: i32):
         d: i32 = add c, 0                      => affine(1, 0, 0)
         jump last(8:i32)
         last(e: i32):
         f: i32 = add e, 0                      => varying by 5
         return",
    );
}

#[test]
fn a_counter_is_uniform_in_a_divergent_loop_but_not_after_it() {
    check(
        "jump head(0:i32)
         head(i: i32):
         next: i32 = add i, 1                   => uniform
         more: i1 = icmp.slt next, x
         branch more, head(next), after
         after:
         trips: i32 = add next, 0               => varying by 4
         return",
    );
}

#[test]
fn a_uniform_exit_under_a_divergent_branch_is_divergent() {
    check(
        "jump head(0:i32)
         head(i: i32):
         asks: i1 = icmp.eq i, x
         branch asks, test, latch
         test:
         done: i1 = icmp.sgt i, n               => uniform
         branch done, after, latch
         latch:
         next: i32 = add i, 1                   => uniform
         jump head(next)
         after:
         trips: i32 = add i, 0                  => varying by 3
         return",
    );
}

#[test]
fn steps_that_differ_between_back_edges_vary() {
    check(
        "jump head(0:i32)
         head(i: i32):
         seen: i32 = add i, 0                   => varying
         more: i1 = icmp.slt i, n
         branch more, body, after
         body:
         one: i32 = add i, 1
         two: i32 = add i, 2
         low: i1 = icmp.slt x, 9:i32
         branch low, head(one), head(two)
         after:
         return",
    );
}
