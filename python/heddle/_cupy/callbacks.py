"""cuFFT's callbacks, as one kernel before the transform and one after it.

CuPy would link them with NVIDIA's static cuFFT, or have cuFFT compile them into its own kernels.
"""

import contextlib
import contextvars
import dataclasses
import functools
import re
import warnings
from collections.abc import Iterator
from typing import Any

import cupy
import numpy

from .._errors import UnsupportedError

_THREADS = 256

# For each type of element: its name, and the letter that ends those of its callbacks.
_TYPES = {
    "f": ("cufftReal", "R"),
    "d": ("cufftDoubleReal", "D"),
    "F": ("cufftComplex", "C"),
    "D": ("cufftDoubleComplex", "Z"),
}

_POINTER_TYPES = """
typedef {0} (*cufftCallbackLoad{1})(void *, size_t, void *, void *);
typedef void (*cufftCallbackStore{1})(void *, size_t, {0}, void *, void *);
typedef {0} (*cufftJITCallbackLoad{1})(void *, unsigned long long, void *, void *);
typedef void (*cufftJITCallbackStore{1})(void *, unsigned long long, {0}, void *, void *);
"""

_KERNEL = """
extern "C" __global__ void heddle_callback(void *array, {type} *plain, size_t size, void *data) {{
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) {statement};
}}
"""

_STATEMENTS = {
    "load": "plain[i] = {}(array, i, data, nullptr)",
    "store": "{}(array, i, plain[i], data, nullptr)",
}


@dataclasses.dataclass(frozen=True)
class _Callback:
    role: str
    source: str
    name: str
    options: tuple[str, ...]

    def run(self, array: Any, plain: Any, data: Any) -> None:
        """`plain` is the array that the transform itself reads or writes."""
        arguments = (array, plain, array.size, 0 if data is None else data.ptr)
        _kernel(self, array.dtype)((-(-array.size // _THREADS),), (_THREADS,), arguments)


@functools.cache
def _kernel(callback: _Callback, dtype: numpy.dtype[Any]) -> Any:
    types = "".join(_POINTER_TYPES.format(*names) for names in _TYPES.values())
    statement = _STATEMENTS[callback.role].format(callback.name)
    kernel = _KERNEL.format(type=_TYPES[dtype.char][0], statement=statement)
    source = f"#include <cufftXt.h>\n{types}#line 1\n{callback.source}{kernel}"
    return cupy.RawKernel(source, "heddle_callback", callback.options)


@dataclasses.dataclass
class _Manager:
    """What `cupy.fft` asks for plans, and keys its cache of them by."""

    cb_load: _Callback | None
    cb_store: _Callback | None
    cb_load_data: Any
    cb_store_data: Any

    # Of CuPy's two protocols, the one in which a plan is made first.
    identity = "legacy"

    def create_plan(self, request: tuple[str, tuple[Any, ...]]) -> Any:
        kind, arguments = request
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            return _plan_with_callbacks(kind)(*arguments)

    def set_callbacks(self, plan: Any) -> None:
        plan.manager = self


@functools.cache
def _plan_with_callbacks(kind: str) -> type:
    plan = getattr(cupy.cuda.cufft, kind)

    def fft(self: Any, source: Any, target: Any, direction: int) -> None:
        manager = self.manager
        loaded = cupy.empty_like(source) if manager.cb_load else source
        result = cupy.empty_like(target) if manager.cb_store else target
        if manager.cb_load:
            manager.cb_load.run(source, loaded, manager.cb_load_data)
        plan.fft(self, loaded, result, direction)
        if manager.cb_store:
            manager.cb_store.run(target, result, manager.cb_store_data)

    return type(kind, (plan,), {"fft": fft})


_current: contextvars.ContextVar[_Manager | None] = contextvars.ContextVar("fft", default=None)


def adapt(module: Any) -> None:
    # CuPy keeps these two as attributes of a class, where a plain function would become a method.
    module.get_current_callback_manager = _current.get
    module.set_cufft_callbacks = staticmethod(set_cufft_callbacks)


def set_cufft_callbacks(
    cb_load: str | None = None,
    cb_store: str | None = None,
    *,
    cb_load_aux_arr: Any = None,
    cb_store_aux_arr: Any = None,
    cb_load_name: str | None = None,
    cb_store_name: str | None = None,
    cb_load_data: Any = None,
    cb_store_data: Any = None,
    cb_ver: str = "legacy",
    nvrtc_options: tuple[str, ...] = (),
) -> contextlib.AbstractContextManager[_Manager]:
    """Gives the transforms within a `with` block a load callback, a store callback, or both."""
    if cb_ver not in ("legacy", "jit"):
        raise ValueError('cb_ver must be "legacy" or "jit"')
    if not cb_load and not cb_store:
        raise ValueError("need to specify either cb_load or cb_store, or both")
    if cb_ver == "legacy":
        _deprecate('Using the legacy callback is considered deprecated: pass cb_ver="jit"')
    if cb_load_aux_arr is not None or cb_store_aux_arr is not None:
        _deprecate("Passing cb_load_aux_arr or cb_store_aux_arr is deprecated: use cb_*_data")
    manager = _Manager(
        _callback("load", cb_load, cb_load_name, nvrtc_options),
        _callback("store", cb_store, cb_store_name, nvrtc_options),
        _data("load", cb_load, cb_load_data, cb_load_aux_arr),
        _data("store", cb_store, cb_store_data, cb_store_aux_arr),
    )
    return _using(manager)


def _deprecate(message: str) -> None:
    warnings.warn(message, DeprecationWarning, stacklevel=3)


def _callback(
    role: str, source: Any, name: str | None, options: tuple[str, ...]
) -> _Callback | None:
    if not source:
        return None
    if not isinstance(source, str):
        raise UnsupportedError("Heddle takes cuFFT's callbacks only as source text")
    pointer = f"d_{role}CallbackPtr"
    if name is None and pointer not in source:
        raise ValueError(f"need to specify cb_{role}_name, or {pointer} in cb_{role}")
    if name is None:
        # A call through the pointer would be slower.
        assignment = re.search(rf"{pointer}\s*=\s*(\w+)\s*;", source)
        name = assignment[1] if assignment else pointer
    return _Callback(role, source, name, options)


def _data(role: str, source: Any, data: Any, array: Any) -> Any:
    if data is not None and array is not None:
        raise ValueError(f"only use cb_{role}_data and not cb_{role}_aux_arr")
    data = data if array is None else array.data
    if data is not None and not source:
        raise ValueError(f"{role} callback is not given")
    return data


@contextlib.contextmanager
def _using(manager: _Manager) -> Iterator[_Manager]:
    token = _current.set(manager)
    try:
        yield manager
    finally:
        _current.reset(token)
