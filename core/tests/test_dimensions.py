"""Texts of dimensions in the forms that catalogues use. The figures are made up."""

import math
import random
from fractions import Fraction

import pytest

from gaze_core.placement.exhibition.checklist.dimensions import outer_size, read_dimensions

# ruff: noqa: RUF001
SIXTY_HIGH_EIGHTY_WIDE = [
    "60 x 80 cm",
    "60x80cm",
    "60cm X 80cm",
    "60 by 80 centimetres",
    "0,6 × 0,8 m",
    "cm 60 x 80",
    "60 x 80 (cm)",
    "600 × 800 × 35 mm, 12 kg",
    "c. 1890; 60 x 80 cm",
    "23 5/8 x 31 1/2 in. (60 x 80 cm)",
    '23 5/8 × 31 1/2" (60 × 80 cm)',
    "60 x 80 cm / 23⅝ x 31½ in",
    "23 5/8 x 31 1/2 in\n60 x 80 cm",
    "235/8 x 311/2 in. (60 x 80 cm)",
    "23 5/8 in. (60 cm) x 31 1/2 in. (80 cm)",
    "H. 23 5/8 in. (60 cm); W. 31 1/2 in. (80 cm)",
    "W. 31 1/2, H. 23 5/8 in. (80 x 60 cm)",
    "H. 23 5/8 x W. 31 1/2 x D. 1 in. (60 x 80 x 2.5 cm)",
    "L. 60 x W. 80 cm",
    "W 80 x H 60 cm",
    "W80xH60cm",
    "80w x 60h cm",
    "80 cm (w) x 60 cm (h)",
    "80 cm wide, 60 cm high",
    "80 x 60 cm (W x H)",
    "B×H×T: 80 × 60 × 4 cm",
    "Breite: 80 cm\nHöhe: 60 cm",
    "H. 60 ; L. 80 cm",
    "Hauteur : 0,6 m ; Largeur : 0,8 m",
    "drager: hoogte 60 cm × breedte 80 cm; diepte 7 cm",
    "Hauteur : 0,5 m ; Hauteur avec cadre : 0,6 m ; Largeur : 0,7 m ; Largeur avec cadre : 0,8 m",
    "Height (cm): 60; Width (cm): 80",
    "Framed height: 60 cm; framed width: 80 cm",
    "0m60 x 0m80",
    "A1 600 x 800 mm",
    "60 x 80 cm framed 50 x 70 cm unframed",
    "Sheet: 60 x 80 cm; frame opening: 49 x 69 cm; image: 40 x 60 cm; frame not measured",
    "h 60cm × w 80cm",
    "support: 500 x 700 mm\r\nframe: 600 x 800 x 40 mm",
    "support: 500 x 700 mmframe: 600 x 800 x 40 mm",
    "Framed: 60 x 80 x 7 cm (23 5/8 x 31 1/2 x 2 3/4 in.); Unframed: 50 x 70 cm",
    "50 × 70 cm (19 11/16 × 27 9/16 in.); Framed: 60 × 80 × 5 cm",
    "50 x 70 cm (unframed), 60 x 80 cm (framed)",
    "60 x 80 cm (framed) 50 x 70 cm (unframed)",
    "60 x 80 cm framed, 50 x 70 cm unframed",
    "50 x 70 cm, framed 60 x 80 cm",
    "50 x 70 cm (framed: 60 x 80 cm)",
    "50 x 70 cm (60 x 80 cm with frame)",
    "50 x 70 cm ohne Rahmen; 60 x 80 cm mit Rahmen",
    "Bildmaß 50 x 70 cm, Rahmenmaß 60 x 80 cm",
    "H. 50 L. 70 cm avec cadre H. 60 L. 80 cm",
    "Image (irregular): 40 × 50 cm\nSheet: 50 × 70 cm\nMount (board): 60 × 80 × 0.3 cm",
    "painted surface (top of gilding): 55 × 75 cm\noverall: 60 × 80 × 1.2 cm",
    "Framed: 60 x 80 cm; crate: 90 x 110 x 30 cm",
    "Each: 60 x 25 cm; overall: 60 x 80 cm",
    "Diptych, each 60 x 40 cm",
    "4 panels, 60 x 20 cm each",
    "Central panel: 60 x 40 cm; left wing: 55 x 20 cm; right wing: 55 x 20 cm",
    "Central panel 60 x 40 cm; each side panel 60 x 20 cm",
]


def size_of(text):
    size = outer_size(read_dimensions(text), text)
    return size.width, size.height


@pytest.mark.parametrize("text", SIXTY_HIGH_EIGHTY_WIDE)
def test_each_form_gives_the_size_on_the_wall(text):
    assert size_of(text) == (0.8, 0.6)


@pytest.mark.parametrize(
    ("text", "wide", "high"),
    [
        ("11¾ × 15¼ in.", 15.25, 11.75),
        ("11³⁄₄ × 15 1⁄4″", 15.25, 11.75),
        ("11-3/4” x 15-1/4”", 15.25, 11.75),
        ("6' 2 1/2\" x 8'", 96, 74.5),
        ("71 1/4\" x 6'-2''", 74, 71.25),
        ("6 ft. 2 in. × 10 ft. 1/2 in.", 120.5, 74),
        ("1,270 x 2.540 mm", 100, 50),
        ("1 270 x 254 mm", 10, 50),
        ("Diam. 30 in.", 30, 30),
        ("Ø 76,2 cm", 30, 30),
        ("30 in. diameter", 30, 30),
        ("Diameter (framed): 30 in. (76.2 cm)", 30, 30),
    ],
)
def test_fractions_feet_thousands_and_tondi(text, wide, high):
    assert size_of(text) == pytest.approx((wide * 0.0254, high * 0.0254))


@pytest.mark.parametrize(
    "text",
    [
        *("TBC", "Dimensions variable", "60 x 80", "H. 60 cm", "60 x ? cm", "0 x 0 cm"),
        *("50-60 x 80 cm", "113/4 x 15 in", "Aspect ratio: 4:3", "duration: 12 min", "1/0 x 2 in"),
        *("1920 x 1080 px", "60 x 80 cm" * 500),
    ],
    ids=lambda text: text[:20],
)
def test_what_states_no_whole_size_gives_none(text):
    assert read_dimensions(text) == []


def test_inches_that_contradict_the_metric_size_are_doubted():
    (size,) = read_dimensions("33 5/8 x 31 1/2 in. (60 x 80 cm)")
    assert size.height == 0.6 and "disagree" in size.doubt


def test_a_size_written_in_any_style_is_read_back():
    chance = random.Random(1)

    def written(high, wide):
        inches = [f"{n // 8} {Fraction(n % 8, 8) or ''}".strip() for n in (high, wide)]
        mark, times = chance.choice(".,"), chance.choice([" x ", "x", " × ", "\u00a0X\u00a0"])
        metric = times.join(f"{n * 0.3175:.1f}".replace(".", mark) for n in (high, wide)) + " cm"
        imperial = times.join(inches) + chance.choice(['"', " in.", " inches", "”"])
        forms = "{0}", "{1}", "{0} ({1})", "{1} ({0})", "{0} / {1}", "{1} [{0}]"
        return chance.choice(forms).format(metric, imperial)

    for _ in range(300):
        high, wide = chance.randint(40, 900), chance.randint(40, 900)
        inner = chance.choice(["", "Sheet: ", "unframed ", "Image (sight): "])
        outer = chance.choice(["Framed: {}", "with frame {}", "{} (framed)", "FRAME - {}"])
        parts = [inner + written(high - 20, wide - 20), outer.format(written(high, wide))]
        chance.shuffle(parts)
        text = chance.choice(["; ", "\n", "\r\n", " | "]).join(parts)
        size = outer_size(read_dimensions(text))
        assert size.framed and not size.doubt, text
        assert size_of(text) == pytest.approx((wide * 0.003175, high * 0.003175), abs=6e-4), text


def test_no_mangled_text_raises_or_gives_an_impossible_size():
    chance = random.Random(2)
    scraps = [*"0123456789/.,-x()'\"; \n½ø٣²", " cm", " in", " ft ", "H. ", "each", "9" * 400]
    read = 0
    for _ in range(1000):
        letters = list(chance.choice(SIXTY_HIGH_EIGHTY_WIDE))
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(letters) + 1)
            letters[at : at + chance.randint(0, 2)] = chance.choice(scraps)
        text = "".join(letters)
        if read_dimensions(text):
            read += 1
            assert all(0 <= side < math.inf for side in size_of(text)), text
    assert read > 200
