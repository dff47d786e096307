//! Thrust, CUB and libcu++ as a dependency.

use std::fs;

use crate::toolkit::{Folder, fail, home, succeed};

const VERSIONS: &str = "#include <thrust/version.h>
    #if THRUST_MAJOR_VERSION == 3
    default_release
    #elif __has_include(<cuda/std/mdspan>)
    own_thrust
    #else
    own_release
    #endif";

#[test]
fn a_host_compiler_needs_only_the_include_folder() {
    let folder = Folder::with(&[("a.cpp", VERSIONS)]);
    let text =
        succeed(folder.command("c++").args(["-E", "a.cpp", "-I"]).arg(home().join("include")));
    assert!(text.contains("default_release"));
}

#[test]
fn a_projects_own_release_hides_the_default() {
    let folder = Folder::with(&[("a.cu", VERSIONS)]);
    let write = |path: &str, text| {
        fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
        fs::write(folder.path(path), text).unwrap();
    };
    let preprocess = |flags: &str| {
        let mut command = folder.nvcc("-E a.cu -I");
        succeed(command.arg(home().join("include")).args(flags.split(' ')))
    };
    write("own/thrust/version.h", "#define THRUST_MAJOR_VERSION 2");
    assert!(preprocess("-isystem own").contains("own_thrust"));
    write("own/cuda/std/version", "");
    for flags in ["-Iown", "-isystem own", "-Xcompiler -isystem,own"] {
        assert_eq!(preprocess(flags).matches("own_release").count(), 2, "{flags}");
    }
}

#[test]
fn cmake_finds_its_packages() {
    let project = "cmake_minimum_required(VERSION 3.20)
        project(finder CXX)
        find_package(Thrust 3 REQUIRED CONFIG)
        find_package(CUB 3 REQUIRED CONFIG)
        find_package(CCCL 3 REQUIRED CONFIG)
        add_library(a OBJECT a.cpp)
        target_link_libraries(a CCCL::libcudacxx)";
    let folder = Folder::with(&[("CMakeLists.txt", project), ("a.cpp", "#include <cuda/version>")]);
    succeed(folder.with_toolkit("cmake").args(["-B", "out"]));
    succeed(folder.command("cmake").args(["--build", "out"]));
}

#[test]
fn a_toolkit_without_it_says_how_to_get_it() {
    let folder = Folder::with(&[("a.cu", "#include <thrust/sort.h>")]);
    fs::write(folder.path("b.cu"), "#include <cub/block/block_scan.cuh>").unwrap();
    let nvcc = folder.toolkit_without_cccl();
    for file in ["a.cu", "b.cu"] {
        assert!(fail(folder.command(&nvcc).args(["-c", file])).contains("Run `make build`"));
    }
}

#[test]
fn thrust_sorts_and_scans_without_a_flag() {
    let program = "#include <thrust/device_vector.h>
        #include <thrust/scan.h>
        #include <thrust/sort.h>
        int main() {
            thrust::device_vector<int> v{5, -2, 9, 1};
            thrust::sort(v.begin(), v.end());
            thrust::inclusive_scan(v.begin(), v.end(), v.begin());
            for (int x : v) printf(\"%d \", x);
        }";
    let folder = Folder::with(&[("a.cu", program)]);
    // With this macro, as in any release build, CCCL declares a function of the C library itself.
    assert_eq!(succeed(&mut folder.nvcc("-DNDEBUG -run a.cu")), "-2 -1 4 13 ");
}

#[test]
fn it_keeps_the_names_that_cuda_12_had() {
    let folder = Folder::with(&[("a.cu", include_str!("cccl/names_of_cuda_12.cu"))]);
    assert_eq!(succeed(&mut folder.nvcc("-w -run a.cu")), "sum 126, max 7, 7 after 4, own 1");
}

#[test]
fn cpp_and_cuda_files_see_one_list_of_architectures() {
    let source = "static_assert(__CUDA_ARCH_LIST__ == 800);";
    let folder = Folder::with(&[("a.cu", source), ("b.cpp", source)]);
    succeed(&mut folder.nvcc("-arch=sm_80 -c a.cu b.cpp"));
}
