"""Compiling takes most of the time, so these tests share kernels where they can."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import cupy
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = numpy.random.default_rng(1)


def test_the_example(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/cupy_pi.py"))
    assert capsys.readouterr().out == "pi is about 3.14\n"


@pytest.mark.parametrize("axis", [None, 0, 1, 2, (0, 1), (1, 2)])
@pytest.mark.parametrize("order", "CF")
def test_sums(order, axis):
    host = numpy.asarray(RANDOM.integers(-9, 9, (67, 33, 1001)), order=order)
    device = cupy.asarray(host)
    assert_array_equal(device.sum(axis).get(), host.sum(axis), strict=True)
    assert device.sum(axis, keepdims=True).shape == host.sum(axis, keepdims=True).shape


def test_a_small_sum_keeps_fortrans_order():
    host = numpy.asfortranarray(RANDOM.integers(-9, 9, (2, 3, 4)))
    result = cupy.asarray(host).sum(0)
    assert result.flags.f_contiguous and (result.get() == host.sum(0)).all()


def test_a_maximum_keeps_a_nan():
    host = -1 - RANDOM.random(100_001)
    assert cupy.asarray(host).max().get() == host.max()
    host[70_000] = numpy.nan
    assert numpy.isnan(cupy.asarray(host).max().get())
    assert cupy.asarray(host).argmax().get() == 70_000


@pytest.mark.parametrize("size", [1000, 100_000])
def test_a_running_sum_does_not_stall(size):
    host = numpy.ones(size, numpy.float32)
    host[0] = 1 << 24
    expected = numpy.cumsum(host, dtype=numpy.float64).astype(numpy.float32)
    assert_array_equal(cupy.asarray(host).cumsum().get(), expected)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("shape", [(200_001,), (3, 50_001)])
@pytest.mark.parametrize("dtype", "bIiqefdF")
def test_sorting_is_stable_with_nans_last(dtype, shape, descending):
    host = RANDOM.integers(-99, 99, shape).astype(dtype)
    if host.dtype.kind in "fc":
        host[..., ::7], host[..., ::11], host[..., ::13] = numpy.nan, -0.0, -numpy.nan
    order = (host.real.astype(float) * (-1 if descending else 1)).argsort(kind="stable")
    device = cupy.asarray(host)
    assert_array_equal(device.argsort(descending=descending).get(), order)
    device.sort(descending=descending)
    assert device.get().tobytes() == numpy.take_along_axis(host, order, -1).tobytes()


def test_sorting_by_several_keys():
    host = RANDOM.integers(0, 4, (3, 50))
    assert_array_equal(cupy.lexsort(cupy.asarray(host)).get(), numpy.lexsort(host))


def test_the_generator_draws_its_distributions():
    from cupy.random import Generator, Philox4x3210

    generator = Generator(Philox4x3210(7, size=300))
    first, second = (generator.integers(-2, 3, 5000, numpy.int8).get() for _ in range(2))
    assert set(first) == {-2, -1, 0, 1, 2} and (first != second).any()
    assert_array_equal(Generator(Philox4x3210(7, size=300)).integers(-2, 3, 5000, "b").get(), first)
    means = generator.poisson(cupy.asarray([2.0, 50.0]), (5000, 2)).get().mean(0)
    assert_allclose(means, [2, 50], rtol=0.05)


def test_the_older_random_interface():
    cupy.random.seed(1)
    drawn = cupy.random.standard_normal(10_000).get()
    assert abs(drawn.mean()) < 0.05 and abs(drawn.std() - 1) < 0.05


def test_a_matrix_product_and_an_fft():
    host = RANDOM.random((40, 40))
    device = cupy.asarray(host)
    assert_allclose((device @ device).get(), host @ host)
    assert_allclose(cupy.fft.rfft(device).get(), numpy.fft.rfft(host))


def test_a_singular_matrix_has_no_finite_inverse():
    assert not numpy.isfinite(cupy.linalg.inv(cupy.zeros((2, 2, 2))).get()).any()


def test_an_ffts_callbacks():
    load = """__device__ double scale(void *in, unsigned long long i, void *factors, void *) {
        return ((double *)in)[i] * ((double *)factors)[i];
    }"""
    store = """__device__ void reverse(void *out, size_t i, cufftDoubleComplex x, void *, void *) {
        ((cufftDoubleComplex *)out)[4 - i] = x;
    }
    __device__ cufftCallbackStoreZ d_storeCallbackPtr = &reverse;"""
    values, factors = RANDOM.random((2, 8))
    data = cupy.asarray(factors).data
    with cupy.fft.config.set_cufft_callbacks(
        load, store, cb_load_name="scale", cb_load_data=data, cb_ver="jit"
    ):
        result = cupy.fft.rfft(cupy.asarray(values))
    assert_allclose(result.get(), numpy.fft.rfft(values * factors)[::-1])
    assert_allclose(cupy.fft.rfft(cupy.asarray(values)).get(), numpy.fft.rfft(values))


def test_what_is_missing_names_the_cause():
    from cupyx import cusolver, cusparse  # noqa: F401

    with pytest.raises(RuntimeError, match="Heddle does not support cuSOLVER"):
        cupy.linalg.cholesky(cupy.asarray(numpy.eye(2)))


def test_a_method_that_a_later_cupy_adds_is_refused():
    from heddle._cupy import generator

    api = SimpleNamespace(Generator=type("Generator", (), {"novel": lambda self: 0}))
    generator.adapt(api)
    with pytest.raises(NotImplementedError, match="Generator.novel needs machine code"):
        api.Generator().novel()


CHECKED = '''
import cupy
kernel = cupy.RawKernel("""extern "C" __global__ void fill(int *a) {
  STATEMENT
}""", "fill")
cupy.empty(1000, "i")  # so that the next array is cut from a larger block
kernel((1,), (10,), (cupy.empty(10, "i"),))
cupy.cuda.Device().synchronize()
'''


@pytest.mark.parametrize(
    ("statement", "kinds"),
    [
        ("a[threadIdx.x] = 1;", []),
        ("a[threadIdx.x + 1] = 1;", ["out-of-range"]),
        ("a[threadIdx.x / 2] = threadIdx.x;", ["data-race"]),
    ],
)
def test_check(check, statement, kinds):
    findings = check(CHECKED.replace("STATEMENT", statement))
    assert [finding["kind"] for finding in findings] == kinds
    for side in (side for finding in findings for side in finding["sides"]):
        assert (Path(side["file"]).name, side["line"], side["source"]) == (
            "program.py",
            4,
            statement,
        )


def test_check_finds_the_line_of_an_elementwise_kernel(check):
    (finding,) = check("""
        import cupy
        shift = cupy.ElementwiseKernel(
            "raw int32 x", "int32 y", "y = x[i + 1]", "shift")
        shift(cupy.empty(10, "i"), cupy.empty(10, "i")).get()
    """)
    assert (finding["kind"], finding["sides"][0]["line"]) == ("out-of-range", 4)
