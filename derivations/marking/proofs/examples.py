"""A counterexample in the writer's letters, with numbers that can be checked by hand."""

import re
from collections.abc import Iterator, Mapping

from ...documents.lines import VALUES
from ...evidence import Counterexample, Evaluation, Unknown
from ...evidence.counterexample import shown_number
from ...syntax import text
from ...terms import INTEGER, Num, Term, Var, mdp, ops, substitute
from ...terms.standard import R_max
from ...verdicts.prose import listed, mdp_sizes
from .counting import at


def _terms_of(sequence: Var, example: Counterexample) -> Iterator[Term]:
    """Those that the step speaks of."""
    for part in example.statement.claim.subterms():
        if part.op is ops.APPLY and part.args[0] == sequence and not part.loose:
            for counter in part.args[1].free:
                part = at(part, counter, Num(int(example.values[counter])))
            yield part


def _quantities(example: Counterexample, names: Mapping[Var, Term]) -> Iterator[tuple[Term, Term]]:
    """Each name with what it stands for: the letters, then what is worked out from them."""
    statement, sizes = example.statement, example.sizes
    claim, parts = statement.claim, {*example.statement.claim.subterms()}
    for variable in sorted(
        statement.free, key=lambda v: (v != mdp.gamma, v.sort != INTEGER, str(v))
    ):
        certain = variable.sort == mdp.P.sort and sizes.get("S") == 1
        certain |= variable.sort == mdp.pi.sort and sizes.get("A") == 1
        certain |= variable.sort.is_index and sizes.get(variable.sort.name) == 1
        if variable.sort.is_sequence:
            terms = sorted({*_terms_of(variable, example)}, key=str)
            idle = variable.sort.codomain == mdp.pi.sort and sizes.get("A") == 1
            yield from ((term, term) for term in terms if not idle)
        elif (
            text(variable) in example.shown and not certain and variable not in {R_max} - claim.free
        ):
            yield variable, variable
    yield from ((name, value) for name, value in names.items() if value in parts)
    values = (x for x in claim.subterms() if x.op in VALUES and not x.loose)
    yield from ((value, value) for value in dict.fromkeys(values))


def _plain(number: str) -> str:
    """With one state and one action, a vector is a number."""
    return re.sub(r"^\[+([^\],]*)\]+$", r"\1", number)


def in_words(example: Counterexample, letters: Mapping[Var, Var], names: Mapping[Var, Term]) -> str:
    """`letters` has the writer's for the problem's, and `names` what a letter abbreviates."""
    evaluation, said = Evaluation(example.values, example.sizes), []
    for name, term in _quantities(example, names):
        value = evaluation(term) if term.sort.shape is not None or term.sort.is_index else None
        number = None if value is None or isinstance(value, Unknown) else shown_number(value)
        if number := number or example.shown.get(text(term)):
            sign = "" if number[0] == "≈" else "= "
            said.append(f"{text(substitute(name, letters))} {sign}{_plain(number)}")
    setting = listed([*filter(None, [mdp_sizes(example.sizes)])])
    setting = ", ".join(filter(None, [setting, listed(said)]))
    if example.left is None or example.right is None:
        outcome = example.undefined or "it fails"
    else:
        left, right = _plain(example.left), _plain(example.right)
        outcome = f"the left side is {left} and the right side is {right}"
    return f"with {setting}, {outcome}" if setting else outcome
