"""The notation file: an author's letters, givens and macro files, in TOML."""

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.errors import UsageError
from ..runtime.files import reading
from ..terms.standard import STANDARD
from .faults import ReadError
from .lexer import SPELLINGS
from .names import STANDARD_NOTATION, Name, Notation
from .scope import Scope
from .table import RESERVED

VERSION = 1
STANDARD_LETTERS = {Name.of(name).base for name in STANDARD} | {*RESERVED}
_SYMBOL_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand\*?|providecommand|def)\s*\{?(\\[A-Za-z]+)\}?\s*"
    r"\{\s*(\\math[a-z]+(?:\{\w\}| +\w)|\\[A-Za-z]+|[A-Za-z])\s*\}"
)
_KEYS = ("version", "symbols", "aliases", "given", "macros")


@dataclass(frozen=True)
class NotationFile:
    notation: Notation = STANDARD_NOTATION
    given: tuple[str, ...] = ()  # in the author's letters; they hold wherever text is read
    macros: tuple[Path, ...] = ()  # LaTeX files with the author's \newcommand lines


def _letters(content: dict[str, Any], key: str) -> dict[str, str]:
    table = content.get(key, {})
    if not isinstance(table, dict):
        raise ValueError(f"{key} must be a table, written [{key}]")
    for name, letter in table.items():
        if name in _KEYS:
            raise ValueError(f"{name} must stand above [{key}]")
        if not isinstance(letter, str):
            raise ValueError(f"in [{key}], {name} must be a letter in quotes")
    return {_written(name): _written(letter) for name, letter in table.items()}


def _written(text: str) -> str:
    if any(control in text for control in "\b\t\f"):  # TOML makes these of "\beta" and "\tau"
        raise ValueError(f"put LaTeX in 'single quotes', where a backslash stays: {text!r}")
    return text.strip()


def _strings(content: dict[str, Any], key: str) -> list[str]:
    found = content.get(key, [])
    found = [found] if isinstance(found, str) else found
    if not isinstance(found, list) or not all(isinstance(each, str) for each in found):
        raise ValueError(f"{key} must be a list of strings")
    return [_written(each) for each in found if each.strip()]


def symbol_macros(files: Iterable[Path]) -> dict[str, str]:
    r"""The macros in these files that stand for one symbol, as `\cS` may for `\mathcal{S}`."""
    found = {}
    for file in files:
        with reading(file):
            text = re.sub(r"(?<!\\)%.*", "", file.read_text("utf-8-sig", errors="replace"))
        for name, body in _SYMBOL_MACRO.findall(text):
            found[name] = re.sub(r"^(\\math[a-z]+) +(\w)$", r"\1{\2}", body)
    return found


def _with_macros_expanded(content: dict[str, Any], files: Iterable[Path]) -> dict[str, Any]:
    symbols = _letters(content, "symbols")
    commands = [
        x for x in symbols.values() if re.fullmatch(r"\\[A-Za-z]+", x) and x not in SPELLINGS
    ]
    macros = symbol_macros(files) if commands else {}
    return content | {"symbols": {name: macros.get(x, x) for name, x in symbols.items()}}


def notation_in(content: dict[str, Any]) -> Notation:
    """From the tables `symbols` and `aliases`. Raises `ValueError`."""
    notation = Notation(_letters(content, "symbols"), _letters(content, "aliases"))
    for letter in Notation(notation.symbols).displaced:
        if letter in STANDARD_LETTERS:
            raise ValueError(f"{letter} is a standard symbol: give it another letter as well")
    return notation


def _interpreted(content: dict[str, Any], folder: Path) -> NotationFile:
    content = {key.lower(): value for key, value in content.items()}
    if "version" not in content:
        raise ValueError(f"its first line must be: version = {VERSION}")
    if content["version"] != VERSION:
        raise ValueError(f"it has version {content['version']!r}, and this derive reads {VERSION}")
    if unknown := [key for key in content if key not in _KEYS]:
        raise ValueError(f"there is no setting {unknown[0]}: choose from {', '.join(_KEYS)}")
    macros = [folder / name for name in _strings(content, "macros")]
    notation = notation_in(_with_macros_expanded(content, macros))
    given = _strings(content, "given")
    if given:
        Scope(given, notation)
    return NotationFile(notation, tuple(given), tuple(macros))


def load_notation(file: str | os.PathLike[str] | None) -> NotationFile:
    """With no file, the standard notation."""
    if file is None:
        return NotationFile()
    path = Path(file)
    with reading(path):
        source = path.read_text("utf-8-sig")
    try:
        return _interpreted(tomllib.loads(source), path.parent)
    except tomllib.TOMLDecodeError as error:
        hint = "; put LaTeX in 'single quotes'" if "\\" in str(error) or "hex" in str(error) else ""
        raise UsageError(f"{path}: {error}{hint}") from None
    except RecursionError:
        raise UsageError(f"{path}: it is nested too deeply") from None
    except (ReadError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
