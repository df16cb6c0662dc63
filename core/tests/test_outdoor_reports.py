"""An open level is reported on one map, and its panels are shown as its visitors see them."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from gaze_core import Brief, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import HungPanel
from gaze_core.mounts.rectangles import sites_of
from gaze_core.report import document
from gaze_core.report.plans.plan import Plans
from gaze_core.report.replay.write import write_replay
from gaze_core.report.wording import whereabouts
from gaze_core.report.write import write_report
from gaze_core.vision.viewpoint import Viewpoint
from gaze_core.visitors.standpoints import RouteViews

RED, GREEN = (0.9, 0.1, 0.1), (0.2, 0.6, 0.1)
WEST = (-1.0, 0.0, 0.0)
BOARDS = (
    HungPanel("Near", (60.0, -9.0, 4.0), WEST, 6.0, 3.0, mount="standing"),
    HungPanel("Screened", (185.0, 9.0, 4.0), WEST, 6.0, 3.0, mount="standing"),
)


@pytest.fixture(scope="module")
def result():
    """A road on a vast field, with a tunnel, a house whose roof is a part, a cloud and a screen."""
    level = Blockout()
    level.box((-900, -900, -1), (1100, 900, -0.05), colour=GREEN)
    level.box((0, -4, -0.2), (200, 4, 0), "Road", colour=(0.2, 0.2, 0.2))
    level.box((90, -12, 6), (120, 12, 7), colour=GREEN)
    for corner in (30, 14), (40, 6):
        level.wall((30, 6), corner, height=12)
        level.wall(corner, (40, 14), height=12)
    level.box((29.5, 5.5, 12), (40.5, 14.5, 13), colour=RED)
    level.box((130, -20, 60), (150, 20, 65), colour=RED)
    level.box((165, 5, 0), (165.2, 7, 9))
    route = np.array([(2.0, 0, 0), (198, 0, 0)])
    brief = Brief(visitors=VisitorSettings("road", simulated=10))
    return finish(Pipeline().score(level.level(routes=(route,)), brief, BOARDS))


def test_the_map_shows_the_level_where_visitors_go(result):
    frames = []
    (plan,) = Plans(result, lambda image, frame, storey: frames.append(frame))
    pixels, (frame,) = np.asarray(Image.open(io.BytesIO(plan.png)), int), frames

    def at(x, y):
        column, row = np.rint(frame.pixels(np.array([x, y]))).astype(int)
        return pixels[row, column]

    assert 200 < frame.width / frame.scale < 260
    grass, roof, under_cloud, over_tunnel = at(75, 10), at(35, 10), at(140, 10), at(105, 8)
    assert grass[1] > grass[0] + 20 and roof[0] > roof[1] + 40
    assert np.abs(under_cloud - grass).max() < 3
    assert np.abs(over_tunnel - grass).max() < 3
    assert max(at(105, y)[1] for y in (-2.8, 2.8)) < over_tunnel[1] - 15
    assert min(at(x, 10).sum() for x in np.arange(29, 30.2, 0.1)) < 0.85 * roof.sum()


def test_nothing_outdoors_speaks_of_storeys_or_rooms(result, tmp_path):
    finish(write_report(tmp_path, result))
    finish(write_replay(tmp_path, finish(Pipeline().replay(result)), [], None, "Level"))
    pages = [(tmp_path / name).read_text("utf-8") for name in ("report.html", "replay.html")]
    text = re.sub(r"data:[^\"]*|<(script|style).*?</\1>", "", "".join(pages), flags=re.S)
    assert not re.findall(r"(?i)storey|\brooms\b|hanging sheet", text + whereabouts(result))
    assert re.search(r"<td>(Wall|Standing)</td>(\s*<td[^>]*>[\d.]+</td>){2}\s*<td[^>]*>2.50<", text)
    assert {path.name for path in tmp_path.rglob("*map.png")} == {"map.png", "route_map.png"}
    stored = document.load(tmp_path / "report.json").outcome
    assert stored.outdoors
    assert stored.panels[0].shot.heading == pytest.approx(result.panels[0].shot.heading, abs=1e-5)


def test_a_panel_is_shown_whole_from_a_step_of_the_route(result):
    visits = result.forecaster.trajectories
    for panel in result.panels:
        eye, shot = np.array(panel.eye), panel.shot
        same = (visits.eye == eye).all(axis=1) & (visits.heading == shot.heading).all(axis=1)
        assert same.any()
        view = Viewpoint.facing("", eye, np.array(shot.heading), shot.field_of_view, shot.aspect)
        corners = np.add(panel.center, [(0, y, z) for y in (-3, 3) for z in (-1.5, 1.5)])
        assert view.frames(corners).all()
        assert result.survey.sight.clear(eye, corners).all()
        assert np.ptp(view.pixels(corners), axis=0).prod() > 0.015 * np.prod(view.size)


def test_a_replay_and_a_preview_keep_a_camera_s_own_lens_and_pitch(result):
    visits = result.forecaster.trajectories
    down = visits.heading * np.cos(0.5) - (0, 0, np.sin(0.5))
    crane = replace(
        visits, eye=np.add(visits.eye, (0, 0, 30)), heading=down, view_deg=np.full(len(down), 30.0)
    )
    filmed = replace(result, forecaster=replace(result.forecaster, trajectories=crane))
    replay = finish(Pipeline().replay(filmed))
    views = [replay.view_at(time_s) for time_s in replay.middle_s]
    assert {view.field_of_view for view in views} == {30}
    assert all(view.frames(point[None]) for view, point in zip(views, replay.point, strict=True))
    route = RouteViews(crane, result.forecaster.camera, result.survey.sight)
    _, shot = route.best(sites_of(result.survey, BOARDS[:1]), two_sided=False)
    assert shot.field_of_view == 30 and shot.heading[2] < -0.3


def test_a_panel_that_no_heading_frames_is_turned_to(result):
    overhead = HungPanel("Overhead", (10.0, 0.0, 12.0), WEST, 2.0, 1.0)
    forecaster = result.forecaster
    route = RouteViews(forecaster.trajectories, forecaster.camera, result.survey.sight)
    face = replace(sites_of(result.survey, [overhead]), normal=np.array([WEST]))
    eye, shot = route.best(face, two_sided=False)
    view = Viewpoint.facing("", eye, np.array(shot.heading), shot.field_of_view, shot.aspect)
    assert eye[0] < 10 and view.frames(face.triangles.reshape(-1, 3)).all()
