"""For each axiom: instances that meet its premises, and a slip that makes it false.

A variable that a case does not mention takes a random value of its sort.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from kernel.generated import NUMBERS

from derivations.evidence import Law, Sequence
from derivations.kernel import AXIOMS
from derivations.kernel.axioms import M, Pr, Xs, a, b, c, f, g, i, j, k, m, n, t, u, v, w, x, y
from derivations.terms import INTEGER, Num, Term, Var, lam, open_with, ops, substitute, unfold
from derivations.terms import build as term
from derivations.terms.binding import substitute_sorts
from derivations.terms.build import eq, false, floor, forall, log, ne, sum_range, true
from derivations.terms.linear import X, Y, norm
from derivations.terms.sorts import ANY, BOOL, matrix, sequence, vector


class Case(NamedTuple):
    slip: tuple[Term, object]  # a part of the axiom, and what to put in its place
    values: Callable = lambda rng: {}
    # Makes finite what the evaluator cannot range over, by instances of the axiom's own parts.
    prepare: Callable = lambda statement: statement


def with_op(op, statement):
    return [part for part in statement.subterms() if part.op is op and not part.loose]


def part_of(name, op):
    """The axiom's first part with this operation."""
    return with_op(op, AXIOMS[name].statement)[0]


def replacing(op, replacement):
    return lambda statement: statement.subs({p: replacement(p) for p in with_op(op, statement)})


RATIOS = [Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3)]


def approaching(limit, rng):
    mode = rng.choice((-2, -1, 1)), rng.randrange(2), rng.choice(RATIOS)
    return Sequence((rng.choice(NUMBERS),), (limit,), (mode,))


def convergent(rng):
    first, second = rng.choice(NUMBERS), rng.choice(NUMBERS)
    return {"f": approaching(first, rng), "x": first, "g": approaching(second, rng), "y": second}


def squeezed(rng):
    gap = Sequence((), (rng.choice((0, 0, 4)),), ((4, 0, Fraction(3, 4)),))
    return convergent(rng) | {"g": gap, "x": rng.choice((0, 1)), "f": approaching(1, rng)}


def increasing(rng):
    mode = rng.choice([(-1, 0, Fraction(1, 2)), (-2, 0, Fraction(1, 3)), (1, 1, Fraction(1))])
    return {"f": Sequence((), (rng.choice(NUMBERS),), (mode,))}


def over_a_ray(statement):
    """The supremum of a + b/2^n over n ≥ m, which is attained only if b ≥ 0."""
    statement = substitute_sorts(statement, {ANY: INTEGER})
    values = {"D": lam(n, n >= m), "h": lam(n, a + b / 2**n)}
    return substitute(statement, {z: values[z.name] for z in statement.free if z.name in values})


def in_the_plane(rng):
    """A singular matrix with these entries has a null vector in the grid."""
    entries = [[rng.choice((-1, 0, 1, 2)) for _ in range(2)] for _ in range(2)]
    grid = [list(point) for point in product(range(3), range(-2, 3))]
    return {X: 2, Y: len(grid), "M": entries, "grid": grid}


def two_laws(rng):
    """On three points, often with weights of 0 or 1."""
    counts = [(4, 0, 0), (0, 4, 0), (2, 2, 0), (1, 3, 0), (2, 1, 1), (1, 1, 2), (1, 2, 1)]
    return {X: 3} | {name: [Fraction(count, 4) for count in rng.choice(counts)] for name in "uv"}


def on_the_grid(universal):
    row = Var("row", Y)
    return forall(row, open_with(universal.args[0], Var("grid", matrix(Y, X))(row)))


def for_an_affine_map(statement):
    """F(u) = a·u + shift. One pair u ≠ v shows its modulus, and its fixed point is known."""
    shift, (operator,) = Var("shift", vector(X)), [z for z in statement.free if z.name == "F"]
    point = shift / (1 - a + term.floor(1 / (1 + abs(1 - a))))  # any point will do if a = 1

    def at_a_pair(universal):
        return ne(u, v) & open_with(open_with(universal.args[0], u).args[0], v)

    statement = replacing(ops.EXISTS, lambda some: open_with(some.args[0], point))(statement)
    return substitute(
        replacing(ops.FORALL, at_a_pair)(statement), {operator: lam(u, a * u + shift)}
    )


def draws(rng):
    """Independent draws on [a, b], and events and variables made of them."""
    low, share = rng.choice((-1, 0)), Fraction(rng.randint(1, 3), 4)
    law = Law((low, rng.choice((1, Fraction(1, 2)))), (share, 1 - share))
    first, second = Xs[0](w), Xs[1](w)
    events = [first > 0, first + second > 0, second <= 0, (first > 0) & (second > 0), false]
    variables = [abs(first + second), first * second, first**2, second - 2]
    made = {name: lam(w, rng.choice(events)) for name in "AB"}
    made |= {name: lam(w, rng.choice(variables)) for name in "YZ"}
    return made | {"X": law, "a": low, "b": 1}


_among = Var("D", sequence(BOOL))


def of_some_draws(rng):
    """Mostly, Y is a function of the draws in D. Z is one of those too, or of the others."""
    zeroth, first, second = (Xs[position](w) for position in range(3))
    early = [abs(zeroth - first), zeroth * first, first, second]
    return draws(rng) | {
        "D": lam(t, t <= 1),
        "Y": lam(w, rng.choice(early)),
        "Z": lam(w, rng.choice([*early[:3], second**3, second * Xs[3](w), second + 1])),
        "m": rng.randrange(3),
    }


def fair_draws(rng):
    law = rng.choice([Law((-1, 1), (RATIOS[0],) * 2), Law((-1, 2), (2 * RATIOS[2], RATIOS[2]))])
    return of_some_draws(rng) | {"X": law, "n": rng.randint(1, 3)}


def geometric(rng):
    ratios = (RATIOS[0], 1, Fraction(3, 2), 3)
    return {name: Sequence((), (0,), ((1, 0, rng.choice(ratios)),)) for name in "YZW"} | {"c": 2}


def on_the_integers(statement):
    """The sample n ≥ 0 has the chance 2^(−n−1). A geometric variable then has a mean just if its
    terms, times their chances, tend to 0."""
    values = {
        z: lam(w, Var(z.name, f.sort)[n]) for z in statement.free if z.name in ("Y", "Z", "W")
    }
    statement = substitute(statement, values)
    bodies = {op: with_op(op, statement) for op in (ops.INTEGRABLE, ops.FORALL)}
    finite = {p: term.tends(n, open_with(p.args[0], w) / 2**n, 0) for p in bodies[ops.INTEGRABLE]}
    sure = {p: forall(n, term.implies(n >= 0, open_with(p.args[0], w))) for p in bodies[ops.FORALL]}
    return statement.xreplace(finite | sure)


# An empirical law on two points: a draw of 0 is the point i, and a draw of 1 or 2 is the other.
_q, _mu = Var("q", vector(X)), Var("mu")


def _hit(draw, point):
    other = term.smaller(draw, 1)
    return ops.DELTA(point, i) * (1 - other) + (1 - ops.DELTA(point, i)) * other


def _carried(draw):
    return draw / 2


def _average(of):
    return sum_range(t, 1, n, of(Xs[t](w))) / n


def sampled(rng):
    weights = rng.choice([(2, 1, 1), (1, 1, 2), (0, 2, 2), (3, 0, 1)])
    law = Law((0, 1, 2), tuple(Fraction(weight, 4) for weight in weights))
    return {
        X: 2,
        "X": law,
        "n": rng.randint(1, 2),
        "point": 0,
        "q": [law.weights[0], 1 - law.weights[0]],
        "q_hat": lam(w, lam(j, _average(lambda draw: _hit(draw, j)))).subs(i, Var("point", X)),
        "Y": lam(w, _average(_carried)),
        "mu": law.weights[1] / 2 + law.weights[2],
        **{"a": 0, "b": 1, "c": rng.choice((-2, -1)), "d": 3},
    }


def by_construction(witness=None):
    """`empirical` is read as what it says of one draw and the average; `witness` is one draw."""
    draw = Xs[1](w)

    def hit(value):
        return lam(j, _hit(value, j)).subs(i, Var("point", X))

    def empirical(fact):
        estimate, law, count, *paired = fact.args
        entry = hit(draw)(j)
        parts = [
            eq(count, n),
            forall(j, eq(term.expectation(w, entry), law(j))),
            forall(w, eq(estimate(w), _average(hit))),
        ]
        if paired:
            mean, expected, low, high = paired
            parts += [
                eq(term.expectation(w, _carried(draw)), expected),
                forall(w, eq(mean(w), _average(_carried))),
                forall(w, (low <= _carried(draw)) & (_carried(draw) <= high)),
            ]
        return term.all_of(*parts)

    def some_draws(fact):
        # One function of each of a sequence of independent draws gives independent draws.
        made = lam(t, lam(w, witness(hit(Xs[t](w)), Xs[t](w))))
        independent, *rest = open_with(unfold(fact).args[0], made).args
        _, low, high = independent.args
        one = open_with(open_with(made, Num(1)), w)
        return term.all_of(forall(w, (low <= one) & (one <= high)), *rest)

    readings = dict.fromkeys(("empirical", "empirical_with"), empirical)
    readings |= dict.fromkeys(("sample_mean", "exists"), some_draws)
    return lambda statement: statement.subs(
        {p: readings[p.op.name](p) for p in statement.subterms() if p.op and p.op.name in readings}
    )


def of_the_law(rng):
    """Functions of the chance of the first point, which one draw moves by at most 1/n."""
    values, share = sampled(rng), u(Var("point", X))
    count, shape = values["n"], rng.choice([abs(share - RATIOS[2]), share, -abs(share)])
    step = Fraction(rng.choice((1, 1, 2)), count)
    return values | {"G": lam(u, shape), "c": step, "x": rng.choice((0, RATIOS[0] / 2, RATIOS[0]))}


def for_a_function_of_it(statement):
    """The premise is tried at one u. The functions of `of_the_law` meet it at all or at none."""
    (every,) = [p for p in with_op(ops.FORALL, statement) if p.args[0].sort.domain == u.sort]
    return by_construction()(statement.subs(every, open_with(every.args[0], abs(_q) + 2)))


CASES = {
    "floor": Case((floor(x), term.ceil(x))),
    "square-root": Case((term.sqrt(x), -term.sqrt(x))),
    "exp-sum": Case((x + y, x * y)),
    "exp-taylor": Case((x**3, x**3 + x**4 / 4)),
    "logarithm": Case((log(x), log(2 * x))),
    "real-power": Case(
        (y > 0, y >= 0),
        lambda rng: {"x": rng.choice((0, 0, 2, RATIOS[2])), "y": rng.choice((0, 2, *RATIOS))},
    ),
    "integer-power": Case((k + 1, k + 2)),
    "sum-nonnegative": Case((u >= 0, u >= -1)),
    "maximum": Case((term.max_over(j, u(j)), term.sum_over(j, u(j)))),
    "range-sum": Case((n < m, n <= m)),
    "range-product": Case((n < m, n <= m)),
    "matrix-power": Case((M @ M**k, M**k)),
    "iterate": Case((k + 1, k), lambda rng: {"F": lam(u, abs(M @ u) - v)}),
    "pinsker": Case((norm(u - v, 1), 2 * norm(u - v, 1)), two_laws),
    "injective-invertible": Case(
        (part_of("injective-invertible", ops.FORALL), ne(M, 0)),
        in_the_plane,
        replacing(ops.FORALL, on_the_grid),
    ),
    "limit-value": Case((term.limit(n, f[n]), f[0]), convergent),
    "limit-algebra": Case((x * y, x + y), convergent),
    "limit-squeeze": Case((term.tends(n, g[n], 0), true), squeezed),
    "limit-order": Case((x <= y, x < y), convergent),
    "limit-geometric": Case((abs(c) < 1, abs(c) <= 1), lambda rng: {"c": rng.choice([*RATIOS, 1])}),
    "limit-harmonic": Case((lam(n, 1 / (n + c)), lam(n, n / (n + c)))),
    "limit-monotone": Case((term.limit(n, f[n]), y), increasing),
    "supremum": Case((part_of("supremum", ops.SUPREMUM), 0), prepare=over_a_ray),
    "banach": Case(
        (c < 1, c <= 1),
        lambda rng: {"a": (ratio := rng.choice([*RATIOS, 1])), "c": abs(ratio)},
        for_an_affine_map,
    ),
    "probability-extremes": Case((Pr(false), Pr(true))),
    "probability-monotone": Case((part_of("probability-monotone", ops.FORALL), true), draws),
    "probability-additive": Case((part_of("probability-additive", ops.ADD).args[1], 0), draws),
    "expectation-constant": Case((lam(w, c), lam(w, c**2))),
    "expectation-linear": Case((part_of("expectation-linear", ops.MUL), c), draws),
    "markov": Case((part_of("markov", ops.FORALL), true), draws),
    "iid-range": Case((Xs[m](w) <= b, Xs[m](w) < b), draws),
    "iid-moments": Case((lam(w, Xs[m](w) ** k), lam(w, Xs[m](w) * Xs[1](w) ** k)), draws),
    "iid-generating-function": Case(
        (lam(w, term.exp(c * Xs[m](w))), lam(w, term.exp(m * c))), draws
    ),
    "iid-independent": Case(
        (AXIOMS["iid-independent"].statement.args[1], ops.MARTINGALE(Xs)), draws
    ),
    "integrable": Case((part_of("integrable", ops.FORALL), true), geometric, on_the_integers),
    "borel-functions": Case(((m >= 0) & _among[m], m >= 0), of_some_draws),
    "independent-product": Case((lam(t, ~_among[t]), lam(t, true)), of_some_draws),
    "martingale-orthogonal": Case((lam(t, t < n), lam(t, t <= n)), fair_draws),
    "iid-law": Case((Pr(Xs[1](w) > c), Pr(Xs[1](w) >= c)), draws),
    "empirical-law": Case(
        (part_of("empirical-law", ops.APPLY), _q / 2), sampled, by_construction()
    ),
    "empirical-draws": Case((v >= c, true), sampled, by_construction(lambda hit, _: hit @ v)),
    "empirical-marginal": Case(
        (AXIOMS["empirical-marginal"].statement.args[1], ops.EMPIRICAL(lam(w, _q), _q, n)),
        sampled,
        by_construction(),
    ),
    "empirical-pairs": Case(
        (_mu + _q @ v, _q @ v), sampled, by_construction(lambda hit, draw: _carried(draw) + hit @ v)
    ),
    "bounded-differences": Case((x**2, 8 * x**2), of_the_law, for_a_function_of_it),
}
