"""Makes numba-cuda use Heddle's toolkit throughout, and give `heddle check` its source lines."""

import functools
import importlib.metadata
from typing import Any

from . import _imports, _releases, _toolkit
from ._errors import SetupError


def prepare() -> None:
    try:
        version = importlib.metadata.version("numba-cuda")
    except importlib.metadata.PackageNotFoundError:
        _imports.after("numba.cuda.device_init", _refuse_built_in_target)
        return
    _releases.warn_if_untried("numba-cuda", version, "0.30")
    _imports.after("numba.cuda.cuda_paths", _use_the_toolkit)
    _imports.after("numba.cuda.codegen", _keep_cached_kernels_apart)
    if _toolkit.is_checking():
        _imports.after("numba.cuda.dispatcher", _ask_for_lines)


def _refuse_built_in_target(_: Any) -> None:
    """Numba imports its own CUDA target even for code that runs on the host, so only use fails."""

    def refuse(*_: object) -> None:
        raise SetupError(
            "Heddle does not run the CUDA target that is built into Numba: install numba-cuda"
        )

    _imports.after("numba.cuda.cudadrv.nvvm", lambda nvvm: setattr(nvvm.NVVM, "__new__", refuse))


def _use_the_toolkit(paths: Any) -> None:
    """For these it prefers conda's packages and NVIDIA's wheels, without asking cuda-pathfinder."""

    def found(relative: str) -> Any:
        return lambda: ("Heddle", str(_toolkit.folder() / relative))

    paths._get_libdevice_path_decision = found("nvvm/libdevice/libdevice.10.bc")
    paths._get_cudalib_dir_path_decision = found("lib64")
    paths._get_static_cudalib_dir_path_decision = found("lib64")


def _keep_cached_kernels_apart(codegen: Any) -> None:
    """With `cache=True`, a GPU of the same compute capability would share Heddle's entries."""
    original = codegen.JITCUDACodegen.magic_tuple
    codegen.JITCUDACodegen.magic_tuple = lambda self: (
        *original(self),
        "heddle check" if _toolkit.is_checking() else "heddle",
    )


def _ask_for_lines(dispatcher: Any) -> None:
    original = dispatcher.CUDADispatcher.__init__

    @functools.wraps(original)
    def initialize(self: Any, py_func: Any, targetoptions: Any, *args: Any, **kwargs: Any) -> None:
        # Numba's own functions get none, so that a finding names the line of their call.
        is_numbas = str(getattr(py_func, "__module__", "")).startswith("numba.")
        if not is_numbas and not targetoptions.get("debug"):
            targetoptions = {**targetoptions, "lineinfo": True}
        original(self, py_func, targetoptions, *args, **kwargs)

    dispatcher.CUDADispatcher.__init__ = initialize
