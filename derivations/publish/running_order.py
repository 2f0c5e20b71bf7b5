"""The order of the reference, which the headings of lectures/parts/reference.md give.

The library's order is that of proof, which scatters the parts of a result. A result that is not
named there needs no entry: it appears in a section named after its topic.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..library import Result, Topic
from .markup import Element, Run, TypedMath
from .shelf import part_file


@dataclass(frozen=True)
class Heading:
    label: str
    title: str
    families: str  # ids without their parts, between spaces
    kind: str = "Theorem"


def _as_typed(runs: Sequence[Run]) -> str:
    return "".join(f"${run.source}$" if isinstance(run, TypedMath) else str(run) for run in runs)


def reference_text() -> dict[str, tuple[Element, list[Element]]]:
    """Each heading of reference.md by its label, with what stands under it."""
    sections: list[tuple[Element, list[Element]]] = []
    for element in part_file("reference").elements:
        if element.kind == "heading":
            sections.append((element, []))
        else:
            sections[-1][1].append(element)
    return {heading.tag.label: (heading, text) for heading, text in sections}


def _named_headings() -> Iterator[Heading]:
    for label, (heading, _) in reference_text().items():
        families, kind = heading.tag.option("results"), heading.tag.option("kind", "Theorem")
        yield Heading(label, _as_typed(heading.runs), families, kind)


def family(result: Result) -> str:
    return result.name.partition(".")[0]


def mains(last: Topic) -> set[Result]:
    """Results that are no part of another, and the parts of those that consist of parts alone.

    Among the latter, `x.a-uniform` is a variant of `x.a`.
    """
    results = last.results()
    names = {result.name for result in results}
    return {
        result
        for result in results
        if result.name == family(result)
        or not (family(result) in names or "-" in result.name.partition(".")[2])
    }


def needed_by(wanted: Sequence[Result], last: Topic) -> list[Result]:
    """The results and all that their proofs cite, in the library's order."""
    needed: set[object] = set(wanted)
    for lemma in reversed(last.lemmas):
        if lemma in needed:
            needed.update(lemma.cites)
    return [result for result in last.results() if result in needed]


def _headings(last: Topic) -> dict[str, Heading]:
    found = {name: heading for heading in _named_headings() for name in heading.families.split()}
    for number, topic in enumerate(last.topics):
        heading = Heading(f"topic-{number}", topic.title, "")
        for lemma in topic.own:
            if lemma.headline:
                found.setdefault(family(lemma), heading)
    return found


def arranged(results: Sequence[Result], last: Topic) -> dict[Heading, list[Result]]:
    """Each family together: what its main results need, those, and then its other parts.

    A part that cites something from further on follows that instead.
    """
    headings, main = _headings(last), mains(last)
    order = list(headings)
    leading = set(main)
    for result in reversed(last.results()):
        if result in leading:
            leading.update(each for each in result.cites if family(each) == family(result))
    keys: dict[object, tuple[int, int]] = {}
    for lemma in last.lemmas:
        own = order.index(family(lemma)) if lemma.headline else -1
        after = [keys[cited] for cited in lemma.cites if cited in keys]
        after = [key if key[0] == own else (key[0], 2) for key in after]
        keys[lemma] = max([(own, int(lemma not in leading)), *after])
    sections: dict[Heading, list[Result]] = {}
    for result in sorted(results, key=keys.__getitem__):
        sections.setdefault(headings[order[keys[result][0]]], []).append(result)
    return sections
