"""Whatever users and runs do to a folder in turn, nothing that a user wrote is lost."""

import random

import pytest

from gaze_core.errors import BadInput
from gaze_core.ledger import LEDGER, output_folder, write_output

NAMES = ["report.html", "placed.blend", "views/a.png", "views/b.png"]


def texts(folder):
    return {
        path.read_text() for path in folder.rglob("*") if path.is_file() and path.name != LEDGER
    }


@pytest.mark.parametrize("seed", range(10))
def test_users_files_survive_and_ours_do_not_pile_up(tmp_path, seed):
    rng, theirs, ours, said = random.Random(seed), {}, {}, []
    moved = set()
    (tmp_path / "views").mkdir()
    for step in range(25):
        names = rng.sample(NAMES, rng.randint(1, 3))
        if rng.random() < 0.4:
            theirs[names[0]] = f"user {step}"
            ours.pop(names[0], None)
            (tmp_path / names[0]).write_text(theirs[names[0]])
            continue
        ours = {name: text for name, text in ours.items() if not name.startswith("views")}
        with output_folder(tmp_path, said.append, clears=["views/*"]) as stage:
            (stage / "views").mkdir()
            for name in names:
                ours[name] = f"run {step} {name}"
                (stage / name).write_text(ours[name])
        moved |= {theirs.pop(name) for name in names if name in theirs}
        assert texts(tmp_path) == {*moved, *theirs.values(), *ours.values()}
        assert len(said) == len(moved)


@pytest.mark.parametrize(
    "ledger", ["", "[]", '{"format": 1, "files": 3}', '{"format": 2}', "\udcff"]
)
def test_a_damaged_ledger_makes_nothing_ours(tmp_path, ledger):
    write_output(tmp_path / "a.csv", "first", print)
    (tmp_path / LEDGER).write_text(ledger, errors="surrogateescape")
    write_output(tmp_path / "a.csv", "second", print)
    assert texts(tmp_path) == {"first", "second"}


def test_a_folder_in_the_way_is_refused_before_anything_moves(tmp_path):
    (tmp_path / "a.html").write_text("mine")
    (tmp_path / "b.json").mkdir()
    with pytest.raises(BadInput, match="is a folder"), output_folder(tmp_path, print) as stage:
        (stage / "a.html").write_text("ours")
        (stage / "b.json").write_text("ours")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "b.json"]
