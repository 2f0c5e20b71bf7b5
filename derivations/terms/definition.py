"""Operations defined from earlier ones. A definition adds a name and no new fact."""

from functools import lru_cache
from typing import NoReturn, final

from .binding import lam, open_with, sort_variables, substitute_sorts
from .declaration import Trait, declare
from .nodes import App, Op, Term, Var, require_closed, require_variable
from .sorts import Sort, SortError, require_sorts


@final
class Definition(Op):
    """`name(*parameters) := body`, which makes sense where `domain` holds (by default, always).

    The body exists before the name does, so no definition is recursive.
    """

    __slots__ = ("body", "domain", "over", "parameters")
    parameters: tuple[Var, ...]
    over: tuple[Sort, ...]
    body: Term
    domain: Term | None

    def __init__(
        self,
        name: str,
        parameters: tuple[Var, ...],
        body: Term,
        *,
        domain: Term | None = None,
        over: tuple[Sort, ...] = (),
        binds: int = 0,
    ) -> None:
        parameters, over = tuple(map(require_variable, parameters)), tuple(over)
        require_sorts(over)
        # Putting an integer for a real argument would change the sort that the body ranges over.
        if any(parameter.sort.kind == "any" for parameter in parameters):
            raise SortError(f"a parameter of {name} could be of any sort")
        shown = {v for sort in (*over, *(p.sort for p in parameters)) for v in sort.variables()}
        for part in (body,) if domain is None else (body, domain):
            if (
                not require_closed(part).free <= set(parameters)
                or not sort_variables(part) <= shown
            ):
                raise SortError(f"{name} depends on something that is not among its parameters")

        def sort_rule(sorts: tuple[Sort, ...], given: tuple[Sort, ...]) -> Sort | None:
            found = self._sorts_for(sorts, given)
            return None if found is None else body.sort.substitute(found)

        super().__init__(name, lru_cache(maxsize=256)(sort_rule), binds)
        self._set(parameters=parameters, over=over, body=body, domain=domain)

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Definition cannot be subclassed")

    def _sorts_for(
        self, sorts: tuple[Sort, ...], over: tuple[Sort, ...]
    ) -> dict[Sort, Sort] | None:
        require_sorts(sorts + over)
        if (len(sorts), len(over)) != (len(self.parameters), len(self.over)):
            return None
        found: dict[Sort, Sort] = {}
        wanted = [parameter.sort for parameter in self.parameters] + list(self.over)
        fits = all(w.match(s, found) for w, s in zip(wanted, sorts + over, strict=True))
        return found if fits else None


def define(
    name: str,
    parameters: tuple[Var, ...],
    body: Term,
    *,
    domain: Term | None = None,
    spellings: str = "",
    words: str = "",
    traits: Trait = Trait.NONE,
    order: str = "",
) -> Definition:
    """All that there is to say of an operator. Its sorts are those of its parameters and body."""
    meaning = Definition(name, parameters, body, domain=domain)
    return declare(meaning, spellings, words, traits, order)


@lru_cache(maxsize=4096, typed=True)
def _closed(op: Definition, part: Term, sorts: tuple[Sort, ...], over: tuple[Sort, ...]) -> Term:
    for parameter in reversed(op.parameters):
        part = lam(parameter, part)
    return substitute_sorts(part, op._sorts_for(sorts, over) or {})


def template(term: App, part: Term) -> Term:
    """A definition's body or domain as a closed function, to be applied to the term's arguments."""
    return _closed(term.op, part, tuple([arg.sort for arg in term.args]), term.over)


def at_arguments(term: App, part: Term) -> Term:
    """A definition's body or domain, with the term's arguments in place of the parameters."""
    result = template(term, part)
    for argument in term.args:
        result = open_with(result, argument)
    return result


def unfold(term: Term) -> Term:
    """The term with its outermost operation replaced by its definition, if it has one."""
    if isinstance(term, App) and isinstance(term.op, Definition):
        return at_arguments(term, term.op.body)
    return term
