"""Exercises. Each number and bound in a solution comes from `solve` or from a proved result."""

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

import sympy

from ..api.solving import solve
from ..api.verification import Verification, VerificationError
from ..library import result
from ..verdicts.solution import Solution
from .directives import givens
from .document import (
    CheckerComment,
    Display,
    Paragraph,
    Passage,
    ProblemBlock,
    Reference,
    Section,
    Words,
    formula,
    typed,
    words,
)
from .phrases import phrase

_HOEFFDING = r"2 \exp(-2 n \epsilon^2) \le \delta"
_BOUND = r"c \frac{\gamma}{(1 - \gamma)^2} \sqrt{\frac{|S| \log(|S||A|/\delta)}{N}}"
_SECONDS = 300.0


@cache
def _solved(statement: str, symbol: str, given: tuple[str, ...], *change: str) -> Solution:
    solution = solve(statement, symbol, given, change, timeout=_SECONDS)
    if solution.verdict != "proved" or (change and solution.factor is None):
        problem = f"{statement} was not solved for {symbol}: {solution.message}"
        raise VerificationError([Verification("exercises", "failed", problems=(problem,))])
    return solution


def _see(id: str) -> Reference:
    return Reference(id, result(id).title)


def _parts(*parts: Words | str) -> Passage:
    return tuple(
        Paragraph(words(f"({letter}) ", part), new=True)
        for letter, part in zip("abc", parts, strict=True)
    )


def _number(value: sympy.Expr) -> Words:
    return words(typed(sympy.latex(value)))


def _sample_sizes() -> Passage:
    general = _solved(_HOEFFDING, "n", (), "epsilon = epsilon/2")
    assert general.answer is not None
    least = [
        _solved(_HOEFFDING, "n", (f"epsilon = {accuracy}", f"delta = {risk}")).least
        for accuracy, risk in (("0.1", "0.05"), ("0.05", "0.05"), ("0.1", "0.005"))
    ]
    added = sympy.simplify(general.bound.subs("delta", sympy.Symbol("delta") / 10) - general.bound)
    added = sympy.simplify(sympy.expand_log(added, force=True))
    return (
        CheckerComment(f"given {typed(_HOEFFDING).latex}"),
        *_parts(
            words(
                "By ", _see("hoeffding.two-sided"), r", the tail is at most $\delta$ once ",
                typed(general.answer.latex), f". For these numbers, {least[0]} draws suffice.",
            ),
            words("The threshold grows ", _number(general.factor), f"-fold, to {least[1]} draws."),
            words("It grows by only ", _number(added), f", to {least[2]} draws."),
        ),
    )  # fmt: skip


def _evaluation_operator() -> Passage:
    return _parts(
        words(
            r"Write $w$ for the vector on the left, so that $v$ is $w - \gamma P^\pi w$. By ",
            _see("reverse-triangle"),
            r", its norm is at least $\|w\|_\infty - \gamma \|P^\pi w\|_\infty$.",
        ),
        words(
            r"By ", _see("stochastic-nonexpansive"), r", $\|P^\pi w\|_\infty$ is at most "
            r"$\|w\|_\infty$. That uses both the non-negative entries and the unit row sums. So "
            r"$\|v\|_\infty$ is at least $(1 - \gamma) \|w\|_\infty$.",
        ),
        words(
            "By ", _see("bellman-invertible.series"), r", $w$ is the sum of the vectors "
            r"$(\gamma P^\pi)^t v$. Each has norm at most $\gamma^t \|v\|_\infty$, and by ",
            _see("geometric-series.infinite"), " these add up to ",
            result("evaluation-operator").statement.claim.args[1], ".",
        ),
    )  # fmt: skip


def _uniform_accuracy() -> Passage:
    def shown(id: str) -> Words:
        return words(result(id).statement.claim, " by ", _see(id))

    return _parts(
        words(shown("optimal-q-error.uniform"), ". With one action, this can be an equality."),
        words(
            shown("greedy-suboptimality.a-uniform"), ", and more sharply ",
            shown("greedy-suboptimality.c-uniform"), ".",
        ),
        words(
            r"Insert $\hat Q^\star$, which is the estimated value of $\hat\pi^\star$. One piece is "
            r"part (a). The other compares the two models at the same policy $\hat\pi^\star$, "
            "which is chosen from the estimate: that is why the hypothesis covers every policy."
        ),
    )  # fmt: skip


def _horizon() -> Passage:
    given = ("c > 0", "gamma = 0.99")
    factor = _solved(rf"{_BOUND} \le \epsilon", "N", given, "gamma = 0.995").factor
    return _parts(
        words(
            "One comes from ", _see("evaluation-operator"), ", as the error of a step is carried "
            "forward. The other comes from ", _see("value-bound"), ", as that error is multiplied "
            "by a value.",
        ),
        words(
            "The bound grows by a factor of ", _number(sympy.sqrt(factor)), ", so $N$ must grow by "
            "its square, ", _number(factor), f", which is about {float(factor):.2f}.",
        ),
        words(
            "In ", _see("l1-concentration"), r", $\sqrt{|S|}$ is the price of the 1-norm. The tail "
            r"falls exponentially, so solving for $\delta$ takes a logarithm.",
        ),
    )  # fmt: skip


class _Exercise(NamedTuple):
    about: str  # the id of a result
    title: str
    question: Passage
    solution: Callable[[], Passage]


def _all() -> list[_Exercise]:
    operator = result("evaluation-operator").statement
    uniform = result("optimal-q-error.uniform").statement
    mean = "A mean reward is estimated by the average of $n$ independent draws in $[0, 1]$."
    return [
        _Exercise(
            "hoeffding-sample-size",
            "How many samples",
            (
                CheckerComment("reset"),
                Paragraph(words(mean)),
                *_parts(
                    r"How many draws does Hoeffding's inequality ask for, to have accuracy "
                    r"$\epsilon$ on both sides with probability $1 - \delta$? How many for "
                    r"accuracy $0.1$ with probability $0.95$?",
                    r"What changes for accuracy $\epsilon/2$?",
                    r"What changes for $\delta/10$, with the first $\epsilon$?",
                ),
            ),
            _sample_sizes,
        ),
        _Exercise(
            "evaluation-operator",
            "Where the horizon comes from",
            (
                *givens(operator),
                Paragraph(words("Show that every vector $v$ has")),
                Display((formula(operator.claim),), "."),
                *_parts(
                    "Where does the proof use the triangle inequality?",
                    r"Where does it use that $P^\pi$ is row-stochastic?",
                    "Give a second proof by a geometric series.",
                ),
            ),
            _evaluation_operator,
        ),
        _Exercise(
            "greedy-suboptimality.a",
            "From evaluation to planning",
            (
                *givens(uniform),
                Paragraph(words("Suppose that ", phrase(uniform.given[0]), ".")),
                *_parts(
                    r"Bound $\|Q^\star - \hat Q^\star\|_\infty$.",
                    r"Bound $\|Q^\star - Q^{\hat\pi^\star}\|_\infty$.",
                    "Where must the policy be the same in both models?",
                ),
            ),
            _uniform_accuracy,
        ),
        _Exercise(
            "evaluation-error",
            "Reading a bound",
            (
                CheckerComment("reset"),
                Paragraph(words("With $c$ a constant, the error of evaluation is bounded by")),
                Display((typed(_BOUND),), "."),
                *_parts(
                    "Where does each factor of the horizon come from?",
                    r"By what factor must $N$ grow to keep the bound level, when $\gamma$ goes "
                    "from $0.99$ to $0.995$?",
                    r"Why is there a power of $|S|$, but only a logarithm of $1/\delta$?",
                ),
            ),
            _horizon,
        ),
    ]


def exercises(ids: Collection[str], solutions: bool) -> Section:
    """Those that are about these results."""
    problems = tuple(
        ProblemBlock(
            "Exercise",
            f"exercise-{exercise.about}",
            words(exercise.title),
            exercise.question,
            "Solution",
            exercise.solution() if solutions else (),
        )
        for exercise in _all()
        if exercise.about in ids
    )
    return Section("exercises", words("Exercises"), problems)
