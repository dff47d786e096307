"""Sorts with NumPy in place of Thrust: stably, along the last axis, and with NaNs last."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray

from . import host

Array = NDArray[Any]

# Fewer elements than this are not worth a thread.
_LEAST_SHARE = 1 << 16


def adapt(thrust: Any) -> None:
    thrust.sort, thrust.argsort, thrust.lexsort = sort, argsort, lexsort


def sort(
    dtype: DTypeLike, data: int, _scratch: int, shape: Sequence[int], descending: bool = False
) -> None:
    values = host.view(data, shape, _sortable(dtype, NotImplementedError))
    keys = _keys(values, descending)
    if keys.dtype.kind == "c":
        keys.sort(kind="stable")
    elif keys.dtype.kind == "f":
        # NumPy's quick sort keeps neither the order of 0.0 and -0.0, nor the bits of a NaN.
        zeros, nans = keys[keys == 0], keys[numpy.isnan(keys)]
        _sort_quickly(keys)
        if numpy.signbit(zeros).any():
            keys[keys == 0] = zeros
        if nans.size:
            keys[numpy.isnan(keys)] = nans
    else:
        _sort_quickly(keys)
    if keys is not values:
        values[...] = _keys(keys, descending)


def argsort(
    dtype: DTypeLike,
    indices: int,
    data: int,
    _scratch: int,
    shape: Sequence[int],
    descending: bool = False,
) -> None:
    keys = _keys(host.view(data, shape, _sortable(dtype, NotImplementedError)), descending)
    order = host.view(indices, shape, numpy.int64)
    if keys.itemsize != 4 or shape[-1] > 1 << 32:
        order[...] = keys.argsort(kind="stable")
        return
    # A key with its index below it equals no other, so the quick sort is stable on these.
    numpy.left_shift(_as_integers(keys), 32, out=order, dtype=numpy.int64)
    order |= numpy.arange(shape[-1])
    _sort_quickly(order)
    order &= 0xFFFFFFFF


def lexsort(dtype: DTypeLike, indices: int, data: int, count: int, length: int) -> None:
    keys = _keys(host.view(data, (count, length), _sortable(dtype, TypeError)), False)
    host.view(indices, (length,), numpy.int64)[...] = numpy.lexsort(keys)


def _sortable(dtype: DTypeLike, error: type[Exception]) -> numpy.dtype[Any]:
    dtype = numpy.dtype(dtype)
    if dtype.kind not in "biufc" and dtype.name != "bfloat16":
        raise error(f"Sorting arrays with dtype '{dtype}' is not supported")
    return dtype


def _keys(values: Array, descending: bool) -> Array:
    """What to sort upwards. Doing this twice gives the values back."""
    if values.dtype.name in ("float16", "bfloat16"):
        values = values.astype(numpy.float32)
    if not descending:
        return values
    return -values if values.dtype.kind in "fc" else ~values


def _as_integers(keys: Array) -> Array:
    """An `int32` for each key of four bytes, in the same order."""
    bits = keys.view(numpy.int32)
    if keys.dtype.kind == "i":
        return bits
    if keys.dtype.kind == "u":
        return bits ^ -(1 << 31)
    magnitudes = bits & 0x7FFFFFFF
    return numpy.where(numpy.isnan(keys), 0x7FFFFFFF, magnitudes * (bits >> 31 | 1))


def _sort_quickly(keys: Array) -> None:
    """Sorts in place on every core, but not stably."""
    shares = min(host.cores(), keys.size // _LEAST_SHARE)
    if shares < 2:
        keys.sort()
        return
    rows = keys.reshape(-1, keys.shape[-1])
    with ThreadPoolExecutor(shares) as pool:

        def each(work: Callable[[Array], object], parts: list[Array]) -> None:
            list(pool.map(work, parts))

        # Halving around the middle element leaves parts that can be sorted apart.
        parts = numpy.array_split(rows, min(shares, len(rows)))
        while len(parts) < shares:
            each(lambda part: part.partition(part.shape[1] // 2), parts)
            parts = [half for part in parts for half in numpy.hsplit(part, [part.shape[1] // 2])]
        each(numpy.ndarray.sort, parts)
