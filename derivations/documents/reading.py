"""Going through a document once, to say where each relation stands and what is given there."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..runtime.errors import internal_error
from ..syntax import Notation, ReadError, Scope
from ..syntax.informal import ShapeError
from ..syntax.informal.trees import items
from ..terms import SortError, Var, mdp, ops
from ..terms.build import all_of
from .conventions import SIGNS, Conventions, canonical, conventions_of, tree_of
from .cues import Sentence, Setting, read_sentences, words
from .departures import Departures
from .horizons import Horizons
from .in_words import acting_policy, hypotheses_in
from .interpreting import Interpreter
from .lines import MODEL, Givens, Line, Spot
from .outline import Outline
from .source.pieces import Directive, Formula, Notice, Piece, Place, Prose, Relation, Structure
from .source.splitting import relations
from .vocabulary import Vocabulary

_OTHERWISE = words(
    r"instead|conversely|otherwise|on the other hand|now (?:suppose|assume)|induct\w+ step"
    r"|(?<!worst )(?<!best )(?<!this )(?<!that )(?<!which )case"
    r"|(?:drop\w*|without|forget\w*|remov\w+) (?:\w+ ){1,2}(?:assumption|hypothesis)"
)
_CONDITION = words(r"if|where|when|for|with|provided|since|because|s\.t\.|such that|subject to")
_PROVISO = words(r"provided|once|as long as|as soon as|whenever")
_IF = words(r"(?<!only )(?:if|when|whenever|unless|in case|provided|as long as)")
_GOES_ON = words(r"then|hence|thus|therefore|so|consequently|in (?:this|that) case|it follows")
_IN_GENERAL = words("in general|more generally|in the general case")
_NOUNS = {"pi": "polic", "gamma": "discount", "V": "§", "Q": "§"}
_OMITTED = re.compile(r"\\[vcl]?dots")  # rows of a chain
_FOR_ALL = re.compile(r"(?i)\bfor (?:all|every|each|any)(?: [a-z]+){0,2}$")
_PART = re.compile(r"\(?[a-h]\)|(?:Part|Step|Case) \w+\b")


@dataclass
class Document:
    pieces: Sequence[Piece]
    conventions: Conventions
    lines: list[Line] = field(default_factory=list)
    sentences: list[tuple[Sentence, Spot]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def in_order(self) -> list[Line]:
        """The lines that are reported, as they stand in the text."""
        shown = [line for line in self.lines if line.relation or line.role == "unreadable"]
        order = {id(r): at for at, r in enumerate(relations(self.pieces))}
        position = 0
        places = {line: (position := order.get(id(line.relation), position)) for line in shown}
        return sorted(shown, key=places.__getitem__)


def read_document(pieces: Sequence[Piece], notation: Notation, given: Sequence[str]) -> Document:
    return DocumentReader(pieces, conventions_of(pieces, notation), notation, given).read()


def _supposes(formula: Formula, setting: Setting) -> bool:
    return not formula.display and setting.cue in ("supposed", "named", "mentioned")


def _limit_what_it_supposes(line: Line) -> None:
    """A condition ends with its sentence or result, and nothing rests on one of two readings."""
    if not line.assumed:
        return
    setting = line.setting
    last_clause = re.split(r"(?i)\b(?:then|let|where|defin\w+|denot\w+)\b", setting.before)[-1]
    if setting.cue in ("supposed", "mentioned") and _IF.search(last_clause):
        line.conditional, line.lasting = not line.spot.stating, False
    if line.readings[1:] and line.strongest is not None:
        line.restricted, line.meaning = True, None
        line.strongest = all_of(line.strongest, *(reading.term for reading in line.readings[1:]))


def _lets_go(sentence: Sentence, line: Line) -> bool:
    """Whether the sentence makes arbitrary again a symbol of which the line supposed something."""
    if line.lasting and not line.term.free <= MODEL:
        return False
    if line.role == "hypothesis" and _IN_GENERAL.match(sentence.text):
        return not line.lasting or line.term.op is ops.EQ
    setting, free = Setting(sentence.text), (line.term if line.fact is None else line.fact).free
    return any(
        setting.quantifies(name, _NOUNS[name])
        or re.search(rf"\$\\?{name}\$[^.,]{{0,20}} (?:be|is|are) arbitrary", sentence.text)
        for name in _NOUNS.keys() & {variable.name for variable in free}
        if line.role == "hypothesis" or line.defines == Var(name, mdp.pi.sort)
    )


def _reasons_first(relations: Sequence[Relation], conditions: Sequence[Relation]) -> list[Relation]:
    """A condition holds of the whole display, and a reason in the margin serves its own row."""
    rest = [relation for relation in relations if relation not in conditions]
    return [*conditions, *sorted(rest, key=lambda x: (x.place.line, not x.aside))]


def _complaint(error: Exception) -> str:
    if isinstance(error, ReadError):
        return error.message
    return str(error) if isinstance(error, SortError) else internal_error(error)


class DocumentReader:
    def __init__(
        self,
        pieces: Sequence[Piece],
        conventions: Conventions,
        notation: Notation,
        given: Sequence[str],
    ) -> None:
        self.document = Document(pieces, conventions)
        self.lines = self.document.lines
        self.vocabulary, self.outline = Vocabulary(conventions, notation), Outline()
        spelled = {
            at: canonical(piece.latex, notation)
            for at, piece in enumerate(pieces)
            if isinstance(piece, Formula) and not piece.relations
        }
        self.settings, self.sentences = read_sentences(pieces, spelled)
        self.vocabulary.scope.add_all(given)
        self.broken, self.departures = False, Departures()
        self.horizons, self.headings = Horizons(pieces, conventions, notation), 0
        self.start = self.saved()
        self.outer: list[tuple[Scope, bool]] = []  # the givens outside each open result
        self.stated = self.start  # and those with which the last result ended
        self.parts: dict[Spot, int] = {}  # the line with which the last lettered part began
        self.item: int | None = None  # and the last item of a list
        self.mark: Directive | None = None
        links = [r for p in pieces if isinstance(p, Formula) for r in p.relations]
        self.next_link = {id(link.previous): link for link in links}
        self.meaning = Interpreter(self.vocabulary, self.outline, self.next_link)
        self.quantified = self.quantified_in_words()
        self.chains: dict[int, int] = {}

    def quantified_in_words(self) -> dict[int, list[Relation | str]]:
        """What follows "for all" in each sentence: a relation, or some letters."""
        found: dict[int, list[Relation | str]] = defaultdict(list)
        for at, setting in self.settings.items():
            piece = self.document.pieces[at]
            assert isinstance(piece, Formula)
            if not piece.display and (
                _FOR_ALL.search(setting.before) or piece.latex.startswith(r"\forall")
            ):
                found[setting.sentence] += piece.relations[:1] or [
                    piece.latex.removeprefix(r"\forall")
                ]
        return found

    def quantify(self, line: Line) -> None:
        for said in self.quantified.get(line.setting.sentence, ()):
            if said is not line.relation:
                names = items(
                    tree_of(said if isinstance(said, str) else said.left, self.vocabulary.notation)
                )
                line.quantified.update(x.value for x in names if x.is_plain)
                line.guard = line.guard or ("" if isinstance(said, str) else said.text)

    def saved(self) -> tuple[Scope, bool]:
        return self.vocabulary.scope.copy(), self.broken

    def restore(self, state: tuple[Scope, bool]) -> None:
        self.vocabulary.scope, self.broken = state[0].copy(), state[1]

    def read(self) -> Document:
        pieces, done = self.document.pieces, set[int]()
        sentences = [sentence for sentence in self.sentences[::-1] if sentence.text]
        for at, piece in enumerate(pieces):
            if isinstance(piece, Structure):
                self.structure(piece)
            elif isinstance(piece, Prose):
                self.outline.prose(piece.text)
            while sentences and sentences[-1].first <= at:
                self.sentence(sentences.pop(), piece.place)
            if isinstance(piece, Directive):
                self.directive(piece)
            elif isinstance(piece, Notice):
                self.document.notices.append(piece)
            elif isinstance(piece, Formula) and at not in done:
                self.outline.prose("")
                for position in [*self.trailing(at), at]:
                    if position not in done:
                        done.add(position)
                        self.formula(pieces[position], self.settings[position])  # type: ignore[arg-type]
        return self.document

    def trailing(self, at: int) -> list[int]:
        """The conditions that close this formula's sentence, as in "…, where w = Q - Q'"."""
        pieces, found = self.document.pieces, []
        for later in range(at + 1, min(at + 40, len(pieces))):
            piece = pieces[later]
            if isinstance(piece, Formula):
                setting = self.settings[later]
                if setting.sentence != self.settings[at].sentence:
                    break
                provisos = _PROVISO.search(setting.before[-20:]) and setting.cue == "supposed"
                if piece.relations and not (_supposes(piece, setting) or provisos):
                    return []
                found.append(later)
        first = pieces[at]
        return [] if isinstance(first, Formula) and _supposes(first, self.settings[at]) else found

    def structure(self, piece: Structure) -> None:
        change = self.outline.structure(piece)
        if piece.kind == "heading":
            self.meaning.action = None
            self.headings += 1
            self.vocabulary.known.random.clear()
            self.departures.heading(piece.name, piece.level)
        if piece.kind == "item":
            self.end_item()
        if change in ("result", "proof"):
            self.outer.append(self.saved())
            if change == "proof" and self.outline.proves_last:
                self.restore(self.stated)
        elif change == "end" and self.outer:
            self.stated = self.saved()
            self.restore(self.outer.pop())

    def end_item(self) -> None:
        """What one item of a list supposes does not hold in the next."""
        inside = self.lines[self.item :] if self.item is not None else []
        for line in inside:
            own = line.setting.paragraph == inside[0].setting.paragraph and not line.spot.stating
            if own and line.role == "hypothesis" and not self.outline.in_assumption:
                line.dropped = min(line.dropped, len(self.lines))
        self.item = len(self.lines)

    def directive(self, directive: Directive) -> None:
        if directive.name == "given":
            try:
                self.vocabulary.give(directive.argument)
            except ReadError as error:
                line = self.line(directive.place, directive.argument, Setting())
                line.role, line.message = "unreadable", f"in this given, {error.message}"
                self.broken = True
        elif directive.name == "reset":
            self.restore(self.start)
            self.outline.new_section()
        elif directive.name in ("skip", "false"):
            self.mark = directive
        else:
            message = f"derive: {directive.name} is not known: use given, reset, skip or false"
            self.document.notices.append(Notice(message, directive.place))

    def line(self, place: Place, text: str, setting: Setting) -> Line:
        scope = self.vocabulary.scope
        declared = frozenset(scope.variables) | {*scope.replaced}
        givens = Givens(scope.given, scope.replaced, declared, self.broken)
        number = len(self.lines)
        line = Line(number, place, text, setting, self.outline.spot, givens, chain=number)
        line.described = dict(self.departures.described)
        self.vocabulary.departures = self.departures.own(self.vocabulary.usage.operators)
        self.vocabulary.set_stages(
            self.horizons.of_section(self.headings, self.departures.is_finite)
        )
        self.lines.append(line)
        return line

    def sentence(self, sentence: Sentence, place: Place) -> None:
        self.document.sentences.append((sentence, self.outline.spot))
        self.departures.sentence(sentence.text)
        if not _GOES_ON.match(sentence.text):
            for line in self.meaning.live[-30:]:
                if line.conditional and line.setting.sentence < sentence.number:
                    line.dropped = min(line.dropped, len(self.lines))
        for line in self.meaning.live[-30:]:
            if line.assumed and not line.spot.stating and _lets_go(sentence, line):
                line.dropped = min(line.dropped, len(self.lines))
        if _OTHERWISE.search(sentence.text):
            for line in self.meaning.live[-30:]:
                if line.role == "hypothesis" and not (line.lasting or line.spot.stating):
                    line.dropped = min(line.dropped, len(self.lines))
        if _PART.match(sentence.text):
            for line in self.lines[self.parts.get(self.outline.spot, len(self.lines)) :]:
                if line.role == "hypothesis" and line.spot == self.outline.spot:
                    line.dropped = min(line.dropped, len(self.lines))
            self.parts[self.outline.spot] = len(self.lines)
        if action := acting_policy(sentence.text, self.vocabulary):
            self.meaning.action = *action, sentence.paragraph
        setting = Setting(sentence.text, sentence=sentence.number, paragraph=sentence.paragraph)
        for read in hypotheses_in(sentence.text, self.outline.heading, self.vocabulary):
            if not setting.denied:
                self.meaning.in_words(self.line(place, sentence.text, setting), read)

    def formula(self, formula: Formula, setting: Setting) -> None:
        mark = self.mark.name if self.mark and formula.display else ""
        self.mark = None if formula.display else self.mark
        conditions = [r for r in formula.relations if r.aside and _CONDITION.search(r.remark)]
        for relation in _reasons_first(formula.relations, conditions):
            if not (relation.left and relation.right) or relation.sign not in (*SIGNS, r"\approx"):
                continue
            left, sign, right = relation.left, relation.sign, relation.right
            resumes = bool(_OMITTED.fullmatch(left))
            if resumes and self.lines and (last := self.lines[-1].relation):
                left = last.left if last is relation.previous else last.right
            if sign == "=:":
                left, sign, right = right, ":=", left
            local = replace(setting, before="where") if relation in conditions else setting
            if relation in self.quantified.get(setting.sentence, ()):
                local = replace(setting, before="if")
            line = self.line(relation.place, f"{left} {sign} {right}", local)
            line.relation, line.resumes = relation, resumes or bool(_OMITTED.match(right))
            self.quantify(line)
            later = formula.relations[formula.relations.index(relation) + 1 :][:1]
            if later and later[0].arrow == "iff" and not relation.previous:
                line.setting = replace(local, before="suppose")  # "A ⟺ B" does not assert A
            line.alone = relation.previous is None and id(relation) not in self.next_link
            line.chain = self.chains[id(relation)] = self.chains.get(
                id(relation.previous), line.chain
            )
            if (
                mark == "skip"
                or self.outline.in_algorithm
                or sign not in SIGNS
                or _OMITTED.fullmatch(right)
            ):
                line.role = "skipped"
                self.vocabulary.known.random.clear()  # it may have given one a new meaning
                boxed = "it stands in an algorithm box" * self.outline.in_algorithm
                line.message = (
                    "it is marked skip"
                    if mark
                    else boxed
                    or (
                        "it leads to steps that are left out"
                        if sign in SIGNS
                        else "it is an approximation"
                    )
                )
                continue
            try:
                self.meaning.relation(line, left, sign, right, marked=bool(mark))
            except Exception as error:  # even a fault of ours costs only this relation
                line.role, line.readings = "unreadable", []
                line.fact = line.strongest = None
                line.message, line.misshapen = _complaint(error), isinstance(error, ShapeError)
            if mark:
                line.role, line.fact, line.strongest = "marked-false", None, None
            elif line.fact is not None:
                _limit_what_it_supposes(line)
                self.meaning.live.append(line)
