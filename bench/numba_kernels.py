"""Times five kernels of the kinds that Numba's manual teaches, on Heddle and in Numba's simulator.

    heddle exec -- python bench/numba_kernels.py

Both get the same sizes, which are small since the simulator starts a thread for each of a kernel's.
With `--large`, Heddle alone runs sizes that hide the cost of a launch.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda, float32

TILE = 16
BLOCK = 256
STEPS = 64
SECONDS_EACH = 0.5

# The launch, its arguments, and what the last of them must hold afterwards.
Case = tuple[Any, list[Any], np.ndarray]


@cuda.jit
def saxpy(a: Any, x: Any, y: Any, out: Any) -> None:
    for i in range(cuda.grid(1), out.size, cuda.gridsize(1)):
        out[i] = a * x[i] + y[i]


@cuda.jit
def heat(old: Any, new: Any) -> None:
    x, y = cuda.grid(2)
    if 0 < y < old.shape[0] - 1 and 0 < x < old.shape[1] - 1:
        new[y, x] = float32(0.25) * (old[y - 1, x] + old[y + 1, x] + old[y, x - 1] + old[y, x + 1])


@cuda.jit
def matmul(a: Any, b: Any, c: Any) -> None:
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for tile in range(a.shape[1] // TILE):
        tile_a[ty, tx] = a[y, tile * TILE + tx]
        tile_b[ty, tx] = b[tile * TILE + ty, x]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[ty, k] * tile_b[k, tx]
        cuda.syncthreads()
    c[y, x] = total


@cuda.jit
def block_sums(x: Any, sums: Any) -> None:
    partial = cuda.shared.array(BLOCK, float32)
    own = cuda.threadIdx.x
    partial[own] = x[cuda.grid(1)]
    cuda.syncthreads()
    half = BLOCK // 2
    while half > 0:
        if own < half:
            partial[own] += partial[own + half]
        cuda.syncthreads()
        half //= 2
    if own == 0:
        sums[cuda.blockIdx.x] = partial[0]


@cuda.jit(device=True)
def escape_time(real: Any, imag: Any) -> Any:
    c, z = complex(real, imag), 0j
    for step in range(STEPS):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag >= 4:
            return step
    return STEPS


@cuda.jit
def mandelbrot(image: Any) -> None:
    x, y = cuda.grid(2)
    height, width = image.shape
    if x < width and y < height:
        image[y, x] = escape_time(-2 + 3 * x / width, -1 + 2 * y / height)


def escape_times(side: int) -> np.ndarray:
    y, x = np.mgrid[:side, :side]
    c = (-2 + 3 * x / side) + 1j * (-1 + 2 * y / side)
    z, times = np.zeros_like(c), np.zeros(c.shape, np.int32)
    for step in range(STEPS):
        z = np.where(times == step, z * z + c, 2)
        times += z.real**2 + z.imag**2 < 4
    return times


def cases(side: int) -> dict[str, Case]:
    square = np.random.default_rng(1).random((side, side), np.float32)
    line, tiles = square.ravel(), ((side // TILE,) * 2, (TILE, TILE))
    blocks, factor = line.size // BLOCK, square[:1024, :1024].copy()
    cooled = np.zeros_like(square)
    around = square[:-2, 1:-1] + square[2:, 1:-1] + square[1:-1, :-2] + square[1:-1, 2:]
    cooled[1:-1, 1:-1] = around / 4
    return {
        "saxpy": (
            saxpy[blocks // 4, BLOCK],
            [np.float32(2), line, line[::-1].copy()],
            2 * line + line[::-1],
        ),
        "heat": (heat[tiles], [square], cooled),
        "matmul": (
            matmul[(len(factor) // TILE,) * 2, (TILE, TILE)],
            [factor, factor],
            factor @ factor,
        ),
        "block_sums": (block_sums[blocks, BLOCK], [line], line.reshape(-1, BLOCK).sum(1)),
        "mandelbrot": (mandelbrot[tiles], [], escape_times(side)),
    }


def best_time(action: Callable[[], object]) -> float:
    best, end = math.inf, time.perf_counter() + SECONDS_EACH
    while (start := time.perf_counter()) < end:
        action()
        cuda.synchronize()
        best = min(best, time.perf_counter() - start)
    return best


def measure(name: str, case: Case, warms_up: bool) -> float:
    launch, inputs, expected = case
    output = cuda.to_device(np.zeros_like(expected))
    arguments = [*(cuda.to_device(it) if it.ndim else it for it in inputs), output]
    if warms_up:
        launch(*arguments)
    seconds = best_time(lambda: launch(*arguments))
    wrong = ~np.isclose(output.copy_to_host(), expected, rtol=1e-4)
    # A fused product may move a point on the set's edge by a step.
    if wrong.mean() > (1e-4 if name == "mandelbrot" else 0):
        sys.exit(f"{name} gives {wrong.sum()} wrong results")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Grid size")
    is_simulator = os.environ.get("NUMBA_ENABLE_CUDASIM") == "1"
    all_cases = cases(2048 if options.large else 64)
    times = {name: measure(name, case, not is_simulator) for name, case in all_cases.items()}
    if is_simulator:
        print(json.dumps(times))
    elif options.large:
        for name, seconds in times.items():
            print(f"{name:12}{seconds * 1e3:9.3f} ms")
    else:
        environment = {**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}
        simulated = json.loads(subprocess.check_output([sys.executable, __file__], env=environment))
        ratios = {name: simulated[name] / seconds for name, seconds in times.items()}
        print(f"{'':12}{'Heddle':>12}{'simulator':>12}{'ratio':>8}")
        for name, ratio in ratios.items():
            print(
                f"{name:12}{times[name] * 1e3:9.3f} ms{simulated[name] * 1e3:9.0f} ms{ratio:8.0f}"
            )
        print(f"{'geometric mean':36}{statistics.geometric_mean(ratios.values()):8.0f}")


if __name__ == "__main__":
    main()
