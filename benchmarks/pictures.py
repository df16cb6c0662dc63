"""Remake the manual's renders, plans and report: `python -m benchmarks.pictures WORK [NAME ...]`.

The folder WORK keeps the runs, so that a picture can be framed again without placing again.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import bpy
from mathutils import Matrix, Vector
from PIL import Image

from gaze_core.brief.brief import Output
from gaze_core.progress import finish
from gaze_placement_addon.samples import SAMPLES
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.objects import AD_GLOW
from gaze_placement_addon.scene.render.studio import studio

Point = tuple[float, float, float]

TOP = Path(__file__).resolve().parents[1]
# The walk-throughs' commands, by what they write. A word that is a key here is made first.
RUNS = {f"{name}.blend": f"sample {name} {name}.blend" for name in SAMPLES} | {
    "works": "sample works works",
    "exhibition": "place museum.blend --works works/works.csv --out exhibition",
    "ads": "place town.blend --venue street --count 12 --out ads",
    "track": "place circuit.blend --venue road --count 12 --out track",
    "signs": "signs station.blend --venue transit --to Exit* --to Platform* --out signs",
    "results": "batch station.blend circuit.blend --brief studio.toml --out results",
    "search": "search station.blend --target Sign?Exit --camera Camera --out search",
}


def made(work: Path, name: str) -> Path:
    """This file, after any commands that it needs."""
    run = name.partition("/")[0]
    if not (work / run).exists():
        words = RUNS[run].split()
        for word in words[1:-1]:
            if word.partition("/")[0] in RUNS.keys() - {run}:
                made(work, word)
        command = [sys.executable, "-m", "gaze_placement_addon.cli", *words]
        subprocess.run(command, cwd=work, check=True)
    return work / name


def written(name: str, work: Path, width: int = 960) -> Image.Image:
    """A picture that a command writes."""
    picture = Image.open(made(work, name)).convert("RGB")
    picture.thumbnail((width, picture.height), Image.Resampling.LANCZOS)
    return picture


def rendered(
    name: str, work: Path, view: tuple[Point, Point, float] | None = None, width: int = 960
) -> Image.Image:
    """As previews are. `view` is eye, target and lens in mm; by default the sample's camera."""
    open_level(made(work, name))
    own = bpy.context.scene.camera
    pose, lens = own.matrix_basis.copy(), own.data.lens
    if view:
        eye, target, lens = Vector(view[0]), Vector(view[1]), view[2]
        pose = Matrix.LocRotScale(eye, (target - eye).to_track_quat("-Z", "Y"), None)
    output = Output(width=width, height=width * 9 // 16, samples=8)
    least_light = 0 if name.startswith("exhibition") else AD_GLOW
    with studio(bpy.context, output, scale=1) as photographer:
        photographer.camera.matrix_world, photographer.camera.data.lens = pose, lens
        return Image.fromarray(finish(photographer.picture(least_light)))


def two_ads(work: Path) -> Image.Image:
    """A street poster, and beyond it the nearest billboard that faces it."""
    ads = json.loads(made(work, "ads/report.json").read_text("utf-8"))["panels"]
    posters = [ad for ad in ads if ad["mount"] == "standing" and ad["width"] < ad["height"]]
    pairs = [
        (Vector(poster["center"]), Vector(board["center"]))
        for poster, board in product(posters, ads)
        if board["width"] > board["height"]
        and (way := (Vector(poster["center"]) - Vector(board["center"])).normalized())
        and min(way.dot(board["normal"]), abs(way.dot(poster["normal"]))) > 0.5
    ]
    near, far = min(pairs, key=lambda pair: (pair[0] - pair[1]).length)
    back = (near - far).xy.normalized().to_3d()
    eye = near + 6 * back + 2 * Vector((0, 0, 1)).cross(back)
    return rendered("ads/placed.blend", work, (eye, near.lerp(far, 0.3), 30))


def best_sign(work: Path) -> Image.Image:
    """The most looked-at of the hanging signs, from five metres before it."""
    signs = json.loads(made(work, "signs/report.json").read_text("utf-8"))["panels"]
    sign = max(signs, key=lambda each: (each["mount"] == "hanging", each["gaze_s"]))
    middle = Vector(sign["center"])
    eye = middle + 5 * Vector(sign["normal"]) - Vector((0, 0, 1.2))
    return rendered("signs/placed.blend", work, (eye, middle - Vector((0, 0, 0.8)), 22))


def page(name: str, work: Path, width: int, dark: bool = False) -> Image.Image:
    """The top of a web page, in the browser of the tests."""
    sys.path.append(str(TOP / "core" / "tests"))
    from browser import chromium

    path = made(work, name)
    with tempfile.TemporaryDirectory() as profile, chromium(Path(profile)) as browser:
        browser.open(path, width, dark)
        return Image.open(io.BytesIO(browser.screenshot()))


def report(work: Path) -> Image.Image:
    name = "exhibition/report.html"
    return side_by_side(page(name, work, 1100), page(name, work, 390, dark=True))


def summary(work: Path) -> Image.Image:
    """Of the walk-through's batch, with the brief that it prints."""
    guide = (TOP / "docs" / "guides" / "batch.md").read_text("utf-8")
    (work / "studio.toml").write_text(guide.split("```toml")[1].split("```")[0], "utf-8")
    return page("results/summary.html", work, 1100).crop((0, 0, 1100, 520))


def side_by_side(*pictures: Image.Image, gap: int = 12) -> Image.Image:
    width = sum(picture.width + gap for picture in pictures) - gap
    row, left = Image.new("RGB", (width, pictures[0].height), "grey"), 0
    for picture in pictures:
        row.paste(picture, (left, 0))
        left += picture.width + gap
    return row


def save_small(picture: Image.Image, path: Path) -> None:
    """As a JPEG with colour at full resolution, which keeps coloured text sharp."""
    picture.convert("RGB").save(path, quality=80, subsampling=0, optimize=True, progressive=True)


PICTURES: dict[str, Callable[[Path], Image.Image]] = {
    "museum.jpg": partial(
        rendered, "exhibition/placed.blend", view=((5.9, 6.6, 1.6), (0, 9.8, 1.55), 22)
    ),
    "town-ads.jpg": two_ads,
    "signs.jpg": best_sign,
    "station.jpg": partial(rendered, "station.blend", width=480),
    "town.jpg": partial(rendered, "town.blend", width=480),
    "circuit.jpg": partial(rendered, "circuit.blend", width=480),
    "stadium.jpg": partial(rendered, "stadium.blend", width=480),
    "plan.jpg": partial(written, "exhibition/plans/storey_1.png", width=1100),
    "map.jpg": partial(written, "track/plans/map.png", width=1100),
    "wayfinding.jpg": partial(written, "signs/plans/storey_2.png", width=800),
    "search-scanpath.jpg": partial(written, "search/views/1-scanpath.png", width=720),
    "search-heat.jpg": partial(written, "search/views/1-heat.png", width=720),
    "report.jpg": report,
    "summary.jpg": summary,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pictures", description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PICTURES))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for name in args.names or PICTURES:
        save_small(PICTURES[name](args.work.resolve()), TOP / "docs" / "images" / name)


if __name__ == "__main__":
    main()
