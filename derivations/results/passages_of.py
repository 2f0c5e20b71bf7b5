"""The theorems, proofs and labelled formulas of a LaTeX or Markdown file, still as text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..documents import Directive, Formula, Piece, Place, Relation, Structure, split_file
from ..documents.cues import Setting, read_sentences
from ..documents.departures import Departures
from ..documents.source.tokens import Source

KINDS = {
    name: kind
    for kind, short in {
        "theorem": "thm",
        "lemma": "lem",
        "proposition": "prop",
        "corollary": "cor",
    }.items()
    for name in (kind, short)
}
_NAMES = "|".join([*KINDS, "proof"])
# In Markdown, a line with only this opens or ends a block, as ::: does.
ENVIRONMENT_LINE = (
    rf"^[ \t]*\\(?:begin|end)\{{(?:{_NAMES})\}}(?:\[[^\n]*\]|\\label\{{[^{{}}\n]*\}}|[ \t])*$"
)
_LABEL = re.compile(r"\\label\{([^{}]+)\}|\{(?:\.\w+ +)?#([^\s{}]+)|^\s*:label:\s*(\S+)")
_REFERENCE = re.compile(
    r"\\(?:[cC]|auto)?ref\{([^{}]+)\}|\{\{<\s*ref\s+([^\s>]+)|(?<!\w)@([\w:.-]*\w)"
)
_TITLE = re.compile(r'\\begin\{[^{}]*\}\s*\[\{?(.*?)\}?\]|\btitle="([^"]*)"')
_FOR_EVERY = r"\bfor (?:all|every|each|any)(?: [a-z-]+){0,3}"
_GREEDY = re.compile(
    r"\$(\\pi[^$]*)\$ (?:is |be )?(?:a |any |the )?greedy (?:policy )?"
    r"(?:for|with respect to|w\.r\.t\.) \$([^$]+)\$"
)
_SUPPOSES = re.compile(
    r"(?i)(?<!even )\b(?:let|suppose|assume|if|where|when|whenever|provided"
    r"|for (?:all|every|each|any))(?: §,?| and| that| let)*(?: (?:a|any|the))?(?: policy)? $"
)
_LOGIC = re.compile(
    r"(?i)\b(?:only (?:if|when)|iff|(?:exactly|precisely) when|equivalent\w*|conversely)\b"
)
_MORE = re.compile(
    r"(?i)\b(?:uniqu\w+|exists?|there (?:is|are)|unless|not|never|or|otherwise|attain\w*|tight"
    r"|equality|converge\w*)\b|\b(?:is|are)(?! (?:at|bounded|given)\b) [^§]*\band\b[^§]*§"
    r"|§,? and [^§]*\b(?:is|are)\b[^§]*$"
)
_CONDITION = re.compile(r"\b(?:if|where|when|with|for|provided|such that)\b")


@dataclass(frozen=True)
class InSentence:
    """A formula with a relation in it, and its sentence."""

    formula: Formula
    setting: Setting

    @property
    def is_supposed(self) -> bool:
        signs, cue = {link.sign for link in self.formula.relations}, self.setting.cue
        after_for_every = re.search(f"(?i){_FOR_EVERY}(?: § ?(?:,? ?and))?$", self.setting.before)
        if signs == {":="} or (after_for_every and not self.formula.display):
            return True
        declares = signs == {r"\in"} and cue not in ("concluded", "goal")
        return declares or cue in ("supposed", "named", "mentioned")

    @property
    def chains(self) -> list[list[Relation]]:
        links = self.formula.relations
        ends = [x for x in links if not any(other.previous is x for other in links)]
        return [[link for link in end.chain if link in links] for end in ends]


def is_condition(chain: Sequence[Relation]) -> bool:
    """Whether it stands beside a formula, after "where" or "if"."""
    return chain[0].aside and bool(_CONDITION.search(chain[0].remark))


def _is_asserted(greedy: re.Match[str]) -> bool:
    """Unless the words just before it suppose it, as in "if π is greedy for Q"."""
    return "$ be " not in greedy[0] and not _SUPPOSES.search(greedy.string[: greedy.start()])


def as_written(chain: Sequence[Relation]) -> str:
    return " ".join([chain[0].left, *(f"{link.sign} {link.right}" for link in chain)])


def _quantified(chain: Sequence[Relation], setting: Setting) -> str:
    """With the "for every k" that follows it."""
    after = re.match(rf"[, ]*{_FOR_EVERY} \$([^$]+)\$", setting.after)
    letters = chain[0].quantifier or (after[1] if after else "")
    return rf"\forall {letters}: {as_written(chain)}" if letters else as_written(chain)


@dataclass(eq=False)
class Stretch:
    """An environment or a block, or else a whole file."""

    kind: str
    start: Place | None
    end: Place | None = None
    given: list[str] = field(default_factory=list)  # by comments, here and before it
    said: list[InSentence] = field(default_factory=list)
    sentences: list[tuple[int, str]] = field(default_factory=list)  # each with its number
    lines: list[tuple[int, str]] = field(default_factory=list)  # of the source, less comments
    in_force: dict[int, list[str]] = field(default_factory=dict)  # in a file, the givens by line
    departures: frozenset[str] = frozenset()  # notation that the prose before it has redefined

    @property
    def place(self) -> str:
        return f"{self.start.file}:{self.start.line}" if self.start else ""

    def labels(self) -> Iterator[tuple[str, int, int]]:
        """Each with its line and column, as the references are."""
        for number, line in self.lines:
            for found in _LABEL.finditer(line):
                yield found[found.lastindex or 0].strip(), number, found.start() + 1

    def references(self) -> Iterator[tuple[str, int, int]]:
        for number, line in self.lines:
            for found in _REFERENCE.finditer(line):
                for label in found[found.lastindex or 0].split(","):
                    yield label.strip(), number, found.start() + 1

    @property
    def label(self) -> str:
        """Its own, which is not that of a display in it."""
        return next((x for x, *at in self.labels() if self.display_at(*at) is None), "")

    @property
    def title(self) -> str:
        found = _TITLE.search(self.lines[0][1]) if self.lines else None
        return re.sub(r"~?\\cite\w*\{[^{}]*\}?", "", found[1] or found[2] or "") if found else ""

    def display_at(self, line: int, column: int) -> InSentence | None:
        """The display within which this place is, or at whose end."""
        before = [
            x for x in self.said if (x.formula.place.line, x.formula.place.column) < (line, column)
        ]
        if not before or not before[-1].formula.display:
            return None
        start = before[-1].formula.place
        rows = [
            text[: column - 1 if at == line else None]
            for at, text in self.lines
            if start.line <= at <= line
        ]
        since = "\n".join(rows)[start.column :]
        ended = re.search(
            r"\\end\{(?:equation|align|gather|multline|eqnarray)\*?\}|\\\]|\$\$\s*\S|\$\$ *\n",
            since[1:],
        )
        return None if ended else before[-1]

    def hypotheses(self, among: Sequence[InSentence]) -> list[str]:
        """What comments give, and what these formulas and their sentences suppose."""
        found = list(self.given)
        for said in among:
            chains = [chain for chain in said.chains if said.is_supposed or is_condition(chain)]
            found += [_quantified(chain, said.setting) for chain in chains]
        numbers = {said.setting.sentence for said in among}
        for number, sentence in self.sentences:
            for greedy in _GREEDY.finditer(sentence) if self.kind or number in numbers else ():
                if not _is_asserted(greedy):
                    found.append(rf"{greedy[1]} \in \operatorname{{greedy}}({greedy[2]})")
        return list(dict.fromkeys(found))

    def claims(self) -> list[InSentence]:
        """If the words mark none as a claim, it is the last formula."""
        return [said for said in self.said if not said.is_supposed] or self.said[-1:]

    def unread_claim(self) -> str:
        """Why the statement may claim more than its formulas do, if it may."""
        numbers = sorted({said.setting.sentence for said in self.claims()})
        for number, sentence in self.sentences if numbers else ():
            if any(map(_is_asserted, _GREEDY.finditer(sentence))):
                return r"a claim in words is not read: write \pi \in \operatorname{greedy}(Q)"
            words = re.sub(r"^\[.*?\]|\$[^$]*\$", "", sentence)
            if found := _LOGIC.search(words) or (number >= numbers[0] and _MORE.search(words)):
                return f'"{found[0].replace("§", "…")}" is not read: say it in a formula'
            explains = re.match(r"Here|Where|Above", words) or not re.search("[A-Za-z]{2}", words)
            if number > numbers[0] and number not in numbers and not explains:
                return "a sentence follows the claim: put hypotheses first, and claims in formulas"
            if (
                numbers[1:]
                and number in numbers
                and re.search(r"(?i)\b(?:if|when|provided)\b", words)
            ):
                return "its parts have hypotheses of their own: state each as a result"
        return "write the probability as \\Pr(…) \\ge …" * any(
            x.setting.by_chance for x in self.said
        )

    def opening_ranges(self) -> list[str]:
        """The relations that bring a letter in, after "let" or "for all", and do not narrow it."""
        opens = re.compile(rf"(?i)(?:{_FOR_EVERY}|\b(?:let|fix))(?: § ?(?:,? ?and|,)?)*$")
        return [
            text
            for said in self.said
            for chain in said.chains
            for text in (
                chain[0].quantifier,
                as_written(chain) if said.is_supposed and opens.search(said.setting.before) else "",
            )
            if text
        ]

    def statement(self) -> tuple[list[str], list[str]]:
        """The claims and the hypotheses."""
        claims = self.claims()
        texts = [as_written(x) for said in claims for x in said.chains if not is_condition(x)]
        others = [said for said in self.said if not (said in claims and said.is_supposed)]
        ranges = [
            chain[0].quantifier
            for said in claims
            for chain in said.chains
            if re.search(r"[<>]|\\(?:in|[lg]eq?)\b", chain[0].quantifier)
        ]
        return texts, [*self.hypotheses(others), *ranges]


def _as_fence(found: re.Match[str]) -> str:
    opens = re.match(r"\s*\\begin\{(\w+)", found[0])
    return f"::: {opens[1]}" if opens else ":::"


def _pieces(path: Path) -> list[Piece]:
    if path.suffix.lower() in (".tex", ".ltx"):
        return split_file(path)
    text = Source.of(path, str(path)).text
    return split_file(path, text=re.sub(ENVIRONMENT_LINE, _as_fence, text, flags=re.MULTILINE))


def _source_lines(file: str) -> list[tuple[int, str]]:
    comment = r"(?<!\\)%.*" if file.lower().endswith((".tex", ".ltx")) else r"<!--(?s:.*?)-->"
    text = Source.of(Path(file), file).text
    blanked = re.sub(comment, lambda found: re.sub(".", " ", found[0]), text)
    return list(enumerate(blanked.split("\n"), start=1))


def stretches(path: Path) -> list[Stretch]:
    """Its theorems and proofs in order, and then the rest of each file that it includes."""
    pieces = _pieces(path)
    spelled = {at: x.latex for at, x in enumerate(pieces) if isinstance(x, Formula)}
    settings, sentences = read_sentences(pieces, spelled)
    starting: dict[int, list[tuple[int, str]]] = {}
    for sentence in filter(lambda sentence: sentence.text, sentences):
        starting.setdefault(sentence.first, []).append((sentence.number, sentence.text))
    found, files, given = list[Stretch](), dict[str, Stretch](), list[str]()
    departures = Departures()
    for at, piece in enumerate(pieces):
        if (file := piece.place.file) not in files:
            files[file] = Stretch("", None, lines=_source_lines(file))
        inside = found[-1] if found and found[-1].end is None else None
        current = inside or files[file]
        current.sentences += starting.get(at, [])
        for _, text in () if inside else starting.get(at, []):
            departures.sentence(text)
        if isinstance(piece, Structure) and piece.kind == "heading":
            departures.heading(piece.name, piece.level)
        elif isinstance(piece, Structure) and piece.name in (*KINDS, "proof"):
            if piece.kind == "begin" and not inside:
                found.append(Stretch(KINDS.get(piece.name, "proof"), piece.place, given=[*given]))
                found[-1].departures = departures.own(())
            elif piece.kind == "end" and inside and inside.start:
                inside.end, (first, last) = piece.place, (inside.start, piece.place)
                lines = files[file].lines[first.line - 1 : last.line]
                if lines and file.lower().endswith((".tex", ".ltx")):  # a line may hold several
                    lines[-1] = last.line, lines[-1][1][: last.column - 1]
                    lines[0] = (
                        first.line,
                        " " * (first.column - 1) + lines[0][1][first.column - 1 :],
                    )
                inside.lines = lines
        elif isinstance(piece, Directive) and piece.name == "given":
            (inside.given if inside else given).append(piece.argument)
        elif isinstance(piece, Directive) and piece.name == "reset":
            given = []
        elif isinstance(piece, Formula) and piece.relations:
            current.said.append(InSentence(piece, settings[at]))
            if not inside:
                current.in_force[piece.place.line] = [*given]
    return [*found, *files.values()]
