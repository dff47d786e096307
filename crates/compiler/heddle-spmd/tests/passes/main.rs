//! Text tests of the passes: one `.ir` file for each, with cases that start at `;; NAME`.
//!
//! A case holds a function `@k(in: ptr, out: ptr)`, and comment lines that say what to check:
//!
//! - `; launch 64,2 in 32,1` gives the global and local sizes, and `; cuda` 32-wide warps;
//! - `; image known` or `; image unknown` adds a parameter, for an image that lies in `in`;
//! - `; contiguous` asks for a load of a whole vector of `i32`s from one address;
//! - `; after PASS` chooses the text that the following lines read, as compiled for AVX-512, or for
//!   what a line such as `; target avx2-amd` names;
//! - `; + TEXT` must come next in that text, `; - TEXT` nowhere, `; 3x TEXT` that often.
//!
//! Every case must also verify after each pass, and write the same memory as the interpreter does
//! for the original, at each of several widths.

mod execute;

use std::collections::HashMap;

use heddle_ir::abi::Grid;
use heddle_ir::{Module, Op, Space, Type, verify_function};
use heddle_spmd::{Target, compile, plan, traits};

const WIDE: Target = Target::AVX512_INTEL;
const OTHER_TARGETS: [Target; 3] =
    [Target { tune: false, ..WIDE }, Target::SSE2_INTEL, Target::SCALAR];

fn grid(directive: &str) -> Grid {
    let sizes = |list: &str| {
        let mut sizes = list.split(',').map(|size| size.parse().unwrap());
        [(); 3].map(|()| sizes.next().unwrap_or(1))
    };
    let (global, local) = directive.split_once(" in ").unwrap();
    Grid {
        dimensions: 3,
        global_size: sizes(global),
        local_size: sizes(local),
        global_offset: [0; 3],
    }
}

fn run_case(name: &str, text: &str) {
    let directives: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("; ")).collect();
    let warp = if directives.contains(&"cuda") { "32 cuda" } else { "16" };
    let image = directives.iter().find_map(|d| d.strip_prefix("image "));
    let third = if image.is_some() { ", scalar 16 8" } else { "" };
    let source = format!("kernel @k(scalar 0 8, scalar 8 8{third}) warp {warp}\n{text}");
    let module: Module = source.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
    let kernel = &module.kernels[0];
    let grid =
        grid(directives.iter().find_map(|d| d.strip_prefix("launch ")).unwrap_or("64 in 32"));
    let mut plan = plan(&traits(&module, kernel), &grid, true, false);
    if image == Some("known") {
        plan.facts.images.learn(0, execute::image(0).kind);
    }
    let expected = execute::work_items(&module, grid);
    assert!(expected.iter().any(|&word| word != 0), "{name} writes nothing");

    let named = directives.iter().find_map(|d| d.strip_prefix("target "));
    let shown = named
        .map_or(WIDE, |name| Target::ALL.into_iter().find(|it| it.to_string() == name).unwrap());
    for target in [shown].into_iter().chain(OTHER_TARGETS) {
        let mut texts = HashMap::new();
        let mut observer = |pass: &str, module: &Module| {
            for function in module.functions.values() {
                verify_function(function)
                    .unwrap_or_else(|error| panic!("{name} after {pass}: {error}"));
            }
            texts.insert(pass.to_string(), format!("{module:#}"));
        };
        let program = compile(&module, kernel, plan.facts, target, Some(&mut observer)).unwrap();
        assert_eq!(
            execute::groups(&program, &module, grid, plan.calls),
            expected,
            "{name}, {target:?}"
        );
        if target == shown {
            check_text(name, &directives, &texts);
            let is_wanted = directives.contains(&"contiguous");
            assert!(!is_wanted || loads_a_vector(&program.module), "{name}:\n{:#}", program.module);
        }
    }
}

fn loads_a_vector(module: &Module) -> bool {
    module.functions.values().any(|function| {
        function.insts().into_iter().map(|value| &function[value]).any(|inst| {
            matches!(inst.op, Op::Load(access) if access.space == Space::Global)
                && inst.ty == Type::I32.with_lanes(16)
                && function[inst.args[0]].ty == Type::PTR
        })
    })
}

fn check_text(name: &str, directives: &[&str], texts: &HashMap<String, String>) {
    let (mut whole, mut rest) = ("", "");
    for directive in directives {
        let holds = match directive.split_once(' ').unwrap_or((directive, "")) {
            ("after", pass) => {
                (whole, rest) = (&texts[pass], &texts[pass]);
                true
            }
            ("+", wanted) => rest.split_once(wanted).map(|(_, after)| rest = after).is_some(),
            ("-", unwanted) => !whole.is_empty() && !whole.contains(unwanted),
            ("launch" | "cuda" | "target" | "image" | "contiguous", _) => true,
            (count, wanted) => {
                Some(whole.matches(wanted).count()) == count.trim_end_matches('x').parse().ok()
            }
        };
        assert!(holds, "{name}: `{directive}` fails in\n{whole}");
    }
}

macro_rules! files {
    ($($pass:ident),* $(,)?) => {
        $(#[test]
        fn $pass() {
            let file = include_str!(concat!(stringify!($pass), ".ir"));
            assert!(file.starts_with(";; "));
            for (name, text) in file.split(";; ").filter_map(|case| case.split_once('\n')) {
                run_case(name, text);
            }
        })*

        #[test]
        fn every_file_is_listed() {
            let listed = [$(concat!(stringify!($pass), ".ir")),*];
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes");
            for entry in std::fs::read_dir(folder).unwrap() {
                let name = entry.unwrap().file_name().into_string().unwrap();
                assert!(!name.ends_with(".ir") || listed.contains(&&*name), "{name}");
            }
        }
    };
}

files! {
    aggregate, align_barriers, budget_waits, carry_values, converge_lanes, copy_branches,
    copy_guarded, count_barriers, count_chunks, expand_images, finish_reads, flatten_calls,
    form_regions, hoist_updates, hold_sums, mark_indices, meet_lanes, normalize,
    pass_implicit_arguments, peel_loops, place_memory, prefetch_ahead, products, simplify,
    specialize, split_inductions, split_records, suspend_waits, unroll_barrier_loops,
    unroll_row_walks, vectorize, vectorize_trips,
}
