"""What is kept between operators while one file is open.

It holds arrays only, never Blender's data.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from gaze_core.progress import Progress, Work

from ...scene.data.tags import MADE, is_placed
from ..properties.scene import brief_of

if TYPE_CHECKING:
    from gaze_core.level.level import Level
    from gaze_core.level.scale.estimate import ScaleEstimate
    from gaze_core.pipeline import Pipeline

    from .follower import Follower
    from .overlay_shapes import Layers

_LEVEL_KINDS = {
    *("OBJECT", "COLLECTION", "MESH", "CURVE", "META", "LIGHT", "MATERIAL", "NODETREE"),
    *("KEY", "LATTICE", "ARMATURE", "TEXTURE", "PARTICLE", "ACTION", "CAMERA"),
}


@dataclass
class Session:
    """The caches and the running work of the open file."""

    running: Work[Any] | None = None  # of the modal operator
    progress: Progress | None = None
    layers: "Layers | None" = None  # of the overlay
    layers_key: tuple[str, str] = ("", "")  # checksums of the level and the settings that they show
    follower: "Follower | None" = None  # of the last forecast's panels
    # By scene: the estimate of a scale that was refused or is in doubt.
    scales: "dict[int, ScaleEstimate]" = field(default_factory=dict)
    # The groups' achievable ranges, by a checksum of what they were found for.
    ranges: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)
    previews: dict[str, list[Path]] = field(default_factory=dict)  # by the key of their results
    # Checksums of the level and the panels, when last looked at.
    seen: tuple[str, str] | None = None
    searched: tuple[str, str] | None = None  # the same, at the last visual search
    _seen_where: object = None  # None if anything was edited since
    _level_seen_where: object = None  # None if anything but a panel's place was edited since
    _edits: int = 0
    is_own_turn: bool = False
    _level: "tuple[object, Level] | None" = None

    @cached_property
    def pipeline(self) -> "Pipeline":
        """One for all operators, so that each reuses the stages that still hold."""
        from gaze_core.pipeline import Pipeline

        return Pipeline()

    @cached_property
    def folder(self) -> Path:
        """For pictures; it goes when the file is closed."""
        return Path(tempfile.mkdtemp(prefix="gaze-", dir=bpy.app.tempdir or None))

    def level(
        self, context: bpy.types.Context, without: frozenset[str] = frozenset()
    ) -> Work["Level"]:
        """The open scene as a level; it is read again only after it has changed."""
        from ...scene.files.prefabs import bring_in_prefabs
        from ...scene.level.read import read_level
        from ...scene.prefabs.source import measured

        brief = brief_of(context.scene)
        settings, prefabs = brief.level, brief.prefabs
        bring_in_prefabs(context, brief)
        # What a script does to an open mesh leaves no trace.
        self._edits += context.mode != "OBJECT"
        read_as = self.look_again(context)[0], self._edits, _where(context), settings.scale, without
        scene = context.scene
        timing = scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base
        measures = measured(context, prefabs, settings.scale)  # a prefab may be in no scene
        inputs = read_as, settings.ground, settings.cameras, timing, measures
        if self._level is None or self._level[0] != inputs:
            self._level = None  # frees the old one first
            self._level = (
                inputs,
                (yield from read_level(context, settings, without, prefabs=prefabs)),
            )
        return self._level[1]

    def layers_of(self, scene: bpy.types.Scene) -> "Layers | None":
        """What the last survey or forecast shows, if it was of this scene."""
        return self.layers if self.layers and self.layers.scene == scene.session_uid else None

    def look_again(self, context: bpy.types.Context) -> tuple[str, str]:
        """Take the checksums of the level and the panels."""
        from . import fingerprint

        context.view_layer.update()
        self.seen = fingerprint.of_level(context), fingerprint.of_panels(context)
        self._seen_where = self._level_seen_where = _where(context)
        return self.seen

    def catch_up(self, context: bpy.types.Context) -> None:
        """Take the checksums again, but not the level's if panels were only moved."""
        from . import fingerprint

        if self.seen and self._level_seen_where == _where(context):
            self.seen = self.seen[0], fingerprint.of_panels(context)
            self._seen_where = _where(context)
        else:
            self.look_again(context)

    def note_moved_panels(self) -> None:
        """Their figures are out of date at once, without waiting for the next checksum."""
        self.seen = self.seen and (self.seen[0], "")

    def has_seen(self, context: bpy.types.Context) -> bool:
        """Whether the last checksums are of this scene and frame, with no edit since."""
        return self._seen_where == _where(context)

    @contextmanager
    def own_turn(self, context: bpy.types.Context) -> Iterator[None]:
        """What the add-on does within it, such as hanging panels, is no edit of the level."""
        context.view_layer.update()
        before, self.is_own_turn = self.is_own_turn, True
        try:
            yield
        finally:
            context.view_layer.update()
            self.is_own_turn = before

    def note_edits(self, depsgraph: bpy.types.Depsgraph) -> None:
        """Count any edit of the level.

        Checksums miss some, such as a pose or a displacing texture.
        """
        self._seen_where = None
        if self.seen is None:  # nothing has been read yet
            return
        edited = _edits_level(depsgraph)
        self._edits += edited and not self.is_own_turn
        if edited or not any(update.is_updated_transform for update in depsgraph.updates):
            self._level_seen_where = None

    def note_undo(self) -> None:
        """Stop any work, and count the undo or redo as an edit."""
        self.stop()  # work may hold Blender's data, which an undo in another window frees
        self._seen_where = self._level_seen_where = None
        self._edits += 1

    def stop(self) -> None:
        """Cancel the running work, if any."""
        work, self.running, self.progress = self.running, None, None
        if work:
            work.close()

    def close(self) -> None:
        """Stop any work, and remove the temporary pictures."""
        self.stop()
        if "folder" in vars(self):
            shutil.rmtree(self.folder, ignore_errors=True)


def _edits_level(depsgraph: bpy.types.Depsgraph) -> bool:
    """Whether an update may have changed the level.

    Of what is disabled in the viewport Blender reports only the kind, so a kind counts unless it is
    explained.
    """
    explained: set[str] = set()
    edited: set[str] = set()
    for data in (update.id.original for update in depsgraph.updates):
        if data.id_type == "SCENE" or (data.id_type == "OBJECT" and is_placed(data)):
            explained.add("OBJECT")  # selecting updates the scene
        else:
            (explained if MADE in data else edited).add(data.id_type)
    return any(map(depsgraph.id_type_updated, _LEVEL_KINDS - (explained - edited)))


def _where(context: bpy.types.Context) -> object:
    scene = context.scene
    return (
        scene.session_uid,
        context.view_layer.name,
        scene.frame_current,
        scene.unit_settings.system,
    )


_current = Session()


def current() -> Session:
    """The open file's session. Do not keep it: opening a file starts another."""
    return _current


@bpy.app.handlers.persistent
def _forget(*_: object) -> None:
    global _current
    _current.close()
    _current = Session()


@bpy.app.handlers.persistent
def _undone(*_: object) -> None:
    _current.note_undo()


@bpy.app.handlers.persistent
def _edited(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.mode == "VIEWPORT":
        _current.note_edits(depsgraph)


HANDLERS = {
    "load_pre": _forget,
    "undo_pre": _undone,
    "redo_pre": _undone,
    "depsgraph_update_post": _edited,
}


def unregister() -> None:
    """End the session."""
    _forget()
