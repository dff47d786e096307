"""Switches Heddle on in every Python that `heddle exec` or `heddle check` starts."""

import os
import sys


def _start():  # type: () -> None
    # Any Python may run this file, but none of the clients runs on an older one.
    if sys.hexversion >= 0x030A0000:
        from heddle._clients import adapt_on_import

        adapt_on_import()

    # This file hides the user's or the system's own.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


_start()
