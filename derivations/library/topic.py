"""Results, and the topics in which they are declared."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from typing import Any, Literal, TypedDict, Unpack

from .. import kernel
from ..kernel import Theorem
from ..syntax import latex
from ..tactics import Instance, Lemma, ProofError, Step, Weight, check_proof
from ..tactics.lemmas import Trigger
from ..tactics.naming import named_by, replacement
from ..tactics.script import Claiming, Reasons, following, induct, lines_of, reasons_of
from ..terms import Statement, Term, Var, ops, state, substitute
from ..terms.build import all_of, conjuncts, implies
from ..terms.standard import RANGES, R_max, epsilon, gamma
from .bounds import plain_bound

Script = Callable[[], Iterable[Step] | Claiming]


class UnknownResult(LookupError):
    pass


class Tags(TypedDict, total=False):
    """As the fields of `Lemma`, and `positive`: the proof needs γ > 0 even in a `ProverTopic`;
    `unrestricted`: its letters have none of their default ranges."""

    use: Trigger | Sequence[Trigger] | bool
    backward: bool
    routine: bool
    narrows: bool
    counts_as: Weight
    positive: bool
    unrestricted: bool


@dataclass(eq=False, kw_only=True, repr=False)
class Result(Lemma):
    """A statement with a written proof. Its `name` is its id.

    A `headline` result is listed and numbered in the notes. The others are standard facts, which a
    proof cites by title. A `cited` result is taken from the literature: its proof only restates
    one of the kernel's axioms.
    """

    topic: Topic
    claim: Term
    given: tuple[Term, ...]
    script: Script
    headline: bool
    cited: bool = False
    positive: bool = False
    unrestricted: bool = False
    serial: int = field(default_factory=count().__next__)  # a proof may use only lower ones

    @cached_property
    def statement(self) -> Statement:
        return (Statement if self.unrestricted else state)(self.claim, self.given)

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        kept = (each for each in self._needed if named_by(each) not in self._named)
        return tuple(substitute(each, self._named) for each in kept)

    @cached_property
    def conclusion(self) -> Term:
        return substitute(self.claim, self._named)

    @property
    def status(self) -> Literal["axiom", "proved"]:
        return "axiom" if self.cited else "proved"

    @property
    def meaning(self) -> str:
        """A line or two of prose, with any formulas between $ signs."""
        return " ".join((inspect.getdoc(self.script) or "").split())

    @property
    def bound(self) -> Any:
        """The bound that the result gives, as a plain SymPy expression."""
        return plain_bound(self.statement)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        steps = self.script()
        return tuple(steps) if isinstance(steps, Iterable) else (steps,)

    @cached_property
    def cites(self) -> list[Result]:
        return _cited_among(reasons_of(self.steps))

    @property
    def lines(self) -> list[Statement]:
        """Each line of the proof as a statement of its own, to be tested on numbers."""
        return [
            state(line.claim, self.statement.given + under) for line, under in lines_of(self.steps)
        ]

    @cached_property
    def proof(self) -> Theorem:
        """The kernel's theorem that the claim holds and, for a headline, that it is defined."""
        for cited in self.cites:
            if cited.serial >= self.serial:
                raise ProofError(
                    self.statement.claim, f"{self.name} cites {cited.name}, which comes later"
                )
        routine = [each for each in self.topic.lemmas if each.routine and each.serial < self.serial]
        try:
            return check_proof(self._goal, self._needed, self.steps, routine)
        except ProofError as error:
            error.add_note(f"in the proof of {self.name}")
            raise

    @cached_property
    def theorem(self) -> Theorem:
        return kernel.recorded(self.name, self.formula) or _outright(
            kernel.instantiate(self.proof, self._named), self.formula
        )

    @property
    def axioms(self) -> frozenset[str]:
        """Those of `proof`, which is run only if the record does not have all that it shows."""
        name, shown = self._in_full
        return (kernel.recorded(name, shown) or self.proof).axioms

    def for_the_record(self) -> dict[str, Theorem]:
        name, shown = self._in_full
        defined = {name: _outright(self.proof, shown)} if self.headline else {}
        return {self.name: self.theorem, **defined}

    @property
    def _in_full(self) -> tuple[str, Term]:
        """A headline says more than its `formula`: that its claim is defined."""
        if not self.headline:
            return self.name, self.formula
        return f"{self.name}/defined", implies(all_of(*self._needed), self._goal)

    @property
    def _goal(self) -> Term:
        return self.statement.goal if self.headline else self.statement.claim

    @cached_property
    def _needed(self) -> list[Term]:
        """The hypotheses, less the range of the rewards where nothing speaks of R_max."""
        said = (self.statement.claim, *self.statement.given)
        ranges = self.statement.ranges
        if not any(R_max in part.free for part in said):
            rewards = {
                fact
                for within in RANGES.values()
                if any(R_max in f.free for f in within)
                for fact in within
            }
            ranges = tuple(fact for fact in ranges if fact not in rewards)
        if self.topic.at_zero and not self.positive:
            parts = (part for whole in said for part in whole.subterms())
            below = [part.args[-1] for part in parts if part.op in (ops.DIV, ops.LOG)]
            letters = [gamma] if any(epsilon in x.free for x in below) else [gamma, epsilon]
            closed = {letter > 0: letter >= 0 for letter in letters}
            ranges = tuple(closed.get(fact, fact) for fact in ranges)
        return [
            part
            for hypothesis in (*ranges, *self.statement.given)
            for part in conjuncts(hypothesis)
        ]

    @cached_property
    def _named(self) -> dict[Var, Term]:
        """Names that the givens only give to numbers, as ε_P = ‖P - P̂‖ does."""
        names = (pair for given in self.given for pair in replacement(given).items())
        return {name: value for name, value in names if name.sort.is_scalar and name not in RANGES}

    def __repr__(self) -> str:
        given = "".join(f"\n  given {part}" for part in self.statement.given)
        return f"{self.name}: {self.statement.claim}{given}"

    def _repr_latex_(self) -> str:
        given = r",\; ".join(map(latex, self.statement.given))
        condition = rf"\qquad \text{{given }} {given}" if given else ""
        return rf"$\displaystyle {latex(self.statement.claim)} {condition}$"


@dataclass(eq=False, kw_only=True, repr=False)
class AxiomLemma(Result):
    """One of the kernel's axioms, just as the kernel states it."""

    axiom: str
    unrestricted: bool = True

    @cached_property
    def theorem(self) -> Theorem:
        return kernel.axiom(self.axiom)

    @cached_property
    def proof(self) -> Theorem:
        return self.theorem

    @cached_property
    def _named(self) -> dict[Var, Term]:
        return {}


def _cited_among(reasons: Iterable[object]) -> list[Result]:
    lemmas = (each.lemma if isinstance(each, Instance) else each for each in reasons)
    return list(dict.fromkeys(each for each in lemmas if isinstance(each, Result)))


def _outright(theorem: Theorem, formula: Term) -> Theorem:
    for hypothesis in sorted(theorem.hypotheses, key=hash):
        theorem = kernel.discharge(hypothesis, theorem)
    return kernel.arithmetic(formula, [theorem])


class Topic:
    """A section of the library. It builds on the topics that its proofs cite, and on those that it
    comes `after`. A proof may use their routine lemmas uncited."""

    at_zero = False  # its lemmas are proved for γ = 0 too, and for ε = 0 where that makes sense

    def __init__(
        self,
        title: str,
        after: Topic | Sequence[Topic] | None = None,
        counts_as: Weight = Weight.NONE,
    ) -> None:
        self.title, self.counts_as = title, counts_as
        self.after = [after] if isinstance(after, Topic) else list(after or ())
        self.own: list[Result] = []

    @property
    def uses(self) -> list[Topic]:
        cited = (each.topic for lemma in self.own for each in lemma.cites)
        return [topic for topic in dict.fromkeys([*self.after, *cited]) if topic is not self]

    @property
    def topics(self) -> list[Topic]:
        """All that it builds on, each after those that it uses, and then itself."""
        return self.placed_after([], set())

    def placed_after(self, placed: list[Topic], seen: set[Topic]) -> list[Topic]:
        """Extend the list by what it lacks of `topics`."""
        if self not in seen and self not in placed:
            seen.add(self)
            for topic in self.uses:
                topic.placed_after(placed, seen)
            placed.append(self)
        return placed

    @property
    def lemmas(self) -> tuple[Result, ...]:
        return tuple(lemma for topic in self.topics for lemma in topic.own)

    def lemma(self, name: str) -> Result:
        """The lemma with exactly this id, whether or not it is a headline."""
        for lemma in self.lemmas:
            if lemma.name == name:
                return lemma
        raise UnknownResult(f"there is no lemma called {name}")

    def results(self) -> list[Result]:
        """The headline results among its `lemmas`."""
        return [each for each in self.lemmas if each.headline]

    def find(self, name: str) -> list[Result]:
        """The result with this id, and its parts."""
        wanted, results = name.strip().lower(), self.results()
        found = [each for each in results if wanted in (each.name, each.name.partition(".")[0])]
        if not found:
            known = dict.fromkeys(n for r in results for n in (r.name.partition(".")[0], r.name))
            close = difflib.get_close_matches(wanted, known, n=1)
            hint = f": did you mean {close[0]}?" if close else ""
            raise UnknownResult(f"there is no result called {name}{hint}")
        return found

    def result(
        self,
        name: str,
        title: str,
        claim: Term,
        given: Sequence[Term] = (),
        *,
        headline: bool = True,
        cited: bool = False,
        **tags: Unpack[Tags],
    ) -> Callable[[Script], Result]:
        """Declare a result. The function yields its proof, and its docstring says what it means."""
        declare = partial(Result, name=name, title=title, claim=claim, given=tuple(given), **tags)
        return lambda script: self._add(
            declare(topic=self, script=script, headline=headline, cited=cited)
        )

    def supporting(
        self, name: str, title: str, claim: Term, given: Sequence[Term] = (), **tags: Unpack[Tags]
    ) -> Callable[[Script], Result]:
        """Declare a standard fact. The function yields its proof."""
        return self.result(name, title, claim, given, headline=False, **tags)

    def fact(
        self,
        name: str,
        title: str,
        claim: Term,
        given: Sequence[Term] = (),
        *,
        by: Reasons = (),
        steps: Script | None = None,
        induction_on: Var | None = None,
        **tags: Unpack[Tags],
    ) -> Result:
        """Declare a standard fact, proved by `steps`, or else in one line from its reasons.

        A reason may be a step, which is then shown first. In an induction, which starts at 0, the
        reasons are for the step to the successor.
        """
        if induction_on is not None:
            steps = partial(induct, induction_on, claim, by=by)
        declare = self.supporting(name, title, claim, given, **tags)
        return declare(steps or (lambda: following(claim, by)))

    def corollary(
        self,
        name: str,
        claim: Term | None = None,
        given: Sequence[Term] = (),
        *,
        by: Reasons,
        **tags: Unpack[Tags],
    ) -> Result:
        """A fact that goes by the title of the first lemma in `by`. Without a claim, it is that
        lemma again, under other tags."""
        first = _cited_among(by if isinstance(by, Sequence) else [by])[0]
        if claim is None:
            claim, given = first.claim, first.given
        return self.fact(name, first.title, claim, given, by=by, **tags)

    def axiom(self, name: str, title: str, *, cited: bool = False, **tags: Unpack[Tags]) -> Result:
        """Make one of the kernel's axioms available to proofs.

        A `cited` one leaves its name free for the result that restates it.
        """
        said, called = kernel.AXIOMS[name].statement, f"{name}-axiom" if cited else name
        premise, claim = said.args if said.op is ops.IMPLIES else (all_of(), said)
        declare = partial(AxiomLemma, claim=claim, given=tuple(conjuncts(premise)), axiom=name)
        unproved = partial(declare, script=lambda: (), headline=False, cited=True, **tags)
        return self._add(unproved(name=called, title=title, topic=self))

    def _add(self, lemma: Result) -> Result:
        if any(lemma.name in topic.names for topic in (self, *self.after)):
            raise ValueError(f"there is a result called {lemma.name} already")
        lemma.counts_as |= self.counts_as
        self.own.append(lemma)
        return lemma

    @property
    def names(self) -> list[str]:
        return [lemma.name for lemma in self.own]


class ProverTopic(Topic):
    """A topic whose lemmas the prover uses. They serve an author who states 0 ≤ γ < 1 as well."""

    at_zero = True


class Collection(Topic):
    """Topics in a fixed order. It has no lemma of its own."""

    def placed_after(self, placed: list[Topic], seen: set[Topic]) -> list[Topic]:
        placed += [topic for topic in self.after if topic not in placed]
        return placed

    @cached_property
    def lemmas(self) -> tuple[Result, ...]:
        return tuple(lemma for topic in self.after for lemma in topic.own)

    @property
    def names(self) -> list[str]:
        return [lemma.name for lemma in self.lemmas]
