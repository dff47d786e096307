"""Counts bytes with a Numba kernel. Run it with `heddle exec -- python numba_histogram.py`."""

from typing import Any

import numpy as np
from numba import cuda, int32

BINS = 256


@cuda.jit
def histogram(data: Any, counts: Any) -> None:
    own = cuda.shared.array(BINS, int32)
    own[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), data.size, cuda.gridsize(1)):
        cuda.atomic.add(own, data[i], 1)
    cuda.syncthreads()
    cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])


data = np.random.default_rng(1).integers(BINS, size=1_000_000, dtype=np.uint8)
counts = cuda.to_device(np.zeros(BINS, np.int32))
histogram[128, BINS](cuda.to_device(data), counts)
assert (counts.copy_to_host() == np.bincount(data)).all()
print("the counts match NumPy's")
