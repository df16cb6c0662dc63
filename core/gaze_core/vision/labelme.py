"""Read objects' outlines from LabelMe: the desktop tool's JSON, or the web tool's XML."""

import base64
import io
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np
from PIL import Image

from ..arrays import Floats
from ..errors import BadInput
from ..files import read_text
from ..tables.header import label_key
from .json_input import LIMIT_MB, entries, entry, numbers, picture_size, read_json
from .regions import Regions, from_polygons
from .scanpaths import Size, scale_between

MOST_SHAPES = 1000
_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Labels:
    """The named outlines of one photograph, in its pixels."""

    file: str
    size: Size | None
    names: list[str]
    outlines: list[list[Floats]]  # the rings of each shape

    def regions(self, target: str, photograph: Size, size: Size) -> Regions:
        """At `size`. The shapes whose label matches `target`, in any case, are one target."""
        scale = scale_between(self.size or photograph, size, f"The outlines in {self.file}")
        wanted = label_key(target)
        matches = [
            name == wanted or fnmatchcase(name, wanted) for name in map(label_key, self.names)
        ]
        if not any(matches):
            known = ", ".join(list(dict.fromkeys(self.names))[:12])
            raise BadInput(f"{self.file} has no shape labelled '{target}': choose from {known}.")
        owners = np.where(matches, 0, np.cumsum(np.logical_not(matches)))
        names = [
            target,
            *(name for name, match in zip(self.names, matches, strict=True) if not match),
        ]
        shapes = [[ring * scale for ring in outline] for outline in self.outlines]
        return from_polygons(shapes, owners, names, 0, size)


def read_labels(path: Path) -> Labels:
    """Read a LabelMe file: XML if it is so named, and otherwise JSON."""
    document = _from_xml(path) if path.suffix.lower() == ".xml" else read_json(path)
    shapes = entries(document, "shapes", path.name)
    if len(shapes) > MOST_SHAPES:
        raise BadInput(
            f"{path.name} is over the limit of {MOST_SHAPES:,} shapes: leave the smallest out."
        )
    names, outlines = [], []
    for number, shape in enumerate(shapes, 1):
        where = f"{path.name}, shape {number},"
        name = " ".join(str(entry(shape, "label", where)).split())
        if outline := _outline(shape, where):
            names.append(name)
            outlines.append(outline)
    if not outlines:
        raise BadInput(f"{path.name} outlines nothing: draw polygons, rectangles or circles.")
    size = None
    if document.get("imageWidth") and document.get("imageHeight"):
        width, height = (
            float(numbers(document, key, path.name, ())) for key in ("imageWidth", "imageHeight")
        )
        size = picture_size(width, height, path.name)
    return Labels(path.name, size, names, outlines)


def _outline(shape: Any, where: str) -> list[Floats]:
    """A shape's rings. Points and lines enclose nothing."""
    kind, points = shape.get("shape_type") or "polygon", numbers(shape, "points", where, (-1, 2))
    if kind in ("point", "points", "line", "linestrip"):
        return []
    if kind == "mask" and shape.get("mask"):  # its points are the corners of its box
        return [polygon + np.floor(points.min(axis=0)) for polygon in _traced(shape["mask"], where)]
    if kind in ("rectangle", "mask") and len(points) == 2:
        return [points[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]]
    if kind == "circle" and len(points) == 2:
        return [points[0] + _CIRCLE * np.hypot(*(points[1] - points[0]))]
    if len(points) < 3:
        raise BadInput(
            f"{where} is a {str(kind)[:20]} of {len(points)} points: "
            "draw it as a polygon of three or more."
        )
    return [points]


def _traced(mask: str, where: str) -> list[Floats]:
    """The rings about the islands and holes of a base64 PNG, through the centres of pixels."""
    try:
        with Image.open(io.BytesIO(base64.b64decode(mask)), formats=["PNG"]) as image:
            inside = np.asarray(image.convert("L"))
    except (OSError, ValueError, TypeError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadInput(f"{where} has a mask that is no PNG: save it again in LabelMe.") from error
    rings, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [ring[:, 0] + 0.5 for ring in rings]


def _from_xml(path: Path) -> dict[str, Any]:
    """The web tool's annotation, in the desktop tool's terms."""
    text = read_text(path, LIMIT_MB / 10)
    if "<!ENTITY" in text:
        raise BadInput(
            f"{path.name} defines XML entities, which LabelMe does not: export it again."
        )
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise BadInput(f"{path.name} is not XML ({error}): export it again.") from error
    shapes = [
        {"label": item.findtext("name"), **_xml_shape(item)}
        for item in root.iterfind("object")
        if item.findtext("deleted", "").strip() != "1"
        if item.findall("polygon") or item.findall("segm/box")
    ]
    width, height = (root.findtext(f"imagesize/{side}", "").strip() for side in ("ncols", "nrows"))
    return {"shapes": shapes, "imageWidth": width, "imageHeight": height}


def _xml_shape(item: ElementTree.Element) -> dict[str, Any]:
    """The web tool keeps a mask's pixels on its server, so its box stands for it."""
    if (box := item.find("segm/box")) is not None:
        corners = [[box.findtext(axis + end) for axis in "xy"] for end in ("min", "max")]
        return {"shape_type": "mask", "points": corners}
    points = [[point.findtext("x"), point.findtext("y")] for point in item.iterfind("polygon/pt")]
    return {"points": points}
