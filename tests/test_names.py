"""A name has one job: no two modules share one, nor do two public classes."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
FILES = [
    file for package in ("derivations", "numeric_check") for file in (ROOT / package).rglob("*.py")
]


def shared(names_in):
    places = defaultdict(list)
    for file in FILES:
        for name in names_in(file):
            places[name].append(file.relative_to(ROOT).as_posix())
    return {name: sorted(files) for name, files in places.items() if files[1:]}


def test_no_two_modules_share_a_name():
    # The manual shows both.
    allowed = {"algorithms": ["derivations/publish/algorithms.py", "numeric_check/algorithms.py"]}
    assert shared(lambda file: {file.stem} - {"__init__"}) == allowed


def test_no_two_public_classes_share_a_name():
    def classes(file):
        nodes = ast.parse(file.read_bytes()).body
        return [x.name for x in nodes if isinstance(x, ast.ClassDef) and x.name[0] != "_"]

    assert shared(classes) == {}
