"""Every axiom: textbook facts about numbers, sums, limits and probability. None mentions an MDP.

A free variable stands for anything of its sort, and X for any finite, non-empty set.
"""

from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from ..terms import BOOL, INTEGER, REAL, SAMPLE, Term, Var, lam
from ..terms.analysis import HAS_SUPREMUM
from ..terms.build import (
    ceil,
    eq,
    exists,
    exp,
    expectation,
    false,
    floor,
    forall,
    implies,
    larger,
    limit,
    log,
    max_over,
    probability,
    product_range,
    sqrt,
    sum_over,
    sum_range,
    supremum,
    tends,
    true,
)
from ..terms.linear import DISTRIBUTION, INVERTIBLE, X, norm
from ..terms.ops import (
    DELTA,
    DETERMINED,
    EMPIRICAL,
    EMPIRICAL_WITH,
    IID,
    INDEPENDENT,
    INTEGRABLE,
    MARTINGALE,
    RANDOM_VARIABLE,
)
from ..terms.sampling import SAMPLE_MEAN
from ..terms.sorts import ANY, function, matrix, sequence, vector


class Axiom(NamedTuple):
    meaning: str
    statement: Term


x, y, c = Var("x"), Var("y"), Var("c")
k, m, n, t = (Var(name, INTEGER) for name in "kmnt")
i, j = Var("x", X), Var("y", X)
u, v = Var("u", vector(X)), Var("v", vector(X))
M, F = Var("M", matrix(X, X)), Var("F", function(vector(X), vector(X)))
f, g = Var("f", sequence(REAL)), Var("g", sequence(REAL))

_NUMBERS = {
    "floor": Axiom(
        "The floor of x is the last integer up to x.", (floor(x) <= x) & (x < floor(x) + 1)
    ),
    "square-root": Axiom(
        "A square root is not negative, and its square is the number.",
        implies(x >= 0, (sqrt(x) >= 0) & eq(sqrt(x) ** 2, x)),
    ),
    "exp-sum": Axiom("The exponential turns sums into products.", eq(exp(x + y), exp(x) * exp(y))),
    "exp-taylor": Axiom(
        "The exponential lies above its Taylor polynomial of degree 3.",
        exp(x) >= 1 + x + x**2 / 2 + x**3 / 6,
    ),
    "logarithm": Axiom("The exponential undoes the logarithm.", implies(x > 0, eq(exp(log(x)), x))),
    "real-power": Axiom(
        "The powers of a positive number, and of zero.",
        implies(x > 0, eq(x**y, exp(y * log(x)))) & implies(eq(x, 0) & (y > 0), eq(x**y, 0)),
    ),
    "integer-power": Axiom(
        "A whole power is a repeated product.", implies(k >= 0, eq(x ** (k + 1), x * x**k))
    ),
}


def _log_weight(law: Term) -> Term:
    return log(law(j) + 1 - ceil(u(j)))


_FINITE = {
    "sum-nonnegative": Axiom(
        "A sum of non-negative terms is non-negative.", implies(u >= 0, sum_over(j, u(j)) >= 0)
    ),
    "maximum": Axiom(
        "A maximum over a finite set bounds every entry and is attained.",
        (u(i) <= max_over(j, u(j))) & exists(j, eq(u(j), max_over(i, u(i)))),
    ),
    "range-sum": Axiom(
        "An empty sum is 0, and a longer one adds a term.",
        implies(n < m, eq(sum_range(t, m, n, f[t]), 0))
        & implies(m <= n, eq(sum_range(t, m, n, f[t]), sum_range(t, m, n - 1, f[t]) + f[n])),
    ),
    "range-product": Axiom(
        "An empty product is 1, and a longer one takes another factor.",
        implies(n < m, eq(product_range(t, m, n, f[t]), 1))
        & implies(
            m <= n, eq(product_range(t, m, n, f[t]), product_range(t, m, n - 1, f[t]) * f[n])
        ),
    ),
    "matrix-power": Axiom(
        "A power of a matrix is a repeated product.", implies(k >= 0, eq(M ** (k + 1), M @ M**k))
    ),
    "iterate": Axiom(
        "A power of an operator applies it repeatedly.",
        implies(k >= 0, eq((F ** (k + 1))(u), F((F**k)(u)))),
    ),
    "pinsker": Axiom(
        "Pinsker's inequality. Where u is 0, the ceiling makes both logarithms those of 1 or more, "
        "so that they are defined.",
        implies(
            DISTRIBUTION(u) & DISTRIBUTION(v) & forall(j, implies(u(j) > 0, v(j) > 0)),
            norm(u - v, 1) ** 2 <= 2 * sum_over(j, u(j) * (_log_weight(u) - _log_weight(v))),
        ),
    ),
    "injective-invertible": Axiom(
        "A square matrix that sends only 0 to 0 is invertible.",
        implies(forall(u, implies(eq(M @ u, 0), eq(u, 0))), INVERTIBLE(M)),
    ),
}

_p, _q = Var("x", ANY), Var("y", ANY)
D, h = Var("D", function(ANY, BOOL)), Var("h", function(ANY, REAL))
_sup = supremum(_q, D(_q), h(_q))

_LIMITS = {
    "limit-value": Axiom(
        "The limit of a convergent sequence is the number to which it converges.",
        implies(tends(n, f[n], x), eq(limit(n, f[n]), x) & tends(n, f[n], limit(n, f[n]))),
    ),
    "limit-algebra": Axiom(
        "Limits respect constants, sums and products.",
        tends(n, c, c)
        & implies(
            tends(n, f[n], x) & tends(n, g[n], y),
            tends(n, f[n] + g[n], x + y) & tends(n, f[n] * g[n], x * y),
        ),
    ),
    "limit-squeeze": Axiom(
        "A sequence converges to x if its distance from x is in the end below a null sequence.",
        implies(
            tends(n, g[n], 0) & forall(n, implies(n >= m, abs(f[n] - x) <= g[n])), tends(n, f[n], x)
        ),
    ),
    "limit-order": Axiom(
        "A bound that holds in the end holds in the limit.",
        implies(tends(n, f[n], x) & forall(n, implies(n >= m, f[n] <= y)), x <= y),
    ),
    "limit-geometric": Axiom(
        "A geometric sequence tends to 0, and faster than any power grows.",
        implies((abs(c) < 1) & (k >= 0), tends(n, n**k * c**n, 0)),
    ),
    "limit-harmonic": Axiom("Reciprocals tend to 0.", tends(n, 1 / (n + c), 0)),
    "limit-monotone": Axiom(
        "A bounded, increasing sequence converges.",
        implies(
            forall(n, implies(n >= m, (f[n] <= f[n + 1]) & (f[n] <= y))),
            tends(n, f[n], limit(n, f[n])),
        ),
    ),
    "supremum": Axiom(
        "A non-empty set of reals that is bounded above has a least upper bound.",
        implies(
            HAS_SUPREMUM(lam(_q, D(_q)), lam(_q, h(_q))),
            implies(D(_p), h(_p) <= _sup)
            & implies(forall(_q, implies(D(_q), h(_q) <= y)), _sup <= y),
        ),
    ),
    "banach": Axiom(
        "Banach's theorem: a contraction in the maximum norm has a fixed point.",
        implies(
            (c >= 0) & (c < 1) & forall(u, forall(v, norm(F(u) - F(v)) <= c * norm(u - v))),
            exists(u, eq(F(u), u)),
        ),
    ),
}

# Choice can name sets that are not measurable. So Pr is a probability measure extended to all sets,
# finitely additively; E is the integral against it on integrable variables, extended linearly to
# the rest. `iid` speaks of measurable X_0, X_1, …, which lie in [a, b] at every sample.
w, a, b = Var("omega", SAMPLE), Var("a"), Var("b")
A, B = (Var(name, function(SAMPLE, BOOL)) for name in "AB")
Y, Z, Xs = Var("Y", RANDOM_VARIABLE), Var("Z", RANDOM_VARIABLE), Var("X", sequence(RANDOM_VARIABLE))
Pr, E = partial(probability, w), partial(expectation, w)
W, _among = Var("W", RANDOM_VARIABLE), Var("D", sequence(BOOL))
_iid = IID(Xs, a, b)


def _integrable(variable: Term) -> Term:
    return INTEGRABLE(lam(w, variable))


def _determined(variable: Term, among: Term = _among[t]) -> Term:
    return DETERMINED(lam(w, variable), Xs, lam(t, among))


_PROBABILITY = {
    "probability-extremes": Axiom(
        "The sure event has probability 1, and the impossible one 0.",
        eq(Pr(true), 1) & eq(Pr(false), 0),
    ),
    "probability-monotone": Axiom(
        "An event is at most as likely as one that it implies.",
        implies(forall(w, implies(A(w), B(w))), Pr(A(w)) <= Pr(B(w))),
    ),
    "probability-additive": Axiom(
        "Inclusion and exclusion, for two events.",
        eq(Pr(A(w) | B(w)) + Pr(A(w) & B(w)), Pr(A(w)) + Pr(B(w))),
    ),
    "expectation-constant": Axiom("A constant is its own mean.", eq(E(c), c)),
    "expectation-linear": Axiom(
        "Expectation is linear.", eq(E(c * Y(w) + Z(w)), c * E(Y(w)) + E(Z(w)))
    ),
    "integrable": Axiom(
        "Constants are integrable, and so is whatever two integrable variables dominate.",
        _integrable(c)
        & implies(
            _integrable(Y(w))
            & _integrable(Z(w))
            & forall(w, abs(W(w)) <= c * (abs(Y(w)) + abs(Z(w)))),
            _integrable(W(w)),
        ),
    ),
    "markov": Axiom(
        "Markov's inequality: an integrable, non-negative variable that is at least c on an event "
        "has a mean of at least c times the event's probability.",
        implies(
            _integrable(Y(w)) & forall(w, (Y(w) >= 0) & implies(A(w), Y(w) >= c)),
            c * Pr(A(w)) <= E(Y(w)),
        ),
    ),
    "iid-range": Axiom(
        "Draws from a law on an interval lie in the interval.",
        implies(_iid & (m >= 0), (a <= Xs[m](w)) & (Xs[m](w) <= b)),
    ),
    "iid-law": Axiom(
        "Variables with one law are equally likely to pass a given level.",
        implies(
            _iid & (m >= 0),
            eq(Pr(Xs[m](w) >= c), Pr(Xs[1](w) >= c)) & eq(Pr(Xs[m](w) > c), Pr(Xs[1](w) > c)),
        ),
    ),
    "iid-moments": Axiom(
        "Variables with one law have the same moments.",
        implies(_iid & (m >= 0) & (k >= 0), eq(E(Xs[m](w) ** k), E(Xs[1](w) ** k))),
    ),
    "iid-generating-function": Axiom(
        "Variables with one law have the same moment generating function.",
        implies(_iid & (m >= 0), eq(E(exp(c * Xs[m](w))), E(exp(c * Xs[1](w))))),
    ),
    "iid-independent": Axiom("Iid draws are independent.", implies(_iid, INDEPENDENT(Xs))),
    "borel-functions": Axiom(
        "Constants, coordinates, and their sums, products, maxima, exponentials and floors are "
        "Borel functions.",
        _determined(c)
        & implies((m >= 0) & _among[m], _determined(Xs[m](w)))
        & implies(
            _determined(Y(w)) & _determined(Z(w)),
            _determined(Y(w) + Z(w))
            & _determined(Y(w) * Z(w))
            & _determined(larger(Y(w), Z(w)))
            & _determined(exp(Y(w)))
            & _determined(floor(Y(w))),
        ),
    ),
    "independent-product": Axiom(
        "For integrable functions of disjoint sets of independent variables, the mean of the "
        "product is the product of the means.",
        implies(
            INDEPENDENT(Xs)
            & _determined(Y(w))
            & _determined(Z(w), ~_among[t])
            & _integrable(Y(w))
            & _integrable(Z(w)),
            _integrable(Y(w) * Z(w)) & eq(E(Y(w) * Z(w)), E(Y(w)) * E(Z(w))),
        ),
    ),
    "martingale-orthogonal": Axiom(
        "A martingale difference is orthogonal to every function of those before it.",
        implies(
            MARTINGALE(Xs) & (n >= 0) & _determined(Y(w), t < n) & _integrable(Y(w) * Xs[n](w)),
            eq(E(Y(w) * Xs[n](w)), 0),
        ),
    ),
}

d, mu = Var("d"), Var("mu")
q, q_hat = Var("q", vector(X)), Var("q_hat", function(SAMPLE, vector(X)))
_empirical, _paired = EMPIRICAL(q_hat, q, n), EMPIRICAL_WITH(q_hat, q, n, Y, mu, a, b)
G, _point = Var("G", function(vector(X), REAL)), Var("z", X)
_moved = lam(_point, u(_point) + (DELTA(_point, i) - DELTA(_point, j)) / n)  # one draw, from y to x

_SAMPLING = {
    "empirical-law": Axiom(
        "An empirical law is a distribution.", implies(_empirical, DISTRIBUTION(q_hat(w)))
    ),
    "empirical-draws": Axiom(
        "The mean of a function under an empirical law is an average of independent draws, whose "
        "first two moments are those of the function.",
        implies(
            _empirical & (v >= c) & (v <= d),
            exists(
                Xs,
                IID(Xs, c, d)
                & eq(E(Xs[1](w)), q @ v)
                & eq(E(Xs[1](w) ** 2), sum_over(i, q(i) * v(i) ** 2))
                & forall(w, eq(q_hat(w) @ v, sum_range(t, 1, n, Xs[t](w)) / n)),
            ),
        ),
    ),
    "empirical-marginal": Axiom(
        "The first parts of independent pairs are independent.", implies(_paired, _empirical)
    ),
    "empirical-pairs": Axiom(
        "One function of each of a sequence of independent pairs gives independent draws.",
        implies(
            _paired & (v >= c) & (v <= d),
            SAMPLE_MEAN(lam(w, Y(w) + q_hat(w) @ v), mu + q @ v, n, a + c, b + d),
        ),
    ),
    "bounded-differences": Axiom(
        "McDiarmid's inequality, for any function of an empirical law that one draw moves by at "
        "most c.",
        implies(
            _empirical
            & forall(u, forall(i, forall(j, G(_moved) - G(u) <= c)))
            & (c > 0)
            & (x >= 0),
            Pr(G(q_hat(w)) - E(G(q_hat(w))) >= x) <= exp(-(2 * x**2 / (n * c**2))),
        ),
    ),
}

AXIOMS = MappingProxyType(_NUMBERS | _FINITE | _LIMITS | _PROBABILITY | _SAMPLING)
