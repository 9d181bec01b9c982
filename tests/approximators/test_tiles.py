import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headstart.approximators.table import Cells
from headstart.approximators.tiles import Tiles
from headstart.core.task import Variable

VARIABLES = (Variable("a", -1, 3), Variable("b", 0, 2))
points = st.tuples(st.floats(-1, 3), st.floats(0, 2))


def active(features, state):
    on = np.zeros(features.active, int)
    features.encode(np.array(state, float), on)
    return on


@given(points, points)
def test_two_states_share_the_tiles_that_the_geometry_says(p, q):
    def cell(state, shift):  # tiles of 1 by 0.5, shifted by 1 and 3 quarters for each tiling
        a, b = int((state[0] + 1) * 4), int(state[1] * 8)
        return (min(a, 15) + shift) // 4, (min(b, 15) + 3 * shift % 4) // 4

    features = Tiles(tilings=4, tiles=4).features(VARIABLES)
    shared = len({*active(features, p)} & {*active(features, q)})
    assert shared == sum(cell(p, shift) == cell(q, shift) for shift in range(4))


@pytest.mark.parametrize("joint", [True, False])
@pytest.mark.parametrize("state", [(-1, 0), (3, 2), (-50, 50), (3, 0)])
def test_indices_are_distinct_and_in_range_at_and_beyond_the_edges(joint, state):
    features = Tiles(tilings=6, tiles=3, joint=joint).features(VARIABLES)
    on = active(features, state)
    assert len(set(on)) == (6 if joint else 12)
    assert on.min() >= 0 and on.max() < features.size


def test_one_variable_at_a_time_leaves_the_other_variables_tiles_alone():
    features = Tiles(tilings=4, tiles=4, joint=False).features(VARIABLES)
    assert len({*active(features, (-1, 1))} & {*active(features, (2, 1))}) == 4


def test_a_table_numbers_each_of_its_states_once():
    cells = Cells(variables=(Variable("a", -1, 1, True), Variable("b", 0, 2, width=0.5)))
    assert [active(cells, state)[0] for state in cells.states()] == list(range(12))


def test_a_table_refuses_a_discrete_state_out_of_range():
    with pytest.raises(ValueError, match="left the range"):
        active(Cells(variables=(Variable("a", 0, 1, True),), strict=True), [2])
