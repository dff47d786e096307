"""Warns of a release of a client that Heddle has not been tried with."""

import re
import warnings

from ._errors import UntriedReleaseWarning


def numbers(version: str) -> tuple[int, ...]:
    """The major and minor number of a version such as `14.3.0rc1`."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def warn_if_untried(client: str, version: str, *tried: str) -> None:
    """Each of `tried` is a major and a minor number, and stands for all of its patch releases."""
    if numbers(version) not in map(numbers, tried):
        message = f"Heddle has been tried with {client} {' and '.join(tried)}, but not {version}"
        warnings.warn(message, UntriedReleaseWarning, stacklevel=2)
