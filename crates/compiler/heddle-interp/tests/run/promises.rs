//! What comes of a flag whose promise is broken.

use heddle_interp::Error;

use crate::run;

#[test]
fn a_broken_promise_about_a_result_gives_junk() {
    for (ty, op, flag, kept, broken) in [
        ("ptr", "offset.4", "inbounds", "out, 64", "out, 65"),
        ("ptr", "offset.4", "inbounds", "shared, -32", "shared, -33"),
        ("i64", "sext", "far_from_wrap", "2130706431:i32", "2147483000:i32"),
        ("i64", "sext", "far_from_wrap", "-2130706431:i32", "-2147483000:i32"),
        ("i32", "sub", "nuw", "3, 3", "3, 4"),
        ("f32", "fmin", "nnan", "1.0, 0x7f800000", "1.0, 0x7fc00000"),
        ("f32", "fdiv", "ninf", "1.0, 2.0", "1.0, 0.0"),
    ] {
        let equals = if ty == "f32" { "fcmp.oeq" } else { "icmp.eq" };
        let is_as_without_flag = |operands| {
            let both = format!("x: {ty} = {op} {flag} {operands}|y: {ty} = {op} {operands}");
            run(1, &format!("{both}|is: i1 = {equals} x, y|result: i32 = zext is"))
        };
        assert_eq!(is_as_without_flag(kept), Ok(vec![1]), "{flag} {kept}");
        assert_eq!(is_as_without_flag(broken), Ok(vec![0]), "{flag} {broken}");
    }
}

#[test]
fn a_stray_access_names_the_promise_that_was_broken() {
    let body = "p: ptr = offset.4 inbounds out, -1|q: ptr = offset.4 p, 1
        result: i32 = load.global.4 q";
    let message = run(1, body).unwrap_err().to_string();
    assert!(message.contains("out of bounds") && message.contains("IN_BOUNDS"), "{message}");
}

#[test]
fn what_a_noalias_parameter_writes_is_reached_no_other_way() {
    let read = |index| {
        run(1, &format!("; noalias|p: ptr = offset.4 same, {index}|result: i32 = load.global.4 p"))
    };
    assert_eq!(read(1), Ok(vec![0]));
    assert!(matches!(read(0), Err(Error::Aliased(_))));
    assert_eq!(run(1, "result: i32 = load.global.4 same"), Ok(vec![0]));
}

#[test]
fn an_isolated_call_learns_nothing_from_others() {
    let counted = "call @count isolated shared|barrier|result: i32 = load.global.4 shared";
    assert_eq!(run(2, counted), Ok(vec![2, 2]));
    let awaited = "store.global.4 shared, 1:i32|result: i32 = call @await isolated shared";
    assert!(matches!(run(1, awaited), Err(Error::NotIsolated(_))));
}
