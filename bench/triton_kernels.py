#!/usr/bin/env python3
"""Times five Triton kernels on Heddle and in Triton's interpreter, and checks each result.

Run it with `heddle exec -- python bench/triton_kernels.py`. The interpreter needs PyTorch.
"""

# Triton gives annotations a meaning of its own.
# mypy: allow-untyped-defs

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import geometric_mean
from typing import Any

import torch
import triton
import triton.language as tl

ROWS, COLUMNS, SIDE = 2048, 1024, 512
# Long enough for Heddle to change to tuned code.
SECONDS_EACH = 3


@triton.jit
def add(out, x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)


@triton.jit
def softmax(out, x, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    row = tl.load(x + at)
    powers = tl.exp(row - tl.max(row))
    tl.store(out + at, powers / tl.sum(powers))


@triton.jit
def layer_norm(out, x, weights, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * BLOCK + columns)
    centered = row - tl.sum(row) / BLOCK
    scale = tl.rsqrt(tl.sum(centered * centered) / BLOCK + 1e-5)
    tl.store(
        out + tl.program_id(0) * BLOCK + columns, centered * scale * tl.load(weights + columns)
    )


@triton.jit
def cumsum(out, x, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.cumsum(tl.load(x + at)))


@triton.jit
def matmul(c, a, b, N: tl.constexpr, TILE: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, N, STEP):
        inner = start + tl.arange(0, STEP)
        left, right = (
            tl.load(a + rows * N + inner[None, :]),
            tl.load(b + inner[:, None] * N + columns),
        )
        total = tl.dot(left, right, total)
    tl.store(c + rows * N + columns, total)


def cases() -> Iterator[tuple[str, Callable[[Any], object], Any]]:
    """Each has a launch that fills a tensor, and what that must hold."""
    torch.manual_seed(1)
    x, y = torch.rand(2, ROWS, COLUMNS)
    a, b = torch.rand(2, SIDE, SIDE).half()
    normed = torch.nn.functional.layer_norm(x, (COLUMNS,), y[0])
    yield "add", lambda out: add[(ROWS,)](out, x, y, x.numel(), COLUMNS), x + y
    yield "softmax", lambda out: softmax[(ROWS,)](out, x, COLUMNS), x.softmax(1)
    yield "layer_norm", lambda out: layer_norm[(ROWS,)](out, x, y[0], COLUMNS), normed
    yield "cumsum", lambda out: cumsum[(ROWS,)](out, x, COLUMNS), x.cumsum(1)
    tiles = (SIDE // 64,) * 2
    yield "matmul", lambda out: matmul[tiles](out, a, b, SIDE, 64, 32), a.float() @ b.float()


def best_seconds(clock: Callable[[], float]) -> dict[str, float]:
    best = {}
    for name, launch, expected in cases():
        out = torch.zeros_like(expected)
        launch(out)
        times, end = [], clock() + SECONDS_EACH
        while (start := clock()) < end:
            launch(out)
            times.append(clock() - start)
        torch.testing.assert_close(out, expected, rtol=1e-4, atol=1e-5)
        best[name] = min(times)
    return best


def main() -> None:
    if os.environ.get("TRITON_INTERPRET") == "1":
        # It has one thread, whose own time leaves out whatever else the machine does.
        print(json.dumps(best_seconds(time.thread_time)))
        return
    environment = {**os.environ, "TRITON_INTERPRET": "1"}
    theirs = json.loads(subprocess.check_output([sys.executable, __file__], env=environment))
    speeds = []
    print(f"{'ms':12}{'interpreter':>12}{'Heddle':>9}{'speed':>8}")
    for name, ours in best_seconds(time.perf_counter).items():
        speeds.append(theirs[name] / ours)
        print(f"{name:12}{theirs[name] * 1e3:12.1f}{ours * 1e3:9.2f}{speeds[-1]:8.1f}")
    print(f"{'geometric mean':33}{geometric_mean(speeds):8.1f}")


if __name__ == "__main__":
    main()
