"""What a step may rest on, and what a counterexample to it has to meet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..syntax import Reading
from ..terms import REAL, Statement, Term, Var, conditions, mdp, ops, state, substitute
from ..terms.build import conjuncts, eq, forall
from ..terms.standard import RANGES, P_hat, R_max, delta, epsilon, k, pi_hat_star, r_hat
from .costs import minimising
from .habits import Habits
from .lines import DETERMINED, MODEL, VALUES, Doubt, Line, counters, tolerances
from .mentions import Mentions
from .reading import Document
from .rescues import usual_values
from .shapes import settled_by
from .weighing import Case

_RECENT = 8  # earlier steps that a proof may use
_MOST = 16  # hypotheses, or earlier steps, that a counterexample is made to meet
_NEAR = 200  # lines within which those are looked for, apart from the lasting ones


class Question(NamedTuple):
    """A statement, with the line from which each of its givens comes, if any."""

    statement: Statement
    sources: tuple[int | None, ...]
    written_out: tuple[int, ...]  # the definitions that were put in for their symbols


def _relevant(line: Line, candidates: Iterable[Line], most: int) -> list[Line]:
    """Those that share a symbol with the step, or with one that does; the latest, if too many."""
    wanted = set(line.term.free - MODEL)
    waiting = list({other.strongest: other for other in candidates}.values())[::-1]
    chosen: list[Line] = []
    while True:
        before = len(chosen)
        for other in waiting:
            assert other.fact is not None
            own = {other.defines} if other.defines else other.fact.free - MODEL
            room = other.role == "definition" or len(chosen) < most
            if other not in chosen and room and (own & wanted or not own):
                chosen.append(other)
                wanted |= other.fact.free - MODEL
        if len(chosen) == before:
            return sorted(chosen, key=lambda other: other.number)


def _may_last(other: Line, line: Line) -> bool:
    withdrawn = other.dropped <= line.number or other.setting.denied or other.restricted
    return not (withdrawn or other.brief or other.setting.cue == "wanted")


def _binding(line: Line, filters: list[Line]) -> list[Line]:
    """Without the bounds by a tolerance that the step lacks, as a large one would meet them."""
    pinned = line.term.free.union(
        *(
            other.term.free - tolerances(other)
            for other in filters
            if not any(other.term == (v > 0) for v in other.term.free if v.sort == REAL)
        ),
        *(fact.free for fact in line.givens.facts),
    )
    return [other for other in filters if not tolerances(other) & ({epsilon} - pinned)]


class Context:
    def __init__(self, document: Document) -> None:
        self.habits, self.lines = document.habits, document.lines
        self._lasting = [line.number for line in self.lines if line.lasting]
        self._estimating = {line.spot.section for line in self.lines if r"\hat r" in line.text}

    def _earlier(self, line: Line) -> list[Line]:
        first = max(0, line.number - _NEAR)
        older = self._lasting[: bisect_left(self._lasting, first)]
        return [
            other
            for other in [*(self.lines[at] for at in older), *self.lines[first : line.number]]
            if other.fact is not None and other.fact.op is not ops.TRUE and other.ends > line.number
        ]

    @staticmethod
    def _in_force(other: Line, line: Line) -> bool:
        denied = other.setting.denied and other.meaning is None
        if other.dropped <= line.number or denied or other.restricted:
            return False
        if other.brief:
            return other.setting.paragraph == line.setting.paragraph
        within = other.spot.section == line.spot.section
        return other.lasting or (within and other.spot.block in (0, line.spot.block))

    def hypotheses(self, line: Line) -> list[Line]:
        """The definitions and hypotheses in force."""
        assumed = [other for other in self._earlier(line) if other.assumed]
        found = [other for other in assumed if self._in_force(other, line)]
        # Where nothing in force says what ε bounds, it bounds what it did before.
        for tolerance in line.term.free:
            bounds = [other for other in assumed if tolerance in tolerances(other)]
            if bounds and not {*bounds} & {*found} and _may_last(bounds[-1], line):
                found.append(bounds[-1])
        return _relevant(line, sorted({*found}, key=lambda other: other.number), _MOST)

    def premises(self, line: Line, true: Collection[int], *, hard: bool = False) -> list[Line]:
        """Those, and the last few steps. `true` holds the numbers of the lines that are proved.

        They add nothing to the hypotheses, but may shorten the way to a `hard` step.
        """
        steps = [
            other
            for other in self._earlier(line)
            if not other.assumed
            and other.spot.section == line.spot.section
            and (other.role == "goal" or self._in_force(other, line))
            and not self._is_own(other, line)
            and other.term != line.term
            and (other.number in true or (other.chain != line.chain and not other.spot.stating))
            and (other.number not in true or hard or line.chain == line.number)
            and other.relation is not None
            and other.relation.certain
            and other.readings[1:] == []
        ]
        return _relevant(line, [*self.hypotheses(line), *steps[-_RECENT:]], _MOST + _RECENT)

    @staticmethod
    def _is_own(other: Line, line: Line) -> bool:
        """Whether the other line is what this one helps to prove."""
        return other.role == "goal" and other.spot.block == line.spot.block

    def filters(self, line: Line, true: Collection[int]) -> list[Line]:
        """Everything unproved around the step that may have been meant to hold."""
        if not line.term.free and line.term.op is ops.EQ and not line.alone:
            return []
        later = [
            other
            for other in self.lines[line.number + 1 : line.number + 20]
            if other.fact is not None
            and (other.inline or (other.alone and other.role == "hypothesis"))
            and other.setting.paragraph == line.setting.paragraph
            and (
                other.setting.cue != "concluded" or other.setting.sentence == line.setting.sentence
            )
        ]
        found = []
        for other in [*self._earlier(line), *later]:
            within = other.spot.section == line.spot.section
            if other.assumed:
                stale = other.brief and other.term.free.isdisjoint(MODEL) and other not in later
                counts = within or other.lasting or line.spot.far or not other.spot.block
                counts &= not stale or self._in_force(other, line)
            else:
                counts = within and other.chain != line.chain and not self._is_own(other, line)
                # The links of a chain in another block are that block's own business.
                sums_up = line.alone and line.spot.block in (0, other.spot.block + 1)
                counts &= other.spot.block in (0, line.spot.block) or other.alone or sums_up
            if counts and (other.role == "definition" or other.number not in true):
                found.append(other)
        return _binding(line, _relevant(line, found, _MOST))

    def question(
        self, line: Line, reading: Reading, premises: Sequence[Line], *, defined: bool = False
    ) -> Question:
        """With `defined`, the claim is only for where it has a value."""
        facts = [(other.fact, other) for other in premises if other.fact is not None]
        asked = self._question(
            line, reading, facts, _where_defined(reading.term) if defined else []
        )
        return asked._replace(statement=minimising(asked.statement)) if self.habits.costs else asked

    def condition(self, line: Line, rivals: Collection[Line]) -> Statement:
        """The line where it is defined, under the hypotheses other than those conditions."""
        premises = [other for other in self.hypotheses(line) if other not in rivals]
        asked = self.question(line, line.readings[0], premises).statement
        return replace(asked, given=(*asked.given, *_where_defined(asked.claim)))

    def case(
        self, line: Line, filters: Sequence[Line], doubt: Doubt | None, mentions: Mentions
    ) -> Case:
        """All that is needed to say whether a step that is not always true is a mistake."""
        statements = [self._challenge(line, reading, filters) for reading in line.readings]
        free, settled = statements[0].free, settled_by(line, filters)
        spoken = frozenset(
            variable
            for variable in free - settled - (DETERMINED - MODEL)
            if (doubt and variable not in MODEL) or mentions.is_spoken_of(variable, line)
        )
        starts = [v(0) for v in _unstarted(free, filters) if mentions.is_spoken_of(v, line)]
        bounded = settled.union(*(other.term.free for other in filters if other.assumed))
        usual, opens = usual_values(line.term, bounded), line.chain == line.number
        greed = any(
            "greed" in said.text.lower() and said.is_near(line) for said in mentions.said(line)
        )
        return Case(
            statements, spoken, starts, usual, doubt, self.habits.costs, line.alone, opens, greed
        )

    def _challenge(self, line: Line, reading: Reading, filters: Sequence[Line]) -> Statement:
        """What must be false before the step is called so: the mildest claim, on the most usual
        instances. It is still in terms of rewards."""
        claim = reading.term
        if claim.op in (ops.LT, ops.GT):
            claim = (ops.LE if claim.op is ops.LT else ops.GE)(*claim.args)
        facts = [(other.strongest, other) for other in filters if other.strongest is not None]
        mild = Reading(claim, reading.implied)
        free = self._question(line, mild, facts, []).statement.free
        usual = [*_where_defined(claim), *_usual(self.habits, line, free, filters)]
        return self._question(line, mild, facts, usual).statement

    def _question(
        self, line: Line, reading: Reading, facts: list[tuple[Term, Line]], extra: list[Term]
    ) -> Question:
        habits, claim = self.habits, reading.term
        given = [(fact, other.number) for fact, other in facts if other.meaning is None]
        unsourced = [*_relevant_givens(line, claim, facts), *reading.implied, *extra]
        parts: list[tuple[Term, int | None]] = [*((fact, None) for fact in unsourced), *given]
        written_out = []
        for _, other in reversed(facts):
            if other.meaning is not None and other.defines is not None:
                written_out += [other.number] * (other.defines in claim.free)
                values = {other.defines: other.meaning}
                claim = substitute(claim, values)
                parts = [(substitute(fact, values), source) for fact, source in parts]
        stated = {v for fact in line.givens.facts for v in fact.free} | {*line.givens.replaced}
        estimating = line.spot.section in self._estimating or r_hat in claim.free
        estimating &= habits.estimated_rewards and not line.givens.facts
        if not habits.estimated_rewards and not line.givens.facts:
            claim = substitute(claim, {r_hat: mdp.r})
            parts = [(substitute(fact, {r_hat: mdp.r}), source) for fact, source in parts]
        elif estimating:
            claim, parts = _estimated(claim), [(_estimated(fact), source) for fact, source in parts]
        free = claim.free.union(*(fact.free for fact, _ in parts))
        ranges = {
            v: within for o in (line, *(o for _, o in facts)) for v, within in o.ranges.items()
        }
        if estimating:
            ranges[pi_hat_star] = (_estimated(*RANGES[pi_hat_star]),)
        if delta in free - stated and not habits.delta_is_chance and not line.givens.facts:
            ranges[delta] = (delta > 0,)
        if mdp.r in free - stated and habits.signed_rewards:
            ranges[mdp.r] = (mdp.r >= -R_max, mdp.r <= R_max, R_max > 0)
        if habits.unit_rewards and not free.isdisjoint({mdp.r, R_max}) and R_max not in stated:
            parts.append((eq(R_max, 1), None))
        replaced = [*line.givens.replaced, *ranges]
        own = [fact for v in sorted(free & {*ranges}, key=str) for fact in ranges[v]]
        whole = state(claim, [*own, *(fact for fact, _ in parts)], replaced)
        sources = dict(reversed(parts))
        kept = tuple(fact for fact in whole.given if fact not in own)
        statement = Statement(claim, kept, (*whole.ranges, *own))
        return Question(
            statement,
            tuple(sources.get(fact) for fact in kept),
            tuple(written_out),
        )


def _estimated(term: Term) -> Term:
    """Where rewards are estimated too, values with a hat are those of r̂."""
    if P_hat not in term.free or not term.args:
        return term
    parts = tuple(map(_estimated, term.args))
    hatted = term.op in VALUES and parts[:2] == (P_hat, mdp.r)
    return term.with_args((P_hat, r_hat, *parts[2:]) if hatted else parts)


def _relevant_givens(line: Line, claim: Term, facts: list[tuple[Term, Line]]) -> list[Term]:
    wanted = set(claim.free.union(*(fact.free for fact, _ in facts)))
    chosen: set[Term] = set()
    while more := [
        fact
        for fact in line.givens.facts
        if fact not in chosen and (fact.free <= MODEL or (fact.free - MODEL) & wanted)
    ]:
        chosen.update(more)
        wanted.update(*(fact.free for fact in more))
    return [fact for fact in line.givens.facts if fact in chosen]


def _where_defined(claim: Term) -> list[Term]:
    """The conditions on numbers. Those on matrices follow from the standard ranges."""
    parts = [part for condition in conditions(claim) for part in conjuncts(condition)]
    return [
        part
        for part in parts
        if part.op in ops.RELATIONS and part.free and not part.free <= {mdp.gamma}
    ]


def _usual(habits: Habits, line: Line, free: frozenset[Var], filters: Sequence[Line]) -> list[Term]:
    """What authors often take for granted."""
    found = []
    if R_max in free - line.term.free:
        found.append(eq(R_max, 1))
    estimated = any(
        part.op in (mdp.Q_STAR, mdp.V_STAR, mdp.Q_VALUE, mdp.V_VALUE) and part.args[0] != mdp.P
        for part in line.term.subterms()
    )
    if r_hat in free and (estimated or not habits.estimated_rewards):
        found.append(eq(r_hat, mdp.r))
    for variable in sorted(free, key=str):
        mixes = any(
            part.op is ops.APPLY
            and part.args[0].op is ops.APPLY
            and part.args[0].args[0] == variable
            for part in line.term.subterms()
        )
        if variable.sort == mdp.pi.sort and not mixes:
            found.append(_deterministic(variable))
        if variable.sort.is_sequence and variable.sort.codomain == mdp.pi.sort:
            found.append(forall(k, ops.IMPLIES(k >= 0, _deterministic(variable(k)))))
    return [*found, *(eq(variable(0), 0) for variable in _unstarted(free, filters))]


def _unstarted(free: frozenset[Var], filters: Sequence[Line]) -> Iterator[Var]:
    """The sequences of values that have a recurrence and no first term."""
    for variable in sorted(free, key=str):
        recurrences = [o for o in filters if o.defines == variable and o.meaning is None]
        values = variable.sort.is_sequence and variable.sort.codomain in (mdp.Q.sort, mdp.V.sort)
        if values and len(recurrences) == 1 and counters(recurrences[0].term):
            yield variable


def _deterministic(policy: Term) -> Term:
    weight = policy(mdp.s, mdp.a)
    return forall(mdp.s, forall(mdp.a, eq(weight * weight, weight)))
