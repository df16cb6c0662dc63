"""What Godot needs in order to import an export as it is."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..files import write_atomically

# Godot drops, hides or remakes whatever has such a hint in its name.
_HINTS = "noimp|(conv)?col(only)?|occ(only)?|navmesh|rigid|vehicle|wheel|alpha|vcol|loop|cycle"
# Without these, a table is taken for translations, and each picture is unpacked into a file.
_SETTINGS = {
    ".csv": '[remap]\n\nimporter="keep"\n',
    ".glb": '[remap]\n\nimporter="scene"\nimporter_version=1\ntype="PackedScene"\n\n'
    "[params]\n\ngltf/embedded_image_handling=2\n",  # in the scene, compressed
}


def hint_pattern(hints: str) -> re.Pattern[str]:
    """Finds hints as Godot does: at the end of a name, before any number, or anywhere after a $."""
    return re.compile(rf"[-_]({hints})(?=[\W\d_]*$)|\$({hints})", re.IGNORECASE)


def without_hints(name: str) -> str:
    """A name that Godot does not act on: a space takes the place of what leads a hint."""
    return hint_pattern(_HINTS).sub(lambda hint: f" {hint[0][1:]}", name)


def write_import_settings(files: Iterable[Path], engine: str = "") -> None:
    """Tell Godot how to import files that are meant for it, or that lie in one of its projects.

    Settings that are there already are the user's, or Godot's own, and stay.
    """
    for file in files:
        settings = file.with_name(f"{file.name}.import")
        in_project = any((folder / "project.godot").exists() for folder in file.absolute().parents)
        if (engine == "godot" or in_project) and not settings.exists():
            write_atomically(settings, _SETTINGS[file.suffix.lower()])
