"""Steps on distributions, features and gradients."""

import pytest
from quick import sampled
from step_files import judged, statement_of, true_steps

from derivations import library
from derivations.syntax import ReadError, latex, read

TRUE_STEPS, FALSE_STEPS = true_steps("theory"), true_steps("false_theory")
PARAMETER = r" ;; \theta \text{ is a parameter}"


@pytest.mark.parametrize("step", sampled(TRUE_STEPS, 24))
def test_a_true_step_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.parametrize("step", sampled(FALSE_STEPS, 5))
def test_a_false_step_is_refuted(step):
    assert judged(step).verdict == "refuted"


@pytest.mark.parametrize("step", sampled(TRUE_STEPS, 6))
def test_what_is_printed_reads_back(step):
    first = statement_of(step).claim
    assert latex(read(latex(first), step.split(";;")[1:]).claim) == latex(first)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (r"\frac{d}{dx} \max(x, 0) = 1 ;; x \in \mathbb{R}", "may have no derivative"),
        (r"\frac{d}{d\gamma} V^*(s) = 0", "may have no derivative"),
        (r"\frac{d}{dx} (x y) = y ;; x, y \in \mathbb{R} ;; x^2 + y^2 = 1", "vary with"),
        (r"\nabla \nabla V^{\pi_\theta}(s) = 0" + PARAMETER, "second derivative"),
    ],
)
def test_what_has_no_derivative_is_refused(step, message):
    with pytest.raises(ReadError, match=message):
        statement_of(step)


def test_a_subject_is_loaded_only_for_a_statement_that_uses_it():
    def tried(step):
        return {lemma.name for lemma in library.lemmas_for(statement_of(step))}

    assert "gibbs" in tried(r"\mathrm{KL}(p \| p) = 0 ;; p \in \Delta(A)")
    assert tried(r"\|TQ - TQ'\| \le \|Q - Q'\|").isdisjoint({"gibbs", "dual-norm", "jensen-exp"})
