"""The commands that pip puts on the PATH. Each becomes the wheel's program of the same name."""

import os
import signal
import sys
from typing import NoReturn


def heddle() -> NoReturn:
    _become("heddle")


def nvcc() -> NoReturn:
    _become("heddle-nvcc")


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "_files", name)
    os.execv(program, [program, *sys.argv[1:]])
