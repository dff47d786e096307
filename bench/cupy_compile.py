"""Times new elementwise CuPy kernels, from their source to their first result.

Run it with `heddle exec -- python bench/cupy_compile.py`. It prints milliseconds by the clock.
"""

import os
import random
import statistics
import time

os.environ["CUPY_CACHE_IN_MEMORY"] = "1"

import cupy
import numpy

KERNELS = 21


def first_result(x: cupy.ndarray) -> float:
    # A random term keeps the kernel out of every cache.
    term = random.randrange(1 << 40)
    start = time.perf_counter()
    kernel = cupy.ElementwiseKernel("int64 x", "int64 y", f"y = 3 * x + {term}", "scale")
    result = kernel(x).get()
    milliseconds = (time.perf_counter() - start) * 1e3
    assert (result == 3 * x.get() + term).all()
    return milliseconds


values = cupy.asarray(numpy.arange(1000))
first, *later = (first_result(values) for _ in range(KERNELS))
print(
    f"the first kernel: {first:.0f} ms; the median of the others: {statistics.median(later):.0f} ms"
)
