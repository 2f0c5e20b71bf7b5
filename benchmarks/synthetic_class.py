"""A synthetic class, for timing `derive grade`.

Each of ten problems has 14 answers, half of them wrong, and each answer has five spellings.
"""

import csv
import random
from pathlib import Path

# What is bounded, if anything, and the numerator and denominator of the key.
KEYS = [
    ("n >=", "log(2/delta)", "2*eps^2"),
    ("n >=", "log(20/delta)", "2*eps^2"),
    ("N >=", "log(2*|S|*|A|/delta)", "2*eps^2"),
    ("||Q^pi|| <=", "R_max", "1 - gamma"),
    ("", "gamma*eps*R_max", "(1 - gamma)^2"),
    ("", "2*gamma*eps", "1 - gamma"),
    ("", "sqrt(log(2/delta))", "sqrt(2*n)"),
    ("", "gamma^k*R_max", "1 - gamma"),
    ("", "16", "4"),
    ("", "158404", "9801"),
]
RIGHT = [
    "(A)/(B)", r"\frac{A}{B}", "(A)*(B)^(-1)", r"\frac{1}{B} \cdot (A)", "(2*(A))/(2*(B))",
    "-(A)/(-(B))", "1/((B)/(A))",
]  # fmt: skip
WRONG = [
    "2*(A)/(B)", "(A)/(2*(B))", r"0.5 \cdot \frac{A}{B}", "(A)*(B)", "(A)/(B)^2", "(A)/(B) + 1", "A"
]  # fmt: skip
SPELLINGS = ["{1}", "${0} {1}$", r"\boxed{{{1}}}", "The answer is ${1}$.", "We get ${0} {1}$"]


def answer(chance: random.Random, bounded: str, top: str, bottom: str) -> str:
    formula = chance.choice(RIGHT + WRONG).translate({ord("A"): top, ord("B"): bottom})
    return chance.choice(SPELLINGS).format(bounded, formula)


def write_class(folder: Path, students: int) -> tuple[Path, Path]:
    """The homework file and the table of answers."""
    chance = random.Random(0)
    problems = (
        f"[[problem]]\nid = {number}\npoints = 1\nanswer = '{bounded} ({top})/({bottom})'\n"
        for number, (bounded, top, bottom) in enumerate(KEYS, start=1)
    )
    homework, table = folder / "homework.toml", folder / "class.csv"
    homework.write_text("format = 1\ncredit.stronger = 0\n" + "".join(problems))
    with table.open("w", newline="") as file:
        rows = ([f"{n:05}", *(answer(chance, *key) for key in KEYS)] for n in range(students))
        csv.writer(file).writerows([["student", *range(1, len(KEYS) + 1)], *rows])
    return homework, table
