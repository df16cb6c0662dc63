import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain_foveation import PlainFoveator
from gaze_core import BadInput, Foveator
from gaze_core.vision.foveation import sigma_in_pixels
from gaze_core.vision.picture_files import encoded, read_picture


def whole_frame(image, sigma, x, y):
    """Eq. 1 to 7, with the errata, and nothing clever."""
    levels = [image.astype(np.float32)]
    for _ in range(4):
        levels.append(cv2.pyrDown(levels[-1]))
    result = levels[4]
    for level in (3, 2, 1, 0):
        height, width = levels[level].shape[:2]
        band = levels[level] - cv2.pyrUp(levels[level + 1], dstsize=(width, height))
        rows, columns = np.mgrid[:height, :width]
        weight = np.exp(
            -((columns - x / 2**level) ** 2 + (rows - y / 2**level) ** 2) / (2 * sigma**2)
        )
        result = cv2.pyrUp(result, dstsize=(width, height)) + (band.T * weight.T).T.astype(
            np.float32
        )
    return result


def blocks(shape, dtype, side, seed=0):
    """Black and white blocks: the hardest edges there are."""
    cells = (
        np.random.default_rng(seed)
        .integers(0, 2, shape)
        .repeat(side, 0)
        .repeat(side, 1)[: shape[0], : shape[1]]
    )
    return (cells * (1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max)).astype(dtype)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.tuples(st.integers(1, 260), st.integers(1, 260)),
    st.sampled_from([(), (3,), (4,)]),
    st.sampled_from([np.uint8, np.uint16, np.float32, np.float64]),
    st.sampled_from([1, 3, 9]),
    st.floats(0.3, 30),
    st.tuples(st.floats(-0.5, 1.5), st.floats(-0.5, 1.5)),
)
def test_any_picture_is_within_a_grey_level_of_the_whole_frame_result(
    size, channels, dtype, side, sigma, at
):
    image = blocks(size + channels, dtype, side)
    x, y = at[0] * size[1], at[1] * size[0]
    result, expected = Foveator(image, sigma).at(x, y), whole_frame(image, sigma, x, y)
    assert (result.shape, result.dtype) == (image.shape, image.dtype)
    if image.dtype.kind == "f":
        assert np.abs(result - expected).max() < 2e-5
    else:
        assert np.abs(result - np.rint(expected.clip(0, np.iinfo(dtype).max))).max() <= 1


@pytest.mark.parametrize("sigma", [3, 10, 25])
def test_full_hd_matches_the_benchmarks_yardstick(sigma):
    image = cv2.resize(
        blocks((54, 96, 3), np.uint8, 1), (1920, 1080), interpolation=cv2.INTER_NEAREST
    )
    ours, plain = Foveator(image, sigma), PlainFoveator(image, sigma)
    for x, y in [(0, 0), (960, 536), (1912, 1072)]:
        assert cv2.absdiff(ours.at(x, y), plain.at(x, y)).max() <= 1


def test_the_fovea_is_sharp_and_the_periphery_blurred_but_not_dark():
    image = blocks((300, 900), np.uint8, 1)
    result = Foveator(image, 10).at(100, 150)
    assert np.abs(result[149:152, 99:102].astype(int) - image[149:152, 99:102]).max() <= 3
    assert result[:, 600:].std() < 6
    assert result[:, 600:].mean() == pytest.approx(127.5, abs=2)


def test_each_result_is_new_and_the_input_is_left_alone():
    image = blocks((64, 80, 1), np.float32, 2)
    before, foveator = image.copy(), Foveator(image[:, ::-1], 4)
    first = foveator.at(1e300, -1e300)
    kept = first.copy()
    first[:] = 0
    foveator.at(20, 20)
    assert kept.shape == image.shape
    assert np.array_equal(foveator.at(1e300, -1e300), kept)
    assert np.array_equal(image, before)


def test_a_fovea_in_degrees():
    assert sigma_in_pixels(45, 90, 1000) == pytest.approx(500)
    assert Foveator.for_camera(np.zeros((9, 1920)), 2, 60).sigma == pytest.approx(
        960 * 0.034921 / 0.57735, rel=1e-4
    )


@pytest.mark.parametrize(
    ("image", "sigma", "cause"),
    [
        (np.zeros((0, 4)), 3, "not a picture"),
        (np.zeros((4, 4, 5)), 3, "not a picture"),
        (np.zeros((4, 4), int), 3, "type"),
        (np.full((4, 4), np.nan), 3, "undefined"),
        (np.zeros((4, 4)), 0, "positive"),
        (np.zeros((4, 4)), np.nan, "positive"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000)), 3, "megapixels"),
    ],
)
def test_bad_input_names_its_cause(image, sigma, cause):
    with pytest.raises(BadInput, match=cause):
        Foveator(image, sigma)


@pytest.mark.parametrize("channels", [(), (3,), (4,)])
@pytest.mark.parametrize(
    ("dtype", "suffix"), [(np.uint8, ".png"), (np.uint16, ".png"), (np.uint16, ".tif")]
)
def test_picture_files_keep_depth_and_channels(tmp_path, channels, dtype, suffix):
    image = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, (5, 7, *channels), dtype)
    (path := tmp_path / f"é{suffix}").write_bytes(encoded(image, suffix))
    assert np.array_equal(read_picture(path), image)
