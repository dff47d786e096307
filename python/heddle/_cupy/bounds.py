"""Tells `heddle check` the bounds of each array that a pool cuts from a larger allocation."""

import ctypes
from collections.abc import Callable
from typing import Any

from .. import _toolkit


def adapt(memory: Any) -> None:
    runtime = _toolkit.library("cudart")
    signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)
    declare = signature(("heddleDeclareArray", runtime))
    forget = signature(("heddleForgetArray", runtime))

    class Declaration:
        """Lasts as long as any array uses the memory, which it keeps from the pool."""

        def __init__(self, pointer: Any, size: int) -> None:
            self.pointer, self.size = pointer, size
            declare(pointer.ptr, size)

        def __del__(self) -> None:
            forget(self.pointer.ptr, self.size)

    class Declaring:
        def __init__(self, allocator: Callable[[int], Any]) -> None:
            self.allocator = allocator

        def __call__(self, size: int) -> Any:
            pointer = self.allocator(size)
            if size == 0:
                return pointer
            owner = Declaration(pointer, size)
            unowned = memory.UnownedMemory(pointer.ptr, size, owner, pointer.device_id)
            return memory.MemoryPointer(unowned, 0)

    def wrap(name: str) -> None:
        original = getattr(memory, name)

        def choose(allocator: Any = None) -> None:
            is_ready = allocator is None or isinstance(allocator, Declaring)
            original(allocator if is_ready else Declaring(allocator))

        setattr(memory, name, choose)

    wrap("set_allocator")
    wrap("_set_thread_local_allocator")
