"""What a class handed in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...verdicts.prose import counted, listed
from .damage import damage

MAX_CHARACTERS = 50_000  # of an answer that is judged

_DOUBTS = {
    r"^-?\d[\d. ]*,\d+\Z": "The comma may mark decimals or thousands.",
    r"^[(\[]\d+[)\]]\Z": "It may be only the problem's points, or its number.",
    r"\\(?:input|include|includegraphics|includepdf|subfile)\b|!\[[^\]\[]*\]\(|https?://"
    r"|(?i:\A.{0,40}\b(?:attach(?:ed|ments?)|e-?mailed|uploaded|handed in|on paper"
    r"|(?:see|in) (?:the |my )?(?:pdf|scan|photo|picture|image|file|upload))\b.{0,40}\Z)": (
        "It refers to another file, which is not read."
    ),
}


@dataclass(frozen=True)
class Response:
    text: str
    doubt: str = ""  # why the text may not be what the student meant to be marked
    owner: tuple[str, ...] = ()  # the student and any unread files, if its mark is theirs alone
    stand_in: str = field(default="", compare=False)  # what an export has in place of a blank
    if_wrong: str = ""  # a doubt that counts only if the answer is not right


class Account(NamedTuple):
    """A student, as a course platform knows them."""

    platform: Literal["canvas", "moodle assignment", "moodle quiz"]
    name: str
    id: str
    late: bool = False


@dataclass(frozen=True)
class Submission:
    student: str
    answers: dict[str, Response]  # for every problem, by its id
    unread: tuple[str, ...] = ()  # the files that were handed in and not read, with their digests
    superseded: bool = False  # by a later attempt
    account: Account | None = None


def answer_of(text: str) -> Response:
    if len(text) > MAX_CHARACTERS:
        return Response(text, f"It is longer than {MAX_CHARACTERS:,} characters.")
    doubts = (why for sign, why in _DOUBTS.items() if re.search(sign, text))
    return Response(text, damage(text) or next(doubts, ""))


def beside_unread_files(unread: Sequence[str]) -> str:
    return f"The answer may be in a file that was not read: {shortened(' '.join(unread), 300)}."


def perhaps_in(place: str) -> Response:
    """A blank, where the student has written something that is not marked."""
    return Response("", f"The answer may be elsewhere: {shortened(' '.join(place.split()), 300)}")


def one_of(versions: Iterable[Response]) -> Response:
    """Where versions differ, a person chooses."""
    first, *others = distinct = dict.fromkeys(versions)
    if not others:
        return first
    texts = (f"[version {n}] {answer.text}" for n, answer in enumerate(distinct, start=1))
    return Response("\n".join(texts), "Several versions were handed in.")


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
        kept = [each for each in versions if not (keep_last and each.superseded)]
        if len(versions) > 1:
            policy = "answers that differ go to review" if kept[1:] else "the last counts"
            policy += ", as the rows do not tell the last" * (keep_last and len(kept) > 1)
            notes.append(
                f"student {some([student])} has {counted(len(versions), 'submission')}: {policy}"
            )
        answers = {name: one_of(each.answers[name] for each in kept) for name in kept[0].answers}
        merged.append(replace(kept[0], answers=answers))
    notes += [f"{some(ids)} are marked as different students" for ids in alike.values() if ids[1:]]
    return merged
