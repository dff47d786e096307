"""Builds the wheel, for pip (PEP 517).

| Setting | Meaning |
|---|---|
| `arch` | `x86_64` or `aarch64`; the host's by default |
| `sysroot` | glibc 2.28, for a manylinux wheel; without it the wheel is for this system only |
"""

import os
import platform
import shutil
import subprocess
from email.message import Message
from pathlib import Path
from typing import Any

import contents
import tomli
from toolchain import SOURCE, Toolchain
from wheel.wheelfile import WheelFile


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    settings = config_settings or {}
    sysroot = Path(settings["sysroot"]).resolve() if "sysroot" in settings else None
    tools = Toolchain(settings.get("arch", platform.machine()), sysroot)
    tools.require_packages()
    tree = tools.scratch / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    contents.stage(tools, tree)

    tag = f"py3-none-{'manylinux_2_28' if sysroot else 'linux'}_{tools.arch}"
    described = tree / prepare_metadata_for_build_wheel(str(tree))
    fields = {"Wheel-Version": "1.0", "Generator": "heddle", "Root-Is-Purelib": "false", "Tag": tag}
    (described / "WHEEL").write_bytes(_message(fields))
    contents.stage_licences(tools, described / "licenses")
    name = f"{described.stem}-{tag}.whl"
    with WheelFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.write_files(str(tree))
    return name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    project = _read("pyproject.toml")["project"]
    folder = Path(metadata_directory, f"{_release()}.dist-info")
    folder.mkdir(parents=True)
    fields = {
        "Metadata-Version": "2.4",
        "Name": project["name"],
        "Version": _version(),
        "Summary": project["description"],
        "Requires-Python": project["requires-python"],
        "License-Expression": project["license"],
        "Description-Content-Type": "text/markdown",
    }
    (folder / "METADATA").write_bytes(_message(fields) + (SOURCE / "README.md").read_bytes())
    commands = "".join(f"{name} = {function}\n" for name, function in project["scripts"].items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{commands}")
    return folder.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The last commit."""
    archive = Path(sdist_directory, f"{_release()}.tar.gz").absolute()
    command = ["git", "archive", f"--prefix={_release()}/", "--output", str(archive), "HEAD"]
    subprocess.run(command, cwd=SOURCE, check=True)
    return archive.name


def _read(name: str) -> dict[str, Any]:
    return tomli.loads((SOURCE / name).read_text(encoding="utf-8"))


def _version() -> str:
    return str(_read("Cargo.toml")["workspace"]["package"]["version"])


def _release() -> str:
    return f"heddle-{_version()}"


def _message(fields: dict[str, str]) -> bytes:
    message = Message()
    for name, value in fields.items():
        message[name] = value
    return message.as_bytes()
