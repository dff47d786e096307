"""Stands in for CUB's reductions, scans and histograms.

When one of these returns None, CuPy uses a general kernel of its own.
"""

from typing import Any

import cupy
import numpy

from . import host, reductions, scans
from .refusal import refuse_others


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
    cub.device_scan = scans.device_scan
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


def device_histogram(x: Any, counts: Any, bins: Any) -> Any:
    """`bins` holds the edges, or is the number of edges from 0 on that lie 1 apart."""
    if isinstance(bins, cupy.ndarray) or not host.can_wait():
        return None
    values = host.view_of(cupy.ascontiguousarray(x)).astype(numpy.intp, copy=False)
    host.view_of(counts)[...] = numpy.bincount(values, minlength=counts.size)
    return counts
