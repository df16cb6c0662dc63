"""What the groups hang: their works and pictures, read from files, and their sizes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from ..brief.brief import Group, Rules
from ..brief.venues import Furnishing, Size
from ..level.floor.floor import Network
from ..mounts.sites import Sites
from .exhibition.exhibition import trial_sizes
from .exhibition.works import Artwork, read_works
from .pictures import Picture, read_pictures
from .planning import FEWEST_BY_DEFAULT, capacity, shaped, suitable_count

Sizes = Mapping[int, tuple[Size, ...]]  # by the number of the group

# The usual sizes shrink in these steps. Gaze goes with a panel's side, so a step costs 7% of it.
SHRINKING = 0.93 ** np.arange(18)
SHAPE_PERCENTILES = (10, 30, 50, 70, 90)  # of a folder's aspects, which its panels take


@dataclass(frozen=True)
class Content:
    """Works and pictures go by the number of their group."""

    groups: tuple[Group, ...]
    works: dict[int, list[Artwork]]
    pictures: dict[int, list[Picture]]
    warnings: tuple[str, ...]

    @classmethod
    def read(cls, groups: tuple[Group, ...], usual: Sequence[Size]) -> "Content":
        """Pictures that give no size of their own hang as large as the `usual` sizes."""
        works, pictures, warnings = {}, {}, []
        for number, group in enumerate(groups):
            if group.is_exhibition:
                works[number], notes = read_works(group, usual)
                warnings += notes
            elif group.images:
                pictures[number] = read_pictures(Path(group.images))
        return cls(groups, works, pictures, tuple(warnings))

    @property
    def facts(self) -> list[object]:
        """All of it that shapes a hang, without the folders that its files lie in."""
        works = [replace(work, image=Path(work.image).name) for work in chain(*self.works.values())]
        return [*works, *((each.path.name, each.pixels) for each in chain(*self.pictures.values()))]

    def sizes(
        self,
        rules: Rules,
        network: Network,
        furnishing: Furnishing,
        sites_for: Callable[[tuple[Size, ...], bool], Sites],
    ) -> tuple[Sizes, Sites]:
        """The sizes of each group that is no exhibition, and the sites for every size.

        The usual sizes shrink, in small steps, until the level has room for the counts.
        """
        groups = {n: group for n, group in enumerate(self.groups) if n not in self.works}
        # Under a minimum gaze, smaller panels would only get less.
        wanted = 0 if rules.min_gaze else sum(group.count or 0 for group in groups.values())
        for factor in SHRINKING.tolist():
            usual = furnishing.sizes
            if factor < 1:
                usual = tuple((round(w * factor, 2), round(h * factor, 2)) for w, h in usual)
            sizes = {n: group.given_sizes or self._shaped(n, usual) for n, group in groups.items()}
            sites = sites_for(self.every_size(sizes), factor < 1)
            free = sites.take(sites.has_size(sum(sizes.values(), ())) | sites.whole)
            settled = all(group.given_sizes for group in groups.values())
            if settled or (len(free) and free.sized_by_mount.all()):
                break
            roomy = suitable_count(free, network, furnishing) >= FEWEST_BY_DEFAULT
            if roomy and (not wanted or capacity(free) >= wanted):
                break
        return sizes, sites

    def every_size(self, sizes: Sizes) -> tuple[Size, ...]:
        """`sizes` and those of the exhibitions, so that one forecast serves the whole run."""
        lists = (*sizes.values(), *map(trial_sizes, self.works.values()))
        return tuple(sorted({size for each in lists for size in each}))

    def _shaped(self, group: int, usual: tuple[Size, ...]) -> tuple[Size, ...]:
        """Panels about as large as the usual ones, in the commonest shapes of the group's pictures."""
        if group not in self.pictures:
            return usual
        aspects = [picture.aspect for picture in self.pictures[group]]
        shapes = np.unique(np.percentile(aspects, SHAPE_PERCENTILES, method="nearest"))
        return tuple(dict.fromkeys(shaped(aspect, usual) for aspect in shapes.tolist()))
