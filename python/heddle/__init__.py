"""Runs CuPy, Numba and Triton on Heddle, without a GPU.

    import heddle
    heddle.enable()
    import cupy

Importing this package changes nothing. `heddle exec` and `heddle check` need no call.
"""

from ._clients import adapt_on_import
from ._errors import SetupError, UnsupportedError, UntriedReleaseWarning

__all__ = ["SetupError", "UnsupportedError", "UntriedReleaseWarning", "enable"]


def enable() -> None:
    """Makes Heddle the CUDA device of this process. A second call does nothing.

    Raises `SetupError` if a client or NVIDIA's driver is loaded already, or Heddle is not found.
    """
    # Every Python under `heddle exec` imports this package, and few of them need ctypes.
    from ._toolkit import load_driver

    load_driver()
    adapt_on_import()
