"""What has been judged so far, so that a run goes on where the last one stopped."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...verdicts.verdict import Printed
from ..proofs import StepFinding
from .assignment import Problem
from .points import Appraisal

JOURNAL = ".derive-judged.jsonl"


def _printed(fields: dict[str, str] | None) -> Any:
    return fields and Printed(**fields)


def _appraisal(fields: dict[str, Any]) -> Appraisal:
    steps = (
        StepFinding(**x | {name: _printed(x[name]) for name in ("reading", "written")})
        for x in fields["steps"]
    )
    whole: dict[str, Any] = {"steps": tuple(steps), "milestones": tuple(fields["milestones"])}
    return Appraisal(**fields | whole | {"reading": _printed(fields["reading"])})


class Journal:
    """A line is added for each text. One that a crash has cut short is passed over."""

    def __init__(self, folder: Path, seed: int, timeout: float) -> None:
        self._path, self._seed, self._timeout = folder / JOURNAL, seed, timeout
        self._known: dict[str, Appraisal] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError, TypeError, KeyError):
                key, fields = json.loads(line)
                self._known[key] = _appraisal(fields)

    def _key(self, problem: Problem, text: str) -> str:
        """It changes with the program too."""
        from ...documents.cache import key_of

        judged = replace(problem, points=0, credit={}, question="", solution="", column="")
        return key_of(partial(tuple, (judged, text, self._timeout)), self._seed).hex()

    def get(self, problem: Problem, text: str) -> Appraisal | None:
        return self._known.get(self._key(problem, text)) if self._known else None

    def put(self, problem: Problem, text: str, found: Appraisal) -> None:
        if not found.unfinished:
            with self._path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([self._key(problem, text), asdict(found)]))
