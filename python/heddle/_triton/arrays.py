"""What a kernel takes as a pointer.

Triton asks for a tensor's `data_ptr()` and `dtype`. The arrays of CuPy, Numba and NumPy get those
from a wrapper.
"""

import functools
import sys
from typing import Any


class Array:
    """Has what Triton and its autotuner ask of a tensor, and passes on all else."""

    def __init__(self, array: Any) -> None:
        self.array = array
        self.dtype = array.dtype
        self.is_on_device = hasattr(type(array), "__cuda_array_interface__")
        self.interface = (
            array.__cuda_array_interface__ if self.is_on_device else array.__array_interface__
        )

    def __getattr__(self, name: str) -> Any:
        return getattr(self.array, name)

    def data_ptr(self) -> int:
        return self.interface["data"][0] or 0

    def zero_(self) -> None:
        self.array[...] = 0

    def clone(self) -> "Array":
        return Array(self.array.copy())

    def copy_(self, other: "Array") -> None:
        self.array[...] = other.array


@functools.cache
def _is_array(kind: type) -> bool:
    if hasattr(kind, "data_ptr"):
        return False
    numpy = sys.modules.get("numpy")
    is_of_numpy = numpy is not None and issubclass(kind, numpy.ndarray)
    return is_of_numpy or hasattr(kind, "__cuda_array_interface__")


def as_tensor(value: Any) -> Any:
    """Wraps an array, also within tuples, and leaves anything else as it is."""
    kind: type = type(value)
    if kind is tuple:
        return tuple(map(as_tensor, value))
    return Array(value) if _is_array(kind) else value


def accept_in(kernel_class: Any) -> None:
    run = kernel_class.run

    @functools.wraps(run)
    def run_with_tensors(self: Any, *arguments: Any, **keywords: Any) -> Any:
        named = {key: as_tensor(it) for key, it in keywords.items()}
        return run(self, *map(as_tensor, arguments), **named)

    kernel_class.run = run_with_tensors


def host_storage(tensor: Any) -> tuple[int, int] | None:
    """The start and the size of all the host's memory that a tensor is a view of, if known."""
    if isinstance(tensor, Array):
        return None if tensor.is_on_device else _numpy_storage(tensor.array)
    if hasattr(tensor, "untyped_storage"):
        storage = tensor.untyped_storage()
        return storage.data_ptr(), storage.nbytes()
    # `triton.reinterpret` gives a wrapper.
    return host_storage(tensor.base) if hasattr(tensor, "base") else None


def _numpy_storage(array: Any) -> tuple[int, int]:
    while isinstance(array.base, sys.modules["numpy"].ndarray):
        array = array.base
    reaches = [(length - 1) * stride for length, stride in zip(array.shape, array.strides)]
    start = array.__array_interface__["data"][0] + sum(it for it in reaches if it < 0)
    return start, sum(map(abs, reaches)) + array.itemsize if array.size else 0
