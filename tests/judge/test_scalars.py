"""Steps about numbers: powers, logarithms, roots, rounding and numerical values."""

from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from quick import sampled
from step_files import judged, true_steps

from derivations.library.support.scalars.enclosures import FINE, ROUGH, enclosure
from derivations.symbols import exp, log
from derivations.tactics.proposals.factoring import numeral

NEAR_MISSES = [
    r"\ln 2 \le 0.693147180559",
    r"184 \ge \ln(40)/0.02",
    r"\gamma^k \le 0.01 ;; \gamma = 0.9 ;; k \ge 43",
    r"k \le \frac{\log\epsilon}{\log\gamma} ;; \gamma^k \le \epsilon",
    r"\log(1+x) \ge x - x^2/2 ;; x > -1",
]


@pytest.mark.parametrize("step", sampled(true_steps("scalar"), 25))
def test_a_true_step_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.parametrize("step", NEAR_MISSES)
def test_a_near_miss_is_refuted(step):
    assert judged(step).verdict == "refuted"


@pytest.mark.parametrize(("digits", "width"), [(ROUGH, "1e-3"), (FINE, "1e-12")])
@pytest.mark.parametrize("number", ["0.001", "0.99", "2", "12.5"])
@pytest.mark.parametrize(("function", "reference"), [(exp, Decimal.exp), (log, Decimal.ln)])
def test_an_enclosure_is_narrow_and_holds_the_value(function, reference, number, digits, width):
    low, high = enclosure(function(numeral(Fraction(number))), digits)
    with localcontext(prec=50):
        value = Fraction(reference(Decimal(number)))
    assert low < value < high
    assert high - low < abs(value) * Fraction(width)
