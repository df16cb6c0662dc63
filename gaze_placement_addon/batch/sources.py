"""Every file that a level's result is made from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaze_core.brief.overrides import is_path
from gaze_core.brief.settings import Settings, declared

from ..scene.files.gltf.document import SUFFIXES, Document

if TYPE_CHECKING:
    from gaze_core.result import Result


def sources(level: Path, result: "Result") -> list[str]:
    """Every file that this result was made from, missing ones too.

    Call it while the level is open: only Blender knows its libraries and textures.
    """
    import bpy

    linked = bpy.utils.blend_paths(absolute=True, packed=False, local=False)
    images = (panel.image for panel in result.panels)
    return sorted(
        {
            str(path)
            for path in (level, *_side_files(level), *linked, *_brief_paths(result.brief), *images)
            if path
        }
    )


def _brief_paths(value: Any) -> Iterator[str]:
    if isinstance(value, tuple):
        for item in value:
            yield from _brief_paths(item)
    elif isinstance(value, Settings):
        about = declared(value)
        for name in (item.name for item in fields(value)):
            yield from (
                [getattr(value, name)]
                if is_path(about.get(name))
                else _brief_paths(getattr(value, name))
            )


def _side_files(level: Path) -> list[Path]:
    """What an importer reads beside the level and then forgets."""
    suffix = level.suffix.lower()
    if suffix in SUFFIXES:
        document = Document.read(level)
        return [document.file_of(item) for item in document.linked]
    if suffix == ".obj":
        return [
            level.with_suffix(".mtl"),
            *(level.parent / name for name in _material_files(level)),
        ]
    return _usd_files(level) if suffix.startswith(".usd") else []


def _material_files(level: Path) -> Iterator[str]:
    with level.open("rb") as file:
        while block := file.read(1 << 24) + file.readline():
            for name in re.findall(rb"mtllib[ \t]+([^\r\n]+)", block):
                yield name.decode(errors="surrogateescape").strip(' \t"')


def _usd_files(level: Path) -> list[Path]:
    with suppress(ImportError):
        from pxr import UsdUtils

        layers, assets, missing = UsdUtils.ComputeAllDependencies(str(level))
        return [
            Path(name)
            for name in (*(layer.realPath for layer in layers), *assets, *missing)
            if name
        ]
    # Some builds of Blender read USD without its Python library.
    return [path for path in level.parent.rglob("*") if path.suffix.lower().startswith(".usd")]
