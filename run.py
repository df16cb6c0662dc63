"""Set up a Python environment in this checkout on first use, then run something in it.

  ./run museum [flags of place]   build the sample museum and hang paintings in it, in out/museum
  ./run test [pytest arguments]   run the tests
  ./run COMMAND [arguments]       run any command of the environment, such as gaze-placement

GAZE_PYTHON=3.11 (Blender 4.5 LTS) or 3.13 (Blender 5.2 LTS) chooses; by default the first found.
"""

from __future__ import annotations  # any Python from 3.8 may start this, to find the right one

import os
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NoReturn

TOP = Path(__file__).resolve().parent
WINDOWS = os.name == "nt"
VERSIONS = ("3.11", "3.13")
VERSION_PROBE = "import sys, ensurepip; print('%d.%d' % sys.version_info[:2])"
# Blender's module links to these even with no screen.
DEBIAN_LIBRARIES = "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxxf86vm1 libxkbcommon0 libsm6 libgl1 libegl1"


def fail(message: str) -> NoReturn:
    """End with the exit code for bad input."""
    print(message, file=sys.stderr)
    sys.exit(2)


def step(*words: str | Path) -> None:
    """One step of setting up. It keeps off standard output, which is the command's."""
    if subprocess.call([str(word) for word in words], stdout=sys.stderr):
        fail("Setting up failed: mend what the lines above name, and run this again.")


def find_python(versions: list[str]) -> tuple[str, list[str]]:
    """The first of these versions that is installed, and the words that start it."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for version in versions:
        named = [
            [sys.executable],
            [f"python{version}"],
            ["py", f"-{version}"],
            ["python3"],
            ["python"],
        ]
        built = [[str(path)] for path in pyenv.glob(f"versions/{version}.*/bin/python")]
        for words in named + built:
            if shutil.which(words[0]):
                said = subprocess.run([*words, "-c", VERSION_PROBE], capture_output=True).stdout
                if said.strip() == version.encode():
                    return version, words
    wanted = " or ".join(versions)
    fail(f"Blender's module needs Python {wanted}, with venv: install it and run this again.")


def install_system_libraries(error: str) -> None:
    """Install what Blender's module lacks, or say what that is."""
    if sys.platform != "linux":
        fail(f"{error}Blender's module does not load: the lines above say why.")
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        remedy = f"install {DEBIAN_LIBRARIES} (these are Debian's names) and run this again"
        fail(f"Blender's module does not load: {remedy}.")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    step("apt-get", "update", "-qq")
    step("apt-get", "install", "-y", "-qq", "--no-install-recommends", *DEBIAN_LIBRARIES.split())


def environment() -> Path:
    """The folder of the environment's commands. It is made afresh when its recipe changes."""
    version, base_python = find_python(os.environ.get("GAZE_PYTHON", "").split() or [*VERSIONS])
    venv, constraints = TOP / f".venv-{version}", TOP / "constraints.txt"
    commands, stamp = venv / ("Scripts" if WINDOWS else "bin"), venv / "installed"
    recipe = (TOP / "pyproject.toml").read_bytes() + constraints.read_bytes() + bytes(TOP)
    wanted = str(zlib.crc32(recipe)).encode()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return commands
    print(f"Setting up {venv} (about a minute)", file=sys.stderr, flush=True)
    python = commands / "python"
    step(*base_python, "-m", "venv", "--clear", venv)
    packages = ["--constraint", constraints, "--editable", f"{TOP}[cluster,dev]"]
    step(python, "-m", "pip", "install", "--quiet", *packages)
    trial = subprocess.run([str(python), "-c", "import bpy"], capture_output=True)
    if trial.returncode:
        install_system_libraries(trial.stderr.decode(errors="replace"))
    step(python, "-m", "compileall", "-q", TOP / "core" / "gaze_core", TOP / "gaze_placement_addon")
    stamp.write_bytes(wanted)
    return commands


def located(name: str) -> str:
    """By its full path, as Windows looks beside the running Python before it looks in PATH."""
    return shutil.which(name) or fail(f"There is no command {name}: see './run --help'.")


def become(name: str, *arguments: str) -> NoReturn:
    """Hand the terminal, Ctrl-C and the exit code to a command."""
    words = [located(name), *arguments]
    if not WINDOWS:
        os.execv(words[0], words)
    signal.signal(
        signal.SIGINT, lambda *_: None
    )  # Windows has no exec; the command hears Ctrl-C itself
    sys.exit(subprocess.call(words))


def main(name: str = "--help", *arguments: str) -> None:
    """Run one of the forms that the module's docstring lists."""
    if name in ("-h", "--help"):
        print(__doc__, end="")
        return
    os.environ["PATH"] = os.pathsep.join([str(environment()), *os.get_exec_path()])
    if name == "museum":
        level = "out/museum.blend"
        if code := subprocess.call([located("gaze-placement"), "sample", "museum", level]):
            sys.exit(code)
        become("gaze-placement", "place", level, "--out", "out/museum", *arguments)
    if name == "test":
        os.chdir(TOP)
        become("python", "-m", "pytest", *arguments)
    become(name, *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
