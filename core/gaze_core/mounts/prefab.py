"""The mounts as they hold a studio's own prefabs, which are larger than their faces.

A mount is asked for room for the prefab's outline, and the face is then found within that. Only a
prefab that stands on its own foot needs a mount of its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, rightward
from ..brief.venues import MountSizes, Size
from ..level.faces import PANEL_DEPTH_M, Faces
from ..level.prefab import Prefab
from ..progress import Work
from .boxes import Boxes, points_at
from .footing import ROAD_ROOM_M
from .free import CLEAR_M, Stops
from .mounts import Mounts
from .sites import STANDING, Sites, faces_at
from .standing import StandingMount

UNEVEN_M, UNEVEN_SLOPE = 0.05, 0.06  # of the ground under a prefab, whose foot is sunk so far
FOOTPRINT_STEP_M = 0.5
GROUND_FROM_M = 1.0  # the ground is looked for from so far over where it is expected


class OwnFootMount(StandingMount):
    """A prefab stands on the ground, so its face has one height."""

    def __init__(self, like: StandingMount, prefab: Prefab) -> None:
        self.survey, self.flow, self.footing = like.survey, like.flow, like.footing
        self._prefab = prefab

    def offered(self, stops: Stops, size: Size) -> tuple[Floats, Floats, Ints]:
        """Where a board as wide as the whole prefab would be."""
        low, high = self._prefab.bounds(np.array(size))
        center, normal, stop = super().offered(stops, (float(high[0] - low[0]), size[1]))
        ground = self.footing.ground_z(center - UP * size[1] / 2)
        center = center - rightward(normal) * (low[0] + high[0]) / 2
        center[:, 2] = np.nan_to_num(ground, neginf=0.0) - low[2]
        lowest = self._footprint(faces_at(center, normal, size))[..., 2].min(axis=1)
        center[:, 2], kept = lowest - low[2], np.isfinite(lowest + ground)
        return center[kept], normal[kept], stop[kept]

    def rises_m(self, size: Size) -> tuple[float, ...]:
        """Its posts are as long as they are."""
        return ()

    def needs(self, faces: Faces) -> tuple[Bools, Boxes]:
        """Even, firm ground that no route crosses under all of it, and a passage all round."""
        (low, high), under = self._prefab.bounds(faces.size), self._footprint(faces)
        sunk = UNEVEN_M + UNEVEN_SLOPE * self.survey.outdoors * (high - low)[:, :2].max(axis=1)
        rise = under[..., 2] - (faces.center + low)[:, 2:]
        held = (rise.min(axis=1) > -UNEVEN_M) & (rise.max(axis=1) < sunk) & self._off_places(faces)
        held[held] = ~self.footing.by_carriageway(under[held]).any(axis=1)
        held[held] = ~self.flow.walks_by(under[held]).any(axis=1)
        held[held] = ~self.footing.over_road(under[held] + UP * ROAD_ROOM_M, 2 * ROAD_ROOM_M).any(
            axis=1
        )
        held[held] = self.footing.is_firm(under[held].mean(axis=1) + UP * GROUND_FROM_M)
        passage = 0.0 if self.survey.outdoors else CLEAR_M
        x, y = ((low[:, axis] - passage, high[:, axis] + passage) for axis in (0, 1))
        return held, Boxes.of(np.arange(len(faces)), x, y, (low[:, 2], high[:, 2]), (sunk, 0.0))

    def _footprint(self, faces: Faces) -> Floats:
        """(n, k, 3) points on the ground, all over what the prefab covers."""
        low, high = (corner[:, :, None] for corner in self._prefab.bounds(faces.size))
        steps = (high - low).max(axis=(0, 2), initial=0)[:2] // FOOTPRINT_STEP_M + 2
        shares = np.reshape(np.meshgrid(*(np.linspace(0, 1, int(each)) for each in steps)), (2, -1))
        x, y = np.moveaxis(low[:, :2] + (high - low)[:, :2] * shares, 1, 0)
        points = points_at(faces, x, y, low[:, 2] + GROUND_FROM_M)
        points[..., 2] = self.footing.ground_z(points)
        return points


class _Holder:
    """All the mounts, for one prefab in the sizes that its groups want."""

    def __init__(self, mounts: Mounts, prefab: Prefab, sizes: MountSizes) -> None:
        kinds = (
            OwnFootMount(kind, prefab)
            if prefab.stands and isinstance(kind, StandingMount)
            else kind
            for kind in mounts.kinds
        )
        self.prefab, self._mounts, self._sizes = prefab, replace(mounts, kinds=tuple(kinds)), sizes

    def sites(self) -> Work[Sites]:
        outlines = {
            mount: sizes
            if mount == "standing" and self.prefab.stands
            else tuple(map(tuple, self._outline(np.array(sizes)).tolist()))
            for mount, sizes in self._sizes.items()
        }
        held = yield from self._mounts.sites(outlines)
        drawn = yield from self._mounts.sites({"drawn": sum(self._sizes.values(), ())})
        return self._faces(Sites.join([held.take(~held.sized_by_mount), drawn]))

    def moved(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        outlines = self._outlines(sites)
        along = along + outlines.along - sites.along
        moved, fits = self._mounts.moved(outlines, along, self._asked(sites, size))
        return self._faces(moved), fits

    def adopted(self, sites: Sites, first_run: int) -> tuple[Sites, Bools]:
        adopted, sound = self._mounts.adopted(self._outlines(sites), first_run)
        return self._faces(adopted), sound

    def _outlines(self, faces: Sites) -> Sites:
        return replace(self._shifted(faces, faces.size, -1), size=self._asked(faces, faces.size))

    def _faces(self, outlines: Sites) -> Sites:
        size = (outlines.size / self._asked(outlines, np.ones((len(outlines), 2)))).round(5)
        return replace(
            self._shifted(outlines, size, 1),
            size=size,
            two_sided=outlines.is_free & bool(self.prefab.back),
            prefab=np.full(len(size), self.prefab.name, object),
        )

    def _shifted(self, sites: Sites, size: Floats, sign: int) -> Sites:
        """From outlines to the places of faces of `size`; with a `sign` of -1, back again."""
        low, high = (end * self._by_outline(sites)[:, None] for end in self.prefab.bounds(size))
        right, _, up = -sign * (low + high).T / 2
        out = sign * np.maximum(high[:, 1] - PANEL_DEPTH_M, 0) * ~sites.is_free
        shift = np.stack([rightward(sites.normal), sites.normal, np.tile(UP, (len(sites), 1))])
        margins = np.column_stack([-low[:, 0] - size[:, 0] / 2, size[:, 0] / 2 - high[:, 0]])
        return replace(
            sites,
            center=(sites.center + np.einsum("kn,knj->nj", [right, out, up], shift)).round(4),
            along=sites.along + right,
            limits=sites.limits + sign * margins * self._by_outline(sites)[:, None],
        )

    def _asked(self, sites: Sites, size: Floats) -> Floats:
        return np.where(self._by_outline(sites)[:, None], self._outline(size), size)

    def _outline(self, size: Floats) -> Floats:
        low, high = self.prefab.bounds(size)
        return (high - low)[:, ::2]

    def _by_outline(self, sites: Sites) -> Bools:
        """A designer's rectangle says where the face is, and so does a prefab's own foot."""
        return ~(sites.sized_by_mount | ((sites.kind == STANDING) & self.prefab.stands))


@dataclass(frozen=True, eq=False)
class PrefabMounts(Mounts):
    """Mounts that also offer sites for prefabs. Each prefab's mounts are numbered anew."""

    plain: Mounts
    holders: tuple[_Holder, ...]

    @classmethod
    def around(cls, mounts: Mounts, prefabs: Mapping[Prefab, MountSizes]) -> Mounts:
        """`mounts`, for these prefabs in these sizes too."""
        holders = tuple(_Holder(mounts, *each) for each in prefabs.items())
        return cls(**vars(mounts), plain=mounts, holders=holders) if holders else mounts

    def sites(self, sizes: MountSizes) -> Work[Sites]:
        """Those of generated panels of these sizes, then those of each prefab."""
        parts = [(yield from self.plain.sites(sizes))]
        for holder in self.holders:
            parts.append((yield from holder.sites()))
        return self._numbered(parts)

    def moved(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """The sites slid along their runs and resized, and whether each fits there."""
        plain = replace(sites, mount=sites.mount % len(self.kinds))
        return self._by_holder(
            sites.mount // len(self.kinds),
            lambda holder, rows: holder.moved(plain.take(rows), along[rows], size[rows]),
        )

    def adopted(self, sites: Sites, first_run: int) -> tuple[Sites, Bools]:
        """Free panels where they are, on new runs of their mounts, and whether each is sound."""
        numbers = {each.prefab.name: number for number, each in enumerate(self.holders, 1)}
        return self._by_holder(
            np.array([numbers.get(name, 0) for name in sites.prefab], int),
            lambda holder, rows: holder.adopted(sites.take(rows), first_run),
        )

    def _by_holder(
        self, number: Ints, ask: Callable[[Mounts | _Holder, Ints], tuple[Sites, Bools]]
    ) -> tuple[Sites, Bools]:
        """Ask each holder about the rows that have its `number`. The plain mounts have 0."""
        holders: list[Mounts | _Holder] = [self.plain, *self.holders]
        rows = [np.flatnonzero(number == each) for each in range(len(holders))]
        parts, fits = zip(*map(ask, holders, rows), strict=True)
        order = np.argsort(np.concatenate(rows))
        return self._numbered(list(parts)).take(order), np.concatenate(fits)[order]

    def _numbered(self, parts: list[Sites]) -> Sites:
        step = len(self.kinds)
        return Sites.join(
            [replace(part, mount=part.mount + step * number) for number, part in enumerate(parts)]
        )
