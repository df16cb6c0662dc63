"""A match in a stadium, as the broadcast camera, the spectators and the players see it.

Each visitor sees a whole match of their own: a few minutes of one would understate reach.
The figures of play are guesses that look like football, scaled to the field.
"""

import numpy as np
import scipy  # loads `ndimage` on first use, which most runs never make

from ...arrays import GOLDEN, UP, Floats, length, unit
from ...brief.visitors import VisitorSettings
from ...errors import BadInput
from ...level.rays import Rays
from ...level.stands import Field, find_seats
from ...level.survey import Survey
from ...progress import Progress, Work
from ..trajectories import Trajectories
from .ways import spread_over

MIX = {"broadcast": 0.5, "spectators": 0.3, "players": 0.2}  # shares of the visitors
VISITORS_PER_SIMULATED = 0.5
TICK_S, MOST_TICKS = 0.5, 900_000  # of all visitors together; beyond that, play repeats itself
TOUCH_S, WARM_UP = 3.5, 20  # from one pass to the next; and passes before the visit begins
ADVANCE, PASS = 0.12, (0.2, 0.45)  # a pass's mean gain and its scatter, in half fields
TURNOVER = 0.2  # the chance that a pass is lost
STOPPAGE, STOPPAGE_TOUCHES = 0.05, 3  # the chance that play halts, and for how long
FOLLOWING_S = {"broadcast": 1.0, "spectators": 0.4, "players": 2.5}  # over which each is smoothed
FORMATION, SHIFT, WANDER = 0.5, 0.5, 0.08  # of a player: own place, pull of the ball, own runs
# The main camera: its distance from the middle in field widths, and its degrees above the ground.
# The first of each is preferred.
GANTRY_WIDTHS, GANTRY_DEG = (0.9, 0.8, 1.05, 0.7, 1.2, 0.6, 0.5), (16.0, 20.0, 12.0, 25.0, 8.0)
WIDE_SHOT, CLOSE_SHOT = 0.42, 0.18  # the frame's width at the ball in play and at rest, in lengths
LENS_DEG = (8.0, 70.0)


def match(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """The chosen view, or else the mix. A ground with no stands has no spectators in its mix."""
    yield Progress("Finding the seats")
    field, view = Field.on(survey.floor), settings.settled_view
    seats = find_seats(field, survey.solid, survey.sight)
    if view == "spectators" and not len(seats):
        raise BadInput(
            "No stands look onto the pitch: model them as steps or slopes, or choose another view."
        )
    shares = {view: 1.0} if view in MIX else dict(MIX)
    if not len(seats):
        shares.pop("spectators", None)
    everyone = VISITORS_PER_SIMULATED * settings.simulated
    seconds = min(settings.visit_s or np.inf, MOST_TICKS * TICK_S / everyone)
    random = np.random.default_rng(seed)
    parts: list[Trajectories] = []
    for kind, share in shares.items():
        yield Progress("Playing the match", len(parts) / len(shares))
        count = round(everyone * share / sum(shares.values()))
        ball, halted = _play(count, seconds, settings, random)
        followed = scipy.ndimage.gaussian_filter1d(
            ball, FOLLOWING_S[kind] / TICK_S, axis=1, mode="nearest"
        )
        if kind == "broadcast":
            parts.append(_broadcast(field, _gantry(field, seats, survey.sight), followed, halted))
        elif kind == "spectators":
            eyes = _spread_seats(field, seats, len(ball), random)
            parts.append(_watching(eyes[:, None], field.at(followed)))
        else:
            eyes = _players(field, followed, survey, random) + settings.eye_m * UP
            parts.append(_watching(eyes, field.at(ball) + 0.6 * settings.eye_m * UP))
    return Trajectories.join(parts)


def _play(
    count: int, seconds: float, settings: VisitorSettings, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """(count, ticks, 2) the ball in the field's coordinates; and from 0 to 1, whether it rests."""
    touch_s = TOUCH_S * settings.usual.habits.speed / settings.pace
    place, attack = np.zeros((count, 2)), np.resize([1.0, -1.0], count)
    waits, places, rests = np.zeros(count, int), [], []
    for _ in range(WARM_UP + int(seconds / touch_s) + 2):
        kick = random.normal(0, PASS, (count, 2))
        kick[:, 0] += ADVANCE * attack
        kick[:, 1] -= 0.4 * place[:, 1]  # play comes back in from the wings
        place = place + kick * (waits == 0)[:, None]
        out = np.abs(place) > 1
        lost = (random.random(count) < TURNOVER) & (waits == 0)
        attack = np.where(out[:, 0], -np.sign(place[:, 0]), np.where(lost, -attack, attack))
        place = place.clip(-1, 1)
        places.append(place)
        rests.append(waits > 0)
        halts = (waits == 0) & (out.any(axis=1) | (random.random(count) < STOPPAGE))
        waits = np.where(halts, STOPPAGE_TOUCHES, np.maximum(waits - 1, 0))
    touch, phase = np.divmod(WARM_UP + np.arange(0, seconds, TICK_S) / touch_s, 1)
    start, end = (np.stack(places, axis=1)[:, touch.astype(int) + later] for later in (0, 1))
    flown = np.minimum(2 * phase, 1)[:, None]  # the ball flies, and then is held
    return start + flown * (end - start), np.stack(rests, axis=1)[:, touch.astype(int) + 1] * 1.0


def _gantry(field: Field, seats: Floats, sight: Rays) -> Floats:
    """On the halfway line, high in the larger long stand, where nothing hides the play."""
    across = field.own(seats)[:, 1]
    side = 1 if (across > 1).sum() > 1.2 * (across < -1).sum() else -1
    way, widths, degrees = (
        grid.ravel()
        for grid in np.meshgrid((side, -side), GANTRY_WIDTHS, GANTRY_DEG, indexing="ij")
    )
    out = 2 * field.half[1] * widths
    eyes = field.centre + np.outer(way * out, field.axes[1])
    eyes[:, 2] += out * np.tan(np.radians(degrees))
    return eyes[field.share_seen(eyes, sight).argmax()]


def _broadcast(field: Field, eye: Floats, ball: Floats, halted: Floats) -> Trajectories:
    """It pans after the ball, and goes in closer while play rests."""
    close = scipy.ndimage.gaussian_filter1d(
        halted, FOLLOWING_S["broadcast"] / TICK_S, axis=1, mode="nearest"
    )
    half_frame = field.half[0] * (WIDE_SHOT + close * (CLOSE_SHOT - WIDE_SHOT))
    target = field.at(ball) + UP
    view_deg = np.degrees(2 * np.arctan(half_frame / length(target - eye))).clip(*LENS_DEG)
    return _watching(eye, target, view_deg.ravel())


def _spread_seats(field: Field, seats: Floats, count: int, random: np.random.Generator) -> Floats:
    """Evenly round the field, so that few spectators stand for a full house."""
    around = np.argsort(np.arctan2(*field.own(seats).T).round(6), kind="stable")
    return seats[around[spread_over(np.ones(len(seats)), count, random)]]


def _players(field: Field, ball: Floats, survey: Survey, random: np.random.Generator) -> Floats:
    """(players, ticks, 3) feet. Each keeps a place in a formation that shifts with the ball."""
    number = np.arange(len(ball)) + 0.5
    evenly = np.stack([number / len(ball), number * GOLDEN % 1], axis=1)[:, None]
    home = (2 * evenly - 1) * (FORMATION, 1.5 * FORMATION)
    runs = scipy.ndimage.gaussian_filter1d(
        random.normal(size=ball.shape), FOLLOWING_S["players"] / TICK_S, 1
    )
    feet = field.at((home + SHIFT * ball + WANDER * runs / runs.std()).clip(-1, 1))
    cell, _ = survey.floor.nearest(feet)
    under = survey.floor.points[cell]
    feet[..., 2] = under[..., 2]
    return np.where((length(feet - under) > survey.floor.cell_m)[..., None], under, feet)


def _watching(eye: Floats, target: Floats, view_deg: Floats | None = None) -> Trajectories:
    """Eyes that face their (visitors, ticks, 3) targets."""
    visitor = np.arange(len(target)).repeat(target.shape[1])
    eyes, heading = np.broadcast_to(eye, target.shape), unit(target - eye)
    seconds = np.full(len(visitor), TICK_S)
    return Trajectories(
        visitor, eyes.reshape(-1, 3), heading.reshape(-1, 3), seconds, view_deg=view_deg
    )
