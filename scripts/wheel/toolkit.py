"""Lays out the CUDA toolkit as plain files, so that it works wherever pip puts it, even read-only."""

import os
import shutil
from pathlib import Path

from toolchain import HERE, Toolchain, run


def stage(tools: Toolchain, files: Path) -> None:
    """`files` holds Heddle's programs and libraries, but not yet its own clang."""
    toolkit = files / "cuda"
    emulator = [tools.root.with_name("run")] if tools.is_foreign else []
    run(*emulator, files / "heddle-nvcc", "--cuda-home")
    # The plugin is linked into clang, and the sources only told whether to build again.
    for unused in [toolkit / "heddle/dialect.so", *toolkit.glob("heddle/*.c")]:
        unused.unlink()
    _replace_static_libraries(toolkit / "lib64")

    launcher = tools.scratch / "launcher"
    tools.link(launcher, tools.compile(HERE / "launcher.c", "-std=gnu23"))
    for link in _links(toolkit):
        _replace(link, launcher, toolkit)
    (toolkit / "heddle/complete").touch()


def _replace_static_libraries(libraries: Path) -> None:
    """An archive would have to know the folder of the installation. A linker script finds it."""
    for archive in libraries.glob("lib*_static.a"):
        script = libraries / archive.name.replace("_static.a", ".so")
        if script.exists():
            shutil.copy(script, archive)


def _links(toolkit: Path) -> list[Path]:
    """Those within `include` and `lib64` come first, as others lead there."""
    links = [path for path in toolkit.rglob("*") if path.is_symlink()]
    return sorted(
        links, key=lambda link: link.parent not in (toolkit / "include", toolkit / "lib64")
    )


def _replace(link: Path, launcher: Path, toolkit: Path) -> None:
    target = link.resolve()
    link.unlink()
    if target.name == "heddle-nvcc":
        shutil.copy(launcher, link)
    elif link.parent == target.parent or link.parent == toolkit / "include":
        (shutil.copytree if target.is_dir() else shutil.copy)(target, link)
    elif target == toolkit / "lib64":
        for library in [*target.glob("*.so"), *target.glob("*.a"), *target.glob("stubs/*.so")]:
            _forward(link / library.relative_to(target), library, "INPUT({})\n")
    else:
        # A copy of a header would not count as the same file for `#pragma once`.
        for header in filter(Path.is_file, [target, *target.rglob("*")]):
            _forward(link / header.relative_to(target), header, '#include "{}"\n')


def _forward(path: Path, target: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.format(os.path.relpath(target, path.parent)))
