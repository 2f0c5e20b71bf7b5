"""Reading scalars as products and sums, for the triggers of lemmas about exp, log and powers.

These are guesses. A wrong one wastes time and does no other harm.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

import sympy

from ...kernel import normal_form
from ...kernel.normalise import LONGEST_SCALAR_EXPANSION
from ...terms import INTEGER, Num, Term, analysis, as_term, ops
from ...terms.plain import ARITHMETIC
from ..bridge import Bridge
from ..views import value_of

HIGHEST_DEGREE = 8
LARGEST_FACTORED = 40  # subterms


def is_constant(term: Term) -> bool:
    return not term.free and all(part.op is not ops.SIZE for part in term.subterms())


def _is_whole_up_to(term: Term, largest: int) -> bool:
    value = value_of(term)
    return value is not None and value.denominator == 1 and abs(value.numerator) <= largest


def is_written_out(exponent: Term) -> bool:
    """Whether a power with this exponent is a polynomial to the kernel."""

    return _is_whole_up_to(exponent, LONGEST_SCALAR_EXPANSION)


def is_exponential(term: Term) -> bool:
    if term.op is ops.POW:
        return not is_written_out(term.args[1])
    return term.op in (ops.EXP, analysis.EULER)


def is_logarithm(term: Term) -> bool:
    return term.op in (ops.LOG, analysis.LOG_BASE)


def same(first: Term, second: Term) -> bool:
    return normal_form(first) is normal_form(second)


def factors(term: Term) -> list[Term]:
    """What is multiplied or divided, looking through roots and numeral powers."""
    if term.op in (ops.MUL, ops.DIV, ops.SQRT):
        return [factor for arg in term.args for factor in factors(arg)]
    return factors(term.args[0]) if term.op is ops.POW and not is_exponential(term) else [term]


def multiplicands(term: Term) -> list[Term]:
    return [x for arg in term.args for x in multiplicands(arg)] if term.op is ops.MUL else [term]


def summands(term: Term) -> list[Term]:
    if term.op is ops.SUB:
        return summands(term.args[0]) + [-part for part in summands(term.args[1])]
    return [x for arg in term.args for x in summands(arg)] if term.op is ops.ADD else [term]


@lru_cache(maxsize=4096)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The parts of which a term is a rational function, each once."""
    if _is_low_power(term):
        return unknowns(term.args[0])
    if term.op in ARITHMETIC:
        return tuple(dict.fromkeys(part for arg in term.args for part in unknowns(arg)))
    return (term,) if value_of(term) is None else ()


def numeral(value: Fraction) -> Term:
    """As a decimal, if it is one."""
    if value < 0:
        return -numeral(-value)
    terminates = not pow(10, value.denominator.bit_length(), value.denominator)
    return Num(value) if terminates else as_term(value)


def _is_low_power(term: Term) -> bool:
    return term.op is ops.POW and _is_whole_up_to(term.args[1], HIGHEST_DEGREE)


class _Fractions(Bridge):
    """Terms as SymPy's rational functions, and back."""

    def __init__(self, term: Term) -> None:
        super().__init__()
        self._unknowns = unknowns(term)
        # Counts tend to be large and the other quantities small, which decides 1 - γ or γ - 1.
        self._usual = {
            self.symbol(part): sympy.Rational(101 + place, 10 if part.sort == INTEGER else 1000)
            for place, part in enumerate(self._unknowns)
        }

    def opens(self, term: Term) -> bool:
        return term not in self._unknowns

    def plain(self, term: Term) -> sympy.Expr:
        value = value_of(term)
        if value is None:
            return super().plain(term)
        return sympy.Rational(value.numerator, value.denominator)

    def factored(self, expression: sympy.Expr) -> Term | None:
        """A quotient of products of factors that are usually positive, with a sign in front."""
        if expression == 0 or expression.has(sympy.zoo, sympy.nan):
            return None
        scale = Fraction(1)
        above: list[Term] = []
        below: list[Term] = []
        for part in sympy.Mul.make_args(sympy.factor(expression)):
            if part.is_Rational:
                scale *= Fraction(part.p, part.q)
                continue
            base, power = part.as_base_exp()
            if base.xreplace(self._usual) < 0:
                base, scale = -base, -scale if power % 2 else scale
            (above if power > 0 else below).append(self.term(base ** abs(power)))
        top, bottom = _product(abs(scale.numerator), above), _product(scale.denominator, below)
        size = _quotient(top, bottom)
        return size if scale > 0 else -size


def _product(scale: int, parts: list[Term]) -> Term:
    return reduce(mul, parts if parts and scale == 1 else [as_term(scale), *parts])


def _quotient(above: Term, below: Term) -> Term:
    return above if value_of(below) == 1 else above / below


def _is_small(term: Term) -> bool:
    small = sum(1 for _ in term.subterms()) <= LARGEST_FACTORED
    return small and len(normal_form(term).parts) <= HIGHEST_DEGREE


@lru_cache(maxsize=1024)
def factored(term: Term) -> Term | None:
    """ε(1 - γ) for ε - εγ, and (n + 1)/n for 1 + 1/n."""
    if not _is_small(term):
        return None
    fractions = _Fractions(term)
    return fractions.factored(fractions.plain(term))


@lru_cache(maxsize=1024)
def solved_for(unknown: Term, left: Term, right: Term) -> Term | None:
    """The value of one of the `unknowns` that makes the sides equal, if there is just one."""
    if not _is_small(left - right):
        return None
    fractions = _Fractions(left - right)
    gap = sympy.together(fractions.plain(left) - fractions.plain(right))
    polynomial = sympy.numer(gap).as_poly(fractions.symbol(unknown))
    if polynomial is None or polynomial.degree() != 1:
        return None
    slope, rest = polynomial.all_coeffs()
    return fractions.factored(-rest / slope)


def _exponents(term: Term) -> tuple[Fraction, Counter[Term]]:
    """A product as a number, and how often each other factor occurs."""
    if (value := value_of(term)) is not None:
        return Fraction(value), Counter()
    if term.op is ops.MUL:
        powers = [(term.args[0], 1), (term.args[1], 1)]
    elif term.op is ops.DIV and value_of(term.args[1]) != 0:
        powers = [(term.args[0], 1), (term.args[1], -1)]
    elif _is_low_power(term) and value_of(term.args[0]) is None:
        powers = [(term.args[0], int(value_of(term.args[1]) or 0))]
    else:
        return Fraction(1), Counter([term])
    scale, counts = Fraction(1), Counter[Term]()
    for factor, power in powers:
        number, inner = _exponents(factor)
        scale *= number**power
        counts.update({part: times * power for part, times in inner.items()})
    return scale, counts


def exact_root(term: Term, degree: int) -> Term | None:
    """xy for the square root of x²y², and None where a root sign would remain."""
    scale, counts = _exponents(term)
    if scale <= 0 or any(times % degree for times in counts.values()):
        return None
    (top, whole), (bottom, also) = (
        sympy.integer_nthroot(n, degree) for n in scale.as_integer_ratio()
    )
    if not (whole and also):
        return None
    above = [part for part, times in counts.items() for _ in range(times // degree)]
    below = [part for part, times in counts.items() for _ in range(-times // degree)]
    return _quotient(_product(int(top), above), _product(int(bottom), below))
