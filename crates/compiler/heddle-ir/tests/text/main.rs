//! The text form and the verifier.

use heddle_ir::{Function, Module, verify, verify_function};

const EVERYTHING: &str = include_str!("everything.ir");

#[test]
fn a_module_survives_the_round_trip() {
    let module: Module = EVERYTHING.parse().unwrap();
    verify(&module).unwrap();
    assert_eq!(module.to_string(), EVERYTHING);
    assert!(!format!("{module:#}").contains(" at "));

    let as_saved_on_windows = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    assert_eq!(as_saved_on_windows.parse::<Module>().unwrap().to_string(), EVERYTHING);
}

#[test]
fn printing_renumbers_and_drops_garbage() {
    let function: Function = "function @f(x: i8) -> i8 {
        start:
            jump middle
        end:
            return y
        unreachable:
            stop
        middle:
            y: i8 = add x, 255 ; wraps
            jump end
        }"
    .parse()
    .unwrap();
    let lines = "function @f(v0: i8) -> i8 {|b0:|    jump b1|b1:|    v1: i8 = add v0, -1|    \
        jump b2|b2:|    return v1|}|";
    assert_eq!(function.to_string(), lines.replace('|', "\n"));
}

/// A function whose body starts on line 3, with `|` between lines.
fn with_body(body: &str) -> String {
    format!("function @f(x: i32, p: ptr) {{\nb0:\n{}\n}}", body.replace('|', "\n"))
}

#[test]
fn parse_errors_name_the_line() {
    for (body, message) in [
        ("y: i32 = frob x", "line 3: expected an operation or a terminator, found `frob`"),
        ("barrier|y: i32 = add x, z|return", "line 4: `z` is not defined"),
        ("x: i32 = add x, 1|return", "line 3: `x` is defined twice"),
        ("y: i8 = add 1, 256", "line 3: `256` is not of type i8"),
        ("store.global.4 p, 1", "line 3: this constant needs a type, as in `1:i32`"),
        ("barrier|b1:|return", "line 4: the block before this one has no terminator"),
        ("jump b9", "line 3: `b9` is not defined"),
        ("call @g", "line 3: `@g` is not declared"),
    ] {
        assert_eq!(with_body(body).parse::<Module>().unwrap_err().to_string(), message);
    }
}

#[test]
fn the_verifier_finds_faults() {
    for (body, message) in [
        ("y: i64 = add x, 1|return", "wrong operands or result (given i32, i64)"),
        ("y: i32 = add x|return", "wrong operands or result"),
        ("y: i32 = fadd x, x|return", "wrong operands or result"),
        ("y: i16 = zext x|return", "wrong operands or result"),
        ("y: f32x4 = load.global.4 p, true:i1x8|return", "wrong operands or result"),
        ("y: i32 = load.global.3 p|return", "alignment"),
        ("y: ptr = addr.slot0|return", "no such slot"),
        ("y: i32 = add y, 1|return", "v2 does not dominate its use"),
        (
            "branch true, a, b|a:|y: i32 = abs x|jump b|b:|z: i32 = abs y|return",
            "v2 does not dominate its use, at `v3: i32 = abs v2` in b2",
        ),
        ("jump b(y)|a:|y: i32 = abs x|stop|b(z: i32):|return", "in no reachable block"),
        ("jump b(p)|b(z: i32):|return", "does not fit its target"),
        ("jump b0(x, p)", "leads to the entry"),
        ("branch x, b, b|b:|return", "not an i1"),
        ("return x", "wrong type"),
    ] {
        let error = verify_function(&with_body(body).parse().unwrap()).unwrap_err();
        assert!(error.message.contains(message), "{body}: {error}");
    }
    assert!(verify(&with_body("call @f p, x|return").parse().unwrap()).is_err());
}
