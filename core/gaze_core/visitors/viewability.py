"""Viewable impressions by the IAB/MRC in-game limits of 2022: a forecast, not an accredited measurement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward
from ..brief.visitors import Camera
from ..impression_rules import ImpressionRules
from ..level.faces import LIFT_OFF_M, TWO_SIDED_DEPTH_M, Faces
from ..level.graphs import pairs_within
from ..level.rays import Rays
from ..progress import Progress, Work, slices
from .impressions import Spells, counted
from .trajectories import Trajectories

LEAST_VISIBLE = 0.5
LEAST_SCREEN = 0.015
WIDEST_ANGLE_DEG = 55.0
_SAMPLES = np.array([(u, v) for u in (-0.375, -0.125, 0.125, 0.375) for v in (-0.25, 0.25)])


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
    least_s, parts = min(each.least_s for each in rules), []
    for batch in slices(len(faces), 128):
        yield Progress("Judging viewability", batch.start / max(len(faces), 1))
        some = faces.take(batch)
        both = np.flatnonzero(() if two_sided is None else two_sided[batch])
        steps = _viewable_steps(some, both, visits, camera, sight)
        spells = Spells.of(steps, visits, least_s)
        found = {
            each: Viewability(*counted(spells, each, len(some), visits.count))
            for each in set(rules)
        }
        others = {group: found[each] for group, each in enumerate(rules) if each != rules[0]}
        parts.append(replace(found[rules[0]], others=others))
    return Viewability.join(parts)


def _viewable_steps(
    faces: Faces, two_sided: Ints, visits: Trajectories, camera: Camera, sight: Rays
) -> csr_matrix:
    """(faces, steps) when each face, or the back of one that is `two_sided`, is viewable."""
    poses, backs = visits.poses, faces.take(two_sided)
    behind = backs.center - TWO_SIDED_DEPTH_M * backs.normal
    sides = faces.join([faces, replace(backs, center=behind, normal=-backs.normal)])
    pairs = []
    for view_deg, group, tree in poses.by_lens:
        lens = replace(camera, field_of_view=view_deg or camera.field_of_view)
        # A slanted panel looks smaller, so all places that it qualifies from lie in this ball.
        farthest = _farthest(sides.size.prod(axis=1).max(initial=0), lens)
        ball = sides.center + 0.5 * farthest * sides.normal
        side, near = pairs_within(ball, tree, 0.65 * farthest)
        near = group[near]
        kept = qualifies(sides, side, poses.eye[near], poses.heading[near], lens, sight)
        pairs.append((side[kept], near[kept]))
    side, near = map(np.concatenate, zip(*pairs, strict=True))
    face = np.append(np.arange(len(faces)), two_sided)[side]
    shape = len(faces), len(poses.eye)
    return csr_matrix((np.ones(len(face), bool), (face, near)), shape) @ poses.steps


def qualifies(
    faces: Faces, face: Ints, eye: Floats, heading: Floats, camera: Camera, sight: Rays
) -> Bools:
    """For each pairing of a face and a camera pose, whether the face is viewable at that instant."""
    half_width, half_height = _half_screen(camera)
    to_eye = eye - faces.center[face]
    out, ahead = dot(to_eye, faces.normal[face]), -dot(to_eye, heading)
    distance = length(to_eye)
    # With half of a panel on the screen, its middle cannot be far off it.
    on_screen = (
        ahead * np.sqrt(1 + half_width**2 + half_height**2)
        > distance - length(faces.size)[face] / 2
    )
    pair = np.flatnonzero(
        (out >= np.cos(np.radians(WIDEST_ANGLE_DEG)) * distance) & on_screen & (ahead > 0)
    )
    # A flat patch of area a covers a * out / depth^3 of the image plane. A slant cannot double that.
    screen = faces.size[face[pair]].prod(axis=1) * out[pair] / (4 * half_width * half_height)
    likely = 2 * screen >= LEAST_SCREEN * ahead[pair] ** 3
    pair, screen = pair[likely], screen[likely]

    right = rightward(faces.normal)
    axes = np.stack([right, np.cross(faces.normal, right)], axis=1) * faces.size[:, :, None]
    to_samples = (_SAMPLES @ axes)[face[pair]] - to_eye[pair, None]
    forward = heading[pair]
    sideways = np.where(np.abs(forward[:, 2:]) < 0.999, rightward(forward), np.roll(UP, 1))
    depth, x, y = (
        to_samples @ np.stack([forward, sideways, np.cross(forward, sideways)], axis=2)
    ).transpose(2, 0, 1)
    visible = (np.abs(x) <= half_width * depth) & (np.abs(y) <= half_height * depth)
    weight = screen[:, None] / np.maximum(depth * depth * depth, 1e-9) / len(_SAMPLES)

    def enough(visible: Bools) -> Bools:
        share = visible @ np.full(len(_SAMPLES), 1 / len(_SAMPLES))
        return (share >= LEAST_VISIBLE) & (dot(visible, weight) >= LEAST_SCREEN)

    visible &= enough(visible)[:, None]
    row, _ = np.nonzero(visible)
    visible[visible] = ~sight.blocked(
        eye[pair[row]], to_samples[visible] + LIFT_OFF_M * faces.normal[face[pair[row]]]
    )
    result = np.zeros(len(face), bool)
    result[pair] = enough(visible)
    return result


def _half_screen(camera: Camera) -> tuple[float, float]:
    half_width = float(np.tan(np.radians(camera.field_of_view) / 2))
    return half_width, half_width / camera.aspect


def _farthest(area: float, camera: Camera) -> float:
    """Perspective stretches what lies in a corner of the screen, so that is where a panel qualifies from farthest."""
    half_width, half_height = _half_screen(camera)
    stretch = (1 + half_width**2 + half_height**2) ** 1.5
    return float(np.sqrt(area * stretch / (4 * half_width * half_height * LEAST_SCREEN)))
