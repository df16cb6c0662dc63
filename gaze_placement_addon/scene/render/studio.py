"""Well-exposed pictures of the open scene, in Cycles on the CPU, whatever its own lighting."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler
from PIL import Image

from gaze_core.arrays import Floats
from gaze_core.brief.brief import Output
from gaze_core.cores import cores
from gaze_core.errors import BadInput
from gaze_core.progress import Progress, Work, slices
from gaze_core.scratch import scratch_folder

from ..data.temp_scene import TempScene, temp_scene
from .antialiasing import antialiased
from .daylight import add_daylight
from .metering import meter

STAGE = "Rendering"
PROBE_WIDTH, PROBE_SAMPLES = 36, 24
NOISY_SAMPLES = 8  # for each that is asked for, in a Blender that has no denoiser
FARTHEST_M = 20_000.0  # past the horizon of a camera 30 m up
# Python waits while Blender renders, so a picture is made in bands of about this many samples.
BAND_SAMPLES = {"window": 250_000, "background": 6_000_000}
BAND_OVERLAP = 12  # rows for the denoiser to look at beyond a band
FEW_LIGHTS = 24  # up to so many, the light tree costs more time than it saves noise
# The fill's two parts: light from all round, and a shadowless sun over the shoulder.
AMBIENT, KEY = 0.62, 1.7


class Studio:
    """Aim `camera`, then take a `picture`. Cycles loads the scene once for all of them."""

    def __init__(
        self, temp: TempScene, output: Output, scale: float, folder: Path, outdoors: bool
    ) -> None:
        self.camera = temp.camera
        self.camera.data.clip_start, self.camera.data.clip_end = 0.05 / scale, FARTHEST_M / scale
        self._temp, self._output, self._folder = temp, output, folder
        self._denoises = _use_cycles(temp.scene)
        self._samples = output.samples if self._denoises else NOISY_SAMPLES * output.samples
        self._overlap = BAND_OVERLAP if self._denoises else 1
        if outdoors:
            add_daylight(temp)
        self._key = _add_fill(temp, scale)
        self._missing = _missing_textures()

    def picture(self, least_light: float = 0.0) -> Work[np.ndarray]:
        """(height, width, 3) sRGB bytes."""
        yield Progress(STAGE)
        self._key.rotation_euler = (
            self.camera.matrix_basis.to_3x3() @ Euler((-0.5, -0.45, 0)).to_matrix()
        ).to_euler()
        own = self._probe(fill=0.0)
        flash = 1 + 20 * float(own.mean())  # far above the noise of the level's own light
        fill, exposure = meter(own, (self._probe(flash) - own) / flash, least_light)
        self._set_fill(fill)
        self._temp.scene.view_settings.exposure = math.log2(exposure)
        width, height = self._output.width, self._output.height
        budget = BAND_SAMPLES["background" if bpy.app.background else "window"]
        bands = []
        for rows in slices(height, max(budget // (width * self._samples), 4 * self._overlap, 8)):
            yield Progress(STAGE, rows.start / height)
            bands.append(self._band(rows))
        return np.vstack(bands)

    def _set_fill(self, fill: float) -> None:
        self._temp.scene.world.light_settings.ao_factor = AMBIENT * fill
        self._key.data.energy = KEY * fill

    def _probe(self, fill: float) -> Floats:
        self._set_fill(fill)
        self._temp.scene.render.use_border = False
        # Each pixel must read one surface, not a blend.
        cycles = self._temp.scene.cycles
        cycles.pixel_filter_type, cycles.filter_width = "GAUSSIAN", 0.01
        height = max(round(PROBE_WIDTH * self._output.height / self._output.width), 8)
        path = self._render(
            PROBE_WIDTH, height, PROBE_SAMPLES, denoise=False, file_format="OPEN_EXR"
        )
        image = bpy.data.images.load(str(path))
        try:
            return np.nan_to_num(np.array(image.pixels[:]).reshape(height, -1, 4)[..., :3]) @ [
                0.2126,
                0.7152,
                0.0722,
            ]
        finally:
            bpy.data.images.remove(image)

    def _band(self, rows: slice) -> np.ndarray:
        output, render = self._output, self._temp.scene.render
        top, bottom = (
            max(rows.start - self._overlap, 0),
            min(rows.stop + self._overlap, output.height),
        )
        # All of a pixel's few samples then count alike. `antialiased` softens the box.
        self._temp.scene.cycles.pixel_filter_type = "BOX"
        render.use_border, render.use_crop_to_border = True, False
        render.border_min_x, render.border_max_x = 0.0, 1.0
        render.border_min_y, render.border_max_y = (
            1 - bottom / output.height,
            1 - top / output.height,
        )
        path = self._render(output.width, output.height, self._samples, self._denoises, "BMP")
        with Image.open(path) as image:
            band = antialiased(np.asarray(image.convert("RGB"))[top:bottom], self._samples)
        return band[rows.start - top : rows.stop - top]

    def _render(
        self, width: int, height: int, samples: int, denoise: bool, file_format: str
    ) -> Path:
        scene = self._temp.scene
        scene.render.resolution_x, scene.render.resolution_y = width, height
        scene.cycles.use_denoising = denoise
        _set_samples(scene, samples)
        scene.render.image_settings.file_format = file_format
        scene.render.image_settings.color_mode = "RGB"
        scene.render.image_settings.color_depth = "32" if file_format == "OPEN_EXR" else "8"
        path = self._folder / f"picture{scene.render.file_extension}"
        path.unlink(missing_ok=True)
        scene.render.filepath = str(path)
        with _muted(self._missing):
            self._temp.render(write=True)
        if not path.exists():
            raise KeyboardInterrupt  # the Blender program takes Esc for itself, and writes nothing
        return path


@contextmanager
def studio(
    context: bpy.types.Context, output: Output, scale: float, outdoors: bool = False
) -> Iterator[Studio]:
    """A `Studio` on a temporary copy of the scene, which goes afterwards."""
    with temp_scene(context) as temp, scratch_folder() as folder:
        yield Studio(temp, output, scale, folder, outdoors)


def _use_cycles(scene: bpy.types.Scene) -> bool:
    """Set quick, plain settings, and say whether this Blender can denoise."""
    if not hasattr(scene, "cycles"):
        raise BadInput("Previews need Cycles: enable it under Add-ons in Blender's Preferences.")
    import _cycles

    scene.property_unset("cycles")
    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data, render.film_transparent = "CYCLES", True, False
    render.threads_mode, render.threads = "FIXED", cores()
    cycles.device, cycles.use_adaptive_sampling = "CPU", False
    cycles.use_light_tree = sum(obj.type == "LIGHT" for obj in bpy.data.objects) > FEW_LIGHTS
    (
        cycles.max_bounces,
        cycles.diffuse_bounces,
        cycles.glossy_bounces,
        cycles.transparent_max_bounces,
    ) = 6, 1, 1, 24
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.denoising_prefilter, cycles.denoising_quality = "FAST", "BALANCED"
    _use_plain_colour(scene)
    return _cycles.with_openimagedenoise


def _set_samples(scene: bpy.types.Scene, count: int) -> None:
    """Cycles puts its first sample in the middle of the pixel.

    Of two, that leaves one to find an edge. The next two lie in opposite halves.
    """
    cycles = scene.cycles
    cycles.samples, cycles.sample_offset = count, 2 if count == 2 else 0
    if hasattr(cycles, "use_sample_subset"):  # from Blender 4.4
        cycles.use_sample_subset, cycles.sample_subset_length = True, count
        cycles.samples += cycles.sample_offset


def _use_plain_colour(scene: bpy.types.Scene) -> None:
    view, image = scene.view_settings, scene.render.image_settings
    with suppress(TypeError):  # a studio's own colour configuration may lack these
        scene.display_settings.display_device = "sRGB"
        view.view_transform = "Khronos PBR Neutral"
    view.look, view.gamma, view.use_curve_mapping = "None", 1.0, False
    image.color_management = "FOLLOW_SCENE"


def _add_fill(temp: TempScene, scale: float) -> bpy.types.Object:
    """Add fill light, and return the key light.

    Ambient occlusion lights any level evenly and without noise, however closed it is.
    """
    scene = temp.scene
    if scene.world:
        scene.world = temp.own(scene.world.copy())
    else:
        scene.world = temp.own(_plain_sky())
        # Cycles reacts to this change through the context's scene.
        with bpy.context.temp_override(scene=scene):
            scene.world.cycles_visibility.diffuse = False  # a backdrop: the fill does the lighting
    scene.world.light_settings.distance = 1.2 / scale
    scene.cycles.use_fast_gi, scene.cycles.fast_gi_method = True, "ADD"
    key = temp.add(bpy.data.lights.new("Gaze Fill", "SUN"))
    key.data.use_shadow = key.visible_glossy = key.visible_transmission = False
    key.data.cycles.max_bounces = 0
    return key


def _plain_sky() -> bpy.types.World:
    world = bpy.data.worlds.new("Gaze Sky")
    world.color = (0.5, 0.62, 0.78)
    for node in world.node_tree.nodes if world.node_tree else ():
        if node.type == "BACKGROUND":
            node.inputs["Color"].default_value = (*world.color, 1.0)
    return world


def _missing_textures() -> list[bpy.types.Node]:
    """They would render a glaring magenta."""
    trees = [
        owner.node_tree
        for owner in (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights)
        if owner.node_tree
    ]
    trees += [group for group in bpy.data.node_groups if group.type == "SHADER"]
    textures = (
        node
        for tree in trees
        for node in tree.nodes
        if node.type in {"TEX_IMAGE", "TEX_ENVIRONMENT"}
    )
    return [node for node in textures if not node.mute and _is_missing(node)]


@contextmanager
def _muted(nodes: Sequence[bpy.types.Node]) -> Iterator[None]:
    """These are the user's nodes, so never yield to Blender's event loop inside this block."""
    try:
        for node in nodes:
            node.mute = True
        yield
    finally:
        for node in nodes:
            node.mute = False


def _is_missing(node: bpy.types.Node) -> bool:
    image = node.image
    if image is None:
        return True
    if image.source == "GENERATED" or image.packed_file:
        return False
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    try:
        return not (path.parent.is_dir() if image.source == "TILED" else path.is_file())
    except OSError:
        return True
