"""The record of the lemmas that this kernel has proved, so that no process has to prove them again.

A line holds a lemma's name, the digest of its statement, and the axioms of its proof. The first
line is a seal over the others, the axioms' statements and the source of the logic. If the seal does
not fit, the record counts as empty.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

from ..terms import App, Bound, Definition, Lam, Num, Op, Sort, Term, Var
from .axioms import AXIOMS

_KERNEL = Path(__file__).parent
RECORD = _KERNEL / "record.txt"
# What else decides which proofs are valid. A definition is in the digest of whatever uses it.
_LOGIC_OF_TERMS = ("binding", "build", "definition", "frozen", "nodes", "ops", "sorts")
_ignored = False


def _hashed(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


@lru_cache(maxsize=16_384, typed=True)
def _digest(part: Term | Op | Sort) -> str:
    """Of the whole meaning, definitions included. The names of bound variables play no part."""
    match part:
        case Var():
            return _hashed("variable", part.name, _digest(part.sort))
        case Bound():
            return _hashed("bound", part.index, _digest(part.sort))
        case Num():
            return _hashed("numeral", hex(part.value.numerator), hex(part.value.denominator))
        case Lam():
            return _hashed("function", _digest(part.sort), _digest(part.body))
        case App():
            return _hashed("applied", *map(_digest, (part.op, part.sort, *part.args, *part.over)))
        case Definition():
            meaning = (part.body, *part.parameters, *part.over)
            return _hashed("defined", part.name, *map(_digest, meaning))
        case Op():
            return _hashed("primitive", part.name)
    return _hashed("sort", part.kind, part.name, *map(_digest, part.parts))


def _code(path: Path) -> list[str]:
    """Blank lines and lines of comment mean nothing."""
    return [line for line in path.read_text("utf-8").splitlines() if line.strip()[:1] not in "#"]


def _seal(lines: list[str]) -> str:
    terms = [_KERNEL.parent / "terms" / f"{name}.py" for name in _LOGIC_OF_TERMS]
    sources = [*sorted(_KERNEL.glob("*.py"), key=lambda path: path.name), *terms]
    axioms = {name: _digest(axiom.statement) for name, axiom in AXIOMS.items()}
    return _hashed([*map(_code, sources)], axioms, lines)


def _sealed(proved: Mapping[str, tuple[Term, Iterable[str]]]) -> str:
    lines = sorted(
        " ".join([name, _digest(statement), *sorted(axioms)])
        for name, (statement, axioms) in proved.items()
    )
    return "\n".join([_seal(lines), *lines, ""])


@cache
def _entries() -> dict[tuple[str, ...], tuple[str, ...]]:
    try:
        seal, *lines = RECORD.read_text("utf-8").splitlines()
        intact = seal == _seal(lines)
    except (OSError, ValueError):
        return {}
    rows = [tuple(line.split()) for line in lines if intact]
    return {row[:2]: row[2:] for row in rows}


def recorded_axioms(name: str, statement: Term) -> tuple[str, ...] | None:
    """The axioms of the proof, if the record has just this statement under this name."""
    return None if _ignored else _entries().get((name, _digest(statement)))


def ignore_record() -> None:
    """From now on, this process takes no lemma from the record."""
    global _ignored
    _ignored = True
