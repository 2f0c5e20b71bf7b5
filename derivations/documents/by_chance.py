"""Bounds on an estimated model that are said to hold with probability at least 1 − δ.

How the model was sampled is read from the prose, so a counterexample makes a line only suspect.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..evidence import refute
from ..judge.decision import confirmed, unjudged
from ..syntax import text
from ..terms import REAL, Num, Statement, Term, Var, as_term, mdp, ops, substitute
from ..terms.analysis import EULER
from ..terms.build import conjuncts, eq, log, probability, size
from ..terms.standard import (
    RANGES,
    STANDARD,
    N,
    P_hat,
    R_max,
    delta,
    epsilon,
    for_every,
    n,
    omega,
    pi_hat_star,
    r_hat,
)
from ..theories.laws import INDEPENDENT_ROWS, SAMPLED_MODEL, SAMPLED_OPTIMUM, sampled_from
from ..verdicts.verdict import Verdict
from .cues import RELATION, words
from .deciding import Clock, where_defined
from .doubts import Doubts
from .findings import Outcome
from .lines import MODEL, Line
from .rounds import Rounds

_CONFIDENCE = re.compile(
    r"(?i)(?:probability|w\.p\.?)\W*(?:of )?(?:at least|no less than|\\ge)?"
    r"\W*1 ?- ?\\delta(?![_/^']| ?/)"
)
_PAIR = r"(?:(?:state.{1,3}action )?pairs?|state and action|\$\(s, ?a\)[^$]*\$|\$s, ?a\$)"
_DRAWN = r"(?:[\w.-]+ ){0,2}(?:samples|draws|transitions|next.states|times)"
_AT_EACH = rf"(?:per|(?:each|every|all)(?: of)?(?: the)?) {_PAIR}"
_EVERY = words("all|every|any|each|simultaneous\\w*|uniform\\w*")
_LOOSE = words(r"large|small|enough|sufficiently|constants?|order|roughly|about|approximately")
_OTHER_ESTIMATE = words(
    r"smooth\w*|Laplace|prior|posterior|pseudo-?counts?|optimistic\w*|regulari[sz]\w+"
)
_RANDOM: dict[Var, Term] = {P_hat: SAMPLED_MODEL(omega), pi_hat_star: SAMPLED_OPTIMUM(omega)}
_ESTIMATED = {*_RANDOM, SAMPLED_MODEL, SAMPLED_OPTIMUM}  # a comment may have made them random
_NOUNS = {"s": "(?:state|pair)", "a": "(?:action|state.action|pair)", "pi": "polic"}
_TRIAL_CONSTANT = 2


@dataclass(frozen=True)
class Chance:
    """One reading of a line, before its probability is taken."""

    statement: Statement
    count: Var
    general: tuple[Var, ...]  # the letters for all of which it may be meant to hold at once
    constants: tuple[Var, ...]
    named: tuple[Var, ...]  # those of them that the sentence names after its probability

    def stated(self, at_once: Iterable[Var]) -> Statement:
        event = substitute(self.statement.claim, _RANDOM)
        for letter in at_once:
            event = for_every(letter, event)
        claim = probability(omega, event) >= 1 - delta
        law = sampled_from(mdp.P, self.count), INDEPENDENT_ROWS(SAMPLED_MODEL)
        given, ranges = (
            [fact for fact in facts if fact.free.isdisjoint(_ESTIMATED)]
            for facts in (self.statement.given, self.statement.ranges)
        )
        planned = [mdp.gamma, SAMPLED_OPTIMUM] * (SAMPLED_OPTIMUM in claim.free)
        ranges += [fact for letter in (delta, mdp.P, *planned) for fact in RANGES[letter]]
        return Statement(claim, (*law, *given), tuple(dict.fromkeys(ranges)))


@dataclass(frozen=True)
class Judged:
    outcome: Outcome
    message: str
    verdict: Verdict


def _samples_each_pair(sentences: list[str], count: Var) -> bool:
    letter = rf"\${count.name}\$"
    return any(
        re.search(pattern, sentence)
        for sentence in sentences
        for pattern in (
            rf"{letter} {_DRAWN}[^.;]{{0,60}}?{_AT_EACH}",
            rf"{_AT_EACH}[^.;]{{0,40}}?{letter} {_DRAWN}",
            rf"{letter} (?:is |be |denotes? )?the number of {_DRAWN}[^.;]{{0,30}}?{_AT_EACH}",
        )
    )


def _without_others(statement: Statement) -> Statement:
    """Without the hypotheses on other matters, which only hinder the searches."""
    own, defined = statement.claim.free | MODEL | {delta, N, n}, where_defined(statement.claim)
    given = (x for x in statement.given if x.free <= own or not x.free.isdisjoint({N, n}))
    return Statement(
        statement.claim,
        tuple(fact for fact in given if fact not in defined),
        tuple(fact for fact in statement.ranges if fact.free <= own),
    )


def _is_named(letter: Var, line: Line) -> bool:
    confidence = _CONFIDENCE.search(line.setting.before)
    if confidence is None or letter.name not in _NOUNS:
        return False
    rest = replace(line.setting, before=line.setting.before[confidence.end() :])
    return rest.quantifies(letter.name, _NOUNS[letter.name])


def _readings(rounds: Rounds, doubts: Doubts, line: Line) -> list[Chance]:
    """None unless it bounds an error of P̂, and the text says how many draws each pair has."""
    if not line.readings or line.relation is None or line.chain != line.number:
        return []
    hypotheses, found = rounds.context.hypotheses(line), []
    whole = f"{line.setting.whole} {line.relation.remark}"
    for reading in line.readings:
        term = reading.term
        if term.op not in ops.ORDERS or term.free.isdisjoint(_ESTIMATED):
            return []
        statement = rounds.questions.question(line, reading, hypotheses).statement
        statement = _without_others(statement)
        free = statement.claim.free
        fixed = {fact.args[0] for fact in statement.given if fact.op is ops.EQ}
        others = sorted(free - {*STANDARD.values(), *fixed, *_ESTIMATED, omega}, key=str)
        if others and r_hat not in term.free:  # the note on a constant is for true rewards
            statement = replace(statement, claim=substitute(statement.claim, {r_hat: mdp.r}))
        said = [sentence.text for sentence in doubts.mentions.said(line)]
        # What is said of an open constant is only a note, and names the model that it is about.
        laws = {part for fact in line.givens.facts for part in conjuncts(fact)}
        counts = [
            x
            for x in (N, n)
            if x in statement.free
            and (others or sampled_from(mdp.P, x) in laws or _samples_each_pair(said, x))
        ]
        varying = any(letter.sort.is_sequence for letter in free) or free.isdisjoint(_ESTIMATED)
        if len(counts) != 1 or varying or any(letter.sort != REAL for letter in others):
            return []
        general = [v for v in free if v.sort.is_index or v in (mdp.pi, mdp.Q, mdp.V)]
        general = sorted(general, key=str) if _EVERY.search(whole) else []
        named = tuple(letter for letter in general if _is_named(letter, line))
        found.append(Chance(statement, counts[0], tuple(general), tuple(others), named))
    return found


def _with_constants(chance: Chance, clock: Clock) -> Judged:
    """No instance tells against a constant that is left open, but one value may be enough."""
    values = dict.fromkeys(chance.constants, as_term(_TRIAL_CONSTANT))
    trial = " = ".join(map(text, [*chance.constants, as_term(_TRIAL_CONSTANT)]))
    statement = chance.stated(chance.named)
    claim = substitute(statement.claim, values)
    usual = [delta <= 1 / EULER(), *_unit_rewards(statement)]
    given = (*usual, *(x for x in statement.given if x.free.isdisjoint(values)))
    alone, shared = log(Num(1) / delta), log(size(mdp.SA) / delta)
    attempts = {claim.xreplace({alone: shared}): f", and with {text(shared)} for {text(alone)}"}
    at_one_pair = any(letter.sort == mdp.A for letter in claim.free)
    if at_one_pair or alone not in claim.subterms():
        attempts = {claim: ""}
    for attempt, change in attempts.items() if r_hat not in claim.free else ():
        verdict = clock.judge(Statement(attempt, given, statement.ranges))
        if verdict.verdict == "proved":
            needed = " and ".join(text(usual[at]) for at in verdict.used if at < len(usual))
            holds = f"it holds for a generative model with {trial}{' if ' * bool(needed)}{needed}"
            return Judged("open", f"a constant is left open; {holds}{change}", verdict)
    late = replace(unjudged(statement), timed_out=clock.is_late())
    return Judged("open", f"a constant is left open, and it is not proved with {trial}", late)


def _unit_rewards(statement: Statement) -> list[Term]:
    """A bound on values that has no R_max is most likely meant for rewards up to 1."""
    return [eq(R_max, 1)] * (R_max in statement.free - statement.claim.free)


def _counterexample(chance: Chance, clock: Clock) -> Verdict:
    statement = chance.stated(chance.named)
    statement = replace(statement, given=(*statement.given, *_unit_rewards(statement)))
    search = confirmed(refute(statement, clock.seed, deadline=clock.deadline), statement)
    return replace(unjudged(statement), counterexample=search.counterexample)


def judge_chance(readings: list[Chance], firm: bool, seed: int, timeout: float) -> Judged:
    """Unless it is `firm`, the text may not mean the line as it stands, and it is only proved."""
    clock, first = Clock(seed, timeout), readings[0]
    if first.constants:
        return _with_constants(first, clock)
    model = f"for a generative model with {first.count.name} samples at each pair"
    if all(r_hat not in each.statement.claim.free for each in readings):
        verdicts = [clock.judge(each.stated(each.general)) for each in readings]
        if all(verdict.verdict == "proved" for verdict in verdicts):
            holds = f"it holds with probability at least 1 − δ {model}"
            return Judged("proved", holds, verdicts[0])
        false = [_counterexample(each, clock) for each in readings if firm]
        if false and all(verdict.counterexample for verdict in false):
            return Judged("suspect", f"its probability is taken {model}", false[0])
    late = replace(unjudged(first.stated(first.general)), timed_out=clock.is_late())
    return Judged("open", f"it is neither proved nor refuted {model}", late)


def _task(rounds: Rounds, doubts: Doubts, line: Line) -> partial[Any] | None:
    readings, setting = _readings(rounds, doubts, line), line.setting
    if not readings or line.relation is None:
        return None
    if readings[0].constants:
        return partial(judge_chance, readings, False) if delta in line.term.free else None
    sentence = setting.whole.replace(RELATION, f"{RELATION} {line.relation.remark}")
    hypotheses = (x for x in rounds.context.hypotheses(line) if not x.setting.by_chance)
    other_estimate = any(_OTHER_ESTIMATE.search(x.text) for x in doubts.mentions.said(line))
    if other_estimate or any(P_hat in x.term.free for x in hypotheses):
        return None
    unread = line.restricted or setting.restricted or line.givens.broken
    loose = doubts.excuses(line) or _LOOSE.search(sentence) or epsilon in line.term.free
    firm = not (unread or loose)
    return partial(judge_chance, readings, firm) if _CONFIDENCE.search(sentence) else None


def judged_by_chance(rounds: Rounds, lines: Iterable[Line]) -> dict[Line, Judged]:
    lines = [x for x in lines if x.readings and not x.term.free.isdisjoint(_ESTIMATED)]
    doubts = Doubts(rounds.document) if lines else None
    tasks = {x: task for x in lines if doubts and (task := _task(rounds, doubts, x))}
    return {line: x for line, x in rounds.workers.run(tasks) if isinstance(x, Judged)}
