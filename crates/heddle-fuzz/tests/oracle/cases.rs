//! Every file in `tests/cases`, in the interpreter and as machine code.

use std::path::Path;
use std::sync::LazyLock;

use heddle_fuzz::{Case, Engine, Knowledge, Machine, Setup, Trial, compare};
use heddle_ir::Module;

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

fn check_in(machine: Machine, tune: bool, knowledge: Knowledge, engine: Engine) {
    let setup = Setup { machine, tune, knowledge, engine };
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

#[test]
fn at_width_one() {
    check_in(Machine::Scalar, false, Knowledge::Exact, Engine::Unoptimized);
}

#[test]
fn at_full_width() {
    check_in(Machine::Avx512, false, Knowledge::Exact, Engine::Unoptimized);
}

#[test]
fn at_full_width_tuned() {
    check_in(Machine::Avx512, true, Knowledge::Exact, Engine::Optimized);
}

#[test]
fn for_any_local_size() {
    check_in(Machine::Avx512, true, Knowledge::Generic, Engine::Unoptimized);
}

#[test]
fn for_avx2() {
    check_in(Machine::Avx2, true, Knowledge::Exact, Engine::Optimized);
}

#[test]
fn for_sse2_without_bounds() {
    check_in(Machine::Sse2, true, Knowledge::Unbounded, Engine::Unoptimized);
}

#[test]
fn a_function_receives_only_the_ids_that_it_needs() {
    let Loaded { case, module, .. } =
        CASES.iter().find(|c| c.name == "call-chain-with-ids.cl").unwrap();
    let (machine, knowledge, engine) = (Machine::Avx512, Knowledge::Exact, Engine::Interpreted);
    let setup = Setup { machine, tune: true, knowledge, engine };
    let kernel = &module.kernels[0];
    let plan = setup.plan(&heddle_spmd::traits(module, kernel), &case.grid);
    let program = heddle_spmd::compile(module, kernel, plan.facts, setup.target(), None).unwrap();
    for (name, ids) in [("plain", 0), ("inner", 1), ("middle", 1), ("outer", 2)] {
        let function = program.module.functions.values().find(|f| f.name == name);
        assert_eq!(function.map(|f| f.params().len()), Some(1 + ids), "{name}");
    }
}
