"""Viewable impressions by the IAB/MRC in-game limits of 2022: a forecast, not an accredited measurement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..arrays import Bools, Floats, Ints
from ..brief.visitors import Camera
from ..cores import parallel_work
from ..impression_rules import ImpressionRules
from ..level.faces import Faces
from ..level.rays import Rays
from ..progress import Work, slices
from .impressions import Spells, counted
from .on_screen import viewable_from
from .trajectories import Trajectories


@dataclass(frozen=True, eq=False)
class Viewability:
    """Under the rules of the first group, and of any other that is not among `others`."""

    impressions: Floats  # (n,) per visit
    in_view_s: Floats  # (n,) per visit, in spells that are long enough
    seen_by: csr_matrix  # (n, visitors) each one's chance of an impression: 1 unless ads rotate
    others: Mapping[int, "Viewability"] = field(default_factory=dict)  # by the group's number

    def of(self, group: int) -> "Viewability":
        """Under one group's rules."""
        return self.others.get(group, self)

    def of_each(self, group: Ints) -> "Viewability":
        """Each face under the rules of its own group."""
        if not (self.others and len(group)):
            return self
        parts = [self.of(number).take(group == number) for number in np.unique(group).tolist()]
        joined = Viewability.join([replace(part, others={}) for part in parts])
        return joined.take(np.argsort(np.argsort(group, kind="stable")))

    def take(self, which: Ints | Bools) -> "Viewability":
        """That of some of the faces."""
        return Viewability(
            *(self.impressions[which], self.in_view_s[which], self.seen_by[which]),
            {group: other.take(which) for group, other in self.others.items()},
        )

    @staticmethod
    def join(parts: Sequence["Viewability"]) -> "Viewability":
        """That of several sets of faces, end to end."""
        return Viewability(
            np.concatenate([part.impressions for part in parts]),
            np.concatenate([part.in_view_s for part in parts]),
            vstack([part.seen_by for part in parts], format="csr"),
            {n: Viewability.join([part.of(n) for part in parts]) for n in parts[0].others},
        )

    def reach(self, chosen: Ints) -> float:
        """The share of visitors with an impression of any of these faces, each counted once."""
        missed = (1 - self.seen_by[np.asarray(chosen, int)].toarray()).prod(axis=0)
        return float((1 - missed).sum() / len(missed))


def viewability(
    faces: Faces,
    visits: Trajectories,
    camera: Camera,
    sight: Rays,
    rules: Sequence[ImpressionRules] = (ImpressionRules(),),
    two_sided: Bools | None = None,
) -> Work[Viewability]:
    """`rules` are those of each group. The two sides of a `two_sided` face are one panel."""
    least_s = min(each.least_s for each in rules)

    def judged(batch: slice) -> Viewability:
        some = faces.take(batch)
        both = np.flatnonzero(() if two_sided is None else two_sided[batch])
        steps = _viewable_steps(some, both, visits, camera, sight)
        spells = Spells.of(steps, visits, least_s)
        found = {
            each: Viewability(*counted(spells, each, len(some), visits.count))
            for each in set(rules)
        }
        others = {group: found[each] for group, each in enumerate(rules) if each != rules[0]}
        return replace(found[rules[0]], others=others)

    parts = yield from parallel_work(judged, slices(len(faces), 256), "Judging viewability")
    return Viewability.join(parts)


def _viewable_steps(
    faces: Faces, two_sided: Ints, visits: Trajectories, camera: Camera, sight: Rays
) -> csr_matrix:
    """(faces, steps) when each face, or the back of one that is `two_sided`, is viewable."""
    poses, sides = visits.poses, faces.join([faces, faces.take(two_sided).backs])
    side, near = viewable_from(sides, poses, camera, sight)
    face = np.append(np.arange(len(faces)), two_sided)[side]
    shape = len(faces), len(poses.eye)
    return csr_matrix((np.ones(len(face), bool), (face, near)), shape) @ poses.steps
