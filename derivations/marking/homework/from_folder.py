"""Submissions in a folder, with a file or a folder for each student."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ...runtime.errors import UsageError
from .assignment import Homework
from .sections import sections
from .submissions import Response, Submission, answer_of, beside_unread_files, one_of, some
from .tables import cleaned

MAX_BYTES = 2**20  # of a student's file
_SUFFIXES = (".tex", ".md", ".markdown", ".txt")
_BY_PRODUCTS = (
    ".aux", ".bbl", ".bib", ".blg", ".cls", ".fdb_latexmk", ".fls", ".log", ".out", ".sty",
    ".synctex.gz", ".toc",
)  # fmt: skip
_CANVAS_NAME = re.compile(r"[^\W\d][^_]*_(?:late_)?\d+(?=_\d+_)")  # then the file's number and name


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def files_within(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        yield from (Path(parent, name) for name in sorted(names) if not _is_litter(name))


def _is_plain(path: Path) -> bool:
    """A link could lead to the key, or to another student's work."""
    return path.is_file() and not path.is_symlink()


def _text(path: Path) -> str | None:
    if path.suffix.lower() not in _SUFFIXES or not _is_plain(path):
        return None
    try:
        return cleaned(path.read_text("utf-8-sig")) if path.stat().st_size <= MAX_BYTES else None
    except (OSError, UnicodeDecodeError):
        return None


def _described(path: Path) -> str:
    """With a digest, so that a decision on this file does not pass to the next of its name."""
    digest = "not read"
    if _is_plain(path) and os.access(path, os.R_OK):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    return f"[file {cleaned(path.name)}, {digest}]"


def read_files(
    homework: Homework, student: str, files: Sequence[Path], nearby: Sequence[Path] = ()
) -> Submission:
    """A problem whose heading is not found goes to a person, as does a blank beside a file that
    is not read. `nearby` has such files that may be this student's too."""
    ids = [problem.id for problem in homework.problems]
    texts = {path: text for path in files if (text := _text(path)) is not None}
    found: dict[str, list[str]] = {}
    for path, text in texts.items():
        for name, versions in sections(text, path.suffix.lower() == ".tex", ids).items():
            found.setdefault(name, []).extend(versions)
    everything = "\n".join(texts[path] if path in texts else _described(path) for path in files)
    missing = Response(
        everything,
        "No heading for this problem was found."
        if texts
        else "No .tex or .md file could be read: it must be UTF-8, at most 1 MiB, and no link.",
    )
    answers = {
        name: one_of(map(answer_of, found[name])) if name in found else missing for name in ids
    }
    for problem, following in pairwise(homework.problems):
        if problem.claim and problem.id in found and following.id not in found:
            doubt = f"It may run on into problem {following.id}, whose heading was not found."
            answers[problem.id] = Response(answers[problem.id].text, doubt)
    others = [path for path in (*files, *nearby) if path not in texts]
    unread = tuple(_described(p) for p in others if not p.name.lower().endswith(_BY_PRODUCTS))
    rival = any(path.suffix.lower() in _SUFFIXES for path in others)  # it may be another version
    for name, answer in answers.items():
        if unread and not answer.doubt and (rival or not answer.text):
            answers[name] = Response(answer.text, beside_unread_files(unread))
    return Submission(student, answers, unread)


def _may_be_one_student(name: str, other: str) -> bool:
    """As are `ann` and `Ann_scan`, or two files as Canvas names them."""
    short, long = sorted((name.casefold(), other.casefold()), key=len)
    short = canvas[0] if (canvas := _CANVAS_NAME.match(short)) else short
    return long.startswith(short) and not long[len(short) : len(short) + 1].isalnum()


def read_folder(homework: Homework, folder: Path, notes: list[str]) -> list[Submission]:
    students: dict[str, list[Path]] = {}
    try:
        for path in sorted(folder.iterdir()):
            if not _is_litter(path.name):
                nested = path.is_dir() and not path.is_symlink()
                name = cleaned(path.name if nested else path.stem)
                students.setdefault(name, []).extend(files_within(path) if nested else [path])
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    for name, files in students.items():
        readable = [cleaned(path.name) for path in files if path.suffix.lower() in _SUFFIXES]
        if len(readable) > 1:
            notes.append(
                f"student {some([name])} has the files {some(readable)}: "
                "answers that differ go to review"
            )
        elif not readable:
            notes.append(f"student {some([name])} has no .tex or .md file, and goes to review")
    textless = [name for name, files in students.items() if all(_text(f) is None for f in files)]
    submissions = []
    for name, files in students.items():
        alike = [other for other in textless if other != name and _may_be_one_student(name, other)]
        nearby = [path for other in alike for path in students[other]]
        submissions.append(read_files(homework, name, files, nearby))
    return submissions
