"""A formula of a paper, by its label."""

import difflib
import os
import re
from pathlib import Path

from ..documents import Relation
from ..results.passages_of import InSentence, Stretch, as_written, is_condition, stretches
from ..runtime.errors import UsageError
from .labelled import Labelled
from .rows import Position, position, row_of

# A paper says "B = …" or "N(ε) = …" to name a quantity, and only the quantity is wanted.
_NAME = re.compile(r"\\?[A-Za-z]+(?:_(?:\w|\\\w+|\{.*\}))?(?:\([^()]*\))?")
_STANDARD = re.compile(r"(?:[QVPr]|\\pi)(?![A-Za-z]).*")
_RELATION = re.compile(r"[<>]|\\(?:[lg]e|implies|iff)\b")
_RANGE = re.compile(r"[<>]|\\(?:in|[lg]eq?)\b")
_NUMBER = re.compile(r"-?[\d./]+")


def _uses(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z\\]){re.escape(name)}(?![A-Za-z_])", text))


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
        is_set = any(re.match(rf"{re.escape(name)} :?=", text) for text in texts)
        if not is_set and any(_uses(name, text) for text in (*texts, *needed)):
            needed.append(link.text)
    return needed


def _qualifies(chain: list[Relation], first: list[Relation]) -> bool:
    """Whether it only gives a range or a value to a letter of the row's first formula, as
    in "B = L/n, n ≥ 1, L = log 2"."""
    sides = [chain[0].left, *(link.right for link in chain)]
    signs = {link.sign for link in chain}
    letters = (
        sides[:1]
        if signs <= {"=", ":=", r"\in"}
        else [x for x in sides if not _NUMBER.fullmatch(x)]
    )
    if not chain[0].aside or chain[0].arrow or len(letters) != 1 or not _NAME.fullmatch(letters[0]):
        return False
    return _uses(letters[0], " ".join(link.right for link in first))


def _display(stretch: Stretch, said: InSentence, label: Position) -> tuple[list[str], list[str]]:
    """What the label's row states. A chain is taken from its start, as far as that row."""
    start, end = row_of(label, position(said.formula.place), stretch.lines)
    chains = [[link for link in chain if position(link.place) < end] for chain in said.chains]
    chains = [chain for chain in chains if chain and not is_condition(chain)]
    # A row with no sign of its own goes on with the one above it.
    own = [chain for chain in chains if position(chain[-1].place) >= start] or chains[-1:]
    if not own:
        raise UsageError(f"{said.formula.place.file}:{label[0]}: this row states no relation")
    claims: list[str] = []
    beside = [x[0].quantifier for x in own if _RANGE.search(x[0].quantifier)]
    for chain in own:
        if claims and _qualifies(chain, own[0]):
            beside.append(as_written(chain))
        elif claims and chain[0].arrow in ("implies", "iff"):
            claims[-1] += rf" \{chain[0].arrow} {as_written(chain)}"
        else:
            claims.append(as_written(chain))
    around = [
        other
        for other in stretch.said
        if other is not said
        and (stretch.kind not in ("", "proof") or other.setting.sentence == said.setting.sentence)
    ]
    given = [*stretch.in_force.get(said.formula.place.line, ()), *stretch.hypotheses(around)]
    return claims, [*given, *beside, *(as_written(x) for x in said.chains if is_condition(x))]


def from_paper(file: str | os.PathLike[str], label: str) -> Labelled:
    r"""The theorem or the display with this `\label`, and its hypotheses, for any assertion."""
    found = stretches(Path(file))
    theorems = [stretch for stretch in found if stretch.kind and stretch.label == label]
    displays = [
        (stretch, said, (line, column))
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
