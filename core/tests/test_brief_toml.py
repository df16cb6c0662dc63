import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import BadInput, Brief, Group
from gaze_core.brief import brief_toml
from gaze_core.brief.brief import FORMATS, Box, Rules
from gaze_core.brief.overrides import all_keys

DOCS = Path(__file__).parents[2] / "docs"

lengths = st.floats(0.05, 50)
groups = st.builds(
    Group,
    name=st.text(max_size=8),
    target=st.none() | st.floats(0.001, 1e6),
    count=st.none() | st.integers(1, 5000),
    sizes=st.lists(st.tuples(lengths, lengths), max_size=3).map(tuple),
    formats=st.lists(st.sampled_from(list(FORMATS)), max_size=2).map(tuple),
    each_once=st.booleans(),
)
boxes = st.lists(
    st.builds(Box, keep_out=st.booleans(), low=st.tuples(lengths, lengths, lengths)), max_size=2
)
briefs = st.builds(
    Brief,
    groups=st.lists(groups, min_size=1, max_size=3).map(tuple),
    rules=st.builds(Rules, min_gap=st.none() | lengths, boxes=boxes.map(tuple)),
)


def load(folder, text, **options):
    (folder / "brief.toml").write_bytes(text.encode())
    return brief_toml.load(folder / "brief.toml", **options)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(briefs)
def test_a_saved_brief_loads_unchanged(tmp_path_factory, brief):
    assert load(tmp_path_factory.getbasetemp(), brief_toml.dumps(brief)) == brief


def test_a_brief_as_typed_on_windows(tmp_path):
    text = "\ufeff[[groups]]\r\nsizes = '0.8 X 0.6'\r\ncount = 3.0\r\ntarget = 30\r\nimages = 'art\\new'\r\n"
    (group,) = load(tmp_path, text).groups
    assert group == Group(
        sizes=((0.8, 0.6),), count=3, target=30.0, images=str(tmp_path / "art" / "new")
    )
    assert group.aim == "target"


def test_paths_are_saved_relative_to_the_brief(tmp_path):
    brief = Brief(groups=(Group(works=str(tmp_path / "lists" / "works.csv")),))
    assert 'works = "lists/works.csv"' in brief_toml.dumps(brief, tmp_path)


def test_a_level_has_its_own_overrides(tmp_path):
    text = "[[groups]]\nname = 'A'\ncount = 3\n[[groups]]\nname = 'B'\n[levels.'hall*']\nseed = 7\ngroups.B.count = 9\n"
    hall, other = (load(tmp_path, text, level=Path(name)) for name in ("x/Hall2.glb", "x/yard.glb"))
    assert (hall.seed, [group.count for group in hall.groups]) == (7, [3, 9])
    assert (other.seed, [group.count for group in other.groups]) == (0, [3, None])


def test_a_new_target_replaces_the_goal_most_but_not_a_guarantee():
    brief = Brief(groups=(Group("a", goal="most"), Group("b", goal="guarantee")))
    changed = brief_toml.overlay(brief, {"group": {"target": 5}})
    assert [group.aim for group in changed.groups] == ["target", "guarantee"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[groups]]\ntaget = 3", "unknown key 'groups.taget': write 'target'"),
        ("[rules]\nMin-Gap = 1", "write 'min_gap'"),
        ("count = 3", "write 'count' in the table groups"),
        ("[rules]\nseed = 3", "write 'seed' at the top"),
        ("[groups]\ncount = 3", "start each new one with [[groups]]"),
        ("[[groups]]\ncount = 2.5", "give a whole number"),
        ("[[groups]]\ncount = true", "give a whole number"),
        ("[[groups]]\ncount = 9999", "from 1 to 5000"),
        ("[[groups]]\ntarget = nan", "ordinary number"),
        ("[[groups]]\nsizes = ['80cm']", "is not a size"),
        ("[[groups]]\ntarget = 1,5", "not valid TOML"),
        ('[[groups]]\nimages = "art\\new"', "write paths with /"),
        ("[levels.unused]\nsed = 1", "write 'seed'"),
        ("version = 2", "update Gaze Placement"),
        pytest.param("#" * 1_100_000, "over the limit", id="too large"),
    ],
)
def test_a_fault_is_named_with_its_remedy(tmp_path, text, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        load(tmp_path, text)


def test_the_manual_lists_every_key():
    manual, listed, table = (DOCS / "settings.md").read_text(encoding="utf-8"), set(), ""
    for heading, key in re.findall(
        r"^(?:### `\[+([\w.]+)\]+`|\| `(\w+)` \|)", manual.partition("## Keys")[2], re.M
    ):
        table = heading or table
        listed.add((table, key) if key else tuple(heading.rpartition(".")[::2]))
    assert listed == set(all_keys(Brief))


@pytest.mark.parametrize("page", ["briefs.md", "venues.md"])
def test_the_manuals_briefs_load(tmp_path, page):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)
    assert examples and all(load(tmp_path, example) != Brief() for example in examples)


def test_reading_a_brief_loads_no_numpy():
    subprocess.run(
        [
            sys.executable,
            "-c",
            "import sys, gaze_core.brief.brief_toml; sys.exit('numpy' in sys.modules)",
        ],
        check=True,
    )
