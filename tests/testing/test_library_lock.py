"""No result changes unnoticed. If a change is meant: `pytest tests/testing --derive-update`."""

import pytest

from derivations import library

RESULTS = library.results()


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: result.name)
def test_a_result_is_as_locked(derive_lock, result):
    derive_lock.check(result.name, result)


def test_no_result_has_gone(derive_lock):
    derive_lock.check_names(result.name for result in RESULTS)
