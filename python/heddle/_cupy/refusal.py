"""Keeps a function that a later CuPy adds from launching machine code, and so giving zeros."""

import functools
from collections.abc import Collection
from typing import Any, NoReturn

from .._errors import UnsupportedError


def refuse_others(owner: Any, prefix: str, harmless: Collection[str]) -> None:
    """Makes each public function whose name has `prefix` raise an error, until it is replaced."""
    for name, function in list(vars(owner).items()):
        is_meant = name.startswith(prefix) and not name.startswith("_") and name not in harmless
        if is_meant and callable(function):
            setattr(owner, name, _refusal(function, f"{owner.__name__}.{name}"))


def _refusal(function: Any, name: str) -> Any:
    @functools.wraps(function)
    def refuse(*_arguments: object, **_options: object) -> NoReturn:
        raise UnsupportedError(
            f"CuPy's {name} needs machine code for a GPU, which Heddle cannot run"
        )

    return refuse
