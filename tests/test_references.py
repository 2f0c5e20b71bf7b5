"""The manual's links, and its reference pages against the code that they describe."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest
from in_process import run_derive
from markdown_it import MarkdownIt

import derivations
from derivations import library, testing
from derivations.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*/README.md")]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
PYTHON = (ROOT / "docs/python.md").read_text("utf-8")
PUBLIC = dict.fromkeys((*derivations.__all__, "list", "eval"), derivations)
PUBLIC |= dict.fromkeys((*testing.__all__, "Lock.check", "Lock.check_names"), testing)


def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them of headings."""
    tokens = parsed(page)
    titles = (tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = (child for token in parsed(page) for child in token.children or ())
    return [token.attrs["href"] for token in inline if token.type == "link_open"]


def call(name):
    signature = inspect.signature(attrgetter(name)(PUBLIC[name]))
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.startswith("https:"):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= {*links(ROOT / "README.md")}


def test_the_python_reference_has_what_is_public_and_no_more():
    classes = {name for name in PUBLIC if inspect.isclass(attrgetter(name)(PUBLIC[name]))}
    assert {name for name in classes if f"`{name}`" not in PYTHON} == set()
    listed = re.findall(r"^\| `([\w.]+\(.*?\))` \|", PYTHON, re.MULTILINE)
    assert sorted(listed) == sorted(map(call, PUBLIC.keys() - classes))


def test_every_command_and_option_is_in_the_manual():
    table = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in app.commands.items():
        assert f"`derive {name}" in table
        for option in (each for each in command.params if each.param_type_name == "option"):
            assert any(flag in MANUAL for flag in option.opts + option.secondary_opts), option.opts


def test_the_list_of_commands_cuts_no_sentence_short():
    assert "..." not in run_derive("--help").stdout.partition("Commands:")[2]


def test_no_formula_of_the_library_is_taken_for_markup():
    tokens = parsed(ROOT / "docs/library.md")
    literal = "".join(token.content for token in tokens if token.type == "fence")
    assert all(f"    {result.statement.claim}\n" in literal for result in library.results())
