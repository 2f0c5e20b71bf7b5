"""Results arranged as a chapter: the setting, the sections, problems, and what it all rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from ..api.verification import Verification
from ..library import Result, Topic
from ..syntax.names import Notation
from ..syntax.printing import current_notation, written_in
from .algorithms import boxes_for
from .appendices import cross_check, foundations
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
from .exercises import exercises
from .figures import figures_for
from .proofs import CITED, proof_of
from .relettering import letters_of
from .running_order import Heading, arranged, family, mains, needed_by
from .setting import setting
from .shortcuts import shortcuts
from .statements import statement_of, statements_of

_TITLE = "Derivations in reinforcement-learning theory"
_MOST_FOR_A_HANDOUT = 40  # results; longer notes get a preface, and put minor proofs at the end


def _notation_for(results: Sequence[Result]) -> Notation:
    """Where T counts rounds, it does not take the author's letter for the Bellman operator."""
    symbols = current_notation().symbols
    counts = "T" in symbols and "T" in letters_of(results)
    return Notation({name: x for name, x in symbols.items() if name != "T" or not counts})


@dataclass
class _Author:
    last: Topic
    brief: bool = False
    deferred: list[Block] = field(default_factory=list)

    def __post_init__(self) -> None:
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
        parts = []
        for result, statement in zip(group, statements, strict=True):
            meaning = f"{result.meaning} {CITED}".strip() if result.cited else result.meaning
            proof = () if result.cited else proof_of(result)
            if self.brief and proof and result not in self.mains:
                self.deferred.append(ProofBlock(Reference(result.name), proof))
                proof = ()
            parts.append(Part(result.name, words(result.title), statement, words(meaning), proof))
        return TheoremBlock(kind, tuple(parts), opening)

    def theorems(self, results: Sequence[Result], usual: str) -> Iterator[TheoremBlock]:
        """Parts in a row share one number, if they are minor or have the same hypotheses."""

        def standing(result: Result) -> object:
            return family(result), result.cited, result in self.mains and (result.statement.given,)

        for _, run in groupby(results, standing):
            group = list(run)
            later = results[results.index(group[-1]) + 1 :]
            yield self.theorem(group, self.kind(group, later, usual))

    def section(self, heading: Heading, results: Sequence[Result], seed: int) -> Section:
        with written_in(_notation_for(results)):
            blocks: list[Block] = []
            if heading.introduction:
                blocks.append(Paragraph(words(heading.introduction)))
            for theorem in self.theorems(results, heading.kind):
                ids = [part.label for part in theorem.parts]
                blocks += [*boxes_for(ids), theorem, *figures_for(ids, seed)]
            return Section(heading.label, words(heading.title), tuple(blocks))


def fragment(results: Sequence[Result], last: Topic) -> Notes:
    """These results alone, with their proofs. What else they cite is called by its title."""
    author, blocks = _Author(last), list[Block]()
    for heading, own in arranged(results, last).items():
        with written_in(_notation_for(own)):
            blocks += author.theorems(own, heading.kind)
    return Notes("", (Section("fragment", (), tuple(blocks)),), fragment=True)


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
    author, plan = _Author(last, len(results) > _MOST_FOR_A_HANDOUT), arranged(results, last)
    sections = [setting(), *(author.section(h, own, seed) for h, own in plan.items())]
    ids = {result.name for result in wanted}
    sections += [s for s in (shortcuts(ids), exercises(ids, solutions)) if s.blocks]
    if author.deferred:
        proofs = tuple(author.deferred)
        sections.append(Section("proofs", words("Remaining proofs"), proofs, appendix=True))
    position = {
        result.name: at for at, result in enumerate(r for own in plan.values() for r in own)
    }
    checks = sorted(checks, key=lambda check: position[check.id])
    sections += [foundations(results, checks), cross_check(checks, seed)]
    document = Notes(title or _TITLE, tuple(sections))
    if not author.deferred:
        return document
    preface = words(
        "These notes follow an error from its source to its cost: from a model or a backup to the "
        "values, and from the values to the policy. A proof checker has verified every proof, "
        "from the axioms of ", Reference("foundations"), "; a result that is taken from the "
        "literature instead is called a cited fact. The main results are proved where they stand, "
        "and their variants in ", Reference("proofs"), ".",
    )  # fmt: skip
    return replace(document, preface=preface)
