# mypy: disable-error-code="valid-type"
"""Named alternatives of a scene's hang. One is the present hang, and the others are put away."""

from collections.abc import Mapping
from itertools import chain, count
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from gaze_core.brief.brief import Brief
from gaze_core.errors import BadInput, choices

from .derived import property_group
from .results import GAZE_PG_results

FORMAT = 1
# Of `scene.gaze_placement`, what belongs to one hang. An alternative has each under the same name.
OF_A_HANG = ("brief", "assumed", "active_group", "results")


def unused_name(scene: bpy.types.Scene, wanted: str = "", own: Any = None) -> str:
    """The wanted name, with a number if an alternative other than `own` has it; or else Hang N."""
    taken = {each.name for each in scene.gaze_placement.alternatives.all if each != own}
    wanted = wanted.strip()
    numbered = (f"{wanted or 'Hang'} {number}" for number in count(2 if wanted else len(taken) + 1))
    return next(name for name in chain([wanted], numbered) if name and name not in taken)


def _renamed(alternative: "GAZE_PG_alternative", context: bpy.types.Context) -> None:
    name = unused_name(alternative.id_data, alternative.name, alternative)
    if name != alternative.name:
        alternative.name = name


class GAZE_PG_alternative(bpy.types.PropertyGroup):
    """A hang with a name. While it is the present one, the scene holds all else of it."""

    name: StringProperty(name="Name", description="The alternative's name", update=_renamed)
    is_present: BoolProperty()
    is_compared: BoolProperty(
        name="Compared",
        description="The present hang is compared with this one. Click to stop",
        options=set(),
    )
    panels: PointerProperty(type=bpy.types.Collection)  # which a copy of the scene shares
    brief: PointerProperty(type=property_group(Brief))
    assumed: StringProperty()
    active_group: IntProperty()
    results: PointerProperty(type=GAZE_PG_results)
    panels_key: StringProperty()  # a checksum of its panels, as they were put away
    rescored: PointerProperty(type=GAZE_PG_results)  # for another hang's level and visitors


class GAZE_PG_alternatives(bpy.types.PropertyGroup):
    """All of a scene's alternatives. There are none until a hang is kept."""

    format: IntProperty(default=1, options={"HIDDEN"})
    all: CollectionProperty(type=GAZE_PG_alternative)


def alternatives_of(scene: bpy.types.Scene) -> Any:
    """The scene's alternatives. Those of a newer format are refused."""
    if scene.gaze_placement.alternatives.format > FORMAT:
        raise BadInput("These alternatives come from a newer Gaze Placement: update the add-on.")
    return scene.gaze_placement.alternatives.all


def named(scene: bpy.types.Scene, name: str) -> GAZE_PG_alternative:
    """The alternative of this name. Any other name is refused."""
    every = alternatives_of(scene)
    if name not in every:
        remedy = choices(name, every.keys()) or "keep a hang first"
        raise BadInput(f"There is no alternative called {name!r}: {remedy}.")
    return every[name]


def present(scene: bpy.types.Scene) -> GAZE_PG_alternative | None:
    """The one that hangs."""
    return next((each for each in alternatives_of(scene) if each.is_present), None)


def compared(scene: bpy.types.Scene) -> GAZE_PG_alternative | None:
    """The one that the present hang is compared with."""
    return next((each for each in alternatives_of(scene) if each.is_compared), None)


def compare_with(scene: bpy.types.Scene, other: GAZE_PG_alternative) -> None:
    """Choose the one that the present hang is compared with."""
    for each in alternatives_of(scene):
        each.is_compared = each == other


def hand_over(source: Any, target: Any, copies: Mapping[Any, Any]) -> None:
    """Copy a hang's settings and results between the scene and an alternative.

    Where an object has a copy in `copies`, the results point to that. The target is changed in
    place, since Blender crashes on a script's reference to settings that were freed.
    """
    for name in OF_A_HANG:
        _copy(source, target, name, copies)


def _copy(source: Any, target: Any, name: str, copies: Mapping[Any, Any]) -> None:
    """Values go as they are stored, also those that are switched off or would be refused."""
    value = getattr(source, name)
    if isinstance(value, bpy.types.PropertyGroup):
        _copy_group(value, getattr(target, name), copies)
    elif source.bl_rna.properties[name].type == "COLLECTION":
        items = getattr(target, name)
        for at in reversed(range(len(value), len(items))):
            items.remove(at)
        for at, item in enumerate(value):
            _copy_group(item, items[at] if at < len(items) else items.add(), copies)
    elif source.is_property_set(name):
        setattr(
            target, name, copies.get(value, value) if isinstance(value, bpy.types.ID) else value
        )
    else:
        target.property_unset(name)


def _copy_group(source: Any, target: Any, copies: Mapping[Any, Any]) -> None:
    # `keys` leaves out what is derived, such as a length in the scene's units.
    for name in {*source.keys(), *target.keys()}.intersection(source.bl_rna.properties.keys()):
        _copy(source, target, name, copies)
