"""Open a level file as Blender's current scene, and save a copy of it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from gaze_core.errors import BadInput
from gaze_core.scratch import scratch_folder

from ..data.quiet import quietly
from ..data.tags import HIDDEN
from ..data.viewport_graph import viewport_unevaluated
from ..panels.picture_paths import after_saving, before_saving
from .formats import IMPORTERS, check_level_file
from .gltf.adapt import adapt
from .gltf.claims import check_claims
from .gltf.compression import is_compressed, unpack
from .gltf.document import MALFORMED, SUFFIXES, Document


def open_level(path: Path) -> None:
    """Replace whatever is open with this level. Scripts in the file never run."""
    path = Path(path).absolute()
    check_level_file(path)
    with reading(path):
        _load(path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blender's complaints about this file become one refusal."""
    try:
        with quietly():
            yield
    except (RuntimeError, UnicodeError, OSError) as error:
        raise BadInput(
            f"Blender cannot read {path.name} ({_cause(error, path)}): save or export it again."
        ) from error


def save_copy(stage: Path, name: str) -> None:
    """Save what is open into the stage of a `staged_folder`.

    Its relative paths will hold once it is in that folder.
    """
    beside = Path(f"{stage.absolute()}.blend")  # Blender makes paths relative to where it writes
    before_saving(str(beside))
    try:
        with quietly(), viewport_unevaluated():
            bpy.ops.wm.save_as_mainfile(
                filepath=str(beside), copy=True, relative_remap=True, compress=False
            )
    except RuntimeError as error:
        # Blender also reports a missing texture that it could not pack, having saved the rest.
        if not beside.exists():
            raise OSError(0, _cause(error, beside)) from error
    finally:
        after_saving(str(beside))
        if beside.exists():
            beside.replace(stage / name)


def library_paths() -> list[Path]:
    """The .blend files that the open one links data from."""
    return [Path(bpy.path.abspath(library.filepath)) for library in bpy.data.libraries]


def _load(path: Path) -> None:
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
        return
    # Unlike read_factory_settings, this keeps the preferences, and so keeps this add-on enabled.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    import_file(path)


def import_file(path: Path) -> None:
    """Add what a file holds to the current scene. It is not a .blend."""
    if path.suffix.lower() in SUFFIXES:
        _import_gltf(path)
    else:
        _run_importer(path)


def _import_gltf(path: Path) -> None:
    """Which codecs a Blender has depends on its build, so it is given the first try."""
    adapted = compressed = False
    try:
        document = Document.read(path)
        check_claims(document)
        adapted, compressed = adapt(document), is_compressed(document)
    except BadInput:
        raise
    except MALFORMED:  # the importer says what is wrong
        pass
    before = set(bpy.data.user_map()) if compressed else set()
    try:
        _import_adapted(path, unpacked=False) if adapted else _run_importer(path)
    except RuntimeError:
        if not compressed:
            raise
        bpy.data.batch_remove(set(bpy.data.user_map()) - before)
        _import_adapted(path, unpacked=True)


def _import_adapted(path: Path, unpacked: bool) -> None:
    with scratch_folder() as folder:
        try:
            document = Document.read(path)
            adapt(document)
            if unpacked:
                unpack(document, folder)
            copy = document.save(folder)
        except BadInput:
            raise
        except MALFORMED as error:
            raise RuntimeError(f"it is damaged: {error}") from error
        _run_importer(copy)
    for root in [obj for obj in bpy.data.objects if not obj.library and obj.pop(HIDDEN, False)]:
        for obj in (root, *root.children_recursive):
            obj.hide_render = obj.hide_viewport = obj.type != "CAMERA"


def _run_importer(path: Path) -> None:
    module, name = IMPORTERS[path.suffix.lower()].split(".")
    if name not in dir(getattr(bpy.ops, module)):
        raise BadInput(
            f"This Blender has no importer for {path.suffix} files: "
            "enable it, or use another format."
        )
    if getattr(getattr(bpy.ops, module), name)(filepath=str(path)) != {"FINISHED"}:
        raise RuntimeError("the importer gave up")


def _cause(error: Exception, path: Path) -> str:
    """The telling end of Blender's report, which may be a traceback and may repeat the path."""
    lines = [
        line
        for line in str(error).splitlines()
        if line.strip() and not line.startswith("Location:")
    ]
    last = lines[-1].removeprefix("Error: ") if lines else "no reason given"
    return re.split(rf"{re.escape(str(path))}['\"]?: ", last)[-1].strip(" .")[:200]
