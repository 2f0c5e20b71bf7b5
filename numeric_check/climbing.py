"""Climbing towards the input that a callable scores highest."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from .batched_mdps import Array
from .generators import each
from .space import Batch, Space, draw, mutate, select, sizes_of

Score = Callable[[Batch], Array]  # one number for each member; NaN counts as worst


def climb(
    score: Score, space: Space, start: Batch, rng: Generator, offspring: int = 16
) -> Iterator[tuple[Batch, Array]]:
    """Climb from each member of `start` separately, yielding their places and scores for ever.

    A generation is one call of `score`, on `offspring` variations of each climber.
    """

    def scored(batch: Batch) -> Array:
        return np.fmax(score(batch), -np.inf)

    best, heights = start, scored(start)
    climbers = np.arange(len(heights))
    parents, trail = climbers.repeat(offspring), [start]
    donors = draw(space, sizes_of(space, start), 128, rng)
    while True:
        here, earlier = select(best, parents), select(trail[0], parents)
        children = mutate(space, here, donors, rng)
        # Some carry on in the direction of recent progress, which follows a narrow ridge.
        stride = 10 ** rng.uniform(-1, 0.7, len(parents)) * (rng.random(len(parents)) < 0.25)
        for name, block in space.items():
            onward = stride.reshape(each(here[name].shape)) * (here[name] - earlier[name])
            children[name] = block.project(children[name] + onward)
        scores = scored(children)
        fittest = climbers * offspring + scores.reshape(-1, offspring).argmax(1)
        better = scores[fittest] >= heights
        best = {
            name: np.where(better.reshape(each(values.shape)), children[name][fittest], values)
            for name, values in best.items()
        }
        heights, trail = np.where(better, scores[fittest], heights), [*trail[-5:], best]
        yield best, heights
