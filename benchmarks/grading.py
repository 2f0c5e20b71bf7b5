"""Time `derive grade` on a synthetic class: python benchmarks/grading.py [STUDENTS]

Each of ten problems has 14 answers, half of them wrong, and each answer has five spellings.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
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


def main(students: int) -> None:
    chance = random.Random(0)
    problems = (
        f"[[problem]]\nid = {number}\npoints = 1\nanswer = '{bounded} ({top})/({bottom})'\n"
        for number, (bounded, top, bottom) in enumerate(KEYS, start=1)
    )
    with tempfile.TemporaryDirectory() as folder:
        homework, table = Path(folder, "homework.toml"), Path(folder, "class.csv")
        homework.write_text("format = 1\ncredit.stronger = 0\n" + "".join(problems))
        with table.open("w", newline="") as file:
            rows = ([f"{n:05}", *(answer(chance, *key) for key in KEYS)] for n in range(students))
            csv.writer(file).writerows([["student", *range(1, len(KEYS) + 1)], *rows])
        command = ["-m", "derivations", "grade", homework, table, "-o", Path(folder, "marks")]
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True)
    spent = os.times().children_user + os.times().children_system
    print(f"{time.perf_counter() - start:.0f} s by the clock, {spent:.0f} s of CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
