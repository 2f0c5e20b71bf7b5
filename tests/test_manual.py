"""The examples in the README and under docs/.

In a `python` or `pycon` block, lines that start with >>> are doctests. In a `console` block, each
`$ derive` or `$ python` line is run and must print what follows it, where ... stands for anything;
`$ cat FILE` makes the file that it shows. Other blocks, such as `sh`, are not run.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from in_process import run_derive

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(source, names, page, line):
    test = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), line)
    report = []
    outcome = doctest.DocTestRunner(optionflags=OPTIONS).run(
        test, out=report.append, clear_globs=False
    )
    assert not outcome.failed, "".join(report)
    names.update(test.globs)


def run_script(*arguments):
    command = [sys.executable, "-X", "utf8", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def run_console(source):
    for command, expected in COMMAND.findall(source):
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        if program == "cat":
            Path(arguments[0]).write_text(expected, "utf-8")
            continue
        done = {"derive": run_derive, "python": run_script}[program](*arguments)
        printed = done.stderr + done.stdout
        assert doctest.OutputChecker().check_output(expected, printed, OPTIONS), (
            f"$ {command}\n{printed}"
        )


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for block in FENCE.finditer(text):
        if block[1] in ("python", "pycon"):
            run_python(block[2], names, page, text.count("\n", 0, block.start(2)))
        elif block[1] == "console":
            run_console(block[2])


def test_a_wrong_example_is_caught(tmp_path):
    with pytest.raises(AssertionError):
        run_python(">>> 1 + 1\n3\n", {}, tmp_path, 0)
    with pytest.raises(AssertionError):
        run_console("$ derive --version\nsomething else\n")
