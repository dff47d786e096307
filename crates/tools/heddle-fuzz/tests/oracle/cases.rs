//! Every file in `tests/cases`, in the interpreter and as machine code.

use std::path::Path;
use std::sync::LazyLock;

use heddle_fuzz::{Case, Engine, Knowledge, Setup, Trial, compare};
use heddle_ir::Module;
use heddle_spmd::Target;

pub struct Loaded {
    pub name: String,
    pub case: Case,
    pub module: Module,
    interpreted: Vec<i32>,
}

pub static CASES: LazyLock<Vec<Loaded>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let load = |path: &Path| -> anyhow::Result<Loaded> {
        let (case, module) = Case::open(path)?;
        let interpreted = Trial::new(&case, &module)?.interpret(|_| {})?;
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        Ok(Loaded { name, case, module, interpreted })
    };
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| load(&path).unwrap_or_else(|error| panic!("{path:?}: {error:#}"))).collect()
});

fn check_all(check: impl Fn(&Loaded) -> anyhow::Result<()>) {
    assert!(CASES.len() > 40);
    let failure = |loaded: &Loaded| check(loaded).err().map(|e| format!("{}: {e:#}", loaded.name));
    let failures: Vec<String> = CASES.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_in(setup: Setup) {
    check_all(|Loaded { case, module, interpreted, .. }| {
        let mut verify = |pass: &str, module: &Module| {
            for function in module.functions.values() {
                heddle_ir::verify_function(function).unwrap_or_else(|e| panic!("{pass}: {e}"));
            }
        };
        compare(&Trial::new(case, module)?.run(setup, Some(&mut verify))?, interpreted)
    });
}

#[test]
fn in_the_interpreter() {
    check_all(|Loaded { case, module, interpreted, .. }| {
        let contrary = Trial::new(case, module)?.interpret(|run| run.contrary = true)?;
        compare(interpreted, case.expected.as_ref().unwrap_or(&contrary))
    });
}

/// A level that the host lacks has its plan run on the host's instructions.
macro_rules! targets {
    ($($test:ident: $target:ident,)*) => {
        $(#[test]
        fn $test() {
            check_in(Setup::new(Target::$target, Engine::Tiers));
        })*

        #[test]
        fn every_target_has_a_test() {
            let setups = [$(Setup::new(Target::$target, Engine::Optimized)),*];
            assert_eq!(setups.map(Setup::adjusted_target), Target::ALL);
        }
    };
}

targets! {
    at_width_one: SCALAR,
    for_sse2_intel: SSE2_INTEL,
    for_sse2_amd: SSE2_AMD,
    for_avx2_intel: AVX2_INTEL,
    for_avx2_amd: AVX2_AMD,
    for_avx512_intel: AVX512_INTEL,
    for_avx512_amd: AVX512_AMD,
    for_neon: NEON,
}

fn quick(target: Target) -> Setup {
    Setup::new(target, Engine::Unoptimized)
}

#[test]
fn at_full_width_untuned() {
    check_in(Setup { tune: false, ..quick(Setup::widest_target()) });
}

#[test]
fn for_any_local_size() {
    check_in(Setup { knowledge: Knowledge::Generic, ..quick(Setup::widest_target()) });
}

#[test]
fn without_bounds_on_the_hosts_instructions() {
    check_in(Setup { knowledge: Knowledge::Unbounded, on_host: true, ..quick(Target::SSE2_INTEL) });
}

#[test]
fn a_function_receives_only_the_ids_that_it_needs() {
    let Loaded { case, module, .. } =
        CASES.iter().find(|c| c.name == "call-chain-with-ids.cl").unwrap();
    let setup = quick(Setup::widest_target());
    let kernel = &module.kernels[0];
    let plan = setup.plan(&heddle_spmd::traits(module, kernel), &case.grid);
    let program =
        heddle_spmd::compile(module, kernel, plan.facts, setup.adjusted_target(), None).unwrap();
    for (name, ids) in [("plain", 0), ("inner", 1), ("middle", 1), ("outer", 2)] {
        let function = program.module.functions.values().find(|f| f.name == name);
        assert_eq!(function.map(|f| f.params().len()), Some(1 + ids), "{name}");
    }
}
