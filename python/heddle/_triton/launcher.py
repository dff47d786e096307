"""Packs a kernel's arguments, and launches it."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from typing import Any

from triton.runtime import _allocation

from .. import _toolkit
from .._errors import UnsupportedError
from . import api
from .arrays import as_tensor, host_storage

# The `struct` module's code for each of Triton's scalar types.
_CODES = {
    **dict(zip(["i1", "i8", "i16", "i32", "i64"], "bbhiq")),
    **dict(zip(["u1", "u8", "u16", "u32", "u64"], "BBHIQ")),
    **dict(zip(["fp16", "fp32", "f32", "fp64"], "effd")),
}
_POINTER = "P"

# A `CUlaunchConfig`, and the attribute of a cooperative launch.
_CONFIG = struct.Struct("7IPPI0P")
_COOPERATIVE = (ctypes.c_uint * 18)(2, 0, 1)
# The list that names a buffer of arguments and its size.
_Extra: Any = ctypes.c_char_p * 5

# From this size on, Heddle must know of an array to index it correctly.
_LARGE = 1 << 31

_Getter = Callable[[Any], Any]


def _parameters(kind: Any, get: _Getter) -> Iterator[tuple[str, _Getter]]:
    """The code of each parameter that a type of the signature stands for, and how to get it."""
    if isinstance(kind, tuple):
        for index, member in enumerate(kind):
            yield from _parameters(member, _item(get, index))
    elif kind.startswith("*"):
        yield _POINTER, get
    elif kind.startswith("tensordesc"):
        # A device without tensor maps gets the fields, and then the shape and the strides again.
        axes = range(kind[kind.index("[") : kind.index("]")].count(",") + 1)
        shape = [_item(lambda all: get(all).shape, axis) for axis in axes]
        strides = [_item(lambda all: get(all).strides, axis) for axis in axes]
        yield _POINTER, lambda all: get(all).base
        yield from (("q", field) for field in shape + strides)
        yield "b", lambda all: get(all).padding == "nan"
        yield "b", lambda all: get(all).round_f32_to_tf32
        yield from (("i", field) for field in shape)
        yield from (("q", field) for field in strides)
    elif kind == "bf16":
        yield "H", lambda all: int.from_bytes(struct.pack("f", get(all))[2:], "little")
    elif kind != "constexpr":
        yield _CODES[kind], get


def _item(get: _Getter, index: int) -> _Getter:
    return lambda all: get(all)[index]


class Launcher:
    def __init__(self, source: Any, metadata: Any) -> None:
        if getattr(metadata, "profile_scratch_size", 0) or "gsan" in str(
            getattr(metadata, "instrumentation_mode", "")
        ):
            raise UnsupportedError("Heddle does not run Triton's profiler or its GSan")
        found = list(_parameters(tuple(source.signature.values()), lambda all: all))
        codes = [code for code, _ in found]
        self.getters = [get for _, get in found]
        # The two kinds of scratch memory come last.
        self.codes = "".join(codes) + 2 * _POINTER
        self.pointers = [index for index, code in enumerate(self.codes) if code == _POINTER]
        self.layout = struct.Struct(self.codes)
        self.size = struct.pack("N", self.layout.size)
        self.metadata = metadata
        self.declares_from = 0 if _toolkit.is_checking() else _LARGE
        self.is_verified = False

    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        stream: int,
        kernel: int,
        _packed_metadata: object,
        launch_metadata: object,
        enter_hook: Callable[[object], object] | None,
        exit_hook: Callable[[object], object] | None,
        *arguments: object,
    ) -> None:
        if enter_hook is not None:
            enter_hook(launch_metadata)
        if min(x, y, z) > 0:
            values = [get(arguments) for get in self.getters]
            values += [self._scratch(x * y * z, stream), None]
            self._launch((x, y, z), stream, kernel, values)
        if exit_hook is not None:
            exit_hook(launch_metadata)

    def _scratch(self, programs: int, stream: int) -> object:
        size, align = self.metadata.global_scratch_size, self.metadata.global_scratch_align
        return _allocation._allocator.get()(programs * size, align, stream) if size else None

    def _launch(self, grid: tuple[int, ...], stream: int, kernel: int, values: list[Any]) -> None:
        if not self.is_verified:
            self._verify(kernel)
        tensors = [as_tensor(values[index]) for index in self.pointers]
        for index, tensor in zip(self.pointers, tensors):
            values[index] = _address(tensor)
        given = [tensor for tensor in tensors if tensor is not None]
        of_host = [tensor for tensor in given if not getattr(tensor, "is_on_device", False)]
        declared = {it for it in map(host_storage, of_host) if it and it[1] >= self.declares_from}

        block, shared = (32 * self.metadata.num_warps, 1, 1), self.metadata.shared
        attributes = ctypes.addressof(_COOPERATIVE), bool(self.metadata.launch_cooperative_grid)
        config = _CONFIG.pack(*grid, *block, shared, stream or 0, *attributes)
        extra = _Extra(1, self.layout.pack(*values), 2, self.size, None)
        for storage in declared:
            api.call("heddleDeclareArray", *storage)
        try:
            api.call("cuLaunchKernelEx", config, kernel, None, extra)
        finally:
            for storage in declared:
                api.call("heddleForgetArray", *storage)
        # Whatever owns the host's memory knows nothing of streams, and may read or free it next.
        if of_host or not given:
            api.call("cuStreamSynchronize", stream)

    def _verify(self, kernel: int) -> None:
        """Another release of Triton may pass its arguments in another way."""
        offset, size = ctypes.c_size_t(), ctypes.c_size_t()
        ask = api.function("cuFuncGetParamInfo")
        found: list[tuple[int, int]] = []
        while ask(kernel, len(found), ctypes.byref(offset), ctypes.byref(size)) == 0:
            found.append((offset.value + size.value, size.value))
        codes = enumerate(self.codes, 1)
        if found != [(struct.calcsize(self.codes[:n]), struct.calcsize(it)) for n, it in codes]:
            raise UnsupportedError(
                f"the parameters of {self.metadata.name} are not as Heddle expects them of Triton"
            )
        self.is_verified = True


def _address(tensor: Any) -> int:
    if tensor is None or isinstance(tensor, int):
        return tensor or 0
    if not hasattr(tensor, "data_ptr"):
        raise TypeError("a pointer argument must be a tensor, an array, an address or None")
    address: int = tensor.data_ptr()
    return address
