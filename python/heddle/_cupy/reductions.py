"""Reduces large contiguous arrays on every core, which CuPy's general kernel does not."""

import functools
import math
from typing import Any

import cupy
import numpy

from . import host

# Below this many elements, a kernel is not worth compiling.
_LEAST_SIZE = 1 << 16

_THREADS = 64

# How many values one launch combines: of a row, and of a column.
_ROW_PIECE = 1 << 15
_COLUMN_PIECE = 32

# Each kernel cuts an axis of `length` into `pieces`, and leaves one value for each.
_ROWS = """
extern "C" __global__ void heddle_reduce(const T *in, T *out, long length, long pieces, long) {
  __shared__ T partial[THREADS];
  long start = blockIdx.x % pieces * PIECE, end = min(start + PIECE, length);
  in += blockIdx.x / pieces * length;
  T a = FIRST(in[start]);
  for (long i = start + threadIdx.x; i < end; i += THREADS) a = combine(a, in[i]);
  partial[threadIdx.x] = a;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] = a = combine(a, partial[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) out[blockIdx.x] = a;
}
"""

_COLUMNS = """
extern "C" __global__
void heddle_reduce(const T *in, T *out, long length, long pieces, long width) {
  long across = (width + THREADS - 1) / THREADS;
  long piece = blockIdx.x / across, column = blockIdx.x % across * THREADS + threadIdx.x;
  if (column >= width) return;
  long start = piece % pieces * PIECE, end = min(start + PIECE, length);
  in += piece / pieces * length * width + column;
  T a = in[start * width];
  for (long i = start + 1; i < end; i++) a = combine(a, in[i * width]);
  out[piece * width + column] = a;
}
"""

# For each of CUB's operations, what a thread starts with and how it takes in a value.
_OPERATIONS = {
    "CUPY_CUB_SUM": ("0", "a + b"),
    "CUPY_CUB_PROD": ("1", "a * b"),
    "CUPY_CUB_MIN": ("any", "(b < a) | (b != b) ? b : a"),
    "CUPY_CUB_MAX": ("any", "(b > a) | (b != b) ? b : a"),
}

_SEARCHES = {"CUPY_CUB_ARGMIN": numpy.argmin, "CUPY_CUB_ARGMAX": numpy.argmax}


def reduce(x: Any, operation: str, axis: Any, dtype: Any, keepdims: bool) -> Any:
    """The result, or None if this case is left to CuPy."""
    if x.size < _LEAST_SIZE or not (x.dtype.kind in "iu" or x.dtype.char in "fd"):
        return None
    axes, kept = cupy._core._reduction._get_axis(axis, x.ndim)
    if not axes or axes[-1] - axes[0] >= len(axes) or not x.flags.forc:
        return None
    shape = [1 if index in axes else size for index, size in enumerate(x.shape)]
    shape = shape if keepdims else [shape[index] for index in kept]
    if operation in _SEARCHES:
        if kept or dtype is not None or not x.flags.c_contiguous or not host.can_wait():
            return None
        return cupy.asarray(_SEARCHES[operation](host.view_of(x))).reshape(shape)

    # Without a type, sums and products of narrow integers are widened.
    widens = operation in ("CUPY_CUB_SUM", "CUPY_CUB_PROD") and x.dtype.kind in "iu"
    if (widens and x.itemsize < 8) if dtype is None else numpy.dtype(dtype) != x.dtype:
        return None
    order = "C" if x.flags.c_contiguous else "F"
    length = math.prod(x.shape[index] for index in axes)
    width = math.prod(x.shape[axes[-1] + 1 :] if order == "C" else x.shape[: axes[0]])
    if (length if width == 1 else width) < _THREADS or length == 1:
        return None
    while length > 1:
        x, length = _shorten(x, operation, length, width)
    return x.reshape(shape, order=order)


def _shorten(x: Any, operation: str, length: int, width: int) -> tuple[Any, int]:
    """Reduces each piece of the axis whose elements lie `width` apart."""
    text, piece = (_ROWS, _ROW_PIECE) if width == 1 else (_COLUMNS, _COLUMN_PIECE)
    pieces = -(-length // piece)
    result = cupy.empty(x.size // length * pieces, x.dtype)
    blocks = result.size // width * -(-width // _THREADS)
    kernel = _kernel(text, piece, operation, x.dtype)
    kernel((blocks,), (_THREADS,), (x, result, length, pieces, width))
    return result, pieces


@functools.cache
def _kernel(text: str, piece: int, operation: str, dtype: numpy.dtype[Any]) -> Any:
    first, combine = _OPERATIONS[operation]
    head = f"""
        typedef {cupy._core._scalar.get_typename(dtype)} T;
        constexpr long THREADS = {_THREADS}, PIECE = {piece};
        #define FIRST(any) {first}
        __device__ T combine(T a, T b) {{ return {combine}; }}
    """
    return cupy.RawKernel(head + text, "heddle_reduce")
