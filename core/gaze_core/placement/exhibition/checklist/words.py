"""The words that catalogues use about sizes, in headers and in cells alike.

Patterns match text that `plain` has been through. They cover English, German, French and Dutch,
and the commonest words of Italian and Spanish.
"""

import re
import unicodedata

SIDES = {
    "height": "h|ht|height|high|tall|hohe|hoehe|hoch|hauteur|haut|hoogte|altezza|alto|altura",
    "width": "w|width|wide|breadth|b|br|breite|breit|largeur|larg|breedte|larghezza|ancho",
    "length": "l|length|long|lange|longueur|lengte",  # L is also the French largeur
    "depth": "d|depth|deep|t|tiefe|tief|p|pr|prof|profondeur|ep|epaisseur|diepte|profondita",
    "diameter": "ø|dia|diam|diameter|dm|durchmesser|tondo|diametre|diametro",
}
SIDE = "|".join(SIDES.values())
_SIDE_NAMED = {word: side for side, words in SIDES.items() for word in words.split("|")}
_FRAME = (
    r"frame[ds]?|(?:ge)?rahm(?:en|t|ung)|cadre|encadree?|accessoire|(?:inge)?lijst|cornice|marco"
)
_WITHOUT = r"without|w/o|no|not|excl\w*|ohne|sans|hors|non|zonder|senza|sin"
_UNFRAMED = re.compile(rf"\b(?:un-?|(?:{_WITHOUT}) ?(?:the )?)(?:{_FRAME})")
_OPENING = re.compile(r"frame \(?(?:opening|sight|window|rebate|inside|inner)")
_FRAMED = re.compile(rf"(?<![a-z])(?:{_FRAME}|aussenmass|buitenmaat)")
_ORDER = re.compile(rf"(?<![a-z])({SIDE})\.?(?: ?x ?(?:{SIDE})\.?){{1,2}}(?![a-z]| ?\d)")
_FRACTION = re.compile("[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[/\u2044]")
_MARKS = str.maketrans(
    dict.fromkeys("\u00d7\u2715\u2716\u2a2f\u0445*", " x ")
    | dict.fromkeys("\u2018\u2019\u2032\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2044\u2215", "/")
    | dict.fromkeys("\u2300\u2205", "ø")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
)


def plain(text: str) -> str:
    """In lower case without accents, with one kind of quote, dash, bracket, space and line end."""
    text = _FRACTION.sub(r" \g<0>", text)  # or 11¾ would become 113/4
    text = unicodedata.normalize("NFKD", text.translate(_MARKS)).casefold().translate(_MARKS)
    text = "".join(each for each in text if unicodedata.category(each) not in ("Mn", "Cf"))
    text = re.sub(r"\bo\. ?r\.", "ohne rahmen", re.sub(r"\bm\. ?r\.", "mit rahmen", text))
    lines = re.sub(r"<br ?/?>", "\n", text.replace("''", '"')).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def side_named(word: str) -> str:
    """The key of `SIDES` that a word stands for, or ""."""
    return _SIDE_NAMED.get(word, "")


def is_framed(label: str) -> bool:
    """Whether these words say that a size includes the frame."""
    return bool(_FRAMED.search(_UNFRAMED.sub("", _OPENING.sub("", label))))


def is_unframed(label: str) -> bool:
    """Whether these words say that a size leaves out the frame."""
    return bool(_UNFRAMED.search(label))


def split_order(text: str) -> tuple[tuple[str, ...], str]:
    """The sides in a legend such as "W x H x D", and the text without it."""
    if not (found := _ORDER.search(text)):
        return (), text
    sides = tuple(side_named(word.strip(" .")) for word in found[0].split("x"))
    return sides, _ORDER.sub(" ", text)
