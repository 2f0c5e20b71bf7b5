"""Choosing results by id, from the library and from a user's own file of results."""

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
from ..runtime.options import File
from ..tactics import ProofError
from ..verdicts.prose import readable

Files = File | tuple[File, ...]
_WRITTEN = (".tex", ".ltx", ".md", ".markdown", ".qmd")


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


def _own_topics(path: Path, source: bytes, earlier: Topic) -> list[Topic]:
    if path.suffix.lower() in _WRITTEN:
        from .written_theorems import topic_in  # the library alone needs no reader of documents

        return [topic_in(path, earlier)]
    own = _topics_in(path.absolute(), source)
    for name in (name for topic in own for name in topic.names):
        if not re.fullmatch(r"[a-z0-9]+(?:[-.][a-z0-9]+)*", name):
            raise UsageError(f"{path}: write the id {name} in a-z, 0-9, hyphens and dots")
    if not any(lemma.headline for topic in own for lemma in topic.own):
        raise UsageError(f"{path} has no results: it needs a Topic, and `@topic.result(...)`")
    return own


@lru_cache(maxsize=8)
def _joined(path: Path, source: bytes, earlier: Topic, folder: Path) -> Topic:
    """`source` and the working `folder` tell one file from another in the cache."""
    own, names = _own_topics(path, source, earlier), set(earlier.names)
    for name in (name for topic in own for name in topic.names):
        if name in names:
            raise UsageError(f"{path}: there is a result called {name} already")
        names.add(name)
    return Collection(path.name, [*earlier.topics, *own])


def collection(results: Files = None) -> Topic:
    """The topics of the library, followed by those in the file or files `results`."""
    last = library.LAST_TOPIC
    for file in results if isinstance(results, tuple) else (results,):
        if file is not None:
            with reading(file):
                last = _joined(Path(file), Path(file).read_bytes(), last, Path.cwd())
    return last


def is_own(result: Result) -> bool:
    return result.topic not in library.LAST_TOPIC.topics


def standing_of(result: Result) -> tuple[str, str]:
    """Its status, and the fault in its proof. One of a user's own is proved first."""
    try:
        _ = is_own(result) and result.proof
    except ProofError as error:
        return "failed", str(error).partition("\n")[0]
    return result.status, ""


def select(ids: Sequence[str], results: Files = None, exactly: bool = False) -> list[Result]:
    """The results with these ids and, unless `exactly`, their parts, in order. With no ids, all of
    those in the file `results`, or else in the library."""
    last, wanted = collection(results), set[Result]()
    if not ids:
        return last.results()[0 if results is None else len(library.results()) :]
    for id in ids:
        try:
            found = last.find(id)
        except library.UnknownResult as error:
            raise UsageError(f"{error} (`derive list` gives the ids)") from None
        wanted.update([x for x in found if exactly and x.name == id.strip().lower()] or found)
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


def result(id: str, results: Files = None) -> Result:
    """The one result with this id. Its `bound` is a plain SymPy expression."""
    exact = select([id], results, exactly=True)
    if len(exact) > 1:
        raise UsageError(f"{id} has parts: choose from {', '.join(each.name for each in exact)}")
    return exact[0]
