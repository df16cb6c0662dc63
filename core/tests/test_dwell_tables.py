import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core.brief.tracks import TrackSettings
from gaze_core.errors import BadInput
from gaze_core.progress import finish
from gaze_core.visitors.playtests.dwell import read_dwell
from gaze_core.visitors.playtests.logs import is_track

PANELS = ["Ad.001", "Ad.002", "Poster"]
TOBII = "Participant name\tRecording name\tEye movement type\tGaze event duration\tEye movement type index"


def dwell(folder, text, **options):
    (folder / "log.csv").write_text(text, encoding="utf-8")
    return finish(read_dwell(TrackSettings(str(folder / "log.csv"), **options), PANELS))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("visitor,panel,dwell_s\na,Ad.001,1\na,Ad.001,1\na Total,,2\nb,Ad.002,3\n", {}),
        ("Visitor;Panel;Milliseconds\na;ad_001;2000\nb;AD 002;1500\nB;Ad.002;1500\n", {}),
        (
            "Who,What,For\na,Ad.001,2000\nb,Ad.002,3000\n",
            {"columns": "visitor=Who,panel=What,dwell=For", "time_unit": "ms"},
        ),
        (
            "recording id,recording name,aoi label,average fixation duration [ms],total fixation duration [ms]\n"
            "r1,x,Ad.001,250,2000\nr1,x,Ad.002,,\nr2,x,Ad.002,300,3000\n",
            {},
        ),
        (
            f"{TOBII}\tAOI hit [Hall - Ad.001]\tAOI hit [Hall - Ad.002]\n"
            + "a\tR1\tFixation\t1000\t1\t1\t0\n" * 3
            + "a\tR1\tSaccade\t40\t1\t1\t0\n"
            + "a\tR1\tFixation\t1000\t2\t1\t0\n" * 2
            + "a\tR2\tFixation\t3000\t1\t\t\n"
            + "a\tR2\tFixation\t3000\t1\t0\t1\n" * 4,
            {},
        ),
        (
            "Participant name,AOI,Gaze event duration\n"
            + "a,Ad.001,2000\n" * 3
            + "b,Ad.002,3000\n" * 2,
            {},
        ),
    ],
    ids=["looks add up", "engine's names", "mapped", "Pupil Labs", "Tobii", "Tobii with names"],
)
def test_each_form_gives_the_same_dwell(tmp_path, text, options):
    assert dwell(tmp_path, text, **options).seconds.toarray().tolist() == [[2, 0, 0], [0, 3, 0]]


def test_a_visitor_who_looked_at_no_panel_still_counts(tmp_path):
    found = dwell(tmp_path, "visitor,panel,seconds\na,Poster,6\nb,,0\nc,Floor,9\n")
    assert found.mean.tolist() == [0, 0, 2]
    assert "'Floor'" in found.warnings[0]


def test_a_folder_has_a_visitor_in_each_file(tmp_path):
    for name, seconds in (("a.csv", 1), ("b.CSV", 3)):
        (tmp_path / name).write_text(f"panel,dwell_s\nPoster,{seconds}\n")
    assert finish(read_dwell(TrackSettings(str(tmp_path)), PANELS)).mean.tolist() == [0, 0, 2]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("visitor,panel,duration\na,Poster,900\n", {}, "needs a unit"),
        ("visitor,panel,dwell_s\na,Poster,-1\n", {}, "line 2: a look cannot last -1 s"),
        ("visitor,panel,dwell_s\na,Postr,1\na,Ad.001,1\n", {}, "'Postr'.*'Poster'"),
        ("visitor,panel,dwell_s\na,Door,1\n", {}, "none of the panels"),
        ("visitor,panel,dwell_s\na,Poster,1\n,Ad.001,1\n", {}, "line 3: visitor is empty"),
        (
            "visitor,panel,dwell_s\na,Poster,1\nExported today,,\n",
            {},
            "line 3: there is no panel and no time",
        ),
        ("guest,panel,dwell_s\na,Poster,1\n", {}, "no visitor column"),
        ("visitor,thing,dwell_s\na,Poster,1\n", {}, "no panel column"),
        ("visitor,panel,dwell_s\na,Poster,1\n", {"columns": "visitor=Guest"}, "no column 'Guest'"),
        ("visitor,panel,dwell_s\na,Poster,1\n", {"columns": "guest=Who"}, "NAME=HEADER"),
    ],
)
def test_a_log_that_would_mislead_is_refused(tmp_path, text, options, message):
    with pytest.raises(BadInput, match=message):
        dwell(tmp_path, text, **options)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(0, 9000)),
        min_size=1,
        max_size=20,
    )
)
def test_means_match_a_plain_count(tmp_path_factory, looks):
    text = "visitor,panel,dwell_ms\n" + "".join(
        f"v{who},{PANELS[what]},{ms}\n" for who, what, ms in looks
    )
    totals = (
        np.array([sum(ms for _, what, ms in looks if what == panel) for panel in range(3)]) / 1000
    )
    found = dwell(tmp_path_factory.mktemp("log"), text)
    assert found.mean == pytest.approx(totals / len({who for who, _, _ in looks}))


def test_a_look_with_no_time_counts_as_zero_and_is_named(tmp_path):
    (path := tmp_path / "dwell.csv").write_text("visitor,panel,dwell_s\nanna,Sea,4\nben,Sea,n/a\n")
    dwell = finish(read_dwell(TrackSettings(file=str(path)), ["Sea"]))
    assert dwell.mean == pytest.approx([2])
    assert dwell.warnings == ("Looks with no time, taken as 0 s: 1, such as dwell.csv, line 3.",)


@pytest.mark.parametrize(("unit", "worth"), [("", 1), (" [ms]", 1), ("", 1000)])
def test_a_current_tobii_export_counts_each_fixation_once(tmp_path, unit, worth):
    header = (
        "Recording timestamp,Sensor,Participant name,Recording name,Recording duration,Event,Gaze point X,"
        f"Validity left,Eye movement type,Eye movement event duration{unit},Eye movement type index,"
        "AOI hit [Hall - Ad.001],AOI hit [Hall - Poster]\n"
    )
    sample = "8333,Eye Tracker,a,R1,9000,,512,Valid,{},{},{},{}\n".format
    rows = [
        "0,,a,R1,9000,RecordingStart,,,,,,,\n",
        sample("Fixation", 250 * worth, 1, "1,0") * 2,
        "9000,,a,R1,9000,KeyboardEvent,,,,,,,\n",
        sample("Fixation", 250 * worth, 1, "1,0"),
        sample("Fixation", 250 * worth, 2, "1,0") * 2,
        sample("Saccade", 30 * worth, 1, "1,0"),
        sample("Fixation", 750 * worth, 3, "-1,1") * 3,
    ]
    assert dwell(tmp_path, (header + "".join(rows)).replace(",", "\t")).mean.tolist() == [
        0.5,
        0,
        0.75,
    ]


def test_tobiis_metrics_are_milliseconds(tmp_path):
    text = "Recording\tParticipant\tAOI\tTotal_duration_of_fixations\nR1\ta\tPoster\t1500\n"
    assert dwell(tmp_path, text).mean.tolist() == [0, 0, 1.5]


def test_a_location_in_words_does_not_make_a_track(tmp_path):
    (path := tmp_path / "log.csv").write_text("visitor,location,panel,seconds\na,Hall,Poster,2\n")
    assert not is_track(TrackSettings(str(path)))


@pytest.mark.parametrize(("who", "words"), [("", "filled in"), ("7.65612E+16", "2: .*lost digits")])
def test_visitors_who_cannot_be_told_apart_are_not_taken_for_one(tmp_path, who, words):
    with pytest.raises(BadInput, match=words):
        dwell(tmp_path, f"visitor,panel,dwell_s\n{who},Ad.001,1\n{who},Ad.001,2\n")
