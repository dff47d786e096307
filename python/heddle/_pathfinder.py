"""Makes cuda-pathfinder find Heddle's files, where it would prefer NVIDIA's wheels."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from . import _imports, _toolkit

_FOUND_VIA = "heddle"

# The libraries whose headers are in the toolkit, or are replaced there by an error.
_HEADERS = {*_toolkit.LIBRARIES, "cccl", "cusolver", "cusparse", "nvcc", "nvjitlink", "profiler"}

_TITLES = {
    "cudnn": "cuDNN",
    "cusolver": "cuSOLVER",
    "cusparse": "cuSPARSE",
    "cusparseLt": "cuSPARSELt",
    "cutensor": "cuTENSOR",
    "cutensorMg": "cuTENSOR",
    "nccl": "NCCL",
}


def prepare() -> None:
    _imports.after("cuda.pathfinder", _redirect)


def _redirect(pathfinder: Any) -> None:
    def replace(function: Callable[..., Any]) -> None:
        # Older releases lack some of these.
        original = getattr(pathfinder, function.__name__, None)
        if original is not None:
            replacement = functools.cache(functools.partial(function, original))
            for module in pathfinder, sys.modules[original.__module__]:
                setattr(module, function.__name__, replacement)

    def in_toolkit(relative: str, error: type[Exception]) -> str:
        file = _toolkit.folder() / relative
        if not file.exists():
            raise error(f"Heddle's toolkit has no {relative}")
        return str(file)

    @replace
    def load_nvidia_dynamic_lib(_: Any, libname: str) -> Any:
        # NVIDIA's own would run machine code for a GPU.
        if libname not in _toolkit.LIBRARIES:
            title = _TITLES.get(libname, libname)
            raise pathfinder.DynamicLibNotFoundError(f"Heddle does not support {title}")
        handle = _toolkit.library(libname)._handle
        return pathfinder.LoadedDL(_toolkit.path(libname), False, handle, _FOUND_VIA)

    @replace
    def find_nvidia_header_directory(original: Any, libname: str) -> Any:
        return str(_toolkit.folder() / "include") if libname in _HEADERS else original(libname)

    @replace
    def locate_nvidia_header_directory(original: Any, libname: str) -> Any:
        if libname not in _HEADERS:
            return original(libname)
        return pathfinder.LocatedHeaderDir(str(_toolkit.folder() / "include"), _FOUND_VIA)

    @replace
    def find_nvidia_binary_utility(_: Any, utility_name: str) -> str | None:
        file = _toolkit.folder() / "bin" / utility_name
        return str(file) if file.exists() else None

    # The `find_` forms of the next two call them.
    @replace
    def locate_bitcode_lib(_: Any, name: str) -> Any:
        filename = "libdevice.10.bc" if name == "device" else f"lib{name}.bc"
        file = in_toolkit(f"nvvm/libdevice/{filename}", pathfinder.BitcodeLibNotFoundError)
        return pathfinder.LocatedBitcodeLib(name, file, filename, _FOUND_VIA)

    @replace
    def locate_static_lib(_: Any, name: str) -> Any:
        file = in_toolkit(f"lib64/lib{name}.a", pathfinder.StaticLibNotFoundError)
        return pathfinder.LocatedStaticLib(name, file, f"lib{name}.a", _FOUND_VIA)
