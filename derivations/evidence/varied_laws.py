"""Draws that are not iid, for a given that does not say that they are.

They are made from iid draws with the stated law, by shrinking one towards a point and the rest by
another factor. Martingale differences also shrink together, by a random amount, and so depend on
each other.
"""

from dataclasses import dataclass, replace

from ..syntax import text
from ..terms import INTEGER, Statement, Term, Var, as_term, lam, ops, substitute
from ..terms.build import conjuncts, larger
from ..terms.sorts import sequence
from ..theories import laws
from .counterexample import Counterexample, describe
from .exact import Evaluation
from .exact.probability import written_out
from .instances import ExactInstance
from .runs.sources import RUN

_VARYING = (laws.INDEPENDENT_IN, laws.INDEPENDENT_SUBGAUSSIAN, laws.MARTINGALE_IN)
_BASE, _COMMON = (Var(f"({name})", sequence(ops.RANDOM_VARIABLE)) for name in ("draws", "common"))
_POSITION, _ODD_ONE = Var("(position)", INTEGER), Var("(odd one)", INTEGER)
_POINT, _HERE, _ELSEWHERE = (Var(f"({name})") for name in ("point", "here", "elsewhere"))


@dataclass(frozen=True)
class VariedModel:
    original: Statement
    law: Term

    @property
    def _is_dependent(self) -> bool:
        return self.law.op is laws.MARTINGALE_IN

    @property
    def _draws(self) -> Term:
        odd = larger(0, 1 - abs(_POSITION - _ODD_ONE))
        moved = (_ELSEWHERE + odd * (_HERE - _ELSEWHERE)) * (_BASE[_POSITION](RUN) - _POINT)
        value = moved * _COMMON[0](RUN) if self._is_dependent else _POINT + moved
        return lam(_POSITION, lam(RUN, value))

    @property
    def statement(self) -> Statement:
        variable, *parameters = self.law.args
        low, high = parameters if self.law.op is laws.INDEPENDENT_IN else [as_term(0)] * 2
        given = [self.law.func(_BASE, *parameters), _ODD_ONE >= 1, _ODD_ONE <= 2]
        given += [low <= _POINT, high >= _POINT, *[ops.IID(_COMMON, 0, 1)] * self._is_dependent]
        given += [bound for factor in (_HERE, _ELSEWHERE) for bound in (factor >= 0, factor <= 1)]
        others = [x for fact in self.original.given for x in conjuncts(fact) if x != self.law]
        claim, *others = (
            written_out(x, {variable: self._draws}) for x in (self.original.claim, *others)
        )
        return Statement(claim, (*given, *others), self.original.ranges)

    def lifted(self, found: Counterexample, steps: int, deadline: float) -> Counterexample | None:
        """The same instance for the original, if it is confirmed there, laws and all."""
        variable, numbers = self.law.args[0], (_POINT, _HERE, _ELSEWHERE, _ODD_ONE)
        draws = substitute(self._draws, {x: as_term(found.values[x]) for x in numbers})
        values = found.values | {variable: draws}
        if not Evaluation(values, found.sizes, steps, deadline).breaks(self.original):
            return None
        told = describe(self.original, ExactInstance(values, found.sizes), [variable], steps)
        point, here, elsewhere, odd = (found.values[x] for x in numbers)
        base, *common = (found.law_of(x) for x in (_BASE, _COMMON)[: 1 + self._is_dependent])
        words = (
            f"independent draws from {base}, shrunk towards {point} by the factor {here} at "
            f"position {odd} and by {elsewhere} elsewhere"
        ) + "".join(f", and all multiplied by one draw from {each}" for each in common)
        return replace(told, shown=told.shown | {text(variable): words})


def varied_models(statement: Statement) -> list[VariedModel]:
    facts = [part for fact in statement.given for part in conjuncts(fact)]
    return [
        VariedModel(statement, fact)
        for fact in facts
        if fact.op in _VARYING
        and isinstance(fact.args[0], Var)
        and laws.ONE_LAW(fact.args[0]) not in facts
    ]
