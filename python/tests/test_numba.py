import math
from pathlib import Path

import numpy as np
import pytest
from numba import cuda

pytestmark = pytest.mark.filterwarnings("ignore:Grid size", "ignore:Host array")


def test_the_example(run):
    example = Path(__file__).parents[2] / "examples/numba_histogram.py"
    assert run(example.read_text()) == "the counts match NumPy's\n"


def test_each_form_of_range_makes_pythons_trips():
    def trips(own, start, stop, step, out):
        for i in range(own, stop, 4):
            out[own, 0] += 1 + i % 7
            for j in range(i, min(stop, 40)):
                out[own, 1] += j
        for i in range(start + own, stop):
            out[own, 2] += out.shape[1] * i
        for i in range(start, stop, step):
            out[own, 3] += i
        for i in range(-4, 9, 3):
            out[own, i % 2 - 2] += i

    on_device = cuda.jit(trips)
    kernel = cuda.jit(lambda a, b, c, out: on_device(cuda.threadIdx.x, a, b, c, out))
    for limits in [(0, 0, 1), (-9, 30, 4), (5, -6, -2), (2, 3, 2**62)]:
        got, expected = np.zeros((2, 8, 6), np.int64)
        kernel[1, 8](*limits, got)
        for own in range(8):
            trips(own, *limits, expected)
        assert (got == expected).all(), limits


def test_strides_negative_indices_and_math():
    @cuda.jit("void(float64[:], float64[:])")
    def kernel(x, y):
        i = cuda.grid(1)
        y[i] = math.exp(x[i - 3]) + cuda.shfl_xor_sync(-1, x[i], 1)

    whole, y = np.linspace(0, 1, 64), np.zeros(32)
    kernel[1, 32](cuda.to_device(whole)[::2], y)
    x = whole[::2]
    np.testing.assert_allclose(y, np.exp(np.roll(x, 3)) + x[np.arange(32) ^ 1], rtol=1e-15)


def test_half_precision_comes_from_heddles_headers():
    @cuda.jit
    def kernel(x):
        x[0] = x[0] * x[1] + cuda.fp16.hsqrt(x[1])

    x = np.array([1.5, 4], np.float16)
    kernel[1, 1](x)
    assert x[0] == 8


def test_a_function_in_c_may_have_no_result():
    source = cuda.CUSource('extern "C" __device__ void put(long at, bool on) { *(int *)at = on; }')
    put = cuda.declare_device("put", "void(int64, boolean)", link=source, abi="c")

    @cuda.jit
    def kernel(address):
        put(address, True)

    x = cuda.to_device(np.zeros(1, np.int32))
    kernel[1, 1](x.__cuda_array_interface__["data"][0])
    assert x[0] == 1


def test_a_kernel_raises_under_debug():
    @cuda.jit(debug=True, opt=False)
    def kernel(x):
        if cuda.threadIdx.x == x[0]:
            raise ValueError("this thread")

    with pytest.raises(ValueError, match=r"tid=\[0, 0, 5\].*this thread"):
        kernel[1, 8](np.array([5]))


def test_a_grid_synchronizes():
    @cuda.jit
    def kernel(x, y):
        x[cuda.grid(1)] = cuda.grid(1)
        cuda.cg.this_grid().sync()
        y[cuda.grid(1)] = x[-1 - cuda.grid(1)]

    x, y = np.zeros((2, 128))
    kernel[2, 64](x, y)
    assert (y == np.arange(128)[::-1]).all()


def test_check_names_the_lines_of_an_overrun_and_a_race(check):
    findings = check("""
        import numpy as np
        from numba import cuda

        @cuda.jit(device=True)
        def mirrored(tile):
            return tile[63 - cuda.threadIdx.x]

        @cuda.jit
        def right(x):
            tile = cuda.shared.array(64, np.float32)
            tile[cuda.threadIdx.x] = x[cuda.threadIdx.x]
            cuda.syncthreads()
            cuda.atomic.add(x, cuda.threadIdx.x // 2, mirrored(tile))

        @cuda.jit
        def overruns(x):
            for i in range(cuda.grid(1), x.size + 1, cuda.gridsize(1)):
                x[i] = 1

        @cuda.jit
        def races(x):
            x[0] += cuda.threadIdx.x

        for kernel in right, overruns, races:
            kernel[1, 64](cuda.to_device(np.zeros(100, np.float32)))
        cuda.synchronize()
    """)
    places = {(f["kind"], Path(s["file"]).name, s["line"]) for f in findings for s in f["sides"]}
    assert places == {("out-of-range", "program.py", 19), ("data-race", "program.py", 23)}
