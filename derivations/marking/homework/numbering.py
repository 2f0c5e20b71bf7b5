r"""Finding problems that have no label in the source, since LaTeX or Markdown numbers them.

The third `\item` of the second `\section` is problem 2c, as it is in the student's PDF.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from .labels import label_of

NOWHERE = "\0"  # a line after which the text belongs to no problem
_SECTION = re.compile(r"\s*\\((?:sub)*)section\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_LISTS = "enumerate|itemize|description|questions|parts"
_LIST = re.compile(rf"\\(begin|end)\{{({_LISTS})\*?\}}(?:\[[^\]]*\]|\{{[^{{}}]*\}})?")
_ITEM = re.compile(
    r"\s*\\(?:item(?!\s*\[)|question(?!\s*\{)(?:\[\d+\])?|part(?!\s*\{)(?:\[\d+\])?)(?![A-Za-z])"
)
_POINT = re.compile(r"( *)(?:(\d+)|([a-z])|#)[.)](?: +|$)")
_RESET = re.compile(r"\\setcounter\{(section|enumii?)\}\{(\d+)\}|\[[^\]]*\bstart ?= ?(\d+)")
_NO_PROBLEM = re.compile(
    r"(?i)\W*(?:intro|prelim|notation|setup|instruction|overview|reference|bibliograph|appendix"
    r"|acknowledg|collaborat|honou?r code|solution|answer|proof)"
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_BELOW_HEADINGS = 10  # the rank of the outermost list


class _Mark(NamedTuple):
    """The start of a section or of an item. A lower rank encloses a higher one."""

    line: int
    rank: int
    rest: str  # of its line
    title: str = ""
    number: int | None = None  # if the source states it


def _marks(lines: Sequence[str], is_latex: bool) -> Iterator[_Mark]:
    lists: list[str] = []
    stated: int | None = None
    for at, line in enumerate(lines):
        if reset := _RESET.search(line) if is_latex else None:
            stated = int(reset[2]) + 1 if reset[2] else int(reset[3])
        opening = _LIST.match(line.lstrip()) if is_latex else None
        rest = line.lstrip()[opening.end() :] if opening else line
        lists = _after(lists, [opening] if opening else [])
        if found := (_SECTION if is_latex else _HEADING).match(line):
            rank = len(found[1]) // 3 if is_latex else len(found[1])
            yield _Mark(at, rank, line[found.end() :], found[2], stated)
            stated = None
        elif is_latex and (item := _ITEM.match(rest)) and lists and "itemize" not in lists:
            yield _Mark(at, _BELOW_HEADINGS + len(lists), rest[item.end() :], number=stated)
            stated = None
        elif not is_latex and (point := _POINT.match(line)):
            number = ord(point[3]) - ord("a") + 1 if point[3] else int(point[2] or 1)
            rank = _BELOW_HEADINGS + 2 * (len(point[1]) > 1) + bool(point[3])
            yield _Mark(at, rank, line[point.end() :], number=number if number > 1 else None)
        lists = _after(lists, _LIST.finditer(rest) if is_latex else [])


def _after(lists: list[str], found: "Iterator[re.Match[str]] | list[re.Match[str]]") -> list[str]:
    for each in found:
        lists = [*lists, each[2]] if each[1] == "begin" else lists[:-1]
    return lists


def _outermost(marks: Sequence[_Mark], wanted: int) -> list[_Mark]:
    """A lone heading above all others is the title."""
    marks = [mark for mark in marks if not _NO_PROBLEM.match(mark.title)]
    for rank in sorted({mark.rank for mark in marks}):
        level = [mark for mark in marks if mark.rank == rank]
        if level[1:] or wanted == 1 or len(marks) == 1:
            return level
    return []


def _position(run: str, siblings: Collection[str]) -> int | None:
    if run.isdigit():
        return int(run)
    if {*siblings} <= {*_ROMAN}:
        return _ROMAN.index(run) + 1
    return ord(run) - ord("a") + 1 if len(run) == 1 else None


def _matched(level: Sequence[_Mark], runs: Sequence[str]) -> tuple[list[str | None], bool]:
    """The run of each mark, and whether the two lists agree so well that there is no doubt."""
    positions, number, found = {_position(run, runs): run for run in runs}, 0, []
    for mark in level:
        number = mark.number or number + 1
        found.append(positions.get(number))
    if found != list(runs) and len(level) == len(runs) and not any(x.number for x in level):
        return list(runs), False
    return found, found == list(runs)


class Numbered(NamedTuple):
    lines: list[str]  # with a heading before each problem that was found by its place
    unsure: set[str]  # the ids among them for which the count of sections or items is not as set


def numbered(
    lines: Sequence[str], is_latex: bool, ids: Sequence[str], labelled: dict[int, tuple[str, ...]]
) -> Numbered:
    """`labelled` has the label of each line that names a problem, or the parent of some."""
    labels = {label_of(name): name for name in ids}
    marks = [mark for mark in _marks(lines, is_latex) if mark.line not in labelled]
    parents, heads, doubted = dict(labelled), dict[int, str](), set[str]()
    if not labelled:
        runs = [*dict.fromkeys(label[0] for label in labels)]
        level = _outermost(marks, len(runs))
        found, sure = _matched(level, runs)
        doubted = set() if sure else {*runs}
        for mark, run in zip(level, found, strict=True):
            parents[mark.line] = (run or "",)
            heads[mark.line] = (
                f"## Problem {run}\n{mark.rest}" if run else f"{NOWHERE}\n{mark.rest}"
            )
        ends = (x for x in marks if level and x.rank <= level[0].rank and x.line not in heads)
        heads |= {
            x.line: f"{NOWHERE}\n{x.rest}"
            for x in ends
            if not re.match("(?i)sol|ans|proof", x.title)
        }
    unsure = {name for label, name in labels.items() if label[0] in doubted}
    starts = sorted(parents)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        parent = parents[start]
        runs = [label[-1] for label in labels if label[:-1] == parent]
        if not runs or any(label[:-1] == parent for label in labelled.values()):
            continue
        level = _outermost(
            [x for x in marks if start < x.line < end and x.line not in heads], len(runs)
        )
        found, sure = _matched(level, runs)
        for mark, run in zip(level, found, strict=True):
            name = labels.get((*parent, run or ""))
            heads[mark.line] = (
                f"## Problem {name}\n{mark.rest}" if name else f"{NOWHERE}\n{mark.rest}"
            )
            unsure |= {name} if name and not sure else set()
    whole = (part for at, line in enumerate(lines) for part in heads.get(at, line).split("\n"))
    return Numbered(list(whole), unsure)
