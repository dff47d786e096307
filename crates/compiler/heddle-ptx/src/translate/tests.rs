//! `asm` statements.

use crate::*;

fn translate(text: &str) -> Result<String> {
    let inputs = &["i32", "ptr"].map(|ty| Input { ty, integer: None });
    translate_asm(&Asm {
        symbol: "f",
        text,
        constraints: "=r,r,l",
        is_volatile: true,
        result: "i32",
        inputs,
        lasting: &LastingRegisters::of([text]),
    })
}

#[test]
fn each_refusal_names_its_cause() {
    let refusal = |text| translate(text).unwrap_err();
    assert_eq!(refusal("wgmma.fence.sync;"), Error::Instruction("wgmma.fence.sync".into()));
    assert_eq!(refusal("add.odd.s32 $0, $1, 1;"), Error::Instruction("add.odd.s32".into()));
    assert_eq!(refusal("add.s32 $0, $1;"), Error::Operands("add.s32".into()));
    assert_eq!(refusal("add.b128 $0, $1, 1;"), Error::Instruction("add.b128".into()));
    assert_eq!(refusal("bar.arrive 1;"), Error::Operands("bar.arrive".into()));
    assert_eq!(refusal("mov.u32 $0, %clusterid.x;"), Error::Name("%clusterid.x".into()));
    assert_eq!(refusal("{ .reg .b32 t; } mov.b32 $0, t;"), Error::Name("t".into()));
    assert_eq!(refusal("{ L: } bra L;"), Error::Name("L".into()));
    assert_eq!(refusal("mov.u32 $0, 1 / 0;"), Error::Syntax("/".into()));
    assert_eq!(refusal("add.s32 $0 $1;"), Error::Syntax("$1".into()));
}

#[test]
fn a_modifier_that_does_not_belong_is_refused() {
    for text in [
        "ld.global.L2::odd.u32 $0, [$2];",
        "ld.global.shared.u32 $0, [$2];",
        "ld.wb.u32 $0, [$2];",
        "st.nc.u32 [$2], $1;",
        "add.approx.f32 $0, $1, $1;",
        "add.rn.rz.f32 $0, $1, $1;",
        "add.rz.f16x2 $0, $1, $1;",
        "min.rz.f32 $0, $1, $1;",
        "sqrt.sat.f32 $0, $1;",
        "add.s32.s32 $0, $1, 1;",
        "mul.lo.cc.u32 $0, $1, 1;",
        "cvt.rn.u32.u16 $0, $1;",
        "setp.equ.s32 _, $1, 1;",
        "mbarrier.arrive.expect_tx.b64 _, [$2], 1;",
    ] {
        let name = text.split(' ').next().unwrap();
        assert_eq!(translate(text), Err(Error::Instruction(name.into())));
    }
}

#[test]
fn guarded_arithmetic_has_no_branch() {
    let scan = "{ .reg .pred p; shfl.sync.up.b32 $0|p, $1, 1, 0, -1; @p add.s32 $0, $0, $1; }";
    assert!(!translate(scan).unwrap().contains("br i1"));
}

#[test]
fn no_damaged_text_panics() {
    let text = "{ .reg .pred p<2>; L: setp.lt.and.s32 p0|p1, $1, -0x1f, !p1; /* a */ \
        @!p0 bra L; ld.global.v2.u16 {$0, _}, [$2+-4]; cvt.rni.sat.u8.f32 $0, 0f3F800000; // b\n \
        shfl.sync.up.b32 $0|p0, $1, 1, 0, -1; mov.b32 $0, {$1, $1}; \
        vadd4.u32.s32.u32.sat $0.b20, $1.b7610, $1, $1; \
        vmad.s32.s32.u32 $0, -$1.h1, $1, (1<<3); \
        cp.async.ca.shared.global [$1], [$2], 8, $1; \
        fma.rn.relu.bf16x2 $0, $1, $1, $1; }";
    assert!(translate(text).is_ok());
    let changes = ["", ".", ",", "{", "}", "[", "$9", "é", "0", "64", "<99999999999>"];
    for at in 0..text.len() {
        _ = translate(&text[..at]);
        for change in changes {
            _ = translate(&format!("{}{change}{}", &text[..at], &text[at + 1..]));
        }
    }
}
