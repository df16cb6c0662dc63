"""Pictures of searches: objects, a scanpath, a heat map and foveated views."""

import cv2
import numpy as np

from ..arrays import Floats
from ..drawing import canvas
from ..drawing.colours import heat
from .foveation import Foveator
from .picture_files import resized
from .pyramid import Pixels
from .regions import NOTHING, Regions, outline_pixels

MOST_FRAMES = 16
MOST_DRAWN = 30  # the last fixations; more would hide the picture
_TARGET = (255, 214, 10)
_BLUE_TO_RED = np.array([(30, 90, 255), (170, 60, 210), (240, 30, 30)])


def objects_picture(picture: Pixels, regions: Regions) -> Pixels:
    """The picture with each object tinted and outlined, and the target marked."""
    labels = regions.labels()
    tints = np.random.default_rng(0).uniform(40, 255, (len(regions), 3))
    image = np.where(
        labels[..., None] == NOTHING, picture, 0.6 * picture + 0.4 * tints[labels]
    ).astype(np.uint8)
    image[outline_pixels(labels)] = canvas.INK
    return _with_target(image, labels == regions.target)


def scanpath_picture(picture: Pixels, regions: Regions, points: Floats) -> Pixels:
    """Time runs from blue to red, as in the thesis's figures 10 to 12."""
    image = _with_target(picture.copy(), regions.labels() == regions.target)
    skipped, points = len(points[:-MOST_DRAWN]), points[-MOST_DRAWN:]
    times = np.linspace(0, 2, len(points))
    colours = np.column_stack([np.interp(times, (0, 1, 2), channel) for channel in _BLUE_TO_RED.T])
    canvas.lines(image, points[None], canvas.PAPER, 4)
    for index in range(1, len(points)):
        canvas.lines(image, points[None, index - 1 : index + 1], colours[index], 2)
    for index, (point, colour) in enumerate(zip(points, colours, strict=True)):
        if index == len(points) - 1:  # a ring, since a disc could cover a small target
            with_ring(image, point)
            point = point + np.array([0, 30 if point[1] < len(image) / 2 else -30])
        canvas.disc(image, point, 12, canvas.PAPER)
        canvas.disc(image, point, 10.5, colour)
        canvas.text(image, str(skipped + index + 1), point, 13, canvas.PAPER, 0.5)
    return image


def heat_picture(picture: Pixels, regions: Regions, fixations: Floats) -> Pixels:
    """Where searches look before they find the target."""
    width, height = regions.size
    columns, rows = fixations.clip(0, (width - 1, height - 1)).astype(int).T
    counts = np.bincount(rows * width + columns, minlength=width * height).reshape(height, width)
    density = cv2.GaussianBlur(counts.astype(np.float32), (0, 0), 14)
    level = density / max(density.max(), 1e-9)
    grey, cover = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None], 0.3 + 0.4 * level[..., None]
    image = (grey * (1 - cover) + 255 * heat(level) * cover).astype(np.uint8)
    _heat_legend(image)
    return _with_target(image, regions.labels() == regions.target)


def foveated_frames(picture: Pixels, sigma: float, points: Floats) -> list[Pixels]:
    """What is seen at a search's last fixations, at two thirds of the size, each with a ring."""
    foveator, frames = Foveator(picture, sigma), []
    for point in points[-MOST_FRAMES:]:
        frame = with_ring(foveator.at(*point), point)
        frames.append(
            resized(frame, (max(frame.shape[1] * 2 // 3, 1), max(frame.shape[0] * 2 // 3, 1)))
        )
    return frames


def with_ring(image: Pixels, point: Floats) -> Pixels:
    """Marks a fixation, in place."""
    return cv2.circle(
        image, np.rint(point).astype(int).tolist(), 18, _BLUE_TO_RED[-1].tolist(), 2, cv2.LINE_AA
    )


def captioned(image: Pixels, words: str) -> Pixels:
    """A picture gets passed around without its report, so it carries its own caveat.

    The size stays the same.
    """
    image = image.copy()
    image[-24:, : canvas.lettering(words, 14).shape[1] + 16] = canvas.INK
    canvas.text(image, words, (8, len(image) - 12), 14, canvas.PAPER)
    return image


def _with_target(image: Pixels, mask: np.ndarray) -> Pixels:
    around = cv2.dilate(mask.view(np.uint8), np.ones((9, 9), np.uint8))
    outlines, _ = cv2.findContours(around, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.polylines(image, outlines, True, canvas.INK, 4, cv2.LINE_AA)
    cv2.polylines(image, outlines, True, _TARGET, 2, cv2.LINE_AA)
    return image


def _heat_legend(image: Pixels) -> None:
    corner = image[-24:, -290:]
    corner[:] = canvas.INK
    bar = corner[7:17, 110:240]
    bar[:] = 255 * heat(np.linspace(0, 1, bar.shape[1]))
    canvas.text(corner, "Fixations: few", (102, 12), 14, canvas.PAPER, 1.0)
    canvas.text(corner, "many", (248, 12), 14, canvas.PAPER)
