"""The comments that tell `derive check` what a result's symbols are, and what it supposes."""

from collections.abc import Iterable

from ..syntax import latex, latex_declaration
from ..terms import Statement
from ..terms.standard import RANGES
from ..theories.gradients import GRADIENTS
from .document import CheckerComment


def givens(statement: Statement, lines: Iterable[Statement] = ()) -> tuple[CheckerComment, ...]:
    """`lines` are those of a proof, which may bring in further symbols."""
    free = statement.free.union(*(line.free for line in lines))
    unusual = [v for v in free if v not in RANGES]
    declared = sorted(map(latex_declaration, unusual))
    parameters = {x.args[0] for x in statement.claim.subterms() if x.op in GRADIENTS}
    declared += sorted(rf"{latex(x)} \text{{ is a parameter}}" for x in parameters)
    supposed = [latex(given, exact=True) for given in statement.given]
    return (
        CheckerComment("reset"),
        *(CheckerComment(f"given {part}") for part in (*declared, *supposed)),
    )
