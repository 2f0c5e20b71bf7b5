"""Steps on distributions, features and gradients."""

import pytest
from quick import sampled
from step_files import judged, statement_of, true_steps

from derivations import library
from derivations.syntax import ReadError, latex, read

TRUE_STEPS, FALSE_STEPS = true_steps("theory"), true_steps("false_theory")
PARAMETER = r" ;; \theta \text{ is a parameter}"
REALS = r" ;; x, y \in \mathbb{R}"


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
        (r"\nabla g = 0 ;; g := \nabla f_\theta" + PARAMETER, "second derivative"),
        (r"\frac{d}{dx} \sum_{k=1}^{\lfloor x \rfloor} k = 0" + REALS, "may have no derivative"),
        (r"\frac{d}{dx} V(s) = 0 ;; \forall s: V(s) = x^2" + REALS, "vary with"),
        (r"\frac{\partial}{\partial x} u_k = 0 ;; u_k := x^k" + REALS, "vary with"),
        (r"\frac{dz}{dx} = 0 ;; z := y^2 ;; x^2 + y^2 = 1" + REALS, "vary with"),
        (r"\frac{dy}{dx} = 0 ;; y = 1 ;; y = x" + REALS, "vary with"),
        (r"y = x^2 \implies \frac{dy}{dx} = 0" + REALS, "vary with"),
        (r"\frac{d}{dx} V_x(s) = 0 ;; V_x \in \mathbb{R}^S" + REALS, "vary with"),
        (r"\frac{d}{d\gamma} \pi^*(a \mid s) = 0", "vary with"),
        (r"\nabla V^\pi(s) = 7 \sum_a \nabla \pi(a \mid s)" + PARAMETER, "vary here"),
        (r"\nabla_\theta V^\pi(s) = 0 ;; \theta \in \mathbb{R}^S", "vary here"),
        (r"\nabla f_\theta = -\nabla g_\theta ;; f_\theta + g_\theta = 1" + PARAMETER, "for every"),
        (r"\nabla V_\theta(s) = 0 ;; \forall s: V_\theta(s) = f_\theta" + PARAMETER, "for every"),
        (r"\nabla f_\theta = 0 ;; (\nabla f_\theta) (\nabla g_\theta) = 0" + PARAMETER, "linear"),
        (r"g^2 \ge 0 ;; g := \nabla f_\theta" + PARAMETER, "linear"),
        (r"\nabla f_\theta \ge 0 \lor \nabla f_\theta \le 0" + PARAMETER, "linear"),
        (r"\nabla f_\theta = V" + PARAMETER, "linear"),
    ],
)
def test_what_has_no_derivative_is_refused(step, message):
    with pytest.raises(ReadError, match=message):
        statement_of(step)


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (r"\nabla J = 2 \theta ;; \theta \in \mathbb{R} ;; J := \theta^2" + PARAMETER, "proved"),
        (r"(\nabla f_\theta)^2 \ge 0 ;; \theta \in \mathbb{R}" + PARAMETER, "proved"),
        (
            r"\nabla_\theta f_\theta = \nabla_w f_w ;; w \text{ is a parameter}" + PARAMETER,
            "refuted",
        ),
        (r"\forall x \in \mathbb{R}: \frac{d}{dx} |x|^2 = 2x", "proved"),
        (r"\nabla_V \|V\|_2^2 \ne 0", "refuted"),
        (r"\frac{\partial}{\partial x} (x y) = y ;; x^2 + y^2 = 1" + REALS, "proved"),
        (r"x = 1 \implies \frac{d}{dx} (x y) = y ;; y = 2" + REALS, "proved"),
    ],
)
def test_a_derivative_sees_what_varies_and_no_more(step, verdict):
    assert judged(step).verdict == verdict


def test_an_end_that_moves_does_not_hold_a_symbol_at_rest():
    step = r"\nabla f_\theta = 0 ;; f_\theta \in (0, g_\theta]" + PARAMETER
    assert not any("slope" in latex(fact) for fact in statement_of(step).given)


def test_a_subject_is_loaded_only_for_a_statement_that_uses_it():
    def tried(step):
        return {lemma.name for lemma in library.lemmas_for(statement_of(step))}

    assert "gibbs" in tried(r"\mathrm{KL}(p \| p) = 0 ;; p \in \Delta(A)")
    assert tried(r"\|TQ - TQ'\| \le \|Q - Q'\|").isdisjoint({"gibbs", "dual-norm", "jensen-exp"})


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\mathrm{KL}(p \| q) \ge 0", "open"),
        (r"-\sum_a p(a) \log p(a) = \mathcal{H}(p)", "open"),
        (r"\mathbb{E}_{a \sim p}[\log p(a)] \le 0", "open"),
        (r"\sum_a p(a) \log p(a) \ge 0", "refuted"),
        (r"\sum_a \log p(a) \le 0", "refuted"),
    ],
)
def test_no_step_is_refuted_for_a_convention_on_weights_of_zero(claim, verdict):
    assert judged(claim + r" ;; p, q \in \Delta(A)", timeout=6).verdict == verdict
