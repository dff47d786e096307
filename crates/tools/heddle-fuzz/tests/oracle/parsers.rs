//! Feeds damaged input to every parser that Heddle has of its own. None may panic.
//!
//! `HEDDLE_FUZZ_INPUTS` sets how many inputs each gets.

use std::panic::{RefUnwindSafe, catch_unwind};

use fastrand::Rng;
use heddle_compiler::{Language, Options, Settings, Stage, Unit, UnitKind};
use heddle_ir::Module;

const AWKWARD: [&str; 16] = [
    "0",
    "-1",
    "4294967295",
    "18446744073709551616",
    "0x",
    "é",
    "\0",
    "\n",
    "\"",
    "\\",
    "$9",
    "{",
    "[",
    ".",
    ",",
    " ",
];

/// Replaces a few short pieces of a sample with nothing, with awkward text, or with pieces of
/// another sample.
fn damage(rng: &mut Rng, samples: &[&[u8]]) -> Vec<u8> {
    let piece = |rng: &mut Rng, of: &[u8]| {
        let start = rng.usize(..=of.len());
        start..of.len().min(start + rng.usize(..8))
    };
    let mut input = samples[rng.usize(..samples.len())].to_vec();
    for _ in 0..rng.u32(1..3) {
        let (other, byte) = (samples[rng.usize(..samples.len())], [rng.u8(..)]);
        let replacement = match rng.u32(..4) {
            0 => &[],
            1 => &byte[..],
            2 => AWKWARD[rng.usize(..AWKWARD.len())].as_bytes(),
            _ => &other[piece(rng, other)],
        };
        input.splice(piece(rng, &input), replacement.iter().copied());
    }
    input
}

/// `accepts` checks what it can of an input, and tells whether the parser took it.
fn fuzz(samples: &[impl AsRef<[u8]>], accepts: impl Fn(&[u8]) -> bool + RefUnwindSafe) {
    let samples: Vec<&[u8]> = samples.iter().map(AsRef::as_ref).collect();
    for sample in &samples {
        assert!(accepts(sample), "{}", String::from_utf8_lossy(sample));
    }
    let count = std::env::var("HEDDLE_FUZZ_INPUTS").map_or(1500, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let refused = (0..count).map(|_| damage(&mut rng, &samples)).filter(|input| {
        let outcome = catch_unwind(|| accepts(input));
        !outcome.unwrap_or_else(|_| panic!("on this input: {:?}", String::from_utf8_lossy(input)))
    });
    assert!((1..count).contains(&refused.count()));
}

#[test]
fn ir_text() {
    fuzz(&[include_str!("../../../../compiler/heddle-ir/tests/text/everything.ir")], |input| {
        let Ok(module) = String::from_utf8_lossy(input).parse::<Module>() else { return false };
        let text = module.to_string();
        if heddle_ir::verify(&module).is_ok() {
            assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
        }
        true
    });
}

#[test]
fn binary_containers() {
    let (language, kind) = (Language::Cuda, UnitKind::Executable);
    let unit = Unit { language, kind, settings: Settings::default(), bitcode: vec![7; 40] };
    fuzz(&[unit.to_bytes()], |input| {
        Unit::from_bytes(input)
            .inspect(|read| assert_eq!(*read, unit, "damage went unseen"))
            .is_ok()
    });
}

#[test]
fn build_options() {
    let samples = [
        "-D N=4 -DNAME=\"a b\" -I \"my folder\" -cl-std=CL2.0 -w",
        "-cl-fast-relaxed-math -cl-opt-disable -g -Werror -cl-kernel-arg-info",
    ];
    fuzz(&samples, |input| {
        let parse = |stage| Options::parse(&String::from_utf8_lossy(input), stage).is_ok();
        [Stage::Build, Stage::Compile, Stage::Link].map(parse).contains(&true)
    });
}

#[test]
fn inline_ptx() {
    let samples = [
        "mad.lo.s32 $0, $1, 0x10, -3;",
        "{ .reg .pred p; setp.lt.u32 p, $1, 4; @!p bra done; selp.b32 $0, 1, %laneid, p; done: }",
        "ld.global.u32 $0, [$2+4]; st.volatile.global.v2.u32 [$2], {$1, $1};",
        "{ .reg .f32 t; cvt.rn.f32.u32 t, $1; add.f32 t, t, 0f3F800000; cvt.rzi.s32.f32 $0, t; }",
        "shfl.sync.down.b32 $0, $1, 1, 31, 0xffffffff; // comment",
        "add.cc.u32 $0, $1, $1; addc.u32 $0, $0, 0; bfe.u32 $0, $0, 3, 9; lop3.b32 $0, $0, $1, 5, 0xe8;",
        ".reg .v2 .b32 v; mov.v2.b32 v, {$1, (3 << 2)};",
        "vadd4.u32.s32.u32.sat $0.b20, $1, $1.b7610, $1;",
        "fma.rn.relu.bf16x2 $0, $1, $1, $1; set.ltu.ftz.f16x2.f16x2 $0, $0, $1;",
        "cvt.rna.tf32.f32 $0, $0;",
        "cp.async.ca.shared.global [$1], [$2], 8, $1; mbarrier.arrive.shared.b64 $0, [$1];",
    ];
    fuzz(&samples, |input| {
        let text = &String::from_utf8_lossy(input);
        let inputs = &["i32", "i64"].map(|ty| heddle_ptx::Input { ty, integer: None });
        let asm = heddle_ptx::Asm {
            symbol: "f",
            text,
            constraints: "=r,r,l",
            result: "i32",
            inputs,
            is_volatile: true,
            lasting: &heddle_ptx::LastingRegisters::of([text]),
        };
        let Ok(translation) = heddle_ptx::translate_asm(&asm) else { return false };
        // Whatever it accepts must be something that LLVM reads.
        heddle_llvm::Context::new().parse_text(&translation).map(drop).unwrap();
        true
    });
}
