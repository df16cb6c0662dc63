"""What every page must do, measured in the browser that has it open."""

import io
import json
from pathlib import Path

import numpy as np
from PIL import Image

PHONE_PX, SMALLEST_PX = 390, 12
DRAWN_LETTERING_PX = 14  # the smallest in a plan or a timeline, at its own size
LEAST_CONTRAST = 4.5  # WCAG 2, level AA
MEASURES = Path(__file__).with_suffix(".js").read_text("utf-8")


def measure(browser, name, *arguments):
    """The value of a function of page_checks.js."""
    return browser.evaluate(f"(() => {{{MEASURES}; return {name}(...{json.dumps(arguments)})}})()")


def broken_links(browser):
    """Links within the page that lead to no element, or to several."""
    return measure(browser, "brokenLinks")


def assert_suits_a_phone_at_night(browser):
    browser.show(PHONE_PX, dark=True)
    assert browser.evaluate("document.documentElement.scrollWidth") <= PHONE_PX
    words = measure(browser, "words")
    assert len(words) > 10
    assert [word for word in words if word["size"] < SMALLEST_PX - 0.05] == []
    assert [word for word in words if word["right"] > PHONE_PX and not word["pans"]] == []
    assert [word for word in words if word["lines"] > 1 and word["isNumber"]] == []
    assert [word for word in words if word["contrast"] < LEAST_CONTRAST] == []
    scales = measure(browser, "drawingScales")
    assert all(scale * DRAWN_LETTERING_PX > SMALLEST_PX - 0.05 for scale in scales)
    browser.evaluate("document.querySelector('img.drawn')?.scrollIntoView({inline: 'center'})")
    grey = np.asarray(Image.open(io.BytesIO(browser.screenshot())).convert("L"))
    assert np.percentile(grey, 50) < 64 and (grey > 200).mean() < 0.1
