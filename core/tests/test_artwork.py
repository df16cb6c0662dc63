"""Generated paintings and ads."""

import io

import pytest
from PIL import Image

from gaze_core.artwork import artwork


@pytest.mark.parametrize("is_ad", [False, True])
def test_artwork_is_seeded_varied_and_of_any_aspect(is_ad):
    aspects = (0.001, 0.4, 0.7, 1, 1.5, 4, 1000)
    pictures = [artwork(is_ad, 3, number, aspect) for number in range(7) for aspect in aspects]
    assert len(set(pictures[3::7])) == 7
    assert pictures[3] == artwork.__wrapped__(is_ad, 3, 0, 1) != artwork(is_ad, 4, 0, 1)
    with Image.open(io.BytesIO(pictures[4])) as picture:
        assert picture.width / picture.height == pytest.approx(1.5, rel=0.01)
