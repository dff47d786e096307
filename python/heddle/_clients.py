"""The packages that need adapting.

An adapter is a module of this package with a function `prepare()`, which runs just before the
first line of its package does. It can arrange for more with `_imports.after`.
"""

import importlib
import sys

from . import _imports
from ._errors import SetupError

ADAPTERS = {
    "cuda.bindings": "_bindings",
    "cuda.pathfinder": "_pathfinder",
    "numba.cuda": "_numba",
    "cupy": "_cupy",
    "torch": "_torch",
    "triton": "_triton",
}

# These choose their libraries as they are imported. The others can be adapted later too.
CLIENTS = ("cupy", "numba.cuda", "triton", "cuda.core")

_is_on = False


def adapt_on_import() -> None:
    global _is_on
    if _is_on:
        return
    for client in CLIENTS:
        if client in sys.modules:
            raise SetupError(
                f"heddle.enable() came after {client} was imported. Call it before that import, "
                "or start the program with `heddle exec --`."
            )
    _is_on = True
    for package, adapter in ADAPTERS.items():
        _adapt(package, adapter)


def _adapt(package: str, adapter: str) -> None:
    _imports.before(package, lambda: importlib.import_module(f".{adapter}", __package__).prepare())
