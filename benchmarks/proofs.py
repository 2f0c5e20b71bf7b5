"""How long `grade` takes on a class in which no two proofs are alike.

    python benchmarks/proofs.py [--students N] [--seed N]

Each student proves four claims. A proof is drawn from the forms below, with its own counter,
spelling and order of sides, and one in four has a wrong factor in one step.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HOMEWORK = r"""
format = 1
[[problem]]
id = "1"
points = 4
claim = "\\|T^\\pi V - T^\\pi V'\\| \\le \\gamma \\|V - V'\\|"
[[problem]]
id = "2"
points = 4
given = ['TV = V', "TV' = V'"]
claim = "V = V'"
[[problem]]
id = "3"
points = 4
claim = '\|V - V^*\| \le \|V - TV\| / (1 - \gamma)'
[[problem]]
id = "4"
points = 4
given = ['\forall k: V_{k+1} = T V_k']
claim = '\|V_k - V^*\| \le \gamma^k \|V_0 - V^*\|'
"""
# N[x; y] is the norm of the difference, in either order.
FORMS = {
    "1": [
        r"$N[T^\pi V; T^\pi V'] = \gamma \|P^\pi (V - V')\| \le \gamma N[V; V']$.",
        r"For each $s$, $$|T^\pi V(s) - T^\pi V'(s)| = \gamma |\sum_{s'} P(s'|s,\pi(s)) (V(s') - "
        r"V'(s'))| \le \gamma \sum_{s'} P(s'|s,\pi(s)) |V(s') - V'(s')| \le \gamma N[V; V'].$$",
    ],
    "2": [
        r"$N[V; V'] = N[TV; TV'] \le \gamma N[V; V']$, so $(1 - \gamma) N[V; V'] \le 0$.",
        r"Suppose $V \ne V'$. Then $N[V; V'] = N[TV; TV'] \le \gamma N[V; V'] < N[V; V']$, "
        "a contradiction.",
    ],
    "3": [
        r"$$N[V; V^*] \le N[V; TV] + N[TV; TV^*] \le N[V; TV] + \gamma N[V; V^*].$$ Rearrange.",
        r"As $TV^* = V^*$, $N[TV; V^*] \le \gamma N[V; V^*]$. Also $N[V; V^*] \le N[V; TV] + "
        r"N[TV; V^*]$. So $(1 - \gamma) N[V; V^*] \le N[V; TV]$.",
    ],
    "4": [
        r"For $k = 0$ it is clear. Assume $N[V_k; V^*] \le \gamma^k N[V_0; V^*]$. Then "
        r"$N[V_{k+1}; V^*] = N[TV_k; TV^*] \le \gamma N[V_k; V^*] \le \gamma^{k+1} N[V_0; V^*]$.",
        r"$$N[V_k; V^*] = N[TV_{k-1}; TV^*] \le \gamma N[V_{k-1}; V^*] \le \dots "
        r"\le \gamma^k N[V_0; V^*].$$",
    ],
}


def proof(form: str, student: int, draw: random.Random) -> str:
    bars = draw.choice([r"\|{}\|", r"\|{}\|_\infty", "||{}||"])

    def norm(found: re.Match[str]) -> str:
        return bars.format(" - ".join(draw.sample([found[1], found[2]], 2)))

    text = re.sub(r"N\[([^;]*); ([^\]]*)\]", norm, form)
    if draw.random() < 0.25:
        text = text.replace(r"\le \gamma", rf"\le \frac{{\gamma}}{{{student + 2}}}", 1)
    letter = draw.choice("kn")
    return f"This is attempt {student}.\n" + re.sub(r"(?<=[_^{$])k\b", letter, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "homework.toml").write_text(HOMEWORK, "utf-8")
        (folder / "class").mkdir()
        for student in range(options.students):
            parts = (f"# {x}\n{proof(draw.choice(y), student, draw)}" for x, y in FORMS.items())
            (folder / f"class/{student:05}.md").write_text("\n".join(parts), "utf-8")
        command = [
            sys.executable,
            "-m",
            "derivations",
            "grade",
            "homework.toml",
            "class",
            "-o",
            "marks",
        ]
        started = time.monotonic()
        subprocess.run(command, cwd=folder, check=True)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"{time.monotonic() - started:.0f} s, and {spent:.0f} s of processor time")


if __name__ == "__main__":
    main()
