"""The four Bellman operators, so that what holds for all of them is stated and proved once."""

from collections.abc import Callable
from dataclasses import dataclass

from ....symbols import Q, Q_pi, Q_prime, Q_star, T, T_pi, V, V_pi, V_prime, V_star, Var, ones
from ....tactics import Instance, Lemma, Proposals, Trigger, when
from ....terms import Term, linear, ops
from .action_maxima import without_constant


@dataclass(frozen=True)
class Operator:
    name: str  # ends the names of the lemmas about it
    symbol: str
    backup: Callable[[Term], Term]
    values: Var
    others: Var
    fixed_point: Term

    def __call__(self, values: Term) -> Term:
        return self.backup(values)

    def repeated(self, times: object, values: Term) -> Term:
        return (self.function**times)(values)

    @property
    def function(self) -> Term:
        return self.backup(self.values).args[0]

    @property
    def ones(self) -> Term:
        return ones(self.values.sort.domain)

    def shifts(self, **matched: Term) -> Proposals:
        """Proposes Q and c, where the operator is applied to Q + c·1."""
        for rest, constant in without_constant(matched[self.values.name]):
            yield {self.values.name: rest, "c": constant}

    def at(self, lemma: Lemma, *vectors: Term, **others: object) -> Instance:
        """A lemma about this operator, at given vectors."""
        return lemma(
            **dict(zip((self.values.name, self.others.name), vectors, strict=False)), **others
        )


def is_about_order(goal: Term, **_: Term) -> bool:
    """Whether a goal compares entries. One about norms seldom needs to know which is larger."""
    return all(term.op is not linear.NORM_INF for term in goal.subterms())


def for_order(*patterns: Term, cost: int = 1) -> list[Trigger]:
    return [when(*patterns, cost=cost, propose=is_about_order), when(*patterns, cost=cost + 2)]


def is_name(values: Term) -> bool:
    """Whether a vector is one that the author brought in, as Q and Q_k are."""
    return isinstance(values.args[0] if values.op is ops.APPLY else values, Var)


OPTIMAL = Operator("optimal", "T", T, Q, Q_prime, Q_star)
POLICY = Operator("policy", r"T^\pi", T_pi, Q, Q_prime, Q_pi())
STATES = Operator("states", "T", T, V, V_prime, V_star)
POLICY_STATES = Operator("policy-states", r"T^\pi", T_pi, V, V_prime, V_pi())
OPERATORS = (OPTIMAL, POLICY, STATES, POLICY_STATES)
