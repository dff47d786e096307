"""CuPy. Most of its kernels go through NVRTC and need nothing from here.

Its wheel also holds machine code for NVIDIA's GPUs, whose launches fail without a word. Each module
here replaces the functions that would launch some of that.
"""

import importlib
from typing import Any

from .. import _imports, _releases, _toolkit
from .._errors import SetupError

_TRIED = "14.3"

# CuPy's modules, and ours whose `adapt` takes each.
_ROUTES = {
    "cupy.cuda.cub": "cub",
    "cupy.cuda.thrust": "thrust",
    "cupy.fft._callback": "callbacks",
    "cupy.random._generator_api": "generator",
}


def prepare() -> None:
    _toolkit.load_driver()
    _imports.after("cupy._version", _check_release)
    _imports.after("cupy", _choose_accelerators)
    _imports.after("cupy.cuda.compiler", _skip_jitify)
    _imports.after("cupy_backends.cuda.libs", _defer_missing_libraries)
    _imports.before("cupy.cuda.cufft", lambda: _toolkit.claim_soname("libcufft.so.11"))
    for theirs, ours in _ROUTES.items():
        _route(theirs, ours)
    if _toolkit.is_checking():
        _route("cupy.cuda.memory", "bounds")
        _route("cupy.cuda.compiler", "lines")


def _route(theirs: str, ours: str) -> None:
    _imports.after(theirs, lambda it: importlib.import_module(f".{ours}", __name__).adapt(it))


def _check_release(module: Any) -> None:
    if _releases.numbers(module.__version__) < _releases.numbers(_TRIED):
        raise SetupError(
            f"CuPy {module.__version__} calls NVIDIA's runtime in a way that Heddle cannot "
            f"redirect. Install a later one: pip install 'cupy-cuda12x>={_TRIED}'"
        )
    _releases.warn_if_untried("CuPy", module.__version__, _TRIED)


def _choose_accelerators(cupy: Any) -> None:
    """Leaves only CUB's routines, which are ours. Its reduction kernels are slow to compile."""
    chooser = cupy._core._accelerator
    cub = [one for one in chooser.get_routine_accelerators() if one == chooser.ACCELERATOR_CUB]
    chooser.set_routine_accelerators(cub)
    chooser.set_reduction_accelerators([])
    chooser.set_elementwise_accelerators([])


def _skip_jitify(compiler: Any) -> None:
    """Jitify finds headers by reading NVIDIA's error messages. Heddle's NVRTC finds them itself."""

    def prepare_nothing(_source: str, options: tuple[str, ...], _path: str) -> tuple[Any, ...]:
        return (*options, "--device-as-default-execution-space"), (), ()

    compiler._jitify_prep = prepare_nothing


def _defer_missing_libraries(libraries: Any) -> None:
    """Makes the first call of one fail, and not its import, which `cupyx.scipy.signal` needs."""
    original = libraries.__getattr__

    def find(name: str) -> Any:
        if name in ("cusolver", "cusparse"):
            return importlib.import_module(f"{libraries.__name__}.{name}")
        return original(name)

    libraries.__getattr__ = find
