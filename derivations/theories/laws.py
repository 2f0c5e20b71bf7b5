"""What a given may say of the laws of random variables."""

from ..terms import mdp, ops
from ..terms.binding import lam
from ..terms.build import eq, exp, expectation, forall, implies, probability
from ..terms.definition import define
from ..terms.linear import X, Y
from ..terms.model import RANGES
from ..terms.nodes import Term, Var
from ..terms.sorts import INTEGER, SAMPLE, function, matrix, sequence

_omega, _i = Var("omega", SAMPLE), Var("i", INTEGER)
_Y, _X = Var("Y", ops.RANDOM_VARIABLE), Var("X", sequence(ops.RANDOM_VARIABLE))
_a, _b, _v, _sigma, _rate = (Var(name) for name in ("a", "b", "v", "sigma", "lambda"))
_draw = _X[_i](_omega)

BETWEEN = define(
    "between",
    (_X, _a, _b),
    forall(_i, implies(_i >= 0, forall(_omega, (_a <= _draw) & (_draw <= _b)))),
    spellings="between",
)
ONE_LAW = define(
    "one_law",
    (_X,),
    forall(
        _i,
        implies(
            _i >= 0,
            forall(
                _a, eq(probability(_omega, _draw >= _a), probability(_omega, _X[1](_omega) >= _a))
            ),
        ),
    ),
    spellings="onelaw",
)

# The moment generating function is at most that of a centred Gaussian with variance v.
_tilted = exp(_rate * _Y(_omega))
VARIANCE_PROXY = define(
    "variance_proxy",
    (_Y, _v),
    forall(
        _rate,
        ops.INTEGRABLE(lam(_omega, _tilted))
        & (expectation(_omega, _tilted) <= exp(_rate**2 * _v / 2)),
    ),
    spellings="varianceproxy",
)
SUBGAUSSIAN = define(
    "subgaussian", (_Y, _sigma), VARIANCE_PROXY(_Y, _sigma**2), spellings="issubgaussian"
)
EACH_SUBGAUSSIAN = define(
    "each_subgaussian",
    (_X, _sigma),
    forall(_i, implies(_i >= 0, SUBGAUSSIAN(_X[_i], _sigma))),
    spellings="eachsubgaussian",
)

# The laws of a sequence, as they are given.
INDEPENDENT_IN = define(
    "independent_in",
    (_X, _a, _b),
    ops.INDEPENDENT(_X) & BETWEEN(_X, _a, _b),
    spellings="independentin",
)
MARTINGALE_IN = define(
    "martingale_in",
    (_X, _a, _b),
    ops.MARTINGALE(_X) & BETWEEN(_X, _a, _b),
    spellings="martingalein",
)
INDEPENDENT_SUBGAUSSIAN = define(
    "independent_subgaussian",
    (_X, _sigma),
    ops.INDEPENDENT(_X) & EACH_SUBGAUSSIAN(_X, _sigma),
    spellings="independentsubgaussian",
)

# Of a random matrix with finitely many values: each row is independent of the rest.
_random, _M = Var("M_hat", function(SAMPLE, matrix(X, Y))), Var("M", matrix(X, Y))
_row, _other = Var("x", X), Var("x_prime", X)
_rest = forall(_other, eq(_other, _row) | eq(_random(_omega)(_other), _M(_other)))
INDEPENDENT_ROWS = define(
    "independent_rows",
    (_random,),
    forall(
        _M,
        forall(
            _row,
            eq(
                probability(_omega, eq(_random(_omega), _M)),
                probability(_omega, eq(_random(_omega)(_row), _M(_row)))
                * probability(_omega, _rest),
            ),
        ),
    ),
    spellings="independentrows",
)

# Under a generative model the estimate is random, and so is a policy that is optimal for it.
SAMPLED_MODEL = Var("P_hat", function(SAMPLE, mdp.P.sort))
SAMPLED_OPTIMUM = Var("pi_hat_star", function(SAMPLE, mdp.pi.sort))
SAMPLED_VALUES = mdp.Q_STAR(SAMPLED_MODEL(_omega), mdp.r, mdp.gamma)
RANGES[SAMPLED_OPTIMUM] = (forall(_omega, mdp.GREEDY(SAMPLED_OPTIMUM(_omega), SAMPLED_VALUES)),)


def sampled_from(model: Term, count: Term) -> Term:
    """Each row of P̂ is the empirical law of so many draws from that row of the model."""
    pair = Var("x", mdp.SA)
    row = lam(_omega, SAMPLED_MODEL(_omega)(pair))
    return forall(pair, ops.EMPIRICAL(row, model(pair), count))
