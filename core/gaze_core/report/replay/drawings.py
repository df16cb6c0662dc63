"""The pictures of a replay: a frame as the eye sees it, the visit on a plan, and its timeline."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, compass
from ...brief.vision import SearchSettings
from ...drawing import canvas
from ...drawing.canvas import GREY, INK, PAPER, Pixels
from ...drawing.colours import ticks
from ...replay import CAVEAT, ELSEWHERE, Replay
from ...vision.drawings import captioned, with_ring
from ...vision.foveation import Foveator
from ..plans.backdrop import ROUTE
from ..plans.frame import HEADER, MARGIN, WIDTH, Frame
from ..plans.legend import PLACE, RULE
from ..plans.plan import Plan, Plans
from ..wording import amount, clock

GLANCE, STOP, ASIDE = (44, 114, 142), PLACE, (160, 166, 176)
HALO = 18 * compass(32)[np.arange(33) % 32, :2]  # under the ring, so that it shows on red too
MOST_ROWS, MOST_LETTERS = 30, 26
ROW_PX, AXIS_PX = 22, 44
BARS_PX = (MARGIN + 250, WIDTH - MARGIN - 80)  # where the timeline's time begins and ends


def foveated_frame(replay: Replay, row: int, picture: Pixels) -> tuple[Pixels, Floats]:
    """The view of one fixation, blurred away from it and ringed; and the fixation's pixel."""
    view = replay.view_at(replay.middle_s[row])
    pixel = view.pixels(replay.point[row, None])[0] * picture.shape[1::-1] / view.size
    frame = Foveator.for_camera(picture, SearchSettings.fovea, view.field_of_view).at(*pixel)
    canvas.lines(frame, (pixel + HALO)[None], PAPER, 4)
    words = clock(replay.middle_s[row]), _label(replay, replay.fixations.target[row]), CAVEAT
    return captioned(with_ring(frame, pixel), "  ·  ".join(words)), pixel


@dataclass(frozen=True, eq=False)
class VisitPlan:
    """A storey's plan with the visit on it."""

    plan: Plan
    frame: Frame
    here: Bools  # for each fixation, whether it is made on this storey


def visit_plans(replay: Replay) -> list[VisitPlan]:
    """The report's plans of the storeys that are visited, with the route and the lines of sight."""
    floor, fixations = replay.result.survey.floor, replay.fixations
    feet = replay.eye - (0, 0, replay.result.forecaster.eye_height)
    storeys, frames = floor.storey[floor.nearest(feet)[0]], {}

    def draw(image: Pixels, frame: Frame, storey: int) -> None:
        frames[storey], here = frame, storeys == storey
        eye, point = frame.pixels(replay.eye), frame.pixels(replay.point)
        glances = here & (fixations.target >= 0) & ~fixations.stopped
        faint = np.add(GLANCE, PAPER) / 2
        canvas.lines(image, np.stack([eye, point], axis=1)[glances], faint.tolist())
        route = replay.result.forecaster.trajectories.polylines(1)
        for line in route:
            on = floor.storey[floor.nearest(line - replay.eye[0] + feet[0])[0]] == storey
            steps = frame.pixels(np.stack([line[:-1], line[1:]], axis=1))
            canvas.lines(image, steps[on[1:]], ROUTE, 3)
        for at in eye[glances]:
            canvas.disc(image, at, 2.5, GLANCE)
        for row in np.flatnonzero(here & fixations.stopped):
            canvas.disc(image, eye[row], min(4 + np.sqrt(fixations.seconds[row]), 14), STOP)
        if replay.result.outdoors:  # a map fills the sheet
            image[HEADER : HEADER + 36] = PAPER
        note = "The panels' colours and total are the forecast for all visitors"
        canvas.text(image, note, (_key(image, HEADER + 18, replay) + 30, HEADER + 18), 14, GREY)

    return [
        VisitPlan(plan, frames[plan.storey], storeys == plan.storey)
        for plan in Plans(replay.result, draw)
        if plan.storey in storeys
    ]


def timeline(replay: Replay) -> Pixels:
    """A row for each thing that was looked at, with a bar for each fixation and the total."""
    rows, fixations = _rows(replay), replay.fixations
    bottom = HEADER + ROW_PX * len(rows)
    image = np.full((bottom + AXIS_PX, WIDTH, 3), 255, np.uint8)
    _key(image, HEADER / 2, replay)
    unit_s = 60 if replay.seconds > 300 else 1
    for tick in np.multiply(ticks(replay.seconds / unit_s, 12), unit_s):
        if tick <= replay.seconds:
            x = round(timeline_x(replay, tick))
            image[HEADER : bottom + 6, x] = RULE
            canvas.text(image, clock(tick), (x, bottom + 20), 15, GREY, 0.5)
    for number, (label, targets) in enumerate(rows):
        top, own = HEADER + ROW_PX * number, np.flatnonzero(np.isin(fixations.target, targets))
        image[top + ROW_PX - 1, MARGIN:-MARGIN] = RULE
        canvas.text(image, label, (MARGIN, top + ROW_PX / 2), 15)
        total = amount(fixations.seconds[own].sum())
        canvas.text(image, total, (WIDTH - MARGIN, top + ROW_PX / 2), 15, INK, 1.0)
        for row in own:
            ends = replay.start_s[row], replay.start_s[row] + fixations.seconds[row]
            begin, end = (round(timeline_x(replay, at)) for at in ends)
            colour = ASIDE if targets[0] < 0 else STOP if fixations.stopped[row] else GLANCE
            image[top + 3 : top + ROW_PX - 4, begin : max(end, begin + 1)] = colour
    return image


def timeline_x(replay: Replay, time_s: float) -> float:
    """The timeline's pixel column for a time."""
    return float(np.interp(time_s, (0, replay.seconds), BARS_PX))


def _rows(replay: Replay) -> list[tuple[str, list[int]]]:
    """Labels and their targets. The things that got least share one row."""
    totals = replay.totals
    things = [target for target in totals if target >= 0]
    least = sorted(things, key=lambda target: -totals[target])[MOST_ROWS:]
    rows = [(_label(replay, target), [target]) for target in things if target not in least]
    rows += [(f"{len(least):,} more", least)] * bool(least)
    return rows + [(name, [target]) for target, name in ELSEWHERE.items() if target in totals]


def _label(replay: Replay, target: int) -> str:
    """A panel goes by its number on the plan too. The font has Latin letters only."""
    name, kind = replay.name(target), replay.kind(target)
    if not (name.isascii() and name.isprintable()):
        name = kind.capitalize()
    name = name if len(name) <= MOST_LETTERS else f"{name[: MOST_LETTERS - 3]}..."
    return f"{target + 1}: {name}" if kind == "panel" else name


def _key(image: Pixels, y: float, replay: Replay) -> int:
    """Draw the title and the key, and give the column where they end."""
    x = MARGIN + canvas.text(image, f"Visitor {replay.visitor}  ·  {CAVEAT}", (MARGIN, y), 17)
    marks = [("Fixation on a panel or picture", GLANCE), ("Stop before it", STOP)]
    for words, colour in marks[: 1 + replay.fixations.stopped.any()]:
        canvas.disc(image, (x + 36, y), 6, colour)
        x += 50 + canvas.text(image, words, (x + 50, y), 16, GREY)
    return x
