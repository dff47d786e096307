"""Links LLVM, clang and Heddle's plugin into one library, `libheddle_llvm.so`.

It exports clang's `main` and the functions of LLVM's C API that Heddle calls. Those get the
linker's prefix `__wrap_`, so that no other copy of LLVM in a process can be taken for this one.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchain import HERE, SOURCE, Toolchain, run

NAME = "libheddle_llvm.so"
_CLANG_MAIN = "heddle_clang"
# gdb finds compiled kernels only if these are exported.
_FOR_DEBUGGERS = "__jit_debug_descriptor; __jit_debug_register_code"

# Heddle sees LLVM take these locks only if they lie in another library; see heddle-llvm's locks.rs.
_SYSTEM_GUARDS = ["__cxa_guard_abort", "__cxa_guard_acquire", "__cxa_guard_release"]


def link(tools: Toolchain, folder: Path) -> list[str]:
    """Puts the library and `clang` in `folder`, and gives the flags that link against the library."""
    libraries = tools.library("llvm-22/lib")
    archives = sorted([*libraries.glob("libclang*.a"), *libraries.glob("libLLVM*.a")])
    functions = _functions_in_use(archives)
    exports = tools.scratch / "exports"
    exports.write_text(f"{{ global: {_CLANG_MAIN}; __wrap_LLVM*; {_FOR_DEBUGGERS}; local: *; }};")
    tools.link(
        folder / NAME,
        *["-shared", f"-Wl,-soname,{NAME}", f"-Wl,--version-script={exports}"],
        *["-Wl,--gc-sections", "-Wl,--no-undefined", "-Wl,-z,nodelete", "-Wl,-Bsymbolic"],
        *(f"-Wl,--defsym=__wrap_{name}={name}" for name in functions),
        *_objects(tools),
        _guards(tools),
        *archives,
        *(tools.library(f"{{multiarch}}/lib{name}.a") for name in ["z", "zstd"]),
        *["-l:libstdc++.a", "-shared-libgcc", "-lm", "-ldl", "-lpthread", "-lrt"],
    )
    _link_clang(tools, folder)
    return [str(folder / NAME), *(f"-Wl,--wrap={name}" for name in functions)]


def _functions_in_use(archives: list[Path]) -> list[str]:
    """Those of LLVM's C API that heddle-llvm names."""
    sources = (SOURCE / "crates/compiler/heddle-llvm/src").rglob("*.rs")
    named = {word for source in sources for word in re.findall(r"LLVM\w+", source.read_text())}
    listed = run("nm", "--print-armap", "--quiet", "--size-sort", "--extern-only", *archives)
    return sorted(named.intersection(re.findall(r"^(LLVM\w+) in ", listed, re.MULTILINE)))


def _objects(tools: Toolchain) -> list[Path]:
    flags = ["-std=c++17", "-fno-exceptions", "-DNDEBUG", "-DHEDDLE_LINKED_IN"]
    flags += ["-isystem", str(tools.library("llvm-22/include"))]
    sources = [HERE / "clang.cpp", SOURCE / "crates/compiler/heddle-dialect/plugin/plugin.cpp"]
    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(lambda source: tools.compile(source, *flags), sources))
    return [*objects, tools.compile(HERE / "old_glibc.c")] if tools.sysroot else objects


def _guards(tools: Toolchain) -> Path:
    """Stands for the system's libstdc++ at the link, so that nothing newer is taken from that."""
    source, library = tools.scratch / "guards.c", tools.scratch / "guards.so"
    source.write_text("".join(f"void {name}(void) {{}}\n" for name in _SYSTEM_GUARDS))
    tools.link(library, "-shared", "-Wl,-soname,libstdc++.so.6", tools.compile(source))
    return library


def _link_clang(tools: Toolchain, folder: Path) -> None:
    source = tools.scratch / "main.c"
    source.write_text(
        f"int {_CLANG_MAIN}(int, char **);\n"
        f"int main(int count, char **words) {{ return {_CLANG_MAIN}(count, words); }}\n"
    )
    program = folder / "clang/bin/clang"
    tools.link(program, tools.compile(source), folder / NAME, "-Wl,-rpath,$ORIGIN/../..")
