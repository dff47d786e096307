"""Times ten CuPy expressions on large arrays beside the same in NumPy, and checks each result.

Run it with `heddle exec -- python bench/cupy_expressions.py [NAME...]`.
"""

import sys
import time
from collections.abc import Callable
from statistics import geometric_mean
from types import SimpleNamespace
from typing import Any

import cupy
import numpy

SIDE = 4096
ROUNDS = 7
# Long enough for Heddle to change to tuned code.
WARM_UP_SECONDS = 1.5


def softmax(xp: Any, m: Any) -> Any:
    powers = xp.exp(m - m.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


# Each takes the module and its arrays.
EXPRESSIONS: dict[str, Callable[[Any, Any], Any]] = {
    "axpy": lambda xp, a: 2.5 * a.x + a.y,
    "waves": lambda xp, a: xp.sin(a.doubles) * xp.exp(-a.doubles),
    "where": lambda xp, a: xp.where(a.x > a.y, a.x, 0.5 * a.y),
    "sum": lambda xp, a: a.x.sum(),
    "deviation": lambda xp, a: a.m.std(axis=0),
    "softmax": lambda xp, a: softmax(xp, a.m),
    "stencil": lambda xp, a: a.m[2:, 1:-1] + a.m[:-2, 1:-1] + a.m[1:-1, 2:] + a.m[1:-1, :-2],
    "gather": lambda xp, a: a.x[a.indices],
    "cumsum": lambda xp, a: a.doubles.cumsum(),
    "sort": lambda xp, a: xp.sort(a.x),
}


def arrays(xp: Any) -> SimpleNamespace:
    random, size = numpy.random.default_rng(1), SIDE * SIDE
    x, y = xp.asarray(random.random((2, size), numpy.float32))
    doubles, indices = xp.asarray(random.random(size)), xp.asarray(random.integers(0, size, size))
    return SimpleNamespace(x=x, y=y, m=x.reshape(SIDE, SIDE), doubles=doubles, indices=indices)


def seconds(expression: Callable[[Any, Any], Any], xp: Any, inputs: SimpleNamespace) -> float:
    start = time.perf_counter()
    expression(xp, inputs)
    cupy.cuda.Device().synchronize()
    return time.perf_counter() - start


def main() -> None:
    inputs = {xp: arrays(xp) for xp in (numpy, cupy)}
    speeds = []
    print(f"{'ms':12}{'NumPy':>9}{'CuPy':>9}{'speed':>8}")
    for name in sys.argv[1:] or EXPRESSIONS:
        expression = EXPRESSIONS[name]
        expected, result = (expression(xp, inputs[xp]) for xp in inputs)
        numpy.testing.assert_allclose(result.get(), expected, rtol=1e-4)
        end = time.perf_counter() + WARM_UP_SECONDS
        while time.perf_counter() < end:
            seconds(expression, cupy, inputs[cupy])
        rounds = [[seconds(expression, xp, inputs[xp]) for xp in inputs] for _ in range(ROUNDS)]
        theirs, ours = numpy.min(rounds, axis=0)
        speeds.append(theirs / ours)
        print(f"{name:12}{theirs * 1e3:9.1f}{ours * 1e3:9.1f}{speeds[-1]:8.2f}", flush=True)
    print(f"{'geometric mean':30}{geometric_mean(speeds):8.2f}")


if __name__ == "__main__":
    main()
