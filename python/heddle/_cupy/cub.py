"""Stands in for CUB's reductions, scans and histograms.

CuPy has already checked that the input is contiguous, and that the result has its type. When one of
these returns None, CuPy uses a general kernel of its own.
"""

import functools
import math
from typing import Any

import cupy
import numpy

from . import host

_THREADS = 64

# The elements that one block takes of a reduction over a whole array.
_PIECE = 1 << 15

# Below this many elements, a kernel is not worth compiling.
_LEAST_SIZE = 1 << 16

# Each block reduces `length` elements, and the last one those that are left of `size`.
_REDUCE = """
extern "C" __global__ void heddle_reduce(const T *in, T *out, long long length, long long size) {
  __shared__ T partial[THREADS];
  long long start = blockIdx.x * length, end = min(start + length, size);
  T a = FIRST;
  for (long long i = start + threadIdx.x; i < end; i += THREADS) {
    T b = in[i];
    a = COMBINE;
  }
  partial[threadIdx.x] = a;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      T b = partial[threadIdx.x + half];
      partial[threadIdx.x] = a = COMBINE;
    }
  }
  if (threadIdx.x == 0) out[blockIdx.x] = a;
}
"""

# For each operation, what a thread starts with and how it takes in a value.
_OPERATIONS = {
    "CUPY_CUB_SUM": ("0", "a + b"),
    "CUPY_CUB_PROD": ("1", "a * b"),
    "CUPY_CUB_MIN": ("in[start]", "(b < a) | (b != b) ? b : a"),
    "CUPY_CUB_MAX": ("in[start]", "(b > a) | (b != b) ? b : a"),
}

_SCANS = {"CUPY_CUB_CUMSUM": numpy.add, "CUPY_CUB_CUMPROD": numpy.multiply}


def adapt(cub: Any) -> None:
    cub.device_reduce = device_reduce
    cub.device_segmented_reduce = device_segmented_reduce
    cub.device_scan = device_scan
    cub.device_histogram = device_histogram


def device_reduce(
    x: Any, op: Any, _axes: Any, _kept: Any, out: Any = None, keepdims: bool = False
) -> Any:
    if not _suits_the_kernel(x, op, out):
        return None
    result = x
    while result.size > 1:
        result = _reduce(result, op, _PIECE)
    return result.reshape((1,) * x.ndim if keepdims else ())


def device_segmented_reduce(
    x: Any,
    op: Any,
    axes: tuple[int, ...],
    kept: tuple[int, ...],
    out: Any = None,
    keepdims: bool = False,
    contiguous_size: int = 0,
) -> Any:
    if not _suits_the_kernel(x, op, out) or contiguous_size < _THREADS:
        return None
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
    shape = shape if keepdims else [shape[axis] for axis in kept]
    return _reduce(x, op, contiguous_size).reshape(
        shape, order="C" if x.flags.c_contiguous else "F"
    )


def _suits_the_kernel(x: Any, op: Any, out: Any) -> bool:
    is_plain = x.dtype.kind in "iu" or x.dtype.char in "fd"
    return is_plain and x.size >= _LEAST_SIZE and op.name in _OPERATIONS and out is None


def _reduce(x: Any, op: Any, length: int) -> Any:
    result = cupy.empty(math.ceil(x.size / length), x.dtype)
    _kernel(op.name, x.dtype)((result.size,), (_THREADS,), (x, result, length, x.size))
    return result


@functools.cache
def _kernel(operation: str, dtype: numpy.dtype[Any]) -> Any:
    first, combine = _OPERATIONS[operation]
    macros = {"T": cupy._core._scalar.get_typename(dtype), "FIRST": first, "COMBINE": combine}
    head = "".join(f"#define {name} {text}\n" for name, text in macros.items())
    return cupy.RawKernel(f"{head}#define THREADS {_THREADS}\n{_REDUCE}", "heddle_reduce")


def device_scan(x: Any, op: Any) -> Any:
    """Scans `x` in place. One pass on one core is faster than a GPU's three on a few."""
    # A running sum of floats that is kept in their own precision stalls, where a GPU's does not.
    wide = {"e": "d", "f": "d", "F": "D"}.get(x.dtype.char, x.dtype)
    if not host.can_wait():
        return None
    values, scan = host.view_of(x), _SCANS[op.name]
    carry = scan.identity
    with numpy.errstate(all="ignore"):
        for start in range(0, values.size, _PIECE):
            piece = values[start : start + _PIECE].astype(wide, copy=False)
            if start:
                piece[0] = scan(carry, piece[0])
            carry = scan.accumulate(piece, dtype=wide, out=piece)[-1]
            values[start : start + _PIECE] = piece
    return x


def device_histogram(x: Any, counts: Any, bins: Any) -> Any:
    """`bins` holds the edges, or is the number of edges from 0 on that lie 1 apart."""
    if isinstance(bins, cupy.ndarray) or not host.can_wait():
        return None
    values = host.view_of(cupy.ascontiguousarray(x)).astype(numpy.intp, copy=False)
    host.view_of(counts)[...] = numpy.bincount(values, minlength=counts.size)
    return counts
