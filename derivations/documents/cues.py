"""What the English around a formula says of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .source.pieces import Formula, Piece, Prose, Structure

Cue = Literal["supposed", "wanted", "named", "mentioned", "goal", "concluded", ""]
RELATION = "§"  # stands in a sentence for a formula with a relation; any other is there as $…$


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w\\-])(?:{pattern})(?!\w)", re.IGNORECASE)


_CUES: dict[Cue, re.Pattern[str]] = {
    "supposed": words(
        r"suppos\w+|assum(?:e|es|ing)|assumption that|if|iff|such that|s\.t\.|so that|provided"
        r"|whenever|unless|until|once(?= §)|as long as|as soon as|(?:that|which) satisf\w+"
        r"|satisfying|were|meaning that|in the case|case|hypothesis(?: is|:)|imagine|say|for which"
        r"|ask (?:of \w+ )?(?:is )?that|property that|in the sense that"
    ),
    "wanted": words(
        r"wants?|wish|would like|needs?|requir\w+|enough|suffic\w+|ensur\w+|demand"
        r"|(?:to|will|must|can) guarantee|ask for|aim|goal|condition|constraints?|subject to"
        r"|criterion|solve(?! for)|in order|to (?:get|have|achieve|make|obtain|reach)"
    ),
    "named": words(
        r"let(?! us|'s)|defin(?:e|es|ed|ing)|denot\w+|write|writing|call(?:ed)?|set|setting|put"
        r"|introduc\w+|names?|abbreviat\w+|shorthand|initiali[sz]\w+|starts?|starting"
        r"|iterate(?! satisf| is| has| of)|iterates(?! (?!are|be)\w)"
        r"|repeats?|updates?|redefine"
    ),
    "mentioned": words(
        r"where|with(?! respect| probability| the)|when|given(?! by)|choos\w+|pick\w*|fix"
        r"|take(?! (?:the )?(?:norm|max|min|sup|limit|log|expectation|absolute))"
        r"|consider|for(?= §)|at(?= §)|from(?= §)"
    ),
    "goal": words(
        r"(?<!have )(?<!already )(?:show|prove|verify|check|argue|claim)(?:s|n|ing)?(?: that)?"
        r"|establish"
    ),
    "concluded": words(
        r"then|hence|thus|therefore|so(?! that)|gives?|giving|yields?|yielding|follows"
        r"|we (?:get|obtain|find|see|arrive)|impl(?:y|ies)|conclude|consequently|leaves|becomes"
        r"|since|because|us(?:e|es|ed|ing)|recall|rearrang\w+|combining|in particular"
        r"|as a result|note that|observe that|by"
    ),
}
# Chinese and Japanese have no spaces between words.
_UNSPACED: dict[Cue, str] = {
    "supposed": "假设|假定|如果|仮定",
    "wanted": "希望|想要",
    "named": "定义|定義|令",
    "mentioned": "其中|ここで|ただし",
    "concluded": "所以|因此|于是|得到|可得|那么|よって|従って|したがって",
}
_CUES |= {cue: re.compile(f"{_CUES[cue].pattern}|{more}", re.I) for cue, more in _UNSPACED.items()}
_FOR_EVERY = re.compile(rf"(?<=that )for (?:all|every|each|any) {RELATION}")
_OUTCOME = re.compile(r"(?i)\b(?:to get|to obtain|so that)$")
_MANIPULATES = words(
    r"(?:rearrang|combin|substitut|divid|multipl|subtract|appl|unroll|expand|plug|simplif)\w+"
    r"|plug|subtract|unroll|expand|add|sum|tak(?:e|ing) (?:the )?(?:max|sup|norm|log|limit)\w*"
)
_CHOOSES = words(r"choos\w+|chosen|pick\w*|set|let|small|large|big|many|must|should|times|order")
_ASSERTS = words(r"we have|one has|it holds|for (?:all|every|any|each)|satisf(?:y|ies)")
_DENIED = words(
    r"false|wrong|incorrect|mistake\w*|erroneous|fallac\w+|bogus|flawed|tempt\w+|naive\w*|fail\w*"
    r"(?! probab)|not (?:true|hold|always|necessarily|in general|the case|have|valid|imply|follow)"
    r"|(?:not|never|without) (?:assum|suppos|requir)\w+"
    r"|(?:might|may|would|could) (?:hope|expect|think|guess|like)|conjectur\w+|whether|disprove"
    r"|counter-?examples?|cannot (?:conclude|say|write|claim|have)|need not|no longer|n't hold"
    r"|heuristic\w*|roughly|approximately|informally|ignoring"
    r"|up to (?:\w+ )?(?:constants?|factors?)"
)
_CHANCE = words(
    r"with (?:high )?probability|w\.(?:h\.)?p\.?|(?:on|under) (?:\w+ ){1,3}event|almost surely"
    r"|in expectation|on average over"
)
_RESTRICTS = words(
    r"(?:state|action|pair)s? where|provided|if|whenever|when|as long as|assuming"
    r"|for (?:some|large|small|sufficiently)"
    r"|sufficiently|(?:large|small) enough|there (?:is|exists?)|for an? (?:suitable|appropriate)"
)
_PLACEHOLDER = re.compile("\0(\\d+)\0")
_SENTENCE_END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bw\.p)(?<!\.r\.t)(?<!\b[Ee]q)(?<!\bcf)(?<!\bresp)"
    r"(?<!\.i\.d)(?<!\.h\.p)([.!?])[\"')]*\s+|¶|[。．]"
)


@dataclass(frozen=True)
class Setting:
    """The sentence around a formula, and the sentences on either side within its paragraph."""

    before: str = ""
    after: str = ""
    previous: str = ""
    following: str = ""
    sentence: int = 0
    paragraph: int = 0
    display: bool = False

    @property
    def whole(self) -> str:
        return f"{self.before} {RELATION} {self.after}"

    @property
    def cue(self) -> Cue:
        """The last word before the formula that says what it is for."""
        found = [
            (match.end(), -match.start(), cue)
            for cue, pattern in _CUES.items()
            for match in pattern.finditer(f"{self.before} {RELATION}")
            if match[0].lower() != "by" or not match.start()
        ]
        end, _, cue = max(found, default=(0, 0, ""))
        since = _FOR_EVERY.sub("for every", self.before[end:])
        # In "if A, B" and "let A, and we have B", the cue is for A alone.
        moved_on = re.search(rf"{RELATION}.*[,:;](?! *and *$)|, (?:we|one|it|the) ", since)
        if cue == "supposed" and re.fullmatch(r"[^§]*, (?:in|for|at) (?:\w+ ){0,3}\w+, *", since):
            moved_on = None
        if self.display and self.before[:end].endswith("with") and re.fullmatch(r"[^,]+, *", since):
            cue = ""  # "with 1 the vector of ones, …" explains a symbol
        if cue in ("supposed", "mentioned", "named", "wanted") and moved_on:
            listed = re.fullmatch(rf"[^,]*(?:{RELATION} *, *)+", since) and cue != "supposed"
            goes_on = cue == "named" or re.match(",|and\\b", self.after)
            listed = listed and goes_on and not self.display
            cue = cue if listed and not _ASSERTS.search(since) else ""
        if cue in ("supposed", "wanted") and self._is_outcome(end):
            cue = "concluded"
        if cue == "wanted" and _CUES["goal"].search(self.before):
            cue = "goal"
        works = self.display and not end and _MANIPULATES.search(since)
        return cue or ("concluded" if works or _ASSERTS.search(since) else "")

    def _is_outcome(self, end: int) -> bool:
        """Whether the cue that ends here gives a result, as in "rearrange to get", not an aim."""
        lead = self.before[:end]
        if not (found := _OUTCOME.search(lead)):
            return False
        rest = lead[: found.start()]
        aims = _CHOOSES.search(rest) or any(_CUES[c].search(rest) for c in ("supposed", "wanted"))
        return not aims and bool(_MANIPULATES.search(rest) or rest.rstrip(", ").endswith(RELATION))

    @property
    def denied(self) -> bool:
        near = (
            f"{self.previous[-200:] if len(self.before) < 40 else ''} {self.whole} {self.following}"
        )
        return bool(_DENIED.search(near)) or "?" in self.after

    @property
    def by_chance(self) -> bool:
        return bool(_CHANCE.search(self.whole))

    @property
    def restricted(self) -> bool:
        """Whether the sentence has a condition that is not one of its formulas."""
        return any(
            RELATION not in re.split("[,;:]", part[found.end() :])[0]
            for part in (self.before + " ", self.after)
            for found in _RESTRICTS.finditer(part)
        )

    def quantifies(self, letter: str, noun: str) -> bool:
        """Whether the sentence says "for every π", or "every policy"."""
        every = r"(?i:\b(?:all|every|any|each|arbitrary)\b)"
        alone = rf"(?<![A-Za-z_^])\\?{re.escape(letter)}(?![A-Za-z])"
        named = rf"[^.,:$§]{{0,30}}(?:\$[^$]*\$ and )?\$[^$]*?{alone}"
        return bool(re.search(rf"{every}(?:{named}| (?:\w+ )?{noun})", self.whole))


@dataclass(frozen=True)
class Sentence:
    text: str
    first: int  # the position of the piece in which it starts
    paragraph: int
    number: int


def _is_display(piece: Piece | None) -> bool:
    return isinstance(piece, Formula) and piece.display


def _running_text(pieces: Sequence[Piece]) -> Iterator[str]:
    """Blank lines around a display end neither its sentence nor its paragraph."""
    solid = [
        at for at, piece in enumerate(pieces) if isinstance(piece, Prose | Formula | Structure)
    ]
    for number, at in enumerate(solid):
        piece = pieces[at]
        last = pieces[solid[number - 1]] if number else None
        ahead = [pieces[later] for later in solid[number + 1 : number + 3]]
        if isinstance(piece, Prose):
            yield f"\0{at}\0" + re.sub("[\0¶§$]", " ", piece.text)
        elif isinstance(piece, Formula):
            following = next((p for p in ahead if not isinstance(p, Structure)), None)
            capital = isinstance(following, Prose) and following.text[0].isupper()
            yield f"\0{at}\0" + ". " * (piece.display and (capital or piece.ends_sentence))
        elif isinstance(piece, Structure):
            first = ahead[0] if ahead else None
            runs_on = _is_display(last) and isinstance(first, Prose) and not first.text[0].isupper()
            if piece.kind != "paragraph" or not (_is_display(first) or runs_on):
                yield "¶"


def read_sentences(
    pieces: Sequence[Piece], spelled: dict[int, str]
) -> tuple[dict[int, Setting], list[Sentence]]:
    """The setting of each formula by its position, and all the sentences."""

    def shown(text: str) -> str:
        def formula(found: re.Match[str]) -> str:
            piece = pieces[int(found[1])]
            if not isinstance(piece, Formula):
                return ""
            return RELATION if piece.relations else f"${spelled[int(found[1])]}$"

        return " ".join(_PLACEHOLDER.sub(formula, text).split())

    settings: dict[int, Setting] = {}
    sentences: list[Sentence] = []
    position = 0
    for number, paragraph in enumerate(" ".join(_running_text(pieces)).split("¶")):
        parts = _SENTENCE_END.split(paragraph)
        raw = [
            part + "?" * (end == "?")
            for part, end in zip(parts[::2], [*parts[1::2], ""], strict=True)
        ]
        texts = ["", *map(shown, raw), ""]
        for at, sentence in enumerate(raw):
            opening = _PLACEHOLDER.match(sentence.lstrip())
            position = int(opening[1]) if opening else position
            sentences.append(Sentence(texts[at + 1], position, number, len(sentences)))
            for found in _PLACEHOLDER.finditer(sentence):
                position = int(found[1])
                if isinstance(pieces[position], Formula):
                    before = shown(sentence[max(0, found.start() - 600) : found.start()])
                    after = shown(sentence[found.end() : found.end() + 600])
                    near = texts[at][-600:], texts[at + 2][:600]
                    settings[position] = Setting(
                        before,
                        after,
                        *near,
                        len(sentences) - 1,
                        number,
                        _is_display(pieces[position]),
                    )
    return settings, sentences
