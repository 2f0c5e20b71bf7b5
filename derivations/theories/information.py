"""Distributions on finite sets: variance, divergences, soft maxima and weighted norms."""

from ..terms.binding import lam
from ..terms.build import ceil, exp, forall, implies, log, sqrt, sum_over
from ..terms.declaration import Trait
from ..terms.definition import define
from ..terms.linear import DISTRIBUTION, X, norm
from ..terms.nodes import Term, Var
from ..terms.sorts import vector

_p, _q, _f = (Var(name, vector(X)) for name in "pqf")
_x, _y = Var("x", X), Var("y", X)
_both = DISTRIBUTION(_p) & DISTRIBUTION(_q)


def log_where(weight: Term, value: Term) -> Term:
    """log(value), except that it stays defined where the weight is 0, so that 0 log 0 is 0."""
    return log(value + 1 - ceil(weight))


def supported(first: Term, second: Term) -> Term:
    """That the second has weight wherever the first has."""
    index = Var("x", first.sort.domain)
    return forall(index, implies(first(index) > 0, second(index) > 0))


ENTROPY = define(
    "entropy",
    (_p,),
    -sum_over(_x, _p(_x) * log_where(_p(_x), _p(_x))),
    domain=DISTRIBUTION(_p),
    spellings="entropy Ent",
    words="entropy",
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
KL = define(
    "kl",
    (_p, _q),
    sum_over(_x, _p(_x) * (log_where(_p(_x), _p(_x)) - log_where(_p(_x), _q(_x)))),
    domain=_both & supported(_p, _q),
    spellings="KL",
    words="divergence",
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
TOTAL_VARIATION = define(
    "total_variation",
    (_p, _q),
    norm(_p - _q, 1) / 2,
    domain=_both,
    spellings="totalvariation",
    words="total variation",
    traits=Trait.NON_NEGATIVE | Trait.SHORTHAND,
)
VARIANCE_UNDER = define(
    "variance_under",
    (_p, _f),
    sum_over(_x, _p(_x) * (_f(_x) - _p @ _f) ** 2),
    domain=DISTRIBUTION(_p),
    words="variance",
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
LOG_SUM_EXP = define(
    "log_sum_exp",
    (_f,),
    log(sum_over(_x, exp(_f(_x)))),
    spellings="logsumexp LSE lse",
    words="log-sum-exp",
    traits=Trait.SHORTHAND,
)
SOFTMAX = define(
    "softmax",
    (_f,),
    lam(_x, exp(_f(_x)) / sum_over(_y, exp(_f(_y)))),
    spellings="softmax",
    words="softmax",
    traits=Trait.OPAQUE,
)
WEIGHTED_1 = define(
    "weighted_1",
    (_f, _p),
    _p @ abs(_f),
    domain=_p >= 0,
    traits=Trait.NON_NEGATIVE | Trait.SHORTHAND,
)
WEIGHTED_2 = define(
    "weighted_2",
    (_f, _p),
    sqrt(sum_over(_x, _p(_x) * _f(_x) ** 2)),
    domain=_p >= 0,
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
WEIGHTED = {"1": WEIGHTED_1, "2": WEIGHTED_2}
OPERATIONS = (
    ENTROPY,
    KL,
    TOTAL_VARIATION,
    VARIANCE_UNDER,
    LOG_SUM_EXP,
    SOFTMAX,
    *WEIGHTED.values(),
)
