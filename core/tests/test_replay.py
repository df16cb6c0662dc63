"""A replay shows the simulation as it is, and its files say the same."""

import json
from dataclasses import replace

import numpy as np
import pytest
from page_checks import assert_suits_a_phone_at_night
from PIL import Image

from gaze_core import BadInput, Brief, HungPanel, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.mounts.rectangles import sites_of
from gaze_core.report.replay.drawings import BARS_PX, STOP, timeline
from gaze_core.report.replay.write import write_replay
from gaze_core.result import as_rectangles

HOSTILE = "<script>alert(1)</script> 画"


def scored(venue):
    blockout = Blockout()
    blockout.room((0, 0), (16, 7))
    blockout.wall((8, 0), (8, 7), doorway=(2.5, 4.5))
    sign = Blockout()  # the middle of its outline is in the air, beside its hanger
    sign.box((11, 0.5, 1.9), (12.5, 0.54, 2.3))
    sign.box((11, 0.5, 2.3), (11.02, 0.54, 3.2))
    blockout.add(sign.level().vertices.reshape(-1, 3, 3), "Old Sign")
    hung = [
        HungPanel(name, (x, 6.87, 1.5), (0, -1, 0), 1.6, 1.2)
        for name, x in (("A", 2), (HOSTILE, 6), ("C", 10), ("D", 14))
    ]
    visitors = VisitorSettings(venue=venue, simulated=10, attention="free")
    return finish(Pipeline().score(blockout.level(), Brief(visitors=visitors), hung))


@pytest.fixture(scope="module", params=["museum", "transit"])
def result(request):
    return scored(request.param)


@pytest.fixture(scope="module")
def replays(result):
    return [finish(Pipeline().replay(result, visitor)) for visitor in range(1, 9)]


def test_the_seconds_are_those_of_the_simulation(result, replays):
    for replay in replays:
        forecaster = replay.result.forecaster
        everyone = result.forecaster.trajectories
        own = everyone.visitor == replay.visitor - 1
        assert np.array_equal(forecaster.trajectories.eye, everyone.eye[own])
        audience = forecaster.audience(sites_of(result.survey, as_rectangles(result)))
        dwell = audience.look(np.random.default_rng([0, replay.visitor])).dwell(1, 4)[0]
        assert [replay.totals.get(panel, 0) for panel in range(4)] == pytest.approx(dwell)
        assert replay.seconds <= everyone.seconds[own].sum() + 0.3


def test_each_fixation_is_in_the_picture_and_on_what_it_names(result, replays):
    named = set()
    for replay in replays:
        for row, target in enumerate(replay.fixations.target):
            view, point = replay.view_at(replay.middle_s[row]), replay.point[row]
            assert replay.fixation_at(replay.middle_s[row]) == row
            assert view.frames(point[None])[0] and view.eye == pytest.approx(replay.eye[row])
            named.add(name := replay.name(target))
            centres = {panel.id: panel.center for panel in result.panels}
            if centre := centres.get(name):
                assert (np.abs(point - centre) <= (0.8, 1e-3, 0.6)).all()
            elif name == "Old Sign":
                assert (np.abs(point - (11.75, 0.52, 2.1)) <= (0.75, 0.021, 0.2)).all()
    assert len(named) > 4 and {"The way ahead", "Old Sign"} <= named


def test_what_is_seen_in_the_next_room_is_marked_through_the_doorway():
    result, crossings = scored("museum"), []
    for visitor in range(1, result.visitors + 1):
        replay = finish(Pipeline().replay(result, visitor))
        eye, point = replay.eye, replay.point
        across = (replay.fixations.target >= 0) & ((eye[:, 0] - 8) * (point[:, 0] - 8) < -0.5)
        eye, sight = eye[across], (point - eye)[across]
        crossings += [eye[:, 1] + sight[:, 1] * (x - eye[:, 0]) / sight[:, 0] for x in (7.9, 8.1)]
    crossings = np.concatenate(crossings)
    assert len(crossings) > 20 and np.mean(np.abs(crossings - 3.5) < 1.03) > 0.99


def test_the_view_moves_smoothly_and_more_calmly_than_the_gaze(replays):
    for replay in replays[:3]:
        views = [replay.view_at(at) for at in np.arange(0, min(replay.seconds, 20), 0.02)]
        backward = np.array([view.axes[2] for view in views])
        assert (backward[1:] * backward[:-1]).sum(axis=1).min() > np.cos(np.radians(20))
        gaze = np.unwrap(np.angle((replay.point - replay.eye)[:, :2] @ (1, 1j)))
        assert np.abs(np.diff(replay.head[:, 0])).sum() < 0.8 * np.abs(np.diff(gaze)).sum()


def test_a_visitor_who_stops_stands_before_the_work_for_the_bars_length():
    result = scored("museum")
    replays = [finish(Pipeline().replay(result, visitor)) for visitor in range(1, 6)]
    replay = max(replays, key=lambda each: each.fixations.stopped.sum())
    stops = np.flatnonzero(replay.fixations.stopped)
    assert len(stops)
    for row in stops:
        view = replay.view_at(replay.middle_s[row] + 0.15 * replay.fixations.seconds[row])
        assert view.pixels(replay.point[row, None])[0] == pytest.approx([480, 270], abs=1)
        assert np.linalg.norm(view.eye - replay.point[row]) < 2.5
    columns = (timeline(replay)[64:] == STOP).all(axis=2).any(axis=0).sum()
    share = replay.fixations.seconds[stops].sum() / replay.seconds
    assert columns == pytest.approx(share * np.ptp(BARS_PX), abs=len(stops) + 1)


def test_frames_keep_to_their_number_and_stretch_and_show_the_longest_look(replays):
    replay = max(replays, key=lambda each: sum(target >= 0 for target in each.totals))
    most = max((target for target in replay.totals if target >= 0), key=replay.totals.get)
    for count in (0, 1, 2, 7):
        rows = replay.highlights(count)
        assert len(rows) == count and (most in replay.fixations.target[rows]) == (count > 0)
    every = replay.highlights(300, 1.0, 2.0)
    assert every.tolist() == list(range(replay.fixation_at(1.0), replay.fixation_at(1.999) + 1))
    with pytest.raises(BadInput, match="This visit lasts"):
        replay.highlights(5, replay.seconds + 1)


def test_a_visitor_who_does_not_exist_or_an_empty_hang_is_refused(result):
    for visitor in (0, result.visitors + 1):
        with pytest.raises(BadInput, match=f"from 1 to {result.visitors}"):
            finish(Pipeline().replay(result, visitor))
    with pytest.raises(BadInput, match="no panels"):
        finish(Pipeline().replay(replace(result, panels=())))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, replay = tmp_path_factory.mktemp("replay"), finish(Pipeline().replay(scored("museum")))
    noise = np.random.default_rng(0).integers(0, 256, (540, 960, 1), np.uint8).repeat(3, axis=2)
    finish(write_replay(folder, replay, replay.highlights(5), lambda view: noise, HOSTILE))
    return folder


def test_a_frame_is_sharp_at_its_fixation_alone_and_the_table_adds_up(written):
    table = json.loads((written / "replay.json").read_text())
    assert table["format"] == 1 and "model-labelled" in table["source"]
    for total in table["totals"]:
        own = [row["seconds"] for row in table["fixations"] if row["name"] == total["name"]]
        assert sum(own) == pytest.approx(total["seconds"], abs=0.01)
    assert len(table["frames"]) == 5
    for frame in table["frames"]:
        picture = np.asarray(Image.open(written / frame["file"]), float)
        x, y = map(round, frame["pixel"])
        far = (x + 480) % 940
        assert picture[y - 8 : y + 8, x - 8 : x + 8].std() > 40
        assert picture[y - 8 : y + 8, far : far + 16].std() < 8


def test_the_page_plays_its_frames_and_keeps_names_as_text(written, browser):
    shown = "[...document.querySelectorAll('.frame')].findIndex(frame => !frame.hidden)"
    browser.open(written / "replay.html")
    assert browser.texts("h1") == [f"{HOSTILE}: visitor 1"] and browser.evaluate(shown) == 0
    browser.click("#play")
    wait = f"new Promise(done => setInterval(() => {shown} > 0 && done(true), 50))"
    assert browser.evaluate(wait)
    browser.click("#timeline")
    assert browser.texts("#play") == ["Play"]
    marks = "[...document.querySelectorAll('[visibility=visible]')].map(m => +m.dataset.frame)"
    assert browser.evaluate(marks) == [browser.evaluate(shown)] * 2
    assert_suits_a_phone_at_night(browser)
