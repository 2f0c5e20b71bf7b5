"""A formula of a paper, by its label."""

import difflib
import os
import re
from pathlib import Path

from ..results.passages_of import InSentence, Stretch, as_written, is_condition, stretches
from ..runtime.errors import UsageError
from .labelled import Labelled

# A paper says "B = …" or "N(ε) = …" to name a quantity, and only the quantity is wanted.
_NAME = re.compile(r"\\?[A-Za-z]+(?:_(?:\w|\\\w+|\{.*\}))?(?:\([^()]*\))?")
_STANDARD = re.compile(r"(?:[QVPr]|\\pi)(?![A-Za-z]).*")
_RELATION = re.compile(r"[<>]|\\[lg]e\b")


def _definitions(found: list[Stretch], before: InSentence, texts: list[str]) -> list[str]:
    """Those with := earlier in the file, for the names that the texts use."""
    place, needed = before.formula.place, list[str]()
    links = [
        link
        for stretch in found
        for said in stretch.said
        for link in said.formula.relations
        if link.sign == ":=" and not stretch.kind
        if link.place.file != place.file or link.place.line < place.line
    ]
    for name, link in reversed({link.left: link for link in links}.items()):
        used = re.compile(rf"(?<![A-Za-z\\]){re.escape(name)}(?![A-Za-z_])")
        is_set = any(re.match(rf"{re.escape(name)} :?=", text) for text in texts)
        if not is_set and any(used.search(text) for text in (*texts, *needed)):
            needed.append(link.text)
    return needed


def _display(stretch: Stretch, said: InSentence, line: int) -> tuple[list[str], list[str]]:
    """Of several rows, the chain that has the label, as far as its row."""
    chains = [chain for chain in said.chains if not is_condition(chain)]
    begun = [chain for chain in chains if chain[0].place.line <= line] or chains[:1]
    chain = [link for link in begun[-1] if link.place.line <= line] or begun[-1]
    if len(chains) == 1 and r"\begin{align" not in said.formula.latex:
        chain = chains[0]
    around = [
        other
        for other in stretch.said
        if other is not said
        and (stretch.kind not in ("", "proof") or other.setting.sentence == said.setting.sentence)
    ]
    given = [*stretch.in_force.get(said.formula.place.line, ()), *stretch.hypotheses(around)]
    return [as_written(chain)], [*given, *(as_written(x) for x in said.chains if is_condition(x))]


def from_paper(file: str | os.PathLike[str], label: str) -> Labelled:
    r"""The theorem or the display with this `\label`, and its hypotheses, for any assertion."""
    found = stretches(Path(file))
    theorems = [stretch for stretch in found if stretch.kind and stretch.label == label]
    displays = [
        (stretch, said, line)
        for stretch in found
        for name, line, column in stretch.labels()
        if name == label and (said := stretch.display_at(line, column)) is not None
    ]
    if len(theorems) + len(displays) > 1:
        raise UsageError(f"{file} has the label {label} twice")
    if theorems and (unread := theorems[0].unread_claim()):
        raise UsageError(f"{theorems[0].place}: {unread}, or take a display by its own label")
    if theorems and theorems[0].said:
        said, (claims, given) = theorems[0].claims()[0], theorems[0].statement()
    elif displays:
        said, (claims, given) = displays[0][1], _display(*displays[0])
    else:
        labels = [name for stretch in found for name, *_ in stretch.labels()]
        close = difflib.get_close_matches(label, labels, n=1)
        why = f"did you mean {close[0]}?" if close else "it has no label like that"
        why = "what has that label states no relation" if label in labels else why
        raise UsageError(f"{file} has no formula with the label {label}: {why}")
    given += _definitions(found, said, [*claims, *given])
    name, equals, value = claims[0].replace(" := ", " = ").partition(" = ")
    if equals and not claims[1:] and _NAME.fullmatch(name) and not _STANDARD.fullmatch(name):
        claims = [value.rpartition(" = ")[2]] if not _RELATION.search(value) else claims
    place = f"{Path(said.formula.place.file).name}:{said.formula.place.line}, {label}"
    return Labelled(r" \text{ and } ".join(claims), tuple(dict.fromkeys(given)), place)
