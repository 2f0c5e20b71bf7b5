"""A theorem and its proof, written in LaTeX, as a result like any other.

Reading only proposes a statement and some lines. The prover finds each line, and the kernel joins
them, so nothing here is trusted. What is printed is the statement that the kernel has proved.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path

from .. import kernel, library
from ..documents import Relation
from ..evidence import refute
from ..kernel import KernelError, Theorem, TooLarge
from ..library import Result, Topic
from ..runtime.errors import UsageError
from ..syntax import ReadError, Scope, latex
from ..syntax.names import STANDARD_NOTATION
from ..syntax.sets import is_dimension
from ..tactics import Budget, Instance, Lemma, OutOfBudget, ProofError, Step
from ..tactics.automatic import MODERATE, QUICK, THOROUGH, Prover
from ..tactics.checking import LINE_EFFORT, LINE_STEPS
from ..tactics.facts import Fact, ancestors, known
from ..tactics.matching import Bindings
from ..tactics.naming import named_by
from ..tactics.prover import AT_SIGHT, Toolbox, prove
from ..tactics.script import Calc, Pick, ScriptLine, lines_of
from ..terms import (
    BOOL,
    SortError,
    Statement,
    Term,
    Var,
    analysis,
    as_term,
    conditions,
    ops,
    substitute,
)
from ..terms.build import all_of, conjuncts
from ..terms.standard import delta, gamma
from .overruled_defaults import overruled_defaults
from .passages_of import InSentence, Stretch, as_written, stretches

_SYMMETRY = re.compile(r"(?i)symmetr|exchang|swap|interchang|\broles\b")
_UNFINISHED = re.compile(
    r"§|\b(?:Lemma|Theorem|Proposition|Corollary|Equation|[Bb]y) *(?:[,.(]|$)|@"
)
_FAILURES = (OutOfBudget, TooLarge, KernelError)


class _Exactly(Statement):
    """A proof of it may assume its hypotheses, and not that they are defined."""

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(x for part in self.hypotheses for x in conjuncts(part)))


@dataclass(eq=False, kw_only=True, repr=False)
class WrittenResult(Result):
    place: str
    stated: Statement
    fault: str = ""  # why it could not be read
    places: dict[ScriptLine, str] = field(default_factory=dict)
    closing: ScriptLine | None = None  # the claim, with what is cited after the last line
    symmetric: bool = False  # the proof appeals to symmetry
    unused: list[str] = field(default_factory=list)  # known once it is proved

    @cached_property
    def statement(self) -> Statement:
        return self.stated

    @property
    def meaning(self) -> str:
        return ""

    @cached_property
    def cites(self) -> list[Result]:
        named = (x for line in self.places for x in line.reasons if isinstance(x, Result))
        return list(dict.fromkeys(named))

    @property
    def lines(self) -> list[Statement]:
        given, ranges = self.stated.given, self.stated.ranges
        return [Statement(x.claim, given + under, ranges) for x, under in lines_of(self.steps)]

    @cached_property
    def _needed(self) -> list[Term]:
        """An author may rely on the sign of the rewards without naming R_max."""
        return [part for whole in self.stated.hypotheses for part in conjuncts(whole)]

    @cached_property
    def proof(self) -> Theorem:
        if self.fault:
            raise ProofError(self.claim, self.fault)
        for cited in self.cites:
            _ = cited.theorem
        with kernel.own_workspace():
            theorem = _Joiner(self, self._needed).theorem()
        if theorem.conclusion != self._goal or not theorem.hypotheses <= {*self._needed}:
            raise ProofError(self.claim, f"{self.place}: the proof is of another statement")
        return theorem


class _Joiner:
    """Each line is proved from the hypotheses and the lines before it, and then freed of those."""

    def __init__(self, result: WrittenResult, hypotheses: Sequence[Term]) -> None:
        self.result, self.hypotheses = result, tuple(hypotheses)
        self.shown: dict[Term, Theorem] = {}
        self.names: dict[Var, Term] = {}
        self.routine = [x for x in result.topic.lemmas if x.routine and x.serial < result.serial]

    def theorem(self) -> Theorem:
        result = self.result
        for step in result.steps:
            if isinstance(step, Pick):
                self.names[step.variable] = substitute(step.conclusion.args[1], self.names)
            elif isinstance(step, Calc) and step.lines != (result.closing,):
                for line in step.lines:
                    self.line(line)
                whole = substitute(step.conclusion, self.names)
                if step.lines[1:] and (found := self.cited(whole, self.routine, ())):
                    self.keep(found)
        if result.symmetric:
            self.exchange()
        claim = result.statement.claim
        cited = [
            x for x in (result.closing.reasons if result.closing else ()) if isinstance(x, Lemma)
        ]
        found = self.cited(claim, self.routine, cited)
        if found is None:
            raise ProofError(
                claim,
                f"{result.place}: every step is proved, but together they do not give {claim}: "
                "add the step that is missing",
            )
        self.note_unused(cited, found, result.place)
        parts = [self.freed(found.theorem)]
        parts += [self.defined(part, result.place) for part in conditions(claim)]
        return kernel.arithmetic(result.statement.goal, parts)

    @property
    def assumed(self) -> tuple[Term, ...]:
        return (*self.hypotheses, *self.shown)

    def cited(self, goal: Term, lemmas: Sequence[Lemma], cited: Sequence[Lemma]) -> Fact | None:
        facts = [known(kernel.assume(part)) for part in self.assumed]
        tools = Toolbox(lemmas, [Instance(lemma, Bindings()) for lemma in cited])
        with suppress(*_FAILURES):
            found = prove(goal, facts, tools, AT_SIGHT, Budget(LINE_STEPS))
            found = found or prove(goal, facts, tools, LINE_EFFORT, Budget(LINE_STEPS))
            if found is not None and found.theorem:
                return found
        return None

    def searched(self, goal: Term) -> Fact | None:
        statement = _Exactly(goal, self.assumed)

        def plausible(part: Statement) -> bool:
            return refute(part, 0, "quick", simplify=False).counterexample is None

        prover = Prover(statement, library.lemmas_for(statement), plausible)
        for effort in (QUICK, MODERATE, THOROUGH):
            with suppress(*_FAILURES):
                if (found := prover.attempt(effort, Budget(LINE_STEPS))) and found[0].theorem:
                    return Fact(goal, parents=(found[0],))
        return None

    def defined(self, condition: Term, place: str) -> Theorem:
        found = self.cited(condition, self.routine, ()) or self.searched(condition)
        if found is None:
            raise ProofError(condition, f"{place}: it is defined only if {condition}")
        return self.freed(found.theorem)

    def line(self, line: ScriptLine) -> None:
        goal, place = substitute(line.claim, self.names), self.result.places[line]
        cited = [reason for reason in line.reasons if isinstance(reason, Lemma)]
        whole = Statement(goal, self.result.stated.given, self.result.stated.ranges)
        if example := refute(whole, 0, "quick").counterexample:
            raise ProofError(goal, f"{place}: the step {line.claim} is false at {example}")
        found = self.cited(goal, self.routine, cited)
        if found is None and cited:
            found = self.cited(goal, library.lemmas_for(whole), cited)
        if (found := found or self.searched(goal)) is None:
            reasons = " and ".join(lemma.name for lemma in cited) or "the library"
            raise ProofError(
                goal,
                f"{place}: no proof was found of {line.claim} from the hypotheses, the steps "
                f"before it and {reasons}: take a smaller step, or cite a result with \\ref",
            )
        for condition in conditions(goal):
            self.defined(condition, place)
        self.note_unused(cited, found, place)
        self.keep(found)

    def note_unused(self, cited: Sequence[Lemma], found: Fact, place: str) -> None:
        used = {fact.instance.lemma for fact in ancestors([found]) if fact.instance}
        self.result.unused += [
            f"{place}: the step is proved without {x.name}, which it cites"
            for x in cited
            if x not in used
        ]

    def freed(self, theorem: Theorem) -> Theorem:
        for line in sorted(theorem.hypotheses - {*self.hypotheses}, key=str):
            reasons = [kernel.discharge(line, theorem), self.shown[line]]
            theorem = kernel.arithmetic(theorem.conclusion, reasons)
        return theorem

    def keep(self, found: Fact) -> None:
        """A state or an action of which nothing is supposed is any."""
        theorem = self.freed(found.theorem)
        fixed = self.result.statement.free
        for variable in sorted(theorem.conclusion.free - fixed, key=str):
            if variable.sort.is_index:
                theorem = kernel.generalise(variable, theorem)
        for part in conjuncts(theorem.conclusion):
            self.shown[part] = kernel.arithmetic(part, [theorem])

    def exchange(self) -> None:
        """Each line again with two letters exchanged, where the hypotheses allow that."""
        letters, lines = sorted(self.result.claim.free, key=str), list(self.shown.values())
        for first, second in combinations(letters, 2):
            for theorem in lines if first.sort == second.sort else ():
                other = kernel.instantiate(theorem, {first: second, second: first})
                if other.hypotheses <= {*self.hypotheses}:
                    self.shown.setdefault(other.conclusion, other)


class _Unreadable(Exception):
    pass


def _with_exp(term: Term) -> Term:
    """The library's lemmas say exp(x) for e^x."""
    term = term.with_args(tuple(map(_with_exp, term.args))) if term.args else term
    is_power = term.op is ops.POW and term.args[0].op is analysis.EULER
    return ops.EXP(term.args[1]) if is_power else term


def _one_reading(scope: Scope, text: str, place: str) -> Term:
    try:
        first, *others = [reading for reading in scope.readings(text) if not reading.remote]
    except (ReadError, SortError) as error:
        raise _Unreadable(f"{place}: {error}") from None
    if others:
        both = f"as {first.term} or as {others[0].term}"
        raise _Unreadable(f"{place}: this can be read {both}: add brackets")
    if first.term.sort != BOOL:
        raise _Unreadable(f"{place}: {first.term} is not a statement")
    return _with_exp(first.term)


def _place(link: Relation) -> str:
    return f"{link.place.file}:{link.place.line}"


def _unbounded(theorem: Stretch, given: Sequence[str]) -> Iterator[str]:
    """Who says γ > 0, or "for all γ > 1/2", has given the whole range, and has not said γ < 1."""
    opening = theorem.opening_ranges()
    for text in given:
        with suppress(ReadError, SortError):
            for term in (part for fact in Scope().add(text) for part in conjuncts(fact)):
                if term.op not in (ops.LT, ops.LE, ops.GT, ops.GE):
                    continue
                low, high = term.args if term.op in (ops.LT, ops.LE) else term.args[::-1]
                is_whole = low == as_term(0) or (text in opening and not low.free)
                if high in (gamma, delta) and is_whole:
                    yield rf"{latex(high, STANDARD_NOTATION)} \in \mathbb{{R}}"


def _statement(theorem: Stretch) -> tuple[Scope, Statement]:
    claims, given = theorem.statement()
    if not claims:
        raise _Unreadable(f"{theorem.place}: this {theorem.kind} states no formula")
    if unread := theorem.unread_claim():
        raise _Unreadable(f"{theorem.place}: {unread}")
    try:
        scope = Scope([*dict.fromkeys(_unbounded(theorem, given)), *given])
        scope.settle(*claims)
        readings = [scope.reading(claim) for claim in claims]
        claim = all_of(*(_one_reading(scope, claim, theorem.place) for claim in claims))
        implied = tuple(x for reading in readings for x in reading.implied)
        statement = scope.state(readings[0]._replace(term=claim, implied=implied))
    except (ReadError, SortError) as error:
        raise _Unreadable(f"{theorem.place}: {error}") from None
    if overruled := next(overruled_defaults(theorem, statement), ""):
        raise _Unreadable(f"{theorem.place}: {overruled}")
    return scope, statement


def _citing(proof: Stretch, line: int, column: int) -> Relation | None:
    """The step that a reference is for: that of its row, or else of its sentence, or the next."""
    links = [link for said in proof.said for link in said.formula.relations]
    before = [x for x in links if (x.place.line, x.place.column) < (line, column)]
    after, text = links[len(before) :], dict(proof.lines)
    if before and not re.search(r"\\(?:overset|stackrel)\{[^&=]*$", text[line][: column - 1]):
        last = before[-1].place
        rows = [text[at][: column - 1 if at == line else None] for at in range(last.line, line + 1)]
        between = "\n".join(rows)[last.column :]
        ended = re.search(r"\.(?:\s|\$|\\\]|$)|\\\\|\n\s*\n", between)
        in_its_row = proof.display_at(line, column) and r"\\" not in between
        if in_its_row or not ended:
            return before[-1]
    return after[0] if after else None


class _ProofReader:
    def __init__(self, proof: Stretch, scope: Scope, statement: Statement) -> None:
        self.proof, self.scope, self.taken = proof, scope.copy(), set(statement.free)
        self.places: dict[ScriptLine, str] = {}
        self.reasons: dict[Relation | None, list[Result]] = {}
        # After x ∈ ℝ^n, the i of a lone x_i is any coordinate.
        sets = {v.sort.domain for v in statement.free if v.sort.is_vector}
        if len(dimensions := [*filter(is_dimension, sets)]) == 1:
            used = {variable.name for variable in (*statement.free, *scope.variables)}
            self.scope.declare(*(Var(name, dimensions[0]) for name in "ij" if name not in used))

    def cite(self, citable: dict[str, Result], labels: set[str]) -> None:
        for label, line, column in self.proof.references():
            if label.lower() in citable:
                step = _citing(self.proof, line, column)
                self.reasons.setdefault(step, []).append(citable[label.lower()])
            elif label not in labels:
                file = self.proof.place.rpartition(":")[0]
                raise _Unreadable(f"{file}:{line}: there is no earlier result called {label}")

    def steps(self) -> Iterator[Step]:
        """A sentence that has no relation and no reference is kept for the reader."""
        said = list(self.proof.said)
        for number, sentence in self.proof.sentences:
            while said and said[0].setting.sentence <= number:
                yield from self._formula(said.pop(0))
            if not _UNFINISHED.search(sentence) and sentence[0].isupper():
                yield sentence.rstrip(" .") + "."
        for each in said:
            yield from self._formula(each)

    def _formula(self, said: InSentence) -> Iterator[Step]:
        for chain in said.chains:
            if said.is_supposed and (named := self._introduced(chain)) is not None:
                yield from named
                continue
            lines = []
            for link in chain:
                claim = _one_reading(self.scope, link.text, _place(link))
                lines.append(ScriptLine(claim, tuple(self.reasons.get(link, ()))))
                self.places[lines[-1]] = _place(link)
            signs = {line.claim.op for line in lines}
            one_way = signs <= {ops.EQ, ops.LE, ops.LT} or signs <= {ops.EQ, ops.GE, ops.GT}
            sorts = {line.claim.args[0].sort for line in lines} if one_way else ()
            yield from [Calc(tuple(lines))] if len(sorts) == 1 else (Calc((x,)) for x in lines)

    def _introduced(self, chain: Sequence[Relation]) -> list[Step] | None:
        """A new name, or a declaration. Anything else that a proof supposes has to be proved."""
        scope = self.scope.copy()
        try:
            facts = [fact for fact in scope.add(as_written(chain)) if fact.op is not ops.TRUE]
        except (ReadError, SortError):
            return None
        name = named_by(facts[0]) if len(facts) == 1 else None
        if facts and (name is None or name in self.taken):
            return None
        self.scope = scope
        self.taken.update([name] if name else [])
        return [Pick(name, facts[0], ())] if name else []


def _result(
    topic: Topic, name: str, theorem: Stretch, proof: Stretch | None, labels: set[str]
) -> WrittenResult:
    statement, steps, fault, reader = Statement(ops.FALSE()), list[Step](), "", None
    try:
        scope, statement = _statement(theorem)
        if proof is None:
            raise _Unreadable(f"{theorem.place}: no proof follows this {theorem.kind}")
        reader = _ProofReader(proof, scope, statement)
        reader.cite({lemma.name: lemma for lemma in topic.lemmas}, labels)
        steps = list(reader.steps())
    except _Unreadable as error:
        fault, reader = str(error), None
    closing = tuple(reader.reasons.get(None, ())) if reader else ()
    last = [Calc((ScriptLine(statement.claim, closing),))] if closing or not steps else []
    return WrittenResult(
        name=name,
        title=theorem.title or name.rpartition(":")[2].replace("-", " ").capitalize(),
        topic=topic,
        claim=statement.claim,
        given=statement.given,
        script=lambda: [*steps, *last],
        headline=True,
        place=theorem.place,
        stated=statement,
        fault=fault,
        places=(reader.places if reader else {}) | {x.lines[0]: theorem.place for x in last},
        closing=last[0].lines[0] if last else None,
        symmetric=bool(proof and any(_SYMMETRY.search(text) for _, text in proof.sentences)),
    )


def topic_in(path: Path, earlier: Topic) -> Topic:
    """A theorem that cannot be read is a result that fails, and spoils no other."""
    topic, found = Topic(path.stem.replace("_", " ").capitalize(), after=earlier), stretches(path)
    theorems = [each for each in found if each.kind not in ("", "proof")]
    if not theorems:
        raise UsageError(f"{path} has no results: it needs a theorem or a lemma, with its proof")
    labels = {label for each in found for label, *_ in each.labels()} - {x.label for x in theorems}
    for number, theorem in enumerate(theorems, start=1):
        name = theorem.label.lower() or f"{theorem.kind}-{number}"
        if not re.fullmatch(r"[a-z0-9][a-z0-9:._-]*", name):
            raise UsageError(f"{theorem.place}: write the label in letters, digits and : . _ -")
        following = found[found.index(theorem) + 1]
        proof = following if following.kind == "proof" else None
        topic.own.append(_result(topic, name, theorem, proof, labels))
    return topic
