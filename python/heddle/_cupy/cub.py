"""Stands in for CUB's reductions, scans and histograms.

When one of these returns None, CuPy uses a general kernel of its own.
"""

from typing import Any

import cupy
import numpy

from . import host, reductions
from .refusal import refuse_others

# The elements that a scan widens at a time.
_PIECE = 1 << 15

_SCANS = {"CUPY_CUB_CUMSUM": numpy.add, "CUPY_CUB_CUMPROD": numpy.multiply}


def adapt(cub: Any) -> None:
    original = cub.cub_reduction

    def cub_reduction(
        x: Any,
        op: Any,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
    ) -> Any:
        result = original(x, op, axis, dtype, out, keepdims)
        # CuPy's `min` passes `out` in the place of `dtype`.
        if result is None and out is None and not isinstance(dtype, cupy.ndarray):
            return reductions.reduce(x, op.name, axis, dtype, keepdims)
        return result

    refuse_others(cub, "device_", ())
    cub.cub_reduction = cub_reduction
    # CUB has no reduction over columns, so ours take their cases in the function above.
    cub.device_reduce = _decline
    cub.device_segmented_reduce = device_segmented_reduce
    cub.device_scan = device_scan
    cub.device_histogram = device_histogram


def _decline(*_arguments: object, **_options: object) -> None:
    return None


def device_segmented_reduce(
    x: Any, op: Any, axes: Any, _kept: Any, out: Any = None, keepdims: bool = False, _size: int = 0
) -> Any:
    """Keeps Fortran's order in the result, as CUB does and the general kernel does not."""
    if x.flags.c_contiguous or out is not None:
        return None
    name = op.name.removeprefix("CUPY_CUB_").lower()
    options = {"dtype": x.dtype} if name in ("sum", "prod") else {}
    mirrored = tuple(x.ndim - 1 - axis for axis in axes)
    return getattr(x.T, name)(mirrored, keepdims=keepdims, **options).T


def device_scan(x: Any, op: Any) -> Any:
    """Scans `x` in place. One pass on one core is faster than a GPU's three on a few."""
    # A running sum of floats that is kept in their own precision stalls, where a GPU's does not.
    wide = {"e": "d", "f": "d", "F": "D"}.get(x.dtype.char, x.dtype)
    if not x.flags.c_contiguous or not host.can_wait():
        return None
    values, scan = host.view_of(x).reshape(-1), _SCANS[op.name]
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
