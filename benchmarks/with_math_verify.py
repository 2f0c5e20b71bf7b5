"""Judge a batch of answers with Math-Verify, and print a verdict a line."""

import json
import re
import sys
from pathlib import Path

from math_verify import parse, verify


def parsed(text: str) -> list[object]:
    """Math-Verify looks for LaTeX only between delimiters, so a bare formula is given some."""
    return parse(text if re.search(r"\$|\\\(|\\\[|\\boxed", text) else f"${text}$")


for case in map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines()):
    same = verify(parsed(case["expected"]), parsed(case["answer"]))
    print(json.dumps({"verdict": "equivalent" if same else "different"}))
