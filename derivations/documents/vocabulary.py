"""The symbols of a document so far, and the reading of formulas that bring in new ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..syntax import Name, Notation, ReadError, Reading, Scope, latex
from ..syntax.unsized import NoSizeError
from ..terms import INTEGER, REAL, Sort, Term, Var, linear, mdp, ops
from ..terms.binding import sort_variables
from ..terms.build import eq, forall, sum_over
from ..terms.sorts import sequence, vector
from ..terms.standard import STANDARD, R_max, for_every, k, s_prime
from .habits import Habits
from .lines import NEXT_REWARD
from .spelling import SCRIPT

OVER = {1: mdp.V.sort, 2: mdp.Q.sort, 3: vector(mdp.A)}
_USUAL = {
    **dict.fromkeys("VvJ", mdp.V.sort),
    **dict.fromkeys("Qq", mdp.Q.sort),
    **{"pi": mdp.pi.sort, "s": mdp.S, "a": mdp.A},
}
_VECTORS = {*"uwfgUW"}
_NUMBERS = {*"bcCHKLMDBm", "alpha", "beta", "eta", "lambda", "kappa", "epsilon", "delta", "tau"}
_NEVER_GUESSED = {*"OoEPrRTIS", "Theta", "Omega", "Pi", "gamma"}
_ONES = re.compile(r"\\(?:math(?:bf|bb|ds)|boldsymbol|bm|vec) ?\{?1\}?(?![}_])")
_MAX_ATTEMPTS = 40


class Read(NamedTuple):
    readings: list[Reading]
    new: tuple[Var, ...]  # the variables that it needs declared


def entry_sort(variable: Var) -> Sort:
    return variable.sort.codomain if variable.sort.is_sequence else variable.sort


class Vocabulary:
    def __init__(self, habits: Habits, notation: Notation) -> None:
        self.habits, self.scope = habits, Scope((), notation)
        self.scope.dialect = habits.dialect()
        self.ranges: dict[Var, tuple[Term, ...]] = {}  # that come with a sort that was worked out
        self.worked_out: dict[tuple[str, bool], Var] = {}
        self.declare(NEXT_REWARD)
        for letter in sorted(habits.counters):
            self.declare(Var(letter, INTEGER))
        for letter in sorted(habits.policies):
            self.declare(Var(letter, mdp.pi.sort))
        for letter in sorted(habits.sequences & habits.policies):
            self.declare(Var(letter, sequence(mdp.pi.sort)))
        for letter in sorted(habits.sequences & {*"VQvqJ", "pi"}):
            self.declare(Var(letter, sequence(_USUAL[letter])))

    def declare(self, variable: Var) -> None:
        if variable not in self.scope.variables:
            self.scope.forget(variable)
            self.scope.declare(variable)
        self.worked_out[variable.name, variable.sort.is_sequence] = variable
        if variable.sort == INTEGER and variable not in STANDARD.values():
            self.ranges[variable] = (variable >= 0,)
        elif variable == NEXT_REWARD:
            after = mdp.P(mdp.s, mdp.a)(s_prime) * variable(mdp.s, mdp.a)(s_prime)
            mean = forall(mdp.s, forall(mdp.a, eq(mdp.r(mdp.s, mdp.a), sum_over(s_prime, after))))
            signed = self.habits.signed_rewards
            self.ranges[variable] = (variable >= (-R_max if signed else 0), variable <= R_max, mean)
        elif variable.sort == mdp.pi.sort and variable not in STANDARD.values():
            self.ranges[variable] = (linear.STOCHASTIC(variable),)
        elif variable.sort == sequence(mdp.pi.sort):
            self.ranges[variable] = (for_every(k, linear.STOCHASTIC(variable(k))),)

    def restore(self, scope: Scope, lasting: set[Var]) -> None:
        """Go back to earlier givens, keeping these of the symbols worked out since."""
        self.scope = scope.copy()
        taken = {(v.name, v.sort.is_sequence) for v in scope.given for v in v.free}
        for key, variable in list(self.worked_out.items()):
            if (
                variable in lasting
                and key not in taken
                and sort_variables(variable) <= {mdp.S, mdp.A}
            ):
                self.declare(variable)

    def give(self, text: str) -> tuple[Term, ...]:
        """Add a given. What it declares overrules what was worked out."""
        scope = self.scope.copy()
        named = re.match(r"(?:\\forall[^:]*:)?(.*?)(?:\\in\b|:=)", text)
        for variable in self.worked_out.values() if named else ():
            spelled = re.escape(latex(Var(variable.name)))
            stated = any(variable in fact.free for fact in scope.given)
            if (
                named
                and not stated
                and re.search(rf"(?<![\\A-Za-z]){spelled}(?![A-Za-z'])", named[1])
            ):
                scope.forget(variable)
        try:
            facts = scope.add(text)
        except ReadError as error:
            try:
                scope = self.scope.copy()
                scope.declare(*self.read(text).new)
                facts = scope.add(text)
            except ReadError:
                raise error from None
        self.scope = scope
        return facts

    def read(self, text: str, *assumed: Var) -> Read:
        """Read a formula, working out the sorts of its new symbols from their use."""
        scope = self.scope.copy()
        for variable in assumed:
            scope.forget(variable)
            scope.declare(variable)
        errors: list[ReadError] = []
        for usual in (True, False) if re.search(r"P[_^]", text) else (True,):
            scope.dialect = self.habits.dialect(usual=usual)
            found = list(self._attempts(scope, text, (), errors))
            if found:
                return self._chosen(found, text)
        if errors[-1].message == str(NoSizeError()) and _ONES.search(text):
            return self.read(_ONES.sub(r"\\mathbf{1}_S ", text), *assumed)  # any size will do
        telling = [e for e in errors if not (e.undeclared or e.message.endswith("an integer"))]
        # A symbol of which no sort can be guessed is more to the point than one that could be read.
        unknown = [e for e in errors if e.undeclared and not self.sorts(e.undeclared[0], text)]
        capital = errors[0].undeclared and errors[0].undeclared[0][0].isupper()
        raise (unknown or ([] if capital else telling) or errors)[0]

    def _attempts(
        self, scope: Scope, text: str, new: tuple[Var, ...], errors: list[ReadError]
    ) -> Iterator[Read]:
        try:
            readings = scope.readings(text)
        except ReadError as error:
            errors.append(error)
            name, indexed = error.undeclared or ("", False)
            for sort in self.sorts(name, text) if name and len(errors) < _MAX_ATTEMPTS else ():
                variable, wider = Var(name, sequence(sort) if indexed else sort), scope.copy()
                with suppress(ReadError):
                    wider.declare(variable)
                    if variable not in new:
                        yield from self._attempts(wider, text, (*new, variable), errors)
        else:
            if not any(_may_be_more(variable, readings[0].term) for variable in new):
                yield Read(readings, new)

    def sorts(self, name: str, text: str) -> list[Sort]:
        """What a new symbol may be, the likeliest first."""
        parts = Name.of(name)
        letter = parts.base
        if parts.label in ("max", "min"):
            return [REAL]
        if letter in _NEVER_GUESSED or (parts.star and letter not in "sa"):
            return []
        if letter in self.habits.policies:
            return [mdp.pi.sort]
        if letter in ("pi", "s", "a"):
            return [_USUAL[letter]]
        spelled = re.escape(latex(Var(name)))
        if (
            re.search(rf"[VQvq](?:[_^]{SCRIPT})*\({spelled}[,)]", text)
            and letter.islower()
            and len(letter) == 1
        ):
            return [mdp.S]
        if re.search(rf"\\sum_\{{[^{{}}]*\}}\^\{{?{spelled}\b|_\{{[knt]\+{spelled}\}}", text):
            return [INTEGER]
        on_actions = "".join(letter for letter, over in self.habits.over.items() if over == 3)
        if re.search(rf"(?:\(s'*,|(?<![A-Za-z])[§{on_actions}]\(){spelled}\)", text):
            return [mdp.A]
        if letter in self.habits.over:
            return [OVER[self.habits.over[letter]]]
        given = {s for v in self.scope.variables for s in sort_variables(v)} - {mdp.S, mdp.A}
        if letter in "xy" and (sets := [s for s in given if s.name == letter.upper()]):
            return [*sets, REAL]
        vectors = [mdp.V.sort, mdp.Q.sort][:: 1 if self.habits.over_states else -1]
        if letter in _USUAL:
            return sorted(vectors, key=lambda sort: sort != _USUAL[letter])[: 1 + letter.islower()]
        called = re.search(rf"{spelled}(?:_.)?\((?!1-)", text)
        return vectors if called else [*vectors, REAL] if letter in _VECTORS else [REAL, *vectors]

    @staticmethod
    def _chosen(found: list[Read], text: str) -> Read:
        """A number spreads over a vector, so `V - x` reads either way, and only a letter tells."""
        for variable in found[0].new:
            others = {v.sort for read in found for v in read.new if v.name == variable.name}
            letter = Name.of(variable.name).base
            spread = any(
                part.op is ops.FILL and variable in part.free
                for part in found[0].readings[0].term.subterms()
            )
            if (
                spread
                and len(others) > 1
                and entry_sort(variable) == REAL
                and letter not in _NUMBERS
            ):
                name = latex(variable)
                given = rf"{name} \in \mathbb{{R}}"
                message = f"{name} could be a number or a vector: add a given such as {given}"
                raise ReadError(message, text)
        return found[0]


def _may_be_more(variable: Var, term: Term) -> bool:
    """A capital before a vector may be a matrix or an operator, and reading it as a number would
    prove what is false of those."""
    return (
        entry_sort(variable) == REAL
        and variable.name[0].isupper()
        and any(
            part.op is ops.MUL and part.sort.is_array and variable in part.args[0].free
            for part in term.subterms()
        )
        and not Name.of(variable.name).label
    )
