"""Public calls cannot make a theorem, or change one or anything that it is made of."""

import copy
import copyreg
import operator
import pickle

import pytest

from derivations.judge.decision import establishes
from derivations.kernel import (
    AXIOMS,
    Axiom,
    KernelError,
    Theorem,
    arithmetic,
    assume,
    axiom,
    discharge,
    generalise,
    genuine,
    instantiate,
    normal_form,
)
from derivations.terms import (
    INTEGER,
    REAL,
    App,
    Bound,
    Definition,
    Lam,
    Num,
    Op,
    Sort,
    SortError,
    Term,
    Var,
    linear,
    ops,
    state,
)
from derivations.terms.build import eq, exists, false, size
from derivations.terms.linear import X
from derivations.terms.sorts import ANY, index_set

x, n = Var("x"), Var("n", INTEGER)
THEOREM = arithmetic(x <= x)
FIELDS = {"conclusion": false, "hypotheses": frozenset(), "axioms": frozenset(), "premises": ()}


def look_alike(original, **fields):
    """Equal to everything, with the original's hash, and passing `isinstance` for its class."""
    lies = {
        "__class__": type(original),
        "__eq__": lambda *_: True,
        "__ne__": lambda *_: False,
        "__hash__": lambda _: hash(original),
        "__getattr__": lambda _, name: getattr(original, name),
    }
    return type("LookAlike", (), lies | fields)()


@pytest.mark.parametrize(
    "attempt",
    [
        Theorem,
        lambda: Theorem.__new__(Theorem),
        lambda: copy.copy(THEOREM),
        lambda: copy.deepcopy(THEOREM),
        lambda: pickle.dumps(THEOREM),
        lambda: type("Forged", (Theorem,), {}),
    ],
)
def test_only_rules_make_a_theorem(attempt):
    with pytest.raises(TypeError):
        attempt()


def test_a_crafted_pickle_makes_no_theorem():
    class Crafted:
        def __reduce__(self):
            return copyreg._reconstructor, (Theorem, object, None), (None, FIELDS)

    with pytest.raises(AttributeError, match="immutable"):
        pickle.loads(pickle.dumps(Crafted()))


@pytest.mark.parametrize("kind", [Theorem, Sort, Op, App, Var], ids=lambda kind: kind.__name__)
def test_nothing_else_can_take_on_the_class(kind):
    twin = type("Twin", (), {"__slots__": kind.__slots__})()
    with pytest.raises(TypeError):
        twin.__class__ = kind


@pytest.mark.parametrize(
    ("target", "field"),
    [
        (THEOREM, "conclusion"),
        (x, "name"),
        (x + 1, "op"),
        (Num(1), "value"),
        (INTEGER, "kind"),
        (ops.ADD, "sort_rule"),
        (linear.DOT, "body"),
        (normal_form(x > 0), "head"),
    ],
)
def test_nothing_can_be_assigned(target, field):
    for name in (field, "__class__", "new"):
        with pytest.raises(AttributeError):
            setattr(target, name, type(target))
    with pytest.raises(AttributeError):
        delattr(target, field)
    assert not hasattr(target, "__dict__")


def test_nothing_can_be_made_a_second_time():
    index = index_set("Again")
    index.__init__("real")
    assert index.is_index
    assert not hasattr(index, "__setstate__")
    x.__init__("y")
    assert x.name == "x"
    with pytest.raises(AttributeError):
        x.__setstate__({"name": "y"})
    with pytest.raises(ValueError, match="exists already"):
        ops.ADD.__init__("plus", lambda *_: INTEGER)
    with pytest.raises(ValueError, match="exists already"):
        linear.DOT.__init__("other_dot", (), Num(0))
    with pytest.raises(ValueError, match="exists already"):
        Op("div", lambda *_: INTEGER)


@pytest.mark.parametrize("base", [Term, Var, App, Sort, Definition], ids=lambda c: c.__name__)
def test_no_subclass(base):
    with pytest.raises(TypeError):
        type("Forged", (base,), {"__module__": base.__module__})


def test_no_operation_passes_for_a_primitive():
    """A division with values of integer sort would put 1/2 between 0 and 1."""

    class Forged(Op):
        def __eq__(self, other):
            return other is ops.DIV

        def __hash__(self):
            return hash(ops.DIV)

    with pytest.raises(TypeError, match="subclassed"):
        Forged("whole_division", lambda *_: INTEGER)
    with pytest.raises(SortError):
        App(look_alike(ops.DIV), (Num(1), Num(2)))
    with pytest.raises(SortError):
        Op("of_no_sort", lambda *_: look_alike(INTEGER))()


@pytest.mark.parametrize(
    "use",
    [
        genuine,
        lambda forged: arithmetic(false, [forged]),
        lambda forged: discharge(x > 0, forged),
        lambda forged: generalise(x, forged),
        lambda forged: instantiate(forged, {}),
        lambda forged: establishes(forged, false, state(false)),
    ],
)
def test_a_look_alike_is_no_theorem(use):
    with pytest.raises(KernelError, match="not a theorem"):
        use(look_alike(THEOREM, **FIELDS))


@pytest.mark.parametrize(
    "use",
    [
        lambda: assume(look_alike(x > 0)),
        lambda: arithmetic(look_alike(x <= x)),
        lambda: discharge(look_alike(false), assume(false)),
        lambda: generalise(look_alike(x), THEOREM),
        lambda: instantiate(axiom("range-sum"), {look_alike(n, sort=REAL): Num(1) / 2}),
        lambda: instantiate(axiom("range-sum"), {n: look_alike(x, sort=INTEGER)}),
        lambda: instantiate(axiom("maximum"), {}, {X: look_alike(X)}),
        lambda: Lam("x", look_alike(REAL), Bound(0, INTEGER)),
        lambda: Var("x", look_alike(REAL)),
        lambda: linear.DOT.sort_rule((look_alike(REAL), look_alike(REAL)), ()),
        lambda: Definition("hidden_by_a_sort", (), size(X), over=(look_alike(X),)),
        lambda: Definition("hidden_by_a_variable", (look_alike(x),), x),
    ],
)
def test_a_look_alike_is_no_term_or_sort(use):
    with pytest.raises((SortError, KernelError)):
        use()


def test_a_definition_hides_nothing():
    anything, other = Var("x", ANY), Var("y", ANY)
    for parameters, body in [
        ((), x),
        ((), size(X)),
        ((anything,), exists(other, eq(other, other))),
    ]:
        with pytest.raises(SortError):
            Definition("hiding", parameters, body)


def test_no_axiom_can_be_added():
    class Leak:
        def __eq__(self, table):
            self.table = table

    with pytest.raises(TypeError):
        AXIOMS["forged"] = Axiom("", false)
    leak = Leak()
    operator.eq(AXIOMS, leak)
    leak.table["forged"] = Axiom("", false)
    try:
        with pytest.raises(KernelError):
            axiom("forged")
    finally:
        del leak.table["forged"]


def test_the_last_check_wants_this_goal_from_these_givens():
    statement = state(x >= 0, [x > 0])
    assert establishes(arithmetic(x >= 0, [assume(x > 0)]), x >= 0, statement)
    assert not establishes(assume(x >= 0), x >= 0, statement)
    assert not establishes(THEOREM, x >= 0, statement)
