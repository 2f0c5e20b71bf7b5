"""Testing a bound that may fail with some probability, so that chance raises no alarm."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .batched_mdps import Array

LEVEL = 1e-9  # the chance that one end of an interval is on the wrong side of the truth
_STAKES = np.array([0.02, 0.1, 0.3, 0.6, 0.9])


def clopper_pearson(hits: ArrayLike, trials: int, level: float = LEVEL) -> tuple[Array, Array]:
    """Exact bounds on a probability. Each end is wrong with probability at most `level`."""
    from scipy.special import betaincinv

    def lower(count: Array) -> Array:
        return np.where(count > 0, betaincinv(np.maximum(count, 1), trials - count + 1, level), 0)

    seen = np.asarray(hits, float)
    if trials < 1 or not ((seen >= 0) & (seen <= trials)).all():
        raise ValueError(f"there cannot be {seen} hits in {trials} trials")
    return lower(seen), 1 - lower(trials - seen)


@dataclass(frozen=True)
class FailureRate:
    """How often a bound failed, against how often it may."""

    failures: int
    trials: int
    allowed: float
    quantile_ratio: float | None  # the (1 − allowed)-quantile of the error over the bound

    @property
    def interval(self) -> tuple[float, float]:
        low, high = clopper_pearson(self.failures, self.trials)
        return float(low), float(high)

    @property
    def alarm(self) -> bool:
        """Whether the failures are too many to be chance. No alarm is no proof."""
        return self.interval[0] > self.allowed

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"it failed in {self.failures:,} of {self.trials:,} runs, a rate between {low:.3g} "
            f"and {high:.3g}, where {self.allowed:.3g} is allowed"
        )


def failure_rate(errors: ArrayLike, bound: ArrayLike, delta: float) -> FailureRate:
    """Test "error ≤ bound with probability at least 1 − δ" on the errors of independent runs."""
    seen, limit = np.broadcast_arrays(np.asarray(errors, float), np.asarray(bound, float))
    if seen.ndim != 1 or not seen.size or np.isnan(seen).any() or np.isnan(limit).any():
        raise ValueError("give one error for each run, and one bound or one for each run; no NaN")
    if not 0 < delta < 1:
        raise ValueError(f"delta is {delta:g}, outside (0, 1)")
    ratio = quantile(seen / limit, delta) if (limit > 0).all() else None
    failed = seen - limit > 1e-12 * abs(limit)
    return FailureRate(int(failed.sum()), seen.size, delta, ratio)


def quantile(values: Array, delta: float) -> float:
    """The least of the values that at most a share δ of them exceed."""
    return float(np.quantile(values, 1 - delta, method="inverted_cdf"))


def mean_exceeds(values: Array, bound: float, level: float = LEVEL) -> bool:
    """Whether independent draws of a non-negative variable rule out a mean of at most `bound`.

    If the mean were within the bound, a bet on each draw would not gain on average. By Markov's
    inequality, the stakes then grow to 1/level with probability at most `level`.
    """
    if bound <= 0:
        return bool(bound < 0 or values.any())
    growth = np.log1p(_STAKES[:, None] * (values / bound - 1)).sum(1)
    return bool(growth.max() > np.log(len(_STAKES) / level))
