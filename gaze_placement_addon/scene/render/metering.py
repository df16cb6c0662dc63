"""A light meter: from two tiny renders, how much fill light a view needs and how to expose it."""

import numpy as np

from gaze_core.arrays import Floats

LEAST_FILL = 0.18  # as a share of the light on the subject, so that no shadow is black
TYPICAL_ALBEDO = 0.5
HIGHLIGHT = 0.8  # where the brightest tenth of the picture begins, at most
DARKEST_MIDDLE = 0.07


def meter(own: Floats, albedo: Floats, least: float = 0.0) -> tuple[float, float]:
    """The fill's strength, and the exposure as a factor.

    `own` is the (h, w) luminance under the level's own light, and `albedo` what a fill of
    strength 1 adds to it, which tells a dark wall from a dark room. The subject gets at least the
    light `least`.
    """
    height, width = own.shape
    subject = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
    reflects = albedo[subject] > 0.02
    on_subject = (
        float(np.median(own[subject][reflects] / albedo[subject][reflects]))
        if reflects.any()
        else 0.0
    )
    # Walls with baked light glow without lighting anything, and the subject has to keep up with
    # them.
    wanted = max(on_subject, float(np.median(own)) / TYPICAL_ALBEDO / 1.2, least)
    fill = max(wanted - on_subject, LEAST_FILL * wanted) if wanted > 1e-3 else 1.0
    middle, bright = np.percentile(own + fill * albedo, [50, 90]).clip(1e-6)
    exposure = min(
        max(1.15 / (on_subject + fill), DARKEST_MIDDLE / middle), 4 / (on_subject + fill)
    )
    return fill, float(min(exposure, max(HIGHLIGHT / bright, exposure / 2)))
