"""The methods of `cupy.random.Generator` that launch a kernel. Its others call these."""

from typing import Any

import cupy
import numpy
from numpy.typing import DTypeLike

from . import draw
from .refusal import refuse_others

# These only call the methods below.
_DERIVED = ("chisquare", "dirichlet", "exponential", "f", "gamma", "power")


def adapt(api: Any) -> None:
    refuse_others(api.Generator, "", _DERIVED)
    api.init_curand = draw.seed
    api.random_raw = lambda bit_generator, out: draw.fill(out, bit_generator, "raw")
    for name, method in vars(_Methods).items():
        if not name.startswith("__"):
            method.__doc__ = getattr(api.Generator, name, method).__doc__
            setattr(api.Generator, name, method)


def _parameter(name: str, value: Any, dtype: type[numpy.generic] = numpy.float64) -> Any:
    if isinstance(value, cupy.ndarray):
        return value.astype(dtype, copy=False)
    if type(value) not in (float, int):
        raise TypeError(f"{name} is required to be a cupy.ndarray or a scalar")
    return dtype(value)


def _check_float(dtype: DTypeLike, method: str) -> None:
    if numpy.dtype(dtype).char not in "fd":
        raise TypeError(f"Unsupported dtype {numpy.dtype(dtype).name} for {method}")


class _Methods:
    bit_generator: Any
    _check_output_array: Any

    def _draw(self, distribution: str, size: Any, dtype: DTypeLike, *parameters: Any) -> Any:
        if size is None:
            size = numpy.broadcast_shapes(*(parameter.shape for parameter in parameters))
        return draw.fill(cupy.empty(size, dtype), self.bit_generator, distribution, *parameters)

    def _draw_floats(
        self, distribution: str, size: Any, dtype: DTypeLike, out: Any, *parameters: Any
    ) -> Any:
        """Draws into `out`, if there is one. The kernel rounds to its type."""
        if out is None:
            return self._draw(distribution, size, dtype, *parameters)
        self._check_output_array(dtype, size, out, bool(parameters))
        return draw.fill(out, self.bit_generator, distribution, *parameters)

    def random(self, size: Any = None, dtype: DTypeLike = numpy.float64, out: Any = None) -> Any:
        if numpy.dtype(dtype).char == "d":
            return self._draw_floats("random_uniform", size, dtype, out)
        return self._draw_rounded("random_uniform_float", numpy.float32, size, dtype, out)

    def _draw_rounded(
        self, distribution: str, drawn: DTypeLike, size: Any, dtype: DTypeLike, out: Any
    ) -> Any:
        """As `_draw_floats`, for a method that takes any type."""
        if numpy.dtype(dtype).char in "fd":
            return self._draw_floats(distribution, size, dtype, out)
        if out is None:
            return self._draw(distribution, size, drawn).astype(dtype)
        self._check_output_array(dtype, size, out)
        out[...] = self._draw(distribution, out.shape, drawn)
        return out

    def uniform(
        self, low: Any = 0.0, high: Any = 1.0, size: Any = None, dtype: DTypeLike = numpy.float64
    ) -> Any:
        low, high = cupy.asarray(low), cupy.asarray(high)
        size = cupy.broadcast(low, high).shape if size is None else size
        unit = self.random(size, "d" if numpy.dtype(dtype).char == "d" else "f")
        width = cupy.broadcast_to(high - low, unit.shape)
        return (low + width * unit).astype(dtype, copy=False)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: DTypeLike = numpy.int64,
        endpoint: bool = False,
    ) -> Any:
        least, most = (0, int(low)) if high is None else (int(low), int(high))
        most -= not endpoint
        if least > most:
            raise ValueError("low >= high")
        if least < cupy.iinfo(dtype).min:
            raise ValueError(f"low is out of bounds for {numpy.dtype(dtype).name}")
        if most > cupy.iinfo(dtype).max:
            raise ValueError(f"high is out of bounds for {numpy.dtype(dtype).name}")
        span = most - least
        word = numpy.uint32 if span < 1 << 32 else numpy.uint64
        mask = (1 << span.bit_length()) - 1
        distribution = f"interval_{numpy.iinfo(word).bits}"
        offsets = self._draw(distribution, size, dtype, word(span), word(mask))
        offsets += numpy.dtype(dtype).type(least)
        return offsets

    def beta(self, a: Any, b: Any, size: Any = None, dtype: DTypeLike = numpy.float64) -> Any:
        drawn = self._draw("beta", size, numpy.float64, _parameter("a", a), _parameter("b", b))
        return drawn.astype(dtype, copy=False)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        parameters = _parameter("n", n, numpy.int64), _parameter("p", p)
        return self._draw("binomial", size, numpy.int64, *parameters)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return self._draw("geometric", size, numpy.int64, _parameter("p", p))

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        counts = {"ngood": ngood, "nbad": nbad, "nsample": nsample}
        for name, count in counts.items():
            if type(count) in (float, int) and count < 0:
                raise ValueError(f"{name} < 0")
        parameters = (_parameter(name, count, numpy.int64) for name, count in counts.items())
        return self._draw("hypergeometric", size, numpy.int64, *parameters)

    def logseries(self, p: Any, size: Any = None) -> Any:
        return self._draw("logseries", size, numpy.int64, _parameter("p", p))

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._draw("poisson", size, numpy.int64, _parameter("lam", lam))

    def standard_exponential(
        self,
        size: Any = None,
        dtype: DTypeLike = numpy.float64,
        method: str = "inv",
        out: Any = None,
    ) -> Any:
        if method == "zig":
            raise NotImplementedError("Ziggurat method is not supported")
        return self._draw_rounded("standard_exponential", numpy.float64, size, dtype, out)

    def standard_gamma(
        self, shape: Any, size: Any = None, dtype: DTypeLike = numpy.float64, out: Any = None
    ) -> Any:
        if shape is not None and not isinstance(shape, (cupy.ndarray, float, int)):
            raise ValueError("shape is required to be a cupy.ndarray or a scalar")
        _check_float(dtype, "standard_gamma")
        return self._draw_floats("standard_gamma", size, dtype, out, _parameter("shape", shape))

    def standard_normal(
        self, size: Any = None, dtype: DTypeLike = numpy.float64, out: Any = None
    ) -> Any:
        _check_float(dtype, "standard_normal")
        is_double = numpy.dtype(dtype).char == "d"
        distribution = "standard_normal" if is_double else "standard_normal_float"
        return self._draw_floats(distribution, size, dtype, out)
