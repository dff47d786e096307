"""Builds what the wheel holds, and puts it in a tree."""

import json
import shutil
import sys
from pathlib import Path

import bundle
import toolkit
from toolchain import SOURCE, TARGET, Toolchain, run

_FILES = "heddle/_files"
_PROGRAMS = ["heddle", "heddle-nvcc"]
_LIBRARIES = ["heddle-blas", "heddle-cuda", "heddle-fft", "heddle-opencl", "heddle-rand"]
_PACKAGE_FLAGS = [f"--package={name}" for name in _PROGRAMS + _LIBRARIES]
_CLANG_HEADERS = "lib/clang/22/include"

# Debian's packages whose code or headers are bundled.
_BUNDLED = ["llvm-22-dev", "libclang-22-dev", "libsleef3", "libzstd-dev", "zlib1g-dev"]


def stage(tools: Toolchain, tree: Path) -> None:
    files, llvm = tree / _FILES, tools.scratch / "llvm"
    shutil.copytree(
        SOURCE / "python/heddle", files.parent, ignore=shutil.ignore_patterns("__pycache__")
    )
    run(SOURCE / "scripts/get-cccl", "--required", tools.scratch, PYTHON_WITH_PIP=sys.executable)
    shutil.copytree(tools.scratch / "cccl", files / "cccl")
    built = _build(tools, bundle.link(tools, llvm))
    for name in _PROGRAMS + [f"lib{crate.replace('-', '_')}.so" for crate in _LIBRARIES]:
        shutil.copy(built / name, files)
    shutil.copy(llvm / bundle.NAME, files)

    # Under its own name, it cannot be taken for the SLEEF that another package wants.
    sleef = files / "libheddle_sleef.so"
    shutil.copy(tools.library("{multiarch}/libsleef.so.3"), sleef)
    run("patchelf", "--set-soname", sleef.name, sleef)

    toolkit.stage(tools, files)
    shutil.copytree(llvm / "clang", files / "clang")
    shutil.copytree(Path("/usr/lib/llvm-22", _CLANG_HEADERS), files / "clang" / _CLANG_HEADERS)
    _stage_openmp(tools, files / "clang")
    _register_with_pyopencl(tools, tree)


def _build(tools: Toolchain, llvm_flags: list[str]) -> Path:
    arguments = tools.scratch / "link-flags"
    # Debian's Rust gives libraries a SONAME, with which a linker would not record their paths.
    flags = [*tools.link_flags, *llvm_flags, "-Wl,-rpath,$ORIGIN", "-Wl,-soname="]
    arguments.write_text("".join(f"{json.dumps(flag, ensure_ascii=False)}\n" for flag in flags))
    triple = f"{tools.arch}-unknown-linux-gnu"
    run(
        *["cargo", "build", "--release", "--locked", f"--target={triple}", *_PACKAGE_FLAGS],
        *["--package=heddle-llvm", "--features=llvm-sys/no-llvm-linking"],
        CARGO_ENCODED_RUSTFLAGS=f"-Clinker=clang-22\x1f-Clink-arg=@{arguments}",
    )
    return TARGET / triple / "release"


def _stage_openmp(tools: Toolchain, clang: Path) -> None:
    """clang's code cannot use GCC's runtime. A wheel without libomp links the system's."""
    if tools.sysroot and (runtime := tools.sysroot / "usr/lib64/libomp.so").exists():
        shutil.copy(runtime, clang / "lib")
        (clang / "bin/clang.cfg").write_text("-Xlinker -rpath=<CFGDIR>/../lib\n")


def _register_with_pyopencl(tools: Toolchain, tree: Path) -> None:
    """pyopencl's own loader reads this folder. The library there only depends on the driver."""
    folder, name = tree / "pyopencl/.libs", "libheddle_icd.so"
    driver = [f"-L{tree / _FILES}", "-Wl,--no-as-needed", "-lheddle_opencl"]
    tools.link(folder / name, "-shared", "-nostdlib", *driver, f"-Wl,-rpath,$ORIGIN/../../{_FILES}")
    (folder / "heddle.icd").write_text(f"{name}\n")


def stage_licences(tools: Toolchain, folder: Path) -> None:
    folder.mkdir()
    for own in SOURCE.glob("LICENSE-*"):
        shutil.copy(own, folder)
    shutil.copy(SOURCE / "scripts/cccl/NOTICE", folder / "NOTICE-CCCL")
    for package in _BUNDLED:
        shutil.copy(tools.root / "usr/share/doc" / package / "copyright", folder / package)
    shutil.copy("/usr/share/doc/libstdc++6/copyright", folder / "libstdc++")
    _stage_licences_of_crates(tools, folder / "crates")


def _stage_licences_of_crates(tools: Toolchain, folder: Path) -> None:
    triple = f"--filter-platform={tools.arch}-unknown-linux-gnu"
    crates = json.loads(run("cargo", "metadata", "--format-version=1", "--locked", triple))[
        "packages"
    ]
    others = [crate for crate in crates if crate["source"]]
    folder.mkdir()
    lines = (f"{crate['name']} {crate['version']}: {crate['license']}\n" for crate in others)
    (folder / "INDEX").write_text("".join(lines))
    for crate in others:
        for file in Path(crate["manifest_path"]).parent.iterdir():
            if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                shutil.copy(file, folder / f"{crate['name']}-{crate['version']}-{file.name}")
