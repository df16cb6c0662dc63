"""Small levels with known answers, and short ways to forecast in them."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from gaze_core import Brief, HungPanel, Pipeline, finish
from gaze_core.brief.level import LevelSettings, WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.level.appearance import Appearance
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place
from gaze_core.level.survey import survey_level
from gaze_core.mounts.wall import WallMount
from gaze_core.placement.existing import as_hang
from gaze_core.placement.goals.results import figures_of

SIZE = (0.8, 0.6)


def room(width=8.0, depth=6.0, height=3.2):
    """The faces of its walls lie 0.1 m inside (0, 0) and (width, depth)."""
    blockout = Blockout()
    blockout.room((0, 0), (width, depth), height=height)
    return blockout


def two_rooms(doorway=(2.5, 3.5)):
    blockout = room(14, 6)
    blockout.wall((8, 0), (8, 6), doorway=doorway)
    return blockout


def two_storeys():
    blockout = room(14, 8, height=6.6)
    top = blockout.stairs((2, 0.1, 0), 3.4)
    blockout.box((top, 0, 3.2), (14, 1.5, 3.4))
    blockout.box((0, 1.5, 3.2), (14, 8, 3.4))
    return blockout


def marker(name, role, x, y, z=0.0):
    return Place(name, role, (x, y, z), (x, y, z))


def survey(blockout_or_level, **settings):
    level = (
        blockout_or_level.level() if isinstance(blockout_or_level, Blockout) else blockout_or_level
    )
    return finish(survey_level(level, LevelSettings(**settings)))


def sites(blockout_or_level, sizes=(SIZE,), **settings):
    return walls_of(survey(blockout_or_level), **settings).sites(sizes)


def walls_of(surveyed, venue="transit", **settings):
    return WallMount(surveyed, None, WallSettings(**settings), VENUES[venue].furnishing)


def study(level, **brief):
    return finish(Pipeline().forecaster(level, Brief(**brief)))


def rectangle(center, normal, size=SIZE):
    return HungPanel("", center, normal, *size)


def panels(studied, *rectangles):
    hang = as_hang(studied.survey, (), rectangles, adopt=False)
    return finish(figures_of(hang, (), studied, placed=False)).panels


def moved(level, degrees=0.0, shift=(0, 0, 0), mirror=False):
    """The level turned about Z, and the function that moves a point with it."""
    matrix = Rotation.from_euler("z", degrees, degrees=True).as_matrix() * (
        -1 if mirror else 1,
        1,
        1,
    )

    def move(points):
        return np.asarray(points, float) @ matrix.T + shift

    places = tuple(marker(place.name, place.role, *move(place.low)) for place in level.places)
    return replace(level, vertices=move(level.vertices), places=places), move


def subdivided(level, times=1):
    for _ in range(times):
        a, b, c = level.vertices[level.triangles].transpose(1, 0, 2)
        ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
        corners = np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], axis=1).reshape(-1, 3)
        kept = {name: getattr(level, name).repeat(4) for name in ("part", "material", "glass")}
        kept["appearance"] = Appearance()
        level = replace(
            level, vertices=corners, triangles=np.arange(len(corners)).reshape(-1, 3), **kept
        )
    return level


def assert_backed_and_clear(level, found):
    """Wall close behind every slot and nothing in front, by brute force over the triangles, without Embree."""
    assert len(found)
    a, b, c = level.vertices[level.triangles].transpose(1, 0, 2)
    grid = np.array([(u, v) for u in (-0.49, -0.2, 0.2, 0.49) for v in (-0.49, 0, 0.49)])
    for index in range(0, len(found), len(found) // 12 + 1):
        center, normal = found.center[index], found.normal[index]
        points = center + (grid * found.size[index]) @ np.array(
            [np.cross((0, 0, 1), normal), (0, 0, 1)]
        )
        with np.errstate(all="ignore"):
            across, offset = np.cross(normal, c - a), points[:, None] - a
            scale, turned = 1 / ((b - a) * across).sum(axis=1), np.cross(offset, b - a)
            u, v = (offset * across).sum(axis=2) * scale, turned @ normal * scale
            inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
            distance = np.where(inside, (turned * (c - a)).sum(axis=2) * scale, np.nan)
        assert ((distance < 0) & (distance > -0.12)).any(axis=1).all(), f"unbacked at {center}"
        assert not ((distance >= 0) & (distance < 0.4)).any(), f"blocked at {center}"
