//! Whole modules of PTX: what is refused, and what addresses are imported as.

use heddle_compiler::Program;
use heddle_compiler::cuda::{Cause, DeviceCode, Refusal};
use heddle_ir::{Flags, Function, Op, Space};

const HEADER: &str = ".version 8.0\n.target sm_80\n.address_size 64\n";
const SAMPLES: [&str; 3] = [
    include_str!("../../../../tools/heddle-nvcc/tests/cuda/ptx/addresses.ptx"),
    include_str!("../../../../tools/heddle-nvcc/tests/cuda/ptx/calls.ptx"),
    include_str!("../../../../tools/heddle-nvcc/tests/cuda/ptx/variables.ptx"),
];

fn load(text: &str) -> Result<Program, Refusal> {
    DeviceCode::read(text.as_bytes())?.program()
}

/// A kernel whose body starts on line 5, with `p`, `q` and `n` read from its parameters.
fn module(body: &str) -> String {
    format!(
        "{HEADER}.entry k(.param .u64 a, .param .u64 b, .param .u32 c) {{ .reg .b64 p, q, d<4>; \
         .reg .b32 n, r<4>; .reg .pred t; ld.param.u64 p, [a]; ld.param.u64 q, [b]; \
         ld.param.u32 n, [c];\n{body}\n}}\n"
    )
}

fn kernel(program: &Program) -> &Function {
    let module = program.module().unwrap();
    heddle_ir::verify(module).unwrap();
    &module.functions[module.kernels[0].function]
}

#[test]
fn a_refusal_has_a_line_and_a_cause() {
    let nested = "{".repeat(100_000);
    for (body, message) in [
        ("\nwgmma.fence.sync;", ":6: error: Heddle does not support the PTX instruction `wgmma"),
        ("add.s32 n, n\nret;", ":6: error: cannot read the PTX at `ret`"),
        ("/*\n*/ add.s32 n, n;", ":6: error: the operands do not fit"),
        ("mov.b32 n, r4;", ":5: error: Heddle knows no PTX register, variable or label `r4`"),
        ("bra nowhere;", ":5: error: Heddle knows no PTX register, variable or label `nowhere`"),
        ("ld.global.u32 n, [n];", ":5: error: the operands do not fit"),
        ("here:\nhere:", ":6: error: `here` is defined twice"),
        (".tex .u64 old;", ":5: error: Heddle does not support the PTX directive `.tex`"),
        (".global .u8 x[1] = {1, 2};", ":5: error: the declaration of `x` has too many"),
        ("/* never ended", ":5: error: cannot read the PTX at `/* never ended"),
        (".reg .b32 x<99999999999>;", ":5: error: the PTX exceeds Heddle's limit of 16777216"),
        (".global .u64 x[1000000][1000000];", "limit of 68719476736 bytes in a variable"),
        (&nested, ":5: error: the PTX exceeds Heddle's limit of 64 levels of nesting"),
        (&format!("mov.b32 n, {};", "(".repeat(100_000)), "limit of 64 levels of nesting"),
        (&" ".repeat(heddle_ptx::limits::MAX_BYTES), "limit of 67108864 bytes"),
    ] {
        let Refusal { cause, log } = load(&module(body)).unwrap_err();
        assert!(cause == Cause::InvalidPtx && log.contains(message), "{log}");
    }
    let later = load(&module("").replace("8.0", "10.1")).unwrap_err();
    assert_eq!(later.cause, Cause::UnsupportedPtxVersion);
    let narrow = load(&module("").replace("size 64", "size 32")).unwrap_err();
    assert!(narrow.log.contains(":3: error: Heddle does not support the PTX directive"));
    let missing = load(&(module("call absent;") + ".extern .func absent();")).unwrap_err();
    assert!(missing.log.contains(":5:1: error: undefined function 'absent'"), "{missing}");
}

#[test]
fn line_ends_marks_and_accents_change_nothing() {
    let plain = module("st.global.u32 [p], n; // cafe");
    let fancy = format!("\u{feff}{}", plain.replace('\n', "\r\n").replace("cafe", "café"));
    let [plain, fancy] =
        [plain, fancy].map(|text| load(&text).unwrap().module().unwrap().to_string());
    assert_eq!(plain, fancy);
}

#[test]
fn an_access_stands_at_the_line_of_its_source() {
    let body = ".loc 2 17 4, function_name $name+1, inlined_at 1 3 1\nst.global.u32 [p], n;";
    let end = ".file 2 \"/my caf\\303\\251\" \"add.py\", 0, 0\n\
        .section .debug_str { $name: .b8 95, 0\n.b32 .debug_abbrev+4 }";
    let program = load(&(module(body) + end)).unwrap();
    let function = kernel(&program);
    let store = function.insts().into_iter().find(|&it| matches!(function[it].op, Op::Store(_)));
    let at = function[store.unwrap()].location.unwrap();
    let file = &program.module().unwrap().files[at.file];
    assert_eq!((&**file, at.line, at.column), ("/my café/add.py", 17, 4));
}

#[test]
fn a_reference_is_a_variable_that_holds_a_handle() {
    let body = "tex.1d.v4.u32.s32 {r0, r1, r2, r3}, [image, {n}]; st.u32 [p], r0;";
    let program = load(&(module(body) + ".global .texref image;")).unwrap();
    assert_eq!((&*program.variables()[0].name, program.variables()[0].size), ("image", 8));
    assert_eq!(program.kernels()[0].image_sources.len(), 1);
}

/// The scale of each offset, with `!` if it is in bounds, and then the space of each store.
fn addresses(body: &str) -> String {
    let program = load(&module(body)).unwrap();
    let function = kernel(&program);
    let describe = |inst: &heddle_ir::Inst| match inst.op {
        Op::Offset(scale) if inst.flags.contains(Flags::IN_BOUNDS) => Some(format!("{scale}!")),
        Op::Offset(scale) => Some(scale.to_string()),
        Op::Store(access) if access.space == Space::Local => Some("shared".into()),
        Op::Store(access) => Some(format!("{:?}", access.space).to_lowercase()),
        _ => None,
    };
    Vec::from_iter(function.insts().into_iter().filter_map(|it| describe(&function[it]))).join(" ")
}

#[test]
fn only_a_lone_index_is_in_bounds() {
    assert_eq!(addresses("mad.wide.s32 p, n, 4, p; st.u32 [p+8], n;"), "4! 1 global");
    let two =
        "mul.wide.s32 d0, n, 4; add.u64 p, d0, p; mad.wide.u32 p, %tid.x, 8, p; st.u32 [p], n;";
    assert_eq!(addresses(two), "4 8 global");
    assert_eq!(addresses("mad.wide.u32 p, n, 4, p; st.u32 [p+-0x10000000], n;"), "4 1 global");
}

#[test]
fn of_two_parameters_only_cvta_tells_the_pointer() {
    assert_eq!(addresses("add.u64 p, q, p; st.u8 [p], n;"), "generic");
    assert_eq!(addresses("cvta.to.global.u64 p, p; add.u64 p, q, p; st.u8 [p], n;"), "1 global");
}

#[test]
fn an_address_stays_a_pointer_round_a_loop() {
    let body = "next: st.u32 [p], n; add.u64 p, p, 4; setp.ne.u64 t, p, q; @t bra next;";
    assert_eq!(addresses(body), "global 1");
}

#[test]
fn shared_addresses_find_their_variable_from_32_bits() {
    let body = ".shared .b32 x[64], y[64]; st.shared.u32 [y], n; \
        mov.b32 r0, x; mad.lo.u32 r0, n, 4, r0; st.shared.u32 [r0], n;";
    assert_eq!(addresses(body), "shared 1! shared");
}

#[test]
fn a_shared_address_from_the_last_trip_is_not_that_of_this_trip() {
    let body = ".shared .b32 x[64]; mov.b64 d0, x; mov.b64 d1, 0; \
        next: cvta.shared.u64 d2, d0; st.volatile.shared.u32 [d2], n; \
        setp.ne.u64 t, d1, 0; @t st.volatile.shared.u32 [d1], n; \
        mov.b64 d1, d2; add.u64 d0, d0, 4; sub.s32 n, n, 1; setp.ne.s32 t, n, 0; @t bra next;";
    let program = load(&module(body)).unwrap();
    let function = kernel(&program);
    let stores = function.insts().into_iter().filter(|&it| matches!(function[it].op, Op::Store(_)));
    let pointers = Vec::from_iter(stores.map(|it| function[it].args[0]));
    assert!(matches!(pointers[..], [this, last] if this != last), "{pointers:?}");
}

#[test]
fn an_address_that_starts_from_itself_is_traced_to_an_end() {
    let body = "mov.b64 d0, 0; next: cvta.shared.u64 d0, d0; st.volatile.u64 [p], d0; \
        add.u64 d0, d0, 4; sub.s32 n, n, 1; setp.ne.s32 t, n, 0; @t bra next;";
    assert_eq!(addresses(body).matches("global").count(), 1);
}

#[test]
fn only_a_whole_address_out_of_sight_stops_the_tracing_of_parameters() {
    let with = |leak: &str| {
        let access = "cvta.to.global.u64 p, p; mad.wide.s32 p, n, 4, p; st.u32 [p], n;";
        addresses(&format!(".shared .b32 x[64]; {leak} {access}"))
    };
    assert_eq!(with("mov.b32 r0, x; st.u32 [q], r0;"), "global 4! global");
    assert_eq!(with("mov.b64 d0, x; st.u64 [q], d0;"), "global generic");
}

#[test]
fn a_depot_with_constant_places_takes_no_memory() {
    let body = ".local .align 8 .b8 depot[16]; mov.u64 d0, depot; cvta.local.u64 d1, d0; \
        st.u64 [d1+8], p; or.b64 d2, d1, 4; st.u32 [d2], n; \
        ld.local.u64 d3, [d0+8]; ld.local.u32 r0, [d0+4]; st.u32 [d3], r0;";
    assert!(kernel(&load(&module(body)).unwrap()).slots.is_empty());
    assert_eq!(addresses(body), "global");
}

/// The names of the operations that a body becomes, from the one named `first` on.
fn operations(body: &str, first: &str) -> String {
    let program = load(&module(body)).unwrap();
    let function = kernel(&program);
    let names = function.insts().into_iter().map(|value| function[value].op.to_string());
    let names = names.skip_while(|name| name != first).filter(|name| !name.starts_with("bitcast"));
    Vec::from_iter(names).join(" ")
}

#[test]
fn an_optimizers_idioms_become_those_of_the_source() {
    let stored = |body: &str, first| operations(&format!("{body} st.u32 [p], r0;"), first);
    let packed =
        "shl.b32 r0, n, 10; and.b32 r1, %tid.x, 511; or.b32 r0, r0, r1; or.b32 r0, r0, 512;";
    assert_eq!(stored(packed, "and"), "and add add store.global.4");
    assert_eq!(stored(&packed.replace("511", "1023"), "and"), "and add or store.global.4");
    let both = "max.s32 r0, n, %tid.x; setp.lt.s32 t, r0, 9; selp.b32 r0, 3, 5, t;";
    assert_eq!(stored(both, "icmp.slt"), "icmp.slt icmp.slt and select store.global.4");
    let shifted = "shl.b64 d0, q, 32; shr.s64 d0, d0, 30; add.u64 p, p, d0; st.u32 [p], n;";
    assert_eq!(addresses(shifted), "4! global");
}

#[test]
fn a_loop_behind_its_own_test_gets_that_at_its_top() {
    let body = "mov.b32 r0, %tid.x; setp.ge.s32 t, r0, n; @t bra end; \
        next: st.volatile.u32 [p], r0; add.s32 r0, r0, 32; setp.lt.s32 t, r0, n; @t bra next; end:";
    let is_tested_first = |body: &str| operations(body, "icmp.slt").contains("store");
    assert!(is_tested_first(body));
    assert!(!is_tested_first(&body.replace("ge.s32", "ge.u32")));
}

/// Damages the samples at random, with pieces of themselves.
#[test]
fn damaged_modules_are_refused_or_become_valid_code() {
    let mut state = 0x5eed_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let split =
        |text: &'static str| Vec::from_iter(text.split_inclusive([' ', ',', '.', ';', '[']));
    let (samples, mut accepted) = (SAMPLES.map(split), 0);
    let odd =
        ["é", "\"", "/*", "{", "}", "0", "-1 ", "0x7fffffffffffffff", "<9>", "pred ", "b128 "];
    let pieces = [samples.concat(), odd.repeat(20)].concat();
    for round in 0..1500 {
        let mut text = samples[round % samples.len()].clone();
        for _ in 0..=below(2) {
            let (at, piece) = (below(text.len()), pieces[below(pieces.len())]);
            match below(8) {
                0 => text.truncate(at + 1),
                1 => text.insert(at, piece),
                2 => text[at] = "",
                _ => text[at] = piece,
            }
        }
        let text = text.concat();
        if let Ok(llvm) = heddle_ptx::translate_module(&text, "damaged") {
            let context = heddle_llvm::Context::new();
            context.parse_text(&llvm).unwrap_or_else(|error| panic!("{error}\n{text}"));
            accepted += 1;
        }
    }
    assert!(accepted > 50, "{accepted}");
}
