"""What is at each end of a wall, in the words of someone who stands before it."""

from collections.abc import Sequence

import numpy as np

from ..arrays import UP, Bools, Floats, dot
from ..level.graphs import point_tree
from ..level.survey import Survey
from ..mounts.wall_ends import WallEnds

# Our judgement of ordinary buildings, in metres.
PAST_M, FRAME_M = 0.03, 0.45  # just past an end; and past the widest frame of a door or window
STANDS_OUT_M = 0.5  # a pilaster stands out less, and so does the end of a partition from its back
KNEE_M, OVERHEAD_M = 0.4, 2.15  # below any sill; above furniture and under any ceiling
HIGHEST_LINTEL_M = 2.5  # above the tape
DOOR_REACH_M = 1.2  # from the side of a closed door to its middle
SLIGHT_COS = 0.75  # a wall that turns less than this only bends


def end_names(walls: Sequence[WallEnds], floor_z: Floats, survey: Survey) -> list[list[str]]:
    """For each wall, its left end and its right, such as "corner" and "door frame"."""
    point, out, normal, blocked = (
        np.concatenate([getattr(ends, name) for ends in walls])
        for name in ("point", "outward", "normal", "blocked")
    )
    solid, level = survey.solid, survey.level
    above = point[..., 2:] - floor_z[:, None, None]
    knee, overhead = (UP * (height - above) for height in (KNEE_M, OVERHEAD_M))
    back, past = point - PAST_M * out, point + PAST_M * out
    doors, windows = level.named("door"), level.named("window") | level.glass

    def stands_out(by: float, lift: Floats | float = 0.0) -> Bools:
        return solid.blocked(back + lift + by * normal, (2 * PAST_M + by) * out)

    def opening(at: Floats) -> tuple[Bools, Bools]:
        """Whether a door is there, and whether a window."""
        start, through = at + STANDS_OUT_M * normal, -2 * STANDS_OUT_M * normal
        met = solid.first(start, through, 1.0).triangle
        low = solid.first(start + knee, through, 1.0).triangle
        is_open = (met < 0) | windows[met]
        is_door = (is_open & (low < 0)) | ((met >= 0) & doors[met]) | _by_a_door(at, survey)
        return is_door, is_open

    met = solid.first(back + 0.005 * normal, out, 2 * PAST_M)
    onward = solid.first(past + PAST_M * normal, -normal, 3 * PAST_M)
    turn = np.abs(dot(np.where(blocked[..., None], met.normal, onward.normal), normal))
    deep, tall = stands_out(STANDS_OUT_M), stands_out(0.005, overhead)
    framed_door, framed_window = opening(point + FRAME_M * out)
    door, window = opening(past)
    ceiling = solid.first(past + STANDS_OUT_M * normal, UP).distance.clip(max=HIGHEST_LINTEL_M)
    heights = np.linspace(0.1, 0.97, 12)[:, None, None, None] * ceiling[..., None] * UP
    front = point + FRAME_M / 2 * out + STANDS_OUT_M * normal
    lintel = solid.blocked(front + heights, -(STANDS_OUT_M + 2 * PAST_M) * normal).any(axis=0)
    is_picture = (met.triangle >= 0) & np.isin(level.part[met.triangle], survey.pictures.part)
    turns_back = solid.blocked(past - STANDS_OUT_M * normal, -2 * PAST_M * out)
    kinds = {
        "bend": (turn > SLIGHT_COS) & (turn < 0.9999),
        "corner": blocked & deep & stands_out(STANDS_OUT_M, overhead),
        "picture": blocked & is_picture,
        "object": blocked & deep,
        "door frame": blocked & framed_door,
        "window frame": blocked & framed_window,
        "pilaster": blocked & tall & stands_out(0.005, knee),
        "fitting": blocked,
        "doorway": door & (lintel | ~window),
        "window": window & ~door,
        "recess": ~window,
        "outer corner": turns_back,
    }
    return np.select(list(kinds.values()), list(kinds), "open end").tolist()


def _by_a_door(points: Floats, survey: Survey) -> Bools:
    """Whether a closed door, known by its shape, is beside each point."""
    sills = survey.walls.doors()[0]
    if not len(sills):
        return np.zeros(points.shape[:-1], bool)
    return point_tree(sills + 1.5 * UP).query(points)[0] < DOOR_REACH_M
