"""Fills arrays from a bit generator's states.

CuPy's wheel has the source of its distributions beside their machine code. Their device functions
are compiled from there, so each thread draws what it would on a GPU.
"""

import functools
import re
from pathlib import Path
from typing import Any

import cupy
import numpy

_THREADS = 256

# By the number that a bit generator has for itself.
_STATES = ("curandState", "curandStateMRG32k3a", "curandStatePhilox4_32_10_t")

# The source's structs and functions that are wanted. Each ends in the first column.
_DEFINITION = re.compile(
    r"^(?:template ?<.*>\n)?"
    r"(?:struct (?:curand_pseudo_state|rk_binomial_state)\b|__device__ \w+ (?:rk_\w+|loggam)\()"
    r"(?s:.*?)^}.*",
    re.MULTILINE,
)

_HEAD = """
#include <curand_kernel.h>
typedef long int64_t, intptr_t;
typedef unsigned long uint64_t;
typedef unsigned uint32_t;
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
"""

_SEED = """
extern "C" __global__ void heddle_seed(State *states, long count, long seed) {
  long id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < count) curand_init(seed, id, 0, states + id);
}
"""

_DRAW = """
extern "C" __global__ void heddle_draw(intptr_t states, long count, long size, {parameters}) {{
  long id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= count || id >= size) return;
  curand_pseudo_state<State> state(id, states);
  for (long i = id; i < size; i += count) out[i] = rk_{distribution}({arguments});
}}
"""


def seed(generator: int, states: int, value: int, count: int) -> None:
    kernel = _seeding_kernel(generator)
    kernel(_blocks(count), (_THREADS,), (states, count, int(value)))


def fill(out: Any, bit_generator: Any, distribution: str, *parameters: Any) -> Any:
    """Fills the contiguous `out`. A parameter is a NumPy scalar, or an array to broadcast."""
    parameters = tuple(_spread(parameter, out.shape) for parameter in parameters)
    states, count = bit_generator.state(), bit_generator._state_size()
    if out.size:
        types = tuple(map(_c_type, (out, *parameters)))
        kernel = _drawing_kernel(bit_generator.generator, distribution, types)
        arguments = (states, count, out.size, out, *parameters)
        kernel(_blocks(min(count, out.size)), (_THREADS,), arguments)
    return out


def _blocks(threads: int) -> tuple[int]:
    return (-(-threads // _THREADS),)


def _spread(parameter: Any, shape: tuple[int, ...]) -> Any:
    if isinstance(parameter, numpy.generic):
        return parameter
    return cupy.ascontiguousarray(cupy.broadcast_to(parameter, shape))


def _c_type(value: Any) -> str:
    name: str = cupy._core._scalar.get_typename(value.dtype)
    return name if isinstance(value, numpy.generic) else f"{name} *"


@functools.cache
def _seeding_kernel(generator: int) -> Any:
    return cupy.RawKernel(f"{_HEAD}typedef {_STATES[generator]} State;{_SEED}", "heddle_seed")


@functools.cache
def _drawing_kernel(generator: int, distribution: str, types: tuple[str, ...]) -> Any:
    parameters, arguments = [f"{types[0]} out"], ["state"]
    for index, c_type in enumerate(types[1:]):
        parameters.append(f"{c_type} p{index}")
        arguments.append(f"p{index}[i]" if c_type.endswith("*") else f"p{index}")
    kernel = _DRAW.format(
        distribution=distribution, parameters=", ".join(parameters), arguments=", ".join(arguments)
    )
    source = f"{_HEAD}typedef {_STATES[generator]} State;\n{_distributions()}{kernel}"
    return cupy.RawKernel(source, "heddle_draw")


@functools.cache
def _distributions() -> str:
    folder = Path(cupy.random.__file__).parent
    text = "".join((folder / f"cupy_distributions.{end}").read_text() for end in ("cuh", "cu"))
    return "\n".join([*_DEFINITION.findall(text), _BINOMIAL])


# CuPy's keeps the terms for the last `n` and `p` in memory. That changes no result.
_BINOMIAL = """
template <typename T> __device__ int64_t rk_binomial(T &state, int64_t n, double p) {
  rk_binomial_state terms = {};
  return rk_binomial(state, n, p, &terms);
}
"""
