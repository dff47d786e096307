//! cuBLAS, cuBLASLt and NVML.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::toolkit::{Folder, home, source, succeed, symbols, text};

const CLIENT_PRINTS: &str = "5 on Heddle CPU 8.0 GPU-48656464-6c65-";

fn client() -> Folder {
    Folder::with(&[("client.c", &fs::read_to_string(source("blas/client.c")).unwrap())])
}

#[test]
fn every_function_agrees_with_a_plain_reference() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-o cases -lcublas -lcublasLt").arg(source("blas/all.cpp")));
    let output = folder.command("./cases").output().unwrap();
    assert!(output.status.success(), "{}", text(&output));
    assert!(text(&output).contains("Heddle does not support vectors of scalars in cuBLASLt\n"));

    let files = fs::read_dir(source("blas")).unwrap();
    let texts = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let written: usize = texts.map(|text| text.matches("\nCASE(").count()).sum();
    assert_eq!(output.stdout, format!("{written} cases\n").as_bytes());

    let functions = |which: &str, file: PathBuf| -> BTreeSet<String> {
        let listed = symbols(&file, which);
        let names = listed.iter().filter_map(|line| line.split('@').next());
        names.filter(|name| name.starts_with("cublas")).map(String::from).collect()
    };
    let used = functions("--undefined-only", folder.path("cases"));
    for library in ["libcublas.so.12", "libcublasLt.so.12"] {
        let exported = functions("--defined-only", home().join("lib64").join(library));
        let untested = Vec::from_iter(exported.difference(&used));
        assert!(untested.is_empty(), "no case calls {untested:?}");
    }
}

#[test]
fn the_headers_declare_what_the_libraries_export() {
    let folder = Folder::with(&[("a.cpp", "#include <cublasLt.h>\n#include <nvml.h>\n")]);
    let preprocess = ["-E", "-P", "a.cpp", "-I"];
    let text = succeed(folder.command("c++").args(preprocess).arg(home().join("include")));
    // A name with a label is another name of that symbol.
    let declarations = text.split(';').filter(|declaration| !declaration.contains("__asm__"));
    let starts = declarations.flat_map(|declaration| declaration.split_inclusive('('));
    let names = starts.filter_map(|start| start.strip_suffix('(')?.rsplit([' ', '*']).next());
    let declared: BTreeSet<_> =
        names.filter(|name| name.starts_with("cublas") || name.starts_with("nvml")).collect();

    let mut exported = String::new();
    for (library, has_versions) in
        [("libcublas.so.12", true), ("libcublasLt.so.12", true), ("libnvidia-ml.so.1", false)]
    {
        let listed = symbols(&home().join("lib64").join(library), "--defined-only");
        let version = if has_versions { format!("@@{library}") } else { String::new() };
        let names = listed.iter().filter(|line| !line.starts_with(library));
        exported.extend(names.map(|line| format!("{}\n", line.strip_suffix(&version).unwrap())));
    }
    let exported: BTreeSet<_> = exported.lines().collect();
    assert!(declared.len() > 400);
    let unmatched = Vec::from_iter(declared.symmetric_difference(&exported));
    assert!(unmatched.is_empty(), "{unmatched:?}");
}

#[test]
fn a_prebuilt_client_finds_them_by_nvidias_names() {
    let (folder, libraries) = (client(), home().join("lib64"));
    let names = ["cublas.so.12", "cublasLt.so.12", "nvidia-ml.so.1", "cudart.so.12"];
    let mut compile = folder.command("cc");
    compile.args(["client.c", "-Wall", "-Werror", "-I"]).arg(home().join("include"));
    succeed(compile.args(names.map(|name| libraries.join(format!("lib{name}")))));
    assert_eq!(succeed(folder.command("./a.out").env("LD_LIBRARY_PATH", libraries)), CLIENT_PRINTS);
}

#[test]
fn cmake_finds_the_shared_and_the_static_forms() {
    let folder = client();
    let project = "cmake_minimum_required(VERSION 3.18)
        project(client C)
        find_package(CUDAToolkit REQUIRED)
        add_executable(shared client.c)
        add_executable(static client.c)
        target_link_libraries(shared CUDA::cublas CUDA::cublasLt CUDA::nvml CUDA::cudart)
        target_link_libraries(static
            CUDA::cublas_static CUDA::cublasLt_static CUDA::cudart_static CUDA::nvml)";
    fs::write(folder.path("CMakeLists.txt"), project).unwrap();
    succeed(folder.with_toolkit("cmake").args(["-B", "out"]));
    succeed(folder.command("cmake").args(["--build", "out"]));
    assert_eq!([folder.run("out/shared"), folder.run("out/static")], [CLIENT_PRINTS; 2]);
}
