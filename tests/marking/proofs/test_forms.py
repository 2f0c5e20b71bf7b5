"""Proofs in each form of argument, sound and subtly unsound. The cases are model-labelled.

A case that is `left` may go to a person. No case may get another verdict than its label.
"""

import json
from pathlib import Path

import pytest
from quick import sampled

from derivations.marking.proofs import review_proof

LINES = Path(__file__).with_name("forms.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", sampled(map(json.loads, LINES), 12), ids=lambda case: case["id"])
def test_a_form_of_argument(case):
    found = review_proof(case["claim"], case["proof"], case["given"], timeout=600)
    assert found.verdict in (case["label"], *["undecided"] * case.get("left", False))
    assert found.verdict != "wrong" or found.line == case["line"]
