"""Reading a theorem and its proof from LaTeX.

It only proposes a statement and some lines, so nothing here is trusted. What is printed is the
statement that the kernel has proved.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..documents import Relation
from ..library import Result, Topic
from ..runtime.errors import UsageError
from ..syntax import ReadError, Scope, latex
from ..syntax.names import STANDARD_NOTATION
from ..syntax.sets import is_dimension
from ..tactics import Step
from ..tactics.naming import named_by
from ..tactics.script import Calc, Pick, ScriptLine
from ..terms import (
    BOOL,
    SortError,
    Statement,
    Term,
    Var,
    analysis,
    as_term,
    ops,
)
from ..terms.build import all_of, conjuncts
from ..terms.standard import delta, gamma
from .overruled_defaults import overruled_defaults
from .passages_of import InSentence, Stretch, as_written, stretches
from .written_results import WrittenResult

_SYMMETRY = re.compile(r"(?i)symmetr|exchang|swap|interchang|\broles\b")
_UNFINISHED = re.compile(
    r"§|\b(?:Lemma|Theorem|Proposition|Corollary|Equation|[Bb]y) *(?:[,.(]|$)|@"
)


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
