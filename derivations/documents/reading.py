"""Going through a document once, to say what each relation is and what it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..syntax import Name, Notation, ReadError, Reading, Scope
from ..terms import INTEGER, Num, SortError, Term, Var, mdp, ops
from ..terms.build import conjuncts
from ..terms.standard import RANGES, STANDARD
from . import definitions
from .cues import Sentence, Setting, read_sentences, words
from .habits import Habits, habits_of
from .in_words import hypotheses_in
from .lines import MODEL, Givens, Line, Spot, closed, counters
from .outline import Outline
from .pieces import Directive, Formula, Notice, Piece, Place, Prose, Structure
from .roles import generalise, role_of
from .vocabulary import Read, Vocabulary

SIGNS = ("=", r"\le", r"\ge", "<", ">", r"\ne", ":=", "=:", r"\in")
_GENERIC = {*"VQvqfuwg", "pi", "s", "a"}  # letters that each result uses afresh
_OTHERWISE = words(
    r"instead|conversely|otherwise|on the other hand|now (?:suppose|assume)|case|step"
)
_CONDITION = words(r"if|where|when|for|with|provided|s\.t\.|such that|subject to")
_USUAL_RANGES = {fact for within in RANGES.values() for fact in within}
_USUAL_WRITTEN = re.compile(
    r"r\(s,a\) \\in \[0,(?:1|R_\{\\max\})\]|0 (?:<|\\le) \\gamma|\\gamma \\in \[0,1\)"
)
_COUNTING = re.compile(r"(?:\\\{)?([01]),[\d,]* ?(?:\\[lc]?dots|\.\.\.) ?(?:\\\})?")
_PART = re.compile(r"\(?[a-h]\)|(?:Part|Step|Case) \w+\b")


@dataclass
class Document:
    pieces: Sequence[Piece]
    habits: Habits
    lines: list[Line] = field(default_factory=list)
    sentences: list[tuple[Sentence, Spot]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def read_document(pieces: Sequence[Piece], notation: Notation, given: Sequence[str]) -> Document:
    return _Reader(pieces, notation, given).read()


def _supposes(formula: Formula, setting: Setting) -> bool:
    return not formula.display and setting.cue in ("supposed", "named", "mentioned")


class _Reader:
    def __init__(self, pieces: Sequence[Piece], notation: Notation, given: Sequence[str]) -> None:
        self.document = Document(pieces, habits := habits_of(pieces))
        self.habits, self.lines = habits, self.document.lines
        habits.trusted |= {letter for letter, meant in notation.meanings.items() if meant == "T"}
        self.vocabulary, self.outline = Vocabulary(habits, notation), Outline()
        spelled = {
            at: habits.standard(piece.latex)
            for at, piece in enumerate(pieces)
            if isinstance(piece, Formula) and not piece.relations
        }
        self.settings, self.sentences = read_sentences(pieces, spelled)
        self.vocabulary.scope.add_all(given)
        self.broken = False
        self.start = self.saved()
        self.outer: list[tuple[Scope, bool]] = []  # the givens outside each open result
        self.stated = self.start  # and those with which the last result ended
        self.action = "", -1
        self.part = 0  # the number of the line with which the last lettered part began
        self.mark: Directive | None = None
        self.defined: dict[tuple[Var, Term | None], Line] = {}
        self.introduced: set[str] = set()
        self.live: list[Line] = []  # lines of which no symbol has been redefined
        links = [r for p in pieces if isinstance(p, Formula) for r in p.relations]
        self.next_link = {id(link.previous): link for link in links}
        self.chains: dict[int, int] = {}

    def saved(self) -> tuple[Scope, bool]:
        return self.vocabulary.scope.copy(), self.broken

    def restore(self, state: tuple[Scope, bool]) -> None:
        given = {v for v in state[0].variables if v not in self.vocabulary.worked_out.values()}
        names = {(v.name, v.sort.is_sequence) for v in given}
        kept = {v for key, v in self.vocabulary.worked_out.items() if key not in names}
        self.vocabulary.restore(state[0], kept)
        self.broken = state[1]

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
                if piece.relations and not _supposes(piece, setting):
                    return []
                found.append(later)
        first = pieces[at]
        return [] if isinstance(first, Formula) and _supposes(first, self.settings[at]) else found

    def structure(self, piece: Structure) -> None:
        change = self.outline.structure(piece)
        if piece.kind == "heading":
            self.part, self.action = 0, ("", -1)
        if change in ("result", "proof"):
            self.outer.append(self.saved())
            if change == "proof" and self.outline.proves_last:
                self.restore(self.stated)
        elif change == "end" and self.outer:
            self.stated = self.saved()
            self.restore(self.outer.pop())

    def directive(self, directive: Directive) -> None:
        if directive.name == "given":
            try:
                self.vocabulary.give(self.habits.standard(directive.argument))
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
        scope, worked_out = self.vocabulary.scope, self.vocabulary.worked_out.values()
        declared = frozenset(scope.variables) - {*worked_out} | {*scope.replaced}
        givens = Givens(scope.given, scope.replaced, declared, self.broken)
        number = len(self.lines)
        line = Line(number, place, text, setting, self.outline.spot, givens, chain=number)
        self.lines.append(line)
        return line

    def sentence(self, sentence: Sentence, place: Place) -> None:
        self.document.sentences.append((sentence, self.outline.spot))
        if _OTHERWISE.search(sentence.text):
            for line in self.live[-30:]:
                if line.role == "hypothesis" and not (line.lasting or line.spot.stating):
                    line.dropped = min(line.dropped, len(self.lines))
        if _PART.match(sentence.text):
            for line in self.lines[self.part or len(self.lines) :]:
                if line.role == "hypothesis" and line.spot == self.outline.spot:
                    line.dropped = min(line.dropped, len(self.lines))
            self.part = len(self.lines)
        setting = Setting(sentence.text, paragraph=sentence.paragraph)
        for read in hypotheses_in(sentence.text, self.outline.heading, self.vocabulary):
            if not setting.denied:
                line = self.line(place, sentence.text, setting)
                is_greedy = any(part.op is mdp.GREEDY for part in read.readings[0].term.subterms())
                (self.greedy if is_greedy else self.declaration)(line, read)
                self.live += [line] * (line.fact is not None)

    def formula(self, formula: Formula, setting: Setting) -> None:
        mark = self.mark.name if self.mark and formula.display else ""
        self.mark = None if formula.display else self.mark
        conditions = [r for r in formula.relations if r.aside and _CONDITION.search(r.remark)]
        for relation in [*conditions, *(r for r in formula.relations if r not in conditions)]:
            if not (relation.left and relation.right) or relation.sign not in (*SIGNS, r"\approx"):
                continue
            left, right = self.habits.standard(relation.left), self.habits.standard(relation.right)
            sign = relation.sign
            if sign == "=:":
                left, sign, right = right, ":=", left
            if sign in ("=", r"\in") and (counted := _COUNTING.fullmatch(right)):
                sign, right = r"\ge", counted[1]
            left, right = self.with_action(left, right, setting)
            local = replace(setting, before="where") if relation in conditions else setting
            line = self.line(relation.place, f"{left} {sign} {right}", local)
            line.relation = relation
            later = formula.relations[formula.relations.index(relation) + 1 :][:1]
            if later and later[0].arrow == "iff" and not relation.previous:
                line.setting = replace(local, before="suppose")  # "A ⟺ B" does not assert A
            line.alone = relation.previous is None and id(relation) not in self.next_link
            line.chain = self.chains[id(relation)] = self.chains.get(
                id(relation.previous), line.chain
            )
            if mark == "skip" or self.outline.in_algorithm:
                line.role = "skipped"
                line.message = "it is marked skip" if mark else "it stands in an algorithm box"
                continue
            try:
                self.relation(line, left, sign, right, marked=bool(mark))
            except (ReadError, SortError) as error:
                line.role, line.readings = "unreadable", []
                line.message = error.message if isinstance(error, ReadError) else str(error)
            if mark:
                line.role, line.fact, line.strongest = "marked-false", None, None
            elif line.fact is not None:
                self.live.append(line)

    def with_action(self, left: str, right: str, setting: Setting) -> tuple[str, str]:
        """After "let a = π(s)", the pair (s,a) is (s,π(s)) to the end of the paragraph."""
        policy, paragraph = self.action
        if paragraph != setting.paragraph or re.search(r"_(?:a|\{\(?(?:s,)?a(?!'))", left + right):
            return left, right
        return left.replace("s,a)", f"s,{policy})"), right.replace("s,a)", f"s,{policy})")

    def relation(self, line: Line, left: str, sign: str, right: str, marked: bool) -> None:
        vocabulary, opens = self.vocabulary, line.chain == line.number or sign == ":="
        quantifier = line.relation.quantifier if line.relation else ""
        if sign == r"\approx":
            raise ReadError("an approximation is not checked")
        if left == "a" and sign in ("=", ":=") and re.fullmatch(r"\\pi[^()]*\(s\)", right):
            if line.setting.cue != "named":
                raise ReadError("it is unclear how long this action keeps its name")
            self.action, line.role = (right, line.setting.paragraph), "definition"
            return None
        if opens and sign in ("=", ":=", r"\in") and not marked:
            if read := definitions.argmax(vocabulary, left, right):
                return self.greedy(line, read)
            if sign == r"\in":
                if read := definitions.declaration(vocabulary, left, right):
                    return self.declaration(line, read)
            elif quantity := definitions.quantity_on_left(vocabulary, left):
                explicit = sign == ":=" or line.setting.cue == "named"
                line.introduces = quantity * (explicit or quantity not in self.introduced)
                self.introduced.add(quantity)
            elif (
                defined := definitions.defined_by(vocabulary, left, right)
            ) and self.is_definition(line, defined, sign):
                return self.definition(line, defined)
        read = vocabulary.read(f"{left} {sign.lstrip(':')} {right}")
        self.accept(line, read)
        line.restricted |= bool(self.action[0]) and mdp.a in line.term.free
        line.role = role_of(line, read.new, self.next_link)
        usual = set(conjuncts(line.term)) <= _USUAL_RANGES or _USUAL_WRITTEN.fullmatch(line.text)
        if usual and line.role in ("claim", "goal"):
            line.role = "hypothesis"
        if not (usual or line.introduces):
            generalise(line, self.live[-10:], self.habits.standard(quantifier))
            line.lasting |= line.role == "hypothesis" and self.outline.in_assumption
        return None

    def accept(self, line: Line, read: Read) -> None:
        for variable in read.new:
            for earlier in self.live:
                same = {(v.name, v.sort.is_sequence) for v in earlier.term.free - {variable}}
                if (variable.name, variable.sort.is_sequence) in same:
                    earlier.ends = min(earlier.ends, line.number)
            self.vocabulary.declare(variable)
        guards = tuple(self.guards(line))
        line.readings = [Reading(term, implied + guards) for term, implied in read.readings]
        line.ranges = {
            v: self.vocabulary.ranges[v] for v in line.term.free & {*self.vocabulary.ranges}
        }

    def guards(self, line: Line) -> Iterator[Term]:
        r"""What the variables of `\forall k \ge 1` are said to meet."""
        written = self.habits.standard(line.relation.quantifier) if line.relation else ""
        written = re.sub(r"= ?(\d),[\d,]* ?\\[lc]?dots ?$", r"\\ge \1", written)
        whole = r"\\in ?(?:S ?\\times A|S|A|\\Pi|\\mathbb\{[RN]\}(?:\^\S+)?)(?= ?(?:,|$))"
        for part in re.sub(whole, "", written).split(","):
            if re.search(r"\\(?:[lg]eq?|in|neq?)\b|[<>=]", part):
                try:
                    yield self.vocabulary.scope.read(part)
                except ReadError:
                    line.restricted = True

    def is_definition(self, line: Line, defined: definitions.Defined, sign: str) -> bool:
        variable, cue = defined.variable, line.setting.cue
        given = {v for fact in line.givens.facts for v in fact.free} | line.givens.declared
        if (
            variable in given
            or variable in MODEL
            or (Name.of(variable.name).star and not defined.new)
        ):
            return False
        if defined.new or sign == ":=":
            return True
        earlier, whole = self.defined.get(self.key(defined)), self.defined.get((variable, None))
        earlier = whole if whole and whole.meaning is not None else earlier
        if earlier is None or earlier.ends <= line.number:
            plain = not variable.sort.is_sequence and variable.name.split("_")[0] in _GENERIC
            standard = STANDARD.get(variable.name) == variable and not variable.sort.is_sequence
            circular = variable in defined.read.readings[0].term.args[1].free
            return (
                cue == "named"
                or (cue == "mentioned" and plain and not circular)
                or not (plain or standard)
            )
        elsewhere = earlier.spot.section != line.spot.section or earlier.spot.block not in (
            0,
            line.spot.block,
        )
        return line.alone and (cue == "named" or (elsewhere and not (cue or line.inline)))

    @staticmethod
    def key(defined: definitions.Defined) -> tuple[Var, Term | None]:
        return defined.variable, defined.position if isinstance(defined.position, Num) else None

    def definition(self, line: Line, defined: definitions.Defined) -> None:
        variable = defined.variable
        left, right = defined.read.readings[0].term.args
        if right.op is ops.ADD and left in right.args:
            line.role, line.message = "skipped", "it is an assignment, not an equation"
            return
        earlier = self.defined.get(self.key(defined))
        if earlier is not None:
            for other in self.live:
                kept = other.defines == variable and other is not earlier
                if variable in other.term.free and not kept:
                    other.ends = min(other.ends, line.number)
            self.live = [other for other in self.live if other.ends > line.number]
        self.accept(line, Read(defined.read.readings, (variable,) * defined.new + defined.read.new))
        self.defined[self.key(defined)] = line
        line.role, line.defines = "definition", variable
        line.fact = line.strongest = definitions.definition_fact(defined)
        line.meaning = None if line.restricted else definitions.written_out(defined)
        generic = variable.name in _GENERIC or variable in STANDARD.values()
        line.lasting = variable.sort.is_sequence or not generic
        line.lasting &= not self.outline.in_proof
        line.brief = (
            variable in STANDARD.values() and not line.term.args[1].free and variable.sort.is_scalar
        )

    def declaration(self, line: Line, read: Read) -> None:
        self.accept(line, read)
        line.role, line.lasting = "definition", not line.spot.block
        line.fact = line.strongest = line.term
        line.defines = read.new[0] if len(read.new) == 1 and not line.relation else None
        line.ranges |= {variable: () for variable in read.new if variable not in line.ranges}

    def greedy(self, line: Line, read: Read) -> None:
        self.accept(line, read)
        line.role = "definition"
        policy = next(part for part in line.term.subterms() if part.op is mdp.GREEDY).args[0]
        (variable,) = [v for v in policy.free if v.sort != INTEGER]
        if Name.of(variable.name).star:
            return
        for other in self.live:
            if other.defines == variable:
                other.ends = min(other.ends, line.number)
        line.defines = variable
        reading, running = line.readings[0], counters(policy)
        line.fact = closed(reading, running, from_zero=True)
        # The equation that may come with it follows from it, and would only hinder the search.
        line.strongest = closed(
            reading._replace(term=conjuncts(line.term)[0]), running, from_zero=True
        )
        line.lasting = variable not in (mdp.pi, STANDARD["pi_prime"]) and not self.outline.in_proof
