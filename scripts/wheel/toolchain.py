"""The compilers that build a wheel, and the libraries that it is linked against."""

import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", SOURCE / "target")).resolve()

# Debian's package of each program and library that a build needs.
_PROGRAMS = {"clang-22": "clang-22", "g++": "g++", "ld.lld-22": "lld-22", "patchelf": "patchelf"}
_LIBRARIES = {
    "llvm-22/lib/libLLVMCore.a": "llvm-22-dev",
    "llvm-22/lib/libclangSema.a": "libclang-22-dev",
    "{multiarch}/libsleef.so.3": "libsleef3",
    "{multiarch}/libz.a": "zlib1g-dev",
    "{multiarch}/libzstd.a": "libzstd-dev",
}


def run(*command: object, **environment: str) -> str:
    """Gives what the command prints, and ends the build if it fails."""
    words = [str(word) for word in command]
    ran = subprocess.run(
        words,
        cwd=SOURCE,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if ran.returncode != 0:
        sys.exit(f"{words[0]} ended with status {ran.returncode}")
    return ran.stdout


@dataclass(frozen=True)
class Toolchain:
    arch: str
    sysroot: Path | None

    @property
    def is_foreign(self) -> bool:
        return self.arch != platform.machine()

    @property
    def multiarch(self) -> str:
        return f"{self.arch}-linux-gnu"

    @property
    def root(self) -> Path:
        """Holds Debian's libraries for the wheel's CPU. `scripts/arm-root` makes the foreign one."""
        return TARGET / "arm/root" if self.is_foreign else Path("/")

    @property
    def scratch(self) -> Path:
        folder = TARGET / "wheel" / f"{self.arch}-{'manylinux' if self.sysroot else 'linux'}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def library(self, name: str) -> Path:
        return self.root / "usr/lib" / name.format(multiarch=self.multiarch)

    def require_packages(self) -> None:
        missing = [package for program, package in _PROGRAMS.items() if not shutil.which(program)]
        missing += [
            package for name, package in _LIBRARIES.items() if not self.library(name).exists()
        ]
        wants = [f"these Debian packages or their like: {' '.join(missing)}"] if missing else []
        if not shutil.which("cargo"):
            wants.append("Rust 1.95 or later: https://rustup.rs")
        if wants:
            sys.exit("Building Heddle needs " + "\nand ".join(wants))

    @property
    def link_flags(self) -> list[str]:
        flags = [f"--target={self.multiarch}", "-fuse-ld=lld-22", "-s"]
        if self.sysroot:
            compilers, unwinder = map(self._folder_of, ["libgcc.a", "libgcc_s.so.1"])
            libraries = self.sysroot / "usr/lib64"
            flags += [f"--sysroot={self.sysroot}", f"--gcc-install-dir={compilers}"]
            flags += [f"-B{libraries}", f"-L{libraries}", f"-L{compilers}", f"-L{unwinder}"]
            # The compiler's own libgcc_s asks for a newer glibc, but is not the one that is loaded.
            flags.append("-Wl,--allow-shlib-undefined")
        return flags

    def _folder_of(self, library: str) -> Path:
        return Path(run(f"{self.multiarch}-g++", f"-print-file-name={library}").strip()).parent

    def compile(self, source: Path, *flags: object) -> Path:
        product = self.scratch / f"{source.name}.o"
        usual = [f"--target={self.multiarch}", "-O1", "-fPIC", "-Wall", "-Wextra", "-Werror"]
        cache = ["ccache"] if shutil.which("ccache") else []
        run(*cache, "clang-22", *usual, *flags, "-c", source, "-o", product)
        return product

    def link(self, product: Path, *inputs: object) -> None:
        product.parent.mkdir(parents=True, exist_ok=True)
        run("clang-22", *self.link_flags, *inputs, "-o", product)
