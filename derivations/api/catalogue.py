"""Choosing results by id, from the library and from a user's own file of results."""

import os
import re
import sys
import traceback
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from .. import library
from ..library import Result, Topic
from ..library.topic import Collection
from ..runtime.errors import UsageError
from ..runtime.files import reading
from ..verdicts.prose import readable

File = str | os.PathLike[str] | None


def _topics_in(path: Path, source: bytes) -> list[Topic]:
    """Run the file, as Python would. Its topics, and any of the user's that they build on."""
    module = sys.modules["derive_results"] = ModuleType("derive_results")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
        topics = [value for value in vars(module).values() if isinstance(value, Topic)]
        own = [t for topic in topics for t in topic.topics if t not in library.LAST_TOPIC.topics]
        for lemma in (lemma for topic in own for lemma in topic.own):
            _ = lemma.formula, lemma.triggers  # so that a fault in them is reported as the file's
            if not (lemma.steps or lemma.cited):
                raise ValueError(f"the proof of {lemma.name} yields no step")
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise UsageError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(path.parent))
    return list(dict.fromkeys(own))


@lru_cache(maxsize=8)
def _joined(path: Path, source: bytes) -> Topic:
    own, names = _topics_in(path, source), set(library.LAST_TOPIC.names)
    for name in (name for topic in own for name in topic.names):
        if name in names:
            raise UsageError(f"{path}: there is a result called {name} already")
        if not re.fullmatch(r"[a-z0-9]+(?:[-.][a-z0-9]+)*", name):
            raise UsageError(f"{path}: write the id {name} in a-z, 0-9, hyphens and dots")
        names.add(name)
    last = Collection(path.name, [*library.LAST_TOPIC.topics, *own])
    if last.results() == library.results():
        raise UsageError(f"{path} has no results: it needs a Topic, and `@topic.result(...)`")
    return last


def collection(results: File = None) -> Topic:
    """The topics of the library, followed by those in the Python file `results`."""
    if results is None:
        return library.LAST_TOPIC
    with reading(results):
        return _joined(Path(results).absolute(), Path(results).read_bytes())


def select(ids: Sequence[str], results: File = None) -> list[Result]:
    """The results with these ids and their parts, in order. With no ids, all of those in the file
    `results`, or else in the library."""
    last = collection(results)
    if not ids:
        return last.results()[0 if results is None else len(library.results()) :]
    try:
        wanted = {result for id in ids for result in last.find(id)}
    except library.UnknownResult as error:
        raise UsageError(f"{error} (`derive list` gives the ids)") from None
    return [result for result in last.results() if result in wanted]


def explained(id: str, results: File = None) -> Sequence[Result]:
    """As `select`; or else the standard facts with this id, or with this title, as proofs cite."""
    try:
        return select([id], results)
    except UsageError:
        wanted, lemmas = id.strip().lower(), collection(results).lemmas
        named = [each for each in lemmas if each.name == wanted]
        if found := named or [each for each in lemmas if readable(each.title).lower() == wanted]:
            return found
        raise


def list_results(results: File = None) -> list[Result]:
    """Every result, in an order in which nothing is used before it is shown."""
    return select([], results)


def result(id: str, results: File = None) -> Result:
    """The one result with this id. Its `bound` is a plain SymPy expression."""
    found = select([id], results)
    exact = [each for each in found if each.name == id.strip().lower()] or found
    if len(exact) > 1:
        raise UsageError(f"{id} has parts: choose from {', '.join(each.name for each in exact)}")
    return exact[0]
