# mypy: disable-error-code="valid-type"
"""Operators that keep a hang under a name, flip to another, and delete one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.props import StringProperty

from ...scene.data.tags import is_panel
from ..properties.alternatives import (
    FORMAT,
    OF_A_HANG,
    alternatives_of,
    compare_with,
    hand_over,
    named,
    present,
    unused_name,
)
from ..properties.scene import check_format
from ..properties.versioning import upgrade
from ..runtime import session
from .base import Operator


def name_property(description: str) -> Any:
    """An operator's `name`, which Blender does not remember for the next call."""
    return StringProperty(name="Name", description=description, options={"SKIP_SAVE"})


@contextmanager
def _changing_hangs(context: bpy.types.Context) -> Iterator[None]:
    """Panels that were selected are selected afterwards, if the other hang has them too."""
    check_format(context.scene)
    upgrade(context.scene)
    if context.mode != "OBJECT":  # an undo step in Edit Mode would hold that mesh alone
        bpy.ops.object.mode_set(mode="OBJECT")
    objects = context.view_layer.objects
    selected = {obj.name for obj in objects.selected if is_panel(obj)}
    active = objects.active.name if objects.active else ""
    yield
    state = session.current()
    state.ranges.clear()  # they count the pinned panels
    state.look_again(context)
    if state.follower:  # it would take the other objects for moved ones
        state.follower.start_over(context.scene)
    for obj in filter(None, map(objects.get, selected)):
        obj.select_set(True)
    objects.active = objects.get(active)


def _put_away(context: bpy.types.Context, alternative: Any) -> None:
    from ...scene.panels.put_away import put_away
    from ..runtime.fingerprint import of_panels

    alternative.panels_key = of_panels(context)
    alternative.panels, copies = put_away(context)
    hand_over(context.scene.gaze_placement, alternative, copies)
    alternative.is_present = False


def _hang(context: bpy.types.Context, alternative: Any, as_copy: bool) -> None:
    from ...scene.panels.put_away import bring_back

    copies = bring_back(context, alternative.panels, as_copy) if alternative.panels else {}
    hand_over(alternative, context.scene.gaze_placement, copies)


def _is_shared(alternative: Any) -> bool:
    """Whether a copy of the scene has the same panels put away."""
    return bool(alternative.panels) and alternative.panels.users > 1


def _flip(context: bpy.types.Context, to: Any) -> None:
    """Two that are compared stay so, the other way round."""
    with _changing_hangs(context):
        left = present(context.scene)
        assert left is not None
        _put_away(context, left)
        _hang(context, to, as_copy=_is_shared(to))
        for name in (*OF_A_HANG, "panels", "rescored"):
            to.property_unset(name)
        left.is_compared, to.is_compared, to.is_present = to.is_compared, False, True


def _add(scene: bpy.types.Scene, name: str) -> Any:
    name = unused_name(scene, name)
    alternative = alternatives_of(scene).add()
    alternative.name, alternative.is_present = name, True
    scene.gaze_placement.alternatives.format = FORMAT
    return alternative


class _OnAlternatives(Operator):
    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        return "" if context.scene.is_editable else "This scene is linked from another file"


class GAZE_OT_keep_alternative(_OnAlternatives):
    """Keep this hang as it is, with its settings and results, and go on with a copy of it"""

    bl_idname = "gaze_placement.keep_alternative"
    bl_label = "Keep and Make Another"

    name: name_property("What to keep it as, if not the name that it has")

    def run(self, context: bpy.types.Context) -> None:
        """The one that is kept has the very objects, so whatever refers to them still does."""
        scene = context.scene
        kept = present(scene)
        with _changing_hangs(context):
            kept = kept or _add(scene, self.name)
            kept.name = name = unused_name(scene, self.name or kept.name, kept)
            _put_away(context, kept)
            _hang(context, kept, as_copy=True)
            compare_with(scene, kept)
            self.report({"INFO"}, f"Kept {name}. You are working on {_add(scene, '').name}")


class GAZE_OT_flip(_OnAlternatives):
    """Hang this alternative. The present one is kept as it is, with all that you changed"""

    bl_idname = "gaze_placement.flip"
    bl_label = "Flip to Alternative"

    name: name_property("The alternative to hang")

    def run(self, context: bpy.types.Context) -> None:
        """Nothing is placed or scored."""
        if not (to := named(context.scene, self.name)).is_present:
            _flip(context, to)


class GAZE_OT_delete_alternative(_OnAlternatives):
    """Delete this alternative with its panels. The last one only loses its name"""

    bl_idname = "gaze_placement.delete_alternative"
    bl_label = "Delete Alternative"

    name: name_property("The alternative to delete")

    def run(self, context: bpy.types.Context) -> None:
        """If it is the present one, the one before it is hung."""
        from ...scene.panels.put_away import discard

        going, every = named(context.scene, self.name), alternatives_of(context.scene)
        index = every.find(self.name)
        if going.is_present and len(every) > 1:
            _flip(context, every[index - 1 if index else 1])
        if going.panels and not _is_shared(going):
            discard(going.panels)
        every.remove(index)


CLASSES = [GAZE_OT_keep_alternative, GAZE_OT_flip, GAZE_OT_delete_alternative]
