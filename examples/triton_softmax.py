"""A softmax of each row. Run it with `heddle exec -- python examples/triton_softmax.py`."""

# mypy: allow-untyped-defs

import numpy
import triton
import triton.language as tl


@triton.jit
def softmax(out, scores, columns, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * columns + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < columns
    row = tl.load(scores + offsets, mask=inside, other=-float("inf"))
    weights = tl.exp(row - tl.max(row))
    tl.store(out + offsets, weights / tl.sum(weights), mask=inside)


scores = numpy.log([[1, 2, 5], [4, 4, 2]], dtype=numpy.float32)
out = numpy.empty_like(scores)
softmax[(2,)](out, scores, 3, BLOCK=4)
print(out.astype(float).round(3).tolist())
