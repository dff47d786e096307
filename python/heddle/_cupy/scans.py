"""Running sums and products, in place.

Floats are summed as doubles. One after another in their own precision they would stall, where a
GPU's tree does not.
"""

import functools
from typing import Any

import cupy
import numpy

from . import host

# Below this many elements, a kernel is not worth compiling.
_LEAST_SIZE = 1 << 16

_PIECE = 1 << 15
_MOST_PIECES = 1 << 10

_WIDER = {"e": "d", "f": "d", "F": "D"}

_OPERATIONS = {"CUPY_CUB_CUMSUM": (numpy.add, "+"), "CUPY_CUB_CUMPROD": (numpy.multiply, "*")}

# A block is one thread, with one piece. The first launch notes each piece's total.
_KERNEL = """
extern "C" __global__ void heddle_scan(T *x, Wide *totals, long size, long piece, long is_first) {
  long start = blockIdx.x * piece, end = min(start + piece, size);
  Wide running = IDENTITY;
  if (is_first) {
    for (long i = start; i < end; i++) running = running OPERATOR x[i];
    totals[blockIdx.x] = running;
  } else {
    for (long i = 0; i < blockIdx.x; i++) running = running OPERATOR totals[i];
    for (long i = start; i < end; i++) x[i] = running = running OPERATOR x[i];
  }
}
"""


def device_scan(x: Any, op: Any) -> Any:
    if not x.flags.c_contiguous:
        return None
    wide = numpy.dtype(_WIDER.get(x.dtype.char, x.dtype))
    # NumPy is quicker with integers.
    if x.size >= _LEAST_SIZE and x.dtype.char in "fd":
        piece = max(_PIECE, -(-x.size // _MOST_PIECES))
        totals = cupy.empty(-(-x.size // piece), wide)
        for is_first in 1, 0:
            _kernel(op.name, x.dtype, wide)(
                totals.shape, (1,), (x, totals, x.size, piece, is_first)
            )
        return x
    if not host.can_wait():
        return None
    values = host.view_of(x).reshape(-1)
    with numpy.errstate(all="ignore"):
        _OPERATIONS[op.name][0].accumulate(values, dtype=wide, out=values)
    return x


@functools.cache
def _kernel(operation: str, dtype: numpy.dtype[Any], wide: numpy.dtype[Any]) -> Any:
    function, operator = _OPERATIONS[operation]
    head = f"""
        typedef {cupy._core._scalar.get_typename(dtype)} T;
        typedef {cupy._core._scalar.get_typename(wide)} Wide;
        #define IDENTITY {function.identity}
        #define OPERATOR {operator}
    """
    return cupy.RawKernel(head + _KERNEL, "heddle_scan")
