"""A framed picture as one mesh. Its origin is the middle of its face, which looks along -Y."""

import bpy

from gaze_core.arrays import Point
from gaze_core.brief.venues import Size
from gaze_core.level.faces import PANEL_DEPTH_M, TWO_SIDED_DEPTH_M

PICTURE, FRAME, MAT = range(3)  # material slots
RECESS_M = 0.008
# The gap that keeps a panel's back from showing on the far side of a wall with no thickness.
AIR_M = 0.003
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
# For each EXIF orientation, the stored corners that show at the four corners above. Blender does
# not apply it.
_TURNED = {2: "1032", 3: "2301", 4: "3210", 5: "2103", 6: "1230", 7: "0321", 8: "3012"}
STRETCH = 0.015  # a picture this near to an ad format's shape, as pixels leave it, fills it
_Ring = tuple[Size, float, int]  # an outline, its depth, and the material between it and the next


def opening(size: Size, border: float) -> Size:
    """The size inside a frame of this width."""
    return size[0] - 2 * border, size[1] - 2 * border


def panel_mesh(
    name: str,
    size: Size,
    border: float,
    aspect: float,
    orientation: int,
    scale: float,
    two_sided: bool = False,
) -> bpy.types.Mesh:
    """`size` includes the frame, if it has a `border`. A picture of another aspect lies on a mat.

    Face 0 is the picture, and the last is the back. A `two_sided` one is two fronts, back to back.
    """
    rings = _framed(size, border, aspect) if border else _edge_to_edge(size, aspect)
    depth = TWO_SIDED_DEPTH_M / 2 if two_sided else PANEL_DEPTH_M - AIR_M
    rings += [(size, 0.0, FRAME), (size, depth, FRAME)]
    back = (0.0, TWO_SIDED_DEPTH_M, 0.0) if two_sided else None
    return _mesh(name, rings, orientation, scale, back, closed=not two_sided)


def sheet_mesh(
    name: str, size: Size, aspect: float, orientation: int, scale: float, back: Point | None
) -> bpy.types.Mesh:
    """The picture alone, to lie on a prefab's face, and again with its middle at `back`."""
    rings = [*_edge_to_edge(size, aspect), (size, 0.0, FRAME)]
    return _mesh(name, rings, orientation, scale, back, closed=False)


def _mesh(
    name: str, rings: list[_Ring], orientation: int, scale: float, back: Point | None, closed: bool
) -> bpy.types.Mesh:
    points = [(x * w / 2, depth, z * h / 2) for (w, h), depth, _ in rings for x, z in _CORNERS]
    last = len(points) - 4
    sides = [
        (at, at + 4, at // 4 * 4 + (at + 1) % 4 + 4, at // 4 * 4 + (at + 1) % 4)
        for at in range(last)
    ]
    faces: list[tuple[int, ...]] = [(0, 1, 2, 3), *sides]
    slots = [PICTURE, *(rings[at // 4][2] for at in range(last))]
    if closed:
        faces.append((last + 3, last + 2, last + 1, last))
        slots.append(FRAME)
    if back:  # turned, not mirrored, so that it reads the right way round
        faces += [tuple(at + len(points) for at in face) for face in faces]
        points += [(back[0] - x, back[1] - y, back[2] + z) for x, y, z in points]
        slots *= 2
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x / scale, y / scale, z / scale) for x, y, z in points], [], faces)
    mesh.polygons.foreach_set("material_index", slots)
    _unwrap(mesh, slots, orientation)
    return mesh


def _framed(size: Size, border: float, aspect: float) -> list[_Ring]:
    window = opening(size, border)
    picture = _fitted(window, aspect)
    if max(window[0] - picture[0], window[1] - picture[1]) < 2 * border:
        window = picture  # a sliver of mat looks like a mistake; a slightly wider frame does not
    else:
        picture = _fitted(opening(window, 0.06 * min(window)), aspect)
    mat = [(picture, RECESS_M, MAT)] if picture != window else []
    return [*mat, (window, RECESS_M, FRAME), (opening(window, -0.35 * border), 0.0, FRAME)]


def _edge_to_edge(size: Size, aspect: float) -> list[_Ring]:
    fills = abs(aspect * size[1] / size[0] - 1) < STRETCH
    return [] if fills else [(_fitted(size, aspect), 0.0, MAT)]


def _fitted(room: Size, aspect: float) -> Size:
    width = min(room[0], room[1] * aspect)
    return width, width / aspect


def _unwrap(mesh: bpy.types.Mesh, slots: list[int], orientation: int) -> None:
    """Each face takes the whole of its material's square."""
    order = "".join(_TURNED.get(orientation if slot == PICTURE else 1, "0123") for slot in slots)
    mesh.uv_layers.new(name="UVMap").uv.foreach_set(
        "vector", [(v + 1) / 2 for at in order for v in _CORNERS[int(at)]]
    )
