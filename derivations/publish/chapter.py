"""Results arranged as a chapter: the setting, a section a topic, and what it all rests on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..kernel import AXIOMS
from ..library import LAST_TOPIC, Result
from ..prose import capitalised, counted
from ..tactics import Lemma
from ..terms import ops
from ..terms.build import all_of
from ..terms.standard import RANGES
from ..verification import Verification
from .document import (
    Block,
    Code,
    Document,
    Items,
    Paragraph,
    Part,
    Reference,
    Section,
    Table,
    Theorem,
    Words,
    joined,
    words,
)
from .phrases import phrase
from .proofs import proof_of
from .setting import setting
from .statements import statement_of, statements_of


def _is_headline(lemma: Lemma) -> bool:
    return isinstance(lemma, Result) and lemma.headline


def with_prerequisites(wanted: Iterable[Result]) -> list[Result]:
    """The results and all that their proofs cite, in the library's order."""
    needed: set[Lemma] = set(wanted)
    for lemma in reversed(LAST_TOPIC.lemmas):
        if lemma in needed and isinstance(lemma, Result):
            needed.update(lemma.cites)
    return [result for result in LAST_TOPIC.results() if result in needed]


def _family(result: Result) -> str:
    return result.name.partition(".")[0]


def _is_main(result: Result) -> bool:
    """A result that is no part of another, or a part of one that consists of parts alone.

    Among the latter, `x.a-uniform` is a variant of `x.a`.
    """
    family, _, part = result.name.partition(".")
    has_whole = any(other.name == family for other in LAST_TOPIC.find(family))
    return not part or not (has_whole or "-" in part)


def _kind(group: Sequence[Result], later: Sequence[Result]) -> str:
    """What a lecturer would call these minor results."""
    family = _family(group[0])
    mains = [result for result in LAST_TOPIC.find(family) if _is_main(result)]
    if all(set(result.cites) & set(mains) for result in group):
        return "Corollary"
    return "Lemma" if set(mains) & set(later) else "Proposition"


def _theorems(results: Sequence[Result]) -> Iterator[Theorem]:
    """A main result stands alone. Minor parts in a row share one number."""
    runs = groupby(results, lambda r: (_family(r), r.name if _is_main(r) else None))
    for (_, main), run in runs:
        group = list(run)
        kind = "Theorem" if main else _kind(group, results[results.index(group[-1]) :])
        opening, statements = (
            statements_of(group) if group[1:] else ((), [statement_of(group[0], alone=True)])
        )
        parts = tuple(
            Part(
                result.name, words(result.title), statement, words(result.meaning), proof_of(result)
            )
            for result, statement in zip(group, statements, strict=True)
        )
        yield Theorem(kind, parts, opening)


def _fact(lemma: Lemma) -> Words:
    """Nothing for a fact about suprema, whose title says it better than its formula."""
    if any(part.op is ops.SUPREMUM for part in lemma.formula.subterms()):
        return ()
    standing = {part for within in RANGES.values() for part in within}
    premises = [premise for premise in lemma.premises if premise not in standing]
    if not premises:
        return phrase(lemma.conclusion)
    return words("if ", phrase(all_of(*premises)), ", then ", phrase(lemma.conclusion))


def _standard_facts(results: Sequence[Result]) -> Items:
    cited = {lemma for result in results for lemma in result.cites if not _is_headline(lemma)}
    by_title: dict[str, dict[Words, None]] = {}
    for lemma in LAST_TOPIC.lemmas:
        if lemma in cited:
            by_title.setdefault(lemma.title, {})[_fact(lemma)] = None
    return Items(
        tuple(
            words(capitalised(title), ": " * any(facts), joined(facts, "; ", "; "), ".")
            for title, facts in by_title.items()
        )
    )


def axioms_among(names: Iterable[str]) -> Items:
    used = set(names)
    return Items(
        tuple(words(Code(name), ": ", a.meaning) for name, a in AXIOMS.items() if name in used)
    )


def _foundations(results: Sequence[Result], checks: Sequence[Verification]) -> Section:
    facts = _standard_facts(results)
    axioms = axioms_among(name for check in checks for name in check.axioms)
    checked = "A proof checker has verified every proof in these notes, for sets of every size."
    blocks: list[Block] = [Paragraph(words(checked))]
    if facts.items:
        blocks = [
            Paragraph(words(checked, " The proofs cite these standard facts by name.")),
            facts,
        ]
    granted = "Beyond logic, definitions and the arithmetic of real numbers, the checker takes "
    if axioms.items:
        blocks += [Paragraph(words(granted, "only these axioms for granted."), new=True), axioms]
    else:
        blocks.append(Paragraph(words(granted, "nothing for granted."), new=True))
    return Section("foundations", words("What the proofs rest on"), tuple(blocks), appendix=True)


def _cross_check(checks: Sequence[Verification], seed: int) -> Section:
    tested = counted(min(check.instances for check in checks), "random instance")
    introduction = (
        f"Each result, with the lines of its proof, was also evaluated on at least {tested} that "
        f"meet its hypotheses (seed {seed}), and none broke it. For an inequality, the table gives "
        "the largest ratio of the smaller side to the larger: 1 means that the bound was attained."
    )
    rows = tuple(
        (words(Reference(check.id)), words(f"{check.worst_ratio:.3f}"))
        for check in checks
        if check.worst_ratio is not None
    )
    blocks: tuple[Block, ...] = (Paragraph(words(introduction)),)
    if rows:
        blocks += (Table(("Result", "Ratio"), rows),)
    return Section("cross-check", words("Numerical cross-check"), blocks, appendix=True)


def chapter(results: Sequence[Result], checks: Sequence[Verification], seed: int) -> Document:
    """`results` include all that they cite, and `checks` are their verifications, all passed."""
    sections = [setting()]
    for number, topic in enumerate(LAST_TOPIC.topics):
        if own := [result for result in results if result in topic.own]:
            sections.append(Section(f"topic-{number}", words(topic.title), (*_theorems(own),)))
    sections += [_foundations(results, checks), _cross_check(checks, seed)]
    return Document("Derivations in reinforcement-learning theory", tuple(sections))
