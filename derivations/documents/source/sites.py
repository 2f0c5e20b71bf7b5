"""The macros that a site's set-up gives to MathJax or KaTeX. None of it is executed."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from .macros import Macros
from .pieces import DocumentError
from .project import Project
from .tokens import Source, tokenise

FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_SETTINGS = (
    "_quarto.yml", "_quarto.yaml", "_metadata.yml", "_config.yml", "_output.yml", "myst.yml",
    "conf.py", "preamble.sty",
)  # fmt: skip
_FOLDERS = re.compile(
    r"_?(?:includes|layouts?|static|templates)|themes?|assets|js|javascripts?|overrides"
    r"|\.vitepress|\.vuepress|\.vscode"
)
_SCRIPTS = (".html", ".js", ".mjs", ".ts", ".mts", ".ejs", ".njk", ".swig", ".pug", ".liquid")
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|g?def|let|Declare[A-Za-z]+)\b")
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?:String\.raw)?`[^`]*`)"""
_TABLE = re.compile(r"""macros["']?\s*[:=]\s*\{""", re.IGNORECASE)
_ENTRY = re.compile(
    rf"""(?:[\s,]|//.*|/\*[\s\S]{{0,2000}}?\*/)*+(?P<name>\w+|{_STRING})\s*:\s*
    (?:(?P<body>{_STRING})|\[(?P<list>(?:{_STRING}|[\s\d,])*+)\])""",
    re.VERBOSE,
)


def inherit_from_site(document: Source, project: Project, macros: Macros) -> None:
    """From the nearest folder that sets any up, and then from the document's own header."""
    path = Path(document.name)
    found: list[str] = []
    for folder in project.above(path):
        if found := list(_of_folder(folder, project)):
            break
    _define([*found, *_of_header(document, project)], macros)


def inherit_from_header(document: Source, macros: Macros) -> None:
    """For a text that is no file."""
    _define(list(_of_header(document, None)), macros)


def _define(definitions: list[str], macros: Macros) -> None:
    for text in definitions:
        with suppress(DocumentError):  # what is at fault is reported where the document uses it
            macros.expanded(list(tokenise(Source("", text))))


def _of_header(document: Source, project: Project | None) -> Iterator[str]:
    if front := FRONT_MATTER.match(document.text):
        yield from _of_yaml(front[1], Path(document.name).parent, project)
    for script in document.text.split("<script")[1:]:
        yield from _of_script(script.partition("</script")[0])


def _of_folder(folder: Path, project: Project) -> Iterator[str]:
    for inner in project.folders(folder):
        if _FOLDERS.fullmatch(inner.name):
            yield from _of_layouts(inner, project, 4)
    for source in filter(None, [project.source(folder / name) for name in _SETTINGS]):
        if source.name.endswith(".py"):
            yield from _of_python(source.text)
        elif source.name.endswith(".sty"):
            yield source.text
        else:
            yield from _of_yaml(source.text, folder, project)
    for source in project.sources(folder, _SCRIPTS):
        yield from _of_script(source.text)


def _of_layouts(folder: Path, project: Project, depth: int) -> Iterator[str]:
    for source in project.sources(folder, (*_SCRIPTS, ".json")):
        if ".min." not in source.name:
            yield from _of_page(source.text)
    for inner in project.folders(folder) if depth else []:
        if not re.fullmatch(r"mathjax|katex|vendor|libs?|fonts|im(?:g|ages)", inner.name, re.I):
            yield from _of_layouts(inner, project, depth - 1)


def _of_page(text: str) -> Iterator[str]:
    """A page may also define its macros in a hidden formula."""
    yield from _of_script(text)
    if found := re.search(rf"(?<!\\){_DEFINES.pattern}", text):
        yield text[found.start() :]


def _of_script(text: str) -> Iterator[str]:
    for table in _TABLE.finditer(text):
        at = table.end()
        while entry := _ENTRY.match(text, at):
            parts = re.findall(rf"{_STRING}|\d+", entry["body"] or entry["list"])
            yield from _definition(_unquoted(entry["name"]), [*map(_unquoted, parts)])
            at = entry.end()


def _unquoted(text: str) -> str:
    if text.startswith("String.raw`"):
        return text.removeprefix("String.raw")[1:-1]
    return re.sub(r"""\\([\\"'])""", r"\1", text[1:-1]) if text[0] in "\"'`" else text


def _of_yaml(text: str, folder: Path, project: Project | None) -> Iterator[str]:
    try:
        waiting: list[tuple[str, object]] = [("", yaml.load(text, yaml.BaseLoader))]
    except (yaml.YAMLError, RecursionError):
        return
    seen: set[int] = set()  # aliases can make a small file an endless tree
    for key, value in waiting:
        if isinstance(value, str):
            included = re.search(r"include|header|before.body|macros", key) and "\n" not in value
            source = project.source(folder / value) if project and included else None
            yield from _of_page(source.text if source else value)
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, list):
                waiting += [(key, each) for each in value]
            elif isinstance(value, dict):
                for name, each in value.items():
                    if key.lower().endswith("macros") or (key == "math" and name[:1] == "\\"):
                        yield from _definition(name, each)
                    else:
                        waiting.append((key if name == "file" else name, each))


def _of_python(text: str) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\m"
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in ast.walk(tree):
        named: list[tuple[ast.expr | None, ast.expr]] = []
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _of_page(node.value)
        elif isinstance(node, ast.Dict):
            named = list(zip(node.keys, node.values, strict=True))
        elif isinstance(node, ast.Assign):
            named = [(node.targets[0], node.value)]
        for name, table in named:
            if name and isinstance(table, ast.Dict) and "macros" in _name(name).lower():
                for key, value in zip(table.keys, table.values, strict=True):
                    with suppress(ValueError, TypeError):
                        yield from _definition(
                            key and ast.literal_eval(key), ast.literal_eval(value)
                        )


def _name(node: ast.expr) -> str:
    """Of a variable, a key, or the last key of `config["tex"]["macros"]`."""
    node = node.slice if isinstance(node, ast.Subscript) else node
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return node.id if isinstance(node, ast.Name) else ""


def _definition(name: object, value: object) -> Iterator[str]:
    """The value is a body, or MathJax's list of a body, a count of arguments and a default."""
    value = value.get("macro") if isinstance(value, dict) else value  # as MyST has it
    parts = value if isinstance(value, list | tuple) else [value]
    if isinstance(name, str) and parts and isinstance(body := parts[0], str):
        options = [part for part in parts[1:3] if isinstance(part, str | int)]
        options = options or [max(re.findall(r"#(\d)", body), default=0)]
        signature = "".join(f"[{option}]" for option in options)
        yield "\\newcommand{\\" + name.removeprefix("\\") + "}" + signature + "{" + body + "}"
