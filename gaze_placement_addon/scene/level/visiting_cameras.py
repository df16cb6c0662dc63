"""Follow the cameras that stand for visitors through their animation, in a scene of their own."""

import math
from collections.abc import Iterator

import bpy
import numpy as np

from gaze_core.arrays import Floats, unit
from gaze_core.brief.level import is_named
from gaze_core.errors import BadInput
from gaze_core.level.level import CameraTrack, Role

from ..data.roles import role_of

MOST_CAMERAS, LONGEST_S = 64, 3600.0
SAMPLE_S, MOST_SAMPLES = 0.1, 6000  # a longer animation is sampled more coarsely
STILL = 1e-5  # in the file's units, and in the parts of a unit vector


def visiting_cameras(
    context: bpy.types.Context, patterns: tuple[str, ...]
) -> list[bpy.types.Object]:
    """Those with the role, and those that the patterns name. A pattern must name one."""
    cameras = [obj for obj in context.scene.objects if obj.type == "CAMERA"]
    for pattern in patterns:
        if not any(is_named(obj.name, pattern) for obj in cameras):
            names = ", ".join(repr(obj.name) for obj in cameras[:8])
            remedy = f"choose from {names}" if cameras else "add one, or export the level with it"
            raise BadInput(f"The level has no camera named {pattern!r}: {remedy}.")
    chosen = (o for o in cameras if role_of(o) is Role.VISITOR or is_named(o.name, *patterns))
    return sorted(chosen, key=lambda obj: obj.name)


def follow_cameras(
    context: bpy.types.Context, patterns: tuple[str, ...], scale: float
) -> tuple[CameraTrack, ...]:
    """Each from its first move to its last. One that never moves looks for the scene's length."""
    cameras, scene = visiting_cameras(context, patterns), context.scene
    if not cameras:
        return ()
    _check(cameras)
    # An importer leaves the scene's range as it was, so keys outside it count too.
    spans = [(scene.frame_start, scene.frame_end)]
    spans += [span for camera in cameras for span in _keyed_spans(camera)]
    first, last = np.min(spans), max(np.max(spans), np.min(spans) + 1)
    seconds = (last - first) * scene.render.fps_base / scene.render.fps
    if seconds > LONGEST_S:
        raise BadInput(
            f"The cameras' animation lasts {seconds / 60:,.0f} minutes: "
            f"cut its keys and the scene's frame range to {LONGEST_S / 60:.0f} or less."
        )
    steps = min(math.ceil(seconds / SAMPLE_S), MOST_SAMPLES)
    poses = _poses(scene, cameras, np.linspace(first, last, steps + 1))
    return tuple(
        _track(camera.name, own, seconds / steps, scale)
        for camera, own in zip(cameras, poses.swapaxes(0, 1), strict=True)
    )


def animated_by(camera: bpy.types.Object) -> list[bpy.types.AnimData]:
    """The animation of a camera, its lens, its parents, and what its constraints follow."""
    found: dict[bpy.types.Object, None] = {}
    waiting = [camera]
    while waiting:
        obj = waiting.pop()
        if obj and obj not in found:
            found[obj] = None
            waiting += [obj.parent, *(getattr(each, "target", None) for each in obj.constraints)]
    owners = (owner for obj in found for owner in (obj, obj.data) if owner)
    return [owner.animation_data for owner in owners if getattr(owner, "animation_data", None)]


def _keyed_spans(camera: bpy.types.Object) -> Iterator[tuple[float, float]]:
    for animation in animated_by(camera):
        if animation.action:
            yield tuple(animation.action.frame_range)
        for track in animation.nla_tracks:
            yield from ((it.frame_start, it.frame_end) for it in track.strips if not track.mute)


def _check(cameras: list[bpy.types.Object]) -> None:
    if len(cameras) > MOST_CAMERAS:
        raise BadInput(
            f"{len(cameras)} cameras are visitors: choose up to {MOST_CAMERAS}, or record tracks."
        )
    for camera in cameras:
        if camera.data.type != "PERSP":
            raise BadInput(
                f"{camera.name} is not a perspective camera, so it is no one's eye: "
                "set its type to Perspective."
            )


def _poses(scene: bpy.types.Scene, cameras: list[bpy.types.Object], frames: Floats) -> Floats:
    """(frames, cameras, 7) place, heading and half the frame's width at a distance of 1.

    Blender evaluates only the cameras and what they depend on, and writes nothing back.
    """
    made = [stage := bpy.data.scenes.new("Gaze Cameras")]
    try:
        stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
        for camera in cameras:  # copies, since what is hidden is not evaluated
            made.append(twin := camera.copy())
            twin.hide_viewport = False
            stage.collection.objects.link(twin)
        poses = []
        for frame in frames:
            stage.frame_set(math.floor(frame), subframe=frame % 1)
            graph = stage.view_layers[0].depsgraph
            poses.append([_pose(twin.evaluated_get(graph), scene) for twin in made[1:]])
        return np.array(poses)
    finally:
        bpy.data.batch_remove(made)


def _pose(camera: bpy.types.Object, scene: bpy.types.Scene) -> tuple[float, ...]:
    across = [corner.x / -corner.z for corner in camera.data.view_frame(scene=scene)]
    world = camera.matrix_world
    return *world.translation, *-world.col[2].xyz.normalized(), (max(across) - min(across)) / 2


def _track(name: str, poses: Floats, step_s: float, scale: float) -> CameraTrack:
    if not (np.isfinite(poses).all() and poses[:, 3:6].any(axis=1).all()):
        raise BadInput(
            f"{name} has no valid position at some frame: check its animation and scale."
        )
    moves = np.flatnonzero(np.abs(np.diff(poses, axis=0)).max(axis=1) > STILL)
    poses = poses[moves[0] : moves[-1] + 2] if len(moves) else poses
    eye, heading = poses[:-1, :3] * scale, unit(poses[:-1, 3:6])
    return CameraTrack(name, eye, heading, np.degrees(2 * np.arctan(poses[:-1, 6])), step_s)
