"""The device, as Triton's runtime and its benchmarks ask for it."""

import sys
import weakref
from ctypes import c_float, c_int, c_void_p
from typing import Any

from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase

from . import api

# The values of `CUdevice_attribute`, by Triton's names.
_PROPERTIES = {
    "max_shared_mem": 97,
    "max_num_regs": 12,
    "multiprocessor_count": 16,
    "warpSize": 10,
    "sm_clock_rate": 13,
    "mem_clock_rate": 36,
    "mem_bus_width": 37,
}
_CAPABILITY = (75, 76)

# The values of `CUfunction_attribute`.
_MAX_THREADS, _LOCAL_BYTES, _REGISTERS, _MAX_DYNAMIC_SHARED = 0, 3, 4, 8


def _current_stream() -> int:
    cupy = sys.modules.get("cupy")
    return 0 if cupy is None else int(cupy.cuda.get_current_stream().ptr)


class Utilities:
    def load_binary(self, name: str, ptx: bytes, shared: int, _device: int) -> tuple[int, ...]:
        library = api.get(c_void_p, "cuLibraryLoadData", ptx, None, None, 0, None, None, 0)
        kernel = api.get(c_void_p, "cuLibraryGetKernel", library, name.encode())
        api.call("cuFuncSetAttribute", kernel, _MAX_DYNAMIC_SHARED, shared)
        registers, local_bytes, threads = (
            api.get(c_int, "cuFuncGetAttribute", attribute, kernel)
            for attribute in (_REGISTERS, _LOCAL_BYTES, _MAX_THREADS)
        )
        return library, kernel, registers, local_bytes // 4, threads

    def unload_module(self, library: int) -> None:
        api.call("cuLibraryUnload", library)

    def get_device_properties(self, device: int) -> dict[str, int]:
        return {
            name: api.get(c_int, "cuDeviceGetAttribute", attribute, device)
            for name, attribute in _PROPERTIES.items()
        }

    def set_printf_fifo_size(self, size: int) -> None:
        api.call("cudaDeviceSetLimit", 1, size)


class Event:
    def __init__(self, enable_timing: bool = True) -> None:
        self.handle = api.get(c_void_p, "cudaEventCreate")
        weakref.finalize(self, api.function("cudaEventDestroy"), self.handle)

    def record(self) -> None:
        api.call("cudaEventRecord", self.handle, _current_stream())

    def synchronize(self) -> None:
        api.call("cudaEventSynchronize", self.handle)

    def elapsed_time(self, end: "Event") -> float:
        return float(api.get(c_float, "cudaEventElapsedTime", self.handle, end.handle))


class DeviceInterface:
    """Stands for `torch.cuda` in Triton's benchmarks."""

    Event = Event

    def synchronize(self) -> None:
        api.call("cudaDeviceSynchronize")

    def current_device(self) -> int:
        return 0


class Driver(DriverBase):  # type: ignore[misc]
    def __init__(self) -> None:
        # It imports Triton's runtime, which needs the back ends first.
        from .launcher import Launcher

        api.call("cuInit", 0)
        self.utils = Utilities()
        self.launcher_cls = Launcher

    @staticmethod
    def is_active() -> bool:
        return api.function("cuInit")(0) == 0

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: int) -> None:
        if device != 0:
            raise ValueError(f"Heddle has no device {device}")

    def get_current_stream(self, _device: object = None) -> int:
        return _current_stream()

    def get_device_capability(self, device: int = 0) -> tuple[int, ...]:
        return tuple(api.get(c_int, "cuDeviceGetAttribute", it, device) for it in _CAPABILITY)

    def get_current_target(self) -> Any:
        major, minor = self.get_device_capability()
        return GPUTarget("cuda", 10 * major + minor, 32)

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def map_python_to_cpp_type(self, kind: str) -> Any:
        from triton.backends.nvidia.driver import ty_to_cpp

        return ty_to_cpp(kind)

    def get_device_interface(self) -> DeviceInterface:
        return DeviceInterface()

    def get_benchmarker(self) -> Any:
        from triton.testing import do_bench

        return do_bench

    def get_empty_cache_for_benchmark(self) -> None:
        """Times are taken with warm caches: emptying a CPU's takes longer than most kernels."""

    def clear_cache(self, _cache: None) -> None:
        pass
