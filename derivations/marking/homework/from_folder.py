"""Submissions in a folder, with a file or a folder for each student."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ...runtime.errors import UsageError
from .assignment import Homework
from .formats import is_plain, is_text, text_of
from .platforms import owners
from .sections import split_up
from .submissions import (
    Account,
    Response,
    Submission,
    answer_of,
    beside_unread_files,
    one_of,
    perhaps_in,
    some,
)
from .tables import cleaned

_BY_PRODUCTS = (
    ".aux", ".bbl", ".bib", ".blg", ".cls", ".fdb_latexmk", ".fls", ".log", ".out", ".sty",
    ".synctex.gz", ".toc",
)  # fmt: skip
_IMPERSONAL = re.compile(
    "hw|homework|pset|assignment|(?:assign)?submission|file|onlinetext|scan|late|final|main|student"
    "|solutions?|answers?"
)
_BY_ITS_PLACE = "It has no label, and was found by counting sections or items that are not as set."
_NO_TEXT = "There is no .tex, .md, .qmd or .ipynb file, and other kinds are not read."
_UNDECODED = (
    "No .tex, .md, .qmd or .ipynb file could be read: it must be UTF-8, at most 1 MiB, and no link."
)
_MOST_NAMESAKES = 6  # a word in more names than this is the course's, and no student's


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def files_within(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        yield from (Path(parent, name) for name in sorted(names) if not _is_litter(name))


def _described(path: Path) -> str:
    """With a digest, so that a decision on this file does not pass to the next of its name."""
    digest = "not read"
    if is_plain(path) and os.access(path, os.R_OK):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    return f"[file {cleaned(path.name)}, {digest}]"


def read_files(
    homework: Homework, student: str, files: Sequence[Path], nearby: Sequence[Path] = ()
) -> Submission:
    """A problem whose heading is not found goes to a person, as does a blank beside a file that
    is not read. `nearby` has such files that may be this student's too."""
    ids = [problem.id for problem in homework.problems]
    texts = {path: text for path in files if (text := text_of(path)) is not None}
    found: dict[str, list[str]] = {}
    splits = [split_up(text, path.suffix.lower() == ".tex", ids) for path, text in texts.items()]
    for split in splits:
        for name, versions in split.answers.items():
            found.setdefault(name, []).extend(versions)
    everything = "\n".join(texts[path] if path in texts else _described(path) for path in files)
    textless = _UNDECODED if any(map(is_text, files)) else _NO_TEXT
    missing = Response(everything, "No heading for this problem was found." if texts else textless)
    answers = {
        name: one_of(map(answer_of, found[name])) if name in found else missing for name in ids
    }
    for name in {name for split in splits for name in split.unsure} & found.keys():
        answers[name] = replace(answers[name], if_wrong=_BY_ITS_PLACE)
    for problem, following in pairwise(homework.problems):
        if problem.id in found and following.id not in found:
            doubt = f"It may run on into problem {following.id}, whose heading was not found."
            if problem.claim:
                answers[problem.id] = Response(answers[problem.id].text, doubt)
            elif "\n" in answers[problem.id].text:
                answers[problem.id] = replace(answers[problem.id], if_wrong=doubt)
    others = [path for path in (*files, *nearby) if path not in texts]
    unread = tuple(_described(p) for p in others if not p.name.lower().endswith(_BY_PRODUCTS))
    rival = any(is_text(path) for path in others)  # it may be another version
    stray = " ".join(split.stray for split in splits)
    for name, answer in answers.items():
        if unread and not answer.doubt and (rival or not answer.text):
            answers[name] = Response(answer.text, beside_unread_files(unread))
        elif not (answer.text or answer.doubt) and stray.strip():
            answers[name] = perhaps_in(stray)
    return Submission(student, answers, unread)


def _namesakes(names: Collection[str]) -> dict[str, list[str]]:
    """For each name, the others that may be the same student's, as `ann_hw1` and `Ann_scan` may."""
    by_word: dict[str, set[str]] = {}
    for name in names:
        first, *_ = words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name)) or [""]
        for word in (first, *re.findall(r"[^\W\d_]{2,}|\d{3,}", " ".join(words))):
            if not _IMPERSONAL.fullmatch(word.casefold().rstrip("0123456789")) or word == name:
                by_word.setdefault(word.casefold(), set()).add(name)
    alike = {name: set[str]() for name in names}
    for group in by_word.values():
        for name in group if len(group) <= _MOST_NAMESAKES else ():
            alike[name] |= group - {name}
    return {name: sorted(others) for name, others in alike.items()}


def read_folder(homework: Homework, folder: Path, notes: list[str]) -> list[Submission]:
    students: dict[str, list[Path]] = {}
    accounts: dict[str, Account] = {}
    try:
        entries = [path for path in sorted(folder.iterdir()) if not _is_litter(path.name)]
        known = owners([path.name for path in entries])
        for path in entries:
            nested = path.is_dir() and not path.is_symlink()
            name = cleaned(path.name if nested else path.stem)
            if account := known.get(path.name):
                accounts[name := cleaned(f"{account.name}_{account.id}")] = account
            students.setdefault(name, []).extend(files_within(path) if nested else [path])
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    for name, files in students.items():
        readable = [cleaned(path.name) for path in files if is_text(path)]
        if len(readable) > 1:
            notes.append(
                f"student {some([name])} has the files {some(readable)}: "
                "answers that differ go to review"
            )
        elif not readable:
            notes.append(f"student {some([name])} has no file of text, and goes to review")
    textless = {name for name, files in students.items() if all(text_of(f) is None for f in files)}
    submissions = []
    for name, namesakes in _namesakes(students).items():
        alike = [other for other in namesakes if not {name, other} <= accounts.keys()]
        nearby = [path for other in alike if other in textless for path in students[other]]
        own = read_files(homework, name, students[name], nearby)
        if alike and set(own.answers.values()) == {Response("")}:
            own = replace(own, answers=dict.fromkeys(own.answers, perhaps_in(some(alike))))
        submissions.append(replace(own, account=accounts.get(name)))
    return submissions
