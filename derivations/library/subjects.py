"""The folders and files whose lemmas are loaded and tried only for a statement on their subject."""

from collections.abc import Callable, Collection
from functools import partial

from ..terms import SAMPLE, Lam, Statement, Term, Var, linear, ops
from ..terms.declaration import Trait, has
from ..terms.sampling import is_random
from ..theories import features, gradients, horizon, information

_CURVED = (ops.LOG, ops.EXP, ops.SQRT, ops.POW)


def _uses(operations: Collection[object], parts: set[Term]) -> bool:
    return any(part.op in operations for part in parts)


def _bends_entries(term: Term) -> bool:
    """Whether it takes a logarithm, a root, a power or a reciprocal of entries."""
    inner = term.args if term.op in _CURVED else term.args[1:] if term.op is ops.DIV else ()
    return any(variable.sort.is_array for part in inner for variable in part.free)


def _distributions(parts: set[Term]) -> bool:
    averages = any(x.op in (ops.SUM_OVER, linear.DOT, linear.DISTRIBUTION) for x in parts)
    return _uses(information.OPERATIONS, parts) or (averages and any(map(_bends_entries, parts)))


def _features(parts: set[Term]) -> bool:
    return _uses((*features.OPERATIONS, linear.TRANSPOSE), parts)


def _random(parts: set[Term]) -> bool:
    samples = (isinstance(x, Lam) and x.sort.domain == SAMPLE for x in parts)
    return any(samples) or any(is_random(x) for x in parts if isinstance(x, Var))


def _staged(parts: set[Term]) -> bool:
    return any(has(part, Trait.STAGED) for part in parts) or not parts.isdisjoint(
        horizon.STAGED.values()
    )


_ON_CHANCE = """randomness concentration tail_inequalities
    generative_model sampled_steps sampled_backups
    sampled_iteration minimax bandits wordings""".split()  # noqa: SIM905
_SUBJECTS: dict[str, Callable[[set[Term]], bool]] = {
    "distributions": _distributions,
    "features": _features,
    "gradients": partial(_uses, gradients.GRADIENTS),
    **dict.fromkeys(_ON_CHANCE, _random),
    **dict.fromkeys(("stage_values", "stage_bounds", "backward_induction"), _staged),
}


def unneeded(statement: Statement) -> frozenset[str]:
    parts = {x for part in (statement.claim, *statement.given) for x in part.subterms()}
    needed = {test: test(parts) for test in {*_SUBJECTS.values()}}
    return frozenset(name for name, test in _SUBJECTS.items() if not needed[test])
