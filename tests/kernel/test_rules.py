"""What a rule concludes is true at random instances, and a rule refuses what does not follow."""

from itertools import product

import pytest
from kernel.generated import INDICES, VARIABLES, XY, Generator, size_of, value_of

from derivations import kernel
from derivations.evidence import Evaluation, Unknown, evaluate
from derivations.kernel import KernelError, arithmetic, assume, generalise, instantiate
from derivations.kernel.reals import HIGHEST_SMT_DEGREE
from derivations.terms import BOOL, INTEGER, REAL, SortError, Var, as_term, lam, ops
from derivations.terms import build as b
from derivations.terms.linear import X, Y
from derivations.terms.sorts import ANY, matrix, vector

(x, y), (k, m), (i, j, _) = (VARIABLES[sort] for sort in (REAL, INTEGER, X))
u, v = VARIABLES[vector(X)]
SORTS = (REAL, INTEGER, X, XY, vector(X), matrix(X, X))


def about(g, variable):
    """A random statement in which the variable is free."""
    while variable not in (statement := g.term(BOOL, 2)).free:
        pass
    return statement


def universal(g):
    variable = g.variable(g.rng.choice(INDICES))
    return b.forall(variable, about(g, variable))


def by_specialise(g):
    statement = universal(g)
    return kernel.specialise(statement, g.term(statement.args[0].sort.domain, 2))


def by_generalise(g):
    statement = universal(g)
    variable = g.variable(statement.args[0].sort.domain)
    return generalise(variable, kernel.specialise(statement, variable))


def by_discharge(g):
    first, second = g.term(BOOL, 1), g.term(BOOL, 1)
    both = arithmetic(first & second, [assume(first), assume(second)])
    return kernel.discharge(g.rng.choice([first, g.term(BOOL, 1)]), both)


def by_instantiate(g):
    variable = g.variable(g.rng.choice(SORTS))
    return instantiate(assume(about(g, variable)), {variable: g.term(variable.sort, 1)})


def by_congruence(g):
    variable = g.variable(g.rng.choice((X, Y, XY)))
    function = lam(variable, g.term(g.rng.choice((BOOL, REAL, vector(X))), 2))
    return kernel.congruence(function, g.term(variable.sort, 1), g.term(variable.sort, 1))


def by_induction(g):
    first, second, third = (g.rng.randint(-2, 3) for _ in range(3))
    claim = g.rng.choice(ops.RELATIONS)(first * k * k + second * k + x, third * m)
    return kernel.induction(k, m + g.rng.randint(-1, 1), claim)


def by_arithmetic(g):
    first, second = g.term(REAL, 2), g.term(REAL, 1)
    return arithmetic(b.larger(first, second) <= abs(first), [assume(second <= first)])


RULES = {
    "assume": lambda g: assume(g.term(BOOL, 2)),
    "discharge": by_discharge,
    "generalise": by_generalise,
    "instantiate": by_instantiate,
    "specialise": by_specialise,
    "choice": lambda g: kernel.choice(universal(g)),
    "congruence": by_congruence,
    "induction": by_induction,
    "arithmetic": by_arithmetic,
}


def test_every_rule_is_tested():
    makers = {
        name
        for name in kernel.__all__
        if getattr(getattr(kernel, name), "__annotations__", {}).get("return") == "Theorem"
    }
    assert makers == {*RULES, "axiom", "genuine"}


@pytest.mark.parametrize("rule", RULES)
def test_conclusions_hold(rule):
    confirmed = 0
    for g in map(Generator, range(40)):
        theorem = RULES[rule](g)
        assert theorem.rule == rule
        for value in (g.evaluation() for _ in range(3)):
            if all(value(hypothesis) is True for hypothesis in theorem.hypotheses):
                assert value(theorem.conclusion) is not False, theorem
                confirmed += value(theorem.conclusion) is True
    assert confirmed >= 10


def test_instantiating_is_changing_the_values():
    confirmed = 0
    for g in map(Generator, range(80)):
        variables = [g.variable(sort) for sort in g.rng.sample(SORTS, 2)]
        statement, terms = about(g, variables[0]), {v: g.term(v.sort, 1) for v in variables}
        values, sizes = g.instance()
        new = {variable.name: evaluate(term, values, sizes) for variable, term in terms.items()}
        if not any(isinstance(value, Unknown) for value in new.values()):
            after = evaluate(instantiate(assume(statement), terms).conclusion, values, sizes)
            before = evaluate(statement, values | new, sizes)
            assert isinstance(before, Unknown) or after is before, (statement, terms)
            confirmed += after is before
    assert confirmed >= 40


@pytest.mark.parametrize("sorts", [{X: Y, Y: X}, {X: Y}, {X: XY}], ids=str)
def test_instantiating_sorts_is_changing_the_sizes(sorts):
    confirmed = 0
    for g in map(Generator, range(25)):
        statement, sizes = g.term(BOOL, 2), {X: 1 + g.rng.randrange(2), Y: 2}
        larger = {index: size_of(index.substitute(sorts), sizes) for index in sizes}
        variables = sorted(statement.free, key=lambda variable: variable.name)
        values = {variable.name: value_of(variable.sort, larger, g.rng) for variable in variables}
        before = evaluate(statement, values, larger)
        after = evaluate(instantiate(assume(statement), {}, sorts).conclusion, values, sizes)
        assert isinstance(before, Unknown) or after is before, statement
        confirmed += after is before
    assert confirmed >= 15


def follows(goal, *facts):
    try:
        arithmetic(goal, map(assume, facts))
    except KernelError:
        return False
    return True


def test_arithmetic_decides_logic():
    letters, tautologies = [Var(name, BOOL) for name in "pqr"], 0

    def formula(rng, depth):
        if not depth:
            return rng.choice([*letters, *(~letter for letter in letters), b.true, b.false])
        connective = rng.choice((ops.AND, ops.OR, ops.IMPLIES, ops.IFF))
        return connective(formula(rng, depth - 1), formula(rng, rng.randrange(depth)))

    for g in map(Generator, range(80)):
        facts, goal = [formula(g.rng, 2), formula(g.rng, 1)], formula(g.rng, 2)
        rows = (dict(zip("pqr", row, strict=True)) for row in product((False, True), repeat=3))
        valid = all(evaluate(b.implies(ops.AND(*facts), goal), row) for row in rows)
        assert follows(goal, *facts) == valid, (facts, goal)
        tautologies += valid
    assert 15 < tautologies < 65


def test_arithmetic_gives_each_value_and_no_other():
    def scalar(rng, depth):
        if not depth:
            return rng.choice([x, y, k, as_term(rng.randint(-2, 2))])
        first, second = scalar(rng, depth - 1), scalar(rng, rng.randrange(depth))
        binary = (ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.MAX, ops.MIN)
        return rng.choice([*(op(first, second) for op in binary), abs(first), first**-2])

    confirmed = 0
    for g in map(Generator, range(50)):
        term, (values, _) = scalar(g.rng, 3), g.instance()
        if not isinstance(value := evaluate(term, values), Unknown):
            facts = [b.eq(variable, values[variable.name]) for variable in (x, y, k)]
            assert follows(b.eq(term, value), *facts), (term, values)
            assert not follows((term < value) | (term > value), *facts), (term, values)
            confirmed += 1
    assert confirmed >= 25


FALSE = {
    "a quotient": b.eq(x / x, 1),
    "a root": b.eq(b.sqrt(x**2), x),
    "a power of zero": b.eq(as_term(0) ** abs(k), 0),
    "a power of a power": b.eq((x**2) ** 0.5, x),
    "a range that may be reversed": b.eq(b.sum_range(k, 1, m, 1), m),
    "two indices": b.eq(ops.DELTA(i, j), 0),
    "more than one index": b.exists(j, b.ne(i, j)),
    "a single index": b.eq(b.size(X), 1),
    "two index sets": b.eq(b.size(X), b.size(Y)),
    "a total order on vectors": (u <= v) | (v < u),
    "a sum of products": b.eq(
        b.sum_over(i, u(i) * v(i)), b.sum_over(i, u(i)) * b.sum_over(i, v(i))
    ),
    "swapped quantifiers": b.implies(
        b.forall(i, b.exists(j, b.eq(i, j))), b.exists(j, b.forall(i, b.eq(i, j)))
    ),
}


@pytest.mark.parametrize("name", FALSE)
def test_arithmetic_refuses(name):
    outcomes = [Generator(seed).evaluation()(FALSE[name]) for seed in range(20)]
    assert any(outcome is not True for outcome in outcomes)
    assert not follows(FALSE[name])


def test_integers_and_reals_are_kept_apart():
    assert not follows(b.forall(x, b.eq(b.floor(x), x)), b.forall(k, b.eq(b.floor(k), k)))
    assert not follows(Var("x", INTEGER) > 0, Var("x") > 0)
    with pytest.raises(SortError):
        instantiate(assume(k > 0), {k: x})
    with pytest.raises(SortError):
        kernel.specialise(b.forall(k, b.eq(b.floor(k), k)), as_term(0.5))
    with pytest.raises(KernelError):
        kernel.induction(x, as_term(0), x >= 0)


@pytest.mark.parametrize("sorts", [{X: INTEGER}, {X: ANY}, {INTEGER: REAL}, {ANY: BOOL}], ids=str)
def test_a_sort_is_replaced_only_by_an_instance(sorts):
    with pytest.raises(SortError):
        instantiate(kernel.axiom("maximum"), {}, sorts)


def test_side_conditions_of_rules():
    with pytest.raises(KernelError, match="not arbitrary"):
        generalise(x, assume(x > 0))
    with pytest.raises(KernelError, match="cannot depend"):
        kernel.induction(k, k + 1, k > 0)
    with pytest.raises(KernelError, match="for all"):
        kernel.specialise(b.exists(x, x > 0), y)
    with pytest.raises(KernelError, match="not a statement"):
        assume(x)
    with pytest.raises(SortError, match="outside its binder"):
        assume(lam(x, x > 0).body)


def test_instantiating_captures_nothing():
    theorem = instantiate(assume(b.exists(k, k > m)), {m: k})
    assert theorem.conclusion == b.exists(m, m > k)
    assert Evaluation({k: 3}, {})(theorem.conclusion) is True


@pytest.mark.parametrize("degree", [HIGHEST_SMT_DEGREE, HIGHEST_SMT_DEGREE + 2])
def test_either_side_of_the_highest_degree_for_smt_only_the_truth_is_proved(degree):
    x = Var("x")
    arithmetic(x**degree >= 0)
    with pytest.raises(KernelError):
        arithmetic(x**degree > 0)
