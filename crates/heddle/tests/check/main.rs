//! `heddle check`, on programs in which each planted bug has a comment `// finds: KIND`.
//!
//! These tests need the driver and `heddle-nvcc`, which `cargo build --workspace` makes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const HEDDLE: &str = env!("CARGO_BIN_EXE_heddle");

/// A folder with a copy of one of the files here.
fn folder_with(files: &[&str]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("heddle é ").tempdir().unwrap();
    for file in files {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/check").join(file);
        fs::copy(original, folder.path().join(file)).unwrap();
    }
    folder
}

fn heddle(folder: &TempDir, words: &[&str]) -> Output {
    Command::new(HEDDLE).args(words).current_dir(folder.path()).output().unwrap()
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn build(folder: &TempDir, command: &str) {
    let output = heddle(folder, &["exec", "--", "sh", "-c", command]);
    assert!(output.status.success(), "{}", errors(&output));
}

/// Checks that the findings name exactly the marked lines, and gives the text of the report.
fn finds_the_planted_bugs(folder: &TempDir, source: &str, command: &[&str]) -> String {
    let output = heddle(folder, &[&["check", "--json", "report.json", "--"], command].concat());
    let report: Value =
        serde_json::from_slice(&fs::read(folder.path().join("report.json")).unwrap()).unwrap();
    assert_eq!(
        (output.status.code(), report["status"].as_i64()),
        (Some(1), Some(0)),
        "{}",
        errors(&output)
    );

    let text = fs::read_to_string(folder.path().join(source)).unwrap();
    let marks = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// finds: ")?.1)));
    let planted: BTreeSet<(u64, &str)> = marks.collect();
    let mut found = BTreeSet::new();
    for finding in report["findings"].as_array().unwrap() {
        for side in finding["sides"].as_array().unwrap() {
            let line = side["line"].as_u64().unwrap();
            assert_eq!(
                side["source"].as_str(),
                text.lines().nth(line as usize - 1).map(str::trim),
                "{finding}"
            );
            found.insert((line, finding["kind"].as_str().unwrap()));
        }
    }
    let false_alarms: Vec<_> = found.difference(&planted).collect();
    let missed: Vec<_> = planted.difference(&found).collect();
    assert!(
        false_alarms.is_empty() && missed.is_empty(),
        "false alarms: {false_alarms:?}\nmissed: {missed:?}\n{}",
        errors(&output)
    );
    errors(&output)
}

#[test]
fn opencl_bugs_are_found_and_sound_kernels_pass() {
    let folder = folder_with(&["host.c", "bugs.cl"]);
    build(&folder, "cc host.c -o host -lOpenCL");
    let report = finds_the_planted_bugs(&folder, "bugs.cl", &["./host", "bugs.cl"]);
    let overrun = "error: access out of range in kernel `past_the_end`: 4 bytes at offset 512 of an \
        allocation (512 bytes of global memory)\n";
    // The host launches every kernel twice.
    assert_eq!(report.matches(overrun).count(), 1, "{report}");
    assert!(report.contains("write by work-item 63 of group 1\n"), "{report}");
    assert!(report.contains("of `tile` (256 bytes of local memory)"), "{report}");
}

#[test]
fn cuda_bugs_are_found_and_sound_kernels_pass() {
    let folder = folder_with(&["bugs.cu"]);
    build(&folder, "nvcc bugs.cu -o bugs");
    // The source is found from another working directory too.
    let report =
        finds_the_planted_bugs(&folder, "bugs.cu", &["sh", "-c", "mkdir away; cd away; ../bugs"]);
    assert!(
        report.contains("kernel `missing_syncwarp`: 4 bytes at offset 4 of `tile`"),
        "{report}"
    );
}

#[test]
fn opencl_is_judged_by_the_accesses_of_its_source() {
    let folder = folder_with(&["host.c", "parts.cl"]);
    build(&folder, "cc host.c -o host -lOpenCL");
    finds_the_planted_bugs(&folder, "parts.cl", &["./host", "parts.cl"]);
    finds_the_planted_bugs(
        &folder,
        "parts.cl",
        &["./host", "parts.cl", "-cl-std=CL3.0 -cl-opt-disable"],
    );
}

#[test]
fn misuses_of_images_are_found_and_results_stay_the_same() {
    let folder = folder_with(&["images.c", "images.cl"]);
    build(&folder, "cc images.c -o host -lOpenCL");
    let report = finds_the_planted_bugs(&folder, "images.cl", &["./host", "images.cl"]);
    for words in [
        "`writes_outside`: (16, ",
        ") in layer 3 of an image of 16 x 8 texels and 3 layers\n",
        ", -1) of an image of 16 x 8 x 3 texels\n",
        "`reads_outside`: (NaN, ",
        "a function for floats on a format of unsigned integers, at (",
        ", 5) of an image of 16 x 8 texels\n",
    ] {
        assert!(report.contains(words), "{words} is not in {report}");
    }
    let [checked, plain] =
        ["check", "exec"].map(|how| heddle(&folder, &[how, "--", "./host", "images.cl"]).stdout);
    assert!(!plain.is_empty());
    assert_eq!(String::from_utf8_lossy(&checked), String::from_utf8_lossy(&plain));
}

fn check_cuda(source: &str) {
    let folder = folder_with(&["launch.h", source]);
    build(&folder, &format!("nvcc {source} -o program"));
    finds_the_planted_bugs(&folder, source, &["./program"]);
}

#[test]
fn cuda_is_judged_by_the_accesses_of_its_source() {
    check_cuda("parts.cu");
}

#[test]
fn declared_arrays_have_bounds_of_their_own() {
    check_cuda("declared.cu");
}

#[test]
fn textures_and_surfaces_are_checked() {
    check_cuda("textures.cu");
}

#[test]
fn fences_counters_and_groups_order_accesses() {
    check_cuda("order.cu");
}

#[test]
fn tensor_cores_are_checked_like_other_code() {
    check_cuda("tiles.cu");
}

#[test]
fn numbered_barriers_order_those_that_arrive_before_those_that_wait() {
    check_cuda("numbered.cu");
}

#[test]
fn work_items_that_write_different_components_lose_nothing() {
    let folder = folder_with(&[]);
    let source = "kernel void k(global int4 *a) {
        int id = get_global_id(0);
        if (id == 0) a->x = 1;
        if (id == 16) a->zy = (int2)(3, 2);
        if (id == 1) a->w += 4;
        volatile global int4 *b = a + 1;
        b[0][id % 4] = id % 4 + 5;
    }";
    fs::write(folder.path().join("k.cl"), source).unwrap();
    let output = heddle(&folder, &["run", "k.cl", "--global", "64", "zeros:8"]);
    let digits: String = String::from_utf8_lossy(&output.stdout).split([' ', ',']).collect();
    assert!(digits.contains("12345678"), "{digits}{}", errors(&output));
}

#[test]
fn without_findings_the_status_is_the_commands() {
    let folder = folder_with(&[]);
    let status = |script| heddle(&folder, &["check", "--", "sh", "-c", script]).status.code();
    assert_eq!(
        [status("exit 0"), status("exit 7"), status("kill $$")],
        [Some(0), Some(7), Some(143)]
    );
    assert!(errors(&heddle(&folder, &["check", "true"])).contains("nothing was checked"));
    assert_eq!(heddle(&folder, &["check", "./missing"]).status.code(), Some(127));
    assert!(
        errors(&heddle(&folder, &["check", "--json", "no/such", "true"]))
            .contains("cannot write no/such")
    );
}

#[test]
fn a_checked_kernel_gives_its_usual_result() {
    let folder = folder_with(&[]);
    let source =
        "\u{feff}kernel void k(global int *a) {\r\n  a[get_global_id(0) + 1] = 7; // é\r\n}\r\n";
    fs::write(folder.path().join("my kernel.cl"), source).unwrap();
    let check = |size| {
        heddle(&folder, &["check", HEDDLE, "run", "my kernel.cl", "--global", size, "zeros:4"])
    };

    let sound = check("3");
    assert!(
        sound.status.success() && errors(&sound).ends_with("no findings in 1 kernel\n"),
        "{}",
        errors(&sound)
    );
    let overrun = check("4");
    let quoted = "my kernel.cl:2:27: write by work-item 3 of group 0\n      2 | a[get_global_id(0) + 1] = 7; // é\n";
    assert!(errors(&overrun).contains(quoted), "{}", errors(&overrun));
    for output in [sound, overrun] {
        let digits: String = String::from_utf8_lossy(&output.stdout).split([' ', ',']).collect();
        assert!(digits.contains("0777"), "{digits}");
    }
}

#[test]
fn gdb_stops_at_a_kernels_line() {
    let folder = folder_with(&[]);
    let body = "(SPACE int *a) {\n  int i = ID;\n  a[i] = 2 * a[i];\n}\n";
    let opencl = "kernel void k".to_owned()
        + &body.replace("SPACE", "global").replace("ID", "get_global_id(0)");
    let host = "int main() { int *a; cudaMalloc(&a, 8); k<<<1, 2>>>(a); cudaDeviceSynchronize(); }";
    let cuda = "__global__ void k".to_owned()
        + &body.replace("SPACE", "").replace("ID", "threadIdx.x")
        + host;
    fs::write(folder.path().join("k.cl"), opencl).unwrap();
    fs::write(folder.path().join("k.cu"), cuda).unwrap();
    build(&folder, "nvcc -G k.cu -o k");

    let run_opencl =
        [HEDDLE, "run", "k.cl", "--options=-g -cl-opt-disable", "--global", "2", "1,2"];
    for (file, command) in [("k.cl", &run_opencl[..]), ("k.cu", &["./k"])] {
        let script = ["set breakpoint pending on", &format!("break {file}:3"), "run", "continue"];
        let mut gdb = Command::new("gdb");
        gdb.args(["-batch", "-nx"]).args(script.iter().flat_map(|line| ["-ex", line]));
        let output = gdb.arg("--args").args(command).current_dir(folder.path()).output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        // Once for each work-item.
        assert_eq!(log.matches("3\t  a[i] = 2 * a[i];").count(), 2, "{log}{}", errors(&output));
    }
}
