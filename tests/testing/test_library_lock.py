"""No result changes unnoticed. If a change is meant: `pytest tests/testing --derive-update`."""

import pytest

from derivations import library
from derivations.terms.binding import sort_variables
from derivations.terms.sorts import ANY
from derivations.testing.formulas import read_entry, read_together

RESULTS = library.results()


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: result.name)
def test_a_result_is_as_locked(derive_lock, result):
    derive_lock.check(result.name, result)


def test_no_result_has_gone(derive_lock):
    derive_lock.check_names(result.name for result in RESULTS)


def test_every_entry_can_be_read_back():
    """But for those on an arbitrary domain, which has no notation: any change to them fails."""
    for result in RESULTS:
        if ANY in sort_variables(result.statement.claim):
            continue
        (bound,) = read_together([result], ())
        assert {*bound.hypotheses} <= {*result.statement.assumptions}, result.name
        assert read_entry(bound.entry(), bound.variables).entry() == bound.entry(), result.name
