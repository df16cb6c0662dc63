"""Blender properties derived from a `gaze_core` Settings class, so that none is written twice.

    Group = property_group(VisitorSettings)    # at import; the add-on registers it
    settings_of(properties)                    # -> VisitorSettings
    store(settings, properties)

Beside a property `x` there may be `use_x` (off stands for None) and `x_shown` (x in the scene's
units).
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import bpy
from bpy import props

from gaze_core.brief.settings import About, declared

from ...scene.data.paths import whole_path
from ...scene.data.tags import users_own
from .units import DISPLAY, as_typed, shown_per_stored

CLASSES: list[type] = []  # each after those that it points to

_LARGEST = 2**31 - 1
_CHOICE_LABELS = {"gltf": "glTF"}
# Blender 4.5 wants to be told that a path may start with //, and earlier versions refuse the
# option.
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


@dataclass(frozen=True)
class Field:
    """One setting, as far as Blender's properties need to know it."""

    name: str
    kind: Any  # its type, without None
    about: About
    default: Any = None
    optional: bool = False

    @property
    def is_group(self) -> bool:
        """Whether it holds settings of its own."""
        return is_dataclass(self.kind)

    @property
    def is_list(self) -> bool:
        """Whether it holds any number of entries."""
        return get_origin(self.kind) is tuple and get_args(self.kind)[-1] is Ellipsis

    @property
    def vector_size(self) -> int:
        """The length of a fixed tuple, such as a point; else 0."""
        return 0 if self.is_list else len(get_args(self.kind))

    @property
    def item(self) -> "Field":
        """One entry of a list. A plain entry is the property `value` of its collection's item."""
        return Field("value", get_args(self.kind)[0], self.about)

    @property
    def shown_name(self) -> str:
        """The property that the sidebar draws, which may be in the scene's units."""
        converted = self.about.unit in DISPLAY and (self.kind is float or self.vector_size)
        return f"{self.name}_shown" if converted else self.name


@cache
def fields_of(settings_class: type) -> dict[str, Field]:
    """The declared settings of a class, by name."""
    hints, abouts, found = get_type_hints(settings_class), declared(settings_class), {}
    for item in fields(settings_class):
        kind = hints[item.name]
        optional = isinstance(kind, UnionType) and NoneType in get_args(kind)
        if item.name in abouts or is_dataclass(kind):
            about = abouts.get(item.name, About(item.name.title(), ""))
            found[item.name] = Field(
                item.name, get_args(kind)[0] if optional else kind, about, item.default, optional
            )
    return found


@cache
def property_group(settings_class: type) -> type:
    """The `PropertyGroup` class that stores such settings. It is made once."""
    return _new_group(
        settings_class.__name__, list(fields_of(settings_class).values()), settings_class
    )


def settings_of(properties: bpy.types.PropertyGroup) -> Any:
    """The frozen settings that a derived property group holds, with whole paths."""
    settings_class = properties.settings_class
    return settings_class(
        **{name: _read(properties, field) for name, field in fields_of(settings_class).items()}
    )


def store(settings: Any, properties: bpy.types.PropertyGroup) -> None:
    """Write settings into their derived property group, replacing its lists."""
    for name, field in fields_of(properties.settings_class).items():
        _write(properties, field, getattr(settings, name))


def path_properties(properties: bpy.types.PropertyGroup) -> Iterator[tuple[Any, str]]:
    """The owner and the name of every setting that names a file or folder, at any depth."""
    for name, field in fields_of(properties.settings_class).items():
        if field.about.unit in ("file", "folder"):
            yield properties, name
        elif field.is_group or (field.is_list and field.item.is_group):
            value = getattr(properties, name)
            for inner in value if field.is_list else [value]:
                yield from path_properties(inner)


def _read(owner: Any, field: Field) -> Any:
    value = getattr(owner, field.name)
    if field.optional and not getattr(owner, f"use_{field.name}"):
        return None
    if field.is_list:
        entries = (
            settings_of(item) if field.item.is_group else _read(item, field.item) for item in value
        )
        return tuple(entry for entry in entries if entry != "") or field.default
    if field.is_group:
        return settings_of(value)
    if field.vector_size:
        return tuple(as_typed(number) for number in value)
    if field.about.unit in ("file", "folder"):
        return value and whole_path(value)
    return as_typed(value, field.default) if field.kind is float else value


def _write(owner: Any, field: Field, value: Any) -> None:
    if field.optional:
        setattr(owner, f"use_{field.name}", value is not None)
    if field.is_list:
        items = getattr(owner, field.name)
        items.clear()
        for entry in value:
            if field.item.is_group:
                store(entry, items.add())
            else:
                _write(items.add(), field.item, entry)
    elif field.is_group:
        store(value, getattr(owner, field.name))
    elif value is not None:
        setattr(owner, field.name, value)


def _new_group(name: str, members: list[Field], settings_class: type | None = None) -> type:
    annotations = {key: value for field in members for key, value in _properties(field).items()}
    body = {"__annotations__": annotations, "settings_class": settings_class}
    CLASSES.append(type(f"GAZE_PG_{len(CLASSES)}_{name}", (bpy.types.PropertyGroup,), body))
    return CLASSES[-1]


def _properties(field: Field) -> dict[str, Any]:
    text = {"name": field.about.label, "description": field.about.help, "options": set()}
    found = {field.name: _stored(field, text)}
    if field.optional:
        found[f"use_{field.name}"] = props.BoolProperty(**text)
    if field.shown_name != field.name:
        found[field.shown_name] = _shown(field, text)
    return found


def _stored(field: Field, text: dict[str, Any]) -> Any:
    about = field.about
    if field.is_list:
        item = (
            property_group(field.item.kind)
            if field.item.is_group
            else _new_group(field.name, [field.item])
        )
        return props.CollectionProperty(type=item, **text)
    if field.is_group:
        return props.PointerProperty(type=property_group(field.kind), **text)
    if about.choices:
        items = [(choice, _choice_label(choice), "") for choice in about.choices]
        return props.EnumProperty(items=items, default=field.default or about.choices[0], **text)
    if field.kind is bool:
        return props.BoolProperty(default=field.default, **text)
    if about.unit in ("file", "folder"):
        subtype = "FILE_PATH" if about.unit == "file" else "DIR_PATH"
        return props.StringProperty(
            default=field.default, subtype=subtype, **text | {"options": PATH_OPTIONS}
        )
    if about.unit == "object":
        return props.StringProperty(search=_objects, **text)
    if field.kind is str:
        return props.StringProperty(default=field.default or "", **text)
    return _number(field, **text, min=max(about.low, -_LARGEST), max=min(about.high, _LARGEST))


def _objects(owner: object, context: object, typed: str) -> list[tuple[str, str]]:
    """What a field that names an object or collection offers: each name, with its kind."""
    return [(data.name, data.id_type.title()) for data in users_own()]


def _choice_label(choice: str) -> str:
    return _CHOICE_LABELS.get(
        choice, choice if len(choice) <= 2 else choice.replace("_", " ").capitalize()
    )


def _number(field: Field, factor: float = 1.0, **options: Any) -> Any:
    default = _first_value(field)
    if field.kind is int:
        limits = {key: int(options[key]) for key in ("min", "max")}
        return props.IntProperty(default=int(default), **options | limits)
    options.setdefault("precision", 3)
    if field.vector_size:
        return props.FloatVectorProperty(
            size=field.vector_size, default=[x * factor for x in default], **options
        )
    return props.FloatProperty(default=default * factor, **options)


def _first_value(field: Field) -> Any:
    """What a number shows before it is first set."""
    if field.default is not None:
        return field.default
    if field.about.usual is not None:
        return field.about.usual
    ordinary = min(max(10 if field.kind is int else 1.0, field.about.low), field.about.high)
    return (max(0.0, field.about.low) and ordinary,) * field.vector_size or ordinary


def _shown(field: Field, text: dict[str, Any]) -> Any:
    unit = field.about.unit

    def factor(owner: Any) -> float:
        return shown_per_stored(
            unit, owner.id_data if isinstance(owner.id_data, bpy.types.Scene) else None
        )

    def convert(value: Any, by: float) -> Any:
        # Six digits: what was typed comes back after a trip through single precision.
        return (
            [convert(number, by) for number in value]
            if hasattr(value, "__len__")
            else float(f"{value * by:.6g}")
        )

    def get(owner: Any) -> Any:
        return convert(getattr(owner, field.name), factor(owner))

    def put(owner: Any, value: Any) -> None:
        setattr(owner, field.name, convert(value, 1 / factor(owner)))

    return _number(field, shown_per_stored(unit), get=get, set=put, **text, **DISPLAY[unit])
