"""What a level's signs do for first-time visitors. Placing and scoring share these figures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, Point, length
from ..level.faces import Faces
from ..level.graphs import point_tree
from ..level.level import HungPanel
from ..level.survey import Survey
from ..mounts.sites import faces_at, floor_before
from ..signage import (
    Arrival,
    DecisionPoint,
    Distraction,
    SignScore,
    Way,
    Wayfinding,
    letter_height,
)
from .chances import Chances
from .decisions import MOST_OPTIONS, WRONG, Decisions
from .reading import Approaches, readings_of

BASIS = (
    "Simulated first-time visitors. Wayfinding has had no test on people: one figure is set to "
    "theirs, that 38% read a small exit sign straight ahead (Galea). Use it to compare layouts."
)
LEAST_SHOWN = 0.001  # of visitors: a smaller cost, or a way that fewer walk, is not listed
SAME_PICTURE_M = 0.3
SHOWN_FROM_M = 8.0  # a preview is taken from the pose of an approach that is about this far off


class Signage:
    """Signs among the ads that compete with them. `hung` holds both; the level adds its own."""

    def __init__(self, approaches: Approaches, hung: Sequence[HungPanel]) -> None:
        self.approaches, self._decisions = approaches, approaches.decisions
        survey = self._decisions.lookout.survey
        ours = {panel.name for panel in hung}
        own = [sign for sign in survey.level.signs if sign.name not in ours]
        self._panels = [panel for panel in hung if panel.state != "forbidden"]
        self.signs = [panel for panel in self._panels if panel.lines] + own
        self.panels, self._faces = _faces_of(survey, self._panels), _faces_of(survey, self.signs)
        self._rivals, self._rival_of, faces = _rivals(
            survey, self._panels, self.panels, self._faces
        )
        # Signs that are not marked compete too, but nobody would take them down for it.
        level = survey.level
        signposts = {level.part_names[part] for part in np.unique(level.part[level.named("sign")])}
        self._ads = [name for name in self._rivals if name not in signposts]
        self._rivalry = approaches.rivalry(faces)
        lines = [sign.lines for sign in self.signs]
        self._readings = readings_of(approaches, self._faces, lines, self.panels)
        self.chances = Chances(self._decisions)

    @property
    def rivalry(self) -> Floats:
        """The pull of all ads and paintings at each pose."""
        return self._rivalry @ np.ones(self._rivalry.shape[1])

    def advice(self, without: Sequence[str] = (), readiness: float = 1.0) -> Floats:
        """(decisions, options) as if the signs and ads of these names were not there."""
        gone, silent, rivals = (
            np.isin(np.array(names, object), list(without))
            for names in (_names(self._panels), _names(self.signs), self._rivals)
        )
        rivalry = self._rivalry @ (1.0 - rivals[self._rival_of])
        read = self._readings.read(rivalry, gone, readiness) * ~silent[self._readings.sign]
        return self._readings.summed(self._readings.advice(read))

    def direct(self, without: Sequence[str] = (), readiness: float = 1.0) -> Floats:
        """For each destination, the share who arrive without a wrong turn."""
        return self.chances.flow(self.chances.choices(self.advice(without, readiness))).direct

    def viewpoints(self) -> dict[str, Floats]:
        """By name, an eye on the approach from which each sign that is read shows well."""
        seen, eyes = self._readings.glimpses, {}
        sign, eye = self._readings.sign[seen.pair], self.approaches.eye[seen.pose]
        away = length(eye - self._faces.center[sign]) / self._decisions.lookout.scale
        merit = (
            seen.pull * np.minimum(away / SHOWN_FROM_M, 1) ** 4 * (seen.hidden_by < 0).all(axis=1)
        )
        for row in np.argsort(merit, kind="stable"):
            eyes[self.signs[sign[row]].name] = eye[row]
        return eyes

    def figures(self) -> Wayfinding:
        """With the signs and without."""
        decisions, chances, bare = self._decisions, self.chances, _names(self.signs)
        direct, unsigned = self.direct(), self.direct(bare)
        choices = np.stack([chances.choices(self.advice(without)) for without in ((), bare)])
        walks = (chances.walked(each) for each in choices)
        passing, walked = (np.stack(each) / len(direct) for each in zip(*walks, strict=True))
        read = self._readings.read(self.rivalry)
        spread = [self.direct(readiness=each).mean() for each in (0.5, 1.0, 2.0)]
        detours = (walked * _wrong_metres(decisions)).sum(axis=(1, 2)).tolist()
        arrivals = (
            Arrival(errand.name, *self._located(_middle(decisions, errand.nodes)), *shares)
            for errand, *shares in zip(
                decisions.errands, direct.tolist(), unsigned.tolist(), strict=True
            )
        )
        return Wayfinding(
            float(direct.mean()),
            float(unsigned.mean()),
            (float(min(spread)), float(max(spread))),
            float(self.direct(self._ads).mean()),
            detour_m=detours[0],
            detour_unsigned_m=detours[1],
            destinations=tuple(arrivals),
            decisions=self._points(choices, passing, walked, read),
            signs=tuple(self._scores(read, passing[0], direct.mean())),
            distractions=self._distractions(direct.mean()),
            routes=_right_ways(decisions, walked),
            basis=BASIS,
        )

    def _located(self, node: int) -> tuple[Point, int]:
        network = self._decisions.lookout.survey.network
        return tuple(network.points[node].round(3).tolist()), int(network.storey[node])

    def _points(
        self, choices: Floats, passing: Floats, walked: Floats, read: Floats
    ) -> tuple[DecisionPoint, ...]:
        decisions, readings = self._decisions, self._readings
        points: list[DecisionPoint] = []
        right = (choices * self.chances.is_right).sum(axis=2)
        for place in _in_order_met(decisions):
            own = np.flatnonzero(decisions.place == place)
            wrong = [
                (option.nodes, walked[:, row, column])
                for row in own
                for column, option in enumerate(decisions.each[row].options)
                if option.leads_to == WRONG
            ]
            if not (turns := _ways(decisions, wrong)):
                continue
            weight = passing[:, own] + 1e-12
            signs = np.unique(readings.sign[np.isin(readings.decision, own) & (read > LEAST_SHOWN)])
            with_signs, unsigned = np.average(right[:, own], axis=1, weights=weight).tolist()
            point = DecisionPoint(
                len(points) + 1,
                *self._located(decisions.node[own[weight[1].argmax()]]),
                float(min(weight[0].sum(), 1.0)),
                with_signs,
                unsigned,
                turns,
                tuple(self.signs[sign].name for sign in signs),
            )
            points.append(point)
        return tuple(points)

    def _scores(self, read: Floats, passing: Floats, direct: float) -> list[SignScore]:
        readings, scores = self._readings, []
        storey = self._decisions.lookout.survey.network.storey[self._faces.node]
        for row, sign in enumerate(self.signs):
            own = (readings.sign == row) & (read > LEAST_SHOWN)
            weight = passing[readings.decision[own]] + 1e-12
            score = SignScore(
                *(sign.name, sign.center, sign.normal, int(storey[row]), sign.lines),
                letter_m=letter_height(sign.width, sign.height, [line.to for line in sign.lines]),
                read=float(np.average(read[own], weights=weight)) if own.any() else 0.0,
                worth=float(direct - self.direct([sign.name]).mean()),
            )
            scores.append(score)
        return scores

    def _distractions(self, direct: float) -> tuple[Distraction, ...]:
        seen = self._readings.glimpses
        pulling = self._rival_of[self._rivalry[np.unique(seen.pose)].nonzero()[1]]
        hiding = (self._panels[row] for row in np.unique(seen.hidden_by[seen.hidden_by >= 0]))
        names = {self._rivals[row] for row in np.unique(pulling)}.intersection(self._ads)
        names |= {panel.name for panel in hiding if not panel.lines}
        costs = (Distraction(name, float(self.direct([name]).mean() - direct)) for name in names)
        costly = (each for each in costs if each.cost >= LEAST_SHOWN)
        return tuple(sorted(costly, key=lambda each: (-each.cost, each.id)))


def _names(panels: Sequence[HungPanel]) -> list[str]:
    return [panel.name for panel in panels]


def _faces_of(survey: Survey, panels: Sequence[HungPanel]) -> Faces:
    """Each faces as it is built: a sign that is turned to the wall cannot be read."""
    center, normal = (
        np.array([getattr(panel, name) for panel in panels], float).reshape(-1, 3)
        for name in ("center", "normal")
    )
    size = np.array([(panel.width, panel.height) for panel in panels], float).reshape(-1, 2)
    return Faces(center, normal, size, *floor_before(survey, center, normal))


def _rivals(
    survey: Survey, panels: Sequence[HungPanel], faces: Faces, signs: Faces
) -> tuple[list[str], Ints, Faces]:
    """The names of ads and of the level's pictures; the number of each face's name; the faces."""
    pictures = survey.pictures
    if len(known := np.vstack([signs.center, faces.center])):
        pictures = pictures.take(point_tree(known).query(pictures.center)[0] > SAME_PICTURE_M)
    ads: Bools = np.array([not panel.lines for panel in panels], bool)
    backs = ads & np.array([panel.two_sided for panel in panels], bool)
    names = [panels[row].name for each in (ads, backs) for row in np.flatnonzero(each)]
    names += [survey.level.part_names[part] for part in pictures.part]
    distinct, number = np.unique(np.array(names, object), return_inverse=True)
    own = faces_at(pictures.center, pictures.normal, pictures.size)
    return distinct.tolist(), number, Faces.join([faces.take(ads), faces.take(backs).backs, own])


def _middle(decisions: Decisions, nodes: Ints) -> int:
    points = decisions.lookout.points[nodes]
    return int(nodes[length(points - points.mean(axis=0)).round(3).argmin()])


def _wrong_metres(decisions: Decisions) -> Floats:
    """(decisions, options) there and back."""
    metres = np.zeros((len(decisions), MOST_OPTIONS))
    for row, decision in enumerate(decisions.each):
        for column, option in enumerate(decision.options):
            if option.leads_to == WRONG:
                metres[row, column] = 2 * decisions.lookout.metres(option.nodes)[-1]
    return metres


def _in_order_met(decisions: Decisions) -> list[int]:
    """The decision points, along one route after another."""
    met: dict[int, None] = {}
    waiting = [start.leads_to for start in reversed(decisions.starts)]
    while waiting:
        if (number := waiting.pop()) >= 0 and number not in met:
            met[number] = None
            waiting += [option.leads_to for option in reversed(decisions.each[number].options)]
    return list(dict.fromkeys(decisions.place[list(met)].tolist()))


def _right_ways(decisions: Decisions, walked: Floats) -> tuple[Way, ...]:
    errands = len(decisions.errands)
    legs = [(start.nodes, np.full(2, start.share / errands)) for start in decisions.starts]
    legs += [
        (option.nodes, walked[:, row, column])
        for row, decision in enumerate(decisions.each)
        for column, option in enumerate(decision.options)
        if option.leads_to != WRONG
    ]
    return _ways(decisions, legs)


def _ways(decisions: Decisions, legs: Sequence[tuple[list[int], Floats]]) -> tuple[Way, ...]:
    """Legs with the same ends are one way. Each has its shares with signs and without."""
    ways: dict[tuple[int, int], Way] = {}
    for nodes, shares in legs:
        path = tuple(map(tuple, decisions.lookout.points[nodes].round(2).tolist()))
        way = ways.get((nodes[0], nodes[-1]), Way(tuple(dict.fromkeys(path)), 0.0, 0.0))
        signed, unsigned = np.add(shares, (way.share, way.share_unsigned)).tolist()
        ways[nodes[0], nodes[-1]] = replace(way, share=signed, share_unsigned=unsigned)
    walked = (way for way in ways.values() if max(way.share, way.share_unsigned) >= LEAST_SHOWN)
    return tuple(way for way in walked if len(way.path) > 1)
