"""A step and the lines around it, as statements for the judge."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..syntax.informal import Understanding
from ..syntax.informal.model_symbols import MEAN_REWARD
from ..terms import Statement, Term, Var, mdp, ops, state, substitute
from ..terms.build import eq
from ..terms.defaults import overridden
from ..terms.standard import (
    NEXT_REWARD,
    RANGES,
    N,
    P_hat,
    R_max,
    delta,
    deterministic,
    epsilon,
    n,
    pi_hat_star,
    r_hat,
    t,
)
from ..terms.wholeness import as_real, may_count, must_be_whole
from ..theories import horizon
from .conventions import Conventions
from .costs import minimising
from .cues import words
from .deciding import where_defined
from .lines import DETERMINED, MODEL, VALUES, Doubt, Line, counters
from .mentions import Mentions
from .reading import Document
from .rescues import usual_values
from .shapes import settled_by
from .weighing import Case

_T_COUNTS = re.compile(r"_(?:t|\{t\b)|\\gamma\^\{?t")
_REAL_T = words(r"real(?: numbers?)? (?:\$t\$|§)")


class Question(NamedTuple):
    """A statement, with the line from which each of its givens comes, if any."""

    statement: Statement
    sources: tuple[int | None, ...]
    written_out: tuple[int, ...]  # the definitions that were put in for their symbols


class Questions:
    def __init__(self, document: Document) -> None:
        self.conventions = document.conventions
        self._lines = document.lines
        self._estimating = {  # the paragraph of each section's first r̂
            line.spot.section: line.setting.paragraph
            for line in reversed(document.lines)
            if r"\hat r" in line.text
        }
        self._counting = {
            line.spot.section
            for line in document.lines
            if _T_COUNTS.search(line.text) or _counts_t(line)
        }
        self._equations = [line for line in document.lines if _names_an_error(line)]

    def question(
        self, line: Line, reading: Understanding, premises: Sequence[Line], *, alone: bool = False
    ) -> Question:
        """The claim is only for where it has a value. `alone`, its premises only lift defaults."""
        facts = [(other.fact, other) for other in premises if other.fact is not None and not alone]
        asked = self._question(line, reading, facts, [])
        statement = asked.statement
        gone = self._overridden(line, reading, premises)
        statement = replace(statement, ranges=tuple(x for x in statement.ranges if x not in gone))
        counts = line.spot.section in self._counting and may_count(t, [statement.claim])
        for letter in {*line.described, *[t] * (not counts)}:
            statement = _with_real(letter, statement, line)
        return asked._replace(
            statement=minimising(statement) if self.conventions.costs else statement
        )

    def _overridden(
        self, line: Line, reading: Understanding, premises: Sequence[Line]
    ) -> set[Term]:
        """The defaults on which a proof may not rest. A counterexample still keeps to them.

        A course states γ ∈ [0, 1] once and then goes on to discount, so only a range of γ that is
        stated nearby counts.
        """
        supposed = [other for other in premises if other.assumed and other.fact is not None]
        gone = set(overridden(reading.implied))
        for other in supposed:
            assert other.fact is not None
            block, paragraph = line.spot.block, line.setting.paragraph
            near = other.setting.paragraph == paragraph or 0 != other.spot.block == block
            gone |= {x for x in overridden([other.fact]) if near or mdp.gamma not in x.free}
            gone.update(horizon.EPISODIC.overridden([other.fact]))
        for other in self._equations:
            if other.spot.section == line.spot.section and other.number <= line.number:
                gone.update(RANGES[delta if other.text.startswith(r"\delta") else epsilon])
        for letter, said in line.described.items():
            signed = not re.search("positive|non-?negative|small", said)
            gone.update(RANGES[letter] if signed or letter in (n, N) else ())
            gone.update([Var(letter.name) >= 0] * signed)
        if self.conventions.real_rewards and mdp.r not in line.givens.declared:
            gone.update([mdp.r >= 0, RANGES[horizon.r][0]])
        return gone - (
            {mdp.r <= R_max, RANGES[horizon.r][1]} if self.conventions.unit_rewards else set()
        )

    def condition(self, line: Line, premises: Sequence[Line]) -> Statement:
        """The line, where it is defined."""
        return self.question(line, line.readings[0], premises).statement

    def case(
        self, line: Line, filters: Sequence[Line], doubt: Doubt | None, mentions: Mentions
    ) -> Case:
        """All that is needed to say whether a step that is not always true is a mistake."""
        statements = [self._challenge(line, reading, filters) for reading in line.readings]
        free, settled = statements[0].free, settled_by(line, filters)
        said = {v: mentions.sentence_on(v, line) for v in free - settled - (DETERMINED - MODEL)}
        spoken = {v: text for v, text in said.items() if text or (doubt and v not in MODEL)}
        starts = [v(0) for v in _unstarted(free, filters) if mentions.sentence_on(v, line)]
        bounded = settled.union(*(other.term.free for other in filters if other.assumed))
        usual, opens = usual_values(line.term, bounded), line.chain == line.number
        near = (
            said.text
            for said in reversed(mentions.said(line))
            if said.is_near(line) and mentions.says_more(said)
        )
        greed = next((text for text in near if "greed" in text.lower()), "")
        unknowns = frozenset().union(*(x.readings[0].unknowns for x in (line, *filters)))
        unknown = not unknowns.isdisjoint(statements[0].claim.free)
        costs = self.conventions.costs
        return Case(
            statements, spoken, starts, usual, doubt, costs, line.alone, opens, greed, unknown
        )

    def _challenge(self, line: Line, reading: Understanding, filters: Sequence[Line]) -> Statement:
        """What must be false before the step is called so: the mildest claim, on the most usual
        instances. It is still in terms of rewards."""
        claim = reading.term
        if claim.op in (ops.LT, ops.GT):
            claim = (ops.LE if claim.op is ops.LT else ops.GE)(*claim.args)
        facts = [(other.strongest, other) for other in filters if other.strongest is not None]
        mild = Understanding(claim, reading.implied)
        free = self._question(line, mild, facts, []).statement.free
        usual = _usual(self.conventions, line, free, filters)
        statement = self._question(line, mild, facts, usual).statement
        real = _REAL_T.search(line.setting.whole) and line.spot.section not in self._counting
        return _with_real(t, statement, line) if real else statement

    def _estimates(self, line: Line) -> bool:
        first = self._estimating.get(line.spot.section)
        return first is not None and line.setting.paragraph >= first

    def _question(
        self, line: Line, reading: Understanding, facts: list[tuple[Term, Line]], extra: list[Term]
    ) -> Question:
        conventions, claim = self.conventions, reading.term
        # A number that is on both sides is better left as a letter.
        sides = claim.args if claim.op in ops.RELATIONS else ()
        both = {
            v for v in claim.free if v.sort.is_scalar and sides and all(v in x.free for x in sides)
        }
        meant = [
            other for _, other in facts if other.meaning is not None and other.defines not in both
        ]
        given = [(fact, other.number) for fact, other in facts if other not in meant]
        unsourced = [*_relevant_givens(line, claim, facts), *reading.implied, *extra]
        parts: list[tuple[Term, int | None]] = [*((fact, None) for fact in unsourced), *given]
        written_out = []
        for other in reversed(meant):
            if other.meaning is not None and other.defines is not None:
                written_out += [other.number] * (other.defines in claim.free)
                values = {other.defines: other.meaning}
                claim = _unpaired(substitute(claim, values))
                parts = [(_unpaired(substitute(fact, values)), source) for fact, source in parts]
        stated = {v for fact in line.givens.facts for v in fact.free} | {*line.givens.replaced}
        estimating = self._estimates(line) or r_hat in claim.free
        estimating &= conventions.estimated_rewards and not line.givens.facts
        if not conventions.estimated_rewards and not line.givens.facts:
            claim = substitute(claim, {r_hat: mdp.r})
            parts = [(substitute(fact, {r_hat: mdp.r}), source) for fact, source in parts]
        elif estimating:
            claim = _estimated(claim)
            parts = [
                (_estimated(fact) if at is None or self._estimates(self._lines[at]) else fact, at)
                for fact, at in parts
            ]
        parts += [(fact, None) for fact in where_defined(claim)]
        free = claim.free.union(*(fact.free for fact, _ in parts))
        ranges: dict[Var, tuple[Term, ...]] = {}
        for variable, within in (
            x for o in (line, *(o for _, o in facts)) for x in o.ranges.items()
        ):
            ranges[variable] = tuple(dict.fromkeys((*ranges.get(variable, ()), *within)))
        if NEXT_REWARD in free and conventions.signed_rewards:
            ranges[NEXT_REWARD] = (-R_max <= NEXT_REWARD, R_max >= NEXT_REWARD, MEAN_REWARD)
        if estimating:
            ranges[pi_hat_star] = (_estimated(*RANGES[pi_hat_star]),)
        if delta in free - stated and not conventions.delta_is_chance and not line.givens.facts:
            ranges[delta] = (delta > 0,)
        if mdp.r in free - stated and conventions.signed_rewards:
            ranges[mdp.r] = (mdp.r >= -R_max, mdp.r <= R_max, R_max > 0)
        if horizon.r in free - stated and conventions.signed_rewards:
            least = horizon.at_every_stage(horizon.r(horizon.h) >= -R_max)
            ranges[horizon.r] = (least, RANGES[horizon.r][1], R_max > 0)
        if conventions.unit_rewards and free & {mdp.r, horizon.r, R_max} and R_max not in stated:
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


def _unpaired(term: Term) -> Term:
    """Without the first or second of a pair that is written out."""
    term = term.with_args(tuple(map(_unpaired, term.args))) if term.args else term
    if term.op in (ops.FIRST, ops.SECOND) and term.args[0].op is ops.PAIR:
        return term.args[0].args[term.op is ops.SECOND]
    return term


def _counts_t(line: Line) -> bool:
    return bool(line.readings) and t in line.term.free and must_be_whole(t, [line.term])


def _names_an_error(line: Line) -> bool:
    """Whether it sets δ or ε to something of any sign, such as a TD error, read or not."""
    unread = not line.readings or any(not v.sort.is_scalar for v in line.term.free)
    return unread and re.match(r"\\(?:delta|epsilon) :?= ", line.text) is not None


def _with_real(letter: Var, statement: Statement, line: Line) -> Statement:
    parts = [statement.claim, *statement.hypotheses]
    if letter in line.givens.declared or must_be_whole(letter, parts):
        return statement
    claim, *rest = (as_real(part, [letter]) for part in parts)
    count = len(statement.ranges)
    return Statement(claim, tuple(rest[count:]), tuple(rest[:count]))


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


def _usual(
    conventions: Conventions, line: Line, free: frozenset[Var], filters: Sequence[Line]
) -> list[Term]:
    """What authors often take for granted."""
    found = []
    if R_max in free - line.term.free:
        found.append(eq(R_max, 1))
    estimated = any(
        part.op in (mdp.Q_STAR, mdp.V_STAR, mdp.Q_VALUE, mdp.V_VALUE) and part.args[0] != mdp.P
        for part in line.term.subterms()
    )
    if r_hat in free and (estimated or not conventions.estimated_rewards):
        found.append(eq(r_hat, mdp.r))
    for variable in sorted(free, key=str):
        mixes = any(
            part.op is ops.APPLY
            and part.args[0].op is ops.APPLY
            and part.args[0].args[0] == variable
            for part in line.term.subterms()
        )
        if variable.sort.is_sequence or not mixes:
            found += deterministic(variable)
    return [*found, *(eq(variable(0), 0) for variable in _unstarted(free, filters))]


def _unstarted(free: frozenset[Var], filters: Sequence[Line]) -> Iterator[Var]:
    """The sequences of values that have a recurrence and no first term."""
    for variable in sorted(free, key=str):
        recurrences = [o for o in filters if o.defines == variable and o.meaning is None]
        values = variable.sort.is_sequence and variable.sort.codomain in (mdp.Q.sort, mdp.V.sort)
        if values and len(recurrences) == 1 and counters(recurrences[0].term):
            yield variable
