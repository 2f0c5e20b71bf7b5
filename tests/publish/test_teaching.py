"""Exercises, shortcuts, algorithm boxes and figures."""

import math
from fractions import Fraction

import pytest

from derivations import VerificationError, library
from derivations.publish import algorithms, figures
from derivations.publish.as_markdown import as_markdown
from derivations.publish.composing import Composer
from derivations.publish.document import Algorithm, Figure, Notes, ProblemBlock, Section
from derivations.publish.markup import Tag
from derivations.publish.shelf import parts
from derivations.publish.shortcuts import false_step
from derivations.verdicts.verdict import Printed


def blocks(document, kind):
    return {b.label: b for s in document.sections for b in s.blocks if isinstance(b, kind)}


def written(kind, id, **options):
    block = Composer(library.LAST_TOPIC, **options).part(kind, id)
    return as_markdown(Notes((), (Section("", (), (block,)),), fragment=True))


def test_solutions_have_the_known_answers():
    sizes = written("exercise", "hoeffding-sample-size")
    assert all(f"${count}$ draws" in sizes for count in (185, 738, 300))
    assert "$16.16$" in written("exercise", "reading-a-bound")


def test_solutions_can_be_left_out():
    assert "185" not in written("exercise", "hoeffding-sample-size", solutions=False)


def test_every_shipped_part_has_its_place(whole):
    problems = {f"{kind}-{id}" for kind in ("exercise", "shortcut") for id in parts(kind)}
    assert problems == set(blocks(whole, ProblemBlock))
    assert len(blocks(whole, Algorithm)) == len(algorithms.FUNCTIONS)
    assert set(parts("outline")) <= {result.name for result in library.results()}


def test_the_union_over_pairs_first_fails_where_the_binomial_sum_says():
    actions = next(m for m in range(1, 99) if Fraction(255, 256) ** (2 * m) < Fraction(2, 3))
    assert f"2 states and {actions} actions" in written("shortcut", "union-bound-constants")


@pytest.mark.parametrize("options", [(), (("gamma", "0.5"),)])
def test_a_true_step_cannot_pass_for_a_shortcut(options):
    with pytest.raises(VerificationError, match="no counterexample"):
        false_step(Tag("false", "a.md:1", (r"\gamma^2 \le \gamma",), options), {})


def test_the_shipped_boxes_are_current():
    pytest.importorskip("latexify")
    assert algorithms.shipped() == algorithms.all_printed(), "call algorithms.write_boxes()"


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (
            "value_iteration",
            r"input M, Q, K; for k \in \{0, \dots, K - 1\}; > Q \gets \mathrm{bellman}(M, Q); "
            "return Q",
        ),
        (
            "policy_iteration",
            r"input M, \pi, K; for k \in \{0, \dots, K - 1\}; > Q \gets \mathrm{evaluate}(M, \pi); "
            r"> \pi \gets \mathrm{greedy}(Q); return \pi",
        ),
        (
            "model_based_evaluation",
            r"input M, \pi, N; \hat M \gets \mathrm{estimate}(M, N); "
            r"return \mathrm{evaluate}(\hat M, \pi)",
        ),
        (
            "model_based_planning",
            r"input M, N; \hat M \gets \mathrm{estimate}(M, N); "
            r"\hat Q \gets \mathrm{solve}(\hat M); return \mathrm{greedy}(\hat Q)",
        ),
        (
            "fitted_q_iteration",
            r"input \mathrm{model}, \mathrm{fit}, Q_0, K; Q \gets \mathrm{start}(Q_0, K); "
            r"for k \in \{0, \dots, K - 1\}; > \hat M \gets \mathrm{model}(k); "
            r"> y \gets \mathrm{bellman}(\hat M, Q_{k}); > Q_{k + 1} \gets \mathrm{fit}(y); "
            "return Q",
        ),
        (
            "ucb",
            r"input B, T, L; for t \in \{0, \dots, T - 1\}; > n \gets \mathrm{pulls}(B); "
            r"> \hat\mu \gets \mathrm{averages}(B); "
            r"> a \gets \mathrm{argmax}(\hat\mu + \sqrt{ \frac{L}{2 n} }); > \mathrm{play}(B, a); "
            r"return \mathrm{regret}(B)",
        ),
    ],
)
def test_what_a_box_says(function, expected):
    lines = []
    for depth, keyword, (formula,) in algorithms.lines_of(algorithms.shipped()[function], {}):
        assert isinstance(formula, Printed)
        lines.append(f"{'>' * depth}{keyword} {formula.latex}".strip())
    assert "; ".join(lines) == expected


def test_a_figure_takes_its_bound_from_the_result():
    alpha = math.sqrt(6 / 100) * (1 + math.sqrt(math.log(12 / 0.05)))
    assert figures.bound("evaluation-error", N=100, gamma=0.9) == pytest.approx(45 * alpha)


def test_runs_stay_under_their_bounds_and_repeat_with_the_seed(whole):
    drawn = blocks(whole, Figure)
    assert len(drawn) == 3
    for panel in (panel for figure in drawn.values() for panel in figure.panels):
        bound, observed = (curve.points for curve in panel.curves[:2])
        assert all(0 < y <= top for (_, y), (_, top) in zip(observed, bound, strict=True))
    again, other = (figures.FIGURES["evaluation"](seed) for seed in (0, 1))
    assert again == drawn["figure-evaluation"].panels != other
