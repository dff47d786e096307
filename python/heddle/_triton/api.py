"""The calls into Heddle. None of them needs a current context."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from .. import _toolkit

_PARAMETERS: dict[str, list[Any]] = {
    "cuInit": [c_uint],
    "cuDeviceGetAttribute": [c_void_p, c_int, c_int],
    "cuFuncGetAttribute": [c_void_p, c_int, c_void_p],
    "cuFuncGetParamInfo": [c_void_p, c_size_t, c_void_p, c_void_p],
    "cuFuncSetAttribute": [c_void_p, c_int, c_int],
    "cuLaunchKernelEx": [c_char_p, c_void_p, c_void_p, c_void_p],
    "cuLibraryGetKernel": [c_void_p, c_void_p, c_char_p],
    "cuLibraryLoadData": [c_void_p, c_char_p] + [c_void_p, c_void_p, c_uint] * 2,
    "cuLibraryUnload": [c_void_p],
    "cuStreamSynchronize": [c_void_p],
    "cudaDeviceSetLimit": [c_uint, c_size_t],
    "cudaDeviceSynchronize": [],
    "cudaEventCreate": [c_void_p],
    "cudaEventDestroy": [c_void_p],
    "cudaEventElapsedTime": [c_void_p, c_void_p, c_void_p],
    "cudaEventRecord": [c_void_p, c_void_p],
    "cudaEventSynchronize": [c_void_p],
    "heddleDeclareArray": [c_void_p, c_size_t],
    "heddleForgetArray": [c_void_p, c_size_t],
}


@functools.cache
def function(name: str) -> Callable[..., int]:
    """The function as it is, which gives a status."""
    return ctypes.CFUNCTYPE(c_int, *_PARAMETERS[name])((name, _toolkit.library("cudart")))


def call(name: str, *arguments: object) -> None:
    status = function(name)(*arguments)
    if status != 0:
        describe = ctypes.CFUNCTYPE(c_char_p, c_int)
        text = describe(("cudaGetErrorString", _toolkit.library("cudart")))(status)
        # Programs look for the start of the message that Triton's own driver gives.
        raise RuntimeError(f"Triton Error [CUDA]: {text.decode(errors='replace')}")


def get(kind: Any, name: str, *arguments: object) -> Any:
    """Calls a function that stores its result through its first parameter."""
    result = kind()
    call(name, ctypes.byref(result), *arguments)
    return result.value
