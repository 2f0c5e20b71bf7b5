"""Finding the library's topics, and putting them in order."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from .. import theories
from .topic import Collection, ProverTopic, Topic

# The order in which results are listed and the prover tries lemmas. It decides nothing else, and a
# new file needs no entry: it follows these, after the topics that it uses.
_ORDER = """
    elementary powers power_order logarithms enclosures tangents convexity roots_and_rounding
    inequalities index_sums range_sums monotone_operations matrices norms norm_comparisons
    matrix_norms limit_laws reindexing closed_forms sum_bounds integral_comparison range_products
    convergence series_values series_comparison basics unrolling upper_limits averaging
    policy_evaluation inverses optimality action_maxima bellman_monotonicity residuals
    policy_improvement repeated_backups backup_sequences all_policies advantages occupancy
    array_sums discounted_sums planning model_error perturbation fitted_iteration events
    bounded_variables integrability moments independence hoeffding_lemma generating_functions
    chernoff finite_families empirical_laws tail_bounds concentration tail_inequalities
    generative_model sampled_steps sampled_backups sampled_iteration bandits expected_paths
    expected_returns linear_programme stage_values stage_bounds backward_induction jensen
    weighted_norms variances total_variance minimax divergences soft_maxima soft_backups
    trust_regions weighted_iteration definiteness projections scores policy_gradients
"""
# The subjects with lemmas that a statement about numbers alone could call for.
_GENERAL = {
    "scalars", "linear_algebra", "sequences", "monotone_operations", "norms", "basics",
    "upper_limits",
}  # fmt: skip


def _files() -> Iterator[tuple[str, ...]]:
    here = Path(__file__).parent
    return (path.relative_to(here).with_suffix("").parts for path in here.rglob("[a-z]*.py"))


def _in_order(files: Iterable[tuple[str, ...]]) -> list[Topic]:
    modules = {file: import_module(f".{'.'.join(file)}", __package__) for file in sorted(files)}
    topics = {file: each.topic for file, each in modules.items() if hasattr(each, "topic")}
    placed = [topics[file] for name in _ORDER.split() for file in topics if file[-1] == name]
    for topic in topics.values():
        topic.placed_after(placed, set())
    return placed


@cache
def whole(left_out: frozenset[str] = frozenset()) -> Collection:
    """A theory cannot import the library, so its function `lemmas` is handed a topic to fill."""
    topics = _in_order(file for file in _files() if left_out.isdisjoint(file))
    return Collection("The library", [*topics, *_of_theories()])


@cache
def _of_theories() -> list[Topic]:
    topics: list[Topic] = []
    for found in iter_modules(theories.__path__):
        theory = import_module(f".{found.name}", theories.__name__)
        if hasattr(theory, "lemmas"):
            usable = Collection("What it may use", [*_in_order(_files()), *topics])
            topics.append(ProverTopic(found.name.replace("_", " ").capitalize(), after=usable))
            theory.lemmas(topics[-1])
    return topics


@cache
def about_numbers() -> Collection:
    """It imports no other subject, so that a scalar step starts quickly."""
    return Collection("Numbers", _in_order(file for file in _files() if _GENERAL & {*file}))


@cache
def for_the_prover(left_out: frozenset[str] = frozenset()) -> Collection:
    def serves(topic: Topic) -> bool:
        return isinstance(topic, ProverTopic) or any(lemma.use for lemma in topic.own)

    return Collection(
        "For the prover", list(filter(serves, (whole(left_out) if left_out else whole()).topics))
    )
