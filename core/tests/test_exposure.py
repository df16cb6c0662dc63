"""The savings in finding sightlines change no forecast."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import rectangle, study
from scipy.sparse import csr_matrix

from gaze_core import finish
from gaze_core.level.blockout import Blockout
from gaze_core.mounts.rectangles import sites_of


@pytest.fixture(scope="module")
def two_storeys():
    """A tall hall with a balcony, and beside it one room over another, joined by stairs."""
    blockout = Blockout()
    blockout.room((0, 0), (24, 8), height=7)
    top = blockout.stairs((1, 0.2, 0), 3.6)
    blockout.box((top, 0, 3.4), (24, 8, 3.6))
    for z in 0, 3.6:
        blockout.wall((16, 0), (16, 8), z, 3.4, doorway=(6, 7.2))
    studied = study(blockout.level())
    places = ((0.13, 5, 1.6), (1, 0, 0)), *(((23.87, 2, z), (-1, 0, 0)) for z in (1.6, 5.2))
    return studied, sites_of(studied.survey, [rectangle(*place, (1, 1)) for place in places])


def test_only_rooms_with_no_view_of_another_storey_keep_to_their_own(two_storeys):
    studied, sites = two_storeys
    assert studied.traffic.seen_only_from(sites, studied.survey, 1.6).tolist() == [-1, 0, 1]
    thorough = replace(studied, traffic=replace(studied.traffic, enclosed=np.zeros(0, int)))
    quick, slow = (finish(each.features(sites)).values for each in (studied, thorough))
    assert quick == pytest.approx(slow, rel=1e-4)


def test_a_sparse_table_of_visitors_gives_what_a_dense_one_does(two_storeys):
    studied, sites = two_storeys
    table = csr_matrix(studied.traffic.whose)
    sparse, dense = (
        finish(replace(studied, traffic=replace(studied.traffic, whose=whose)).features(sites))
        for whose in (table, table.toarray())
    )
    assert dense["noticed"].min() > 0 and sparse.values == pytest.approx(dense.values, rel=1e-4)
