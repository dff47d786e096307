"""Leads cuda-bindings' calls of the runtime API to Heddle.

Its wheel holds NVIDIA's static runtime, which works only with NVIDIA's driver. Every user of that,
CuPy included, takes its functions from the capsules of `cuda.bindings.cyruntime` on import.
"""

import contextlib
import ctypes
import functools
import sys
import warnings
from typing import Any

from . import _imports, _releases, _toolkit
from ._errors import SetupError

_NOT_SUPPORTED = 801

# The symbols that CUDA 12's headers give these names.
_SYMBOLS = {
    "cudaGetDeviceProperties": "cudaGetDeviceProperties_v2",
    "cudaSignalExternalSemaphoresAsync": "cudaSignalExternalSemaphoresAsync_v2",
    "cudaStreamGetCaptureInfo": "cudaStreamGetCaptureInfo_v2",
    "cudaWaitExternalSemaphoresAsync": "cudaWaitExternalSemaphoresAsync_v2",
    "getLocalRuntimeVersion": "cudaRuntimeGetVersion",
}

# These only fill in a struct.
_CONSTRUCTORS = {"cudaCreateChannelDesc", "make_cudaExtent", "make_cudaPitchedPtr", "make_cudaPos"}

_set_pointer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p)(
    ("PyCapsule_SetPointer", ctypes.pythonapi)
)


def prepare() -> None:
    _toolkit.load_driver()
    _imports.after("cuda.bindings.cyruntime", _redirect)


def _redirect(cyruntime: Any) -> None:
    version = sys.modules["cuda.bindings"].__version__
    if _releases.numbers(version)[0] != 12:
        raise SetupError(
            f"Heddle is a CUDA 12 toolkit, and cuda-bindings {version} is for another CUDA. "
            "Install the wheels for CUDA 12, such as cupy-cuda12x and 'cuda-bindings<13'."
        )
    _refuse_nvidias_symbols()
    runtime = _toolkit.library("cudart")
    for name, capsule in cyruntime.__pyx_capi__.items():
        if name not in _CONSTRUCTORS:
            function = getattr(runtime, _SYMBOLS.get(name, name), None) or _missing(name)
            _set_pointer(capsule, ctypes.cast(function, ctypes.c_void_p))


def _refuse_nvidias_symbols() -> None:
    """The bindings look among the process's global symbols first, and only then in a library."""
    for library, symbol in ("cublas", "cublasCreate_v2"), ("nvrtc", "nvrtcVersion"):
        found = getattr(ctypes.CDLL(None), symbol, None)
        if found and bytes(found) != bytes(_toolkit.library(library)[symbol]):
            raise SetupError(
                f"this process has loaded NVIDIA's {library} for all to use, as importing PyTorch "
                "does. Call heddle.enable() first, or start the program with `heddle exec --`."
            )


# The cache keeps each function alive.
@functools.cache
def _missing(name: str) -> Any:
    def refuse() -> int:
        # An exception cannot cross into C, where it would leave the result undefined.
        with contextlib.suppress(RuntimeWarning):
            warnings.warn(f"Heddle does not support {name}", RuntimeWarning, stacklevel=2)
        return _NOT_SUPPORTED

    return ctypes.CFUNCTYPE(ctypes.c_int)(refuse)
