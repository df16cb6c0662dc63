"""`foveate`: a picture as an eye sees it at one fixation, or at several in turn."""

import argparse
import re
from pathlib import Path

from gaze_core.brief.vision import SearchSettings
from gaze_core.brief.visitors import Camera
from gaze_core.errors import BadInput
from gaze_core.ledger import write_output

from ..exit_codes import DONE
from .options import number

MOST_FRAMES = 200
MOST_ANIMATED_MEGAPIXELS = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The picture, the fixations and the fovea's size."""
    parser.add_argument(
        "image", type=Path, metavar="IMAGE", help="a PNG, JPEG, TIFF, WebP or BMP file"
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a picture, or a .gif for several --at",
    )
    parser.add_argument(
        "--at",
        type=_pixel,
        action="append",
        metavar="X,Y",
        help="a fixation in pixels from the top left (default: the middle)",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--sigma",
        type=number,
        metavar="PIXELS",
        help="the fovea's size; the thesis uses 3, 10 and 25",
    )
    size.add_argument(
        "--fovea",
        type=number,
        default=SearchSettings.fovea,
        metavar="DEGREES",
        help="or in degrees (default: %(default)g)",
    )
    add_field_of_view(parser)


def add_field_of_view(parser: argparse.ArgumentParser) -> None:
    """Add `--fov`, which `search` takes too."""
    default = Camera.field_of_view
    parser.add_argument(
        "--fov",
        type=number,
        metavar="DEGREES",
        help=f"the picture's width as an angle (default: {default:g})",
    )


def run(args: argparse.Namespace) -> int:
    """Write one foveated picture, or an animation of several fixations."""
    from gaze_core.vision.foveation import Foveator
    from gaze_core.vision.picture_files import animated, encoded, read_picture

    image, suffix = read_picture(args.image), args.out.suffix.lower()
    fixations = args.at or [(image.shape[1] / 2, image.shape[0] / 2)]
    if args.out.exists() and args.out.samefile(args.image):
        raise BadInput(f"That would overwrite {args.image.name}: give another name after --out.")
    if len(fixations) > 1 and suffix != ".gif":
        raise BadInput("Several fixations make an animation: end the name after --out in .gif.")
    if len(fixations) > min(
        MOST_FRAMES, MOST_ANIMATED_MEGAPIXELS * 1e6 / (image.shape[0] * image.shape[1])
    ):
        limits = f"{MOST_FRAMES} frames and {MOST_ANIMATED_MEGAPIXELS} megapixels in all"
        raise BadInput(f"An animation is limited to {limits}: give fewer fixations.")
    if args.sigma is None:
        foveator = Foveator.for_camera(
            image, args.fovea, Camera.field_of_view if args.fov is None else args.fov
        )
    else:
        foveator = Foveator(image, args.sigma)
    frames = (foveator.at(x, y) for x, y in fixations)
    content = animated(frames) if suffix == ".gif" else encoded(next(frames), suffix)
    write_output(args.out, content, print)
    print(f"Wrote {args.out}, with sigma {foveator.sigma:.3g}.")
    return DONE


def _pixel(text: str) -> tuple[float, float]:
    parts = re.split(r"\s*[,;]\s*|\s+", text.strip("()[] "))
    if len(parts) != 2:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a fixation: give X,Y in pixels, such as 640,360."
        )
    return number(parts[0]), number(parts[1])
