import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reported import placed

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import overlay
from gaze_core.errors import BadInput
from gaze_core.progress import finish
from gaze_core.report import document
from gaze_core.report.write import report_of, write_report


@pytest.fixture(scope="module")
def report():
    return report_of(placed())


def test_it_has_the_published_keys(report):
    data = json.loads(document.dumps(report))
    assert (data["format"], data["metres_per_unit"]) == (1, 1.0)
    assert {"id", "group", "center", "normal", "width", "height", "gaze_s"} <= set(
        data["panels"][0]
    )
    (group,) = data["groups"]
    assert (group["name"], group["goal"], group["target_s"], group["met"]) == (
        "Panels",
        "most",
        None,
        True,
    )
    assert group["predicted_s"] == pytest.approx(
        sum(panel["gaze_s"] for panel in data["panels"]), abs=1e-4
    )


@pytest.mark.parametrize(
    ("metric", "key"), [("impressions", "target_impressions"), ("reach", "target_reach")]
)
def test_only_gaze_is_given_as_seconds(report, metric, key):
    group = replace(report.outcome.groups[0], metric=metric, target=0.5, value=0.6)
    text = document.dumps(replace(report, outcome=replace(report.outcome, groups=(group,))))
    (row,) = json.loads(text)["groups"]
    assert (row["target_s"], row[key], row["predicted_s"]) == (None, 0.5, round(group.gaze_s, 6))
    assert document.loads(text, "report.json").outcome.groups[0].target == 0.5


def test_equal_runs_give_equal_files_wherever_they_go(tmp_path):
    runs = []
    for name, run in (("a", placed()), ("b", placed.__wrapped__())):
        (folder := tmp_path / name).mkdir()
        finish(write_report(folder, run))
        runs.append(
            {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}
        )
    assert runs[0] == runs[1]
    assert {"report.json", "report.html", "cost.svg"} < set(runs[0])


def test_its_settings_give_the_brief_back(report):
    read = overlay(Brief(), document.loads(document.dumps(report), "report.json").settings)
    assert replace(read, groups=placed().brief.groups) == placed().brief


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(), st.floats(-1e5, 1e5), st.none() | st.floats(0, 1))
def test_reading_loses_nothing(title, x, drop):
    report = report_of(placed())
    first = replace(report.outcome.panels[0], title=title, center=(x, 0.0, 1.5), hook_drop=drop)
    outcome = replace(
        report.outcome, panels=(first, *report.outcome.panels[1:]), unhung=((title, "Too wide."),)
    )
    text = document.dumps(replace(report, outcome=outcome))
    read = document.loads(text, "report.json")
    assert document.dumps(read) == text
    assert read.outcome.panels[0].title == title
    assert read.outcome.panels[0].center[0] == pytest.approx(x, abs=1e-6)


def test_a_windows_editor_does_no_harm(report, tmp_path):
    text = document.dumps(report)
    (tmp_path / "report.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert document.dumps(document.load(tmp_path / "report.json")) == text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "newer Gaze Placement"),
        (r"(?s)\"panels.*", "", "not a whole report"),
        (r"(?s).*", "[]", "not a whole report"),
        ('"width": 0.8', '"width": "wide"', r"got `str` at `panels\[0\].width`"),
        ('"width": 0.8', '"width": NaN', "width cannot be nan"),
        ('"width": 0.8', '"width": "inf"', "width cannot be inf"),
        ('"width": 0.8', '"width": 0', "has no size"),
        ('"center"', '"centre"', r"missing required field `center` at `panels\[0\]`"),
        ('"metric": "gaze"', '"metric": "clicks"', "metric cannot be 'clicks'"),
    ],
)
def test_a_damaged_or_newer_report_is_refused(report, old, new, cause):
    with pytest.raises(BadInput, match=cause):
        document.loads(re.sub(old, new, document.dumps(report), count=1), "report.json")
