"""What the groups hang: their works and pictures, read from files, and their sizes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from ..brief.brief import Group, Rules
from ..brief.venues import Furnishing, MountSizes, Size
from ..level.survey import Survey
from ..mounts.sites import Sites
from ..progress import Work
from .exhibition.artwork import Artwork
from .exhibition.trials import trial_sizes
from .pictures import Picture, read_pictures
from .planning import FEWEST_BY_DEFAULT, capacity, capacity_outdoors, shaped, suitable_count

Sizes = Mapping[int, MountSizes]  # by the number of the group

# The usual sizes shrink in these steps. Gaze goes with a panel's side, so a step costs 7% of it.
SHRINKING = 0.93 ** np.arange(18)
SHAPE_PERCENTILES = (10, 30, 50, 70, 90)  # of a folder's aspects, which its panels take


@dataclass(frozen=True)
class Content:
    """Works and pictures go by the number of their group."""

    groups: tuple[Group, ...]
    usual: tuple[MountSizes, ...]  # of each group's mounts
    works: dict[int, list[Artwork]]
    pictures: dict[int, list[Picture]]
    warnings: tuple[str, ...]
    unhung: dict[int, tuple[tuple[str, str], ...]]  # listed works that no wall could take, and why

    @classmethod
    def read(cls, groups: tuple[Group, ...], furnishing: Furnishing) -> "Content":
        """Pictures that give no size of their own hang as large as the usual sizes."""
        usual = tuple(furnishing.sizes_on(group.mounts) for group in groups)
        works, pictures, warnings, unhung = {}, {}, [], {}
        for number, group in enumerate(groups):
            if group.is_exhibition:
                from .exhibition.works import read_works  # slow to load, and most runs have none

                sizes = next(iter(usual[number].values()))
                works[number], notes, unhung[number] = read_works(group, sizes)
                warnings += notes
            elif group.images:
                pictures[number] = read_pictures(Path(group.images))
        return cls(groups, usual, works, pictures, tuple(warnings), unhung)

    def furnished(self, furnishing: Furnishing) -> "Content":
        """With other usual sizes. Works keep their own."""
        return replace(self, usual=tuple(furnishing.sizes_on(each.mounts) for each in self.groups))

    @property
    def mounts(self) -> tuple[str, ...]:
        """The names of those that any group wants."""
        return tuple(sorted(set(chain(*self.usual))))

    @property
    def facts(self) -> list[object]:
        """All of it that shapes a hang, without the folders that its files lie in."""
        works = [replace(work, image=Path(work.image).name) for work in chain(*self.works.values())]
        return [*works, *((each.path.name, each.pixels) for each in chain(*self.pictures.values()))]

    def sizes(
        self,
        rules: Rules,
        survey: Survey,
        furnishing: Furnishing,
        sites_for: Callable[[MountSizes, bool], Work[Sites]],
    ) -> Work[tuple[Sizes, Sites]]:
        """The sizes of each group that is no exhibition, and the sites for every size.

        The usual sizes shrink, in small steps, until the level has room for the counts.
        """
        groups = {n: group for n, group in enumerate(self.groups) if n not in self.works}
        # Under a minimum gaze, smaller panels would only get less.
        wanted = 0 if rules.min_gaze else sum(group.count or 0 for group in groups.values())
        room_on = capacity_outdoors if survey.outdoors else capacity
        for factor in SHRINKING.tolist():
            sizes = {number: self._sizes_of(number, factor) for number in groups}
            sites = yield from sites_for(self.every_size(sizes), factor < 1)
            free = sites.take(sites.is_among(_merged(sizes.values())) | sites.whole)
            settled = all(
                group.sizes if group.shapes else group.given_sizes for group in groups.values()
            )
            if settled or (len(free) and free.sized_by_mount.all()):
                break
            roomy = suitable_count(free, survey.network, furnishing) >= FEWEST_BY_DEFAULT
            if roomy and (not wanted or room_on(free) >= wanted):
                break
        return sizes, sites

    def every_size(self, sizes: Sizes) -> MountSizes:
        """`sizes` and those of the exhibitions, so that one forecast serves the whole run."""
        tried = (dict.fromkeys(self.usual[n], trial_sizes(each)) for n, each in self.works.items())
        plain = (own for number, own in sizes.items() if not self.groups[number].prefab)
        return _merged([*plain, *tried])

    @property
    def prefabs(self) -> dict[str, MountSizes]:
        """The sizes of each prefab, by its name. They never shrink."""
        names = {number: group.prefab for number, group in enumerate(self.groups) if group.prefab}
        return {
            name: _merged(self._sizes_of(number, 1) for number in names if names[number] == name)
            for name in names.values()
        }

    def _sizes_of(self, group: int, factor: float) -> MountSizes:
        """Those that a group gives, or else each of its mounts' usual ones times `factor`."""
        return {
            mount: _asked(self.groups[group], _scaled(usual, factor))
            or self._shaped(group, _scaled(usual, factor))
            for mount, usual in self.usual[group].items()
        }

    def _shaped(self, group: int, usual: tuple[Size, ...]) -> tuple[Size, ...]:
        """Panels about as large as the usual ones, in the commonest shapes of the group's pictures."""
        if group not in self.pictures:
            return usual
        aspects = [picture.aspect for picture in self.pictures[group]]
        shapes = np.unique(np.percentile(aspects, SHAPE_PERCENTILES, method="nearest"))
        return tuple(dict.fromkeys(shaped(aspect, usual) for aspect in shapes.tolist()))


def _asked(group: Group, usual: tuple[Size, ...]) -> tuple[Size, ...]:
    """The group's sizes and formats, if it has any. Its shapes take the areas of its sizes."""
    if not group.shapes:
        return group.given_sizes
    shapes = (shaped(aspect, [size]) for size in group.sizes or usual for aspect in group.shapes)
    return tuple(dict.fromkeys((*shapes, *group.standard_sizes)))


def _scaled(sizes: tuple[Size, ...], factor: float) -> tuple[Size, ...]:
    if factor == 1:
        return sizes
    return tuple((round(width * factor, 2), round(height * factor, 2)) for width, height in sizes)


def _merged(parts: Iterable[MountSizes]) -> MountSizes:
    merged: dict[str, tuple[Size, ...]] = {}
    for mount, sizes in chain(*(part.items() for part in parts)):
        merged[mount] = tuple(sorted({*merged.get(mount, ()), *sizes}))
    return merged
