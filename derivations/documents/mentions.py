"""Which symbols the prose speaks of, and so may have supposed something of.

A sentence is harmless only if every word in it is known to be. What it says is not understood.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..syntax import Name
from ..syntax.informal import spelled
from ..syntax.table import LETTERS
from ..terms import Var, mdp
from ..terms.standard import P_hat
from .cues import RELATION, words
from .lines import MODEL, Line, Spot
from .reading import Document

_FARTHEST = 300  # sentences that are looked back on
_NEUTRAL = words(
    r"an?|the|and|or|for|of|to|in|on|by|with|from|over|at|as|we|us|it|this|that|these|both|two|is"
    r"|are|be|let|fix|take|consider|given|have|has|get|obtain|see|find|gives?|yields?|then|so|now"
    r"|hence|thus|therefore|also|first|next|finally|similarly|again|any|all|every|each|arbitrary"
    r"|show|prove|recall|note|holds?|follows|following|use|using|apply|applying|write|definition"
    r"|lemma|theorem|proposition|corollary|claim|proof|solution(?!.)|triangle|inequality|bellman"
    r"|equations?|operators?|contraction|linearity|monotonicity|norm|sides?|terms?|add|subtract"
    r"|adding|subtracting|expanding|rearranging|cancel|value|action-value|state-action|vectors?"
    r"|functions?|tables?|polic(?:y|ies)|states?|actions?|pairs?|stationary|memoryless|stochastic"
    r"|real|numbers?|integer|discount|factor|rewards?|transitions?|finite|mdp|[a-z]"
    r"|suppose|assume|if|whenever|satisf(?:y|ies|ying)|such|since|because|where|which|must|can|our"
)
# Neutral words that still single something out, as in "the value of π" and "V is the solution".
_SINGLES_OUT = re.compile(
    r"\b(?:is|are|be|as|for) the\b|\w of \$|(?<!show)(?<!prove) that (?:is|has)"
)
_CLAUSE_END = re.compile(
    rf"[,;:](?! ?(?:and )?\$[^$]*\$(?:[,.]| and| be|$))(?=[^$]*(?:\$[^$]*\$[^$]*)*$)|{RELATION}"
    r"|(?<=\$) (?=(?:this|we|it|there) )"
    r"| and (?=let|\$[^$]*\$ (?:be |is )?(?:an? |the |greedy))"
)
_SYMBOL = r"\$(?:\\(?:hat|bar|tilde) )?\\?[A-Za-z]+'*(?:_\w|_\{[^$]*\})?\$"
_DESCRIBES = re.compile(
    rf"(?P<subject>{_SYMBOL}(?:(?:,| and) {_SYMBOL})*) (?:to )?(?:be|is|are)"
    r"(?: (?!and )[^ ,;:§]+){1,4}"
    rf"|\b(?:an?|any|every|all|the) (?:[^ ,;:§]+ ){{1,2}}"
    rf"(?:polic|vector|function)\w* (?P<noun>{_SYMBOL})"
)
_GREED = words(r"greed\w+|respect|w\.?r\.?t")
_EVERY = words("all|every|any|each|arbitrary")
_RELATIVE = re.compile(r"[,(] ?(?:one|which|whose|that|such|namely|say|i\.e|but|as long)\b")
_NARROWS = words(r"suppos\w+|assum\w+|let|now|if|when|take|taking|choos\w+|pick|case|special\w*")
_INTRODUCES = words(r"let|denot\w+|write|fix|call|throughout|from now on|henceforth|stands? for")
_VECTOR = words(
    r"vectors?|functions?|tables?|estimates?|iterates?|guess|approximations?|initiali\w+|start\w*"
    r"|(?:fixed|stationary) points?|solutions?(?! ?[.:])|converge\w*|limit"
)
_NOUNS = {
    mdp.pi.sort: words(r"polic\w+|greed\w+|agent|controller|strateg\w+|rule|acts?|acting|plays?"),
    mdp.Q.sort: _VECTOR,
    mdp.V.sort: _VECTOR,
    mdp.S: words("states?"),
    mdp.A: words("actions?|controls?|moves?"),
}
_OF_MODEL = {
    mdp.P: words(
        r"transitions?|dynamics|successors?|random\w*|noise\w*|determin\w+|leads?|moves?|world|environment"
    ),
    mdp.r: words(r"rewards?|pays?|paid|payoffs?|costs?|earns?"),
    P_hat: words(r"(?:right|true|same|exact|correct|known) (?:dynamics|transitions)|coincide"),
    mdp.gamma: words(r"discount\w*"),
}


class Said(NamedTuple):
    text: str
    paragraph: int
    spot: Spot

    def is_near(self, line: Line) -> bool:
        """Whether it is in the line's paragraph or block."""
        return self.paragraph == line.setting.paragraph or 0 != self.spot.block == line.spot.block

    def bears_on(self, line: Line) -> bool:
        return self.is_near(line) or not self.spot.block or line.spot.far


def letters_in(text: str) -> set[str]:
    r"""The letters of a formula, as `V` or `epsilon`. The V of `V^\pi` and `V^*` is not one."""
    text = re.sub(r"[VQvq](?=[_^]\{?(?:\*|(?:\\hat )?\\pi))|\\pi(?=\^\*)", " ", text)
    pieces = re.findall(r"\\(?:text|mathbb)\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]", text)
    return {x.lstrip("\\") for x in pieces if len(x) == 1 or x[1:] in LETTERS}


@lru_cache(maxsize=4096)
def _symbols(text: str) -> set[tuple[str, int]]:
    """The letters in its formulas, each with its number of primes."""
    found = set()
    for written in re.findall(r"\$([^$]*)\$", text):
        letters = letters_in(written)
        for letter, primes in re.findall(r"(\\[A-Za-z]+|[A-Za-z])('*)", written):
            found |= (
                {(letter.lstrip("\\"), len(primes))} if letter.lstrip("\\") in letters else set()
            )
    return found


def _names(text: str, variable: Var) -> bool:
    name = Name.of(variable.name)
    return variable not in _OF_MODEL and (name.base, name.primes) in _symbols(text)


@lru_cache(maxsize=4096)
def _is_neutral(text: str) -> bool:
    rest = _NEUTRAL.sub("", re.sub(r"\$[^$]*\$", " ", text))
    return not (re.search(r"[^\W\d_]", rest) or _SINGLES_OUT.search(text))


def _mentions(text: str, variable: Var) -> bool:
    sort = variable.sort.codomain if variable.sort.is_sequence else variable.sort
    noun = _OF_MODEL.get(variable) or _NOUNS.get(sort)
    return _names(text, variable) or bool(noun and noun.search(text))


def _frees(text: str, variable: Var) -> bool:
    """As "for any policy π, …" does, and "for any greedy policy π" does not."""
    return not _RELATIVE.search(text) and any(
        _EVERY.search(clause)
        and _is_neutral(clause)
        and (_names(clause, variable) or ("$" not in clause and _mentions(clause, variable)))
        for clause in _CLAUSE_END.split(text)
    )


class Mentions:
    def __init__(self, document: Document) -> None:
        supposed: dict[int, list[str]] = defaultdict(list)
        for line in document.lines:
            if line.relation and line.inline and line.role not in ("claim", "goal"):
                left = spelled(line.sides[0]) if line.sides else line.relation.left
                supposed[line.setting.sentence].append(left.replace("$", ""))
        # What these suppose is among the hypotheses already.
        self._understood = {
            x.setting.before for x in document.lines if x.readings and not x.relation
        }
        self._sections: dict[int, list[Said]] = defaultdict(list)
        self._all: list[Said] = []
        # The first section that may give a letter a meaning, and its sentence.
        self._introduced: dict[str, tuple[int, str]] = {}
        self._spelled: dict[Said, str] = {}  # the sentence, with the symbols that it declares
        for sentence, spot in document.sentences:
            said = Said(sentence.text, sentence.paragraph, spot)
            self._sections[spot.section].append(said)
            self._all.append(said)
            text = sentence.text
            for left in supposed[sentence.number]:
                text = text.replace(RELATION, f"${left}$", 1)
            self._spelled[said] = text
            if not spot.block and _INTRODUCES.search(text) and not _is_neutral(text):
                for written in re.findall(r"\$((?:\\\w+ )?\\?\w+'*)\$", text):
                    for letter in letters_in(written):
                        self._introduced.setdefault(letter, (spot.section, text))

    def said(self, line: Line) -> list[Said]:
        """The sentences of its section, to the end of its paragraph."""
        found = self._all if line.spot.far else self._sections[line.spot.section]
        end = bisect_right(found, line.setting.paragraph, key=lambda said: said.paragraph)
        return found[max(0, end - _FARTHEST) : end]

    def says_more(self, said: Said) -> bool:
        """Whether it may suppose more than was understood of it."""
        return said.text not in self._understood or not _is_neutral(_GREED.sub("", said.text))

    def singled_out(self, line: Line) -> set[str]:
        """The letters that stand alone in its sentence or the next, where more is said of them."""
        near = (line.setting.previous, line.setting.whole, line.setting.following)
        return {
            x for text in near if not _is_neutral(text) for x in re.findall(r"\$([a-z]'*)\$", text)
        }

    def is_arbitrary(self, variable: Var, line: Line) -> bool:
        """Whether its block or paragraph says "for any π"."""
        return self._is_bound(variable, line) or any(
            _frees(self._spelled[said], variable) for said in self.said(line) if said.is_near(line)
        )

    def description(self, variable: Var, line: Line) -> str:
        """Words that say what kind of thing it is, as "π be ε-soft" and "a soft policy π" do."""
        found = ""
        for said in filter(lambda said: said.bears_on(line), self.said(line)):
            text = self._spelled[said]
            if _names(text, variable):
                found = "" if _frees(text, variable) else found
                for phrase in _DESCRIBES.finditer(text):
                    subject = phrase["subject"] or phrase["noun"]
                    if _names(subject, variable) and not _is_neutral(phrase[0]):
                        found = phrase[0].replace("$", "").strip()
        return "" if self._is_bound(variable, line) else found

    def sentence_on(self, variable: Var, line: Line) -> str:
        """The last one that may suppose something of it."""
        if self._is_bound(variable, line):
            return ""
        local = variable in MODEL or variable.sort.is_index
        first = self._introduced.get(Name.of(variable.name).base, (line.spot.section, ""))
        spoken, free = ("" if local or first[0] >= line.spot.section else first[1]), False
        for said in self.said(line):
            text = self._spelled[said]
            if not (said.is_near(line) if local else said.bears_on(line)):
                continue
            if variable not in MODEL and _frees(text, variable):
                spoken, free = "", said.is_near(line)
            elif _mentions(text, variable) and not _is_neutral(text) and self.says_more(said):
                meant = _names(text, variable) or "$" not in text
                spoken = text if not free or (meant and _NARROWS.search(text)) else spoken
        return spoken

    @staticmethod
    def _is_bound(variable: Var, line: Line) -> bool:
        return Name.of(variable.name).base in line.quantified
