"""Stairs, rails and benches. Flights run along X, between ends that are each an X and a height."""

from .kit import Material, Model, Span, around

RAIL_M = 1.05
RISER_M = 0.175


def steps(part: Model, foot: Span, head: Span, y: Span, body: Material, tread: Material) -> None:
    count = round((head[1] - foot[1]) / RISER_M)
    run, rise = (head[0] - foot[0]) / count, (head[1] - foot[1]) / count
    for step in range(count):
        x, z = foot[0] + run * step, foot[1] + rise * (step + 1)
        part.box((x, x + run), y, (z - rise - 0.12 * bool(step), z - 0.04), body)
        part.box((x - 0.08 * run, x + run), y, (z - 0.04, z), tread)


def ribbon(part: Model, foot: Span, head: Span, y: Span, heights: Span, material: Material) -> None:
    """A band that follows a flight, between two heights above it."""
    low, high = heights
    corners = ((foot, low), (head, low), (head, high), (foot, high))
    part.prism([(x, z + above) for (x, z), above in corners], y, material)


def flight_sides(
    part: Model,
    foot: Span,
    head: Span,
    y: Span,
    stringer: Material,
    glass: Material,
    rail: Material,
) -> None:
    for edge in y:
        ribbon(part, foot, head, around(edge, 0.14), (-0.4, 0.3), stringer)
        ribbon(part, foot, head, around(edge, 0.02), (0.3, RAIL_M), glass)
        ribbon(part, foot, head, around(edge, 0.08), (RAIL_M, RAIL_M + 0.06), rail)


def balustrade(part: Model, x: float, y: Span, z: float, glass: Material, rail: Material) -> None:
    part.box(around(x, 0.02), y, (z + 0.08, z + RAIL_M), glass)
    for heights in ((z, z + 0.08), (z + RAIL_M, z + RAIL_M + 0.06)):
        part.box(around(x, 0.08), y, heights, rail)


def bench(part: Model, x: float, y: float, z: float, seat: Material, legs: Material) -> None:
    part.box(around(x, 2.0), around(y, 0.6), (z + 0.33, z + 0.46), seat)
    for end in (-0.8, 0.8):
        part.box(around(x + end, 0.06), around(y, 0.52), (z, z + 0.33), legs)
