use heddle_compiler::{
    KernelInfo, Language, Options, Program, Source, Stage, Unit, UnitKind, link,
};
use heddle_ir::abi::Grid;

use crate::compile;

fn object(text: &str) -> Unit {
    let source = Source { name: "part.cl", text: text.as_bytes(), headers: &[] };
    heddle_compiler::compile(&source, &Options::parse("", Stage::Compile).unwrap()).unwrap().unit
}

fn link_options(text: &str) -> Options {
    Options::parse(text, Stage::Link).unwrap()
}

#[test]
fn a_program_tells_its_kernels_and_variables() {
    let source = "
        constant int table[] = {1, 2, 3};
        inline int twice(int x) { return 2 * x; }
        __attribute__((reqd_work_group_size(8, 2, 1)))
        kernel void first(global float *out, int i) { *out = twice(table[i]) + sin(*out); }
        kernel void second() {}";
    let program = Program::build(compile(source, "").unwrap().unit).unwrap();
    let [first, second] = program.kernels() else { panic!("not two kernels") };
    assert_eq!((first.name.as_str(), second.name.as_str()), ("first", "second"));
    assert_eq!(first.metadata.required_size, Some([8, 2, 1]));
    assert_eq!(first.metadata.args[0].name, "out");
    let table = program.variables().iter().find(|variable| variable.name == "table").unwrap();
    assert_eq!((table.size, &table.bytes[..9]), (12, &[1, 0, 0, 0, 2, 0, 0, 0, 3][..]));
}

#[test]
fn objects_and_libraries_link() {
    let user = object("int f(int);\nkernel void k(global int *p) { *p = f(*p); }");
    let helper = object("int f(int x) { return x + 1; }");

    let library = link(&[&helper], &link_options("-create-library")).unwrap();
    assert_eq!(library.kind, UnitKind::Library);
    let whole = link(&[&user, &library], &link_options("")).unwrap();
    assert_eq!(Program::build(whole).unwrap().kernels()[0].name, "k");

    let missing = Program::build(link(&[&user], &link_options("")).unwrap()).unwrap_err().log;
    assert!(missing.starts_with("part.cl:2:37: error: "), "{missing}");
    let twice = link(&[&helper, &library], &link_options("")).unwrap_err().log;
    assert!(twice.contains("'f'"), "{twice}");
}

/// The fixture stands for binaries that users have stored, so it must never be made again.
#[test]
fn a_binary_of_the_first_format_still_builds() {
    let unit = Unit::from_bytes(include_bytes!("saxpy-format-1.bin")).unwrap();
    assert_eq!((unit.language, unit.kind), (Language::OpenCl, UnitKind::Executable));
    assert!(unit.settings.optimize && unit.settings.uniform_groups && !unit.settings.debug);
    let program = Program::build(unit).unwrap();
    assert_eq!(program.kernels()[0].name, "saxpy");
    assert_eq!(program.kernels()[0].params.len(), 3);
}

#[test]
fn a_sound_container_of_nonsense_fails_to_build() {
    let unit = Unit { bitcode: b"nonsense".to_vec(), ..object("") };
    assert!(Program::build(unit).unwrap_err().log.contains("error"));
}

#[test]
fn objects_count_as_small_only_if_the_kernel_can_reach_no_other() {
    let source = "
        typedef global int *Data;
        struct Pair { Data first, second; };
        kernel void arguments(Data p, struct Pair s) { s.second[atomic_inc(p)] = *s.first; }
        kernel void table(global ulong *slot) { *(Data)*slot = 1; }
        kernel void polled(volatile global ulong *slot) { *(Data)*slot = 1; }
        kernel void after_flag(Data flag, global struct Pair *s) {
            if (atomic_or(flag, 0)) *s->first = 1;
        }
        kernel void large_private(Data p) { char big[1ul << 31]; big[p[0]] = 1; p[2] = big[p[1]]; }";
    let program = Program::build(compile(source, "-cl-std=CL3.0").unwrap().unit).unwrap();
    let grid =
        Grid { dimensions: 1, global_size: [1; 3], local_size: [1; 3], global_offset: [0; 3] };
    let is_small = |kernel: &&KernelInfo| kernel.plan(&grid, true, false).facts.small_objects;
    let small: Vec<_> = program.kernels().iter().filter(is_small).map(|k| &k.name).collect();
    assert_eq!(small, ["arguments", "table"]);
}
