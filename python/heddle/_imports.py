"""Runs functions before and after a module is imported."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec

# Importing `typing` would slow the start of every Python under `heddle exec`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import ModuleType
    from typing import Any

_before: dict[str, list[Callable[[], object]]] = {}
_after: dict[str, list[Callable[[Any], object]]] = {}


def before(name: str, action: Callable[[], object]) -> None:
    """Calls `action` just before the module is loaded, or now if it has been."""
    if name in sys.modules:
        action()
    else:
        _watch(_before, name, action)


def after(name: str, action: Callable[[Any], object]) -> None:
    """Calls `action` with the module before its importer sees it, or now if it is imported."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        _watch(_after, name, action)


def _watch(table: dict[str, list[Any]], name: str, action: object) -> None:
    table.setdefault(name, []).append(action)
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)


class _Finder:
    """Lets the other finders find a module, and wraps the loader that they give."""

    def __init__(self) -> None:
        # numba-cuda's finder asks all finders in turn, as this one does.
        self.searching: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_watched = name in _before or name in _after
        if not is_watched or name in self.searching:
            return None
        self.searching.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        finally:
            self.searching.remove(name)
        # A namespace package has no loader, and no code to adapt.
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, spec: ModuleSpec) -> None:
        self.spec = spec
        self.loader: Any = spec.loader

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self.loader, attribute)

    def create_module(self, spec: ModuleSpec) -> Any:
        # An action that fails stays, so that a second import fails as well.
        actions = _before.get(spec.name, [])
        while actions:
            actions[0]()
            del actions[0]
        return self.loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        name = self.spec.name
        module.__loader__ = self.spec.loader = self.loader
        self.loader.exec_module(module)
        for action in _after.get(name, []):
            action(sys.modules[name])


_finder = _Finder()
