"""What text means, and what is refused."""

import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

from derivations import symbols as sym
from derivations.syntax import Notation, ReadError, Scope, latex, read, text
from derivations.syntax.table import SIGNS
from derivations.terms import INTEGER, REAL, Var, mdp, ops, state
from derivations.terms.sorts import sequence, vector


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[1:]
    return [
        (line.split(" ;; "), result[4:])
        for line, result in zip(lines[::2], lines[1::2], strict=True)
    ]


READINGS, REFUSALS = cases("readings.txt"), cases("refusals.txt")


@pytest.mark.parametrize(("written", "reading"), READINGS)
def test_reading(written, reading):
    statement = read(written[-1], written[:-1])
    assert f"{'; '.join(map(text, statement.given))} ⊢ {text(statement.claim)}".strip() == reading


@pytest.mark.parametrize(("written", "refusal"), REFUSALS)
def test_refusal(written, refusal):
    with pytest.raises(ReadError) as caught:
        read(written[-1], written[:-1])
    error = caught.value
    assert f"{error.source[error.start : error.end].strip()} ! {error.message}" == refusal
    assert error.source == written[-1 if error.given is None else error.given]


x, v = Var("x", sequence(REAL)), Var("v", vector(sym.SA))
gamma, k, Q = sym.gamma, sym.k, sym.Q


@pytest.mark.parametrize(
    ("written", "term"),
    [
        (r"\gamma P^\pi Q", gamma * (sym.P_pi() @ Q)),
        (r"\hat T V", sym.T_hat(sym.V)),
        (r"\hat Q^{\hat\pi^*}", sym.Q_hat_pi(sym.pi_hat_star)),
        (r"(I - \gamma P^\pi)^{-1}", (sym.I - gamma * sym.P_pi()) ** -1),
        (r"P(s' \mid s,a)", sym.P(sym.s, sym.a, sym.s_prime)),
        (r"\pi(a \mid s)", sym.pi(sym.s, sym.a)),
        (r"\max_a Q", sym.max_a(Q)),
        (r"\max_{s,a} Q(s,a)", sym.max_over(sym.s, sym.max_over(sym.a, Q(sym.s, sym.a)))),
        (r"\max_\pi V^\pi", sym.maximum(sym.pi, sym.stochastic(sym.pi), sym.V_pi())),
        (r"\sum_{t=0}^\infty \gamma^t", sym.series(sym.t, 0, gamma**sym.t)),
        (r"\forall k: \gamma^k \le 1", sym.for_every(k, gamma**k <= 1)),
        (r"Q \le \epsilon", ops.LE(Q, ops.FILL(sym.epsilon, over=(Q.sort,)))),
    ],
)
def test_text_gives_the_term_that_python_builds(written, term):
    assert Scope().read(written) == term


def test_membership_and_definition_replace_a_standard_range_altogether():
    assert (gamma < 1) in read("γ > 0", ["γ ≥ 1/2"]).ranges
    assert read("γ > 0", ["γ ∈ [0, 2]"]).hypotheses == (gamma >= 0, gamma <= 2)
    assert read("γ > 0", ["γ := 2"]).hypotheses == (sym.eq(gamma, 2),)
    assert mdp.GREEDY(sym.pi_star, sym.Q_star) not in read("π* ≥ 0", ["π* ∈ greedy(Q)"]).hypotheses


def test_a_natural_number_is_an_integer_from_one():
    assert read("m > 0", [r"m \in \mathbb{N}"]).given == (Var("m", INTEGER) >= 1,)


def test_a_sequence_has_none_of_the_range_of_the_number_with_its_letter():
    statement = read(r"\epsilon_1 \le 1", [r"\forall k: \epsilon_k \le 1"])
    assert statement.free == {Var("epsilon", sequence(REAL))}
    assert statement.ranges == ()


def test_the_order_of_givens_changes_no_meaning():
    givens = ["x_0 = c", r"\forall k: x_{k+1} = m x_k", "c := 2a", r"a \in R", r"m \in N"]
    expected = set(read("x_1 > a", givens).given)
    assert sym.eq(x(0), Var("c")) in expected
    for seed in range(20):
        random.Random(seed).shuffle(givens)
        assert set(read("x_1 > a", givens).given) == expected


def test_givens_that_rest_on_each_other_are_refused():
    with pytest.raises(ReadError, match="rests on this one"):
        read("x = y", ["x := y + 1", "y := x + 1"])


def test_text_and_terms_mix():
    assert read(sym.norm(v) <= 1, ["v ≤ 1"]) == read("‖v‖ ≤ 1", [v <= 1])
    assert read(sym.norm(v) <= 1, ["v ≤ 1"]) == state(sym.norm(v) <= 1, [v <= 1])
    assert read(sympy.Symbol("c", positive=True) > 1).given == (Var("c") > 0,)


def test_a_term_cannot_use_a_symbol_that_a_given_redeclares():
    with pytest.raises(ReadError, match="used as an integer"):
        read(sym.n >= 1, [r"n \in \mathbb{R}"])


def test_a_scope_grows_given_by_given_and_a_failure_leaves_it_as_it_was():
    scope = Scope()
    assert scope.add("c > 0") == (Var("c") > 0,)
    wider = scope.copy()
    wider.add("w := c Q")
    with pytest.raises(ReadError) as caught:
        scope.add("y > 0, Q = V")
    assert caught.value.given == 1
    assert scope.variables == (Var("c"),)
    assert wider.read("w").sort == Q.sort


def test_a_scope_refuses_a_second_meaning_for_a_symbol_in_use():
    scope = Scope(["Q(s,a) > 0", "w := Q"])
    with pytest.raises(ReadError, match="used as an action"):
        scope.add(r"a \in \mathbb{R}")
    with pytest.raises(ReadError, match="defined already"):
        scope.add("w := r")


def test_a_reading_says_what_an_index_implies():
    assert Scope().reading(r"\hat Q_{k-2}").implied == (k >= 2,)
    assert Scope().reading(r"\hat Q_{n-1}").implied == ()


def test_an_error_points_at_its_place_and_survives_pickling():
    with pytest.raises(ReadError) as caught:
        read("1 = 1", ["c > 0", "‖Q̂* − V‖ ≤ c"])
    assert str(pickle.loads(pickle.dumps(caught.value))) == (
        "in given 2: cannot subtract a vector over S×A and a vector over S\n"
        "    ‖Q̂* − V‖ ≤ c\n"
        "        ^"
    )


def test_line_ends_and_a_byte_order_mark_change_nothing():
    assert read("\ufeff γ\r\n\t≤\u00a01\r\n") == read("γ ≤ 1")


def test_an_authors_letters_are_printed_and_read():
    notation = Notation({"T": r"\mathcal{B}", "gamma": r"\beta"}, aliases={"q": "Q"})
    term = Scope(notation=notation).read(r"\hat{\mathcal{B}}^\pi q^* \le \beta q")
    assert term == Scope().read(r"\hat T^\pi Q^* \le \gamma Q")
    assert latex(term, notation) == r"\hat{\mathcal{B}}^{\pi} Q^\star \le \beta Q"
    with pytest.raises(ValueError, match="not a letter"):
        Notation({"T": r"\input{x}"})


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        ("(" * 10_000 + "1" + ")" * 10_000, "at most 10,000 characters"),
        ("(" * 4000 + "1" + ")" * 4000, "nested more than 40"),
        ("1+" * 4000 + "1", "more than 120 operations"),
        ("n" * 9000, "at most 120 factors"),
        ("¬" * 9000 + "1=1", "nested too deeply"),
        ("2^" * 4000 + "2", "nested too deeply"),
        (r"\log" * 200 + " n", "nested too deeply"),
        ("1e999999", "at most 400 digits"),
        ("9" * 9000, "at most 400 digits"),
        (r"\hat Q_{" * 39 + "1" + "}" * 39, "too much"),
        ("|" * 9000, "do not pair"),
    ],
    ids=lambda value: value[:12],
)
def test_input_past_a_limit_is_refused(written, limit):
    with pytest.raises(ReadError, match=limit):
        Scope().read(written)


def test_the_deepest_term_that_is_read_can_be_printed():
    term = Scope().read("1+" * 118 + "1")
    assert Scope().read(latex(term)) == term


@pytest.mark.slow
def test_random_text_yields_only_the_readers_own_errors():
    def pieces(written):
        return re.findall(r"\\[A-Za-z]+|\\.|[A-Za-z]+|.", written)

    chance, outcomes = random.Random(0), set()
    words = [spelling for sign in SIGNS.values() for spelling in sign.spellings]
    words += [piece for written, _ in READINGS[::10] for piece in pieces(written[-1])]
    for _ in range(3000):
        written = list(chance.choice(READINGS)[0])
        at = chance.randrange(len(written))
        parts = pieces(written[at])
        for _ in range(chance.choice([1, 1, 2, 8])):
            start = chance.randrange(len(parts) + 1)
            noise = chance.choice([*chance.sample(words, 5), chr(chance.randrange(0x2400)), ""])
            parts[start : start + chance.randrange(2)] = [noise]
        written[at] = "".join(parts)
        try:
            outcomes.add(type(latex(read(written[-1], written[:-1]).claim)))
        except ReadError as error:
            assert 0 <= error.start <= error.end <= len(error.source), str(error)
            outcomes.add(ReadError)
    assert outcomes == {str, ReadError}


def test_printing_does_not_load_the_parser():
    program = "import sys, derivations.syntax as s; s.latex(1); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"1/2\epsilon", [r"1/(2\epsilon)"]),
        (r"1/2 \epsilon", [r"1/(2\epsilon)", r"(1/2)\epsilon"]),
        (r"\log n/\delta", [r"\log(n/\delta)", r"\log(n)/\delta"]),
        ("2/n*N", ["(2/n)*N", "2/(n*N)"]),
        (r"\gamma/1-\gamma", [r"(\gamma/1)-\gamma", r"\gamma/(1-\gamma)"]),
        (r"\log 1/\delta", [r"\log(1/\delta)"]),
    ],
)
def test_a_slash_may_have_a_second_reading(written, meant):
    scope = Scope()
    assert [reading.term for reading in scope.readings(written)] == list(map(scope.read, meant))
