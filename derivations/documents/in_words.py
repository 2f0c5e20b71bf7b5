"""The few hypotheses that are understood when they are stated in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ..syntax import ReadError
from ..syntax.informal import Tree, Understanding
from ..terms import mdp
from .conventions import tree_of
from .vocabulary import Vocabulary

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


def acting_policy(sentence: str, vocabulary: Vocabulary) -> tuple[Tree, Tree] | None:
    """The name and the action in "let a be the action that π takes"."""
    named = rf"\$a\$ (?:for|be|denote) the action (?:\w+ ){{1,2}}(?:{_POLICY}|the policy (?!\$))"
    found = re.search(named, sentence)
    action = found and tree_of((found[1] or r"\pi") + "(s)", vocabulary.notation)
    return (Tree("name", "a"), action) if action else None


def hypotheses_in(
    sentence: str, heading: str, vocabulary: Vocabulary
) -> Iterator[list[Understanding]]:
    usage = vocabulary.usage
    greedy = [tuple(filter(None, found.groups())) for found in _GREEDY.finditer(sentence)]
    iterates = "policy iteration" in heading.lower() and "pi" in usage.sequences
    if iterates and not greedy and "greed" in sentence and not _INEXACT.search(heading + sentence):
        greedy.append((r"\pi_{k+1}", r"V^{\pi_k}" if usage.over_states else r"Q^{\pi_k}"))
    if _OPTIMAL_FOR_ESTIMATE.search(sentence) and _ESTIMATE.search(sentence):
        greedy.append((r"\hat \pi", r"\hat Q^*"))
    facts = [rf"{found[1]} \in \mathbb{{R}}" for found in _SCALAR.finditer(sentence)]
    iterated = usage.sequences & {*"VQvqJ"}
    if (
        _FROM_ZERO.search(sentence)
        and len(iterated) == 1
        and "$" not in sentence.replace("$0$", "")
    ):
        facts.append(f"{min(iterated)}_0 = 0")
    for found in _DISTRIBUTION.finditer(sentence):
        written = found[1] or found[2]
        starts = re.search("initial|start", sentence) and "action" not in sentence
        sort = usage.entries.get(written.strip("\\_0"), mdp.V.sort if starts else None)
        if over := {mdp.V.sort: "S", mdp.Q.sort: r"S \times A", None: ""}.get(sort):
            facts.append(rf"{written} \in \Delta({over})")
    reads = [partial(vocabulary.greedy, *pair) for pair in greedy]
    for read in (*reads, *(partial(vocabulary.read_text, fact) for fact in facts)):
        with suppress(ReadError):
            if not (understood := read())[0].opaque:
                yield understood
