"""Makes Triton hand its PTX to Heddle, and launch it on the host's tensors.

Triton's own driver for CUDA needs a C compiler, NVIDIA's headers and, once PyTorch is imported,
its CUDA build. So `driver.py` takes its place. Of Triton's compiler only the last stage changes.
"""

import dataclasses
import os
import types
from typing import Any, NoReturn

from .. import _imports, _releases
from .._errors import UnsupportedError
from . import arrays

# It decides which version of PTX Triton writes.
_ASSEMBLER = types.SimpleNamespace(path="heddle", version="12.8")


def prepare() -> None:
    _imports.after("triton", _warn_if_untried)
    _imports.after("triton.backends", _replace_driver)
    _imports.after("triton.backends.nvidia.compiler", _stop_at_ptx)
    _imports.after("triton.tools.disasm", lambda disasm: setattr(disasm, "get_sass", _refuse_sass))
    _imports.after("triton.runtime.jit", lambda jit: arrays.accept_in(jit.JITFunction))
    _imports.after("triton.runtime.autotuner", lambda tuner: arrays.accept_in(tuner.Autotuner))


def _warn_if_untried(triton: Any) -> None:
    _releases.warn_if_untried("Triton", triton.__version__, "3.7", "3.8", "3.9")


def _replace_driver(package: Any) -> None:
    from .driver import Driver

    package.backends["nvidia"] = dataclasses.replace(package.backends["nvidia"], driver=Driver)


def _stop_at_ptx(compiler: Any) -> None:
    compiler.get_ptxas = lambda *_: _ASSEMBLER
    # This is part of the key in Triton's cache, which a GPU may share.
    compiler.get_ptxas_version = lambda *_: f"Heddle, as release {_ASSEMBLER.version}"
    compiler.CUDABackend.make_cubin = lambda _, ptx, *__: ptx.encode()
    complete = compiler.CUDAOptions.__post_init__

    def complete_without_libdevice(options: Any) -> None:
        """Its functions stay undefined in the PTX, and Heddle supplies them."""
        complete(options)
        others = [it for it in options.extern_libs if not _is_libdevice(*it)]
        object.__setattr__(options, "extern_libs", tuple(others))

    compiler.CUDAOptions.__post_init__ = complete_without_libdevice


def _is_libdevice(name: str, file: str) -> bool:
    return name == "libdevice" or os.path.basename(file).startswith("libdevice.")


def _refuse_sass(*_: object) -> NoReturn:
    raise UnsupportedError("Heddle makes no code for a GPU. A kernel's last form is asm['ptx'].")
