"""Models estimated from samples."""

import numpy as np

from .batched_mdps import MDP


def estimate_model(mdp: MDP, samples: int, rng: np.random.Generator) -> MDP:
    """The count-based model from `samples` next states for each pair, with the true rewards."""
    if samples < 1:
        raise ValueError(f"a model needs at least one sample for each pair, not {samples}")
    counts = rng.multinomial(samples, mdp.P / mdp.P.sum(-1, keepdims=True))
    return MDP(counts / samples, mdp.r, mdp.gamma)
