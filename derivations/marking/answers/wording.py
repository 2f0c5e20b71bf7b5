"""What the words of an answer say about each of its formulas.

The words are laid out as one line, with `#0`, `#1`, … for the formulas. Each known phrase is noted
and struck out. What is left has to be neutral.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from .lexicon import (
    AFTERTHOUGHTS,
    COMPARISONS,
    COUNTS,
    EXTREMES,
    MEASURES,
    NEUTRAL,
    NOUNS,
    PARTICLES,
    TRENDS,
    UNITS,
)

Role = Literal["plain", "asserted", "premise", "reason", "setting"]


@dataclass(frozen=True)
class Phrase:
    """A formula, and what the words make of it."""

    formula: str
    prominence: int = 2  # 0 if it is boxed, 1 if it is between $ signs or the like
    relation: bool = False  # it has a sign such as = or ∝
    role: Role = "plain"
    signs: tuple[str, ...] = ()  # `\ge`, for "at least"
    factor: bool = False  # as in "4 times" and "by a factor of 4"
    order: bool = False  # as in "on the order of"
    chance: bool = False  # as in "with probability 1 − δ"
    topic: Literal["", "count", "measure"] = ""  # as in "4 samples" and "the error is 4"

    @property
    def boxed(self) -> bool:
        return self.prominence == 0


@dataclass(frozen=True)
class Wording:
    phrases: tuple[Phrase, ...] = ()
    trends: frozenset[str] = frozenset()  # "growth", "decline"
    alternatives: bool = False  # whether the words offer a choice
    unknown: tuple[str, ...] = ()


_TOKEN = re.compile(r"\\[A-Za-z]+|[^\W\d_]+(?:[.'’-][^\W\d_]+)*|=>|[^\s()]")
_ANY_TREND = "|".join(TRENDS.values())
_FROM_BELOW = "|".join(COMPARISONS[sign] for sign in (r"\ge", ">"))
_ROUGHLY = "(?: (?:about|roughly|approximately|around|exactly))?"
_END = "(?= [,;] | $)"
_HERE = r"#(?P<at>\d+)"
_CHANCE = r"(?:with probability|w\.p|confidence(?: level)?)"
_RESCALING = "halving|doubling|(?:to|we|you) (?:halve|double)"

# In order: each is tried on what the earlier ones have left.
_PHRASES: list[tuple[str, dict[str, Any]]] = [
    (
        f"{_CHANCE}(?: of)?(?: (?:{_FROM_BELOW}))? {_HERE}",
        {"role": "setting", "chance": True},
    ),
    (
        f"(?:step|part|lemma|theorem|equation|exercise|problem|question) {_HERE}",
        {"role": "setting"},
    ),
    (f"(?:{_RESCALING})(?: the (?:{NOUNS}))? {_HERE}", {"role": "setting"}),
    (f"(?:if|when) {_HERE} is (?:halved|doubled)", {"role": "setting"}),
    (f"(?:{_RESCALING}) the (?:{NOUNS})(?! of| #)|with high probability|as (?:long|soon) as", {}),
    (f"(?:is|are|be|get|equals?|becomes?|exactly){_ROUGHLY} {_HERE}", {"role": "asserted"}),
    (
        f"(?:a )?(?:multiplicative )?(?:factor|ratio)(?: of| is)?{_ROUGHLY} {_HERE}",
        {"factor": True},
    ),
    (f"(?:multiplied|multiplies|scale[sd]) by{_ROUGHLY} {_HERE}", {"factor": True}),
    (
        f"{_HERE} (?:times|fold)(?= (?:[,;]|{_ANY_TREND}|(?:the )?(?:number of )?(?:{COUNTS})"
        "|when|if|since|because) | $)",
        {"factor": True},
    ),
    (
        "(?:(?:on|of) (?:the )?order(?: of)?|(?:scales?|grows?) (?:as|like|with)|proportional to)"
        f" {_HERE}",
        {"order": True},
    ),
    *(
        (pattern, {"signs": (sign,)})
        for sign, words in COMPARISONS.items()
        for pattern in [f"(?:{words}){_ROUGHLY} {_HERE}"]
    ),
    *(
        (pattern, {"signs": (sign,)})
        for sign in EXTREMES
        for pattern in (
            f"(?:{EXTREMES[sign]})(?: (?:{NOUNS}|of|on|the|is|needed|required))* {_HERE}",
            f"{_HERE} is (?:an?|the) (?:{EXTREMES[sign]}){_END}",
            f"{_HERE}(?: (?:{NOUNS}))? (?:{AFTERTHOUGHTS[sign]})(?= (?:[,;]|{COUNTS}) | $)",
        )
    ),
]
_BEFORE_A_RELATION: dict[Role, str] = {
    "premise": "for|with|at|if|when|whenever|where|given|provided|assuming|setting|taking|using"
    "|substituting|plugging in",
    "reason": "since|because|as|by|from",
}
_LEADING_ASIDE = f"(?:for|with|at|to|of|{_RESCALING})"
_CHOICE = r"(?:or(?: maybe| perhaps| possibly| equivalently)?|either|maybe|perhaps)(?= (?:, )?#)"


def _tokens(words: str) -> list[str]:
    """In small letters. A mark that ends a clause, or an arrow, is a semicolon."""
    tokens = (re.sub("['’]s$", "", token) for token in _TOKEN.findall(words.lower()))
    return [token if token[0].isalpha() or token in ",—" else ";" for token in tokens]


def _joining(words: Sequence[str], before: Phrase, after: Phrase) -> list[str]:
    """The words between two formulas, if they may make one formula of them."""
    if not all(re.fullmatch(f"{PARTICLES}|[,—]", word) for word in words):
        return []
    stated = before.relation + after.relation
    apart = ("," in words and stated > 0) or ("and" in words and stated == 2)
    return [] if apart else [" ".join([before.formula, *words, after.formula])]


class _Line:
    def __init__(self, phrases: Sequence[Phrase], gaps: Sequence[Sequence[str]]) -> None:
        self.phrases, parts = list(phrases), list(gaps[0])
        for at, (phrase, gap) in enumerate(zip(phrases, gaps[1:], strict=True)):
            # 4× is "4 times", so that the same words may follow it.
            parts += [f"#{at}", *["times"] * (phrase.factor and gap[:1] != ["times"]), *gap]
        self.text = " ".join(["", *parts, ""])

    def strike(self, pattern: str, **said: Any) -> bool:
        def noted(match: re.Match[str]) -> str:
            if not said:
                return ";"
            at = int(match["at"])
            signs = self.phrases[at].signs + said.get("signs", ())
            self.phrases[at] = replace(self.phrases[at], **{**said, "signs": signs})
            # A verb stays, for a longer phrase that ends in it.
            return match[0] if said.get("role") == "asserted" else f"#{at}"

        self.text, count = re.subn(f"(?<= )(?:{pattern})(?= )", noted, self.text)
        return count > 0

    def arithmetic_in_words(self) -> list[str]:
        """A value that small words tie to a noun, as in "4 by the horizon" or "a log n"."""
        found = []
        for at, phrase in enumerate(self.phrases):
            ties = [] if phrase.factor else [f"[ai] #{at}"]
            if not (phrase.relation or phrase.factor or phrase.role == "setting"):
                ties += [
                    f"#{at}(?: (?:{PARTICLES}))+ (?:{NOUNS})",
                    f"#{at} (?!(?:{UNITS}|error|accuracy) )(?:{NOUNS})",
                    f"(?:{NOUNS}) (?:to|by|in|and|from)(?: the)? #{at}",
                ]
            words = (word for tie in ties for word in re.findall(f" ({tie}) ", self.text))
            found += [each.replace(f"#{at}", phrase.formula) for each in words]
        return found

    def note_topics(self) -> None:
        """By the unit after a value, or else by the subject of its clause."""
        opening = r"(?:^|[,;\d]| (?:so|then|hence|thus|therefore|and|that))"
        subject = f"{opening}(?: (?!{_LEADING_ASIDE} )[a-z-]+){{0,3}}"
        for at, phrase in enumerate(self.phrases):
            before = f" #{at} (?:(?:times|fold) (?:(?:{_ANY_TREND}) )?(?:in )?(?:the )?)?"
            measured = f"{before}(?:{MEASURES}) |{subject} (?:{MEASURES}) (?:[^,;]* |; )?#{at} "
            if re.search(f"{before}(?:{UNITS}) ", self.text):
                self.phrases[at] = replace(phrase, topic="count")
            elif re.search(measured, self.text):
                self.phrases[at] = replace(phrase, topic="measure")

    def note_premises(self) -> None:
        for at, phrase in enumerate(self.phrases):
            for role, words in _BEFORE_A_RELATION.items():
                lead = rf" (?:{words})(?: (?:the|{NOUNS}))*(?: #\d+(?: ,| and| , and))* #{at} "
                found = re.search(lead, self.text)
                # Of "if A, B" only A is a premise; of "if A and B", both are.
                if found and phrase.relation and not re.search(r", #\d+ $", found[0]):
                    self.phrases[at] = replace(phrase, role=role)


def interpret(phrases: Sequence[Phrase], words: Sequence[str]) -> Wording:
    """`words` are those before each formula, and those after the last."""
    gaps = [_tokens(each) for each in words]
    between = zip(gaps[1:], phrases, phrases[1:], strict=False)
    unknown = [joint for each in between for joint in _joining(*each)]
    if phrases and gaps[0] == ["—"]:  # it may be a minus sign
        unknown.append("—")
    line = _Line(phrases, gaps)
    line.note_premises()
    line.note_topics()
    for pattern, said in _PHRASES:
        line.strike(pattern, **said)
    line.strike("(?:as|than) before")
    alternatives = line.strike(_CHOICE)
    trends = frozenset(trend for trend, known in TRENDS.items() if line.strike(known))
    unknown += line.arithmetic_in_words()
    left = (word for word in line.text.split() if word[0].isalpha())
    unknown += [word for word in left if not re.fullmatch(NEUTRAL, word)]
    return Wording(tuple(line.phrases), trends, alternatives, tuple(unknown))


def linking_sign(before: str, between: str) -> str | None:
    """The sign in "so n must be at least 4". In "the count for ε is 4", ε is not the subject."""
    clause = re.split("[,;]", " ".join(_tokens(before)))[-1]
    if not re.fullmatch("(?: |so|then|hence|thus|therefore|and|that|we|need|if|when)*", clause):
        return None
    verb = "(?:is|equals|(?:must|should|has to|needs to)(?: be)?)"
    words = " ".join(_tokens(between))
    for sign, comparison in COMPARISONS.items():
        if re.fullmatch(f"(?:{verb} )?(?:{comparison})", words):
            return sign
    return "=" if re.fullmatch(verb, words) else None
