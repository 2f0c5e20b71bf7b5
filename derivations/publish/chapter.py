"""Results arranged as a chapter: the setting, the sections, problems, and what it all rests on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from ..library import Result, Topic
from ..results.verification import Verification
from ..syntax.names import Notation
from ..syntax.printing import current_notation, written_in
from .appendices import cross_check, foundations
from .composing import Composer
from .document import (
    Block,
    Notes,
    Paragraph,
    Part,
    ProofBlock,
    Reference,
    Section,
    TheoremBlock,
    words,
)
from .proofs import CITED
from .relettering import letters_of
from .running_order import Heading, arranged, family, mains, needed_by, reference_text
from .shelf import part_file, parts
from .statements import statement_of, statements_of

_MOST_FOR_A_HANDOUT = 40  # results; longer notes get a preface, and put minor proofs at the end


def _notation_for(results: Sequence[Result]) -> Notation:
    """Where T counts rounds, it does not take the author's letter for the Bellman operator."""
    symbols = current_notation().symbols
    counts = "T" in symbols and "T" in letters_of(results)
    return Notation({name: x for name, x in symbols.items() if name != "T" or not counts})


@dataclass
class _Author:
    composer: Composer
    brief: bool = False
    deferred: list[Block] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.last = self.composer.last
        self.mains = mains(self.last)

    def kind(self, group: Sequence[Result], later: Sequence[Result], usual: str) -> str:
        """What a lecturer would call these results."""
        if group[0].cited:
            return "Cited fact"
        if group[0] in self.mains:
            return usual
        own = {main for main in self.mains if family(main) == family(group[0])}
        if own & set(later) or usual == "Lemma":
            return "Lemma"
        follows = all(own & set(needed_by([result], self.last)) for result in group)
        return "Corollary" if follows else "Proposition"

    def theorem(self, group: Sequence[Result], kind: str) -> TheoremBlock:
        opening, statements = (
            statements_of(group) if group[1:] else ((), [statement_of(group[0], alone=True)])
        )
        said = []
        for result, statement in zip(group, statements, strict=True):
            meaning = f"{result.meaning} {CITED}".strip() if result.cited else result.meaning
            proof = () if result.cited else self.composer.proof(result)
            if self.brief and proof and result not in self.mains:
                self.deferred.append(ProofBlock(Reference(result.name), proof))
                proof = ()
            said.append(Part(result.name, words(result.title), statement, words(meaning), proof))
        return TheoremBlock(kind, tuple(said), opening)

    def theorems(self, results: Sequence[Result], usual: str) -> Iterator[TheoremBlock]:
        """Parts in a row share one number, if they are minor or have the same hypotheses."""

        def standing(result: Result) -> object:
            return family(result), result.cited, result in self.mains and (result.statement.given,)

        for _, run in groupby(results, standing):
            group = list(run)
            later = results[results.index(group[-1]) + 1 :]
            yield self.theorem(group, self.kind(group, later, usual))

    def about(self, kind: str, ids: Collection[str]) -> list[Block]:
        """The shipped exercises, shortcuts, figures or algorithms that go with these results."""
        found = (id for id, part in parts(kind).items() if part.tag.option("about") in ids)
        return [self.composer.part(kind, id) for id in found]

    def opening(self, label: str) -> tuple[Block, ...]:
        return self.composer.blocks(reference_text()[label][1]) if label in reference_text() else ()

    def with_heading(self, label: str, blocks: Sequence[Block] = ()) -> Section:
        title = self.composer.words(reference_text()[label][0].runs)
        return Section(label, title, (*self.opening(label), *blocks))

    def section(self, heading: Heading, results: Sequence[Result]) -> Section:
        with written_in(_notation_for(results)):
            blocks = list(self.opening(heading.label))
            for theorem in self.theorems(results, heading.kind):
                ids = [part.label for part in theorem.parts]
                blocks += [*self.about("algorithm", ids), theorem, *self.about("figure", ids)]
            return Section(heading.label, words(heading.title), tuple(blocks))


def fragment(results: Sequence[Result], last: Topic) -> Notes:
    """These results alone, each with a number and a proof. What they cite goes by its title."""
    author, blocks = _Author(Composer(last)), list[Block]()
    for heading, own in arranged(results, last).items():
        with written_in(_notation_for(own)):
            for at, result in enumerate(own, start=1):
                blocks.append(
                    author.theorem([result], author.kind([result], own[at:], heading.kind))
                )
    return Notes((), (Section("fragment", (), tuple(blocks)),), fragment=True)


def chapter(
    wanted: Sequence[Result],
    checks: Sequence[Verification],
    last: Topic,
    seed: int = 0,
    solutions: bool = True,
    title: str | None = None,
) -> Notes:
    """`checks` are the passed verifications of the `wanted` results and all that they cite."""
    results = needed_by(wanted, last)
    author = _Author(Composer(last, seed, solutions), len(results) > _MOST_FOR_A_HANDOUT)
    plan, ids = arranged(results, last), {result.name for result in wanted}
    sections = [author.with_heading("setting"), *(author.section(*each) for each in plan.items())]
    for kind in ("shortcut", "exercise"):
        if problems := author.about(kind, ids):
            sections.append(author.with_heading(f"{kind}s", problems))
    if author.deferred:
        proofs = tuple(author.deferred)
        sections.append(Section("proofs", words("Remaining proofs"), proofs, appendix=True))
    position = {
        result.name: at for at, result in enumerate(r for own in plan.values() for r in own)
    }
    checks = sorted(checks, key=lambda check: position[check.id])
    sections += [foundations(results, checks), cross_check(checks, seed)]
    document = Notes((title or part_file("reference").header["title"],), tuple(sections))
    if not author.deferred:
        return document
    (preface,) = author.opening("preface")
    assert isinstance(preface, Paragraph)
    return replace(document, preface=preface.words)
