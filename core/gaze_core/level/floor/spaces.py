"""Add up the evidence for each space that could be stood in, and choose those of the level."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from ...arrays import UP, Bools, Floats, Ints, best_of_each, length
from ..graphs import components
from .evidence import AMPLE_M2, EVIDENCE
from .listing import MOST_LEFT, Space, in_file_units
from .outlook import NEAR_WALL_M, Outlook
from .patches import LOOK_HEIGHT_M
from .picks import Picks, nothing_left

LEAST_SPACE_M2 = 1.0
LEAST_WORKS = 3  # fewer than this in a sealed space are hidden there, not shown
LARGEST_CLOSET_M2 = 4.0
MOSTLY = 0.7
PLUMB = 0.1  # the sine of the most that a built wall leans
# In natural log odds. Where the best space is itself unlikely, as when all faces are flipped, the
# others are judged beside it.
PLAIN, AS_GOOD = 2.0, 1.1  # seven to one; or at least a third of the odds of the best
CLOSE, NEARLY_AS_GOOD = -0.4, 2.0  # two to three; or a seventh of its odds
DOOR = 2.5  # what a closed door between rooms counts for
SHOP = 2.5  # what a room needs to be entered from a street, where most doors are only scenery
NOTABLE = 0.5  # less is not given as a reason
MOST_REASONS = 4
CLEAR_M = 1.5  # a space's point lies this far from its walls if it can, so that it survives edits


@dataclass(frozen=True, eq=False)
class Spaces:
    """The connected pieces of floor. Arrays have a row for each."""

    outlook: Outlook
    weighed: dict[str, Floats]  # the log odds from each kind of evidence

    @classmethod
    def rate(cls, outlook: Outlook) -> "Spaces":
        """Weigh all the evidence. Size counts beside that of the best space."""
        weighed = {name: kind.weight * kind.measure(outlook) for name, kind in EVIDENCE.items()}
        size = weighed["size"]
        best = cls(outlook, weighed).odds.argmax()
        return cls(outlook, weighed | {"size": np.minimum(size - size[best], 0)})

    @cached_property
    def odds(self) -> Floats:
        """The natural log of the odds that it is meant for people; -inf if it is a scrap."""
        total = np.sum(list(self.weighed.values()), axis=0)
        return np.where(self.outlook.area >= LEAST_SPACE_M2, total, -np.inf)

    @cached_property
    def best(self) -> int:
        """The likeliest, size and all. Of ample ones that are plain or as good, the largest."""
        odds = np.where(self.weighed["size"] == 0, self.odds, -np.inf)
        ample = (self.outlook.worth >= AMPLE_M2) & (odds >= min(PLAIN, odds.max() - AS_GOOD))
        return int((self.outlook.worth * ample if ample.any() else odds).argmax())

    @cached_property
    def indoors(self) -> Bools:
        """Whether most of its useful floor is under a roof or among walls."""
        return self.outlook.mean(self.outlook.patches.indoors[self.outlook.spot]) > MOSTLY

    @cached_property
    def enclosed(self) -> Bools:
        """Whether it is a room of its own, and no ledge in another or hollow in the landscape."""
        outlook = self.outlook
        plumb = np.abs(outlook.walls.normal[..., 2]) < PLUMB
        walled = (plumb & (outlook.walls.distance < NEAR_WALL_M)).mean(axis=1) > MOSTLY
        sheltered = outlook.mean(walled | outlook.patches.roofed[outlook.spot]) > MOSTLY
        return self.indoors & sheltered & (self.weighed["drops"] > -NOTABLE)

    @property
    def rooms(self) -> Bools:
        """Those that a visitor would enter through a closed door, however small."""
        looks = self.odds - self.weighed["size"] - self.weighed["markers"]
        roofed = self.outlook.mean(self.outlook.patches.roofed[self.outlook.spot])
        from_a_room = self.enclosed[self.best] or roofed[self.best] > 0.5
        return self.indoors & (looks > (min(looks[self.best], 0) - DOOR if from_a_room else SHOP))

    def at(self, cells: Ints) -> Bools:
        """Those that hold any of these cells."""
        space = self.outlook.of_patch[self.outlook.patches.of_cell[cells]]
        return np.bincount(space, minlength=len(self.odds)) > 0


@dataclass(frozen=True, eq=False)
class Choice:
    """Which spaces are visited, and on whose word."""

    spaces: Spaces
    picks: Picks
    told: Bools  # by a point, a marker, a lift, given ground or the works in it
    taken: Bools
    flat: Ints  # the same for spaces that doors join

    @classmethod
    def of(cls, spaces: Spaces, picks: Picks, viewpoints: Floats, given: Bools) -> "Choice":
        """The space of the start, or else all that are plainly part of the level; then the picks.

        `viewpoints` are (k, 3) eyes before hung works, and `given` the spaces of named ground.
        """
        odds, left = spaces.odds, spaces.at(picks.leave)
        told = spaces.at(np.append(picks.start, picks.take)) | _galleries(spaces, viewpoints)
        taken = told.copy()
        if not len(picks.start):
            told |= given | (spaces.weighed["markers"] > 0)
            like_the_best = spaces.enclosed[spaces.best] & (odds >= odds[spaces.best] - AS_GOOD)
            plain = spaces.enclosed & ((odds >= PLAIN) | like_the_best)
            taken = told | plain
            taken[spaces.best] = True
            told |= plain & (spaces.weighed["lift"] > 0)
        taken &= ~left
        if not taken.any():
            rest = np.where(left, -np.inf, odds)
            if not np.isfinite(rest).any():
                raise nothing_left()
            taken[rest.argmax()] = True
        return cls(spaces, picks, told, taken, np.arange(len(odds)))

    @property
    def shut(self) -> Bools:
        """The spaces that only a closed door could still let visitors into."""
        return self.spaces.rooms & ~self.taken & ~self.spaces.at(self.picks.leave)

    def through(self, doors: Ints) -> "Choice":
        """With the rooms behind the doors between (d, 2) patches.

        Visitors open no door to a cupboard, lavatory or balcony: a small space that leads nowhere.
        """
        outlook, count = self.spaces.outlook, len(self.taken)
        sides = np.unique(np.sort(outlook.of_patch[doors], axis=1), axis=0)
        dead_end = np.bincount(sides.ravel(), minlength=count) < 2
        opens = self.taken | (self.shut & ~(dead_end & (outlook.area < LARGEST_CLOSET_M2)))
        flat = components(count, sides[opens[sides].all(axis=1)])
        return replace(self, taken=np.isin(flat, flat[self.taken]), flat=flat)

    def listed(self, visited: Bools) -> tuple[Space, ...]:
        """Those taken, the main one first, and the likeliest others. `visited` is by patch."""
        spaces, picks, outlook = self.spaces, self.picks, self.spaces.outlook
        odds, patches, points = spaces.odds, outlook.patches, outlook.ground.points
        left = spaces.at(picks.leave)
        close = ~self.taken & ~left & (odds >= min(CLOSE, odds[spaces.best] - NEARLY_AS_GOOD))
        close &= not len(picks.start)
        merit = np.where(self.taken, outlook.worth, odds).round(2)
        order = np.lexsort((outlook.box[0][:, 2].round(1), -merit, ~left, ~self.taken))
        order = order[: self.taken.sum() + left.sum() + MOST_LEFT]
        order = order[np.isfinite(odds[order]) | self.taken[order]]
        settled = np.isin(self.flat, np.append(self.flat[self.told], self.flat[order[0]]))
        has_doors = np.bincount(self.flat)[self.flat] > 1
        settled |= has_doors & has_doors[order[0]]  # flats of one house, each with its front door
        shown = visited | ~self.taken[outlook.of_patch]
        of_patch = np.where(shown, outlook.of_patch, -1)
        of_cell = of_patch.astype(np.min_scalar_type(-len(odds))).take(patches.of_cell)
        picked = outlook.of_patch[patches.of_cell[np.append(picks.take, picks.leave)]]
        middle = _middles(outlook, shown)
        return tuple(
            Space(
                in_file_units(middle[space], outlook.level.metres_per_unit),
                float(patches.area[shown & (outlook.of_patch == space)].sum()),
                float(middle[space, 2]),
                bool(self.taken[space]),
                self._reasons(space),
                points.compress(of_cell == int(space), 0),
                float(expit(odds[space])),
                close_call=bool(close[space]),
                cut_off=bool(self.taken[space] and not settled[space]),
                picks=tuple(picks.points[pick] for pick in np.flatnonzero(picked == space)),
            )
            for space in order
        )

    def _reasons(self, space: int) -> tuple[str, ...]:
        spaces, picks = self.spaces, self.picks
        at_start = spaces.at(picks.start)[space]
        facts = {
            "the brief leaves it out": spaces.at(picks.leave)[space],
            "the brief takes it": self.taken[space] and spaces.at(picks.take)[space],
            "the start is in it": at_start,
            "the start is elsewhere": len(picks.start) and not (at_start or self.taken[space]),
            "a door joins it to another": (self.flat == self.flat[space]).sum() > 1,
        }
        weighed = sorted(
            ((values[space], name) for name, values in spaces.weighed.items()),
            reverse=bool(self.taken[space] and spaces.odds[space] > 0),
        )
        said = [
            EVIDENCE[name].pro if value > 0 else EVIDENCE[name].con
            for value, name in weighed
            if abs(value) >= NOTABLE
        ]
        return (*(fact for fact, holds in facts.items() if holds), *said)[:MOST_REASONS]


def _galleries(spaces: Spaces, viewpoints: Floats) -> Bools:
    """Whether each space shows several works, given the eye-level points they are seen from."""
    outlook = spaces.outlook
    distance, cell = outlook.ground.nearest(viewpoints - UP * LOOK_HEIGHT_M)
    space = outlook.of_patch[outlook.patches.of_cell[cell[distance < 1]]]
    works = np.bincount(space, minlength=len(outlook.area))
    return (works >= LEAST_WORKS) & spaces.indoors & np.isfinite(spaces.odds)


def _middles(outlook: Outlook, shown: Bools) -> Floats:
    """(s, 3) a point on each space's `shown` patches: indoors, clear of walls, and central."""
    patches, space = outlook.patches, outlook.of_patch
    points = outlook.ground.points[patches.cell]
    centres = np.stack([np.bincount(space, axis * patches.area) for axis in points.T], axis=1)
    off_centre = length(points - (centres / outlook.area[:, None])[space]).round(2)
    clear = np.minimum(patches.to_wall, CLEAR_M).round(1)
    rank = np.lexsort((off_centre, -patches.area.round(3), -clear, ~patches.indoors, ~shown))
    return points[best_of_each(space, rank.argsort())]
