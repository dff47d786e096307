//! Each pass, from text to text.

use super::*;
use crate::syntax::{parse_fragment, parse_module};

/// Compares the module after `pass` with `wanted`, whatever the spaces.
#[track_caller]
fn check(pass: impl FnOnce(&mut Module), text: &str, wanted: &str) {
    let mut module = parse_module(&format!(".version 8.0 .target sm_80 {text}")).unwrap();
    module.functions.iter_mut().for_each(|function| resolve_names(function, None).unwrap());
    pass(&mut module);
    assert_eq!(words(&module.to_string()), words(wanted));
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn resolve_names_gives_each_scope_its_own() {
    check(
        |_| (),
        ".entry k() {
            .reg .b32 %r<100>, %r1<3>, unused;
            { .reg .b64 %r5; bra L; L: mov.b64 %r5, outside; }
            L: add.u32 %r5, %r05, %r100;
        }",
        ".entry k() {
            .reg .b64 %r5#1; .reg .b32 %r5;
            bra L#1; L#1: mov.b64 %r5#1, outside;
            L: add.u32 %r5, %r05, %r100;
        }",
    );
}

#[test]
fn resolve_names_lets_open_scopes_of_a_fragment_last() {
    let body = "{ .reg .b32 a; mov.b32 a, 1; } } { .reg .b32 a; mov.b32 a, $0;";
    let module = lower_fragment("f", parse_fragment(body).unwrap(), &Declarations::default());
    let wanted = ".func () f() { .reg .b32 a#1; .lasting .b32 a; mov.b32 a#1, 1; mov.b32 a, $0; }";
    assert_eq!(words(&module.unwrap().to_string()), wanted);
}

#[test]
fn split_vectors_reaches_signatures_and_calls() {
    check(
        |module| split_vectors(&mut module.functions[0]),
        ".func f(.reg .v2 .b32 v) {
            .reg .v2 .b32 w; mov.v2.b32 w, v; call f, (w); neg.s32 w.g, v.x;
        }",
        ".func () f(.reg .b32 v.x, .reg .b32 v.y) {
            .reg .b32 w.x; .reg .b32 w.y;
            mov.v2.b32 {w.x, w.y}, {v.x, v.y}; call f, (w.x, w.y); neg.s32 w.y, v.x;
        }",
    );
}

#[test]
fn type_registers_finds_floats_and_keeps_their_bits() {
    check(
        |module| type_registers(&mut module.functions[0]),
        ".entry k() {
            .reg .b32 sum, term, bits; .reg .b64 p;
            mov.b32 sum, 1; ld.b32 term, [p]; add.f32 sum, sum, term;
            ld.b32 bits, [p]; neg.f32 bits, bits; not.b32 bits, bits;
        }",
        ".entry k() {
            .reg .f32 sum; .reg .f32 term; .reg .b64 p; .reg .b32 bits;
            mov.f32 sum, 0f00000001; ld.f32 term, [p]; add.f32 sum, sum, term;
            ld.b32 bits, [p]; neg.f32 bits, bits; not.b32 bits, bits;
        }",
    );
}

#[test]
fn hoist_variables_takes_only_what_outlives_a_call() {
    check(
        hoist_variables,
        ".entry k() {
            .global .b8 x[2] = {7}; .global .b64 p = x; .local .b64 own;
            st.local.b64 [own], p;
        }",
        ".global .b8 k.x[2] 0: [7]; .global .b64 k.p 0: k.x+0;
        .entry k() { .local .b64 own; st.local.b64 [own], k.p; }",
    );
}
