import ctypes
import runpy
import sys
from pathlib import Path

import cupy
import numpy as np
import pytest
import triton
import triton.language as tl
from triton.language.extra import libdevice


def test_the_example(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/triton_softmax.py"))
    assert capsys.readouterr().out == "[[0.125, 0.25, 0.625], [0.4, 0.4, 0.2]]\n"
    assert "torch" not in sys.modules


@triton.jit
def combine(out, pair, small: tl.int8, half: tl.float16, brain: tl.bfloat16, wide, none, flag):
    first, second = pair
    total = tl.load(first) + second + small + half.to(tl.float32) + brain.to(tl.float32)
    tl.store(out, total.to(tl.float64) + wide + flag)


def test_every_kind_of_argument_arrives():
    out = np.zeros(1)
    combine[(1,)](out, (np.ones(1, np.float32), 0.25), -3, 0.5, 2.0, 1 << 40, None, flag=True)
    assert out[0] == (1 << 40) + 1.75


@triton.jit
def error_function(values):
    at = values + tl.arange(0, 4)
    tl.store(at, libdevice.erf(tl.load(at)))


class Tensor:
    """Has only what Triton asks of PyTorch's."""

    dtype = "float32"

    def __init__(self, *values):
        self.values = (ctypes.c_float * len(values))(*values)

    def data_ptr(self):
        return ctypes.addressof(self.values)


def test_none_of_nvidias_tools_is_used(monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    tensor = Tensor(0, 0.5, -1, 9)
    compiled = error_function[(1,)](tensor)
    assert list(tensor.values) == pytest.approx([0, 0.5204999, -0.8427008, 1])
    assert ".extern .func" in compiled.asm["ptx"]
    with pytest.raises(NotImplementedError, match="no code for a GPU"):
        compiled.asm["sass"]


@triton.autotune(
    [triton.Config({"BLOCK": 32}), triton.Config({"BLOCK": 64})], key=["n"], reset_to_zero=["total"]
)
@triton.jit
def add_up(total, values, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(total, tl.sum(tl.load(values + at, mask=at < n, other=0)))


def test_autotuning_on_a_stream_of_cupys():
    with cupy.cuda.Stream(non_blocking=True):
        total, values = cupy.zeros(1, cupy.int32), cupy.asarray(np.arange(1000, dtype=np.int32))
        add_up[lambda meta: (triton.cdiv(1000, meta["BLOCK"]),)](total, values, 1000)
        assert total.item() == 499500
    assert all(times[0] > 0 for times in add_up.configs_timings.values())


@triton.jit
def product(c, a, b):
    cells = tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]
    tl.store(c + cells, tl.dot(tl.load(a + cells), tl.load(b + cells)))


def test_a_product_on_tensor_cores():
    a, b = np.random.default_rng(1).integers(-8, 8, (2, 16, 16)).astype(np.float16)
    c = np.zeros((16, 16), np.float32)
    assert "mma.sync" in product[(1,)](c, a, b).asm["ptx"]
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b)


@triton.jit
def choose(out, even, odd):
    index = tl.program_id(0)
    tl.store(out + index, tl.load(odd if index % 2 == 1 else even))


def test_a_choice_between_arguments():
    """Triton selects between the addresses of the parameters, which it keeps in 32 bits."""
    out = np.zeros(4, np.int32)
    choose[(4,)](out, np.int32([5]), np.int32([7]))
    assert out.tolist() == [5, 7, 5, 7]


CHECKED = """
    import numpy as np, triton, triton.language as tl

    @triton.jit
    def count(out, values, n, stride):
        at = tl.program_id(0) * 128 + tl.arange(0, 128)
        loaded = tl.load(values + at, mask=at < n, other=0)
        tl.store(out + tl.program_id(0) * stride, tl.sum(loaded))

    out, values = np.zeros(2, np.int32), np.arange(201, dtype=np.int32)
    count[(2,)](out, values[1:], {n}, {stride})
"""


@pytest.mark.parametrize(
    ("n", "stride", "expected"),
    [(200, 1, []), (201, 1, [("out-of-range", {7})]), (200, 0, [("data-race", {8})])],
)
def test_check(check, n, stride, expected):
    findings = check(CHECKED.format(n=n, stride=stride))
    assert [(it["kind"], {side["line"] for side in it["sides"]}) for it in findings] == expected
