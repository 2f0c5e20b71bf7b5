"""`show` explains whatever a proof may cite."""

import pytest

from derivations import UsageError, library, show


@pytest.mark.parametrize("topic", library.LAST_TOPIC.topics, ids=lambda topic: topic.title)
def test_every_standard_fact_can_be_shown(topic):
    for fact in (lemma for lemma in topic.own if not lemma.headline):
        assert show(fact.name).startswith(f"{fact.name}: ")


def test_a_fact_is_found_by_the_title_that_proofs_cite():
    shown = show("Triangle inequality")
    assert "‖u + v‖∞ ≤ ‖u‖∞ + ‖v‖∞" in shown
    assert "triangle-l1: " in shown


def test_an_axiom_has_no_proof_and_rests_on_itself():
    shown = show("banach")
    assert "Proof." not in shown
    assert "  - banach: " in shown


def test_an_unknown_id_is_still_refused():
    with pytest.raises(UsageError, match="did you mean model-error"):
        show("model-eror")
