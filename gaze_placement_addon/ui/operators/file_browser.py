# mypy: disable-error-code="valid-type"
"""Mix-ins for operators that ask for a file first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from gaze_core.errors import BadInput

from ..properties.derived import PATH_OPTIONS


def only(pattern: str) -> Any:
    """The `filter_glob` property, which limits what the file browser lists."""
    return StringProperty(default=pattern, options={"HIDDEN"})


class FileChooser:
    """A mix-in that opens Blender's file browser before the operator runs."""

    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Open the file browser, which executes the operator once a file is chosen."""
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def path(self) -> Path:
        """The chosen file's whole path."""
        if not self.filepath:
            raise BadInput("No file was chosen: give a file name.")
        return Path(bpy.path.abspath(self.filepath)).absolute()


class FileSaver(FileChooser):
    """The name always ends in `suffix`, so that a slip cannot overwrite a level."""

    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    suffix, name_end = "", "gaze"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Suggest a name beside the level."""
        level = Path(bpy.data.filepath or "untitled")
        name = f"{level.stem}-{self.name_end}{self.suffix}"
        self.filepath = self.filepath or str(level.with_name(name))
        return super().invoke(context, event)

    def check(self, context: bpy.types.Context) -> bool:
        """Blender calls this as the name is typed, and warns if the corrected name exists."""
        if not self.filepath or self.filepath.endswith(("/", "\\", self.suffix)):
            return False
        self.filepath = str(Path(self.filepath).with_suffix(self.suffix))
        return True

    def path_to_write(self) -> Path:
        """The chosen path, ending in `suffix`. A folder is refused."""
        path = self.path()
        if path.is_dir():
            raise BadInput(f"{path} is a folder: give a file name.")
        return Path(bpy.path.ensure_ext(str(path), self.suffix))

    @contextmanager
    def saving(self) -> Iterator[Path]:
        """Where to write the chosen file. One of that name which is not ours to replace is kept."""
        from gaze_core.ledger import output_folder

        path, notes = self.path_to_write(), list[str]()
        with output_folder(path.parent, notes.append) as stage:
            yield stage / path.name
        kind, message = "WARNING" if notes else "INFO", " ".join([*notes, f"Saved {path.name}"])
        self.report({kind}, message)  # type: ignore[attr-defined]
