"""Heddle's toolkit folder and its libraries.

A library that is loaded under one of NVIDIA's SONAMEs answers to that name for the whole process,
where PyTorch's CUDA build needs NVIDIA's own. So clients get Heddle's under other names, and none
of their symbols becomes global. The driver is the exception, since clients link it by name.
"""

import contextlib
import ctypes
import functools
import os
import shutil
import subprocess
from pathlib import Path

from ._errors import SetupError

DRIVER = "libcuda.so.1"

# Names the folder in which `heddle check` collects what its programs report.
_SESSION = "HEDDLE_CHECK_SESSION"

_EVERY_FRONT = "lib64/libheddle_fronts.so"

# The file of each library, by the name that cuda-pathfinder has for it.
LIBRARIES = {
    "cuda": f"lib64/{DRIVER}",
    "cudart": _EVERY_FRONT,
    "nvJitLink": _EVERY_FRONT,
    "nvml": _EVERY_FRONT,
    "nvrtc": _EVERY_FRONT,
    "nvvm": _EVERY_FRONT,
    "cublas": "../libheddle_blas.so",
    "cublasLt": "../libheddle_blas.so",
    "cufft": "../libheddle_fft.so",
    "curand": "../libheddle_rand.so",
}


def own_folder() -> Path | None:
    """The toolkit of the wheel, or the one that holds this copy of the package."""
    package = Path(__file__).resolve().parent
    places = (package / "_files/cuda", package.parents[1])
    return next((place for place in places if (place / _EVERY_FRONT).exists()), None)


@functools.cache
def folder() -> Path:
    """The package's own toolkit, or else that of the command."""
    if own := own_folder():
        return own
    command = shutil.which("heddle")
    if command is None:
        raise SetupError("Heddle's toolkit is not found: put the `heddle` command on PATH")
    answer = subprocess.run([command, "cuda-home"], capture_output=True, check=False)
    if answer.returncode != 0:
        raise SetupError(f"`heddle cuda-home` failed: {os.fsdecode(answer.stderr).strip()}")
    return Path(os.fsdecode(answer.stdout.rstrip(b"\n")))


def path(name: str) -> str:
    """The file of one of `LIBRARIES`."""
    return os.path.normpath(folder() / LIBRARIES[name])


@functools.cache
def library(name: str) -> ctypes.CDLL:
    """Loads one of `LIBRARIES`."""
    load_driver()
    return ctypes.CDLL(path(name))


@functools.cache
def load_driver() -> None:
    """Makes Heddle's the `libcuda.so.1` of this process."""
    claim_soname(DRIVER)


def claim_soname(soname: str) -> None:
    """Loads a library of `lib64`, so that whatever links `soname` gets Heddle's."""
    ours = ctypes.CDLL(str(folder() / "lib64" / soname))
    if ctypes.CDLL(soname)._handle != ours._handle:
        raise SetupError(
            f"this process has loaded another {soname}, which Heddle's cannot replace. Call "
            "heddle.enable() before other imports, or start the program with `heddle exec --`."
        )


def is_checking() -> bool:
    """Whether this process runs under `heddle check`."""
    return bool(os.environ.get(_SESSION))


def keep_source(name: str, text: str) -> None:
    """Under `heddle check`, lets findings quote the lines of a source that is in no file."""
    with contextlib.suppress(OSError), Path(os.environ[_SESSION], name).open("xb") as file:
        file.write(text.encode())
