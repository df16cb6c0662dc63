import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reported import placed

from gaze_core.drawing.colours import heat, ticks
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Level
from gaze_core.placement.whereabouts import hung_walls
from gaze_core.report.cost_plot import cost_plot
from gaze_core.report.plans.frame import Frame, LabelPlacer, sheet_axes
from gaze_core.report.plans.plan import Plans
from gaze_core.report.plans.section import Sections
from gaze_core.report.plans.tags import draw_wall_tag


def floor_points(x, y, z):
    x, y = np.meshgrid(np.arange(*x, 0.25), np.arange(*y, 0.25))
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, z)])


def metres_of(segments):
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).sum()


def test_the_scale_grows_lighter_for_every_kind_of_eye():
    linear = heat(np.linspace(0, 1, 33)) ** 2.2
    # Rough weights of red, green and blue in brightness, with all cones and without the long or the middle ones.
    for weights in ((0.21, 0.72, 0.07), (0.11, 0.79, 0.10), (0.29, 0.68, 0.03)):
        assert (np.diff(linear @ weights) > 0).all()


@settings(derandomize=True, max_examples=60)
@given(st.floats(1e-6, 1e6), st.integers(1, 8))
def test_ticks_are_few_and_cover_the_values(highest, most):
    marks = ticks(highest, most)
    assert marks[0] == 0 and 2 <= len(marks) <= most + 1
    assert marks[-2] < highest <= marks[-1] * (1 + 1e-6)


def test_the_section_follows_a_split_level():
    blockout = Blockout()
    blockout.box((1, 1, 0), (2, 3, 1.5))  # perimeter 6
    blockout.box((3, 1, 0), (4, 3, 0.8))  # a table, under the cut
    blockout.box((11, 1, 1.5), (12, 2, 3), material="glass")  # perimeter 4
    blockout.box((13, 1, 1), (14, 3, 2))  # a table on the upper part
    floor = np.vstack([floor_points((0, 8), (0, 4), 0.0), floor_points((8, 16), (0, 4), 1.0)])
    segments, glass = Sections(blockout.level()).above(floor)
    assert (metres_of(segments[~glass]), metres_of(segments[glass])) == pytest.approx((6, 4))


def test_the_section_of_a_cone_is_its_circle():
    angles = np.linspace(0, 2 * np.pi, 201)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    cone = np.stack([rim[:-1], rim[1:], np.tile((0, 0, 4.8), (200, 1))], axis=1)
    segments, _ = Sections(Level.from_triangles(cone)).above(floor_points((-2, 2), (-2, 2), 0.0))
    assert np.linalg.norm(segments, axis=2) == pytest.approx(0.75)


@settings(derandomize=True, max_examples=40)
@given(st.floats(-4, 4), st.floats(1, 300), st.floats(1, 300), st.integers(0, 1000))
def test_any_level_fits_its_sheet_square_and_unmirrored(angle, across, down, panels):
    turn = np.array(
        [[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
    )
    corners = np.array([(0, 0, 0), (across, 0, 0), (0, down, 0), (across, down, 0)]) @ turn + 10_000
    frame = Frame.around(corners, sheet_axes(corners, angle), panels)
    pixels = frame.pixels(corners)
    assert (pixels > 0).all() and (pixels < (frame.width, frame.height)).all()
    assert np.abs(pixels[1] - pixels[0]).min() < 1e-3
    assert np.linalg.det(frame.axes) == pytest.approx(-1)  # a sheet's y runs downward


def test_each_panel_is_drawn_beside_its_number_in_its_colour():
    outcome = placed()
    panels = [
        replace(panel, gaze_s=10.0 * number) for number, panel in enumerate(outcome.panels, 1)
    ]
    plans = Plans(replace(outcome, panels=tuple(panels)))
    (plan,) = plans
    image = np.asarray(Image.open(io.BytesIO(plan.png)), float)
    for number, panel in enumerate(panels, 1):
        x, y = np.rint(
            plan.badges[number] - np.array([panel.normal[0], -panel.normal[1]]) * 30
        ).astype(int)
        assert image[y, x] == pytest.approx(
            heat(np.array(panel.gaze_s / plans.scale_s[-1])) * 255, abs=2
        )
    apart = [np.linalg.norm(plan.badges[number] - plan.badges[1]) for number in range(2, 9)]
    assert min(apart) > 2 * plan.badge_radius


def test_a_walls_number_stays_before_its_wall_when_its_widest_gap_is_taken():
    outcome = placed()
    wall = max(hung_walls(outcome.panels, outcome.survey), key=lambda each: each.ends.metres.sum())
    frame = Frame.around(outcome.survey.floor.points, np.diag([1.0, -1.0]), 8)
    image, labels = np.zeros((frame.height, frame.width, 3), np.uint8), LabelPlacer(frame)
    first = draw_wall_tag(image, frame, labels, wall, "W1", 20)
    labels.take(np.array([first.x, first.y]), np.full(2, 70))
    second = draw_wall_tag(image, frame, labels, wall, "W1", 20)
    moved = np.array([second.x - first.x, second.y - first.y])
    assert np.linalg.norm(moved) > 70
    assert moved @ frame.turned(wall.ends.normal[0, 0]) == pytest.approx(0, abs=0.5)


def plotted(costs):
    """The y of each cost's point, and of each tick by its label."""
    svg = ElementTree.fromstring(cost_plot([(9 * n, cost, cost) for n, cost in enumerate(costs)]))
    points = svg.find(".//{*}polyline").get("points").split()
    x, y = np.array([point.split(",") for point in points], float).T
    assert (np.diff(x) > 0).all()
    labels = svg.findall(".//{*}text[@text-anchor='end']")
    return y, {float(label.text): float(label.get("y")) for label in labels}


def test_the_cost_plot_gives_each_tenfold_fall_the_same_height():
    y, labels = plotted([400.0, 40.0, 4.0, 0.4])
    assert np.diff(y) == pytest.approx(np.ptp(y) / 3, abs=0.5) and np.ptp(y) > 150
    expected = np.interp(-np.log(list(labels)), -np.log([400, 0.4]), y[[0, -1]])
    assert list(labels.values()) == pytest.approx(expected, abs=0.5) and len(labels) == 6


@pytest.mark.parametrize("costs", [[80, 2, 0, -0.1, -3], [0.74, 0.7, 0.53], [-1, -2], [5, 1e-30]])
def test_the_cost_plot_keeps_any_costs_in_order_and_in_view(costs):
    y, labels = plotted(costs)
    assert (np.diff(y) > 5).all() and y[0] >= 0 and y[-1] <= 188
    assert len(labels) == 6 and (np.diff(list(labels.values())) < -15).all()


@pytest.mark.parametrize("cost", [0.0, 0.4])
def test_a_cost_that_never_changes_lies_on_its_tick(cost):
    y, labels = plotted([cost, cost])
    assert labels == {cost: y[0]} and y[0] == y[1]
