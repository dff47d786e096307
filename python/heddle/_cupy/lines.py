"""Lets `heddle check` report a kernel's lines in the Python file that has its text."""

import ast
import contextlib
import functools
import hashlib
import inspect
import json
import linecache
from collections.abc import Iterator
from typing import Any

from .. import _toolkit

_OURS = ("cupy", "cupy_backends", "cupyx", "heddle")


def adapt(compiler: Any) -> None:
    original = compiler._compile_with_cache_cuda

    def compile_with_lines(source: str, *arguments: Any, **options: Any) -> Any:
        return original(_with_lines(source), *arguments, **options)

    compiler._compile_with_cache_cuda = compile_with_lines


def _with_lines(source: str) -> str:
    # CuPy deletes the file that it compiles, so findings could not quote that.
    name = f"kernel-{hashlib.sha256(source.encode()).hexdigest()[:8]}.cu"
    _toolkit.keep_source(name, source)
    found = [it for it in _literals_of_callers() if _position(it[0], source) is not None]
    if found:
        text, file, line = max(found, key=lambda it: len(it[0]))
        start = _position(text, source) or 0
        end = source.find("\n", start + len(text) - 1) + 1 or len(source)
        resumed = _directive(source.count("\n", 0, end) + 1, name)
        parts = source[:start], _directive(line, file) + source[start:end], resumed + source[end:]
        source = "\n".join(parts)
    return _directive(1, name) + source


def _directive(line: int, file: str) -> str:
    return f"#line {line} {json.dumps(file, ensure_ascii=False)}\n"


def _position(text: str, source: str) -> int | None:
    """Where `source` has `text`, if it has it once, and where a directive may go."""
    start = source.find(text)
    before = source[:start].rstrip(" ")
    is_fit = (not before or before.endswith("\n")) and not before.endswith("\\\n")
    return start if source.count(text) == 1 and is_fit else None


def _literals_of_callers() -> Iterator[tuple[str, str, int]]:
    """The strings that may be code and are written as they read, with their files and lines."""
    frames = (call.frame for call in inspect.stack(context=0))
    theirs = (it for it in frames if it.f_globals.get("__name__", "").split(".")[0] not in _OURS)
    for file in dict.fromkeys(frame.f_code.co_filename for frame in theirs):
        yield from _literals(file)


@functools.cache
def _literals(file: str) -> list[tuple[str, str, int]]:
    lines, found = linecache.getlines(file), []
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                written = "".join(lines[node.lineno - 1 : node.end_lineno])
                offset = written.find(node.value)
                if offset >= 0 and any(mark in node.value for mark in ";="):
                    found.append((node.value, file, node.lineno + written.count("\n", 0, offset)))
    return found
