"""What each column of an export holds: a student's id, an answer, or neither."""

import re
from collections.abc import Sequence
from itertools import takewhile

from .assignment import Homework
from .labels import named
from .tables import folded

_ID_HEADERS = (  # the likeliest first
    r"(whatis)?(your)?student(id|number|no|nr)(number)?|sid|idnumber|matriculationnumber",
    r"(sis)?(user|login|net)id",
    "id",
    "student|username|login",
    r"(your|student)?email(address)?",
    r"(your|student|full)?name",
)
_ABOUT = "score|points?|pts|marks?|grade|feedback|comments?"
_FREE_TEXT = re.compile(
    r"(any|other|additional|further|your|student)*(comments?|notes?|remarks?|thingelse)"
    r"|.*(upload|attach).*"
)
_CANVAS_QUESTION = re.compile(r"(\d+): *(?=\S)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


def student_columns(cells: Sequence[str], wanted: str | None) -> list[int]:
    """The likeliest first."""
    headers = [folded(cell) for cell in cells]
    if "completiontime" in headers and not wanted:  # Microsoft Forms numbers its rows under "ID"
        headers = [header if header != "id" else "" for header in headers]
    patterns = [re.escape(folded(wanted))] if wanted else _ID_HEADERS
    return [at for p in patterns for at, header in enumerate(headers) if re.fullmatch(p, header)]


def _titles(homework: Homework, cells: Sequence[str]) -> list[str]:
    """The headers without what a platform adds, and empty where a column holds no answers."""
    titles, headers = list(cells), {folded(cell) for cell in cells}
    ids = [problem.id for problem in homework.problems]
    for at, cell in enumerate(cells):
        # Canvas puts a number of its own before each question, and its points in the next header.
        if (serial := _CANVAS_QUESTION.match(cell)) and titles[at]:
            foreign = len(serial[1]) > 2 and not named(cell, ids)
            if foreign or "ncorrect" in headers:
                titles[at] = cell[serial.end() :]
                following = next((n for n in range(at + 1, len(cells)) if cells[n]), at)
                if _NUMBER.fullmatch(cells[following]):
                    titles[following] = ""
        # Moodle and Blackboard have the question's own text under "Question 1".
        asking = re.fullmatch(r"question(\d+)", folded(cell))
        if asking and {f"rightanswer{asking[1]}", f"questionid{asking[1]}"} & headers:
            titles[at] = ""
        if re.search(rf"\[(?:{_ABOUT})\]$", cell, re.IGNORECASE):  # Google Forms
            titles[at] = ""
    if "ncorrect" in headers:  # the pairs end there, even if the questions have been renamed
        before = [at for at in range([*map(folded, cells)].index("ncorrect")) if cells[at]]
        for at in takewhile(lambda at: _NUMBER.fullmatch(cells[at]), before[::-2]):
            titles[at] = ""
    return titles


def _candidates(homework: Homework, header: str, title: str) -> list[tuple[str, int]]:
    """The problems that a header may name, each with a rank: the lower, the surer."""
    problems, names = homework.problems, {folded(header), folded(title)} - {""}
    if chosen := [(p.id, 0) for p in problems if folded(p.column) in names]:
        return chosen
    found = named(title, [problem.id for problem in problems if not problem.column])
    # The question "2 coins are tossed…" need not be problem 2.
    asked = [p.id for p in problems if folded(title) == folded(p.question) != ""]
    if asked or not found:
        return [(name, 3) for name in ([found.id] if found and found.id in asked else asked)]
    # Moodle's "Q. 1 /2.00" holds marks.
    if re.fullmatch(rf"\W*(?:max\W*)?(?:{_ABOUT})\W*|/ ?{_NUMBER.pattern}", found.rest, re.I):
        return []
    # Quiz exports put "Response 1" or "Question 1 Response" beside other columns for it.
    response = title.lower().startswith("response") or folded(found.rest) == "response"
    return [(found.id, 1 if response else 4 if found.rest else 2)]


def further_columns(homework: Homework, cells: Sequence[str], problem: str) -> list[int]:
    """All in which a student may have put an answer to it."""
    return [
        at
        for at, title in enumerate(_titles(homework, cells))
        if _FREE_TEXT.fullmatch(folded(title))
        or problem in dict(_candidates(homework, cells[at], title))
    ]


def answer_columns(
    homework: Homework, cells: Sequence[str], student: int | None
) -> dict[str, list[int]]:
    """The best candidates for each problem that has any."""
    ranked: dict[str, dict[int, list[int]]] = {}
    for column, title in enumerate(_titles(homework, cells)):
        if column == student:
            continue
        for name, rank in _candidates(homework, cells[column], title):
            ranked.setdefault(name, {}).setdefault(rank, []).append(column)
    columns = {}
    for name, by_rank in ranked.items():
        best = columns[name] = by_rank[min(by_rank)]
        if min(by_rank) and _NUMBER.fullmatch(cells[best[0]]):  # it may head a column of points
            columns[name] = sorted(at for each in by_rank.values() for at in each)
    return columns
