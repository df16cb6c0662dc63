"""The README's way in. It starts with Python alone, as Windows has no shell for scripts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
VERSION = "{}.{}".format(*sys.version_info)
# Stand-ins for what would be fetched: `python -m` finds these in the current folder first.
PACKAGES = {"pip.py": "open('pip.log', 'a').write('x')", "bpy.py": ""}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "my clone é"
    folder.mkdir()
    for name in ("run", "run.cmd", "run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(TOP / name, folder)
    for name, text in PACKAGES.items():
        (folder / name).write_text(text)
    return folder


def run(clone, *words, start=(sys.executable, "run.py"), **variables):
    environment = os.environ | {"GAZE_PYTHON": VERSION} | variables
    return subprocess.run(
        [*start, *words], cwd=clone, env=environment, capture_output=True, text=True
    )


def test_a_command_runs_in_an_environment_that_is_set_up_once_without_a_shell(clone):
    code = "import sys; print(ascii([sys.prefix, *sys.argv[1:]])); sys.exit(3)"
    for _ in range(2):
        done = run(clone, "python", "-c", code, "a b", "$HOME", PATH=str(clone))
        assert done.stdout.strip() == ascii([str(clone / f".venv-{VERSION}"), "a b", "$HOME"])
        assert done.returncode == 3
    assert (clone / "pip.log").read_text() == "x"
    missing = run(clone, "no-such-command")
    assert missing.returncode == 2 and "no-such-command" in missing.stderr


def test_this_systems_launcher_passes_on_the_message_and_the_exit_code(clone):
    launcher = clone / ("run.cmd" if os.name == "nt" else "run")
    done = run(clone, "test", start=[launcher], GAZE_PYTHON="3.99")
    assert done.returncode == 2 and "needs Python 3.99" in done.stderr
