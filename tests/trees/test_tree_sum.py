import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ensemble import DecisionTreeClassifier
from ensemble.trees.tree_sum import gather_forest


@pytest.mark.parametrize("depths", [[3], [1, 1, 3, 9], [9, 1, 1]])
def test_a_gathered_forest_keeps_every_tree_whatever_their_sizes(depths):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.integers(0, 3, 200)
    grown = [DecisionTreeClassifier(max_depth=depth).fit(X, y).tree_ for depth in depths]
    expected = [tree.predict(X) for tree in grown]
    trees, forest = gather_forest(iter(grown), len(grown))
    assert_array_equal([tree.predict(X) for tree in trees], expected)
    total = np.zeros((3, 200))
    forest.add_to(total, X)
    assert_allclose(total.T, np.sum(expected, axis=0))
