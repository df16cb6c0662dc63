"""`compare`, and what a run says of the last."""

import json
import shutil
from pathlib import Path

import pytest
from studio import QUICK, command, save_room

RELEASED = Path(__file__).parent / "released" / "1.0"


def report(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Three panels in `first`; then four, in a copy of that folder."""
    folder = tmp_path_factory.mktemp("compare")
    level = save_room(folder / "room.obj")
    assert command("place", level, "--out", folder / "first", *QUICK) == 0
    shutil.copytree(folder / "first", folder / "second")
    assert command("place", level, "--out", folder / "second", *QUICK, "--count", 4) == 0
    return folder / "first", folder / "second"


def test_compare_and_the_later_report_tell_the_same(runs, tmp_path, capsys):
    first, second = runs
    assert command("compare", first, second / "report.json", "--json", "--out", tmp_path) == 0
    found, since = json.loads(capsys.readouterr().out), report(second)["since"]
    assert (found["format"], found["paired"], found["caveats"]) == (1, True, [])
    assert [row["id"] for row in found["panels"]] == [row["id"] for row in report(second)["panels"]]
    assert (found["counts"]["added"], found["counts"]["removed"]) == (1, 0)
    gain = report(second)["groups"][0]["value"] - report(first)["groups"][0]["value"]
    assert found["groups"][0]["difference"] == pytest.approx(gain, abs=1e-5)
    assert since["summary"] == found["summary"]
    assert report(first)["since"] is None
    assert "Since the last run" in (second / "report.html").read_text()
    assert 'class="mark added"' in (tmp_path / "comparison.html").read_text()


def test_a_level_with_panels_is_its_own_last_run(runs, tmp_path, capsys):
    assert command("place", runs[0] / "placed.blend", "--out", tmp_path, *QUICK) == 0
    said = capsys.readouterr().out
    assert "Since the last run: nothing moved, 3 panels kept.\n" in said
    assert "Against the same panels evenly spaced" in said
    assert report(tmp_path)["groups"][0]["over_even"]["before"] > 0


def test_reports_of_the_last_release_compare(runs, tmp_path, capsys):
    assert command("compare", RELEASED / "museum", RELEASED / "museum", "--out", tmp_path) == 0
    assert "Nothing moved, 6 panels kept." in capsys.readouterr().out
    assert (tmp_path / "comparison.html").read_text().count('class="mark kept"') > 6
    assert command("compare", RELEASED / "museum", runs[0]) == 0
    assert "The gaze model is not the same in both." in capsys.readouterr().out


@pytest.mark.parametrize("name", [".", "missing", "broken.json"])
def test_what_is_no_report_is_refused_by_name(runs, tmp_path, capsys, name):
    (tmp_path / "broken.json").write_text("{}")
    assert command("compare", runs[0], tmp_path / name, "--out", tmp_path / "out") == 2
    assert (tmp_path / name).name in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
