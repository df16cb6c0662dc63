"""Paths as (n, 3) arrays. A closed one runs anticlockwise, so that its left is its inside."""

import numpy as np
from numpy.typing import ArrayLike

UP = np.array([0.0, 0.0, 1.0])


def heading(vectors: np.ndarray) -> np.ndarray:
    """Level unit vectors in these directions."""
    level = vectors * (1, 1, 0)
    return level / np.linalg.norm(level, axis=-1, keepdims=True)


def left_of(ahead: np.ndarray) -> np.ndarray:
    """Level vectors, turned left by a right angle."""
    return ahead[..., [1, 0, 2]] * (-1, 1, 0)


def edges(outline: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The start and end of each side of a closed path."""
    return list(zip(outline, np.roll(outline, -1, axis=0), strict=True))


def offset(path: np.ndarray, left: ArrayLike, up: float = 0, closed: bool = True) -> np.ndarray:
    """The parallel path, with mitred corners. `left` is one distance, or one for each point."""
    before, after = _headings(path, closed)
    mitre = left_of(before + after) / (1 + np.sum(before * after, axis=1, keepdims=True))
    return path + mitre * np.reshape(left, (-1, 1)) + up * UP


def turns(outline: np.ndarray) -> np.ndarray:
    """How far a closed path turns left at each point, in radians."""
    before, after = _headings(outline, closed=True)
    return np.arctan2(np.sum(left_of(before) * after, axis=1), np.sum(before * after, axis=1))


def rounded(outline: np.ndarray, radius: ArrayLike, points: int) -> np.ndarray:
    """A closed path with each corner replaced by this many points of a circular arc."""
    before, after = _headings(outline, closed=True)
    half = np.abs(turns(outline))[:, None, None] / 2
    cut = np.reshape(radius, (-1, 1, 1)) * np.tan(half)
    # A quadratic Bezier curve is an exact arc when its corner weighs the cosine of half the turn.
    t = np.linspace(0, 1, points)[:, None]
    weight = (1 - t) ** 2 + 2 * t * (1 - t) * np.cos(half) + t**2
    arcs = cut * (t**2 * after[:, None] - (1 - t) ** 2 * before[:, None]) / weight
    return (outline[:, None] + arcs).reshape(-1, 3)


def distances(path: np.ndarray) -> np.ndarray:
    """How far along an open path each of its points lies."""
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))


def spaced(path: np.ndarray, step: float, closed: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The middles of equal stretches of about `step` metres, and the path's heading at each."""
    path = np.vstack([path, path[:1]]) if closed else path
    along = distances(path)
    count = max(1, round(along[-1] / step))
    middles = (np.arange(count) + 0.5) * along[-1] / count
    points = np.column_stack([np.interp(middles, along, axis) for axis in path.T])
    return points, heading(np.diff(path, axis=0)[np.searchsorted(along, middles) - 1])


def depth_inside(outline: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How far each point lies inside a convex outline. Outside, it is negative."""
    inward = left_of(_headings(outline, closed=True)[1])
    return np.min(points @ inward.T - np.sum(outline * inward, axis=1), axis=1)


def rectangle(half_x: float, half_y: float) -> np.ndarray:
    """A closed path about the origin, from its south-east corner."""
    return np.array([(1.0, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)]) * (half_x, half_y, 0)


def circle(radius: float, points: int = 32) -> np.ndarray:
    """A closed path about the origin, from the X axis."""
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(points)])


def _headings(path: np.ndarray, closed: bool) -> tuple[np.ndarray, np.ndarray]:
    """The directions in which the path reaches and leaves each point."""
    if closed:
        after = heading(np.diff(path, axis=0, append=path[:1]))
        return np.vstack([after[-1:], after[:-1]]), after
    steps = heading(np.diff(path, axis=0))
    return np.vstack([steps[:1], steps]), np.vstack([steps, steps[-1:]])
