"""Where panels may hang: inside a group's zones, and clear of every keep-out."""

from collections.abc import Sequence

import numpy as np

from ...arrays import UP, Bools, Floats, dot, rightward
from ...brief.brief import Box, Rules
from ...level.level import Level, Role, Volume
from ...mounts.sites import Sites

SLACK_M = 0.05  # a zone drawn to the walls of a room holds the panels on them


def volumes_of(level: Level, rules: Rules, role: Role) -> list[Volume]:
    return [
        volume for volume in (*level.volumes, *map(_volume, rules.boxes)) if volume.role == role
    ]


def inside(sites: Sites, zones: Sequence[Volume]) -> Bools:
    """Whether every corner of each site lies in one of the zones."""
    within = np.zeros((4, len(sites)), bool)
    for zone in zones:
        middle, across, up = _in_unit_cube(sites, zone)
        corners = np.stack([middle + across * u + up * v for u in (-1, 1) for v in (-1, 1)])
        within |= (
            np.abs(corners) <= 1 + SLACK_M * np.linalg.norm(zone.to_unit[:3, :3], axis=1)
        ).all(axis=2)
    return within.all(axis=0)


def touching(sites: Sites, volumes: Sequence[Volume]) -> Bools:
    """Whether any part of each site lies in one of the volumes: no axis separates them."""
    touches = np.zeros(len(sites), bool)
    for volume in volumes:
        middle, across, up = _in_unit_cube(sites, volume)
        near = np.flatnonzero((np.abs(middle) <= 1 + np.abs(across) + np.abs(up)).all(axis=1))
        middle, across, up = middle[near], across[near], up[near]
        edges = [np.cross(side, edge) for side in (across, up) for edge in np.eye(3)]
        axes = np.stack([np.cross(across, up), *edges])
        reach = np.abs(axes).sum(axis=2) + np.abs(dot(axes, across)) + np.abs(dot(axes, up))
        touches[near] |= (np.abs(dot(axes, middle)) <= reach).all(axis=0)
    return touches


def _in_unit_cube(sites: Sites, volume: Volume) -> tuple[Floats, Floats, Floats]:
    """Each site's middle, and the vectors from there to its right and top edges."""
    linear = volume.to_unit[:3, :3].T
    across, up = rightward(sites.normal) * sites.size[:, :1] / 2, UP * sites.size[:, 1:] / 2
    return sites.center @ linear + volume.to_unit[:3, 3], across @ linear, up @ linear


def _volume(box: Box) -> Volume:
    half = np.maximum(np.abs(np.subtract(box.high, box.low)) / 2, 1e-3)
    to_unit = np.diag([*(1 / half), 1.0])
    to_unit[:3, 3] = -np.add(box.low, box.high) / 2 / half
    return Volume(box.name, Role.KEEP_OUT if box.keep_out else Role.ZONE, to_unit)
