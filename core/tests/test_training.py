import re
from dataclasses import replace

import numpy as np
import pytest
from galleries import gallery
from scipy import sparse, stats

from gaze_core.attention.model_file import load_model, save_model, shipped_model
from gaze_core.attention.training.compare import compare_regressors
from gaze_core.attention.training.data import Playtest, Rows
from gaze_core.attention.training.fit import fit_correction, log_ratios
from gaze_core.attention.training.train import train
from gaze_core.errors import BadInput
from gaze_core.progress import Progress, finish
from gaze_core.visitors.playtests.dwell import Dwell

NEAR_M = 8.0


@pytest.fixture(scope="module")
def level():
    return gallery(6, 4, [(33, 3), (3, 21)])


def playtest(level, factor=1.0, visitors=100, seed=0):
    """Visitors whose looks come by chance and last 5 s on average, `factor` times as often as forecast."""
    forecast, room = level
    random, gaze = np.random.default_rng(seed), forecast.gaze(np.arange(len(room)))
    seconds = random.gamma(random.poisson(gaze * factor / 5, (visitors, len(room))), 5)
    return Playtest("gallery", forecast, room, Dwell(sparse.csr_array(seconds)))


def correction_from(*playtests):
    return finish(fit_correction(Rows.of(playtests), 0, Progress("")))


def test_a_planted_effect_is_learnt_and_carries_over_to_another_level(level, tmp_path):
    shipped, doubled = (
        shipped_model("museum"),
        np.where(level[0].features["to_stairs"] < NEAR_M, 2, 1),
    )
    training = finish(train(shipped, [playtest(level, doubled)], "ours"))
    save_model(training.model, tmp_path / "ours.npz")
    other = gallery(4, 3, [(15, 9)])[0].features
    gain = load_model(tmp_path / "ours.npz").alone(other) / shipped.alone(other)
    assert np.median(gain[other["to_stairs"] < NEAR_M - 1]) == pytest.approx(2, rel=0.2)
    assert np.median(gain[other["to_stairs"] > NEAR_M + 1]) == pytest.approx(1, rel=0.1)
    trained, before, _ = training.scores
    assert trained.rmse_s < 0.8 * before.rmse_s
    assert training.model.card.human_tested
    assert "near the stairs" in training.lesson
    assert "gallery (100 visits, 96 panels)" in training.model.card.trained_on
    assert f"Spearman {trained.spearman:.2f}" in training.model.card.tested_on


def test_noise_teaches_next_to_nothing(level):
    def change(seed, visitors):
        taste = np.random.default_rng(seed).lognormal(0, 0.4, len(level[1]))
        return np.log(
            correction_from(playtest(level, taste, visitors, seed)).factor(level[0].features.values)
        ).std()

    assert (
        np.mean([change(seed, visitors) for seed, visitors in enumerate((1, 2, 4, 10, 50))]) < 0.04
    )


def test_the_overall_amount_is_believed_as_visitors_add_up(level):
    few, many = (
        np.exp(correction_from(playtest(level, 3, visitors)).offset) for visitors in (1, 100)
    )
    assert 1.2 < few < 2.7
    assert many == pytest.approx(3, rel=0.05)


def test_no_look_counts_for_more_where_more_was_expected(level):
    rows = Rows.of([playtest(level, 0.5, visitors=1)])
    target, weight = log_ratios(rows)
    unseen = np.flatnonzero(rows.observed == 0)
    unseen = unseen[np.argsort(rows.expected[unseen])]
    assert len(unseen) > 3
    assert (np.diff(target[unseen]) <= 0).all() and (np.diff(weight[unseen]) >= 0).all()


def test_folds_hold_out_whole_rooms_or_whole_levels(level):
    one, three = (Rows.of([playtest(level)] * count) for count in (1, 3))
    assert np.sum(one.folds(), axis=0).tolist() == [1] * len(one)
    assert not any(set(level[1][held]) & set(level[1][~held]) for held in one.folds())
    assert [set(three.level[held]) for held in three.folds()] == [{0}, {1}, {2}]


def test_three_levels_are_judged_level_by_level():
    halves = [playtest(gallery(columns, 1, []), 0.5) for columns in (1, 2, 3)]
    training = finish(train(shipped_model("museum"), halves, "ours"))
    assert training.held_out == "levels"
    assert [score.total_ratio for score in training.scores[:2]] == pytest.approx([1, 2], rel=0.15)


def test_one_hall_is_held_out_in_parts(level):
    assert len(Rows.of([playtest((level[0], 0 * level[1]))]).folds()) == 5


def test_the_comparison_finds_a_step_that_a_tree_can_fit_exactly(level):
    rows = Rows.of([playtest(level)])
    large = np.arange(len(rows)) % 2
    rows = replace(rows, values=np.column_stack([large, rows.expected]), observed=2.0 + 6 * large)
    svr, tree, forest = finish(compare_regressors(rows, 0))
    assert (tree.test_rmse_s, forest.folds_rmse_s) == pytest.approx((0, 0), abs=1e-9)
    assert 0 < svr.test_rmse_s < 1


def test_too_little_is_refused(level):
    with pytest.raises(BadInput, match="no gaze"):
        finish(train(shipped_model("museum"), [playtest(level, 0)], "ours"))
    with pytest.raises(BadInput, match="needs 6 panels"):
        finish(train(shipped_model("museum"), [playtest(gallery(1, 1, []))], "ours"))


def test_scores_and_ranges_follow_the_playtest():
    level = gallery(4, 1, [])
    shipped, forecast = shipped_model("museum"), level[0]
    exact = np.tile(2 * forecast.gaze(np.arange(len(level[1]))), (200, 1))
    log = Playtest(
        "gallery", replace(forecast, budget_s=100.0), level[1], Dwell(sparse.csr_array(exact))
    )
    capped = finish(train(shipped, [log], "ours"))
    whole = exact[0].sum() / 2
    assert capped.scores[1].total_ratio == pytest.approx(50 / np.hypot(whole, 100))
    assert ["set the visit length" in note for note in capped.notes] == [True]

    training = finish(train(shipped, [replace(log, forecast=forecast)], "ours"))
    trained, before, area = training.scores
    assert (before.spearman, before.total_ratio) == pytest.approx((1, 0.5))
    assert before.rmse_s == pytest.approx(np.sqrt(np.mean((exact[0] / 2) ** 2)))
    assert (trained.total_ratio, area.total_ratio) == pytest.approx((1, 1), abs=0.03)
    assert area.spearman == pytest.approx(
        stats.spearmanr(forecast.features["area"], exact[0])[0], abs=0.01
    )
    assert trained.rmse_s < area.rmse_s < before.rmse_s and not training.notes
    assert re.match(r"Gaze is now (1.9\d|2.00) times.*takes 20 panels", training.lesson)
    least, _, most = training.model.known
    assert (least <= forecast.features.values).all() and (forecast.features.values <= most).all()


def test_a_log_that_the_model_foresees_narrows_its_range_and_a_wild_one_does_not(level):
    shipped, wild = shipped_model("museum"), np.random.default_rng(0).lognormal(0, 1.5, 96)
    tame, loose = (
        finish(train(shipped, [playtest(level, factor)], "ours")).model for factor in (1, wild)
    )
    assert 1.3 < tame.spread < 1.8 < shipped.spread < loose.spread


def test_a_weak_effect_in_few_looks_is_trusted_less_than_in_many(level):
    near = level[0].features["to_stairs"] < NEAR_M

    def learnt(visitors):
        factor = correction_from(playtest(level, 1 + 0.5 * near, visitors)).factor(
            level[0].features.values
        )
        return factor[near].mean() / factor[~near].mean()

    assert 1 - 1e-9 <= learnt(2) < learnt(300) == pytest.approx(1.5, abs=0.08)


def test_log_ratios_are_unbiased_and_weighted_by_their_noise(level):
    rows = Rows.of([playtest(level)] * 40)
    looks = np.resize([2.0, 50.0], len(rows))
    random = np.random.default_rng(0)
    observed = random.poisson(looks * random.lognormal(-0.06, 0.35, len(rows)))
    rows = replace(rows, expected=looks, observed=0.5 * observed, one_look=0 * looks + 0.5)
    target, weight = log_ratios(rows)
    assert np.average(target, weights=weight) == pytest.approx(0, abs=1e-9)
    assert target[::2].mean() == pytest.approx(target[1::2].mean(), abs=0.05)
    assert 1 / weight[1::2].mean() == pytest.approx(target[1::2].var(), rel=0.15)
    assert weight[::2].mean() < weight[1::2].mean() / 3


def test_a_hall_is_parted_along_its_length_and_folds_are_even(level):
    rows = Rows.of([playtest((level[0], 0 * level[1]))] * 2)
    sizes, x = np.bincount(rows.room), np.tile(level[0].sites.center[:, 0], 2)
    assert sizes.tolist() == [6] * 32 and not {*rows.room[:96]} & {*rows.room[96:]}
    assert max(np.ptp(x[rows.room == part]) for part in range(32)) < 10
    assert sorted(fold.sum() for fold in rows.folds()) == [36, 36, 36, 42, 42]
    assert rows.one_look == pytest.approx(0.01 * (10 + rows.observed.mean()), rel=0.1)


def test_the_comparison_needs_enough_panels(level):
    rows = Rows.of([playtest(level)])
    with pytest.raises(BadInput, match="needs 14 panels, not 13"):
        finish(compare_regressors(rows.take(np.arange(13)), 0))
