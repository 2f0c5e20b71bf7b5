"""The exact value of a term at given values of its variables."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NoReturn

from flint import ctx

from ...terms import BOOL, SAMPLE, Lam, Sort, Statement, Term, Var, ops, unbind
from ...terms.binding import sort_variables, substitute_sorts
from ...terms.definedness import as_argument
from ...terms.nodes import require_closed
from ...terms.sorts import index_set
from . import (  # noqa: F401 (meanings)
    averages,
    definite_matrices,
    finite,
    integers,
    quantifiers,
    series,
    stages,
    stated_laws,
)
from .arrays import Value
from .infinite import Plain, Recurrence
from .inputs import load, plain
from .numbers import Undecided, Undefined
from .probability import written_out
from .recurrences import by_rules, well_posed
from .valuation import Exhausted, Valuation, World, conditions

Values = Mapping[Var, Plain] | Mapping[str, Plain]
Sizes = Mapping[Sort, int] | Mapping[str, int]

STEPS = 300_000
PRECISION = 256  # bits
_FINEST_PRECISION = 4096  # once some statement is too close to call


@dataclass(frozen=True)
class Unknown:
    """No value: either the term is certainly `undefined`, or the evaluator could not decide."""

    undefined: bool
    reason: str
    culprit: Term | None = None

    def __bool__(self) -> NoReturn:
        raise TypeError(f"there is no truth value, as {self.reason}: compare with `is True`")


class Evaluation:
    """One choice of values and sizes, at which many terms can be evaluated within one budget."""

    def __init__(
        self, values: Values, sizes: Sizes, steps: int = STEPS, deadline: float = math.inf
    ) -> None:
        self.values: dict[object, Plain] = dict(values.items())
        # A random variable given as a term is put in place, so that its sums of draws are seen.
        self._random = {
            key: value
            for key, value in values.items()
            if isinstance(key, Var) and isinstance(value, Lam) and _takes_sample(value)
        }
        named = {str(getattr(key, "name", key)): size for key, size in sizes.items()}
        if not all(isinstance(size, int) and size >= 1 for size in named.values()):
            raise ValueError("the size of an index set is a whole number from 1 up")
        self.precision, self._steps = PRECISION, steps
        self._scope = Valuation(World(named, self._lookup, steps, deadline))

    @property
    def spent(self) -> int:
        return self._steps - self._scope.world.steps

    def value_of(self, variable: Var) -> Plain:
        for key in (variable, variable.name):
            if key in self.values:
                return self.values[key]
        raise ValueError(f"{variable.name} has no value")

    def _lookup(self, variable: Var) -> Value:
        return load(self._scope, self.value_of(variable), variable.sort)

    def __call__(self, term: Term) -> Plain | Unknown:
        try:
            with ctx.workprec(self.precision):
                value = self._scope.value(written_out(require_closed(term), self._random))
        except Undefined as error:
            return Unknown(True, *error.args)
        except Undecided as error:
            return Unknown(False, str(error))
        except (Exhausted, RecursionError):
            return Unknown(False, "it takes too many steps")
        if term.sort == BOOL and value is None:
            if self.precision < _FINEST_PRECISION:
                self.precision, self._scope.known = _FINEST_PRECISION, {}
                return self(term)
            return Unknown(False, "it is too close to call, or ranges over too much")
        return plain(value, term.sort)

    def meets(self, statement: Statement) -> bool:
        """Whether every hypothesis is certainly defined and true."""
        parts = (statement.claim, *statement.hypotheses, *self._not_hidden(statement))
        claim, *hypotheses = (written_out(part, self._random) for part in parts)
        free = claim.free.union(*(hypothesis.free for hypothesis in hypotheses))
        given = {variable: self.value_of(variable) for variable in free}
        rules = {v: value for v, value in given.items() if isinstance(value, Recurrence)}
        for used in {v for recurrence in rules.values() for v in recurrence.rule.free}:
            # Through a term, a rule could use its own future, unless the term has a value already.
            if used not in given or (
                isinstance(given[used], Term)
                and (used.sort.shape is None or isinstance(self(used), Unknown))
            ):
                return False
        return self(well_posed(rules)) is True and all(
            self(by_rules(hypothesis, rules)) is True for hypothesis in hypotheses
        )

    def _not_hidden(self, statement: Statement) -> Iterator[Term]:
        """Putting a term in place must neither add an undefined part nor drop one."""
        for variable, value in self._random.items():
            if variable in statement.free:
                yield from as_argument(value)
                for hypothesis in statement.hypotheses:
                    yield from conditions(hypothesis) if variable in hypothesis.free else ()

    def breaks(self, statement: Statement) -> bool:
        """Whether the hypotheses certainly hold, and the claim is certainly false or undefined.

        A claim ∀x is tried at the value given for x, under the name that `opened` gives it.
        """
        statement = opened(statement)
        if not self.meets(statement):
            return False
        outcome = self(statement.claim)
        return outcome is False or (isinstance(outcome, Unknown) and outcome.undefined)


def _takes_sample(term: Term) -> bool:
    return isinstance(term, Lam) and (term.sort.domain == SAMPLE or _takes_sample(term.body))


def opened(statement: Statement) -> Statement:
    """The claim's leading ∀ as free variables, and its premises as givens.

    An instance that breaks the result breaks the original.
    """
    claim, given = statement.claim, statement.given
    while claim.op in (ops.FORALL, ops.IMPLIES):
        if claim.op is ops.IMPLIES:
            given, claim = (*given, claim.args[0]), claim.args[1]
        elif claim.args[0].sort.domain.kind == "sample":
            break
        else:
            claim = unbind(claim.args[0], [*statement.ranges, *given])[1]
    return Statement(claim, given, statement.ranges)


def testable(statement: Statement) -> Statement:
    """A statement whose counterexamples are the original's, with any domain made an index set."""
    variables = {s for part in (statement.claim, *statement.given) for s in sort_variables(part)}
    sorts = {sort: index_set(sort.name) for sort in variables if sort.kind == "any"}
    given = tuple(substitute_sorts(part, sorts) for part in statement.given)
    return opened(Statement(substitute_sorts(statement.claim, sorts), given, statement.ranges))


def evaluate(
    term: Term, values: Values | None = None, sizes: Sizes | None = None, steps: int = STEPS
) -> Plain | Unknown:
    """True or False, an int, a Fraction, a ball (`flint.arb`), nested lists of these, or `Unknown`.

    Values and sizes are keyed by variable and index set, or by their names.
    """
    return Evaluation(values or {}, sizes or {}, steps)(term)
