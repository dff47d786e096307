"""Keeps PyTorch's CUDA build on the CPU. Its kernels are machine code for NVIDIA's GPUs."""

import contextlib
import ctypes
import importlib.util
import os
import sys
import warnings
from pathlib import Path
from typing import Any, NoReturn

from . import _imports, _toolkit
from ._errors import SetupError, UnsupportedError

# What PyTorch links and `heddle exec` also puts on the library path, each after those it needs.
_SONAMES = (
    "libcudart.so.12",
    "libnvJitLink.so.12",
    "libnvrtc.so.12",
    "libcublasLt.so.12",
    "libcublas.so.12",
    "libcurand.so.10",
)


def prepare() -> None:
    if "torch" not in sys.modules:
        _load_nvidias_libraries()
    _imports.after("torch", _hide_the_device)


def _load_nvidias_libraries() -> None:
    wheels = importlib.util.find_spec("nvidia")
    folders = [Path(folder) for folder in wheels and wheels.submodule_search_locations or []]
    if not folders:
        return
    # CuPy links cuFFT by name too. Heddle's has all that PyTorch needs to be imported.
    with contextlib.suppress(SetupError):
        _toolkit.claim_soname("libcufft.so.11")
    for soname in _SONAMES:
        for file in (file for folder in folders for file in folder.glob(f"*/lib/{soname}")):
            ctypes.CDLL(str(file))
    _keep_symbols_apart()


def _keep_symbols_apart() -> None:
    """Sets how PyTorch's libraries are loaded, until the last of them is."""
    flags = sys.getdlopenflags()
    # A client that loads the driver for all to use makes Heddle's runtime global with it.
    own_first = os.RTLD_DEEPBIND if hasattr(ctypes.CDLL(None), "heddleDeclareArray") else 0

    def choose(python: int, for_all: int) -> None:
        sys.setdlopenflags(python)
        ctypes.RTLD_GLOBAL = for_all  # type: ignore[misc]

    # PyTorch would make NVIDIA's symbols global, and cuda-bindings prefers a global symbol.
    choose(flags, os.RTLD_LOCAL | own_first)
    _imports.before("torch._C", lambda: choose(flags | own_first, os.RTLD_GLOBAL))
    _imports.after("torch._C", lambda _: choose(flags, os.RTLD_GLOBAL))


def _hide_the_device(torch: Any) -> None:
    if torch.version.cuda is None:
        return
    _toolkit.load_driver()
    # NVIDIA's runtime refuses Heddle's driver. PyTorch warns of that once, and remembers it.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch._C._cuda_getDeviceCount()
    # Otherwise it would count the devices with NVML.
    torch.cuda._device_count_nvml = lambda: 0
    torch._C._cuda_init = _refuse


def _refuse() -> NoReturn:
    raise UnsupportedError(
        "PyTorch's CUDA kernels are machine code for NVIDIA's GPUs, which Heddle cannot run. "
        "Keep tensors on the CPU: Triton's kernels take them there."
    )
