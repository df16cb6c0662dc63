"""The progress bar, on a terminal and in a pipe."""

import io

from gaze_core.progress import Progress
from gaze_placement_addon.cli.terminal import run_with_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def work():
    yield Progress("Measuring {walls}", 0.25)
    yield Progress("Searching", 1.5)
    return "done"


def test_each_stage_is_drawn_on_one_line_that_is_wiped(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    assert run_with_bar(work()) == "done"
    frames = [frame for frame in terminal.getvalue().split("\r") if frame]
    drawn = [frame.split("|")[-1].strip() for frame in frames if frame.strip()]
    assert drawn == ["25%  Measuring {walls}", "100%  Searching"]
    assert frames[-1].isspace() and "\n" not in terminal.getvalue()


def test_a_pipe_gets_nothing(capsys):
    assert run_with_bar(work()) == "done"
    assert capsys.readouterr() == ("", "")
