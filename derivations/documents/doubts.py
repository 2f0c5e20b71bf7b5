"""Reasons in the text not to call a step false. The words known here only ever withhold."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

from ..evidence import Evaluation
from ..syntax import Name
from ..terms import mdp, ops
from ..terms.binding import sort_variables
from ..terms.standard import STANDARD, P_hat, r_hat
from .cues import RELATION, words
from .lines import DETERMINED, MOVES, OPTIMAL, Doubt, Line, counters, uses
from .mentions import Mentions, letters_in
from .reading import Document
from .shapes import lone_doubts, settled_by, symbol_doubts

_ASSUMES = words(r"(?<!n't )(?<!not )(?:suppose|assume|assuming)|special case|restrict\w*")
_HARMLESS = words(
    r"finite\w*|known?|stationary|bounded|discount\w*|access|rewards? (?:\w+ ){1,3}deterministic"
    r"|deterministic (?:rewards?|polic\w+)|polic\w+ (?:\w+ ){1,2}deterministic|familiar"
)
_EXAMPLE = words(
    r"grid-?\s?world|corridor|maze|(?:this|following|above|chain|toy|simple|small) (?:\w+ )?MDP"
    r"|(?:in|for) (?:this|the|our) example|(?:one|single|two|three|four|\d+)[ -](?:state|action)s?"
    r" (?:MDP|chain|and|with)|(?:MDP|chain|model) (?:\w+ ){0,2}(?:with|has) (?:\w+ )?"
    r"(?:one|a single|two|three|four|\d+) (?:state|action)s?|undiscounted"
    r"|(?:absorbing|terminal)(?! (?:the |all )?(?:constants?|factors?|terms?|log))"
    r"|(?:transitions?|dynamics|MDP|environment) (?:is|are) deterministic|deterministic (?:MDP"
    r"|transitions|dynamics|environment)|bandits?|average[ -]reward|finite[ -]horizon"
    r"|normali[sz]ed (?:\w+ )?(?:values?|returns?)|(?:values?|returns?) (?:\w+ ){1,2}normali[sz]ed"
)
_STAGED = words(r"finite[ -]horizon|undiscounted")
_EXERCISE = words(
    r"true or false|or disprove|(?:find|spot|locate) the (?:error|mistake|flaw|bug)|what is wrong"
    r"|which of (?:the following|these)"
)
_ONLY = (
    r"(?:same|equal|zero|constant|only|always|never|identical|maximal|uniform\w*|doubly|symmetric"
    r"|independent of|not depend|non-?positive|binary|sparse)"
)
_OF_MODEL = r"(?:rewards?|pays?|transitions?|dynamics|kernel)"
_SPECIAL_MODEL = words(
    rf"(?:{_OF_MODEL}(?: \w+){{0,3}} {_ONLY}|(?!only){_ONLY}(?: \w+)? {_OF_MODEL})"
    r"(?! cancel| (?:in|on) both (?!states|actions))"
)
_DISCOUNT = words(
    r"discount(?: factor| rate)? (?:is|of|be|equals) "
    r"(?:one.half|a half|half|\$?(?:0?\.\d|\d/|\\frac)\S*)"
)
_ABSURD = words(r"contradict\w*|contrary|absurd\w*|impossible|suppose not|if not")
_AT_REST = words(
    r"stall\w*|stop(?:s|ped)|terminat\w+|halt\w*|converged|(?:at|upon|after) convergence|unchanged"
    r"|settle[sd]|repeats|(?:not|nothing|no longer) chang\w+"
)
_REGIME = words(
    r"(?:is|are|for|be|being) (?:\w+ )?(?:small|large|big|long|short|close|near|tiny)|asymptotic\w*"
    r"|in the limit|eventually|regime|(?:without loss|w\.?l\.?o\.?g)\w*"
)


def _may_be_rounded(line: Line) -> bool:
    places = [len(digits) for digits in re.findall(r"\d\.(\d+)", line.text)]
    if not places or line.term.free or sort_variables(line.term):
        return bool(places)
    left, right = (Evaluation({}, {})(side) for side in line.term.args)
    if not (isinstance(left, Fraction) and isinstance(right, Fraction)):
        return True
    return abs(left - right) <= max(abs(left) / 25, Fraction(1, 10 ** min(places)))


def _entries_of_vectors(line: Line, filters: Sequence[Line]) -> Iterator[Doubt]:
    """Beside a vector x, a lone x_i is read as a term of an unrelated sequence."""
    vectors = {v.name for other in (line, *filters) for v in other.term.free if v.sort.is_vector}
    for variable in sorted(line.term.free, key=str):
        if (
            variable.sort.is_sequence
            and variable.sort.codomain.is_scalar
            and variable.name in vectors
        ):
            yield Doubt(f"its subscript may pick an entry of the vector {variable.name}", True)


class Doubts:
    def __init__(self, document: Document) -> None:
        self.document, self.mentions = document, Mentions(document)
        self.unread: dict[str, list[Line]] = defaultdict(list)  # by the letters they may constrain
        for line in document.lines:
            unread = line.role in ("unreadable", "skipped") or (
                line.restricted and line.fact is None
            )
            if unread and line.relation and not line.introduces:
                head = line.sides[0].letter if line.sides else ""
                opens = line.chain == line.number and (head or line.alone or line.inline)
                opens = opens and (head or line.setting.cue != "concluded")
                for letter in ({head} if head else letters_in(line.text)) if opens else ():
                    self.unread[letter].append(line)

    def gravest(self, line: Line, filters: Sequence[Line]) -> Doubt | None:
        recent = self.document.lines[max(0, line.number - 12) : line.number]
        found = chain(
            self._wording(line),
            (Doubt(guess, True) for guess in line.readings[0].guesses),
            symbol_doubts(line, filters, self.mentions),
            _entries_of_vectors(line, filters),
            self._unread(line, filters),
            self._prose(line, filters),
            lone_doubts(line, filters, recent, self.mentions),
        )
        return min(found, key=lambda doubt: (doubt.slight, not doubt.condition), default=None)

    def excuses(self, line: Line) -> bool:
        """Whether the text may not mean it to be true, so that even a slip in it is no mistake."""
        relation, near = (
            line.relation,
            (x.text for x in self.mentions.said(line) if x.is_near(line)),
        )
        assert relation is not None
        marked = line.setting.denied or "?" in relation.remark or not relation.certain
        return marked or _may_be_rounded(line) or any(map(_EXERCISE.search, near))

    def _wording(self, line: Line) -> Iterator[Doubt]:
        relation, setting = line.relation, line.setting
        assert relation is not None
        if setting.denied:
            yield Doubt("the text around it may not mean it to be true as it stands", True)
        if line.alone and words("would").search(setting.before):
            yield Doubt("it may rest on something that is only imagined", True)
        if setting.by_chance:
            yield Doubt("it is said to hold with some probability", True)
        if not relation.certain:
            yield Doubt("the layout leaves it unclear what its two sides are")
        if line.givens.broken:
            yield Doubt("a given before it could not be read")
        conditional = words(r"if|when|where|for (?!all|every|any|each)\w+|some|w\.?p\.?|large|wlog")
        if line.restricted or setting.restricted or conditional.search(relation.remark):
            yield Doubt("its sentence has a condition that could not be read")
        if "?" in relation.remark or "!" in relation.remark:
            yield Doubt("it is marked as something to be shown", True)
        if relation.sign == "=" and _may_be_rounded(line):
            yield Doubt("its decimals may be rounded", bool(line.term.free))
        if line.term.op is not ops.EQ and line.term.free and _REGIME.search(setting.whole):
            yield Doubt("it may be meant only for small or large values")
        if relation.sign in (r"\ne", r"\in"):
            yield Doubt("it may be meant of particular values", True)
        chosen = any(not (v.sort.is_scalar or v.sort.is_index) for v in line.term.free - DETERMINED)
        if not self.document.conventions.english and chosen and not line.givens.facts:
            yield Doubt("the prose is not in English, and may hold a hypothesis", slight=True)
        if self.document.conventions.costs_unclear and uses(line.term, OPTIMAL):
            yield Doubt("the text speaks of costs, so optimal may mean least")
        if mdp.gamma in line.term.free and not (
            self.document.conventions.discounted or line.givens.facts
        ):
            undiscounted = "the document has no discount factor, so its values may be undiscounted"
            yield Doubt(undiscounted, True, slight=line.term.op is not ops.EQ)

    def _unread(self, line: Line, filters: Sequence[Line]) -> Iterator[Doubt]:
        unknown = line.term.free - DETERMINED - settled_by(line, filters) - {P_hat, r_hat}
        about = {Name.of(v.name).base: v for v in sorted(unknown, key=str)}
        modelled = not line.term.free.isdisjoint(MOVES)
        for letter in sorted(about.keys() | ({"P", "r"} if modelled else set())):
            for other in self.unread[letter]:
                variable = about.get(letter)
                near = other.spot.section == line.spot.section or line.spot.far
                if variable is None:
                    near &= bool(re.search(r"cases|matrix|array|_\{?\d", other.text))
                elif variable.sort.is_index:
                    near &= other.text.startswith(letter) and other.spot == line.spot
                elif variable not in STANDARD.values() or variable.sort.is_sequence:
                    near = True
                if near and other.setting.paragraph <= line.setting.paragraph:
                    reason = f"line {other.place.line}, which was not read, may restrict {letter}"
                    slight = variable is not None and not variable.sort.is_sequence
                    yield Doubt(reason, True, slight=slight)

    def _prose(self, line: Line, filters: Sequence[Line]) -> Iterator[Doubt]:
        for variable in sorted(line.term.free - DETERMINED - settled_by(line, filters), key=str):
            vague = variable.sort.is_array and variable not in (P_hat, r_hat)
            if vague and (phrase := self.mentions.description(variable, line)):
                yield Doubt(f'the text says "{phrase}"', slight=True)
        modelled = not line.term.free.isdisjoint(MOVES)
        for said in self.mentions.said(line):
            text, close = said.text, said.is_near(line)
            if close and _ABSURD.search(text) and (line.term.free - DETERMINED or line.alone):
                yield Doubt("it may be part of a proof by contradiction", True)
            if close and _EXERCISE.search(text):
                yield Doubt("it may be there for the reader to find false", True)
            if line.givens.facts:
                continue
            if close and counters(line.term) and line.term.op is ops.EQ and _AT_REST.search(text):
                yield Doubt("it may be about an iteration that has come to rest", slight=True)
            for found in _EXAMPLE.finditer(text) if modelled else ():
                if not (line.stages and _STAGED.fullmatch(found[0])):
                    yield Doubt(f'the text ("{found[0]}") may be about one kind of MDP', True)
            if not said.bears_on(line):
                continue
            special = modelled and _SPECIAL_MODEL.search(text)
            if special := special or (mdp.gamma in line.term.free and _DISCOUNT.search(text)):
                yield Doubt(f'the text says "{special[0].replace("$", "")}"')
            in_words = line.term.free and RELATION not in text and not _HARMLESS.search(text)
            if in_words and _ASSUMES.search(text):
                yield Doubt("the text assumes something in words", slight=not self._of_model(text))

    @staticmethod
    def _of_model(text: str) -> bool:
        return "$" not in text or bool(re.search(rf"{_OF_MODEL}|MDP|discount|gamma", text))
