import subprocess

import pytest

from derivations import library
from derivations.publish.chapter import chapter
from derivations.publish.running_order import needed_by
from derivations.results.verification import Verification


@pytest.fixture(scope="session")
def draft():
    """The text does not depend on the figures of the cross-check, so these stand in for them."""

    def write(wanted, **options):
        results = needed_by(wanted, library.LAST_TOPIC)
        checks = [Verification(each.name, "proved", 2000, 0, 0.5, ("banach",)) for each in results]
        return chapter(wanted, checks, library.LAST_TOPIC, **options)

    return write


@pytest.fixture(scope="session")
def whole(draft):
    return draft(library.results())


@pytest.fixture
def compiled(pdflatex, tmp_path):
    """The log of pdflatex, in a folder with nothing else that the source could need."""

    def run(source, passes=2):
        (tmp_path / "notes.tex").write_text(source, "utf-8")
        command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "notes.tex"]
        for _ in range(passes):
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        return done.stdout

    return run
