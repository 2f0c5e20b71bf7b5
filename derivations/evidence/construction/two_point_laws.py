"""A law on two points that meets what the hypotheses say of a random variable."""

from collections.abc import Sequence

from numeric_check import Kind

from ...terms import REAL, Num, Term, Var, ops
from ...terms.build import smaller
from ...theories import laws
from .recipes import Gene, Recipe, recipe
from .requirements import Requirement, Way

_FAIR = (ops.MARTINGALE, laws.MARTINGALE_IN)


def _stated_mean(variable: Var, hypotheses: Sequence[Term]) -> Term | None:
    """A mean that is a letter is computed from the law instead."""
    for part in (part for fact in hypotheses for part in fact.subterms()):
        if part.op in _FAIR and part.args[0] == variable:
            return Num(0)
        for mean, value in (part.args, part.args[::-1]) if part.op is ops.EQ else ():
            if mean.op is ops.EXPECTATION and not value.free and not value.loose:
                drawn = mean.args[0].body
                if drawn.op is ops.APPLY and variable in (drawn.args[0], *drawn.args[0].args):
                    return value
    return None


def two_points(
    variable: Var, rules: list[Requirement], hypotheses: Sequence[Term], gene: Gene
) -> tuple[Recipe, Recipe, Recipe]:
    """The two values, and the chance of the second. The simplest genes give the widest law."""
    if not rules:
        return recipe(REAL, [], gene), recipe(REAL, [], gene), Recipe(gene(Kind.INTERIOR, REAL))
    rule = rules[0]
    mean = Num(0) if rule.way is Way.SUBGAUSSIAN else _stated_mean(variable, hypotheses)
    if mean is None:
        low, high = rule.terms
        first = low + (high - low) * gene(Kind.FRACTION, REAL) ** 3
        second = high - (high - low) * gene(Kind.FRACTION, REAL) ** 3
        middle = (low + high) / 2
        return Recipe(first, middle), Recipe(second, middle), Recipe(gene(Kind.INTERIOR, REAL))
    chance = gene(Kind.INTERIOR, REAL)
    if rule.way is Way.SUBGAUSSIAN:
        widest = 2 * rule.terms[0]
    else:
        widest = smaller((mean - rule.terms[0]) / chance, (rule.terms[1] - mean) / (1 - chance))
    width = widest * (1 - gene(Kind.FRACTION, REAL) ** 3)
    return (
        Recipe(mean - width * chance, mean),
        Recipe(mean + width * (1 - chance), mean),
        Recipe(chance),
    )
