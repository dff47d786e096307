"""The commands that pip puts on the PATH. Each becomes the wheel's program of the same name."""

import os
import signal
import sys
from typing import NoReturn

from ._toolkit import own_folder


def heddle() -> NoReturn:
    _become("heddle")


def nvcc() -> NoReturn:
    _become("heddle-nvcc")


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # Under `heddle exec` this is the toolkit's copy of the package, and not the one that pip sees.
    toolkit = own_folder()
    if toolkit is None:
        sys.exit(f"{name}: this installation lacks its toolkit; install the wheel again")
    program = str(toolkit.parent / name)
    os.execv(program, [program, *sys.argv[1:]])
