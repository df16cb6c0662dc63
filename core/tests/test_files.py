import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import BadInput
from gaze_core.files import safe_name, staged_folder, write_atomically


def test_an_interrupted_write_changes_nothing(tmp_path):
    write_atomically(tmp_path / "old" / "report.json", "before")
    for folder in (tmp_path / "old", tmp_path / "new" / "deeper"):
        with pytest.raises(KeyboardInterrupt), staged_folder(folder) as stage:
            (stage / "report.json").write_text("after")
            raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*")] == ["old", "report.json"]
    assert (tmp_path / "old" / "report.json").read_text() == "before"


def test_a_folder_that_cannot_be_made_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="writable folder"):
        write_atomically(tmp_path / "file" / "report.json", "")


@settings(derandomize=True)
@given(st.text() | st.sampled_from(["..", "../up", "CON", "nul.txt", "-rf", "é" * 400]))
def test_any_text_makes_one_harmless_file_name(text):
    name = safe_name(text)
    assert (
        0 < len(name.encode()) < 200 and name[0] not in ".-" and not set(name) & set('/\\:*?"<>|\0')
    )
    assert name.lower().split(".")[0] not in ("con", "nul")
