"""A brief with its files read and its sizes settled."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from ..brief.brief import Brief, Output, Size
from ..progress import Work
from ..study import Study
from .curator.exhibition import trial_sizes
from .curator.works import Artwork, read_works
from .defaults import SIZES, capacity, sizes_for_pictures, suitable_count
from .offer import Sizes, has_size
from .pictures import Picture, read_pictures


@dataclass(frozen=True)
class Commission:
    brief: Brief
    works: dict[int, list[Artwork]]  # by the number of the group
    pictures: dict[int, list[Picture]]
    warnings: tuple[str, ...]

    @classmethod
    def read(cls, brief: Brief) -> "Commission":
        works, pictures, warnings = {}, {}, []
        for number, group in enumerate(brief.groups):
            if group.is_exhibition:
                works[number], notes = read_works(group, SIZES[brief.visitors.venue][0])
                warnings += notes
            elif group.images:
                pictures[number] = read_pictures(Path(group.images))
        return cls(brief, works, pictures, tuple(warnings))

    @property
    def key(self) -> str:
        """The same for briefs that ask for the same hang, so that a second run can keep what the first one made."""
        asked = replace(self.brief, output=Output()), self.works, self.pictures
        return hashlib.sha256(repr(asked).encode(errors="replace")).hexdigest()[:16]

    def sizes(self, study: Study) -> Work[dict[int, tuple[Size, ...]]]:
        """Of each group that is not an exhibition. The usual sizes shrink until the walls have room for them."""
        groups = {number: group for number, group in enumerate(self.brief.groups) if number not in self.works}
        venue, wanted = self.brief.visitors.venue, sum(group.count or 0 for group in groups.values())
        if self.brief.rules.min_gaze:  # smaller panels would only get less
            wanted = 0
        for usual in SIZES[venue]:
            sizes = {number: group.given_sizes or self._shaped(number, usual) for number, group in groups.items()}
            if all(group.given_sizes for group in groups.values()) or self.brief.walls.only_candidates:
                break
            sites = (yield from study.candidates(self.every_size(sizes))).sites
            sites = sites.take(has_size(sites, sum(sizes.values(), ())) & (sites.bay >= 0))
            if suitable_count(sites, study.survey.network, venue) >= 3 and capacity(sites) >= wanted:
                break
        return sizes

    def every_size(self, sizes: Sizes) -> tuple[Size, ...]:
        """`sizes` and those of the exhibitions, so that one forecast of the free walls serves the whole run."""
        return tuple(
            sorted({size for each in (*sizes.values(), *map(trial_sizes, self.works.values())) for size in each})
        )

    def _shaped(self, group: int, sizes: tuple[Size, ...]) -> tuple[Size, ...]:
        pictures = self.pictures.get(group)
        return sizes_for_pictures([picture.aspect for picture in pictures], sizes) if pictures else sizes
