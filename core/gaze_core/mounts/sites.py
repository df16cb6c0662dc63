"""Sites: faces that could hold a panel, each on a run along which it can slide."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import UP, Bools, Floats, Ints
from ..brief.venues import MOUNT_NAMES, MountSizes, Size
from ..level.faces import Faces
from ..level.survey import Survey

SPACING_M = 0.25  # between neighbouring sites of a run; forecasts change little within it
SAME_SIZE_M = 1e-3
WALL, STANDING, HANGING, BARRIER = range(len(MOUNT_NAMES))
Names = NDArray[np.object_]
NO_MOUNT = -1  # of a panel that is taken where it hangs


@dataclass(frozen=True, eq=False)
class Sites(Faces):
    """A run is one unbroken length of a mount, such as the bare wall between two doors."""

    mount: Ints  # into the level's `Mounts`
    run: Ints  # numbered within its mount
    along: Floats  # metres rightward, comparable within a run
    limits: Floats  # (n, 2) in `along`: how far the edges of a panel may go
    span: Floats  # (n, 2) in `along`: the ends of what holds it, as an installer measures from them
    awkwardness: Floats  # what the site costs by itself, in panels; below 0 if it is favoured
    own_size: (
        Floats  # (n, 2) where the mount has a size of its own, as a drawn rectangle does; else 0
    )
    kind: Ints  # into MOUNT_NAMES
    two_sided: Bools
    prefab: Names = field(default_factory=lambda: np.empty(0, object))  # empty text for none

    def __post_init__(self) -> None:
        if len(self.prefab) != len(self):
            object.__setattr__(self, "prefab", np.full(len(self), "", object))

    @property
    def run_key(self) -> Ints:
        """A number for each site's run that no other mount uses."""
        return self.mount.astype(np.int64) << 32 | self.run

    @property
    def sized_by_mount(self) -> Bools:
        """Whether each site lies on a mount that has a size of its own."""
        return self.own_size[:, 0] > 0

    @property
    def is_free(self) -> Bools:
        """Whether each site stands or hangs on supports of ours, away from any wall."""
        return ((self.kind == STANDING) | (self.kind == HANGING)) & ~self.sized_by_mount

    @property
    def is_single(self) -> Bools:
        """Whether each site's run holds one panel, which cannot slide."""
        return self.sized_by_mount | self.is_free

    def all_faces(self) -> tuple["Sites", Ints]:
        """The sites, then the backs of those that have two sides; and the site of each face."""
        both = np.flatnonzero(self.two_sided)
        faces = Sites.join([self, self.take(both).backs]) if len(both) else self
        return faces, np.append(np.arange(len(self)), both)

    def with_sides(self, wanted: Collection[str]) -> "Sites":
        """Each free site with each of these choices of `Group.sides`, but no choice twice."""
        if set(wanted) <= {"auto"}:
            return self
        as_found = ("auto" in wanted) | np.where(self.two_sided, "two" in wanted, "one" in wanted)
        changed = self.is_free & np.where(self.two_sided, "one" in wanted, "two" in wanted)
        others = replace(self, two_sided=~self.two_sided).take(changed & (self.prefab == ""))
        return Sites.join([self.take(as_found | ~self.is_free), others])

    @property
    def whole(self) -> Bools:
        """Whether each site fills a mount that has a size of its own."""
        return (self.size == self.own_size).all(axis=1)

    def has_size(self, sizes: tuple[tuple[float, float], ...]) -> Bools:
        """Whether each site is of one of these widths and heights."""
        (width, height), found = self.size.T, np.zeros(len(self), bool)
        for across, up in set(map(tuple, sizes)):
            found |= (np.abs(width - across) < SAME_SIZE_M) & (np.abs(height - up) < SAME_SIZE_M)
        return found

    def is_among(self, sizes: MountSizes) -> Bools:
        """Whether each site is on one of these mounts, in one of that mount's sizes."""
        among = np.zeros(len(self), bool)
        for name, own in sizes.items():
            among |= (self.kind == MOUNT_NAMES.index(name)) & self.has_size(own)
        return among


def on_runs(
    kind: int,
    faces: Faces,
    run: Ints,
    along: Floats,
    span: Floats,
    margin: float,
    awkwardness: Floats,
) -> Sites:
    """One-sided faces as sites that slide along runs, and keep `margin` from the ends."""
    return Sites(
        *(faces.center, faces.normal, faces.size, faces.floor_z, faces.node),
        mount=np.zeros(len(run), int),
        run=run,
        along=along,
        limits=span + np.array([margin, -margin]),
        span=span,
        awkwardness=awkwardness,
        own_size=np.zeros_like(faces.size),
        kind=np.full(len(run), kind),
        two_sided=np.zeros(len(run), bool),
    )


def floor_before(survey: Survey, center: Floats, normal: Floats) -> tuple[Floats, Ints]:
    """The height of the floor in front of each rectangle, and the network's node there."""
    front = center + 0.4 * normal
    drop = survey.solid.first(front, -UP).distance
    # Over furniture or a pit, what lies beneath is not the floor, but the floor is close to it.
    cell = survey.floor.nearest(
        front - UP * np.where(np.isfinite(drop), np.maximum(drop - 0.3, 1.2), 1.5)[:, None]
    )[0]
    return survey.floor.points[cell, 2], survey.floor.node[cell]


def faces_at(center: Floats, normal: Floats, size: Size | Floats) -> Faces:
    """Faces whose floor is not looked for."""
    unknown = np.zeros(len(center), int)
    return Faces(center, normal, np.broadcast_to(size, (len(center), 2)), unknown, unknown)
