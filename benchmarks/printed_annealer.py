"""The annealer of Alghofaili et al. as printed (section 6), with equation 4 corrected and the best state kept."""

import math
import random
import time
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist


@dataclass(frozen=True)
class Instance:
    points: np.ndarray  # (candidates, 2)
    gaze: list[float]
    target: float
    prior: int
    squared_diagonal: float

    def cost(self, chosen: list[int]) -> float:
        """Equation 1, with the paper's weights."""
        goal = abs(sum(self.gaze[slot] for slot in chosen) - self.target) / self.target
        prior = 1 - math.exp(-((len(chosen) - self.prior) ** 2) / 2)
        return goal + 0.1 * self.regularity(chosen) + 0.1 * prior

    def regularity(self, chosen: list[int]) -> float:
        """Equation 3."""
        if len(chosen) < 3:
            return 0.0
        points = self.points[sorted(chosen)]
        distances, tour = cdist(points, points), [points[:, 0].argmin()]
        for _ in chosen[1:]:
            distances[:, tour[-1]] = np.inf
            tour.append(distances[tour[-1]].argmin())
        edges = np.hypot(*(points[tour] - points[tour[1:] + tour[:1]]).T)
        return float(edges.var()) / self.squared_diagonal


def anneal(instance: Instance, seed: int) -> tuple[float, float, float]:
    """The best cost over the full schedule, the seconds until it was found, and the seconds for the whole run."""
    start, whim = time.process_time(), random.Random(seed)
    chosen = whim.sample(range(len(instance.points)), instance.prior)
    cost = best = instance.cost(chosen)
    temperature, found = 1.0, time.process_time()
    while temperature > 0.005:
        proposal, odds = _propose(chosen, len(instance.points), whim)
        proposed = instance.cost(proposal)
        if odds and math.log(1 - whim.random()) < math.log(odds) + (cost - proposed) / temperature:
            chosen, cost = proposal, proposed
            if cost < best:
                best, found = cost, time.process_time()
        temperature *= 0.998
    return best, found - start, time.process_time() - start


def _propose(chosen: list[int], sites: int, whim: random.Random) -> tuple[list[int], float]:
    """A move, and the factor before f(new) / f(old) in equations 6 to 8."""
    draw, count = whim.random(), len(chosen)
    if not 0 < count < sites:
        return ([whim.randrange(sites)] if not count else chosen[1:]), 1.0
    while (new := whim.randrange(sites)) in chosen:
        pass
    if draw < 0.4:
        return [*chosen, new], 0.2 / 0.4 * (sites - count) / (count + 1)
    rest = chosen.copy()
    rest.pop(whim.randrange(count))
    return (rest, 0.4 / 0.2 * count / (sites - count + 1)) if draw < 0.6 else ([*rest, new], 1.0)
