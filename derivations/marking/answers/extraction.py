"""Parting the formulas from the words in what a student wrote."""

import difflib
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ...syntax import ReadError, Scope
from ...syntax.faults import MAX_LENGTH
from ..struck_out import STRUCK_OUT
from .lexicon import NUMERALS
from .wording import Phrase, Wording, interpret, linking_sign

MOST_FORMULAS = 12

_DELIMITED = re.compile(
    r"\$\$([^$]*)\$\$|\$([^$]*)\$|\\\((.*?)\\\)|\\\[(.*?)\\\]|`([^`]*)`"
    r"|\\begin\{(?:equation|align|gather)\*?\}(.*?)\\end\{[a-z]*\*?\}",
    re.DOTALL,
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it)?|mbox)\s*\{([^{}]*)\}")
_SPACING = re.compile(r"\\(?:q?quad|displaystyle)(?![A-Za-z])|(?<!\\)\\[,;:! ]|&")
_LAYOUT = re.compile(
    r"\\(?:(?:new|clear)page|pagebreak|(?:small|med|big)skip|[hv]fill|noindent|par|qed(?:here)?)"
    r"(?![A-Za-z])|\\vspace\*?\{[^{}]*\}|\\(?:begin|end)\{(?:proof|solution|answer|center)\}"
)
_THOUSANDS = re.compile(r"(?<![\d.,_^])[1-9]\d{0,2}(?:(?:,|\{,\}|\\,)\d{3})+(?![\d,])")
_BREAK = re.compile(
    r"(?<!\\)[,;?]|:(?!=)|(?<!right)\.(?!\d)|(?<=[A-Za-z]{2})!|=>|[⇒⟹⇔⟺∴—\n]"
    r"|\\(?:Rightarrow|Longrightarrow|implies|iff|Leftrightarrow|therefore)(?![A-Za-z])"
)
_WORD = re.compile(
    r"(?<![^\s,;:])(?:i\.e\.|e\.g\.|w\.p\.|\([A-Za-z]{2}[A-Za-z' ]* [A-Za-z' ]*[A-Za-z]{2}\)"
    r"|\(?[A-Za-z]{2,}(?:['’-][A-Za-z]+)*\)?|[aAI](?=\s[A-Za-z]{2})|[aA](?= +\d))(?![^\s,;:.!?])"
)
# The reader would take these for products or connectives.
_ENGLISH = re.compile("an|and|as|at|if|in|is|it|no|not|or|so|to|for|all|any", re.IGNORECASE)
_SYMBOL_NAMES = ("epsilon", "varepsilon", "gamma", "delta", "sqrt", "rmax")
_NUMERAL = re.compile(
    r"\b({0})(?=[ -]?(?:times|fold)\b)|(?<=factor of )({0})\b(?!-)".format("|".join(NUMERALS)), re.I
)
_PART_LABEL = re.compile(r"^\d?\(?[a-h]\) (?=[\w$\\])")
_OTHER_SIGN = re.compile(r"[∝∈→~]|\\(?:propto|in|to|sim)(?![A-Za-z])")
_TIMES = r"(?:x|X|×|\\times)"
_MULTIPLE = re.compile(rf"([\d\s./^{{}}()]+?)\s*{_TIMES}|{_TIMES}\s*([\d.]+)|(.+?)\s*(?:×|\\times)")
_SIGN = re.compile(
    r"<=|>=|:=|==?|[<>≤≥⩽⩾≈]|^~|\\(?:leqslant|geqslant|leq?|geq?|lt|gt|approx|simeq)(?![A-Za-z])"
)
_JOINT = rf"[+/^×·]|\\(?:cdot|times)\b|{_SIGN.pattern}"
_RUNS_ON = re.compile(rf"({_JOINT}|[-−*])\s*\n|\n(?=\s*(?:{_JOINT}))")
_EQUATION_NUMBER = re.compile(r"\\q?quad\s*\(\d+\)\s*$")
_BULLET = re.compile(r"\s*(?:[-−](?:\s|$)|–|>\s*$)")


class Unreadable(ValueError):
    """The message is fit for the student."""


def _depths(text: str) -> list[int]:
    """For each character, how many brackets are open before it."""
    depths, depth = [], 0
    for char in text:
        depths.append(depth)
        depth += (char in "([{（⌈⌊") - (char in ")]}）⌉⌋")
    return [*depths, depth]


def closing(text: str, opening: int) -> int | None:
    """The place of the bracket that closes the one at `opening`."""
    depths = _depths(text)
    return next((at for at in range(opening, len(text)) if depths[at + 1] == depths[opening]), None)


def _outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    depths = _depths(text)
    return [match for match in pattern.finditer(text) if depths[match.start()] <= 0]


def sides_and_signs(formula: str) -> tuple[list[str], list[str]]:
    """A chain cut at its signs, with `=` for each sign of equality and `≈` for each near one."""
    matches = _outside_brackets(_SIGN, formula)
    edges = [0, *(edge for match in matches for edge in match.span()), len(formula)]
    sides = [
        formula[start:stop].strip() for start, stop in zip(edges[::2], edges[1::2], strict=True)
    ]
    plain = {":=": "=", "==": "=", "~": "≈", r"\approx": "≈", r"\simeq": "≈"}
    return sides, [plain.get(match[0], match[0]) for match in matches]


@lru_cache(maxsize=4096)
def _is_word(letters: str, scope: Scope) -> bool:
    word = letters.strip("()")
    if (letters[0] == "(") != (letters[-1] == ")"):
        return False
    if len(word) == 1:
        return all(variable.name != word for variable in scope.variables)
    if _ENGLISH.fullmatch(word) or word == "SA":
        return word != "SA"
    for use in (word, f"{word}(2)"):
        try:
            scope.read(use)
        except ReadError:
            continue
        return False
    if difflib.get_close_matches(word.lower(), _SYMBOL_NAMES, cutoff=0.8):
        raise Unreadable(f"the word {word!r} looks like a misspelt symbol")
    return True


def _stretches(text: str, scope: Scope) -> Iterator[tuple[str, bool]]:
    """Each stretch of undelimited text, and whether it is a formula."""
    spans = [m.span() for m in _outside_brackets(_BREAK, text)]
    spans += [m.span() for m in _outside_brackets(_WORD, text) if _is_word(m[0], scope)]
    at = 0
    for start, stop in [*sorted(spans), (len(text), len(text))]:
        yield text[at:start], bool(text[at:start].strip())
        yield text[max(at, start) : stop], False
        at = max(at, stop)


def _unboxed(text: str) -> str:
    while (box := _BOX.search(text)) and (end := closing(text, box.end() - 1)) is not None:
        before, inside, after = text[: box.start()], text[box.end() : end], text[end + 1 :]
        if re.search(r"[\d)}/*+^-]\s*$", before) or re.match(r"\s*[/*+^(-]", after):
            inside = f"({inside})"
        text = f"{before} {inside} {after}"
    return text


def _without_separators(number: re.Match[str]) -> str:
    """Within brackets a comma may part two numbers, as in [1,100], unless a 0 follows it."""
    listed = re.search(r",[1-9]", number[0]) and _depths(number.string)[number.start()] > 0
    return number[0] if listed else re.sub(r"\D", "", number[0])


def _tidied(text: str) -> str:
    text = _THOUSANDS.sub(_without_separators, text)
    text = _NUMERAL.sub(lambda word: str(NUMERALS[word[0].lower()]), text)
    text = _SPACING.sub(" ", _EQUATION_NUMBER.sub("", text))
    text = _RUNS_ON.sub(r"\1 ", re.sub(r"(?<=\d)-?fold\b", " fold", text))
    # Words in \text are set free; a subscript such as R_\text{max} stays as it is.
    return _TEXT.sub(
        lambda m: m[0] if re.search(r"[_^]\{?$", m.string[: m.start()]) else f" {m[1]} ", text
    )


def _pieces(text: str, scope: Scope) -> list[tuple[str, int | None]]:
    """Words, with the rank None, and formulas: 0 if boxed, 1 if delimited, 2 if bare."""
    pieces: list[tuple[str, int | None]] = []
    parts = _DELIMITED.split(text)
    for number, part in enumerate(parts):
        delimited = number % (_DELIMITED.groups + 1) > 0
        boxes = [box.start() for box in _BOX.finditer(part or "")]
        cuts = [0, *boxes[1:], len(part or "")]
        for start, stop in pairwise(cuts) if part else ():
            # Within delimiters, only \\ ends a line.
            lines = part[start:stop].replace("\n", " " if delimited else "\n").replace(r"\\", "\n")
            for stretch, is_formula in _stretches(_tidied(lines), scope):
                if is_formula and _BOX.search(stretch):
                    inside = _stretches(_unboxed(stretch), scope)
                    pieces += [(each, 0 if formula else None) for each, formula in inside]
                else:
                    pieces.append((stretch, (1 if delimited else 2) if is_formula else None))
    return pieces


def _is_one_term(formula: str) -> bool:
    return not _outside_brackets(re.compile(r"(?<=\S)\s*[-+−]"), formula.strip())


def _phrase(formula: str, rank: int, scope: Scope) -> Phrase:
    relation = bool(_outside_brackets(_SIGN, formula) or _outside_brackets(_OTHER_SIGN, formula))
    multiple = _MULTIPLE.fullmatch(formula)
    if multiple and not any(v.name in "xX" and v.name in formula for v in scope.variables):
        return Phrase(next(filter(None, multiple.groups())), rank, relation, factor=True)
    return Phrase(formula, rank, relation)


def _linked(left: str, right: str, before: str, between: str) -> str | None:
    """One formula for two that words join: "3 times ε", "n is at least 4"."""
    if between.strip() == "times":
        plain = _is_one_term(left) and _is_one_term(right) and not _SIGN.search(right)
        return rf"{left} \times ({right})" if plain else None
    sign = linking_sign(before, between)
    return f"{left} {sign} {right}" if sign and not _SIGN.search(f"{left} {right}") else None


def find(text: str, scope: Scope) -> Wording:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"an answer may have at most {MAX_LENGTH:,} characters")
    if len(_BOX.findall(text)) > MOST_FORMULAS:
        raise Unreadable("it holds too many formulas")
    if STRUCK_OUT.search(text):
        raise Unreadable("some of it is struck out")
    text = _LAYOUT.sub("\n", text.replace("\ufeff", ""))
    lines = (" ".join(line.split()) for line in text.splitlines())
    text = re.sub(r"(?s)^\*\*(.*)\*\*$", r"\1", "\n".join(filter(None, lines)))
    text = _PART_LABEL.sub("", text)
    formulas: list[tuple[str, int]] = []
    words = [""]  # those before each formula, and those after the last
    for piece, rank in _pieces(text, scope):
        if rank is None:
            words[-1] += piece
            continue
        joined = None
        if formulas:
            before, its_rank = formulas[-1]
            if "\n" in words[-1] and words[-1].isspace():
                # A lone symbol would pass for a mention, though it may be a numerator.
                words[-1] = ";" if all(re.search(r"\d", f) for f in (before, piece)) else ","
            touching = not words[-1].strip() and 0 < rank != its_rank > 0
            joined = f"{before} {piece}" if touching else _linked(before, piece, *words[-2:])
        if joined:
            formulas[-1], words[-1] = (joined, min(rank, its_rank)), ""
        elif rank == 2 and _BULLET.match(piece):
            raise Unreadable(f'"{piece.strip()[0]}" may be a sign, or only punctuation')
        else:
            formulas.append((piece, rank))
            words.append("")
    if len(formulas) > MOST_FORMULAS:
        raise Unreadable("it holds too many formulas")
    return interpret([_phrase(each.strip(), rank, scope) for each, rank in formulas], words)
