"""Tell which column of a list holds what, by its header or the user's mapping."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ....errors import BadInput
from ....progress import finish
from ....tables.header import (
    Header,
    header_rows,
    name_key,
    places_of,
    split_mapping,
    split_unit,
    unit_named,
)
from ....tables.table import METRES, Table, reading_rows, sheets_of
from ...pictures import MOST_PICTURES
from .words import is_framed, is_unframed, plain, side_named, split_order

LIMIT_MB = 50  # 2,000 works with a page of provenance each take a fifth of it
MOST_ROWS = 2 * MOST_PICTURES  # each work may have a heading


def _numbered(*names: str) -> tuple[str, ...]:
    return tuple(f"{name} {end}" for name in names for end in ("number", "no", "nr", "num"))


def _listed(names: str) -> tuple[str, ...]:
    return tuple(names.split(", "))


COLUMNS = {
    "title": _listed(
        "name, work, artwork, artwork title, work title, title of work, object title, titles, "
        "title date, title and date, title year, titel, werktitel, werk, titre, œuvre, oeuvre, "
        "titre de l'œuvre, titolo, título"
    ),
    "unit": _listed("units, measurement unit, dimension unit, einheit, unité, eenheid"),
    "image": _listed(
        "file, picture, image file, filename, image path, image filename, bilddatei, fichier"
    ),
    "priority": _listed("highlight, is highlight, key work, priorität, priorité"),
    "section": _listed(
        "theme, exhibition section, chapter, sektion, kapitel, thema, thème, sectie, sezione, "
        "sección, room, raum, saal, salle, zaal"
    ),
    "order": (
        *_listed("sequence, hang order, hanging order, reihenfolge, ordre, volgorde"),
        *_numbered("cat", "catalogue", "catalog", "checklist", "kat"),
    ),
    "hook drop": ("wire drop", "drop"),
    "inventory number": (
        *_numbered("inventory", "inv", "accession", "acc", "object", "stock", "main reference"),
        *_listed(
            "inventarnummer, inventar nr, objektnummer, objectnummer, inventarisnummer, "
            "numéro d'inventaire, n° d'inventaire, n° inventaire, n° inv, inventaire, inventario, "
            "inventory, inv, accession, stock, inventory id, loan number, loan no, object id, "
            "reference, ref, sku"
        ),
    ),
    "artist": _listed(
        "artists, artist name, artist display name, artist title, artist display, artist maker, "
        "maker, principal maker, creator, creators, attribution, photographer, author, künstler, "
        "künstlerin, künstler in, artiste, auteur, kunstenaar, vervaardiger, artista, autore, autor"
    ),
    "artist first name": (),
    "artist last name": ("artist surname",),
    "series": _listed("pair, pair series, series pair, pendant, serie, série"),
    "classification": _listed(
        "object type, artwork type, type, category, object name, gattung, objektart, domaine"
    ),
    "medium": _listed("materials, material, technique, technik"),
}
# Of these an export may have several alike, and the first will do.
_DESCRIPTIVE = ("inventory number", "artist", "series", "classification", "medium")
_SIZE_WORD = re.compile(
    r"dimensions?|dims?|sizes?|measurements?|measures|masse?|abmessungen|grosse|format|mesures"
    r"|taille|afmetingen|maten|dimensioni|misure|dimensiones|medidas"
)
_PART_WORD = re.compile(
    r"unframed|sheet|paper|image|sight|plate|mount(?:ed)?|mat|support|canvas|overall|bild|blatt"
)
_FILLER = re.compile(
    r"item|art|artwork|object|objekt|work|werk|of|the|de|en|display|text|metric|imperial|measured"
    r"|with|without|incl|including|excl|excluding|mit|ohne|avec|sans|hors|met|zonder|outer|outside"
    r"|physical|description|approx"
)


@dataclass(frozen=True)
class SizeColumn:
    """What a header such as "Framed height (cm)" or "Size (W x H)" says."""

    side: str  # "" for a text of dimensions
    label: str  # what was measured, such as "framed" or "sheet"; "" for the work
    unit: str
    order: tuple[str, ...] = ()
    place: int = 0  # tells apart columns whose headers say the same

    @property
    def name(self) -> str:
        """Its name in the table, and in messages."""
        words = self.label, self.side or " x ".join(self.order) or "dimensions", self.unit
        return " ".join(filter(None, words)) + f" #{self.place}" * bool(self.place)


@dataclass(frozen=True)
class Listing:
    """A list's table, which has all of the file's columns, and those of them that give sizes."""

    table: Table
    sizes: tuple[SizeColumn, ...]
    others: tuple[str, ...]  # the table's names for the columns that mean nothing here
    leading: tuple[str, ...]  # and for those before the titles


def read_listing(path: Path, mapping: str) -> Listing:
    """From the first sheet and row that has a header for titles and one for sizes."""
    mapped = _mapped(mapping)
    nearest, sheet_name = Header(0, ",", [], {}), path.name
    for sheet in sheets_of(path, LIMIT_MB):
        for row in header_rows(sheet.first_lines):
            header, sizes = _recognized(row, mapped)
            sides = {size.side for size in sizes}
            sized = sides & {"", "diameter"} or len(sides - {"depth"}) > 1
            if "title" in header.places and sized:
                _refuse_missing(sheet.name, header, mapped)
                known = {at for places in header.places.values() for at in places}
                others = {f"#{at}": [at] for at in range(len(row.cells)) if at not in known}
                # A row that lacks one of these may be a total or a remark.
                keys = ["title", *(size.name for size in sizes if _is_main(size, sizes))]
                header = replace(header, places=header.places | others)
                table = finish(reading_rows(sheet, header, keys, MOST_ROWS))
                title = header.places["title"]
                leading = tuple(name for name, at in header.places.items() if at < title)
                return Listing(table, sizes, tuple(others), leading)
            if _merit(header) > _merit(nearest):
                nearest, sheet_name = header, sheet.name
    found = ", ".join(cell.strip()[:30] for cell in nearest.cells[:12] if cell.strip())
    if not found:
        raise BadInput(f"{path.name} is empty: give a table with a header row.")
    _refuse_missing(sheet_name, nearest, mapped)
    lack, remedy, name = "title column", "one 'title'", "title"
    if "title" in nearest.places:
        lack, name = "columns for sizes", "dimensions"
        remedy = "two 'width' and 'height', or one 'dimensions'"
    raise BadInput(
        f"{sheet_name} has no {lack} (line {nearest.line} has: {found}): head {remedy}, "
        f"or map one in the list's columns, as {name}=HEADER."
    )


def size_column(header: str) -> SizeColumn | None:
    """None unless all of the header's words outside brackets belong to a size."""
    text = plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header[:200].strip(" *"))).replace("_", " ")
    order, text = split_order(text.replace("\n", " "))
    text = re.sub(r"\b(rahmen|bild|blatt|objekt|(?:un)?framed?+)(?=[a-z]{4})", r"\1 ", text)
    words = re.findall(r'[^\W\d]+|"', text)
    units = [unit_named(word) for word in words if unit_named(word) in (*METRES, "px")]
    unit = next((each for each in units if each != "in"), "in" if units else "")  # as in "in cm"
    sides = list(set(filter(None, map(side_named, words))))
    framed = is_framed(text)
    label = "framed" if framed else " ".join(filter(_PART_WORD.fullmatch, words))
    named = sides or order or any(map(_SIZE_WORD.fullmatch, words))
    outside = re.findall(r"[^\W\d]+", re.sub(r"\(.*\)", " ", text))
    if not (named or framed or is_unframed(text)) or unit == "px" or sides[1:]:
        return None
    if not all(map(_belongs_to_size, outside)):
        return None
    return SizeColumn("".join(sides), "" if is_unframed(text) else label, unit, order)


def _belongs_to_size(word: str) -> bool:
    known = any(each.fullmatch(word) for each in (_SIZE_WORD, _PART_WORD, _FILLER))
    framing = is_framed(word) or is_unframed(word)
    return known or framing or bool(side_named(word)) or unit_named(word) in METRES


def _is_main(size: SizeColumn, sizes: Iterable[SizeColumn]) -> bool:
    pair = [each for each in sizes if each.side in ("width", "height") and not each.label]
    return size in (pair or list(sizes)[:1])


def _merit(header: Header) -> tuple[int, int]:
    return len(header.places), sum(bool(cell.strip()) for cell in header.cells)


Mapped = dict[str, tuple[str, int]]  # by name, a header and which of the columns that have it


def _mapped(mapping: str) -> Mapped:
    mapped = {}
    for typed, header, number in split_mapping(mapping):
        name = next(iter(places_of([typed], COLUMNS)), typed)
        if header is None or not (name in COLUMNS or size_column(name)):
            raise BadInput(
                f"Cannot map the list's column '{typed[:40]}': write NAME=HEADER, with one of "
                f"{', '.join(COLUMNS)}, dimensions, width, height, depth or width x height. "
                "A size may be 'framed', and have a unit."
            )
        mapped[name] = header, number
    return mapped


def _place(cells: list[str], header: str, number: int) -> list[int]:
    """Of the `number`th cell that is spelt exactly so, or else alike, or alike but for its unit."""
    key = name_key(header)
    exact = [at for at, cell in enumerate(cells) if cell.strip() == header]
    alike = [at for at, cell in enumerate(cells) if name_key(cell) == key != ""]
    bare = [at for at, cell in enumerate(cells) if name_key(split_unit(cell[:200])[0]) == key != ""]
    return (exact or alike or bare)[number - 1 : number] if header else []


def _refuse_missing(sheet_name: str, found: Header, mapped: Mapped) -> None:
    for name, (header, number) in mapped.items():
        if header and not _place(found.cells, header, number):
            raise BadInput(
                f"{sheet_name} has no column '{header}' to use as {name}: correct the mapping."
            )


def _recognized(row: Header, mapped: Mapped) -> tuple[Header, tuple[SizeColumn, ...]]:
    """A mapped column replaces those that would have had its meaning."""
    chosen = {name: _place(row.cells, *which) for name, which in mapped.items()}
    taken = {at for places in chosen.values() for at in places}
    cells = ["" if at in taken else cell for at, cell in enumerate(row.cells)]
    places = {
        name: found[:1] if name in _DESCRIPTIVE else found
        for name, found in places_of(cells, COLUMNS).items()
    }
    sizes: dict[SizeColumn, list[int]] = {}
    for at, cell in enumerate(cells):
        if size := size_column(cell):
            # Two widths or heights must agree. Other columns, such as "Framed?", may hold no size.
            if size in sizes and (size.label or size.side not in ("width", "height")):
                size = replace(size, place=at)
            sizes.setdefault(size, []).append(at)
    given: dict[SizeColumn, list[int]] = {}
    for name, found in chosen.items():
        if name in COLUMNS or not (size := size_column(name)):
            places[name] = found
            continue
        meaning = size.side, size.label
        sizes = {each: at for each, at in sizes.items() if (each.side, each.label) != meaning}
        for at in found:
            own = re.sub(r"^[^(\[]*?(?=[(\[]|\W[cm]m\b|$)", "size ", row.cells[at], flags=re.S)
            said = size_column(row.cells[at]) or size_column(own) or size
            given[replace(size, unit=size.unit or said.unit, order=size.order or said.order)] = [at]
    sizes |= given
    places |= {size.name: found for size, found in sizes.items()}
    return replace(row, places={name: at for name, at in places.items() if at}), tuple(sizes)
