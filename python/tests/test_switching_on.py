import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import heddle
from heddle import _releases

TOOLKIT = Path(os.environ["CUDA_HOME"])

DEVICE_NAME = """
from cuda.bindings import runtime
print(runtime.cudaGetDeviceProperties(0)[1].name.decode())
"""


def plain(*folders):
    """An environment that `heddle exec` has not touched, with these folders on Python's path."""
    return {"PATH": os.defpath, "PYTHONPATH": os.pathsep.join(map(str, folders))}


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def test_importing_the_package_changes_nothing(run):
    text = """
        import os, sys
        before = dict(os.environ), list(sys.meta_path)
        import heddle
        assert before == (dict(os.environ), sys.meta_path)
        assert "libheddle" not in open("/proc/self/maps").read()
    """
    run(text, env=plain(TOOLKIT / "python"))


def test_one_call_switches_on(run):
    text = "import heddle\nheddle.enable()\nheddle.enable()" + DEVICE_NAME
    assert run(text, env=plain(TOOLKIT / "python")) == "Heddle CPU\n"


def test_a_copy_of_the_package_asks_the_command(run, tmp_path, heddle_command):
    shutil.copytree(TOOLKIT / "python/heddle", tmp_path / "site/heddle")
    text = "import heddle\nheddle.enable()" + DEVICE_NAME
    environment = plain(tmp_path / "site")
    with pytest.raises(AssertionError, match="put the `heddle` command on PATH"):
        run(text, env={**environment, "PATH": str(tmp_path)})
    environment["PATH"] += f":{heddle_command.parent}"
    assert run(text, env=environment) == "Heddle CPU\n"


def test_a_late_call_is_an_error(run, tmp_path):
    write(tmp_path / "cupy.py", "")
    with pytest.raises(AssertionError, match=r"enable\(\) came after cupy was imported"):
        run("import cupy, heddle\nheddle.enable()", env=plain(TOOLKIT / "python"))


def test_exec_reaches_children_and_keeps_the_users_sitecustomize(program, tmp_path, heddle_command):
    write(tmp_path / "mine/sitecustomize.py", "print('mine')")
    parent = f"import subprocess; subprocess.run({program(DEVICE_NAME)!r})"
    command = [heddle_command, "exec", "--", sys.executable, "-u", "-c", parent]
    output = subprocess.check_output(command, env=plain(tmp_path / "mine"), text=True)
    assert output == "mine\nmine\nHeddle CPU\n"


def test_nvidias_wheels_lose_and_their_names_stay_free(run, tmp_path):
    for file in "cuda_runtime/include/cuda_runtime.h", "cuda_nvrtc/lib/libnvrtc.so.12":
        write(tmp_path / "nvidia" / file, "")
    write(tmp_path / "nvidia/cusparse/lib/libcusparse.so.12", "")
    text = f"""
        import ctypes, os, site, pytest
        site.getsitepackages = lambda: [{str(tmp_path)!r}]
        from cuda import pathfinder
        print(pathfinder.find_nvidia_header_directory("cudart"))
        for name in "nvrtc", "cudart", "cublas":
            assert "heddle" in os.path.basename(pathfinder.load_nvidia_dynamic_lib(name).abs_path)
            with pytest.raises(OSError):
                ctypes.CDLL(f"lib{{name}}.so.12", os.RTLD_NOLOAD)
        assert not hasattr(ctypes.CDLL(None), "cudaMalloc")
        with pytest.raises(pathfinder.DynamicLibNotFoundError, match="not support cuSPARSE"):
            pathfinder.load_nvidia_dynamic_lib("cusparse")
    """
    assert run(text) == f"{TOOLKIT}/include\n"


def test_a_missing_function_is_named():
    from cuda.bindings import runtime

    (status,) = runtime.cudaVDPAUSetVDPAUDevice(0, 0, 0)
    assert status == runtime.cudaError_t.cudaErrorNotSupported
    assert b"Heddle" in runtime.cudaGetErrorString(status)[1]


def test_an_untried_release_gets_a_warning():
    _releases.warn_if_untried("CuPy", "14.3.1", "14.3")
    with pytest.warns(heddle.UntriedReleaseWarning, match="tried with CuPy 14.3, but not 14.30.0"):
        _releases.warn_if_untried("CuPy", "14.30.0", "14.3")


def test_an_old_cupy_is_refused(run, tmp_path):
    write(tmp_path / "cupy/__init__.py", "from cupy import _version")
    write(tmp_path / "cupy/_version.py", "__version__ = '13.6.0'")
    with pytest.raises(AssertionError, match="CuPy 13.6.0 calls NVIDIA's runtime"):
        run("import cupy")


@pytest.mark.parametrize(
    ("entry", "words"), [("heddle", "heddle 0."), ("nvcc", "Cuda compilation tools")]
)
def test_the_wheels_commands_work_under_heddle_exec(run, entry, words):
    printed = run(f"""
        import sys
        from heddle import _commands

        sys.argv[1:] = ["--version"]
        _commands.{entry}()
    """)
    assert words in printed
