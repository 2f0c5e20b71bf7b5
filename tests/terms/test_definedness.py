"""`conditions` say just where a term has a value, and no verdict gets round them."""

import pytest
from kernel.generated import Generator, value_of

from derivations.evidence import Evaluation, Unknown, evaluate
from derivations.judge.decision import judge
from derivations.kernel import KernelError, arithmetic
from derivations.syntax import read
from derivations.terms import BOOL, INTEGER, REAL, Definition, Var, conditions, lam, nodes, state
from derivations.terms.analysis import HAS_MAXIMUM, HAS_SUPREMUM
from derivations.terms.binding import sort_variables
from derivations.terms.build import all_of, eq
from derivations.terms.mdp import A
from derivations.terms.ops import RANDOM_VARIABLE
from derivations.terms.sampling import PULLS, SAMPLE_MEAN, is_random
from derivations.terms.sorts import sequence

x = Var("x")


def test_conditions_hold_just_where_the_evaluator_finds_a_value():
    counts = {True: 0, False: 0}
    for seed in range(200):
        generator = Generator(seed)
        term = generator.term(REAL if seed % 2 else BOOL, 3)
        value = generator.evaluation()
        found, defined = value(term), value(all_of(*conditions(term)))
        has_value = not isinstance(found, Unknown)
        if has_value or found.undefined:
            assert defined is not (not has_value), term
            counts[has_value] += defined is has_value
    assert counts[True] > 100
    assert counts[False] > 10


def test_a_difference_of_reciprocals_needs_a_divisor():
    claim = eq(1 / x - 1 / x, 0)
    with pytest.raises(KernelError):
        arithmetic(state(claim).goal)
    assert judge(state(claim), repair=False).verdict == "refuted"
    assert judge(state(claim, [x > 0])).verdict == "proved"


REAL_X = r"x \in \mathbb{R}"


@pytest.mark.parametrize(
    "claim",
    [
        r"0 \cdot \log x = 0",
        r"\sqrt{x} = \sqrt{x}",
        r"x^{-1} = 1/x",
        r"x^{1/2} - x^{1/2} = 0",
        r"1/(1/x) = x",
        r"(1/x)^0 = 1",
        r"\log_x 2 = \log_x 2",
        r"\sum_{t=0}^{n} 0/t = 0",
        r"\sum_{t=0}^\infty x^t = \sum_{t=0}^\infty x^t",
        r"\lim_{k \to \infty} (-1)^k = \lim_{k \to \infty} (-1)^k",
        r"\limsup_{k \to \infty} k = \limsup_{k \to \infty} k",
        r"\sup_k k = \sup_k k",
        r"\max_k -\gamma^k = \sup_k -\gamma^k",
        r"(I - P^\pi)^{-1} r = (I - P^\pi)^{-1} r",
        r"1/x = 1/x \lor x = 0",
    ],
)
def test_an_undefined_claim_is_not_proved(claim):
    """In each the two sides have one normal form, so only definedness stands in the way."""
    statement = read(claim, (REAL_X,))
    arithmetic(statement.claim)
    assert judge(statement, repair=False).verdict == "refuted"


@pytest.mark.parametrize(
    "claim", [r"x = 0 \lor x/x = 1", r"x \ne 0 \implies x/x = 1", r"\sum_{t=1}^{0} 1/x = 0"]
)
def test_only_what_matters_need_be_defined(claim):
    assert judge(read(claim, (REAL_X,))).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"x_0 \le 0", r"\forall k: x_k \le 1/k"),
        (r"x_0 \le 0", r"\forall k: x_k \le 1/((1-\gamma) k \|Q\|)"),
        (r"x_1 \le 0", r"\forall k \ge 1: x_k \le 1/(k-1)"),
        (r"1/k - 1/k = 0", r"\forall s: \forall k: V(s) \le 1/k"),
        (r"\epsilon > 1", r"\sum_{t=0}^n 1/t \le \epsilon"),
        (r"y \ge 0", r"\forall z \in \mathbb{R}: \sqrt{z} \ge y"),
        (r"x_5 \le 0", r"\forall k: x_k \le 1/(k-5)^2"),
        (r"x_6 \le 0", r"\forall k: x_{k+1} \le x_k/(k^2-25)"),
        (r"n \ne 50", r"\forall k: x_k \le 1/(2k-100)"),
        (r"n \le 100", r"\forall k: x_k \le \sqrt{100-k}"),
        (r"y \ne 2.5", r"\exists z \in \mathbb{R}: 1/(z-2.5) = 2"),
    ],
)
def test_a_given_that_is_undefined_at_an_edge_proves_nothing(claim, given):
    assert judge(read(claim, (r"y \in \mathbb{R}", given))).verdict == "vacuous"


def test_a_root_outside_the_range_of_a_given_does_no_harm():
    statement = read(r"x_6 \le 1", (r"\forall k \ge 6: x_k \le 1/(k-5)",))
    assert judge(statement).verdict == "proved"


@pytest.mark.parametrize("has_extremum", [HAS_SUPREMUM, HAS_MAXIMUM])
def test_a_function_that_has_an_extremum_need_be_defined_only_in_its_range(has_extremum):
    k = Var("k", INTEGER)

    def is_defined(where):
        return evaluate(all_of(*conditions(has_extremum(lam(k, where), lam(k, 1 / k)))))

    assert is_defined(k >= 1) is True
    assert is_defined(k >= 0) is False
    assert is_defined((1 / (k - 3) <= 2) & (k >= 1)) is False  # the range itself has no value


@pytest.mark.parametrize(("lag", "defined"), [(0, True), (1, False)])
def test_a_sequence_that_is_handed_over_whole_need_be_defined_only_from_zero(lag, defined):
    k, arms = Var("k", INTEGER), Var("y", sequence(A))
    count = PULLS(lam(k, arms[k - lag]), 3, Var("a", A))
    value = Evaluation({"y": lambda k: 1, "a": 1}, {"A": 2})
    assert value(all_of(*conditions(count))) is defined
    assert value(count) == 3 if defined else value(count).undefined


def test_an_average_needs_a_draw():
    average = Var("Y", RANDOM_VARIABLE)
    defined = [evaluate(all_of(*conditions(SAMPLE_MEAN(average, x, n, 0, 1)))) for n in (0, 1)]
    assert defined == [False, True]


DEFINITIONS = [op for op in nodes._operations.values() if isinstance(op, Definition)]
# Their bodies speak of infinite objects. `conditions` asks for a bounded variable in a variance.
UNTRIED = {"has_supremum", "has_maximum", "bounded_variable", "variance", "sample_mean", "q_star"}
UNTRIED |= {"recursion"}
PARTIAL = [op for op in DEFINITIONS if op.name not in UNTRIED and conditions(op.body)]
ON_LAWS = [op for op in PARTIAL if any(map(is_random, op.parameters))]


@pytest.mark.parametrize("op", ON_LAWS, ids=str)
def test_a_body_on_random_variables_is_proved_to_be_defined(op):
    assert judge(state(all_of(*conditions(op.body))), timeout=60).verdict == "proved"


@pytest.mark.parametrize("op", [op for op in PARTIAL if op not in ON_LAWS], ids=str)
def test_a_body_is_defined_throughout_its_domain(op):
    rng, met = Generator(0).rng, 0
    for _ in range(150):
        sizes = {index: rng.choice((1, 1, 2)) for index in sorted(sort_variables(op.body), key=str)}
        values = {variable: value_of(variable.sort, sizes, rng) for variable in op.parameters}
        value = Evaluation(values, sizes)
        if op.domain is None or value(op.domain) is True:
            assert value(all_of(*conditions(op.body))) is not False, values
            met += 1
    assert met
