"""Estimates pi from random points. Run it with `heddle exec -- python examples/cupy_pi.py`."""

import cupy

x, y = cupy.random.default_rng(1).random((2, 4_000_000))
inside = cupy.hypot(x, y) < 1
print(f"pi is about {4 * float(inside.mean()):.2f}")
