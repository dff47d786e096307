"""Lets NumPy work on device memory, which is the host's."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any

import cupy
import numpy
from numpy.typing import DTypeLike, NDArray


def view(address: int, shape: Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """The contiguous array at `address`, once the current stream's work is done."""
    cupy.cuda.get_current_stream().synchronize()
    size = math.prod(shape) * numpy.dtype(dtype).itemsize
    memory = (ctypes.c_char * size).from_address(address) if size else bytearray()
    return numpy.ndarray(tuple(shape), dtype, memoryview(memory))


def view_of(array: Any) -> NDArray[Any]:
    """The same for a CuPy array in C order."""
    return view(array.data.ptr, array.shape, array.dtype)


def can_wait() -> bool:
    """A stream that is being captured cannot be waited for."""
    return not cupy.cuda.get_current_stream().is_capturing()


def cores() -> int:
    runtime = cupy.cuda.runtime
    return int(runtime.deviceGetAttribute(runtime.cudaDevAttrMultiProcessorCount, 0))
