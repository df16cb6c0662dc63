"""Lists in the layouts of museums and galleries, as CSV and .xlsx. The works are made up."""

import datetime
import zipfile

import pytest
from openpyxl import Workbook
from PIL import Image
from placement_levels import place, rooms

from gaze_core import BadInput, Group, Pipeline
from gaze_core.brief.brief import Search
from gaze_core.placement.exhibition.works import read_works


def read(folder, text, mapping=""):
    (folder / "list.csv").write_text(text, encoding="utf-8")
    return read_works(Group(works=str(folder / "list.csv"), work_columns=mapping), ())


def sizes(found):
    """Width and height in centimetres."""
    return [tuple(round(side * 100, 1) for side in work.size) for work in found.works]


def said(found):
    return " ".join(found.warnings)


def titles(found):
    return "".join(work.title for work in found.works)


@pytest.mark.parametrize(
    "text",
    [
        "Object Number,Is Highlight,Object ID,Object Name,Title,Artist Role,Artist Display Name,"
        "Dimensions\n7.1,False,55,Painting,Sea,Artist,Ann,23 5/8 x 31 1/2 in. (60 x 80 cm)",
        "Title,Artist,Dimensions,AccessionNumber,Depth (cm),Diameter (cm),Height (cm),Length (cm),"
        'Width (cm),Seat Height (cm)\nSea,Ann,"23 5/8 x 31 1/2"" (60 x 80 cm)",7.1,0,,60.01,,80,',
        "id,accession_number,artist,artistRole,title,dimensions,width,height,depth,units\n"
        '1,7.1,Ann,artist,Sea,"support: 500 x 700 mm\nframe: 600 x 800 x 38 mm",500,700,,mm',
        "accessionnum,title,dimensions,attribution\n7.1,Sea,overall: 60 x 80 cm,Ann",
        'main_reference_number,title,artist_display,dimensions\n7.1,Sea,"Ann\nDutch",60 x 80 cm',
        "ObjectNumber,Title,Maker,Measurements\n7.1,Sea,Ann,h 60cm x w 80cm",
        "Inv.-Nr.;Künstler/in;Titel;Maße (H x B) in cm\n7.1;Ann;Sea;60,0 x 80,0",
        "Inventarnummer;Künstler;Titel;Bildmaß;Rahmenmaß\n7.1;Ann;Sea;50 x 70 cm;60 x 80 cm",
        "N° d'inventaire;Auteur;Titre;Hauteur (cm);Largeur (cm)\n7.1;Ann;Sea;60;80",
        "Stock No,Artist,Title,W x H (mm)\n7.1,Ann,Sea,800 x 600",
        'Spring show\n\nRef,Artist,Title,"Height\n(cm)","Width\n(cm)"\n7.1,Ann,Sea,60,80',
        "Inv,Artist,Title,Height (in),Width (in),Height (cm),Width (cm)\n7.1,Ann,Sea,24,31,60,80",
        'Inv,Artist,Title,H (in),W (in)\n7.1,Ann,Sea,23 5/8,31½"',
        "Inv,Artist,Title,Size,Framed?,Frame size\n7.1,Ann,Sea,50 x 70 cm,yes,60 x 80 cm",
        "Inv,Artist,Title,H,W,Unit,Height (framed),Width (framed)\n7.1,Ann,Sea,50,70,cm,60,80",
        "Inv,Artist,Title,H,W,Unit,Image Height,Image Width\n7.1,Ann,Sea,60,80,cm,3000,4000",
        "Inv,Artist,Title*,Height*,Width (W),Unit\n7.1,Ann,Sea,60,80,cm",
        "Inv,Artist,Title,Size,H (cm),W (cm)\n7.1,Ann,Sea,60 x 80 cm,0.6,0.8",
        "Inv,Artist,Title,H cm,W cm,Frame width (cm)\n7.1,Ann,Sea,60,80,5",
        "Inv,artist_first_name,Title,Dimensions,Height,Width\n7.1,Ann,Sea,60 x 80 cm,23.6,31.5",
    ],
)
def test_each_layout_gives_the_same_work(tmp_path, text):
    found = read(tmp_path, text)
    assert [(w.inventory_number, w.artist, w.title) for w in found.works] == [("7.1", "Ann", "Sea")]
    assert sizes(found) == [(80, 60)] and not found.unhung


def test_the_shared_lists_give_their_known_results(shared):
    found = read_works(Group(works=str(shared / "cases" / "dimensions.csv")), ())
    assert sizes(found) == [(103, 88), (64.8, 96.8), (42.5, 50.5), (38.7, 29.8)]
    assert [title for title, _ in found.unhung] == ["Late Loan"]
    found = read_works(Group(works=str(shared / "cases" / "framed.csv")), ())
    assert sizes(found) == [(110, 130), (80, 70), (60, 50), (80, 70), (80, 70), (80, 70)]
    assert titles(found) == "ABCDEF"
    assert [work.section for work in found.works] == ["Early"] * 4 + ["Late"] * 2


def test_the_height_is_first_unless_the_header_or_the_picture_says_otherwise(tmp_path):
    Image.new("RGB", (30, 42)).save(tmp_path / "tall.png")
    rows = "\nA,60 x 80 cm,\nB,60 x 80 cm,tall.png\nC,H 60 x W 80 cm,tall.png"
    found = read(tmp_path, "title,size,image" + rows)
    assert sizes(found) == [(80, 60), (60, 80), (80, 60)]
    assert "height first, as museums write them, for 'A'." in said(found)
    assert "width first for 'B'," in said(found) and "round from the size for 'C'." in said(found)
    found = read(tmp_path, "title,size (W x H),image" + rows)
    assert sizes(found) == [(60, 80), (60, 80), (80, 60)] and "first" not in said(found)


def test_the_run_names_framed_works_and_unused_columns(tmp_path):
    header = "title,h cm,w cm,framed height,framed width,lender,empty\n"
    found = read(tmp_path, header + "A,50,70,60,80,Ann,\nB,50,70,,,Bo,")
    assert sizes(found) == [(80, 60), (70, 50)]
    assert found.warnings == [
        "list.csv: the framed size was used for 'A'; there is none for 'B'.",
        "list.csv: these columns were not used: lender.",
    ]


def test_columns_that_are_the_other_way_round_give_way_to_the_text(tmp_path):
    header = "title,dimensions,width,height,units\n"
    found = read(tmp_path, header + "A,support: 500 x 400 mm,500,400,mm\nB,,300,200,mm")
    assert sizes(found) == [(40, 50), (20, 30)]
    assert "disagree with the text of dimensions for 'A', 'B'" in said(found)
    found = read(tmp_path, header + "A,50 x 40 cm,40,50,cm\nB,,30,20,cm\nC,50 x 40 cm,46,56,cm")
    assert sizes(found) == [(40, 50), (30, 20), (46, 56)]
    assert len(found.warnings) == 1 and "disagree with the text of dimensions for 'C'" in said(
        found
    )


def test_rows_that_cannot_hang_are_listed_with_the_reason_and_the_rest_hang(tmp_path):
    rows = {
        "Loan,,TBC": "line 2 of list.csv has no size ('TBC')",
        "Blank,,": "has no size",
        "Bare,,60 x 80": "no unit",
        "Scroll,,H. 60 cm": "no height and width that can be read",
        "Speck,,0.6 x 0.8 cm": "check its size and unit",
        "Box,,object: 500 x 400 x 300 mm": "0.3 m deep",
        "Jar,,H. 30 cm; Diam. 12 cm": "0.12 m deep",
        "Figure,Sculpture,180 x 60 x 20 cm": "listed as 'Sculpture'",
    }
    hanging = "\nA,Wall sculpture,60 x 80 x 9 cm\nB,,framed: 20 x 18 x 18 cm"
    found = read(tmp_path, "title,classification,dimensions\n" + "\n".join(rows) + hanging)
    assert titles(found) == "AB"
    for (row, words), (title, reason) in zip(rows.items(), found.unhung, strict=True):
        assert row.startswith(title) and words in reason


def test_a_work_with_no_size_leaves_the_goal_unmet_and_the_others_keep_their_credits(tmp_path):
    read(tmp_path, "inv,artist,title,h cm,w cm\n7,Ann,Sea,60,80\n8,Bo,Loan,tbc,tbc")
    group = Group(works=str(tmp_path / "list.csv"))
    outcome = place(Pipeline(), rooms(1, 1).level(), group, search=Search(steps=0))
    assert [(p.inventory_number, p.artist, p.width) for p in outcome.panels] == [("7", "Ann", 0.8)]
    assert [title for title, _ in outcome.unhung] == ["Loan"]
    assert not outcome.met and "1 of the 2 works" in outcome.groups[0].shortfall


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title,size,section\nA,@,Sea\nB,@,\nC,@,Land\nD,@,", "Sea Sea Land Land"),
        ("title,size,section\n,,Sea\nA,@,\nB,@,\n,,Land\nC,@,", "Sea Sea Land"),
        ("inv,title,size\nSea,,\n1,A,@\n2,B,@\nLand\n3,C,@\nPrinted on Monday", "Sea Sea Land"),
        ("title,size\nSea\nA,@\nB,@\nLand\nC,@", "Sea Sea Land"),
        ("title,size,note\n,(cm),\nA,@,\n,,Lent by Ann\nB,@,", "- -"),
        ("title,size\nA,@\nRoom 2\nB,@", "- Room 2"),
        ("title,size,section\nA,@,Sea\nB,@,Sea\nC,@,\nD,@,", "Sea Sea - -"),
    ],
)
def test_a_section_named_once_holds_for_its_block(tmp_path, text, expected):
    found = read(tmp_path, text.replace("@", "60 x 80 cm"))
    assert " ".join(work.section or "-" for work in found.works) == expected and not found.unhung


@pytest.mark.parametrize(
    ("orders", "expected", "words"),
    [
        ("1.10 1.9 1.1 2.1", "CBAD", ""),
        ("1.11 1.9 1.2", "CBA", ""),
        ("10 2b 2 2a TBC 3", "CDBFAE", ""),
        ("1.2.10 1.2.9 1.3", "BAC", ""),
        ("IX.1 V.2 X.1 IV.3", "DBAC", ""),
        ("B1 A10 A9", "CBA", ""),
        ("1.1 1.2 1.9 1.1 1.11", "ABCDE", "1.1 on line 5 as 1.10"),
        ("1.10 1.20 1.90 1.10 1.11", "ABCDE", "1.1 on line 5 as 1.10"),
        ("2 1.5 1.25 1", "DCBA", "1.25 comes before 1.5"),
        ("2 1.5 -1 0.5", "CDBA", ""),
    ],
)
def test_orders_count_as_people_do(tmp_path, orders, expected, words):
    rows = (
        f"{title},1,1,{order}\n" for title, order in zip("ABCDEF", orders.split(), strict=False)
    )
    found = read(tmp_path, "title,w (m),h (m),order\n" + "".join(rows))
    assert titles(found) == expected and (words in said(found) if words else not found.warnings)


def test_inventory_numbers_that_repeat_are_pointed_out(tmp_path):
    rows = "7,A,1,1\n7,B,1,1\n7,A,1,1\ntbc,C,1,1\ntbc,C,1,1"
    found = read(tmp_path, "inv no,title,w (m),h (m)\n" + rows)
    assert titles(found) == "ABCC" and len(found.warnings) == 2
    assert "'A', 'B' share the number 7" in said(found) and "hangs once (line 4)" in said(found)


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("Caption,Title,Outer (cm),Size\nSea,Dr,60 x 80,1 x 1 m", "title=caption, size=Outer (cm)"),
        ("Title,Dimensions\nSea,80 x 60 cm", "width x height=Dimensions"),
        ("Title,a,b\nSea,60,80", "height (cm)=a; width (cm)=b"),
        ("Title,width (cm),height (cm)\nSea,60,80", "width=height (cm), height=width (cm)"),
        ("Title,Size,Size,Image\nSea,A4,60 x 80 cm,yes", "dimensions=Size#2, image="),
    ],
)
def test_columns_can_be_mapped(tmp_path, text, mapping):
    found = read(tmp_path, text, mapping)
    assert (titles(found), sizes(found)) == ("Sea", [(80, 60)])


@pytest.mark.parametrize(
    ("text", "mapping", "words"),
    [
        ("Caption,Size\nSea,60 x 80 cm", "", "no title column .* title=HEADER"),
        ("Title,Size\nSea,60 x 80 cm", "artist=Painter", "no column 'Painter'"),
        ("Title,Size\nSea,60 x 80 cm", "colour=Size", "Cannot map .* 'colour'"),
        ("Title,Size\nSea,TBC", "", "No work in the list can hang.* line 2"),
        ("Title;Size;Order\nSea;60 x 80 cm;01. Okt", "", "has become a date"),
        ('Title,w (mm),h (mm)\nSea,"1,234",800', "", "could mean 1234 or 1.234"),
        ("Title,width (cm),Width cm,h (cm)\nSea,80,81,60", "", "two width cm columns"),
    ],
)
def test_what_is_unclear_is_refused_with_the_remedy(tmp_path, text, mapping, words):
    with pytest.raises(BadInput, match=words):
        read(tmp_path, text, mapping)


def workbook(path, rows, merged=(), formats=()):
    """After a cover and a hidden list."""
    book = Workbook()
    book.active.append(["Spring show"])
    hidden, sheet = book.create_sheet("Old"), book.create_sheet("Works")
    hidden.sheet_state = "hidden"
    for row in ["Title", "Size"], ["Withdrawn", "1 x 1 m"]:
        hidden.append(row)
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(path)
    return Group(works=str(path))


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts["xl/worksheets/sheet3.xml"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new) if "sheet3" in name else content)


def test_a_workbook_is_read_as_its_sheet_shows(tmp_path):
    rows = [
        ["Checklist"],
        ["Inv. no.", "Title", "Framed (cm)", None, "Artist", "Order", "Size"],
        [None, None, "Height", "Width"],
        ["The Sea"],
        [7, "B", "=50+10", 80.5, "Ann", 1.1],
        [8, "A", None, None, None, 1.9, "Sheet: 30 x 40 cm\nMount: 50 x 60 cm"],
        [9, "Loan", "#REF!", "#REF!"],
    ]
    merged = "A1:G1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "F2:F3", "G2:G3", "A4:G4", "E5:E6"
    group = workbook(tmp_path / "list.xlsx", rows, merged, [("F5", "0.00"), ("A5", "000")])
    rewrite(group.works, b"50+10</f><v />", b"50+10</f><v>60</v>")
    found = read_works(group, ())
    assert [(w.inventory_number, w.title, w.artist, w.section) for w in found.works] == [
        ("8", "A", "Ann", "The Sea"),
        ("007", "B", "Ann", "The Sea"),
    ]
    assert sizes(found) == [(60, 50), (80.5, 60)]
    assert "line 7 of list.xlsx, sheet 'Works' (9) has no size" in found.unhung[0][1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"<sheetData>", b" " * 31_000_000 + b"<sheetData>", "30 MB of unpacked cells"),
        (b'<row r="2"', b'<row r="20001"', "20,000 rows"),
        (
            b"<worksheet",
            b'<!DOCTYPE w [<!ENTITY a "a">]><worksheet',
            "cannot be read as a workbook",
        ),
        (b"</sheetData>", b"", "cannot be read as a workbook"),
        (b"<sheetData>", b"<sheetData>", "has become a date"),
    ],
    ids=["swelling", "long", "entities", "broken", "date"],
)
def test_a_workbook_past_its_limits_or_broken_is_refused(tmp_path, old, new, words):
    rows = [["Title", "Size", "Order"], ["Sea", "60 x 80 cm", datetime.date(2020, 10, 1)]]
    group = workbook(tmp_path / "list.xlsx", rows)
    rewrite(group.works, old, new)
    with pytest.raises(BadInput, match=words):
        read_works(group, ())


def test_units_in_a_row_of_their_own(tmp_path):
    assert sizes(read(tmp_path, "Title,Height,Width\n,in,in\nSea,10,20\n")) == [(50.8, 25.4)]
    mapped = read(tmp_path, "Title,Up,Along\n,cm,mm\nSea,60,800\n", "height=Up, width=Along")
    assert sizes(mapped) == [(80, 60)]


def test_a_list_of_too_many_works_is_refused_before_its_end_is_read(tmp_path):
    with pytest.raises(BadInput, match="limit of 2,000 works"):
        read(tmp_path, "Title,Size\n" + "Sea,60 x 80 cm\n" * 9000 + '"never closed')
