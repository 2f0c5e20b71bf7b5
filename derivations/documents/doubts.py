"""Reasons not to call a step false although it has a counterexample."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..syntax import Name, latex, text
from ..terms import INTEGER, Term, Var, linear, mdp, ops
from ..terms.standard import STANDARD, N, P_hat, Q_hat, R_max, delta, n, pi_hat_star, pi_star, r_hat
from .cues import RELATION, Sentence, words
from .lines import MODEL, Line, Spot, counters
from .reading import Document
from .spelling import head_of, letters_in
from .vocabulary import NEXT_REWARD

_PROPERTY = (
    r"greed\w+|optimal|fixed[ -]points?|solutions?|solves?|limit|non-?negative|non-?positive"
    r"|positive|negative|bounded|monoton\w+|improv\w+|maximi[sz]\w+|minimi[sz]\w+|attain\w+"
    r"|achiev\w+|output|close|accurate|values? (?:function )?of|constant|uniform\w*|better|best"
    r"|worst|largest|smallest|larger|smaller|dominat\w+|feasible|optimistic|pessimistic|small"
    r"|large|differ\w*|agree\w*|identical|same|equal\w*|zero|distribution|eigen\w+|symmetric"
    r"|absorbing|terminal|converge\w*|satisf\w+|obtained|result\w*|at (?:most|least)|upper|lower"
    r"|unchanged|invariant|stationary distribution|next|previous|new|old|updated"
)
_PREPOSITION = "(?:of|for|under|to|in|than|and|on|with|as|by|over)"
_DESCRIBED = re.compile(
    rf"\$(?P<first>[^$]+)\$(?:,? (?:and )?\$(?P<second>[^$]+)\$)?,? "
    rf"(?:(?:is|be|are|denotes?|to be|being|as|for|has|have|were)\b[^.$§]{{0,45}}?)?"
    rf"\b(?:{_PROPERTY})\b"
    rf"|\b(?:{_PROPERTY})(?: (?!{_PREPOSITION}\b)[\w-]+){{0,2}}(?<! of),? "
    r"\$(?P<third>[^$]+)\$(?: and \$(?P<fourth>[^$]+)\$)?",
    re.IGNORECASE,
)
_HAS_PROPERTY = words(_PROPERTY)
_ASSUMES = words(r"(?<!n't )(?<!not )(?:suppose|assume|assuming)|special case|restrict\w*")
_HARMLESS = words(
    r"finite\w*|known?|stationary|bounded|discount\w*|access|rewards? (?:\w+ ){1,3}deterministic"
    r"|deterministic (?:rewards?|polic\w+)|polic\w+ (?:\w+ ){1,2}deterministic|familiar"
)
_EXAMPLE = words(
    r"grid-?\s?world|corridor|maze|(?:this|following|above|chain|toy|simple|small) (?:\w+ )?MDP"
    r"|(?:in|for) (?:this|the|our) example|(?:one|single|two|three|four|\d+)[ -](?:state|action)s?"
    r" (?:MDP|chain|and|with)|(?:MDP|chain|model) (?:\w+ ){0,2}(?:with|has) (?:\w+ )?"
    r"(?:one|a single|two|three|four|\d+) (?:state|action)s?|absorbing|terminal|undiscounted"
    r"|(?:transitions?|dynamics|MDP|environment) (?:is|are) deterministic|deterministic (?:MDP"
    r"|transitions|dynamics|environment)|bandits?|average[ -]reward|finite[ -]horizon"
)
_EXERCISE = words(
    r"true or false|or disprove|(?:find|spot|locate) the (?:error|mistake|flaw|bug)|what is wrong"
    r"|which of (?:the following|these)"
)
_ONLY = (
    r"(?:same|equal|zero|constant|only|always|never|identical|maximal|uniform\w*|doubly|symmetric"
    r"|independent of|not depend|non-?positive|binary|sparse)"
)
_OF_MODEL = r"(?:rewards?|pays?|transitions?|dynamics|kernel)"
_SPECIAL_MODEL = words(
    rf"{_OF_MODEL}(?: \w+){{0,3}} {_ONLY}|{_ONLY}(?: \w+)? {_OF_MODEL}(?! cancel)"
)
_DISCOUNT = words(
    r"discount(?: factor| rate)? (?:is|of|be|equals) "
    r"(?:one.half|a half|half|\$?(?:0?\.\d|\d/|\\frac)\S*)"
)
_ABSURD = words(r"contradict\w*|contrary|absurd\w*|impossible|suppose not|if not")
_REGIME = words(
    r"(?:is|are|for|be|being) (?:\w+ )?(?:small|large|big|long|short|close|near|tiny)|asymptotic\w*"
    r"|in the limit|eventually|regime|(?:without loss|w\.?l\.?o\.?g)\w*"
)
OPTIMAL = (mdp.BELLMAN, mdp.BELLMAN_V, mdp.Q_STAR, mdp.V_STAR)
_FAMILIAR = {*"VQvqfguwUWJ"}  # vectors that are arbitrary unless something is said of them
_DETERMINED = MODEL | {pi_star, pi_hat_star, NEXT_REWARD}
Said = list[tuple[Sentence, Spot]]


class Doubt(NamedTuple):
    reason: str
    condition: bool = False  # the text most likely supplies what the step lacks
    given: str = ""  # that would settle it, if not the step itself


def _letter(variable: Var) -> str:
    return Name.of(variable.name).base


def _shown(variable: Var) -> str:
    return text(variable).replace("•", "k")


class Doubts:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.sentences: dict[int, Said] = defaultdict(list)
        self.unread: dict[str, list[Line]] = defaultdict(list)  # by the letters they may constrain
        self.greedy = {  # the paragraphs that say which policy is greedy, and for what
            line.setting.paragraph
            for line in document.lines
            if line.readings and uses(line.term, [mdp.GREEDY])
        }
        for sentence, spot in document.sentences:
            self.sentences[spot.section].append((sentence, spot))
        for line in document.lines:
            if line.role in ("unreadable", "skipped") and line.relation and not line.introduces:
                head = head_of(document.habits.standard(line.relation.left))
                opens = line.chain == line.number and (head or line.alone or line.inline)
                for letter in ({head.letter} if head else letters_in(line.text)) if opens else ():
                    self.unread[letter].append(line)

    def said(self, line: Line) -> Said:
        """The sentences of its section, to the end of its paragraph."""
        sections = range(line.spot.section + 1) if line.spot.far else [line.spot.section]
        return [
            (sentence, spot)
            for section in sections
            for sentence, spot in self.sentences[section]
            if sentence.paragraph <= line.setting.paragraph
        ][-300:]

    def first(self, line: Line, filters: Sequence[Line]) -> Doubt | None:
        constrained = line.givens.declared.union(
            *(fact.free for fact in line.givens.facts),
            *(other.fact.free for other in filters if other.fact is not None),
        )
        said = self.said(line)
        unknown = sorted(line.term.free - _DETERMINED, key=str)
        found = chain(
            self._wording(line),
            self._greed(line, unknown, filters, said),
            self._symbols(line, unknown, constrained, said),
            self._prose(line, unknown, filters, said),
            self._lone(line, unknown, filters, said),
        )
        return next(found, None)

    def _wording(self, line: Line) -> Iterator[Doubt]:
        relation, setting = line.relation, line.setting
        assert relation is not None
        if setting.denied:
            yield Doubt("the text around it may not mean it to be true as it stands", True)
        if setting.by_chance:
            yield Doubt("it is said to hold with some probability", True)
        if not relation.certain:
            yield Doubt("the layout leaves it unclear what its two sides are")
        if line.givens.broken:
            yield Doubt("a given before it could not be read")
        conditional = words(r"if|when|where|for (?!all|every|any|each)\w+|some|w\.?p\.?|large|wlog")
        if line.restricted or setting.restricted or conditional.search(relation.remark):
            yield Doubt("its sentence has a condition that could not be read")
        if "?" in relation.remark or "!" in relation.remark:
            yield Doubt("it is marked as something to be shown", True)
        if relation.sign == "=" and re.search(r"\d\.\d", line.text):
            yield Doubt("its decimals may be rounded")
        if line.term.op is not ops.EQ and line.term.free and _REGIME.search(setting.whole):
            yield Doubt("it may be meant only for small or large values")
        if relation.sign in (r"\ne", r"\in"):
            yield Doubt("it may be meant of particular values", True)
        chosen = any(
            not (v.sort.is_scalar or v.sort.is_index) for v in line.term.free - _DETERMINED
        )
        if not self.document.habits.english and chosen and not line.givens.facts:
            yield Doubt("the prose is not in English, and may hold a hypothesis")
        if self.document.habits.costs_unclear and uses(line.term, OPTIMAL):
            yield Doubt("the text speaks of costs, so optimal may mean least")

    def _symbols(
        self,
        line: Line,
        unknown: list[Var],
        constrained: frozenset[Var],
        said: Said,
    ) -> Iterator[Doubt]:
        term = line.term
        if term.op not in ops.RELATIONS:
            yield Doubt("it may be a hypothesis", True)
        smaller, larger = (
            side.free for side in term.args[:: -1 if term.op in (ops.GE, ops.GT) else 1]
        )
        for variable in unknown:
            name, parts = _shown(variable), Name.of(variable.name)
            free = variable not in constrained
            one_sided = (variable in smaller) != (variable in larger)
            inner = line.chain != line.number and variable in term.args[0].free
            dropped = inner if term.op is ops.EQ else variable in smaller or not smaller
            if variable.sort.is_index:
                if parts.label or parts.star or parts.accent:
                    yield Doubt(f"{name} may be a particular state or action", True)
                elif free and one_sided and (parts.primes or not dropped):
                    yield Doubt(
                        f"{name} is on one side only: it may be chosen, or averaged over", True
                    )
            elif free and one_sided and variable not in counters(term):
                arbitrary = variable.sort == mdp.pi.sort and (
                    is_arbitrary(variable, line, said)
                    or (dropped and term.op is not ops.EQ and (inner or not uses(term, OPTIMAL)))
                )
                if not (arbitrary or (variable.name in ("k", "t") and not line.alone)):
                    yield Doubt(f"{name} is on one side only, and no formula says what it is", True)
            elif free and variable not in STANDARD.values():
                plain = not (parts.accent or parts.star or variable.sort.is_sequence)
                vector = variable.sort.is_vector and parts.base in _FAMILIAR
                numbered = variable.sort == mdp.pi.sort and parts.label.isdigit()
                if not (plain and (numbered or (vector and parts.label in ("", "1", "2")))):
                    yield Doubt(f"no formula says what {name} is", given=_range_of(variable))
        sampled = not term.free.isdisjoint({P_hat, r_hat, Q_hat})
        if sampled and not term.free.isdisjoint({n, N, delta}):
            yield Doubt(
                "it is about estimates from samples, so it may hold with some probability", True
            )
        if term.op is ops.EQ and R_max in smaller ^ larger and mdp.r in term.free:
            yield Doubt("it may be about an MDP that pays the largest reward", True)
        opens = line.chain == line.number and term.op is ops.EQ
        if opens and {mdp.r, mdp.P} <= smaller ^ larger and constrained.isdisjoint(unknown):
            yield Doubt("it may be about one particular MDP", True)

    def _prose(
        self,
        line: Line,
        unknown: list[Var],
        filters: Sequence[Line],
        said: Said,
    ) -> Iterator[Doubt]:
        settled = settled_by(line, filters)
        about = {_letter(v): v for v in unknown if v not in settled and v not in (P_hat, r_hat)}
        modelled = not line.term.free.isdisjoint({mdp.P, mdp.r})
        for letter in sorted(about.keys() | ({"P", "r"} if modelled else set())):
            for other in self.unread[letter]:
                variable = about.get(letter)
                near = other.spot.section == line.spot.section or line.spot.far
                if variable is None:
                    near &= bool(re.search(r"cases|matrix|array|_\{?\d", other.text))
                elif variable.sort.is_index:
                    near &= other.text.startswith(letter) and other.spot == line.spot
                elif variable not in STANDARD.values() or variable.sort.is_sequence:
                    near = True
                if near and other.setting.paragraph <= line.setting.paragraph:
                    yield Doubt(
                        f"line {other.place.line}, which was not read, may restrict {letter}", True
                    )
        for sentence, spot in said:
            close = is_near(sentence, spot, line)
            if close and _ABSURD.search(sentence.text) and (unknown or line.alone):
                yield Doubt("it may be part of a proof by contradiction", True)
            if close and _EXERCISE.search(sentence.text):
                yield Doubt("it may be there for the reader to find false", True)
            special = modelled and _SPECIAL_MODEL.search(sentence.text)
            special = special or (mdp.gamma in line.term.free and _DISCOUNT.search(sentence.text))
            if special and (close or not spot.block) and not line.givens.facts:
                yield Doubt(f'the text says "{special[0].replace("$", "")}"')
            if modelled and (found := _EXAMPLE.search(sentence.text)) and not line.givens.facts:
                yield Doubt(f'the text ("{found[0]}") may be about one kind of MDP', True)
            in_words = RELATION not in sentence.text and not _HARMLESS.search(sentence.text)
            in_words &= bool(line.term.free) and not line.givens.facts and (close or not spot.block)
            if in_words and _ASSUMES.search(sentence.text):
                yield Doubt("the text assumes something in words")
            for found in _DESCRIBED.finditer(sentence.text):
                for written in filter(None, found.groups()):
                    head = head_of(written)
                    for variable in unknown if head and head.letter in letters_in(written) else ():
                        local = variable.sort.is_index or variable.sort.is_scalar
                        if (
                            variable not in settled
                            and _names(written, variable)
                            and (close or not local)
                        ):
                            yield Doubt(f'the text says "{found[0].replace("$", "")}"')

    def _greed(
        self, line: Line, unknown: list[Var], filters: Sequence[Line], said: Said
    ) -> Iterator[Doubt]:
        spoken = any(
            "greed" in sentence.text.lower() and sentence.paragraph not in self.greedy
            for sentence, _ in said
        )
        values = [v for v in unknown if v.sort == mdp.Q.sort] or [mdp.Q]
        for variable in unknown if spoken else ():
            if variable in settled_by(line, filters) or is_arbitrary(variable, line, said):
                continue
            if variable.sort == mdp.pi.sort:
                given = rf"{latex(variable)} \in \operatorname{{greedy}}({latex(values[0])})"
                yield Doubt(f"{variable} may be a greedy policy", given=given)
            elif variable.sort.is_sequence and variable.sort.codomain == mdp.pi.sort:
                yield Doubt(f"{_shown(variable)} may be a greedy policy")

    def _lone(
        self,
        line: Line,
        unknown: list[Var],
        filters: Sequence[Line],
        said: Said,
    ) -> Iterator[Doubt]:
        """A relation that is no link of a displayed chain may well be a hypothesis."""
        assert line.relation is not None
        if not (line.alone or line.inline):
            return
        asserted = line.setting.cue in ("concluded", "goal") or line.role == "goal"
        asserted |= line.relation.arrow in ("implies", "iff")
        asserted |= _is_typical_claim(line.term)
        numbers = all(v.sort.is_scalar for v in line.term.free)
        wanted = any(
            other.setting.cue == "wanted" or (other.alone and not other.assumed)
            for other in filters
        )
        if (
            numbers
            and line.term.free
            and line.term.op is not ops.EQ
            and (wanted or line.inline or not asserted)
        ):
            yield Doubt("it may be a condition that is being solved", True)
        if numbers and line.term.op is ops.EQ and any(isinstance(s, Var) for s in line.term.args):
            yield Doubt("it may give a symbol its value", True)
        chosen = [v for v in unknown if not (v.sort.is_index or v.sort == INTEGER)]
        chosen = [v for v in chosen if v not in {other.defines for other in filters}]
        if (chosen or numbers) and not asserted and not line.introduces:
            yield Doubt("it may be a hypothesis", line.inline)
        worked = [
            other
            for other in self.document.lines[max(0, line.number - 12) : line.number]
            if other.readings and other.spot.section == line.spot.section
        ]
        for variable in chosen if not (line.introduces or _is_typical_claim(line.term)) else ():
            known = any(variable in other.term.free for other in filters) or (
                any(variable in other.term.free for other in worked)
                and not _HAS_PROPERTY.search(line.setting.whole)
            )
            free = variable.sort.is_scalar or variable in line.givens.declared | {P_hat, r_hat}
            if not (free or known or line.givens.facts or is_arbitrary(variable, line, said)):
                yield Doubt(f"nothing says that it is meant for every {_shown(variable)}")


def _is_typical_claim(term: Term) -> bool:
    """Nobody supposes a bound on a norm that has no tolerance in it, or an equation for the values
    of one policy that has no maximum in it."""
    unknown = {v for v in term.free - _DETERMINED if not (v.sort.is_index or v.sort == INTEGER)}
    if term.op is ops.EQ:
        own = len(unknown) == 1 and all(v.sort == mdp.pi.sort for v in unknown)
        both = all(unknown <= side.free for side in term.args)
        return (
            own
            and both
            and not uses(term, (*OPTIMAL, ops.MAX_OVER, mdp.STATE_MAX, linear.MIN_OVER))
        )
    measured = term.op is ops.LE and term.args[0].op in (linear.NORM_INF, linear.NORM_1)
    return measured and mdp.gamma in term.free and not any(v.sort.is_scalar for v in unknown)


def is_near(sentence: Sentence, spot: Spot, line: Line) -> bool:
    """Whether it is in the line's paragraph or block."""
    return sentence.paragraph == line.setting.paragraph or 0 != spot.block == line.spot.block


def settled_by(line: Line, filters: Sequence[Line]) -> frozenset[Var]:
    """The symbols whose meaning a given or a definition states."""
    defined = [other.defines for other in filters if other.defines is not None]
    return line.givens.declared.union(defined, *(fact.free for fact in line.givens.facts))


def _names(written: str, variable: Var) -> bool:
    head, parts = head_of(written), Name.of(variable.name)
    accent = re.match(r"\\(hat|bar|tilde)", written)
    shape = (
        head
        and not head.arguments
        and (head.letter, head.scripts.count("'"), accent[1] if accent else "")
    )
    return shape == (parts.base, parts.primes, parts.accent) and variable not in (P_hat, r_hat)


def uses(term: Term, operations: Sequence[object]) -> bool:
    return any(part.op in operations for part in term.subterms())


def is_arbitrary(variable: Var, line: Line, said: Said) -> bool:
    """Whether its block or paragraph says "for any π"."""
    if line.relation and _letter(variable) in letters_in(line.relation.quantifier):
        return True
    noun = "polic" if variable.sort == mdp.pi.sort else "(?:vector|function|table|value)"
    name = re.escape(latex(variable))
    every = r"(?i:\b(?:all|every|any|each|arbitrary)\b)"
    pattern = (
        rf"{every}(?:[^.,:$]{{0,30}}(?:\$[^$]*\$(?:,| and) )*\$(?:[^$]*,)?{name}[$,]"
        rf"| (?:\w+ ){{0,2}}{noun}\w*(?! \$)| §)|\${name}\$ (?:be|is) (?:an )?{every}"
    )
    return any(
        re.search(pattern, sentence.text)
        for sentence, spot in said
        if is_near(sentence, spot, line)
    )


def _range_of(variable: Var) -> str:
    if variable.sort.is_scalar:
        return f"{latex(variable)} > 0"
    return ""
