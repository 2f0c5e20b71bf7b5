"""The hooks of derive, which pytest loads in every run of every project.

They stand outside the package and import it only when asked, since a project may have a
`derivations` of its own.
"""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from derivations.testing.lock import Lock

_LOCK = pytest.StashKey["Lock"]()
_DOCUMENTS = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".rst", ".ipynb")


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
    from derivations.testing.lock import Lock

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


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    """A document is checked if it matches `derive_documents`, or else if it is named on the
    command line and no other plugin, such as doctest, has a use for it."""
    others = yield
    if file_path.suffix.lower() not in _DOCUMENTS:
        return others
    listed = any(map(file_path.match, parent.config.getini("derive_documents")))
    if not listed and (others or not parent.session.isinitpath(file_path)):
        return others
    from derivations.testing.document_tests import DocumentFile

    return [*others, DocumentFile.from_parent(parent, path=file_path)]
