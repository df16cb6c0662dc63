"""Read alpha textures: what they make clear is glass, and what is mere light or dirt is left out.

Later stages know a surface by its triangles, so a wall with clear windows is cut along them.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints, distinct_rows, length, ragged, rightward, unit
from ..progress import Progress, Work
from .appearance import Paint
from .faces import face_targets
from .level import Level
from .rays import Rays

STAGE = "Reading the textures"
CELL_M = 0.15  # alpha is averaged over this: wider than a fence's mesh, and narrower than a window
CLEAR_BELOW = 0.75  # mean alpha; a lattice that is a quarter holes is no wall
MOST_SAMPLES = 60_000  # in one pass, about 0.1 s; past this they lie farther apart
FEWEST_SAMPLES = 4  # on a large triangle
WHOLE_M, WITHOUT_HOLES = 1e4, 0.999  # a blur that spans any triangle, and its mean alpha
MOST_PIECES = 100_000  # some hundreds of windows; past this, a piece with any hole is glass
LYING = (
    0.9  # the vertical part of a unit normal; floors and roofs stay solid, as clear ones are water
)
PLUMB = 0.1
CUT_FROM_M2 = 0.25  # a smaller triangle is no part of a wall with windows
CARD_SAMPLES = 64
UNSEEN, SOLID = 0.05, 0.9  # alpha between these is soft
FADED_SHARE = 0.1  # of a card that fades to nothing at its rim, as no pane does
DECAL_M = 0.05  # the farthest that a decal floats before its surface
WIDEST_PANE_M, FRAME_GAP_M = 50.0, 0.1
NAMED_MATERIALS = 3
PANES = "glass|glazing|window|pane"
DOUBTFUL_SHARE, GLOSS_SHARE = 0.25, 0.5  # of the upright area; a building's windows are less
TEXEL_STRIDE = 7


def with_clear_surfaces(level: Level) -> Work[Level]:
    """The level as a player sees it. Only images whose alpha a material uses are decoded."""
    yield Progress(STAGE)
    count, appearance = len(level.triangles), level.appearance
    masked = appearance.where(lambda paint: paint.has_holes, count)
    unread = appearance.where(lambda paint: paint.mask_is_unreadable, count)
    if unread.any():
        level = replace(level, warnings=(*level.warnings, _unread(level, unread)))
    level, masked = _without_gloss(level, masked)
    effects = _effects(level, masked)
    if effects.any() and not effects.all():
        level, masked = _with_triangles(level, np.flatnonzero(~effects)), masked[~effects]
    rows = np.flatnonzero(masked & ~level.glass)
    rows = rows[_Shapes.of(level, rows).tilt < LYING]
    return (yield from _glazed(level, rows)) if len(rows) else level


@dataclass(frozen=True, eq=False)
class _Shapes:
    """Some of a level's triangles."""

    corners: Floats
    normal: Floats
    area: Floats
    card: Ints  # one number for all those of one object and material

    @classmethod
    def of(cls, level: Level, rows: Ints) -> "_Shapes":
        corners = level.vertices[level.triangles[rows]]
        twice = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        card = distinct_rows(np.column_stack([level.part[rows], level.material[rows]]))[1]
        return cls(corners, unit(twice), length(twice) / 2, card)

    @property
    def tilt(self) -> Floats:
        return np.abs(self.normal[:, 2])

    def points(self, which: Ints, rank: Ints) -> Floats:
        """A point on each of these triangles. Those of rising rank spread evenly over it."""
        spread = (face_targets(rank.max(initial=0) + 1)[rank] + 5 / 6) % 1  # from the centroid
        spread = np.where(spread.sum(axis=1, keepdims=True) > 1, 1 - spread, spread)
        first, second, third = self.corners[which].swapaxes(0, 1)
        return first + spread[:, :1] * (second - first) + spread[:, 1:] * (third - first)


def _without_gloss(level: Level, masked: Bools) -> tuple[Level, Bools]:
    """Engines keep gloss in a colour texture's alpha, and FBX's importer takes it for opacity.

    No level is mostly panes that nobody has named, so then they are walls.
    """
    soft = masked & level.appearance.where(_may_be_gloss, len(masked))
    if soft.any():
        soft &= ~level.glass & ~level.named(PANES)
    if not soft.any():
        return level, masked
    shapes = _Shapes.of(level, np.arange(0, len(soft), step := len(soft) // MOST_SAMPLES + 1))
    walls = np.nan_to_num(shapes.area * (shapes.tilt < PLUMB))
    part, whole = walls[soft[::step]].sum(), walls.sum()
    if part <= DOUBTFUL_SHARE * whole:
        return level, masked
    is_gloss = part > GLOSS_SHARE * whole
    warning = (
        f"{part / whole:.0%} of the walls are half clear by the alpha of {_listed(level, soft)}"
    ) + (
        ", which is taken for gloss: give objects that are clear the role glass."
        if is_gloss
        else ", and count as glass: if that alpha is gloss, unlink it from the material's Alpha."
    )
    return replace(level, warnings=(*level.warnings, warning)), masked & ~(soft & is_gloss)


def _may_be_gloss(paint: Paint) -> bool:
    texels = paint.opacity.alphas
    if texels is None or not paint.cut_out or paint.unlit or paint.glow or paint.alpha < SOLID:
        return False
    alpha = texels[::TEXEL_STRIDE, ::TEXEL_STRIDE] / 255
    return bool(((alpha > UNSEEN) & (alpha < SOLID)).mean() > 0.5)


def _effects(level: Level, masked: Bools) -> Bools:
    """(t,) light shafts, glows and stains.

    They add light, or their alpha is soft and they show two signs that no pane shows together:
    they glow, slant or fade; or they fade, and lie on a wall or have no frame.
    """
    count, appearance = len(level.triangles), level.appearance
    effects = appearance.where(lambda paint: paint.additive, count)
    glows = appearance.where(lambda paint: paint.unlit or paint.glow is not None, count)
    glows &= glows.mean() < 0.5  # where light is baked in, everything glows
    rows = np.flatnonzero((masked | (glows & level.glass)) & ~effects)
    if not len(rows):
        return effects
    shapes = _Shapes.of(level, rows)
    which = _by_area(shapes)
    points, normal = shapes.points(which, np.arange(len(which))), shapes.normal[which]
    alpha, tilt = level.alpha_at(rows[which], points, blur=0), shapes.tilt[which]

    def share(flags: Bools) -> Floats:
        return flags.reshape(shapes.card.max() + 1, -1).mean(axis=1)

    soft = share((alpha > UNSEEN) & (alpha < SOLID)) > share(alpha >= SOLID)
    # Blurred, since the holes of a fence are no fading.
    fades = share(level.alpha_at(rows[which], points, CELL_M) <= UNSEEN) > FADED_SHARE
    slanted = share((tilt > PLUMB) & (tilt < LYING)) > 0.5
    is_effect = soft & (np.sum([fades, slanted, share(glows[rows[which]]) > 0.5], axis=0) >= 2)
    if (hazy := soft & fades & ~is_effect).any():
        opaque, cards = Rays.of_sets(level, [~masked & ~level.glass, masked])
        backed = _lies_on(opaque, points, normal)
        adrift = (tilt < LYING) & ~_is_framed(opaque, cards, points, normal)
        is_effect |= hazy & (share(backed | adrift) > 0.5)
    effects[rows] = is_effect[shapes.card]
    return effects


def _lies_on(surfaces: Rays, points: Floats, normal: Floats) -> Bools:
    return surfaces.blocked(points - DECAL_M * normal, 2 * DECAL_M * normal)


def _is_framed(opaque: Rays, cards: Rays, points: Floats, normal: Floats) -> Bools:
    """Whether the card runs on from each point to something solid, both left and right."""
    ways = rightward(normal) * np.array([[[-1.0]], [[1.0]]])
    to_frame = opaque.first(points, ways, WIDEST_PANE_M).distance.clip(max=WIDEST_PANE_M)
    before = points + ways * (to_frame - FRAME_GAP_M).clip(0)[..., None]
    return _lies_on(cards, before, normal).all(axis=0)


def _by_area(shapes: _Shapes) -> Ints:
    """As many triangles from each card in turn, each as often as its area deserves."""
    order, areas = np.argsort(shapes.card, kind="stable"), np.bincount(shapes.card, shapes.area)
    each = int(np.clip(MOST_SAMPLES // len(areas), 4, CARD_SAMPLES))
    places = np.cumsum(areas)[:, None] - areas[:, None] * (np.arange(each) + 0.5) / each
    return order[np.searchsorted(np.cumsum(shapes.area[order]), places.ravel())]


def _glazed(level: Level, rows: Ints) -> Work[Level]:
    """Make glass of those of `rows` that are clear, after halving those that are partly so."""
    shapes = _Shapes.of(level, rows)
    clear = _clear_shares(level, rows, shapes)
    areas = np.bincount(shapes.card, shapes.area)
    # Foliage is not worth cutting: only what is mostly opaque has wall between its holes.
    wall = np.bincount(shapes.card, shapes.area * clear) < areas / 2
    may_hang = (shapes.tilt < PLUMB) & (shapes.area > CUT_FROM_M2)
    may_cut = may_hang & wall[shapes.card]
    most = len(level.triangles) + MOST_PIECES
    while True:
        cut = may_cut & (clear > 0) & (clear < 1) & (shapes.area > CELL_M**2 / 2)
        cut &= len(level.triangles) + cut.sum() <= most
        glass = level.glass.copy()
        # No panel may hang over a hole. Other triangles go by their greater part.
        glass[rows[~cut]] = (clear > np.where(may_hang, 0, 0.5))[~cut]
        level = replace(level, glass=glass)
        if not cut.any():
            return level
        yield Progress(STAGE, 1 - (most - len(level.triangles)) / MOST_PIECES)
        level, rows = _halved(level, rows[cut])
        shapes, may_hang = _Shapes.of(level, rows), np.ones(len(rows), bool)
        may_cut = may_hang
        clear = _clear_shares(level, rows, shapes)


def _clear_shares(level: Level, rows: Ints, shapes: _Shapes) -> Floats:
    """The share of each triangle that is clear. In dense foliage, one stands for its neighbours."""
    every = len(rows) // MOST_SAMPLES + 1
    large = shapes.area > CUT_FROM_M2
    asked = (np.arange(len(rows)) % every == 0) | large
    # Most walls of an atlas have no hole anywhere in their share of it, which one look tells.
    holed = asked.copy()
    middles = shapes.corners[large].mean(axis=1)
    holed[large] = level.alpha_at(rows[large], middles, WHOLE_M) < WITHOUT_HOLES
    cell_m2 = max(CELL_M**2, shapes.area[holed].sum() / MOST_SAMPLES)
    counts = np.maximum(np.ceil(shapes.area / cell_m2), FEWEST_SAMPLES * large)
    which, rank = ragged(np.where(holed, counts, asked).astype(int))
    clear = level.alpha_at(rows[which], shapes.points(which, rank), CELL_M) < CLEAR_BELOW
    own = np.cumsum(asked) - 1
    return (np.bincount(own[which], clear) / np.bincount(own[which]))[own]


def _halved(level: Level, rows: Ints) -> tuple[Level, Ints]:
    """The level with these triangles cut across their longest edges, and the halves."""
    triangles, count = level.triangles[rows], len(level.triangles)
    edges = length(level.vertices[triangles] - level.vertices[np.roll(triangles, -1, axis=1)])
    turned = (edges.argmax(axis=1)[:, None] + np.arange(3)) % 3
    start, end, apex = np.take_along_axis(triangles, turned, axis=1).T
    middle = len(level.vertices) + np.arange(len(rows))
    vertices = np.vstack([level.vertices, (level.vertices[start] + level.vertices[end]) / 2])
    if level.uncut is None:
        level = replace(level, uncut=level.triangles)
    level = _with_triangles(replace(level, vertices=vertices), np.append(np.arange(count), rows))
    level.triangles[rows] = np.column_stack([start, middle, apex])
    level.triangles[count:] = np.column_stack([middle, end, apex])
    return level, np.append(rows, count + np.arange(len(rows)))


def _with_triangles(level: Level, rows: Ints) -> Level:
    kept = level.appearance.kept
    return replace(
        level,
        triangles=level.triangles[rows],
        part=level.part[rows],
        material=level.material[rows],
        glass=level.glass[rows],
        uncut=None if level.uncut is None else level.uncut[rows],
        appearance=replace(level.appearance, kept=rows if kept is None else kept[rows]),
    )


def _listed(level: Level, which: Bools) -> str:
    names = [level.material_names[number] for number in np.unique(level.material[which])]
    return ", ".join(names[:NAMED_MATERIALS]) + (" and more" * (len(names) > NAMED_MATERIALS))


def _unread(level: Level, unread: Bools) -> str:
    return (
        f"The alpha texture of {_listed(level, unread)} cannot be read, so it counts as solid: "
        "restore the image as PNG or WebP, or give clear objects the role glass."
    )
