"""The few hypotheses that are understood when they are stated in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from ..syntax import ReadError
from .definitions import declaration, greedy_for
from .vocabulary import Read, Vocabulary

_POLICY = r"\$((?:\\(?:hat|bar|tilde) )?\\(?:pi|mu)[^$(]*)\$"
_IS = r",?(?: (?:is|be|to|being|as|a|an|the|any|its|that|which|denotes?|policy|acts?|chosen))*"
_FOR = r"(?:for|with respect to|w\.?r\.?t\.?|to|on|of|in|from)(?: the(?: [\w-]+){1,3})? \$([^$]+)\$"
_GREEDY = re.compile(
    rf"{_POLICY}{_IS} greed(?:y|ily)(?: policy)? {_FOR}|(?<!-)greedy policy {_POLICY} {_FOR}"
)
_OPTIMAL_FOR_ESTIMATE = re.compile(
    rf"\$\\hat \\pi\${_IS} optimal|(?<!-)\boptimal policy[^.$]{{0,40}} \$\\hat \\pi\$"
    r"|(?<!-)\boptimal policy[^.]*\$\\hat \\pi\$ (?:for |be |is )?(?:one|that) (?:of|in|for)"
)
_ESTIMATE = re.compile(
    r"empirical|estimated|\\hat [PM]|\\hat \\pi\$[^$]* in the (?:learned )?model"
)
_WEIGHTS = r"\$(\\(?:mu|nu|rho)(?:_0)?|d_0)\$"
_DISTRIBUTION = re.compile(
    rf"distribution {_WEIGHTS}|{_WEIGHTS}{_IS}(?: [\w-]+){{0,3}} distribution"
)
_SCALAR = re.compile(r"(?:any|every|all|an?) (?:scalars?|real numbers?) \$([b-dxyz])\$")
_FROM_ZERO = re.compile(
    r"(?i)\b(?:start|begin|initiali[sz]|iteration)\w* (?:[\w-]+ ){0,3}(?:from|at|with|to) (?:the )?"
    r"(?:(?:all[- ])?zeros?\b|\$0\$)"
)
_INEXACT = re.compile(
    r"(?i)approx|soft|conservative|modified|optimistic|mirror|natural|error|-greedy"
)


def acting_policy(sentence: str) -> str:
    """The policy in "let a be the action that π takes"."""
    named = rf"\$a\$ (?:for|be|denote) the action (?:\w+ ){{1,2}}(?:{_POLICY}|the policy (?!\$))"
    found = re.search(named, sentence)
    return (found[1] or r"\pi") if found else ""


def hypotheses_in(sentence: str, heading: str, vocabulary: Vocabulary) -> Iterator[Read]:
    habits = vocabulary.habits
    reads = [
        greedy_for(vocabulary, *filter(None, found.groups()))
        for found in _GREEDY.finditer(sentence)
    ]
    iterates = "policy iteration" in heading.lower() and "pi" in habits.sequences
    if iterates and not reads and "greed" in sentence and not _INEXACT.search(heading + sentence):
        values = r"V^{\pi_k}" if habits.over_states else r"Q^{\pi_k}"
        reads.append(greedy_for(vocabulary, r"\pi_{k+1}", values))
    if _OPTIMAL_FOR_ESTIMATE.search(sentence) and _ESTIMATE.search(sentence):
        reads.append(greedy_for(vocabulary, r"\hat \pi", r"\hat Q^*"))
    iterated = habits.sequences & {*"VQvqJ"}
    if (
        _FROM_ZERO.search(sentence)
        and len(iterated) == 1
        and "$" not in sentence.replace("$0$", "")
    ):
        with suppress(ReadError):
            reads.append(vocabulary.read(f"{min(iterated)}_0 = 0"))
    for found in _SCALAR.finditer(sentence):
        reads.append(declaration(vocabulary, found[1], r"\mathbb{R}"))
    for found in _DISTRIBUTION.finditer(sentence):
        written = found[1] or found[2]
        starts = bool(re.search("initial|start", sentence)) and "action" not in sentence
        over = {1: "S", 2: r"S \times A"}.get(habits.over.get(written.strip("\\_0"), starts))
        if over:
            reads.append(declaration(vocabulary, written, rf"\Delta({over})"))
    return filter(None, reads)
