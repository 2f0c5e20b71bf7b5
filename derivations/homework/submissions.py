"""What a class handed in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..prose import counted, listed

MAX_CHARACTERS = 50_000  # of an answer that is judged

_DOUBTS = {
    r"^(?:\d{4}-\d\d-\d\d|\d\d?([/.-])\d\d?\1\d{4}|\d\d?-(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct"
    r"|nov|dec))(?: [\d:]+)?\Z": "A spreadsheet may have turned a fraction into this date.",
    r"^#[A-Z/0]+[?!]?\Z": "A spreadsheet has replaced the answer by an error.",
    r"^-?\d[\d. ]*,\d+\Z": "The comma may mark decimals or thousands.",
    r"\\(?:input|include|includegraphics|includepdf|subfile)\b|!\[[^\]\[]*\]\(|https?://": (
        "It refers to another file, which is not read."
    ),
}


@dataclass(frozen=True)
class Answer:
    text: str
    doubt: str = ""  # why the text may not be what the student meant to be marked


@dataclass(frozen=True)
class Submission:
    student: str
    answers: dict[str, Answer]  # for every problem, by its id


def answer_of(text: str) -> Answer:
    if len(text) > MAX_CHARACTERS:
        return Answer(text, f"It is longer than {MAX_CHARACTERS:,} characters.")
    return Answer(text, next((why for sign, why in _DOUBTS.items() if re.search(sign, text)), ""))


def one_of(versions: Iterable[Answer]) -> Answer:
    """Where versions differ, a person chooses."""
    first, *others = distinct = dict.fromkeys(versions)
    if not others:
        return first
    texts = (f"[version {n}] {answer.text}" for n, answer in enumerate(distinct, start=1))
    return Answer("\n".join(texts), "Several versions were handed in.")


def some(names: Sequence[str]) -> str:
    """Names within a message, each cut to a line."""
    return listed([f'"{shortened(" ".join(name.split()), 60)}"' for name in names])


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def without_duplicates(
    submissions: Iterable[Submission], keep_last: bool, notes: list[str]
) -> list[Submission]:
    by_student: dict[str, list[Submission]] = {}
    for submission in submissions:
        by_student.setdefault(submission.student, []).append(submission)
    merged, alike = [], dict[str, list[str]]()
    for student, versions in by_student.items():
        alike.setdefault(student.casefold().lstrip("0"), []).append(student)
        if len(versions) > 1:
            policy = "the last counts" if keep_last else "answers that differ go to review"
            notes.append(
                f"student {some([student])} has {counted(len(versions), 'submission')}: {policy}"
            )
        kept = versions[-1:] if keep_last else versions
        answers = {name: one_of(each.answers[name] for each in kept) for name in kept[0].answers}
        merged.append(Submission(student, answers))
    notes += [f"{some(ids)} are marked as different students" for ids in alike.values() if ids[1:]]
    return merged
