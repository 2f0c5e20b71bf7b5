"""The Gradescope autograder: its zip, and what it does with one submission."""

import io
import json
import os
import stat
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from ...runtime.errors import UsageError
from ...runtime.files import write_atomically
from ...runtime.options import TIMEOUT, check_options
from ...runtime.outputs import check_replaceable, write_output
from ...runtime.workers import Pool
from ...verdicts.prose import listed
from .assignment import read_homework
from .feedback import remarks, standing
from .from_folder import files_within, read_files
from .individuals import set_apart
from .judging import findings_of
from .key import check_key
from .points import Award, marked
from .prechecks import checked

VISIBILITIES = ("hidden", "after_due_date", "after_published", "visible")
_PACKAGES = ("derivations", "numeric_check")
_SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "${AUTOGRADER_ROOT:-/autograder}/source"
python=python3
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq "$python" "$python-venv"
"$python" -m venv venv
venv/bin/python -m pip install --quiet --requirement requirements.txt
venv/bin/python -m compileall -q derivations numeric_check
"""
_RUN = """#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
export PYTHONPATH="$root/source"
exec "$root/source/venv/bin/python" -P -c \\
    'import sys; from derivations.marking.homework.gradescope import run; run(sys.argv[1])' "$root"
"""


def _own_files() -> Iterator[tuple[str, bytes]]:
    root = Path(__file__).parents[3]
    for package in _PACKAGES:
        for path in sorted((root / package).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts and path.name[0] != ".":
                yield path.relative_to(root).as_posix(), path.read_bytes()


def autograder(
    homework: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    visibility: str = "after_published",
    reveal: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> list[str]:
    """Check the key, then write a zip that holds the homework and this package. Returns notes."""
    check_options(seed, timeout)
    if visibility not in VISIBILITIES:
        raise UsageError(f"the visibility must be one of {listed(VISIBILITIES)}")
    if Path(output).suffix.lower() != ".zip":
        raise UsageError(f"cannot write {output}: its name must end in .zip")
    check_replaceable(Path(output))
    assignment = read_homework(homework)
    notes = check_key(assignment, seed, timeout)
    settings = {"visibility": visibility, "reveal": reveal, "seed": seed, "timeout": timeout}
    needs = [need for need in metadata.requires("derive") or () if "extra ==" not in need]
    scripts = {"setup.sh": _SETUP, "run_autograder": _RUN}
    texts = scripts | {
        "homework.toml": assignment.source,
        "settings.json": json.dumps(settings),
        "requirements.txt": "\n".join(needs) + "\n",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in [*((name, text.encode()) for name, text in texts.items()), *_own_files()]:
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the modes are ignored in a zip made on Windows
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    write_output(Path(output), content.getvalue())
    return notes


def _test(number: int, mark: Award, settings: dict[str, Any]) -> dict[str, Any]:
    """One that awaits a person has no score, by which Gradescope would show it as failed."""
    test = {
        "name": f"Problem {mark.problem.id}",
        "number": f"2.{number}",
        "output": "\n".join(remarks(mark, settings["reveal"])),
        "output_format": "text",
        "visibility": settings["visibility"],
    }
    if mark.points is None:
        return test | {"name": f"{test['name']} (not marked yet: a person will read it)"}
    status = "passed" if mark.points == mark.problem.points else "failed"
    return test | {"score": mark.points, "max_score": mark.problem.points, "status": status}


def _note(number: int, name: str, text: str, visibility: str) -> dict[str, Any]:
    said = {"name": name, "number": str(number), "output": text, "output_format": "text"}
    return said | {"visibility": visibility}


def run(folder: str) -> None:
    """Mark `submission` by what is in `source`, and write `results/results.json`."""
    root = Path(folder)
    settings = json.loads((root / "source/settings.json").read_bytes())
    homework = read_homework(root / "source/homework.toml")
    submissions = [read_files(homework, "", [*files_within(root / "submission")])]
    seed, timeout = settings["seed"], settings["timeout"]
    with Pool(1) as pool:  # a container may see many more cores than it has memory for
        findings = findings_of(homework, submissions, seed, timeout, pool=pool)
        shown = checked(homework, submissions[0], seed, timeout, pool=pool)
    (student,) = marked(homework, *set_apart(homework, submissions, findings), {}, []).students
    # Gradescope shows the total unless some test is still to be shown.
    later = "after_published" if settings["visibility"] == "hidden" else settings["visibility"]
    total = "" if settings["visibility"] == "hidden" else standing(homework, student)
    results = {
        "score": student.so_far,
        "visibility": settings["visibility"],
        "tests": [
            _note(1, "How your work was read", repr(shown), "visible"),
            _note(2, "Marks", total, later),
            *(_test(n, mark, settings) for n, mark in enumerate(student.marks.values(), 1)),
        ],
    }
    (root / "results").mkdir(exist_ok=True)
    write_atomically(root / "results/results.json", json.dumps(results, indent=2).encode())
