"""The hooks. pytest loads this module in every run, so it imports nothing more until asked."""

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .lock import Lock

_LOCK = pytest.StashKey["Lock"]()
_DOCUMENTS = (".tex", ".md", ".qmd")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("derive").addoption(
        "--derive-update",
        action="store_true",
        help="record new and changed bounds in the lock file",
    )
    parser.addini("derive_lock", "the lock file of bounds", default="derive.lock")
    parser.addini("derive_documents", "patterns of documents to check, such as *.tex", "args")
    parser.addini("derive_timeout", "seconds for each step of a document")
    parser.addini("derive_macros", "files of macros that the documents use", "paths")
    parser.addini(
        "derive_skip", "verdicts that skip a step and do not fail it, such as open", "args"
    )


@pytest.fixture(scope="session")
def derive_lock(pytestconfig: pytest.Config) -> "Lock":
    """The project's lock file: `derive_lock.check(name, bound, given)`."""
    from .lock import Lock

    update = pytestconfig.getoption("derive_update")
    if update and hasattr(pytestconfig, "workerinput"):
        pytest.fail("only one process may write the lock file: add -n 0", pytrace=False)
    path = pytestconfig.rootpath / pytestconfig.getini("derive_lock")
    pytestconfig.stash[_LOCK] = Lock(path, update, getattr(pytestconfig, "cache", None))
    return pytestconfig.stash[_LOCK]


def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter", config: pytest.Config
) -> None:
    lock = config.stash.get(_LOCK, None)
    if lock is not None and lock.updates:
        terminalreporter.section(f"updated {lock.path.name}")
        for update in lock.updates:
            terminalreporter.line(update)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A document is a test file if it is named as one, or matches `derive_documents`."""
    patterns = parent.config.getini("derive_documents")
    if file_path.suffix.lower() not in _DOCUMENTS:
        return None
    if not (parent.session.isinitpath(file_path) or any(map(file_path.match, patterns))):
        return None
    from .steps import Document

    return Document.from_parent(parent, path=file_path)
