"""Each operator, cancelled or refused, leaves the file as it was; and Undo takes it back."""

import bpy
import pytest
from sidebar_scene import ask_for, enabled, inventory, panels, select
from test_signs import build_junction, signs

from gaze_core.brief.brief import MOST_SIZES
from gaze_core.errors import BadInput
from gaze_placement_addon import ui
from gaze_placement_addon.ui.operators import base
from gaze_placement_addon.ui.runtime import session

ops = bpy.ops.gaze_placement
SIZES = "gaze_placement.brief.groups[0].sizes"
# The object to select, and the arguments. A new operator is tried with neither until it is listed.
CALLS = {
    "add_destinations": ("Entrance", {}),
    "add_entry": ("", {"path": SIZES}),
    "compare": ("", {"name": "First"}),
    "delete_alternative": ("", {"name": "Hang 2"}),
    "flip": ("", {"name": "First"}),
    "pick_space": ("", {"number": 1}),
    "remove_entry": ("", {"path": SIZES, "index": 0}),
    "set_arrow": ("sign", {"points": "back"}),
    "set_role": ("Entrance", {"role": "exit"}),
    "set_state": ("", {"state": "forbidden"}),
}
FIRST = {"pick_space": ops.survey, "save_search": ops.search}
# They do nothing without a window. The tests that have one press Esc in a drag, a view and a replay.
IN_A_WINDOW = {"move", "resize", "watch", "replay", "watch_replay", "show_view", "show_preview"}
EVERY = {
    cls.bl_idname.partition(".")[2]: cls
    for cls in ui._classes()
    if issubclass(cls, bpy.types.Operator)
}
NAMES = sorted(EVERY.keys() - IN_A_WINDOW)
CHANGING = [name for name in NAMES if "UNDO" in EVERY[name].bl_options]


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    """Panels and a sign, an alternative that they are compared with, and a log."""
    folder = tmp_path_factory.mktemp("operators")
    build_junction()
    with enabled():
        scene = bpy.context.scene
        ask_for(3).sizes.add().value = 0.8, 0.6
        ops.add_group()
        brief = scene.gaze_placement.brief
        brief.groups[1].use_count, brief.groups[1].count = True, 1
        brief.signs.to.add().value = "Exit"
        output, search = brief.output, scene.gaze_search.settings
        output.previews, output.width, output.height, output.samples = 1, 64, 36, 1
        search.points, search.searches = 1, 100
        ops.place()
        ops.place_signs()
        ops.keep_alternative(name="First")
        ops.compare(name="First")
        ops.save_brief(filepath=str(folder / "brief.toml"))
        rows = [f"{who},{obj.name},{who + 1}" for who in range(9) for obj in panels()]
        (folder / "dwell.csv").write_text("\n".join(["visitor,panel,dwell (s)", *rows]))
        scene.gaze_training.log = str(folder / "dwell.csv")
        brief.seed = 1  # so that placing and loading the brief have something to change
        ops.score()
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "level.blend"))
        yield folder, session.current().pipeline


def plain(value):
    """Settings and custom properties, at any depth."""
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bpy.types.PropertyGroup):
        names = set(value.bl_rna.properties.keys()) - {"rna_type", "active_row"}
        return {name: plain(getattr(value, name)) for name in names}
    if hasattr(value, "to_dict"):
        return {key: plain(item) for key, item in value.items()}
    return (
        value if isinstance(value, str) or not hasattr(value, "__len__") else [*map(plain, value)]
    )


def contents():
    bpy.context.view_layer.update()
    scene = bpy.context.scene
    return {
        **inventory(),
        "settings": plain(scene.gaze_placement),
        "render": (
            scene.render.engine,
            scene.render.resolution_x,
            scene.camera,
            scene.frame_current,
        ),
        **{
            f"object {obj.name}": (
                plain(obj.matrix_basis),
                [each.name for each in obj.users_collection],
                obj.hide_render,
                obj.type == "MESH" and len(obj.data.vertices),
                {key: plain(value) for key, value in obj.items()},
            )
            for obj in bpy.data.objects
        },
    }


@pytest.fixture
def press(request, level, tmp_path, monkeypatch):
    """Calls one operator as its button does, in the level. Gives any refusal."""
    (folder, pipeline), name = level, request.param
    chosen, arguments = CALLS.get(name, ("", {}))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "level.blend"))
    state, operator = session.current(), getattr(ops, name)
    state.pipeline = pipeline
    if name == "foveate":  # its work ends by taking over a window
        monkeypatch.setattr(EVERY[name], "apply", lambda *_: None)
    if "directory" in operator.get_rna_type().properties:
        arguments = arguments | {"directory": str(tmp_path)}
    if name in ("use_scale", "show_figure"):
        bpy.context.scene.unit_settings.scale_length = 100
        with pytest.raises(RuntimeError, match="Scale"):
            ops.survey()
    if "filepath" in operator.get_rna_type().properties:
        path = folder / "brief.toml" if name == "load_brief" else tmp_path / "saved"
        arguments = arguments | {"filepath": str(path)}
    painting = next(
        obj for obj in bpy.context.scene.objects if "gaze_s" in obj and obj not in signs()
    )
    select({"": painting, "sign": signs()[0]}.get(chosen) or bpy.data.objects[chosen])
    if name in FIRST:
        FIRST[name]()

    def call():
        area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        try:  # without a window, Blender crashes on showing the redo panel in an area
            with bpy.context.temp_override(
                area=None if "REGISTER" in operator.bl_options else area
            ):
                assert operator("EXEC_DEFAULT", True, **arguments) == {"FINISHED"}
        except RuntimeError as error:
            assert "Traceback" not in str(error)
            return str(error)
        return ""

    return call


@pytest.mark.parametrize("press", NAMES, indirect=True)
def test_esc_a_refusal_and_undo_each_leave_the_file_as_it_was(press, monkeypatch, tmp_path):
    slices = 1

    def until_esc(work):
        for _ in range(slices):
            try:
                next(work)
            except StopIteration as end:
                return end.value
        work.close()
        raise BadInput("Esc")

    monkeypatch.setattr(base, "finish", until_esc)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    before = contents()
    while refusal := press():
        assert contents() == before and not any(tmp_path.iterdir())
        assert "Esc" in refusal
        slices *= 4
    if contents() != before:
        bpy.ops.ed.undo()
        assert contents() == before
        bpy.ops.ed.redo()
        assert contents() != before


@pytest.mark.parametrize("press", CHANGING, indirect=True)
@pytest.mark.parametrize("slip", ["brief", "panel"])
def test_a_slip_elsewhere_never_leaves_half_of_a_change(press, slip, tmp_path):
    if slip == "brief":
        for _ in range(MOST_SIZES):
            bpy.context.scene.gaze_placement.brief.groups[0].sizes.add()
    else:
        next(obj for obj in bpy.context.scene.objects if "gaze_s" in obj)["gaze_state"] = "pined"
    before = contents()
    assert not press() or (contents() == before and not any(tmp_path.iterdir()))
