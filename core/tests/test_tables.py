import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core.errors import BadInput
from gaze_core.tables import table as tables
from gaze_core.tables.table import METRES, read_table

COLUMNS = {"title": ("name",), "width": (), "note": ()}


def read(folder, text):
    path = folder / "works.csv"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_table(path, COLUMNS, ("title", "width"))


def widths(folder, text):
    return read(folder, text).numbers("width", units=METRES).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "title,width_cm\nCafé,80.5\nSea,1200\n",
        "\ufeffTITLE ,Width (cm) \r\nCafe\u0301,80.5\r\nSea,1200",
        "sep=;\nName;Width [CM]\nCafé;80,5\nSea;1.200\n;\n;\n",
        "title\twidth in centimetres\nCafé\t80,5\nSea\t1\u00a0200,0\n",
        'Spring show, draft\n\nwidthCm,extra,title,\n"80.5",x,"Café",\n\n"1,200",,Sea,\n',
        "title,width,note\n,[cm],-\nCafé,80.5\nSea,1200\n",
        "title;width_cm\n-;cm\nCafé;80,5\nSea;1200\n",
        "title, width\nCafé, 805 mm\nSea, 12m\n",
        "title,width_cm\nCafé,80.5\nSea,1.2e3\nTotal,1280.5\n",
        "title,width_cm\nCafé,80.5\nRoom 1 total,\ntitle,width_cm\nSea,1200\n# exported today\n",
        "title,width\uff08cm\uff09\nCafé,\uff18\uff10\uff0e\uff15\nSea,1200\n",
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_values(tmp_path, text):
    assert read(tmp_path, text).text("title") == ["Café", "Sea"]
    assert widths(tmp_path, text) == pytest.approx([0.805, 12.0])


def test_a_work_called_total_is_kept(tmp_path):
    assert widths(tmp_path, "title,width_m\nA,1\nB,2\nTotal,2\n") == [1, 2, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'title,width_mm\nA,800\nB,"1,234"\n',
            r"line 3: width_mm '1,234' could mean 1234 or 1.234: write it as",
        ),
        ("title;width_mm\nA;1.234\n", r"line 2: .* could mean 1234 or 1.234"),
        ("title;width_m\nA;1.5\nB;2,5\n", r"line 3: .* one decimal mark"),
        ("title,width_m\nA,1,5\n", r"line 2: there are more cells than headers"),
        ('title,width_m,note\nA,1,"open\nB,2,x\n', r"line 2: a quote does not close"),
        ('title,width_m\n"two\nlines",1\n\nB,wide\n', r"line 5: width_m 'wide' is not a number"),
        ("title,width_m\nA,inf\n", "not a number"),
        ("title,width_m\nA,1e999\n", "too large"),
        ("title,width_m\nA,\n", "line 2: width_m has no value"),
        ("title,width\nA,80\n", "needs a unit"),
        ("title,breadth\nA,80\n", r"no width column \(line 1 has: title, breadth\)"),
        ("title,width_cm,width_in\nA,80,31\n", "two width columns"),
        ("title,width_m\n", "no rows"),
        ("", "is empty"),
        ("title,width_m\nCafé,1\n".encode("cp1252"), "not UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "CSV UTF-8"),  # how a true .xls starts
        pytest.param(
            "title,width_m\n" + "x" * 60_000, "limit of 50,000 characters", id="long line"
        ),
        pytest.param("title,width_m" + "," * 3000, "limit of 2,000 columns", id="wide"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        widths(tmp_path, text)


def test_sizes_past_the_limits_are_refused_before_any_row_is_parsed(tmp_path):
    with pytest.raises(BadInput, match="limit of 5,000,000 rows"):
        read(tmp_path, "not a header" + "\n" * (tables.LIMIT_ROWS + 2))
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(tables.LIMIT_MB * 10**6 + 1)
    with pytest.raises(BadInput, match="limit of 300 MB"):
        read_table(tmp_path / "huge.csv", COLUMNS)


@pytest.mark.parametrize(
    ("title", "step"), [("Show", 1), ("Show", 2), ('"Show"', 1)], ids=["tidy", "gaps", "quotes"]
)
def test_rows_keep_their_lines_across_blocks(tmp_path, title, step):
    rows = (f"w{row % 7},{row or ''}" + "\n" * step for row in range(20_000))
    table = read(tmp_path, f"{title}\ntitle,width\n" + "".join(rows))
    assert table.numbers("width", blank=-1).tolist() == [-1, *range(1, 20_000)]
    assert table.lines.tolist() == list(range(3, 3 + 20_000 * step, step))
    assert table.labels("title")[1].tolist() == [row % 7 for row in range(20_000)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    rows=st.lists(
        st.tuples(st.text('ab ,;"\né=', max_size=8), st.integers(-(10**8), 10**8)),
        min_size=1,
        max_size=6,
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ",")]),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator, marks):
    local = str.maketrans({",": marks[0], ".": marks[1]})
    text = io.StringIO()
    cells = [(f"<{title}>", f"{cents / 100:,.2f}".translate(local)) for title, cents in rows]
    csv.writer(text, delimiter=separator).writerows([("title", "width"), *cells])
    table = read(tmp_path_factory.mktemp("table"), text.getvalue())
    assert table.text("title") == [title for title, _ in cells]
    assert table.numbers("width").tolist() == [cents / 100 for _, cents in rows]


def test_a_row_of_units_may_not_contradict_the_header(tmp_path):
    with pytest.raises(BadInput, match=r"Line 2 .* gives mm under 'width_cm'"):
        read(tmp_path, "title,width_cm\n,mm\nSea,1200\n")
