"""No result changes unnoticed. If a change is meant: `pytest tests/testing --derive-update`."""

from pathlib import Path

import pytest
from library_page import library_page

from derivations import library

PAGE = Path(__file__).parents[2] / "docs" / "library.md"
RESULTS = library.results()


@pytest.mark.slow
@pytest.mark.parametrize("result", RESULTS, ids=lambda result: result.name)
def test_a_result_is_as_locked(derive_lock, result):
    derive_lock.check(result.name, result)


def test_no_result_has_gone(derive_lock):
    derive_lock.check_names(result.name for result in RESULTS)


def test_the_manual_has_the_library_as_it_is(pytestconfig):
    if pytestconfig.getoption("derive_update"):
        PAGE.write_text(library_page(), "utf-8", newline="\n")
    assert PAGE.read_text("utf-8") == library_page(), "run this file with --derive-update"
