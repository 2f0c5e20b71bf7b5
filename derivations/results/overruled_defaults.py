"""Words of a theorem that give a standard symbol another range or meaning than it was read with.

Words that only narrow a statement are harmless, since more is then proved than was claimed. These
would have less proved, as when "any matrix P" is read as a stochastic one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..documents.cues import words
from ..documents.departures import Departures
from ..documents.lines import DISCOUNTED, uses
from ..terms import Statement, Term
from ..terms.build import all_of
from ..terms.standard import STANDARD
from .passages_of import Stretch


class _Meaning(NamedTuple):
    """A description of the symbol must have a word that `fits`, and none that `clashes`."""

    spelled: str
    letter: str  # whose default range it has; none if the symbol is defined
    fits: str
    clashes: str = "complex"


_COUNT = r"positive|natural|samples?|draws?|size|count|number of"
_STEP = r"non-?negative|positive|natural|iterations?|rounds?|steps?|time|index|number of"
_MODEL = r"transitions?|(?:row-)?stochastic|kernel|model|dynamics|MDP"
_ALTERED = r"soft|regulari[sz]ed|robust|projected|normali[sz]ed|empirical|estimate\w*|approxim\w+"
_MEANINGS = (
    _Meaning(r"\\gamma", "gamma", r"discount\w*"),
    _Meaning(r"\\delta", "delta", r"confidence|risk|probability"),
    _Meaning(r"\\(?:var)?epsilon", "epsilon", r"positive|accuracy|tolerance|precision"),
    *(_Meaning(x, x, _COUNT, "real") for x in "nN"),
    *(_Meaning(x, x, _STEP, "real") for x in "ki"),
    _Meaning("t", "t", _STEP),
    _Meaning("r", "r", "rewards?"),
    _Meaning(r"\\hat ?r", "r_hat", "rewards?"),
    _Meaning("P", "P", _MODEL),
    _Meaning(r"\\hat ?P", "P_hat", _MODEL),
    _Meaning(r"\\pi", "pi", r"polic\w+|greedy|optimal|deterministic|stochastic|stationary"),
    _Meaning("T", "", "Bellman|backup", rf"{_ALTERED}|policy|evaluation|expectation"),
    _Meaning(r"T\^\{?\\pi\}?", "", "Bellman|backup|evaluation", _ALTERED),
    _Meaning(r"[QV]\^\{?(?:\*|\\star|\\ast)\}?", "", "optimal", _ALTERED),
    _Meaning(r"[QV]\^\{?\\pi\}?", "", r"[\w-]*values?|Q-function", _ALTERED),
)
_WORD, _LETTER = r"[A-Za-z][\w'-]*", r"\$[^$]+\$"
_LETTERS = rf"(?P<letters>{_LETTER}(?:(?:,| and|, and) {_LETTER})*)"
_JOINS = r"(?!(?:and|then|we|such|with|for|of|in|the|that|if|let|at|to|on|by|is|are)\b)"
_DESCRIPTIONS = (
    re.compile(
        rf"(?i:\b(?:any|all|every|each|an?|arbitrary|for|(?P<the>the)))"
        rf" (?P<kind>(?:{_JOINS}{_WORD} ){{1,4}}){_LETTERS}"
    ),
    re.compile(
        rf"{_LETTERS} (?:(?:may|can) be|be|is|are|denotes?|has|have)(?P<kind>(?: {_WORD}){{1,8}})"
    ),
)
_SAYS_NOTHING = words(r"an?|the|any|fixed|given|arbitrary|as|above|before|two|and|then|we|have")
_BEYOND = words(
    r"(?<!non )negative|either sign|any sign|signed|unbounded|not necessarily|need not"
    r"|(?:sub|column)-?stochastic|undiscounted|average[ -]rewards?|history-dependent"
    r"|non-?(?:stationary|Markov\w*)|(?:continuous|countabl\w+|infinite(?:ly many)?|compact)"
    r" (?:\w+ )?(?:states?|actions?|MDPs?)"
)
_OTHER_REWARDS = re.compile(
    r"(?i)\b(?:real|real-valued|arbitrary|bounded) rewards?\b|\bcosts?\b"
    r"|\brewards?\b[^$§.]*(?:\b(?:real|arbitrary|bounded)\b|\$ ?[\[(] ?-[^$]*\$)"
)
_OTHER_NORM = re.compile(r"(?i)(?:Euclidean|weighted|any|every|arbitrary|\S*[12p]\}?\$?)[ -]norm")
_BARS = re.compile(r"(?:\\\||\\[lr]?Vert|\|\|)( ?_)?")


def _has_bare_norm(formula: str) -> bool:
    scripts = _BARS.findall(formula)
    return len(scripts) > 2 * sum(map(bool, scripts))


def _default_of(letter: str, statement: Statement) -> list[Term]:
    """That of r mentions R_max, and is not a part of its default."""
    return [x for x in statement.ranges if letter in {v.name for v in x.args[0].free}]


def _misdescribed(sentence: str, statement: Statement) -> Iterator[str]:
    for found in (x for pattern in _DESCRIPTIONS for x in pattern.finditer(sentence)):
        kind = found["kind"].strip()
        letters = re.split(r"\$|,", found["letters"]) if _SAYS_NOTHING.sub("", kind).strip() else ()
        for letter in map(str.strip, letters):
            meaning = next((x for x in _MEANINGS if re.fullmatch(x.spelled, letter)), None)
            if meaning is None:
                continue
            # "The operator T" is the one that the reader knows.
            fits = found.groupdict().get("the") or words(meaning.fits).search(kind)
            if fits and not words(meaning.clashes).search(kind):
                continue
            if not meaning.letter:
                yield f'"{kind}" is not read, and {letter} is a standard symbol: use another letter'
            elif default := _default_of(meaning.letter, statement):
                yield (
                    f'"{kind}" is not read, and by default {all_of(*default)}: '
                    f"say what {letter} is in a formula, with \\in"
                )


def _other_notation(
    kinds: frozenset[str], formulas: Sequence[str], statement: Statement
) -> Iterator[str]:
    whole = all_of(statement.claim, *statement.given)
    if "norm" in kinds and any(map(_has_bare_norm, formulas)):
        yield "the text speaks of another norm, and a bare one is the ∞-norm: give it a subscript"
    if "log" in kinds and any(re.search(r"\\log(?! ?_)", formula) for formula in formulas):
        yield "the text speaks of another base, and a bare logarithm is natural: give it its base"
    if "values" in kinds and STANDARD["gamma"] in statement.free and uses(whole, DISCOUNTED):
        yield "the text speaks of other values, and these are read as the usual discounted ones"
    if "hat" in kinds and STANDARD["P_hat"] in statement.free:
        yield "the text speaks of other estimates, and a hat is read as the same under P̂"


def overruled_defaults(theorem: Stretch, statement: Statement) -> Iterator[str]:
    """Each reason why the statement, as it was read, may say less than its words do."""
    own, kinds = Departures(), theorem.departures
    for _, titled in theorem.sentences:
        sentence = re.sub(r"^\[.*?\]", "", titled)
        own.sentence(sentence)
        kinds |= own.own(()) | ({"norm"} if _OTHER_NORM.search(sentence) else set())
        yield from _misdescribed(sentence, statement)
        if statement.ranges and (found := _BEYOND.search(sentence)):
            defaults = all_of(*statement.ranges)
            yield f'"{found[0]}" is not read, and by default {defaults}: say it in a formula'
        if (found := _OTHER_REWARDS.search(sentence)) and (default := _default_of("r", statement)):
            yield f'"{found[0]}" is not read, and by default {all_of(*default)}: give r a range'
    yield from _other_notation(kinds, [said.formula.latex for said in theorem.said], statement)
