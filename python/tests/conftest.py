"""These tests run under `heddle exec`, as `scripts/test-python` starts them."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

HEDDLE = Path(os.environ["CUDA_HOME"]).parent / "heddle"

# The clients' caches would hide a fault of a new build.
CACHES = tempfile.TemporaryDirectory()
os.environ["CUPY_CACHE_DIR"] = f"{CACHES.name}/cupy"
os.environ["TRITON_CACHE_DIR"] = f"{CACHES.name}/triton"


@pytest.fixture
def heddle_command():
    return HEDDLE


@pytest.fixture
def program(tmp_path):
    """Saves a program as program.py, and gives the command that runs it."""

    def save(text):
        file = tmp_path / "program.py"
        file.write_text(textwrap.dedent(text))
        return [sys.executable, str(file)]

    return save


@pytest.fixture
def run(program):
    """Runs a program that must succeed, and gives what it printed."""

    def run(text, **options):
        result = subprocess.run(
            program(text), capture_output=True, text=True, check=False, **options
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture
def check(program, tmp_path):
    """Runs a program under `heddle check`, and gives the findings. It must launch a kernel."""

    def check(text):
        file = tmp_path / "report.json"
        command = [HEDDLE, "check", "--json", file, "--", *program(text)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        report = json.loads(file.read_text())
        assert report["status"] == 0 and report["kernels"], result.stderr
        return report["findings"]

    return check
