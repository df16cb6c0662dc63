"""Where the eye goes in a picture that nobody has been recorded on.

A spot's log odds of the next fixation are a weighted sum of cues: a conditional logit. Lengths are
in the picture's longer side. docs/methods/search-models.md names the cues.
"""

from collections.abc import Mapping
from functools import cached_property, reduce

import numpy as np
from scipy.special import logit

from ..arrays import Bools, Floats, Ints
from .appearance import BLANK_CONTRAST, Appearance, bell
from .conspicuity import GUIDANCE, guidance
from .models.searches import Searches
from .models.spots import CELL_PX, SHORTEST_SACCADE
from .models.transitions import shares
from .models.walks import RECENT, Chain, softmax, walk_spots
from .scanpaths import Size, scale_between

Constants = Mapping[str, float]
Cues = dict[str, Floats]

# Fitted by benchmarks/fit_prior.py to the Interiors set (Bujia et al. 2022, Frontiers in Systems
# Neuroscience 16:882315; MIT licence, copyright 2022 gastonbujia).
SHIPPED: Constants = {
    "contrast": 0.276,  # what foveation at the current fixation leaves of it
    "corners": 0.460,  # contrast in two orientations at once, at the spot
    "clutter": 1.407,  # the same about the spot
    "uprights": -0.259,
    "lightness": 0.474,
    "likeness": float(np.log(GUIDANCE)),
    "own detail": 0.798,  # the target's fine contrast
    "crowding": -1.650,  # the clutter about the target
    "surroundings": 0.771,  # nearness to the target
    "height": 0.446,  # nearness to its height
    "off centre": -2.170,
    "low": 0.318,
    "log length": -0.894,  # of the saccade, as are the next two
    "length": -1.466,
    "steepness": -1.868,
    "first off centre": -16.778,  # the first saccade makes for the middle, and is less guided
    "first surroundings": -0.446,
    "onward": 0.207,  # keeping the last saccade's direction
    "return": 1.495,  # the very place of a recent fixation
    "searched": -0.940,  # the area about such a place
}
# Those pictures are grey, so these two are not fitted. They are set to give the classic results: a
# unique colour pops out whatever the count, and a conjunction does not.
POP_OUT = 1000.0  # how many times more a target draws the eye if nothing else has its colour
RARITY_POWER = 0.25  # a hue that is a sixteenth as common draws the eye twice as much
# On bare ground nothing competes with the thing just fixated, and a search would stay on it.
_MOST_STAYING, _STAYING = 0.25, 0.06  # a share of the saccades, and their length
# On the target's odds. The fit is to single saccades, and whole searches from the middle would lag
# people's by up to 7 points without it.
_HOMING = 1.25
_MOST_DIRECT = 0.7  # of saccades land on even the plainest target; a guess
# The distance at which a spot draws half as much: about where the last band fades out. All the
# pictures were seen at one angle, so the fit cannot tell what a narrower fovea does to saccades.
SPAN_SIGMAS = 16.0
_BLURRED_PX = 10.0  # a thing this wide keeps half of its colour in the far periphery
_FITTED_SIDE = 0.07  # of every target in the fit
# Widths of the bells, and shares of likeness, rounded from trial fits to the same pictures.
_SURROUNDINGS, _HEIGHT, _RETURN, _SEARCHED = 0.13, 0.05, 0.04, 0.12
_ANY_DISTANCE = np.linspace(0, 1, 200, dtype=np.float32)
_LANDING = 0.5  # of the target's side: saccades to it land this far off
_RECOGNISED_SIGMAS = 2.3
_BY_LIGHTNESS, _BY_FORM, _BY_GIST, _BY_DETAIL = 0.18, 0.07, 0.33, 0.42


class PriorModel:
    """Searches of one picture, with no recordings of it."""

    def __init__(self, appearance: Appearance, constants: Constants = SHIPPED) -> None:
        self.appearance, self.constants, self.spots = appearance, constants, appearance.spots
        self._unit = max(self.spots.grid.size)
        self._x, self._y = (self.spots.points.T / self._unit).astype(np.float32, order="C")
        self._all = np.arange(len(self.spots))[None]
        self._first_chain, self._chain = self._new_chain(True), self._new_chain(False)

    def next_fixations(self, scanpath: Floats) -> Floats:
        """(k, cells) the chance of each cell, after each of one search's (k, 2) fixations."""
        trails = trails_of(np.asarray(scanpath, float))
        score = self._scores(trails[:, 0], _is_first(trails))
        score += self._sum(self._remembered(trails, self._all))
        spots, chances = self.spots, softmax(score.astype(float))
        return np.array([np.bincount(spots.cell, row, len(spots.grid)) for row in chances])

    def density(self, scanpath: Floats, size: Size) -> Floats:
        """(height, width) each pixel's chance of the next fixation, after these (k, 2) fixations.

        Both are in the pixels of the picture at this (width, height).
        """
        grid = self.spots.grid
        scale = scale_between(size, grid.size, "The fixations")
        chances = self.next_fixations(np.reshape(scanpath, (-1, 2)) * scale)[-1]
        across, down = (
            (np.arange(0.5, count) * factor // CELL_PX).astype(int)
            for count, factor in zip(size, scale, strict=True)
        )
        cells = down[:, None] * grid.shape[1] + across
        return shares(chances[cells.ravel()] / np.bincount(cells.ravel())[cells.ravel()]).reshape(
            cells.shape
        )

    def simulate(self, starts: Floats, limit: int, random: np.random.Generator) -> Searches:
        """One search from each of (n, 2) starts, of at most `limit` fixations."""
        return walk_spots(self.spots, self.step, starts, limit, random)

    def step(self, visited: Ints, random: np.random.Generator) -> Ints:
        """The next spot of searches that have visited these (n, k) spots.

        A table proposes by the current fixation alone, and memory accepts or refuses: that is exact.
        """
        current = visited[:, -1]
        if visited.shape[1] == 1:
            return self._first_chain.draw(current, random)
        recent = visited.T[::-1]
        x, y = self._x[recent], self._y[recent]
        most = abs(self.constants["onward"]) + self._sum(_revisits(_ANY_DISTANCE)).max()
        chosen, waiting = np.empty(len(current), int), np.arange(len(current))
        while len(waiting):
            # Several tries at once for the last few searches, which saves rounds.
            tries = min(1 + 4000 // len(waiting), 16)
            to = self._chain.draw(np.tile(current[waiting], (tries, 1)), random)
            memory = self._memory(x[:, None, waiting], y[:, None, waiting], to)
            taken = random.random(to.shape, np.float32) < np.exp(self._sum(memory) - most)
            chosen[waiting] = to[taken.argmax(axis=0), np.arange(len(waiting))]
            waiting = waiting[~taken.any(axis=0)]
        return chosen

    def cues(self, trails: Floats, to: Ints) -> Cues:
        """For moves to (k, s) spots, after the (k, n, 2) `trails_of` a search."""
        at_first = {name: _is_first(trails) * cue for name, cue in self._at_first(to).items()}
        return self._in_view(trails[:, 0], to) | at_first | self._remembered(trails, to)

    def stated(self, points: Floats, to: Ints) -> Floats:
        """The log odds that the fit cannot tell, of size, span and colour, from (k, 2) fixations."""
        look, spots = self.appearance, self.spots
        side = max(look.target_side, 1.0)
        # Pull grows as a small target's side, not as its area: a near miss is corrected.
        small = max(_FITTED_SIDE * self._unit / side, 1.0)
        target = spots.region == spots.regions.target
        size = np.log(spots.area * np.where(target, small, 1))
        # Hue guides as strongly as all that a grey picture shows.
        colour = np.log(guidance(look.like_hue) / GUIDANCE / look.hue_share**RARITY_POWER)
        # Squared, so that a target with one look-alike has little of it.
        colour = colour + target * np.log(POP_OUT) * look.uniqueness**2
        _, _, length = self._saccades(points, to)
        lost = _BLURRED_PX**2 / (side**2 + _BLURRED_PX**2)
        kept = 1 - lost + lost * bell(length, 8 * look.sigma / self._unit)
        far = np.log1p(np.square(length * (self._unit / (SPAN_SIGMAS * look.sigma))))
        return size.astype(np.float32)[to] - far + kept * colour.astype(np.float32)[to]

    def _new_chain(self, first: bool) -> Chain:
        points = self.spots.points
        return Chain(len(points), lambda rows: softmax(self._scores(points[rows], first)))

    def _scores(self, points: Floats, first: Bools | bool) -> Floats:
        """(k, m) log odds by the current fixation alone, and by whether it is the first."""
        scores = self.stated(points, self._all) + self._sum(self._in_view(points, self._all))
        scores += first * self._sum(self._at_first(self._all))
        _, _, length = self._saccades(points, self._all)
        scores = _capped(scores, (length < _STAYING) & (self._on_target < 0.5), _MOST_STAYING)
        target = self.spots.region == self.spots.regions.target
        return _capped(scores + target * np.float32(np.log(_HOMING)), target, _MOST_DIRECT)

    def _sum(self, cues: Cues) -> Floats:
        terms = (np.float32(self.constants[name]) * cue for name, cue in cues.items())
        return reduce(np.add, sorted(terms, key=np.size))

    def _saccades(self, points: Floats, to: Ints) -> tuple[Floats, Floats, Floats]:
        x, y = (points.T[..., None] / self._unit).astype(np.float32)
        across, down = self._x[to] - x, self._y[to] - y
        return across, down, np.sqrt(across**2 + down**2)

    def _in_view(self, points: Floats, to: Ints) -> Cues:
        look, (_, down, length) = self.appearance, self._saccades(points, to)
        suspect = self._or_alike(self._on_target)
        gist = _BY_LIGHTNESS * look.like_lightness + _BY_FORM * look.like_form + _BY_GIST * suspect
        recognised = bell(length, _RECOGNISED_SIGMAS * look.sigma / self._unit)
        return {
            "contrast": np.log(look.contrast(length * self._unit, to) + BLANK_CONTRAST),
            "corners": look.corners[to],
            "clutter": look.clutter[to],
            "uprights": look.uprights[to],
            "lightness": look.lightness[to],
            "likeness": gist[to] + _BY_DETAIL * self._on_target[to] * recognised,
            "own detail": suspect[to] * look.own_detail,
            "crowding": suspect[to] * look.crowding,
            "surroundings": self._surroundings[to],
            "height": self._or_alike(bell(look.off_height, _HEIGHT * self._unit))[to],
            "off centre": np.square(self._off_centre[:, 1])[to],
            "low": self._off_centre[:, 1][to],
            "log length": np.log(length + SHORTEST_SACCADE),
            "length": length,
            "steepness": np.abs(down) / (length + SHORTEST_SACCADE),
        }

    def _or_alike(self, cue: Floats) -> Floats:
        """From afar, all that shares the target's telling hue may as well be the target."""
        return np.maximum(cue, self.appearance.like_hue * (1 - self.appearance.hue_share))

    def _at_first(self, to: Ints) -> Cues:
        """The first saccade is made before much is known of the picture."""
        return {
            "first off centre": np.square(self._off_centre).sum(axis=1)[to],
            "first surroundings": self._surroundings[to],
        }

    def _remembered(self, trails: Floats, to: Ints) -> Cues:
        x, y = (trails.T[..., None] / self._unit).astype(np.float32)
        return {name: np.nan_to_num(cue) for name, cue in self._memory(x, y, to).items()}

    def _memory(self, x: Floats, y: Floats, to: Ints) -> Cues:
        """`x` and `y` hold the current fixation and then earlier ones. Each cue is at most 1."""
        across, down = self._x[to] - x, self._y[to] - y
        squared = across**2 + down**2
        last_across, last_down = x[0] - x[1], y[0] - y[1]
        lengths = np.sqrt((squared[0] + 1e-4) * (last_across**2 + last_down**2 + 1e-4))
        nearest = np.sqrt(np.fmin.reduce(squared[1:]))
        return {
            "onward": (across[0] * last_across + down[0] * last_down) / lengths,
            **_revisits(nearest),
        }

    @cached_property
    def _on_target(self) -> Floats:
        return bell(self.appearance.off_target, _LANDING * max(self.appearance.target_side, 1.0))

    @cached_property
    def _surroundings(self) -> Floats:
        return self._or_alike(bell(self.appearance.off_target, _SURROUNDINGS * self._unit))

    @cached_property
    def _off_centre(self) -> Floats:
        return (self.spots.points / self.spots.grid.size - 0.5).astype(np.float32)


def trails_of(scanpath: Floats) -> Floats:
    """(k, RECENT, 2) each fixation and those before it, latest first; NaN before the start."""
    padded = np.concatenate([np.full((RECENT - 1, 2), np.nan), scanpath])
    return padded[np.arange(len(scanpath))[:, None] + np.arange(RECENT)[::-1]]


def _revisits(nearest: Floats) -> Cues:
    """By the distance to the nearest earlier fixation: people return to it, but shun its environs."""
    return {"return": bell(nearest, _RETURN), "searched": bell(nearest, _SEARCHED)}


def _is_first(trails: Floats) -> Bools:
    return np.isnan(trails[:, 1, :1])


def _capped(scores: Floats, chosen: Bools, most: float) -> Floats:
    """(k, m) log odds, lowered where the `chosen` spots together would get over the share `most`."""
    share = (softmax(scores) * chosen).sum(axis=1, keepdims=True).clip(most, 1 - 1e-6)
    return scores + chosen * (logit(np.float32(most)) - logit(share))
