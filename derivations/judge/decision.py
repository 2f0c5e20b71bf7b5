"""Deciding one statement: the searches in their order, and the last checks on what they find."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from .. import library
from ..evidence import Counterexample, Evaluation, Search, refute
from ..evidence.exact import testable
from ..evidence.special_cases import special_case
from ..kernel import KernelError, Theorem, TooLarge, genuine, own_workspace
from ..tactics import Budget, Instance, Lemma, OutOfBudget
from ..tactics.automatic import MODERATE, QUICK, THOROUGH, Prover
from ..tactics.facts import Fact, ancestors
from ..tactics.prover import Effort
from ..terms import Statement, Term, conditions, mdp, ops, standard, state
from ..terms.binding import sort_variables
from ..terms.build import conjuncts
from ..verdicts.verdict import Repair, Verdict
from .explanation import defaults_of, explain, formula
from .null_weights import ADVICE, with_positive_weights
from .repairs import variants

DEEPEST_TERM = 150
_STEPS = {QUICK: 3_000, MODERATE: 12_000, THOROUGH: 40_000}
_REPAIRS_TO_PROVE = 2
_CONFIRMING_STEPS = 1_000_000  # more than any search allows itself for one instance
_NEITHER = "no proof was found, and no counterexample"


def establishes(theorem: Theorem, goal: Term, statement: Statement) -> bool:
    """The last check on a proof: the kernel made it, of this very goal, from the givens alone."""
    return genuine(theorem).conclusion == goal and theorem.hypotheses <= set(statement.assumptions)


def confirmed(search: Search, statement: Statement) -> Search:
    """The last check on a counterexample: in exact arithmetic, it breaks this very statement."""
    found = search.counterexample
    if found is None:
        return search
    breaks = Evaluation(found.values, found.sizes, _CONFIRMING_STEPS).breaks(testable(statement))
    return search if breaks else replace(search, counterexample=None)


def unjudged(statement: Statement, message: str = "") -> Verdict:
    """An open verdict, which shows how the statement was read."""
    claim, given = formula(statement.claim), tuple(map(formula, statement.given))
    return Verdict("open", claim, given, message, defaults=defaults_of(statement))


def _opposites(claim: Term) -> list[Term]:
    """Statements that each contradict the claim, in the forms that lemmas have."""
    if claim.op is ops.EQ and claim.args[0].sort.shape is not None:
        return [ops.LT(*claim.args), ops.GT(*claim.args)]
    return [ops.NEGATED[claim.op](*claim.args) if claim.op in ops.NEGATED else ~claim]


def _is_true(closed: Term) -> bool:
    return not sort_variables(closed) and Evaluation({}, {})(closed) is True


@dataclass
class _Trial:
    """The work on one statement, against one clock."""

    statement: Statement
    lemmas: Sequence[Lemma]
    seed: int
    deadline: float
    on_found: Callable[[], None]
    thorough: bool
    untested_steps: int = _STEPS[MODERATE]

    def __post_init__(self) -> None:
        self._prover = Prover(self.statement, self.lemmas, self._survives)

    def _survives(self, statement: Statement) -> bool:
        search = refute(statement, self.seed, "quick", self.deadline, simplify=False)
        if search.counterexample is not None:
            return False
        return bool(search.tried) or self._holds_of_simple_functions(statement)

    def _holds_of_simple_functions(self, statement: Statement) -> bool:
        case = special_case(statement)
        return case is None or self._survives(case)

    @cached_property
    def _reading(self) -> Verdict:
        return unjudged(self.statement)

    def verdict(self) -> Verdict:
        first = refute(self.statement, self.seed, "quick", self.deadline)
        example = first.counterexample
        if (
            example
            and example.undefined
            and (meant := with_positive_weights(self.statement)) != self.statement
        ):
            return self._by_convention(meant)
        if found := self._refuted(first):
            return found
        provable = bool(first.tried) or self._holds_of_simple_functions(self.statement)
        if provable and (found := self._proved_briefly(first)):
            return found
        if not self.thorough:
            late = time.monotonic() > self.deadline
            return replace(self._reading, message=_NEITHER, tried=first.tried, timed_out=late)
        second = refute(self.statement, self.seed, "thorough", self._within(0.6))
        if found := self._refuted(second) or (self._proved(THOROUGH) if provable else None):
            return self._unless_empty(found)
        timed_out = second.timed_out or time.monotonic() > self.deadline
        ratios = [search.closest for search in (first, second) if search.closest is not None]
        return replace(
            self._reading,
            message=_NEITHER,
            tried=first.tried + second.tried,
            closest=f"the smaller side reached {max(ratios):.4g} of the larger" if ratios else None,
            timed_out=timed_out,
        )

    def _proved_briefly(self, first: Search) -> Verdict | None:
        steps = _STEPS[MODERATE] if first.tried else self.untested_steps
        sparing = self.untested_steps < _STEPS[MODERATE]
        found = (
            (None if sparing else self._vacuous(first))
            or self._proved(QUICK)
            or (self._proved(MODERATE, 1 if sparing else 0.4, steps) if steps else None)
        )
        if found is None:
            return None
        return self._unless_contradictory(found) if sparing else self._unless_empty(found)

    def _by_convention(self, meant: Statement) -> Verdict:
        search = refute(
            meant, self.seed, "thorough" if self.thorough else "quick", self._within(0.5)
        )
        return self._refuted(search) or replace(self._reading, message=ADVICE, tried=search.tried)

    def repair(self, counterexample: Counterexample) -> Repair | None:
        """The first small change that survives the search for counterexamples, and is proved."""
        attempts, known = _REPAIRS_TO_PROVE, [counterexample]
        for change, variant in variants(self.statement):
            if not attempts or time.monotonic() > self.deadline:
                break
            if any(Evaluation(each.values, each.sizes).breaks(variant) for each in known):
                continue
            search = refute(variant, self.seed, "quick", self.deadline, simplify=False)
            if search.counterexample is not None:
                known.append(search.counterexample)
            elif search.tried:
                attempts -= 1
                trial = replace(self, statement=variant)
                if trial._proved(QUICK) or trial._proved(MODERATE, steps=_STEPS[QUICK]):
                    extra = variant.given[len(self.statement.given) :]
                    return Repair(change, formula(variant.claim), *map(formula, extra))
        return None

    def _within(self, share: float) -> float:
        """A deadline that leaves time for what comes after."""
        now = time.monotonic()
        return now + share * (self.deadline - now)

    def _refuted(self, search: Search) -> Verdict | None:
        found = confirmed(search, self.statement).counterexample
        if found is None:
            return None
        return replace(self._reading, verdict="refuted", counterexample=found)

    def _vacuous(self, search: Search) -> Verdict | None:
        """Contradictory givens prove anything. They are suspect if no instance met them, or if
        they may be undefined at a point that sampling steps over."""
        doubtful = any(edge.free or not _is_true(edge) for edge in self.statement.edges)
        if not self.statement.given or (search.tried and not doubtful):
            return None
        try:
            fact = self._prover.contradiction(MODERATE, Budget(_STEPS[QUICK], self._within(0.3)))
        except (OutOfBudget, TooLarge):
            return None
        return None if fact is None else self._contradicted(fact)

    def _contradicted(self, fact: Fact) -> Verdict | None:
        if (theorem := self._checked(fact, ops.FALSE())) is None:
            return None
        defaults = defaults_of(self.statement, theorem.hypotheses)
        message = "the givens contradict each other" + ", or the default ranges" * bool(defaults)
        return replace(self._reading, verdict="vacuous", message=message, defaults=defaults)

    def _unless_contradictory(self, verdict: Verdict) -> Verdict:
        """A brief look at just the givens that a proof has used."""
        used = tuple(self.statement.given[at] for at in verdict.used)
        if verdict.verdict != "proved" or not used:
            return verdict
        trial = replace(self, statement=replace(self.statement, given=used))
        with suppress(OutOfBudget, TooLarge):
            fact = trial._prover.contradiction(QUICK, Budget(_STEPS[QUICK], self._within(0.3)))
            return (fact and trial._contradicted(fact)) or verdict
        return verdict

    def _unless_empty(self, verdict: Verdict) -> Verdict:
        """Where no instance meets the givens exactly, the opposite of the claim may follow too, or
        that of a given. Rounding lets instances through, so the earlier searches do not tell."""
        if verdict.verdict != "proved" or not verdict.used:
            return verdict
        statement = self.statement
        if not self._survives(replace(statement, claim=ops.FALSE())):
            return verdict
        budget = Budget(_STEPS[QUICK], self._within(0.5))
        given = [part for at in verdict.used for part in conjuncts(statement.given[at])]
        with suppress(OutOfBudget, TooLarge):
            for held in dict.fromkeys([*conjuncts(statement.claim), *given]):
                for opposite in _opposites(held):
                    fact = self._prover.clash(held, opposite, budget)
                    if fact is not None and (vacuous := self._contradicted(fact)):
                        return vacuous
        return verdict

    def proof(
        self, effort: Effort, share: float = 1, steps: int = 0
    ) -> tuple[Theorem, list[Fact]] | None:
        """The checked theorem, and the facts for the claim apart from its definedness."""
        budget = Budget(steps or _STEPS[effort], self._within(share))
        try:
            found = self._prover.attempt(effort, budget)
        except (OutOfBudget, TooLarge):
            return None
        if found is None or (theorem := self._checked(found[0], self.statement.goal)) is None:
            return None
        return theorem, found[1]

    def _proved(self, effort: Effort, share: float = 1, steps: int = 0) -> Verdict | None:
        if (found := self.proof(effort, share, steps)) is None:
            return None
        theorem, claims = found
        proof, axioms = explain(claims, self.statement), tuple(sorted(theorem.axioms))
        used = tuple(
            position
            for position, given in enumerate(self.statement.given)
            if not theorem.hypotheses.isdisjoint([*conjuncts(given), *conditions(given)])
        )
        defaults = defaults_of(self.statement, theorem.hypotheses)
        return replace(
            self._reading,
            verdict="proved",
            proof=proof,
            axioms=axioms,
            used=used,
            defaults=defaults,
        )

    def _checked(self, fact: Fact, goal: Term) -> Theorem | None:
        self.on_found()
        started = time.monotonic()
        for step in ancestors([fact]):
            if step.instance is not None:
                genuine(step.instance.lemma.theorem)
        self.deadline += time.monotonic() - started  # lemmas are proved once, for every statement
        try:
            theorem = fact.theorem
        except (KernelError, TooLarge):
            return None
        return theorem if establishes(theorem, goal, self.statement) else None


def judge(
    statement: Statement,
    *,
    seed: int = 0,
    timeout: float = 10.0,
    on_found: Callable[[], None] | None = None,
    on_refuted: Callable[[Verdict], None] | None = None,
    lemmas: Sequence[Lemma] | None = None,
    repair: bool = True,
    thorough: bool = True,
    untested_steps: int = _STEPS[MODERATE],
) -> Verdict:
    """Prove or refute a statement, in this process, giving up soon after `timeout` seconds.

    `on_found` is called when a search has succeeded, before the lemmas that it used are proved.
    `on_refuted` gets a refutation before the search for a repair begins.
    `lemmas` are those that a proof may use: by default, all that are tagged for the prover.
    Without `thorough`, the longest searches are left out, so that `open` comes quickly.
    `untested_steps` limits the search for a proof where no instance met the givens.
    """
    if max(part.depth for part in (statement.claim, *statement.hypotheses)) > DEEPEST_TERM:
        return Verdict("unreadable", message=f"it is nested more than {DEEPEST_TERM} deep")
    tools = library.lemmas_for(statement) if lemmas is None else lemmas
    deadline = time.monotonic() + timeout
    found = on_found or (lambda: None)
    trial = _Trial(statement, tools, seed, deadline, found, thorough, untested_steps)
    with own_workspace():
        verdict = trial.verdict()
        if repair and verdict.counterexample is not None:
            if on_refuted is not None:
                on_refuted(verdict)
            return replace(verdict, repair=trial.repair(verdict.counterexample))
    return verdict


@dataclass(frozen=True)
class Grounds:
    """What a checked proof rests on."""

    lemmas: tuple[Instance, ...]
    hypotheses: frozenset[Term]


def grounds(
    statement: Statement,
    efforts: Sequence[Effort],
    *,
    timeout: float,
    on_found: Callable[[], None],
    lemmas: Sequence[Lemma] | None = None,
) -> Grounds | None:
    """Seek only a proof, for a caller that has seen to counterexamples and vacuous givens."""
    tools = library.lemmas_for(statement) if lemmas is None else lemmas
    trial = _Trial(statement, tools, 0, time.monotonic() + timeout, on_found, thorough=False)
    with own_workspace():
        for effort in efforts:
            if (found := trial.proof(effort)) is not None:
                theorem, claims = found
                used = (fact.instance for fact in ancestors(claims))
                return Grounds(tuple(filter(None, used)), theorem.hypotheses)
    return None


def warm_up() -> None:
    """Do the work that the first statement would otherwise pay for, but for no special subject."""
    gamma = standard.STANDARD["gamma"]
    judge(state(gamma * gamma < gamma), lemmas=library.lemmas_for(state(standard.RANGES[mdp.r][0])))
