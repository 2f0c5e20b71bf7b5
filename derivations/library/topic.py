"""Results, and the topics that put them in order."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from .. import kernel
from ..kernel import Theorem
from ..syntax import latex
from ..tactics import Instance, Lemma, ProofError, Step, check_proof, have
from ..tactics.lemmas import Trigger
from ..tactics.naming import named_by, replacement
from ..tactics.script import Reasons, lines_of, reasons_of
from ..terms import Statement, Term, Var, ops, state, substitute
from ..terms.build import all_of, conjuncts
from ..terms.standard import RANGES, R_max, epsilon, gamma
from .bounds import plain_bound

Script = Callable[[], Iterable[Step]]


class UnknownResult(LookupError):
    pass


@dataclass(eq=False, kw_only=True, repr=False)
class Result(Lemma):
    """A statement with a written proof. Its `name` is its id.

    A `headline` result is listed and numbered in the notes. The others are standard facts, which a
    proof cites by title. A `cited` result is taken from the literature: its proof only restates
    one of the kernel's axioms.
    """

    statement: Statement
    script: Script
    earlier: tuple[Lemma, ...]  # all that the proof may use
    headline: bool
    cited: bool = False
    at_zero: bool = False  # it is proved for γ = 0 too, and for ε = 0 where that makes sense
    premises: tuple[Term, ...] = field(init=False)
    conclusion: Term = field(init=False)
    prove: Callable[[], Theorem] = field(init=False)

    def __post_init__(self) -> None:
        self.premises = tuple(
            substitute(h, self._named) for h in self._needed if named_by(h) not in self._named
        )
        self.conclusion = substitute(self.statement.claim, self._named)
        self.prove = self._as_implication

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
        return tuple(self.script())

    @property
    def cites(self) -> list[Lemma]:
        reasons = (r.lemma if isinstance(r, Instance) else r for r in reasons_of(self.steps))
        return list(dict.fromkeys(reason for reason in reasons if isinstance(reason, Lemma)))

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
            if cited not in self.earlier:
                raise ProofError(
                    self.statement.claim, f"{self.name} cites {cited.name}, which comes later"
                )
        goal = self.statement.goal if self.headline else self.statement.claim
        routine = [lemma for lemma in self.earlier if lemma.routine]
        try:
            return check_proof(goal, self._needed, self.steps, routine)
        except ProofError as error:
            error.add_note(f"in the proof of {self.name}")
            raise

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
        if self.at_zero:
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
        names = (pair for given in self.statement.given for pair in replacement(given).items())
        return {name: value for name, value in names if name.sort.is_scalar and name not in RANGES}

    def _as_implication(self) -> Theorem:
        theorem = kernel.instantiate(self.proof, self._named)
        for hypothesis in sorted(theorem.hypotheses, key=hash):
            theorem = kernel.discharge(hypothesis, theorem)
        return kernel.arithmetic(self.formula, [theorem])

    def __repr__(self) -> str:
        given = "".join(f"\n  given {part}" for part in self.statement.given)
        return f"{self.name}: {self.statement.claim}{given}"

    def _repr_latex_(self) -> str:
        given = r",\; ".join(map(latex, self.statement.given))
        condition = rf"\qquad \text{{given }} {given}" if given else ""
        return rf"$\displaystyle {latex(self.statement.claim)} {condition}$"


class Topic:
    """A section of the library. A proof may use what stands before it, and nothing else."""

    at_zero = False

    def __init__(self, title: str, after: Topic | None = None) -> None:
        self.title, self.previous = title, after
        self.own: list[Lemma] = []
        self._before = after.lemmas if after else ()
        self._taken = {lemma.name for lemma in self._before}

    @property
    def lemmas(self) -> tuple[Lemma, ...]:
        """Everything up to the end of this topic."""
        return (*self._before, *self.own)

    @property
    def topics(self) -> list[Topic]:
        return [*(self.previous.topics if self.previous else ()), self]

    def results(self) -> list[Result]:
        """The headline results up to the end of this topic."""
        return [each for each in self.lemmas if isinstance(each, Result) and each.headline]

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
        use: Sequence[Trigger] = (),
        backward: bool = False,
        routine: bool = False,
        narrows: bool = False,
        headline: bool = True,
        cited: bool = False,
        positive: bool = False,
    ) -> Callable[[Script], Result]:
        """Declare a result. The function yields its proof, and its docstring says what it means.

        With `positive`, the proof needs γ > 0 even in a `ProverTopic`.
        """

        def declare(script: Script) -> Result:
            if name in self._taken or any(lemma.name == name for lemma in self.own):
                raise ValueError(f"there is a result called {name} already")
            result = Result(
                name=name,
                title=title,
                statement=state(claim, given),
                script=script,
                earlier=self.lemmas,
                headline=headline,
                cited=cited,
                at_zero=self.at_zero and not positive,
                triggers=tuple(use),
                backward=backward,
                routine=routine,
                narrows=narrows,
            )
            self.own.append(result)
            return result

        return declare

    def fact(
        self,
        name: str,
        title: str,
        claim: Term,
        given: Sequence[Term] = (),
        *,
        by: Reasons = (),
        steps: Script | None = None,
        use: Sequence[Trigger] = (),
        backward: bool = False,
        routine: bool = False,
        narrows: bool = False,
        positive: bool = False,
    ) -> Result:
        """Declare a standard fact, proved in one line from its reasons, or by `steps`."""
        declare = self.result(
            name,
            title,
            claim,
            given,
            use=use,
            backward=backward,
            routine=routine,
            narrows=narrows,
            headline=False,
            positive=positive,
        )
        return declare(steps or (lambda: [have(claim, by)]))

    def axiom(
        self,
        name: str,
        title: str,
        *,
        use: Sequence[Trigger] = (),
        backward: bool = False,
        routine: bool = False,
        cited: bool = False,
    ) -> Lemma:
        """Make one of the kernel's axioms available to proofs.

        A `cited` one leaves its name free for the result that restates it.
        """
        statement = kernel.AXIOMS[name].statement
        premise, conclusion = (
            statement.args if statement.op is ops.IMPLIES else (all_of(), statement)
        )
        lemma = Lemma(
            name=f"{name}-axiom" if cited else name,
            title=title,
            premises=tuple(conjuncts(premise)),
            conclusion=conclusion,
            prove=lambda: kernel.axiom(name),
            triggers=tuple(use),
            backward=backward,
            routine=routine,
        )
        self.own.append(lemma)
        return lemma


class ProverTopic(Topic):
    """A topic whose lemmas the prover uses. They serve an author who states 0 ≤ γ < 1 as well."""

    at_zero = True
