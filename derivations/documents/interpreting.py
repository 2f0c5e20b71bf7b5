"""What a relation does: it defines, declares, supposes or claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..syntax import Name, ReadError
from ..terms import INTEGER, Num, Term, Var, mdp, ops
from ..terms.analysis import EULER
from ..terms.build import conjuncts
from ..terms.standard import RANGES, STANDARD
from . import definitions
from .cues import Setting, words
from .families import Families
from .lines import MODEL, Line, closed, counters, tolerances, uses
from .outline import Outline
from .roles import generalise, role_of
from .source.pieces import Relation
from .spelling import head_of
from .vocabulary import Read, Vocabulary, entry_sort

_GENERIC = {*"VQvqfuwg", "pi", "s", "a"}  # letters that each result uses afresh
_ONCE = words(r"(?:for|at|in|after) some (?:\$[a-z]\$|iteration|step|round|point|time)")
_RECALLED = 200  # lines
_COINS = words(r"defin\w+|denot\w+")
_TRANSPOSED = re.compile(r"\((.+)\)\^(?:T|\{?\\(?:top|intercal)\}?)")
_USUAL_RANGES = {fact for within in RANGES.values() for fact in within}
_USUAL_WRITTEN = re.compile(
    r"r\(s,a\) \\in \[0,(?:1|R_\{\\max\})\]|0 (?:<|\\le) \\gamma|\\gamma \\in \[0,1\)"
)


def _has_arrays(term: Term) -> bool:
    return any(not entry_sort(variable).is_scalar for variable in term.free)


def _spreads_euler(term: Term) -> bool:
    """Whether the number e is added to a vector, or compared with one."""
    spread = (part for fill in term.subterms() if fill.op is ops.FILL for part in fill.subterms())
    return any(
        part.op in (ops.FILL, ops.MUL) and any(arg.op is EULER for arg in part.args)
        for part in spread
    )


class Interpreter:
    def __init__(
        self, vocabulary: Vocabulary, outline: Outline, next_link: Mapping[int, Relation]
    ) -> None:
        self.vocabulary, self.outline, self.next_link = vocabulary, outline, next_link
        self.families = Families()
        self.action = "", -1  # the policy's action that `a` names, and in which paragraph
        self.defined: dict[tuple[Var, Term | None], Line] = {}
        self.introduced: set[str] = set()
        self.live: list[Line] = []  # lines of which no symbol has been redefined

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
        if (row := _TRANSPOSED.fullmatch(left)) and self.is_family(row[1]):
            left = row[1]
        if opens and sign in ("=", ":=") and not marked and self.is_family(left):
            bodies = self.families.definition(left, right)
            vocabulary.read([*bodies.values()][-1])
            self.families.bodies |= bodies
            line.role = "definition"
            return None
        left, right = self.families.expanded(left), self.families.expanded(right)
        if opens and sign in ("=", ":=", r"\in") and not marked:
            if read := definitions.argmax(vocabulary, left, right):
                return self.greedy(line, read)
            supposed = line.setting.cue not in ("concluded", "goal", "") and line.alone
            attained = definitions.attains(vocabulary, left, right) if sign == "=" else None
            if attained and supposed and counters(attained.readings[0].term):
                return self.greedy(line, attained)
            if sign == r"\in":
                if read := definitions.declaration(vocabulary, left, right):
                    return self.declaration(line, read)
            elif attained:
                pass
            elif quantity := definitions.quantity_on_left(vocabulary, left):
                explicit = sign == ":=" or line.setting.cue == "named"
                stated = line.setting.cue != "supposed" and head_of(right) is None
                first = quantity not in self.introduced and (stated or r"\sum_{t" in right)
                line.introduces = quantity * (explicit or first)
                self.introduced.add(quantity)
            elif (
                defined := definitions.defined_by(vocabulary, left, right)
            ) and self.is_definition(line, defined, sign):
                return self.definition(line, defined)
        read = vocabulary.read(f"{left} {sign.lstrip(':')} {right}")
        if _spreads_euler(read.readings[0].term):
            raise ReadError(r"e may be the vector of ones: write \mathbf{1}, or \exp(1)")
        self.accept(line, read)
        line.restricted |= bool(self.action[0]) and mdp.a in line.term.free
        line.role = role_of(line, read.new, self.next_link)
        # A bound by an ε of which nothing has been said can only say what ε is.
        if line.role == "claim" and line.alone and tolerances(line) - self.known(line):
            line.role = "hypothesis"
        usual = set(conjuncts(line.term)) <= _USUAL_RANGES or _USUAL_WRITTEN.fullmatch(line.text)
        if usual and line.inline and line.alone:
            line.role = "definition"
        elif usual and line.role in ("claim", "goal"):
            line.role = "hypothesis"
        if not (usual or (line.introduces and (sign == ":=" or line.setting.cue == "named"))):
            generalise(line, self.live[-10:], self.vocabulary.habits.standard(quantifier))
            line.lasting |= line.role == "hypothesis" and self.outline.in_assumption
        return None

    def known(self, line: Line) -> set[Var]:
        """The symbols that a given or an earlier line relates to others."""
        facts = [*line.givens.facts, *(other.term for other in self.live[-_RECALLED:])]
        defined = {variable for variable, _ in self.defined}
        return defined.union(*(fact.free for fact in facts if len(fact.free) > 1))

    def is_family(self, left: str) -> bool:
        """Whether this is the first formula for a symbol such as d^π."""
        pattern, letter = self.families.pattern(left), left[0]
        standard = letter in self.vocabulary.habits.quantities and "(\\pi)" not in left
        return bool(pattern) and pattern not in self.families.bodies and not standard

    def in_words(self, line: Line, read: Read) -> None:
        is_greedy = uses(read.readings[0].term, [mdp.GREEDY])
        (self.greedy if is_greedy else self.declaration)(line, read)
        self.live += [line] * (line.fact is not None)

    def accept(self, line: Line, read: Read) -> None:
        for variable in read.new:
            for earlier in self.live:
                same = {(v.name, v.sort.is_sequence) for v in earlier.term.free - {variable}}
                if (variable.name, variable.sort.is_sequence) in same:
                    earlier.ends = min(earlier.ends, line.number)
            self.vocabulary.declare(variable)
        guards = tuple(self.guards(line))
        line.readings = [each._replace(implied=each.implied + guards) for each in read.readings]
        line.ranges = {
            v: self.vocabulary.ranges[v] for v in line.term.free & {*self.vocabulary.ranges}
        }

    def guards(self, line: Line) -> Iterator[Term]:
        r"""What the variables of `\forall k \ge 1` are said to meet."""
        written = self.vocabulary.habits.standard(line.relation.quantifier) if line.relation else ""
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
        value = defined.read.readings[0].term.args[1]
        if counters(value) and (variable in value.args[:1] or _ONCE.search(line.setting.before)):
            return False  # "suppose that π_{k+1} = π_k" is no recurrence
        earlier, whole = self.defined.get(self.key(defined)), self.defined.get((variable, None))
        start = self.defined.get((variable, Num(0)))
        later = isinstance(defined.position, Num) and defined.position != Num(0)
        fixed = whole and (whole.meaning is not None or (later and start and not earlier))
        earlier = whole if fixed else earlier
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
        # A formula in numbers alone gives the values of an example.
        worked = _has_arrays(earlier.term.args[1]) and not _has_arrays(value)
        return line.alone and (cue == "named" or (elsewhere and not (cue or line.inline or worked)))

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
        coined = (
            variable.name in "fguw" and not line.spot.block and _COINS.search(line.setting.before)
        )
        line.lasting = variable.sort.is_sequence or not generic or bool(coined)
        # "c = 2" picks a value for the passage at hand.
        line.lasting &= not self.outline.in_proof and (
            bool(right.free) or not variable.sort.is_scalar
        )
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
