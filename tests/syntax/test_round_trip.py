"""Reading a printed term gives the same term."""

import shutil
import subprocess

import pytest
from syntax.random_terms import DECLARED, Terms

from derivations.syntax import Scope, latex, latex_declaration, text, text_declaration
from derivations.terms import BOOL, Definition, Lam, Num, Var, analysis, linear, mdp, open_with, ops
from derivations.terms.build import size

STATEMENTS = [Terms(seed).of(BOOL, 2 + seed % 3) for seed in range(400)]
PRODUCTS = (ops.MUL, linear.MAT_VEC, linear.MAT_MAT)
OVER_SETS = (ops.SUM_OVER, ops.MAX_OVER, linear.MIN_OVER, ops.FORALL, ops.EXISTS)


@pytest.fixture(scope="module")
def scope():
    scope = Scope()
    scope.declare(*DECLARED)
    return scope


def factors(term):
    """The sign and the factors of a product."""
    if term.op is ops.NEG:
        sign, found = factors(term.args[0])
        return -sign, found
    if term.op is ops.SIZE and term.over[0].parts:
        return 1, [size(part) for part in term.over[0].parts]
    if term.op is ops.FILL and term.args[0] not in (Num(0), Num(1)):
        sign, found = factors(term.args[0])
        return sign, [*found, term.with_args((Num(1),))]
    if term.op not in PRODUCTS:
        return 1, [term]
    (first, left), (second, right) = map(factors, term.args)
    return first * second, left + right


def ungrouped(term, depth=0):
    """The term, but for how products are grouped and whether (s,a) is one variable or two."""
    sign, found = factors(term)
    if (sign, found) != (1, [term]):
        found.sort(key=lambda factor: not factor.sort.is_scalar)
        return sign, [ungrouped(factor, depth) for factor in found]
    if term.op in OVER_SETS and term.args[0].sort.domain == mdp.SA:
        pair = ops.PAIR(Var(f"#{depth}", mdp.S), Var(f"#{depth + 1}", mdp.A))
        return term.op, [(term.op, [ungrouped(open_with(term.args[0], pair), depth + 2)])]
    if isinstance(term, Lam):
        return ungrouped(open_with(term, Var(f"#{depth}", term.sort.domain)), depth + 1)
    return (term.op, [ungrouped(arg, depth) for arg in term.args]) if term.args else term


@pytest.mark.parametrize("printer", [latex, text])
def test_exact_printing_reads_back_as_the_same_term(scope, printer):
    for term in STATEMENTS:
        written = printer(term, exact=True)
        assert scope.read(written) == term, written


@pytest.mark.parametrize("printer", [latex, text])
def test_usual_printing_reads_back_but_for_the_grouping_of_products(scope, printer):
    for term in STATEMENTS:
        written = printer(term)
        assert ungrouped(scope.read(written)) == ungrouped(term), written


def test_the_comparison_tells_orders_of_matrices_and_signs_apart(scope):
    assert ungrouped(scope.read("P^π P^{π'}")) != ungrouped(scope.read("P^{π'} P^π"))
    assert ungrouped(scope.read("-2γ")) != ungrouped(scope.read("2γ"))


@pytest.mark.parametrize("printer", [latex_declaration, text_declaration])
@pytest.mark.parametrize(
    "given", [r"v \in R^{|S||A|}", "m in Z", r"\forall k: u_k \in R^S", "y in S"]
)
def test_a_printed_declaration_declares_the_same_variable(printer, given):
    (variable,) = Scope([given]).variables
    assert Scope([printer(variable)]).variables == (variable,)


def definitions():
    found = [op for module in (analysis, linear, mdp) for op in vars(module).values()]
    return [op.body for op in found if isinstance(op, Definition)]


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs TeX")
def test_printed_latex_compiles_with_the_ams_packages_alone(tmp_path):
    awkward = [Var(name) + 1 for name in (r"\input{x}", "50%_#$&", "x_é^~", "_", "λ", "a_b_c")]
    lines = [rf"\[ {latex(term)} \]" for term in [*STATEMENTS[:150], *definitions(), *awkward]]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text("\n".join([preamble, *lines, r"\end{document}"]), "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1000:]
