"""Names and calls. Whatever is not standard is a variable, or a function of its scripts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from ...terms import INTEGER, REAL, Sort, SortError, Term, Var, linear, mdp, ops
from ...terms.analysis import EULER
from ...terms.build import size
from ...terms.sorts import function, index_set, matrix, sequence, vector
from ...terms.standard import RANGES, for_every, k
from ...theories.trajectories import ACTIONS, STATES
from ..names import Name
from ..unsized import described
from .attempt import Attempt, NoMeaningError, head_of, reads
from .by_stage import policy_at_stage
from .entropies import of_distributions
from .indexing import BLANK, Arguments, entry
from .model_symbols import is_matrix_like, quantity, role
from .scripts import is_transposition, raised
from .trees import (
    TIMES,
    Tree,
    arguments,
    bracketed,
    factors,
    items,
    key,
    product,
    spelled,
    unwrapped,
)
from .usage import VECTORS

FEATURES, INDICES = index_set("D"), index_set("I")
_SPACES = (mdp.S, FEATURES, mdp.SA)
_ORDERS = ("O", "o", "Theta", "Omega")


def is_order(tree: Tree) -> bool:
    """O(·) and its like."""
    return tree.matches("name", *_ORDERS) and not tree.scripts


def variable_name(name: Tree, labels: Sequence[str] = ()) -> str:
    accent = next((mark for mark in name.marks if mark in ("hat", "bar", "tilde")), "")
    others = [x for x in name.marks if x not in (accent, "prime", "star", "bold", "factorial")]
    label = ",".join([*others, *labels]).replace("_", "↓")
    base = name.value.lstrip("\\").replace("_", "↓") + "\\" * name.value.startswith("\\")
    return str(Name(base, accent, "star" in name.marks, name.marks.count("prime"), label))


def label_of(script: Tree) -> str:
    if all(part.is_plain and not part.marks for part in factors(script)):
        return "".join(part.value for part in factors(script))
    return "plus" if script.matches("constant", "plus") else spelled(script)


def bound_variable(r: Attempt, name: Tree, sort: Sort) -> Var:
    return r.variable(variable_name(name, [label_of(x) for x in items(name.below)]), sort)


@reads("name")
def _name(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if "factorial" in tree.marks:
        inner = tree._replace(marks=tuple(x for x in tree.marks if x != "factorial"))
        return r.term(bracketed(inner).marked("factorial"))
    if key(tree) in r.bound and (tree.above is None or _is_power(r, tree, False, False)):
        return raised(r, r.bound[key(tree)], tree.above)
    if (found := _constant(r, tree, want)) is not None:
        return raised(r, found, tree.above)
    if r.averaging and (found := _random(r, tree, want)) is not None:
        return found
    return _standard_or_own(r, tree, None, want)


def timeless(name: Tree) -> Tree:
    """What δ_t and δ_{t+1} have in common."""
    return name._replace(below=name.below and BLANK)


def _random(r: Attempt, name: Tree, want: Sort | None) -> Term | None:
    """Under an expectation, a name for a function of the trajectory stands for that function."""
    written, meaning = r.known.random.get(timeless(name), (None, None))
    if written is None or meaning is None:
        return None
    if name.below and not (r.usage.is_count(name.below) or name.below.kind == "number"):
        return None
    time = (
        {key(written.below): r.exactly(name.below, INTEGER)} if written.below and name.below else {}
    )
    outer, r.bound = r.bound, {**{f"{x} outside": y for x, y in r.bound.items()}, **time}
    try:
        return r.term(meaning, want)
    finally:
        r.bound = outer


def _standard_or_own(r: Attempt, name: Tree, inside: Tree | None, want: Sort | None) -> Term:
    declared = r.known.declared.get((variable_name(name), False))
    taken = declared is not None and declared not in RANGES and not name.scripts
    found = None if taken or key(name) in r.bound else quantity(r, name, inside, want)
    if r.usage.is_policy(name) and (policy := policy_at_stage(r, name)) is not None:
        return entry(r, policy, arguments(inside)) if inside else policy
    return _own(r, name, inside, want) if found is None else found


def _constant(r: Attempt, name: Tree, want: Sort | None) -> Term | None:
    usage, letter = r.usage, name.value
    sized = name.below is not None and letter == "I" and name.below.value in usage.sets
    if (name.below and not sized) or {*name.marks} - {"bold", "cal"}:
        return None
    if (letter, False) in r.known.declared:
        return None
    if letter == usage.discount:
        r.meanings[key(name)] = "the discount factor"
        return mdp.gamma
    if letter == "e" and usage.ones and name.above is None:
        return r.term(Tree("constant", "ones"), want)
    if letter == "e" and (name.above or not (letter in usage.arrays or (want and want.is_array))):
        return None if is_transposition(name.above) or r.choose("e", [False, True]) else EULER()
    if letter == "I" and letter not in usage.functions:
        rows = want.domain if want and want.is_function else None
        rows = rows.domain if rows and rows.is_vector else rows
        usual = [rows] if rows and rows.is_index else []
        spaces = [*usual, *(sort.domain for sort in r.vectors), FEATURES]
        return linear.identity(r.choose(("identity", rows), spaces))
    sizes = {Tree("name", x) for x in "SA"} <= r.letters or key(name) in usage.numbers
    if (
        letter in "SA"
        and sizes
        and key(name) not in usage.matrices
        and letter not in usage.counters
    ):
        r.meanings[letter] = f"the number of {'states' if letter == 'S' else 'actions'}"
        return size(usage.sets[letter])
    return None


@reads("call")
def _call(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    head, inside = tree.parts
    if tree.scripts or tree.marks:
        bare = tree._replace(below=None, above=None, marks=())
        scripted = tree._replace(kind="group", parts=(bare,))
        if _multiplies(r, head, inside):
            scripted = product([head, TIMES, scripted._replace(parts=(inside,))])
        return r.term(scripted, want)
    if head.matches("constant", "ones") or (head.kind == "name" and _is_event(r, head, inside)):
        kind = "probability" if head.matches("name", "Pr", "P", "p") else "indicator"
        return r.term(head._replace(kind="operator", value=kind, parts=(inside,), marks=()))
    if _multiplies(r, head, inside):
        return r.term(product([head, TIMES, bracketed(inside)]), want)
    if head.kind != "name":
        return _applied(r, head, inside, want)
    if is_order(head):
        return r.anew(head.value, want)
    if (measure := of_distributions(r, head, inside)) is not None:
        return measure
    if inside.kind == "call" and is_matrix_like(r, head):  # T(V(s))
        whole = Tree("call", "round", (head, inside.parts[0]))
        if all(role(r, index) for index in arguments(inside.parts[1])):
            return entry(r, r.term(whole), arguments(inside.parts[1]))
    if key(head) in r.bound:
        return entry(r, r.term(head), arguments(inside))
    return _standard_or_own(r, head, inside, want)


def _is_event(r: Attempt, head: Tree, inside: Tree) -> bool:
    event = inside.parts[0] if inside.kind == "conditional" else inside
    stated = any(x.kind in ("chain", "and", "or") and len(arguments(x)) == 1 for x in items(event))
    named = any(
        x.kind == "infix" or x.matches("operator", "bigcup", "bigcap") for x in items(event)
    )
    if head.value == "Pr":
        return stated or named or not any(role(r, x) or x == BLANK for x in items(event))
    return (stated or named) and head.value in ("P", "p", "I", "delta", "chi")


def _multiplies(r: Attempt, head: Tree, inside: Tree) -> bool:
    if inside.kind in ("list", "conditional", "chain") or role(r, inside) or inside == BLANK:
        return False
    if head.kind != "name":
        return head.kind == "group" and not is_matrix_like(r, head) and not r.usage.role(inside)
    if head.value == r.usage.discount or (
        key(head) in r.bound and r.bound[key(head)].sort.is_scalar
    ):
        return True
    declared = r.known.declared.get((variable_name(head), False))
    number = key(head) in r.usage.numbers or (r.usage.is_number(head) and len(head.value) > 1)
    factor = inside.kind == "call" and number and head.value not in r.usage.functions
    return factor or (declared is not None and declared.sort.is_scalar and not head.scripts)


def _applied(r: Attempt, head: Tree, inside: Tree, want: Sort | None) -> Term:
    indices = arguments(inside)
    roles = [role(r, index) for index in indices]
    shape = VECTORS.get(tuple(roles))
    on_vector = want if want and want.is_vector else r.vectors[0]
    whole = r.term(head, shape or function(on_vector, on_vector))
    if whole.sort.is_operator:
        operand = r.term(inside, whole.sort.domain)
        return whole(
            ops.FILL(operand, over=(whole.sort.domain,)) if operand.sort.is_scalar else operand
        )
    if whole.sort.is_matrix and not any(roles) and len(indices) == 1:
        return whole @ r.term(inside, vector(whole.sort.codomain.domain))
    return entry(r, whole, indices)


def _is_power(r: Attempt, name: Tree, called: bool, indexed: bool) -> bool:
    """Whether its superscript is one. Nobody raises a letter to 0 or 1, and α_t^i is seldom so."""
    above, usage = name.above, r.usage
    assert above is not None
    if is_transposition(above):
        return not called
    iterate = name.value in usage.raised or usage.is_policy(name) or bool(role(r, name) and indexed)
    if above.kind in ("signed", "frac") or (above.kind == "number" and above.value not in "01"):
        valued = name.value in "VQq" and (name.below is None or called)
        return not (
            called or valued or (iterate and above.kind == "number" and (indexed or not name.below))
        )
    labels = above.kind in ("constant", "list", "number") or above.matches("group", "round")
    labels |= usage.is_policy(above) or bool(role(r, above) and not usage.is_number(above))
    labels |= len(label_of(above)) > 2 and label_of(above).isalpha() and name.value != "e"
    array = name.value in usage.values or (
        name.value in usage.arrays and key(name) not in usage.matrices
    )
    return not (labels or called or indexed or iterate or (array and not usage.is_number(name)))


def _is_argument(r: Attempt, name: Tree, script: Tree, above: bool) -> bool:
    usage = r.usage
    if script.kind == "number":
        return name.value in (usage.raised if above else usage.sequences) and script.value.isdigit()
    if script == BLANK or r.varies(script) or usage.is_policy(script) or usage.is_count(script):
        return True
    if name.value == "V" and script.matches("name", *"Qfg"):
        return True  # V_Q is the best value of any table
    counted = script.kind == "call" and script.letter in usage.counters
    return counted or (
        script.kind == "name" and bool(usage.role(script)) and script.value.islower()
    )


def _scripts(r: Attempt, name: Tree, called: bool) -> tuple[list[str], list[Tree], Tree | None]:
    """Its labels, its arguments, and its power."""
    labels, given = list[str](), list[Tree]()

    def sort(scripts: Sequence[Tree], above: bool) -> None:
        for script in map(unwrapped, scripts):
            pieces = factors(script)
            if len(pieces) == 2 and all(role(r, piece) for piece in pieces):
                given.extend(pieces)
            elif script.kind == "such":  # G_{t:t+n}
                sort(script.parts, above)
            elif _is_argument(r, name, script, above):
                given.append(script)
                labels.extend(["^"] * (above and name.value in r.usage.sequences & r.usage.raised))
            else:
                labels.append("^" * (above and not script.matches("constant")) + label_of(script))
                r.frozen.update(part.value for part in script.walk() if part.kind == "name")

    sort(items(name.below), above=False)
    if name.above is not None and _is_power(r, name, called, bool(given)):
        return labels, given, name.above
    sort(items(name.above), above=True)
    return labels, given, None


def _timed(r: Attempt, name: Tree, sort: Sort) -> Term:
    """s_t is a state with a name of its own, except along a trajectory."""
    time = name.below
    timed = time is not None and (time.kind == "number" or r.usage.is_count(time))
    if time and timed and r.averaging and not (name.above or {*name.marks} - {"bold"}):
        return (STATES if sort == mdp.S else ACTIONS)(r.exactly(time, INTEGER))
    labels = ["^" * (x is name.above) + label_of(x) for x in name.scripts]
    r.frozen.update(x.value for script in name.scripts for x in script.walk() if x.kind == "name")
    return Var(variable_name(name, labels), sort)


def _own(r: Attempt, name: Tree, inside: Tree | None, want: Sort | None) -> Term:
    usage, letter = r.usage, name.value
    kind = role(r, name._replace(above=None))
    if inside is None and kind and name.scripts and (want is None or want == kind):
        timeline = r.averaging and name.below and not r.varies(name.above or BLANK)
        if (timeline or not r.varies(name)) and r.choose((name, "index"), [True, False]):
            return _timed(r, name, kind)
    if (
        usage.parametrised
        and name.value == "pi"
        and name.below
        and name.below.matches("name", "theta")
    ):
        name = name._replace(below=None)
    labels, scripts, power = _scripts(r, name, inside is not None)
    altered = "values" in r.known.own and usage.is_policy(name) and "star" in name.marks
    written = variable_name(name, [*labels, *["own"] * altered])
    given = Arguments(r)
    positions = [given.value(x, _expected(r, x, INTEGER), exactly=False) for x in scripts]
    positions = [
        ops.FLOOR(y) if x.letter in usage.counters and y.sort == REAL else y
        for x, y in zip(scripts, positions, strict=True)
    ]
    declared = r.known.declared.get((written, bool(positions) and positions[0].sort == INTEGER))
    if declared is not None:
        found = entry(r, declared(*positions), arguments(inside) if inside else ())
        return raised(r, given.closed(found), power)
    # p(x), p(x, y) and p(x | y) are different functions.
    outcomes = len(items(inside.parts[0])) if inside and inside.kind == "conditional" else 0
    shape = (len(arguments(inside)), outcomes) if inside and letter in ("p", "q", "N", "Pr") else ()
    about: Hashable = written, tuple(position.sort for position in positions), shape
    earlier = r.sorts.get(about) or r.known.sorts.get(about)
    if usage.is_policy(name) and (
        inside or r.choose((about, "policy"), [want != REAL, want == REAL])
    ):
        policy = r.function(written, positions, mdp.pi.sort, len(positions))
        return _of_policy(r, name, given.closed(policy), inside)
    written_out = arguments(inside) if inside else ()
    hints = _domains(earlier)
    values = [
        given.value(x, _expected(r, x, hint), exactly=False)
        for x, hint in zip(written_out, [*hints, *[None] * len(written_out)], strict=False)
    ]
    if (
        inside is not None
        and is_matrix_like(r, name)
        and values[0].sort.is_scalar
        and not values[1:]
    ):
        values = [ops.FILL(values[0], over=(want if want and want.is_vector else r.vectors[0],))]
    options = (
        _results(r, values, want, "bold" in name.marks and letter not in usage.values)
        if inside
        else _sorts(r, name, earlier, want, bool(positions))
    )
    if inside and earlier and len(hints) >= len(values) and hints[0].accepts(values[0].sort):
        options = iter([_after(earlier, len(values)), *options])
    if inside is None and about in r.sorts:
        options = iter([r.sorts[about]])
    result = r.choose((about, len(values)), list(options))
    if shape and inside is not None and letter != "N":
        about, written = (about, *(x.sort for x in values)), written + "′" * shape[1]
    found = r.function(written, [*positions, *values], result, len(positions))
    _remember(r, name, about, head_of(found), len(positions), [*positions, *values])
    if (
        inside is not None
        and inside.kind == "conditional"
        and found.sort == REAL
        and letter in "pq"
    ):
        r.within(found, found >= 0)
    return raised(r, given.closed(found), power)


def _remember(
    r: Attempt, name: Tree, about: Hashable, variable: Var, scripts: int, values: list[Term]
) -> None:
    sort, indices = variable.sort, 0
    for domain in _domains(sort, paired=True):
        if indices >= scripts:
            break
        sort, indices = sort.codomain, indices + 1 + (domain.kind == "product")
    if r.sorts.setdefault(about, sort) != sort:
        r.consulted += list(r.options)
        raise SortError(f"{key(name)} is used in two ways")
    plain = all(
        x.sort.is_index or (x.sort == INTEGER and at < scripts) for at, x in enumerate(values)
    )
    valued = name.value in r.usage.values and ("star" in name.marks or (values[1:] and scripts))
    if (
        not plain
        or valued
        or name.value.startswith("\\")
        or variable.sort.is_operator
        or "↓" in variable.name
    ):
        r.unknowns.add(variable)
    if variable.sort == INTEGER and variable not in RANGES:
        r.ranges[variable] = [variable >= 0]
    shown = name._replace(below=None, above=None) if scripts else name._replace(above=None)
    r.meanings.setdefault(spelled(shown) + "_•" * bool(scripts), _in_words(variable.sort))


def _in_words(sort: Sort) -> str:
    if sort.shape is not None or sort.is_index:
        return described(Var("x", sort))
    if sort.is_sequence:
        return f"a sequence, each term {_in_words(sort.codomain)}"
    if sort.is_operator:
        return f"an operator on {_in_words(sort.domain)}"
    return "a function" if sort.is_function else f"a {sort}"


def _domains(sort: Sort | None, paired: bool = False) -> list[Sort]:
    found: list[Sort] = []
    while sort is not None and sort.is_function:
        found += (
            sort.domain.parts if sort.domain.kind == "product" and not paired else [sort.domain]
        )
        sort = sort.codomain
    return found


def _after(sort: Sort, count: int) -> Sort:
    """That of its value, once it has this many arguments."""
    while count > 0:
        sort, count = sort.codomain, count - 1 - (sort.domain.kind == "product")
    return sort


def _expected(r: Attempt, tree: Tree, hint: Sort | None) -> Sort | None:
    if r.usage.is_policy(tree):
        return mdp.pi.sort
    if hint == INTEGER and tree.matches("name", *"Qfg"):
        return mdp.Q.sort
    if tree == BLANK:
        return hint if hint and hint.is_index else None
    if hint == INTEGER and not (r.usage.is_count(tree) or tree.kind == "number"):
        return role(r, tree)
    return (hint if hint == INTEGER else role(r, tree)) or hint


def _of_policy(r: Attempt, name: Tree, policy: Term, inside: Tree | None) -> Term:
    variable = head_of(policy)
    r.meanings.setdefault(spelled(name._replace(below=None, above=None)), "a policy")
    if variable.sort == sequence(mdp.pi.sort):
        r.ranges[variable] = [for_every(k, linear.STOCHASTIC(variable(k)))]
    elif variable.sort == mdp.pi.sort and variable not in RANGES:
        r.ranges[variable] = [linear.STOCHASTIC(variable)]
    elif variable not in RANGES:
        r.unknowns.add(variable)
        r.within(policy, linear.STOCHASTIC(policy))
    if inside is not None and any(x.kind == "chain" for x in arguments(inside)):
        raise NoMeaningError
    return entry(r, policy, arguments(inside)) if inside else policy


def _results(r: Attempt, values: list[Term], want: Sort | None, bold: bool) -> Iterator[Sort]:
    operand = values[0].sort if len(values) == 1 and values[0].sort.is_vector else None
    if want is not None and (want.is_index or want == mdp.pi.sort):
        yield want
    if want is not None and want.is_vector and (bold or not all(x.sort.is_index for x in values)):
        yield operand or want
    yield from (REAL, *([operand] if operand else []), vector(FEATURES), *r.vectors, vector(mdp.A))


def _sorts(
    r: Attempt, name: Tree, earlier: Sort | None, want: Sort | None, indexed: bool
) -> Iterator[Sort]:
    """What a lone symbol may be, the likeliest first."""
    usage, letter = r.usage, name.value
    number, kind = usage.is_number(name), usage.role(name)
    if want is not None and (
        (want.is_index and (kind or letter not in usage.arrays)) or want == mdp.pi.sort
    ):
        yield want
    if not indexed and (
        want == INTEGER or (letter in usage.counters and name._replace(above=None).is_plain)
    ):
        yield INTEGER
    if kind and want is None and not number:
        yield kind
    if (
        indexed
        and letter in usage.rewards
        and "bold" not in name.marks
        and not (want and want.is_array)
    ):
        yield REAL
    if (
        earlier is not None
        and not (earlier.is_index and want is not None)
        and not (indexed and earlier == INTEGER)
    ):
        yield earlier
    acts_on = want.domain if want is not None and want.is_operator else None
    vectors = [*r.vectors, vector(FEATURES), vector(mdp.A), vector(INDICES)]
    vectors = [want, *vectors] if want is not None and want.is_vector else vectors
    matrices = [
        matrix(rows, columns) for columns in _SPACES for rows in dict.fromkeys((columns, *_SPACES))
    ]
    if want is not None and (acts_on or want.is_matrix):
        columns = acts_on.domain if acts_on else want.codomain.domain
        matrices = [
            *([] if acts_on else [want]),
            *(matrix(x, columns) for x in (columns, *_SPACES)),
            *matrices,
        ]
    if letter == "Phi":
        yield matrix(mdp.S, FEATURES)
    if key(name) in usage.matrices and (acts_on or letter not in usage.entries or letter == "P"):
        yield from matrices
    if letter in usage.entries and not number and not (indexed and want == REAL):
        yield usage.entries[letter]
    if letter in usage.values and not number and name.below != Tree("name", "max") and want != REAL:
        yield from [mdp.V.sort if usage.values[letter] == "V" else mdp.Q.sort] * (letter in "VQ")
    if acts_on and not number and not letter[0].islower():
        yield function(acts_on, acts_on)
    if not number and (letter in usage.arrays or (want is not None and want.is_vector)):
        yield vectors[0]
    yield REAL
    yield from vectors
    if not letter[0].islower() or (want is not None and want.is_matrix):
        yield from matrices
    if not indexed:
        yield from (mdp.A, mdp.S, INDICES, INTEGER)
