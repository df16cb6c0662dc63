"""A work with no image shows its title."""

import bpy
import numpy as np
from test_pictures import exported, image_of, place


def ink_of(obj):
    image = image_of(obj)
    return np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[..., :3]


def test_a_work_without_an_image_is_exported_as_a_plain_card_in_any_script(tmp_path):
    titles = ["I", "WWWW", "神奈川", "沖浪裏"]
    rows = "".join(f"{title},80,60,cm\n" for title in titles)
    (tmp_path / "works.csv").write_text("title,width,height,unit\n" + rows, encoding="utf-8")
    ids = [row["id"] for row in place(tmp_path, "--works", tmp_path / "works.csv")]
    exported(tmp_path)
    cards = [ink_of(bpy.data.objects[name]) for name in ids]
    assert all(np.ptp(card, axis=2).max() < 0.02 and np.median(card) > 0.85 for card in cards)
    narrow, wide, wave, sea = (card[len(card) // 2 :, :, 0] < 0.5 for card in cards)  # the titles
    assert 0 < 8 * narrow.any(axis=0).sum() < wide.any(axis=0).sum()
    assert (wave != sea).sum() > 0.3 * wave.sum() > 0  # letters, not the same empty boxes
