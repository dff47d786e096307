use std::fs;
use std::time::{Duration, SystemTime};

use heddle_compiler::Header;
use heddle_compiler::features::{EXTENSIONS, FEATURES};
use heddle_compiler::limits::MAX_SOURCE_BYTES;

use crate::{compile, compile_with};

#[test]
fn errors_have_file_line_and_column() {
    let log = compile("kernel void k() {\n  int x = y;\n}", "").unwrap_err().log;
    assert!(log.starts_with("test.cl:2:11: error: use of undeclared identifier 'y'"), "{log}");
}

#[test]
fn warnings_are_logged_silenced_or_fatal() {
    let source = "#warning mind this\n";
    assert!(compile(source, "").unwrap().log.contains("test.cl:1:2: warning: mind this"));
    assert_eq!(compile(source, "-w").unwrap().log, "");
    assert!(compile(source, "-Werror").is_err());
}

#[test]
fn definitions_reach_the_preprocessor_unharmed() {
    let source = r#"
        _Static_assert(sizeof(XM2S(abc)) == 4 && sizeof(TEXT) == 4 && LETTER == 'x', "");
        kernel void k(global TYPE *p) { BOTH(p[0] = 1, p[1] = 2); }"#;
    let options =
        r#"-D XM2S(x)=#x -DTEXT=\"a\tb\" -DLETTER='x' -DTYPE="unsigned int" -DBOTH(a,b)=a;b"#;
    assert_eq!(compile(source, options).unwrap().log, "");
}

#[test]
fn macros_tell_what_the_device_has() {
    let require = |names: &[&str]| -> String {
        names.iter().map(|name| format!("#ifndef {name}\n#error {name}\n#endif\n")).collect()
    };
    let optional = "#if !__IMAGE_SUPPORT__ || __opencl_c_pipes\n#error\n#endif\n";
    let version = r#"_Static_assert(__OPENCL_C_VERSION__ == V && __OPENCL_VERSION__ == 300, "");"#;
    let common = require(EXTENSIONS) + optional + version;
    assert_eq!(compile(&common, "-DV=120").unwrap().log, "");
    assert_eq!(compile(&(require(FEATURES) + &common), "-DV=300 -cl-std=CL3.0").unwrap().log, "");
}

#[test]
fn named_headers_are_found_and_the_first_wins() {
    let headers = [
        Header { name: "sub/a.h", text: b"#include \"b.h\"\n" },
        Header { name: "sub/b.h", text: b"#warning first\n" },
        Header { name: "sub/b.h", text: b"#error second\n" },
        Header { name: "../c.h", text: b"#warning above\n" },
    ];
    let log = compile_with(b"#include <sub/a.h>\n#include \"../c.h\"\n", &headers, "").unwrap().log;
    assert!(log.contains("sub/b.h:1:2: warning: first") && log.contains("above"), "{log}");
}

#[test]
fn a_changed_or_hidden_header_is_compiled_anew() {
    let folder = tempfile::Builder::new().prefix("with space é").tempdir().unwrap();
    let [near, far] = ["near", "far"].map(|name| folder.path().join(name));
    let options = format!("-I \"{}\" -I \"{}\"", near.display(), far.display());
    let log_after_writing = |folder: &std::path::Path, word: &str| {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("a.h"), format!("#warning {word}\n")).unwrap();
        // A file that was written a moment ago is not cached at all.
        let earlier = SystemTime::now() - Duration::from_secs(60);
        fs::File::open(folder.join("a.h")).unwrap().set_modified(earlier).unwrap();
        compile("#include \"a.h\"\n", &options).unwrap().log
    };
    assert!(log_after_writing(&far, "alpha").contains("alpha"));
    assert!(log_after_writing(&far, "gamma").contains("gamma"));
    assert!(log_after_writing(&near, "delta").contains("delta"));
}

#[test]
fn sources_as_editors_save_them_compile_cleanly() {
    let saved = b"\xef\xbb\xbf// caf\xe9 \xe6\x97\xa5\r\n#define A \\\r\n 1\r\nkernel void k(global int *p) { *p = A; }\r\n";
    assert_eq!(compile_with(saved, &[], "").unwrap().log, "");
}

#[test]
fn a_crash_in_clang_is_a_failure_with_a_log() {
    let log = compile("#pragma clang __debug crash\n", "").unwrap_err().log;
    assert!(log.starts_with("error: clang crashed"), "{log}");
}

#[test]
fn a_source_past_the_limit_is_refused() {
    let log = compile_with(&vec![0; MAX_SOURCE_BYTES + 1], &[], "").unwrap_err().log;
    assert_eq!(log, "error: the source is larger than the limit of 64 MiB\n");
}
