from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

from numeric_check import Block, Kind, as_fraction, climb, draw, select, shrink

SPACE = {"M": Block(Kind.ROWS, ("S", "S")), "v": Block(Kind.REAL, ("S",))}


def growth(batch):
    """By how much a stochastic matrix stretches the 1-norm: at most the number of states."""
    after = abs(batch["M"] @ batch["v"][..., None]).sum((1, 2))
    return after / np.maximum(abs(batch["v"]).sum(1), 1e-9)


def test_climbing_reaches_the_known_worst_case():
    rng = np.random.default_rng(0)
    start = {"M": np.full((4, 4, 4), 0.25), "v": rng.normal(size=(4, 4))}
    *_, (best, heights) = islice(climb(growth, SPACE, start, rng), 150)
    assert 3.96 <= heights.max() <= 4 + 1e-9
    assert growth(best) == pytest.approx(heights)


def test_shrinking_ends_at_two_states_and_whole_numbers():
    batch = draw(SPACE, {"S": 5}, 300, np.random.default_rng(1))
    worst = select(batch, [growth(batch).argmax()])
    small = shrink(lambda candidates: growth(candidates) > 1.001, SPACE, worst)
    assert growth(small) > 1
    assert sorted(small["v"][0]) == [0, 1]
    assert set(small["M"].flat) == {0, 1}


@pytest.mark.parametrize("kind", Kind)
def test_draws_and_climbs_stay_within_their_kind(kind):
    space, rng = {"x": Block(kind, ("S",)), "y": Block(kind, ("S",))}, np.random.default_rng(2)
    start = draw(space, {"S": 3}, 50, rng)
    *_, (end, _) = islice(climb(lambda b: b["x"][:, 0] - b["y"][:, 0], space, start, rng), 10)
    for values in (*start.values(), *end.values()):
        assert space["x"].project(values) == pytest.approx(values)


def test_the_same_seed_draws_the_same_batch():
    first, second = (draw(SPACE, {"S": 3}, 9, np.random.default_rng(5)) for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in SPACE)


@pytest.mark.parametrize("fraction", ["1/3", "-7/10", "0", "999999/1000000", "1/1000000000000"])
def test_a_float_gives_back_its_fraction(fraction):
    assert as_fraction(float(Fraction(fraction))) == Fraction(fraction)
